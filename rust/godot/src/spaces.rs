//! Spaces: one for each `World3D` or `World2D` that Wits is used in.

use godot::classes::{World2D, World3D};
use godot::prelude::*;
use wits_core::base::ids::SpaceId;

use crate::engine::{has_3d, is_editor, root};
use crate::runtime::{Slot, with_world};

/// Each space with its `World3D` or `World2D`.
static SPACES: Slot<Vec<(SpaceId, InstanceId)>> = Slot::new();
/// Gives a new space its scheduler. The entry point sets it, since the scheduler imports nearly everything.
static ADD_SCHEDULER: Slot<Option<fn(SpaceId)>> = Slot::new();

pub fn set_scheduler_factory(add: fn(SpaceId)) {
    ADD_SCHEDULER.set(Some(add));
}

fn add_scheduler(space: SpaceId) {
    ADD_SCHEDULER.get().into_iter().for_each(|add| add(space));
}

/// The space of a node in the scene tree, opened with its scheduler on first use. `None` in the editor.
pub fn space_of(node: &Node) -> Option<SpaceId> {
    space_in(node, node.is_class("Node2D"))
}

/// The 2D space of a node's viewport if `flat` or if the engine has no 3D, or else the 3D one.
pub fn space_in(node: &Node, flat: bool) -> Option<SpaceId> {
    if is_editor() {
        return None;
    }
    let (viewport, flat) = (node.get_viewport()?, flat || !has_3d());
    let world = if flat { viewport.find_world_2d()?.instance_id() } else { viewport.find_world_3d()?.instance_id() };
    let known = SPACES.with_borrow(|spaces| spaces.iter().find(|entry| entry.1 == world).map(|entry| entry.0));
    Some(known.unwrap_or_else(|| open_space(world)))
}

pub fn world_of(space: SpaceId) -> Option<Gd<World3D>> {
    resource_of(space)
}

pub fn world_2d_of(space: SpaceId) -> Option<Gd<World2D>> {
    resource_of(space)
}

pub fn exists(space: SpaceId) -> bool {
    resource_of::<Resource>(space).is_some()
}

fn resource_of<T: GodotClass>(space: SpaceId) -> Option<Gd<T>> {
    let world = SPACES.with_borrow(|spaces| spaces.iter().find(|entry| entry.0 == space).map(|entry| entry.1))?;
    Gd::try_from_instance_id(world).ok()
}

/// Opens the root viewport's spaces before the first scene enters. A scheduler that is added on demand can miss a
/// frame, which would make the first run of a level differ from later ones.
pub fn open_main_spaces() {
    let Some(root) = root().filter(|_| !is_editor()) else { return };
    let solid = has_3d().then(|| root.get_world_3d()).flatten();
    let worlds = [solid.map(|it| it.instance_id()), root.get_world_2d().map(|it| it.instance_id())];
    let is_new = |world: &InstanceId| SPACES.with_borrow(|spaces| spaces.iter().all(|entry| entry.1 != *world));
    if !root.is_inside_tree() {
        worlds.into_iter().flatten().filter(is_new).map(register_space).for_each(add_scheduler);
    }
}

fn register_space(world: InstanceId) -> SpaceId {
    let space = with_world(|world| world.systems.spaces.insert(()));
    SPACES.with_borrow_mut(|spaces| spaces.push((space, world)));
    space
}

fn open_space(world: InstanceId) -> SpaceId {
    let space = register_space(world);
    // Deferred, because the root refuses new children while a scene is entering it.
    Callable::from_fn("add_wits_scheduler", move |_| add_scheduler(space)).call_deferred(&[]);
    space
}

/// The engine's side of every system must have dropped its part of the space first.
pub fn close(space: SpaceId) {
    SPACES.with_borrow_mut(|spaces| spaces.retain(|entry| entry.0 != space));
    with_world(|world| world.close_space(space));
}
