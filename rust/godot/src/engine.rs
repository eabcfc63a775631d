//! Access to the scene tree and its root, and what kind of Godot this process is.

use std::sync::LazyLock;

use godot::classes::{ClassDb, Engine, Window};
use godot::prelude::*;

pub fn is_editor() -> bool {
    static IS_EDITOR: LazyLock<bool> = LazyLock::new(|| Engine::singleton().is_editor_hint());
    *IS_EDITOR
}

/// False in an export template that was built with `disable_3d`, whose viewports have no 3D world or camera.
pub fn has_3d() -> bool {
    static HAS_3D: LazyLock<bool> = LazyLock::new(|| ClassDb::singleton().class_exists("Node3D"));
    *HAS_3D
}

pub fn has_3d_physics() -> bool {
    static HAS_PHYSICS: LazyLock<bool> = LazyLock::new(|| can_make("PhysicsShapeQueryParameters3D"));
    *HAS_PHYSICS
}

/// An export template can be built without any class that the game's own scenes do not use.
pub fn can_make(class: &str) -> bool {
    let classes = ClassDb::singleton();
    classes.class_exists(class) && classes.can_instantiate(class)
}

/// A callable that any thread may call. gdext has those only where there are threads.
pub fn sync_callable(name: &'static str, work: impl FnMut(&[&Variant]) + Send + Sync + 'static) -> Callable {
    cfg_select! {
        feature = "web-nothreads" => Callable::from_fn(name, work),
        _ => Callable::from_sync_fn(name, work),
    }
}

pub fn scene_tree() -> Option<Gd<SceneTree>> {
    Engine::singleton().get_main_loop()?.try_cast().ok()
}

pub fn root() -> Option<Gd<Window>> {
    scene_tree()?.get_root()
}
