//! The Wits GDExtension: thin nodes and resources around `wits-core`, and the engine's side of the scheduler.

#![warn(clippy::undocumented_unsafe_blocks)]

use godot::init::InitStage;
use godot::prelude::*;

#[cfg(feature = "count-allocations")]
mod allocations;
mod animation;
mod animators;
mod brain;
mod combat;
mod convert;
mod debug;
mod dimension;
mod direct;
#[cfg(feature = "editor-docs")]
mod editor;
mod exits;
mod engine;
mod events;
mod grid;
mod motion;
mod physics;
mod report;
mod runtime;
mod save;
mod scheduler;
mod sense;
mod settings;
mod signals;
mod singleton;
mod spaces;
mod spatial;
mod squad;
mod tactics;
mod tasks;
mod tree;
mod values;

struct Extension;

// SAFETY: this is the library's only entry point, and it follows the GDExtension protocol through gdext.
#[gdextension]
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
        if stage == InitStage::Scene {
            singleton::unregister();
            debug::shut_down();
            grid::shut_down();
            runtime::shut_down();
            wits_core::base::thread_pool::shut_down();
        }
    }
}
