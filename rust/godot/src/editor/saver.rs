//! The hook by which the editor's scripts intercept the saving of resources.

use godot::classes::{IResourceFormatSaver, Os};
use godot::global::Error;
use godot::prelude::*;

/// Forwards the editor's resource saves to a script's callables. It cannot be a script itself, since the editor drops
/// all scripted savers whenever the project's classes change.
#[derive(GodotClass)]
#[class(base = ResourceFormatSaver, no_init, tool, internal)]
struct WitsEditorSaver {
    takes: Callable,
    save: Callable,
}

#[godot_api]
impl WitsEditorSaver {
    /// `takes(resource, path)` says whether `save(resource, path, flags)` is called in place of the engine's savers.
    #[func]
    fn create(takes: Callable, save: Callable) -> Gd<Self> {
        Gd::from_object(Self { takes, save })
    }
}

#[godot_api]
impl IResourceFormatSaver for WitsEditorSaver {
    /// Handles only saves on the main thread. Importers save on other threads.
    fn recognize(&self, _resource: Option<Gd<Resource>>) -> bool {
        Os::singleton().get_thread_caller_id() == Os::singleton().get_main_thread_id()
    }

    fn recognize_path(&self, resource: Option<Gd<Resource>>, path: GString) -> bool {
        self.takes.call(vslice![resource, path]).booleanize()
    }

    /// The callable saves the resource itself, which re-enters this saver, so the saver is not bound during the call.
    #[func(gd_self)]
    fn save(this: Gd<Self>, resource: Option<Gd<Resource>>, path: GString, flags: u32) -> Error {
        let save = this.bind().save.clone();
        save.call(vslice![resource, path, flags]).try_to().unwrap_or(Error::FAILED)
    }
}
