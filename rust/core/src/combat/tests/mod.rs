mod arena;
mod barks;
mod melee;
mod profiles;
mod shooting;
mod turns;
