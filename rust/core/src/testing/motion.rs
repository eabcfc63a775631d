//! Plays [`Motion::advance`] with no engine.

use glam::Vec3;

use crate::base::budget::Budget;
use crate::base::ids::{AgentId, NodeId};
use crate::locomotion::{Action, Bodies, Map, MapId, Motion, Probe};
use crate::navigation::level::{Hull, Level};
use crate::navigation::{PathPoint, Request};

struct TestBodies<'a, P> {
    map: MapId,
    probe: &'a mut P,
    last_action: Action,
}

impl<P: Probe> Bodies for TestBodies<'_, P> {
    fn target_of(&self, _agent: AgentId) -> NodeId {
        NodeId::NONE
    }

    fn find_path(&mut self, _: MapId, _: &Map, _: AgentId, _: &Request, _: &mut Budget) -> Vec<PathPoint> {
        Vec::new()
    }

    fn level(&mut self, _mask: u32) -> &mut dyn Level {
        self.probe.level()
    }

    fn move_each(&mut self, motion: &mut Motion, delta: f32) {
        for index in 0..motion.maps[self.map].members().len() {
            self.last_action = motion.step(motion.maps[self.map].members()[index], delta, self.probe);
        }
    }
}

/// One frame of movement on `map`, with no limit on paths. Nothing slides a body. Gives the last agent's action.
pub fn advance(motion: &mut Motion, map: MapId, delta: f32, probe: &mut impl Probe) -> Action {
    let mut bodies = TestBodies { map, probe, last_action: Action::Leave };
    motion.advance(&[map], delta, &mut Budget::default(), &mut bodies);
    bodies.last_action
}

/// A level with nothing in it.
pub fn open_sky() -> &'static mut dyn Level {
    struct OpenSky;

    impl Level for OpenSky {
        fn fills_box(&mut self, _: Vec3, _: Vec3) -> bool {
            false
        }

        fn fills(&mut self, _: Vec3, _: Hull) -> bool {
            false
        }

        fn sweep(&mut self, _: Vec3, _: Vec3, _: Hull) -> Option<f32> {
            None
        }

        fn ray(&mut self, _: Vec3, _: Vec3) -> Option<Vec3> {
            None
        }
    }

    // It has no size, so nothing is leaked.
    Box::leak(Box::new(OpenSky))
}
