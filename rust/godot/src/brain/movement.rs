//! A brain's methods for moving its body from a script.

use glam::Vec3;
use godot::classes::CharacterBody3D;
use godot::prelude::*;
use wits_core::base::ids::AgentId;
use wits_core::locomotion::{FARTHEST, FASTEST, Face, Go, Mode, Motion, Owner, Progress, is_place};
use wits_core::tasks::movement::{USUAL_WITHIN, WALKING_SPEED};

use super::{AIBrain, tasks, waits};
use crate::convert::{id_of, object_of};
use crate::dimension::Dimension;
use crate::runtime::{threads, view, with_world};
use crate::spatial::position_of;
use crate::{motion, report};

#[godot_api(secondary)]
impl AIBrain {
    /// Walks to `position`, or to where that node is now, at `speed` meters a second, until it is `within` that many meters along the ground. It ends
    /// in `arrived` or `move_failed`. Call it again, as often as you like, to follow a goal that moves.
    ///
    /// The newest order wins, so a task that was moving the body waits for this one to end. A custom task's order ends
    /// when that task exits.
    #[func(gd_self)]
    fn move_to(
        this: Gd<Self>,
        position: Variant,
        #[opt(default = WALKING_SPEED)] speed: f64,
        #[opt(default = USUAL_WITHIN)] within: f64,
    ) {
        if !threads::is_main_thread() {
            return threads::defer_call(&this, "move_to", vslice![position, speed, within]);
        }
        Self::order_move(&this, "move_to", &position, speed, within);
    }

    /// Turns the body towards `position`, and keeps it facing there even while it walks. That lasts until `stop`, a
    /// newer `face`, the start of another journey, or the exit of the custom task that called it.
    #[func(gd_self)]
    fn face(this: Gd<Self>, position: Variant) {
        if !threads::is_main_thread() {
            return threads::defer_call(&this, "face", vslice![position]);
        }
        if let Some(point) = vector_of(&this, "face", &position)
            && let Some((agent, owner)) = Self::agent_and_owner(&this, "face")
        {
            with_world(|world| world.systems.motion.face(agent, owner, Face::Point(point)));
        }
    }

    /// Drops every order to move or face, with no signal. A task that still runs gives its order again in its next
    /// think.
    #[func(gd_self)]
    fn stop(this: Gd<Self>) {
        if !threads::is_main_thread() {
            return threads::defer_call(&this, "stop", &[]);
        }
        Self::agent(&this).inspect(|&agent| with_world(|world| world.systems.motion.stop(agent)));
    }

    /// Knocks the body with a `velocity` that the ground then slows. An upward part throws it into the air.
    #[func(gd_self)]
    fn push(this: Gd<Self>, velocity: Variant) {
        if !threads::is_main_thread() {
            return threads::defer_call(&this, "push", vslice![velocity]);
        }
        if let Some(velocity) = vector_of(&this, "push", &velocity)
            && let Some((agent, _)) = Self::agent_and_owner(&this, "push")
        {
            // Read the body's position first: a teleport that is detected after the push would cancel it.
            motion::refresh(agent);
            with_world(|world| world.systems.motion.push(agent, velocity));
        }
    }

    /// Says that the game has taken the body across the link of `link_reached`. It goes on from where it is now.
    #[func(gd_self)]
    fn finish_link(this: Gd<Self>) {
        if !threads::is_main_thread() {
            return threads::defer_call(&this, "finish_link", &[]);
        }
        if let Some(agent) = Self::agent(&this) {
            motion::refresh(agent);
            with_world(|world| world.systems.motion.finish_link(agent));
        }
    }

    /// Whether it is on its way to a place: from `move_to`, or a task's like order, until `arrived` or `move_failed`.
    #[func(gd_self)]
    fn is_travelling(this: Gd<Self>) -> bool {
        Self::with_motion(&this, |motion, agent| motion.is_going(agent))
    }

    /// Whether the body stands on something. Use it instead of `is_on_floor`, which gliding does not update.
    #[func(gd_self)]
    fn is_grounded(this: Gd<Self>) -> bool {
        let brain = this.bind();
        let (started, manual_body) = (brain.started(), (brain.mode() == Mode::Manual).then(|| brain.body()));
        drop(brain);
        let Some(agent) = started.or_else(|| Self::agent(&this)) else { return false };
        if let Some(mirror) = view(|world| world.mirror(agent)) {
            return !mirror.is_airborne;
        }
        match manual_body.and_then(object_of::<CharacterBody3D>) {
            Some(body) => body.is_on_floor(),
            None => view(|world| world.motion().is_grounded(agent)),
        }
    }

    /// The velocity that it wants, after avoidance and acceleration, and with what is left of a `push`. It has no
    /// gravity in it. With `MOVEMENT_MANUAL`, move the body by this.
    #[func(gd_self)]
    fn get_desired_velocity(this: Gd<Self>) -> Variant {
        dimension_of(&this).vector(Self::with_motion(&this, |motion, agent| motion.desired_velocity(agent)))
    }

    /// The level direction, of length 1, that the agent faces. Its sensors and attacks go by this, whether or not its
    /// body turns, and it is kept while the agent stands.
    #[func(gd_self)]
    fn get_facing(this: Gd<Self>) -> Variant {
        let facing = Self::agent(&this).and_then(|agent| view(|world| world.bearing(agent))).map(|it| it.facing);
        let dimension = dimension_of(&this);
        dimension.direction(facing.unwrap_or(dimension.pick(Vec3::NEG_Z, Vec3::X)))
    }

