//! `WitsAnimator`'s work on an `AnimationTree`: writing its parameters, and travelling between its states.

use std::rc::Rc;

use glam::Vec2;
use godot::classes::AnimationTree;
use godot::prelude::*;
use wits_core::animation::directions::{Gait, RUNS_FROM};
use wits_core::animation::{Bearing, Cues, Pace, blended_speed, state_for};
use wits_core::base::ids::NodeId;
use wits_core::decide::prelude::TaskId;

use super::mirroring::on_screen;
use super::playback::{PLAYBACK_SPEEDS, Performance};
use super::sample::stride_speed;
use crate::animation::graph::{States, blend_points};
use crate::convert::id_of;

/// The speed, in meters a second, up to which the body counts as standing and its direction is zero.
const STANDING: f32 = 0.05;

/// The animator's properties.
pub struct Paths<'a> {
    pub speed: &'a StringName,
    pub direction: &'a StringName,
    pub velocity: &'a StringName,
    pub turn: &'a StringName,
    pub grounded: &'a StringName,
    pub airborne: &'a StringName,
    pub playback_speed: &'a StringName,
    pub state: &'a StringName,
    pub default_state: &'a StringName,
}

impl Paths<'_> {
    pub fn any(&self) -> bool {
        let all = [
            self.speed,
            self.direction,
            self.velocity,
            self.turn,
            self.grounded,
            self.airborne,
            self.playback_speed,
            self.state,
        ];
        all.iter().any(|path| !path.is_empty())
    }
}

/// The inputs that decide which animation state to show: the tree, its parameter, the brain's state and its name, and the gait.
type Choice = (NodeId, StringName, Option<TaskId>, Option<Rc<String>>, Gait);

#[derive(Default)]
pub struct Parameters {
    chosen_for: Option<Choice>,
    shown: String,
    /// The task that `shown` is named after, if its clips play once.
    pub one_shot: Option<TaskId>,
    cues: Cues,
    gait: Gait,
    /// The blend space that has been measured, and the position and stride speed of each of its points.
    measured: Option<(NodeId, StringName)>,
    strides: Vec<(f32, f32)>,
}

impl Parameters {
    pub fn forget(&mut self) {
        self.chosen_for = None;
    }

    /// Gives `complain` the cause and the fix of each fault.
    pub fn write(
        &mut self,
        animator: &Node,
        tree: &mut Gd<AnimationTree>,
        paths: &Paths,
        (bearing, pace): (&Bearing, &Pace),
        mut complain: impl FnMut(String),
    ) {
        let speed = pace.stride.length();
        let [direction, velocity] = match bearing.is_upright {
            true => [bearing.direction, bearing.velocity.normalize_or(bearing.direction) * speed]
                .map(|way| on_screen(animator, bearing.is_flat, way)),
            false => [if speed > STANDING { pace.stride / speed } else { Vec2::ZERO }, pace.stride],
        }
        .map(|it| Vector2::new(it.x, it.y));
        let playback_speed =
            if paths.playback_speed.is_empty() { 1.0 } else { self.playback_speed(tree, paths.speed, speed) };
        for (path, value, what) in [
            (paths.speed, speed.to_variant(), "number"),
            (paths.direction, direction.to_variant(), "Vector2"),
            (paths.velocity, velocity.to_variant(), "Vector2"),
            (paths.turn, pace.turn.to_variant(), "number"),
            (paths.grounded, bearing.rise.is_none().to_variant(), "condition or number"),
            (paths.airborne, bearing.rise.is_some().to_variant(), "condition or number"),
            (paths.playback_speed, playback_speed.to_variant(), "number"),
        ] {
            match ((!path.is_empty()).then(|| tree.get(path).get_type()), value.get_type()) {
                (None, _) => {}
                (Some(held), given) if held == given => tree.set(path, &value),
                (Some(VariantType::INT), VariantType::FLOAT) => tree.set(path, &value),
                (Some(VariantType::INT | VariantType::FLOAT), VariantType::BOOL) => {
                    tree.set(path, &f32::from(value.booleanize()).to_variant())
                }
                _ => complain(format!(
                    "{} has no {what} at `{path}`. Copy the property path of one from the tree's inspector.",
                    tree.get_name()
                )),
            }
        }
    }

    /// The time scale at which the feet of the blend space at `path` keep to the ground.
    fn playback_speed(&mut self, tree: &Gd<AnimationTree>, path: &StringName, speed: f32) -> f32 {
        if self.measured.as_ref().is_none_or(|measured| (measured.0, &measured.1) != (id_of(tree), path)) {
            let points = blend_points(tree, &path.to_string()).into_iter();
            self.strides =
                points.map(|(position, clip)| (position, stride_speed(tree, &clip).unwrap_or(0.0))).collect();
            self.measured = Some((id_of(tree), path.clone()));
        }
        let natural = blended_speed(&self.strides, speed).filter(|_| self.one_shot.is_none());
        natural.map_or(1.0, |natural| (speed / natural).clamp(PLAYBACK_SPEEDS[0], PLAYBACK_SPEEDS[1]))
    }

    /// Travels to the animation state for the brain's state or else the gait, and plays it again on a cue. It travels only when that state
    /// changes, so a task or a script may travel elsewhere in between.
    pub fn show_state(&mut self, tree: &Gd<AnimationTree>, paths: &Paths, now: &Performance) -> Result<(), String> {
        let (cues, program) = (now.bearing.cues, now.program);
        if paths.default_state.is_empty() {
            self.gait = self.gait.next(now.pace.stride.length(), 0.0, now.bearing.rise, RUNS_FROM);
        }
        let (old, task) = (std::mem::replace(&mut self.cues, cues), program.and_then(|program| cues.state(program)));
        let choice = Some((id_of(tree), paths.state.clone(), task, now.state.clone(), self.gait));
        let is_new = self.chosen_for != choice;
        let repeats = |state: Option<TaskId>| {
            program.zip(state).is_some_and(|(program, state)| cues.repeat(&old, program, state))
        };
        if !is_new && !repeats(self.one_shot) {
            return Ok(());
        } else if std::mem::replace(&mut self.chosen_for, choice)
            .is_none_or(|old| (old.0, &old.1) != (id_of(tree), paths.state))
        {
            self.shown.clear();
        }
        let (path, default) = (paths.state.to_string(), paths.default_state.to_string());
        self.one_shot = None;
        let fix = "Give the path of a `playback` or a `transition_request`.";
        let mut states =
            States::at(tree, &path).ok_or_else(|| format!("{} has no states at `{path}`. {fix}", tree.get_name()))?;
        let named = program.zip(task).and_then(|(program, task)| state_for(program, task, |it| states.has(it)));
        self.one_shot = named.filter(|(_, name)| states.plays_once(tree, name)).map(|(task, _)| task);
        let by_gait = || self.gait.states().iter().copied().find(|state| default.is_empty() && states.has(state));
        let state = named.map(|(_, name)| name).or_else(by_gait).unwrap_or(&default);
        if state == self.shown && repeats(self.one_shot) {
            states.replay(state);
        } else if !state.is_empty() && state != self.shown {
            if !states.has(state) {
                return Err(format!("`{path}` has no state `{state}`. Change default_state."));
            }
            states.travel(state);
            state.clone_into(&mut self.shown);
        }
        Ok(())
    }
}
