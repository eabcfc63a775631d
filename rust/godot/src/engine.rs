//! Access to the scene tree and its root, and whether this process is the editor.

use std::sync::LazyLock;

use godot::classes::{Engine, Window};
use godot::prelude::*;

pub fn is_editor() -> bool {
    static IS_EDITOR: LazyLock<bool> = LazyLock::new(|| Engine::singleton().is_editor_hint());
    *IS_EDITOR
}

pub fn scene_tree() -> Option<Gd<SceneTree>> {
    Engine::singleton().get_main_loop()?.try_cast().ok()
}

pub fn root() -> Option<Gd<Window>> {
    scene_tree()?.get_root()
}
