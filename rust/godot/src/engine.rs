//! Access to the scene tree and its root, and what kind of Godot this process is.

use std::sync::LazyLock;

use godot::classes::{Engine, Window};
use godot::prelude::*;

pub fn is_editor() -> bool {
    static IS_EDITOR: LazyLock<bool> = LazyLock::new(|| Engine::singleton().is_editor_hint());
    *IS_EDITOR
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
