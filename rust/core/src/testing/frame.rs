//! Plays [`World::step`] with no engine.

use glam::{Affine3A, Vec3};

use super::FakeHost;
use crate::base::ids::{NodeId, SpaceId};
use crate::base::physics::{Boxes, Physics};
use crate::base::time::Time;
use crate::decide::run::Host;
use crate::level_of_detail::View;
use crate::perception::{PartId, Scene};
use crate::world::{Engine, World};

/// One frame of `seconds`. The budget counts work and reads no clock. Signals stay in their queues.
pub fn step<S: Scene>(
    world: &mut World,
    (host, scene): (&mut FakeHost, &mut S),
    space: SpaceId,
    seconds: f64,
    move_bodies: impl FnMut(&mut World, &mut S),
) {
    world.step(&mut TestEngine { host, scene, move_bodies }, space, Time::from_seconds(seconds));
}

/// A scene with no sensor or target in it.
#[derive(Default)]
pub struct EmptyScene(Boxes);

impl Scene for EmptyScene {
    fn pose(&self, _part: PartId) -> Affine3A {
        Affine3A::IDENTITY
    }

    fn position(&self, _part: PartId) -> Vec3 {
        Vec3::ZERO
    }

    fn parent_pose(&self, _part: PartId) -> Affine3A {
        Affine3A::IDENTITY
    }

    fn physics(&mut self) -> &mut dyn Physics {
        &mut self.0
    }
}

/// The [`Engine`] of tests: a fake host and scene, and a closure that moves the bodies.
struct TestEngine<'a, S, M> {
    host: &'a mut FakeHost,
    scene: &'a mut S,
    move_bodies: M,
}

impl<S: Scene, M: FnMut(&mut World, &mut S)> Engine for TestEngine<'_, S, M> {
    const HAS_CLOCK: bool = false;
    type Scene<'a> = S;

    fn host(&mut self) -> &mut dyn Host {
        self.host
    }

    fn with_scene(&mut self, _space: SpaceId, work: impl FnOnce(&mut S)) {
        work(self.scene);
    }

    fn view_of(&self, _body: NodeId) -> Option<View> {
        None
    }

    fn is_paused(&self) -> bool {
        false
    }

    fn gather(&mut self, _world: &mut World, _space: SpaceId, _delta: Time) {}

    fn follow_detail(&mut self, world: &mut World) {
        world.systems.detail.changed.clear();
    }

    fn move_bodies(&mut self, world: &mut World, _space: SpaceId, _delta: Time) {
        (self.move_bodies)(world, self.scene);
    }

    fn signal(&mut self, _world: &mut World, _space: SpaceId, _delta: Time) {}
}
