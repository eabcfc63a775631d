mod allocation;
mod arena;
mod barks;
mod melee;
mod profiles;
mod saving;
mod shooting;
mod turns;
