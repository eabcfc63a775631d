mod allocation;
mod cover;
mod influence;
mod queries;
mod yard;
