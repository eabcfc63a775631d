mod arena;
mod melee;
mod turns;
