//! The Wits GDExtension: thin nodes and resources around `wits-core`, and the engine's side of the scheduler.

#![warn(clippy::undocumented_unsafe_blocks)]

use godot::init::InitStage;
use godot::prelude::*;
use godot::sys;

// The layers, the lowest first, with a blank line after each. Core's `tests/layers.rs` reads this list: no module may
// import from a later layer, and no imports may form a cycle.

// The engine: calls, conversions and messages.
mod convert;
mod dimension;
mod direct;
mod engine;
mod interface;
mod report;
mod resources;
mod settings;
mod shortcuts;
mod spatial;
mod values;

// The state, and access to it.
mod camera;
mod exits;
mod facing;
mod runtime;
mod signals;
mod spaces;

// The engine's side of each system, with the nodes and resources that need no brain.
mod animation;
mod combat;
mod events;
mod grid;
mod motion;
mod physics;
mod sense;
mod tactics;

// The brain, and the classes that use it.
mod animators;
mod brain;
mod debug;
#[cfg(feature = "editor-docs")]
mod editor;
mod save;
mod singleton;
mod squad;

// The frame.
mod advance;
#[cfg(feature = "count-allocations")]
mod allocations;
mod frame;
mod scheduler;

/// The entry point that `wits.gdextension` names.
#[unsafe(no_mangle)]
unsafe extern "C" fn gdext_rust_init(
    get_proc_address: sys::GDExtensionInterfaceGetProcAddress,
    library: sys::GDExtensionClassLibraryPtr,
    initialization: *mut sys::GDExtensionInitialization,
) -> sys::GDExtensionBool {
    shortcuts::set(brain::SHORTCUTS);
    // SAFETY: the arguments are the engine's, and the wrapped function keeps the contract of the engine's own.
    unsafe {
        let wrapped = get_proc_address.and_then(|original| interface::wrap(original));
        if wrapped.is_some() { wits_load_bindings(wrapped, library, initialization) } else { 0 }
    }
}

/// Sets Wits up and shuts it down with the engine.
struct Extension;

// SAFETY: only the entry point starts it, and it follows the GDExtension protocol through gdext.
#[gdextension(entry_symbol = wits_load_bindings)]
unsafe impl ExtensionLibrary for Extension {
    fn on_stage_init(stage: InitStage) {
        if stage == InitStage::Scene {
            runtime::threads::claim_main_thread();
            spaces::set_scheduler_factory(scheduler::add);
            singleton::register();
        } else if stage == InitStage::MainLoop {
            spaces::open_main_spaces();
        }
    }

    fn on_stage_deinit(stage: InitStage) {
        if stage == InitStage::MainLoop {
            brain::tasks::finish_abandoned();
        } else if stage == InitStage::Scene {
            singleton::unregister();
            debug::shut_down();
            grid::shut_down();
            runtime::shut_down();
            wits_core::base::thread_pool::shut_down();
        }
    }
}
