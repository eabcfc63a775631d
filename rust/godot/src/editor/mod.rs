//! The editor's side of the extension. Its views are GDScript, in the addon's `editor` folder. An exported game lacks
//! all of this.

mod cover;
mod graph;
mod kinds;
mod parts;
mod rules;
mod saver;

use godot::classes::{EditorPlugin, GDExtensionManager, IEditorPlugin, ResourceLoader};
use godot::prelude::*;

const EXTENSION_FILE: &str = "/wits.gdextension";
const PLUGIN_FILE: &str = "/editor/plugin.gd";

/// The editor starts an extension's plugins by itself, so the user has nothing to enable. This one attaches the addon's
/// `editor/plugin.gd` to itself, and does nothing if that script is absent.
#[derive(GodotClass)]
#[class(base = EditorPlugin, tool, internal)]
struct WitsEditorPlugin {
    _base: Base<EditorPlugin>,
}

#[godot_api]
impl IEditorPlugin for WitsEditorPlugin {
    fn init(base: Base<EditorPlugin>) -> Self {
        // Attach it in `init`: the editor asks whether a plugin has a main screen before the plugin enters the tree.
        if let Some(script) = plugin_script() {
            base.to_init_gd().set("script", &script.to_variant());
        }
        Self { _base: base }
    }
}

/// Loads `plugin.gd`, relative to the `.gdextension` file, since the user may have moved the addon.
fn plugin_script() -> Option<Gd<Resource>> {
    let extensions = GDExtensionManager::singleton().get_loaded_extensions();
    let mut paths = extensions.as_slice().iter().map(GString::to_string);
    let path = paths.find_map(|path| Some(format!("{}{PLUGIN_FILE}", path.strip_suffix(EXTENSION_FILE)?)))?;
    let mut loader = ResourceLoader::singleton();
    if loader.exists(&path) { loader.load(&path) } else { None }
}