    /// The global position that it attends to: its target, the latest noise, what it has been told to face, or its way
    /// round the next corner. With none of those it is straight ahead, at eye height.
    #[func(gd_self)]
    fn get_look_point(this: Gd<Self>) -> Variant {
        let point = Self::agent(&this).and_then(|agent| view(|world| world.look_point(agent)));
        dimension_of(&this).vector(point.unwrap_or(Vec3::INFINITY))
    }

    /// The level direction, of length 1, that it wants to face. With `MOVEMENT_MANUAL`, turn the body's −Z to this, or
    /// in 2D its +X.
    #[func(gd_self)]
    fn get_desired_facing(this: Gd<Self>) -> Variant {
        let facing = Self::with_motion(&this, |motion, agent| motion.desired_facing(agent));
        let dimension = dimension_of(&this);
        dimension.direction(facing.unwrap_or(dimension.pick(Vec3::NEG_Z, Vec3::X)))
    }

    /// Where the body is expected to be over the next second: ten global positions, 0.1 s apart, in a packed array.
    #[func(gd_self)]
    fn get_trajectory(this: Gd<Self>) -> Variant {
        dimension_of(&this)
            .packed(Self::with_motion(&this, |motion, agent| motion.trajectory(agent)).into_iter().flatten())
    }

    /// The jumps and drops that its `locomotion` allows on its map, as pairs of global positions: from, then to. Empty
    /// until all are found.
    #[func(gd_self)]
    fn get_jumps(this: Gd<Self>) -> Variant {
        let leaps = Self::agent(&this).filter(|_| threads::is_main_thread()).and_then(|agent| {
            motion::catch_up();
            with_world(|world| world.systems.motion.leaps(agent))
        });
        let jumps = leaps.unwrap_or_else(|| Self::with_motion(&this, |motion, agent| motion.jumps(agent)));
        dimension_of(&this).packed(jumps.into_iter().flatten())
    }

    /// What is left of its path, as a packed array of global positions on the navigation mesh, or in the air for a flyer.
    /// Empty when it has none.
    #[func(gd_self)]
    fn get_path_points(this: Gd<Self>) -> Variant {
        dimension_of(&this)
            .packed(Self::with_motion(&this, |motion, agent| motion.path_points(agent).collect::<Vec<_>>()))
    }
}

impl AIBrain {
    /// Gives the order, and returns it with its owner. Reports an error and returns `None` if it cannot be given.
    pub(super) fn order_move(
        this: &Gd<Self>,
        method: &str,
        position: &Variant,
        speed: f64,
        within: f64,
    ) -> Option<(Owner, Go)> {
        let node = (position.get_type() == VariantType::OBJECT).then(|| position.try_to::<Gd<Node>>().ok()).flatten();
        let of_node = node.and_then(|node| position_of(id_of(&node)));
        let goal = of_node.filter(|&place| is_place(place)).or_else(|| vector_of(this, method, position))?;
        for (name, value, most) in [("speed", speed, FASTEST), ("within", within, FARTHEST)] {
            let range = 0.0..=most.into();
            if !range.contains(&value)
                && !report::accepts(this.upcast_ref(), &format!("{method}'s {name}"), value, range)
            {
                return None;
            }
        }
        let (agent, owner) = Self::agent_and_owner(this, method)?;
        if with_world(|world| world.systems.motion.progress(agent, owner)) != Progress::Moving {
            motion::refresh(agent);
        }
        let go = Go { goal, speed: speed as f32, within: within as f32, stop: true };
        with_world(|world| world.systems.motion.go(agent, owner, go));
        waits::replace_journey(agent, owner);
        Some((owner, go))
    }

    fn with_motion<R: Default>(this: &Gd<Self>, work: impl FnOnce(&Motion, AgentId) -> R) -> R {
        Self::agent(this).map(|agent| view(|world| work(world.motion(), agent))).unwrap_or_default()
    }

    /// The agent, and the owner of its order: the running custom task, or else the game's script. Reports an error and
    /// returns `None` when there is no body to move.
    fn agent_and_owner(this: &Gd<Self>, method: &str) -> Option<(AgentId, Owner)> {
        let agent = Self::agent(this)?;
        if with_world(|world| world.systems.motion.pose(agent)).is_none() {
            let message = format_args!("{method} has no body to move. Put the brain under one, in the scene tree.");
            report::error(report::node_name(&this.clone().upcast::<Node>()), message);
            return None;
        }
        Some((agent, tasks::running_script(agent).map_or(Owner::SCRIPT, |task| Owner(task.0))))
    }
}

fn vector_of(brain: &Gd<AIBrain>, method: &str, given: &Variant) -> Option<Vec3> {
    let dimension = dimension_of(brain);
    let vector = dimension.read(given).filter(|&vector| is_place(vector));
    if vector.is_none() {
        let wanted = dimension.pick("Vector3", "Vector2");
        let message = format_args!("{method} cannot take {given}. Give it a finite {wanted}.");
        report::error(report::node_name(&brain.clone().upcast::<Node>()), message);
    }
    vector
}

pub(super) fn dimension_of(brain: &Gd<AIBrain>) -> Dimension {
    brain.upcast_ref::<Node>().get_parent().map(|body| Dimension::of(id_of(&body))).unwrap_or_default()
}
