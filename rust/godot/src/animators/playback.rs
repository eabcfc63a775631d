//! `WitsAnimator`'s work on a sprite or an `AnimationPlayer`: playing the animation for a state and a direction.

use std::rc::Rc;

use glam::{Vec2, Vec3};
use godot::classes::animation::LoopMode;
use godot::classes::{Skeleton3D, SpriteBase3D};
use godot::prelude::*;
use wits_core::animation::directions::{Gait, RUNS_FROM, STATE, View, Views};
use wits_core::animation::{Bearing, Cues, Pace, names, state_for};
use wits_core::base::ids::NodeId;
use wits_core::decide::Program;
use wits_core::decide::prelude::TaskId;

use super::mirroring::{Mirroring, on_screen};
use super::sample::stride_speed;
use crate::animation::first_under;
use crate::animation::player::Player;

/// It looks whether somebody else has played something on one frame in this many.
const CHECK_FRAMES: u8 = 4;
/// The slowest and the fastest that a clip is played to keep its feet on the ground.
pub const PLAYBACK_SPEEDS: [f32; 2] = [0.25, 3.0];
/// A model fades from clip to clip for this many times the animator's smoothing.
const FADE: f64 = 2.0;

/// The animator's properties.
pub struct Naming<'a> {
    pub pattern: &'a GString,
    pub directions: &'a PackedStringArray,
    pub clips: &'a VarDictionary,
    pub default_state: &'a StringName,
    pub smoothing: f64,
}

impl Naming<'_> {
    /// Gives the views that `player` has of a state. A model's clip need only have a word for the state in its name.
    fn views_in(&self, player: &Player, is_model: bool) -> impl Fn(&str) -> Option<Views> + use<> {
        let (pattern, animations, clips) = (self.pattern.to_string(), player.animations(), self.clips.clone());
        let directions: Vec<String> = self.directions.as_slice().iter().map(GString::to_string).collect();
        move |state| {
            let find = |wanted: &str| animations.iter().find(|name| name.eq_ignore_ascii_case(wanted)).cloned();
            let views = |state: &str| {
                let by_words = |_: &str| find(state).or_else(|| names::clip_for(state, &animations).cloned());
                if is_model {
                    Views::find(STATE, state, &[], by_words)
                } else {
                    Views::find(&pattern, state, &directions, find)
                }
            };
            clips.get(state).and_then(|given| views(&given.to_string())).or_else(|| views(state))
        }
    }

    /// One of the directions that no animation shows, not even in a mirror.
    fn unused_direction(&self, player: &Player) -> Option<&GString> {
        let (names, animations) = (self.directions.as_slice(), player.animations().join(" ").to_lowercase());
        let is_used = |index: usize| animations.contains(&names[index % names.len()].to_string().to_lowercase());
        (0..names.len())
            .find(|&index| !is_used(index) && !is_used(names.len() * 3 / 2 - index))
            .map(|index| &names[index])
    }

    /// Whether `player` has an animation for standing or for walking.
    pub fn suits(&self, player: &Player, body: &Gd<Node>) -> bool {
        let views = self.views_in(player, is_model(player, body));
        [Gait::Standing, Gait::Walking].into_iter().flat_map(Gait::states).any(|state| views(state).is_some())
    }
}

/// Whether `player` poses something that turns with the body, and does not show it from several sides.
fn is_model(player: &Player, body: &Gd<Node>) -> bool {
    matches!(player, Player::Mixer(_))
        && body.is_class("Node3D")
        && (first_under::<Skeleton3D>(body).is_some() || first_under::<SpriteBase3D>(body).is_none())
}

/// What the animator has read of its agent in this frame.
pub struct Performance<'a> {
    pub bearing: &'a Bearing,
    pub pace: &'a Pace,
    pub program: Option<&'a Program>,
    pub state: Option<Rc<String>>,
}

/// The inputs of a choice of a state: the brain's state and its name, the gait, and whether a swing has ended.
type Choice = (Option<TaskId>, Option<Rc<String>>, Gait, bool);

/// What it shows, and why.
#[derive(Default)]
pub struct Playback {
    chosen_for: Option<Choice>,
    gait: Gait,
    state: String,
    views: Option<Views>,
    /// The task that the state is named after, if it plays once.
    pub one_shot: Option<TaskId>,
    /// The attack whose clip has played to its end. A model shows its gait until the next blow.
    spent: Option<TaskId>,
    /// The player that the rest is for.
    player: NodeId,
    is_model: bool,
    /// The speed from which a run fits better than a walk, and the stride speed of the clip that it has chosen.
    runs_from: f32,
    stride: Option<f32>,
    /// The player's own `speed_scale`, while the animator has changed that.
    own_speed: Option<f32>,
    cues: Cues,
    /// The way that it last went or turned to, and its facing then.
    heading: [Vec3; 2],
    direction: Option<usize>,
    shown: Option<View>,
    mirroring: Mirroring,
    /// It shows steps, which must go on even if their animation does not loop.
    is_cycle: bool,
    frame: u8,
}

/// A change of animation.
pub struct Cut {
    player: Player,
    animation: String,
    progress: f64,
    blend: f64,
}

impl Cut {
    pub fn play(self) {
        let Self { player, animation, progress, blend } = self;
        player.change_later(move |mut player| player.play(&animation, progress, 1.0, blend));
    }
}

impl Playback {
    /// Has the state chosen again.
    pub fn forget(&mut self) {
        (self.chosen_for, self.player) = (None, NodeId::NONE);
    }

    /// An error gives the cause and the fix.
    pub fn update(
        &mut self,
        animator: &Node,
        mut player: Player,
        naming: &Naming,
        now: Performance,
    ) -> Result<Option<Cut>, String> {
        if self.player != player.id() {
            self.take_up(animator, &player, naming)?;
        }
        let (bearing, speed) =
            (now.bearing, if self.is_model { now.pace.stride.length() } else { now.bearing.velocity.length() });
        let old = std::mem::replace(&mut self.cues, bearing.cues);
        let cued = now.program.zip(self.one_shot.or(self.spent)).filter(|_| old != bearing.cues);
        let repeats = cued.is_some_and(|(program, state)| bearing.cues.repeat(&old, program, state));
        self.gait =
            self.gait.next(speed, if self.is_model { now.pace.turn } else { 0.0 }, bearing.rise, self.runs_from);
        // One that stops before its facing has come round keeps looking the way that it went.
        if self.gait != Gait::Standing || bearing.facing != self.heading[1] {
            self.heading = [bearing.direction, bearing.facing];
        }
        let task = now.program.and_then(|program| bearing.cues.state(program));
        let has_swung = self.is_model && self.state == "attack" && self.shown.is_some() && !player.is_playing();
        let is_same_state = self.chosen_for.as_ref().is_some_and(|choice| choice.0 == task);
        self.spent = self.spent.or(self.one_shot.filter(|_| has_swung)).filter(|_| is_same_state && !repeats);
        let choice = Some((task, now.state.clone(), self.gait, self.spent.is_some()));
        let is_chosen = std::mem::replace(&mut self.chosen_for, choice) == self.chosen_for;
        let restarts = !is_chosen && self.choose(&player, naming, &now, task)? || repeats;
        let Some(views) = &self.views else { return Ok(None) };
        // A body that turns takes its sprite with it.
        let heading = if self.is_model || bearing.is_flat && !bearing.is_upright {
            Vec2::X
        } else {
            on_screen(animator, bearing.is_flat, self.heading[0])
        };
        let view = views.view(*self.direction.insert(views.direction(heading, self.direction)));
        self.frame = (self.frame + 1) % CHECK_FRAMES;
        let is_due = restarts || self.frame == 0 || self.stride.is_some() || self.own_speed.is_some();
        let Some(view) = view.filter(|&view| is_due || self.shown.as_ref() != Some(view)).cloned() else {
            return Ok(None);
        };
        let (actual, is_playing) = (player.shown(), player.is_playing());
        let is_others = self.shown.as_ref().is_some_and(|shown| shown.animation != actual);
        self.match_ground(&mut player, self.stride.filter(|_| !(is_others && is_playing)), now.pace.stride);
        if is_others && is_playing {
            return Ok(None);
        }
        if !self.is_model && self.shown.as_ref().is_none_or(|shown| shown.is_mirrored != view.is_mirrored) {
            self.mirroring.set(animator, Some(&player), view.is_mirrored);
        }
        let goes_on = !restarts && !is_others && self.shown.is_some();
        let animation = self.shown.insert(view).animation.clone();
        if goes_on && actual == animation && (is_playing || !self.is_cycle && player.loops(&animation) == Some(false)) {
            return Ok(None);
        }
        let blend = if self.is_model && !actual.is_empty() { FADE * naming.smoothing } else { -1.0 };
        Ok(Some(Cut {
            progress: if goes_on && (is_playing || !self.is_cycle) { player.progress() } else { 0.0 },
            player,
            animation,
            blend,
        }))
    }

    /// After an error it goes on without the clip that is missing.
    fn take_up(&mut self, animator: &Node, player: &Player, naming: &Naming) -> Result<(), String> {
        let is_model = animator.get_parent().is_some_and(|body| is_model(player, &body));
        let views = naming.views_in(player, is_model);
        let [walk, run] = ["walk", "run"].map(|state| stride_of(player, &views(state).filter(|_| is_model)?));
        (self.player, self.is_model, self.chosen_for) = (player.id(), is_model, None);
        self.runs_from = walk.zip(run).map_or(RUNS_FROM, |(walk, run)| (walk * run).sqrt());
        match naming.clips.iter_shared().find(|(_, clip)| views(&clip.to_string()).is_none()) {
            Some((_, clip)) => {
                Err(format!("{} has no animation `{clip}`. Change it in clips.", player.node().get_name()))
            }
            None => Ok(()),
        }
    }

    /// Plays a clip whose feet would carry it at `natural` meters a second as fast as the body goes, or backwards.
    fn match_ground(&mut self, player: &mut Player, natural: Option<f32>, stride: Vec2) {
        /// It walks backwards when more than this share of its speed is that way.
        const BACKING: f32 = 0.7;
        let Player::Mixer(player) = player else { return };
        if let Some(natural) = natural {
            self.own_speed.get_or_insert_with(|| player.get_speed_scale());
            let scale = (stride.length() / natural).clamp(PLAYBACK_SPEEDS[0], PLAYBACK_SPEEDS[1]);
            player.set_speed_scale(if stride.y < -BACKING * stride.length() { -scale } else { scale });
        } else if let Some(own) = self.own_speed.take() {
            player.set_speed_scale(own);
        }
    }

    /// Finds the views for the brain's state, or else for the gait. Returns whether that is another state.
    fn choose(
        &mut self,
        player: &Player,
        naming: &Naming,
        now: &Performance,
        task: Option<TaskId>,
    ) -> Result<bool, String> {
        let (pattern, views) = (naming.pattern, naming.views_in(player, self.is_model));
        if ![0, 2, 4, 8].contains(&naming.directions.len()) {
            return Err(
                "direction_names needs 2, 4 or 8 names, clockwise from the right. Leave it empty for the usual ones."
                    .into(),
            );
        } else if let Some(name) = naming.unused_direction(player) {
            return Err(format!(
                "no animation of {} has `{name}` in its name. Change it in direction_names.",
                player.node().get_name()
            ));
        }
        let named =
            now.program.zip(task).and_then(|(program, task)| state_for(program, task, |it| views(it).is_some()));
        let own = named.map(|it| it.1).or(now.state.as_deref().map(String::as_str)).filter(|_| self.spent.is_none());
        let default = naming.default_state.to_string();
        // A state that is named like a gait is left to the gait, or one who is blocked would walk on the spot.
        let is_gait = |state: &str| [Gait::Standing, Gait::Walking].iter().any(|gait| gait.states().contains(&state));
        let by_gait = [self.gait, Gait::Standing].into_iter().flat_map(|gait| gait.states().iter().copied());
        let mut states =
            own.filter(|it| !is_gait(it)).into_iter().chain(by_gait).chain([default.as_str(), "default"]).chain(own);
        let found = states
            .find_map(|state| Some((state, views(state)?)))
            .or_else(|| Gait::Walking.states().iter().find_map(|&state| Some((state, views(state)?))));
        let Some((state, views)) = found else {
            let name = player.node().get_name();
            return Err(format!(
                "{name} has no animation like `{pattern}` for `idle`, `walk` or the brain's state. Change animation_pattern, direction_names or clips."
            ));
        };
        if self.is_model && (is_gait(state) || state.starts_with("turn_")) {
            set_to_loop(player, &views);
        }
        let plays_once =
            (0..8).filter_map(|it| views.view(it)).all(|view| player.loops(&view.animation) == Some(false));
        self.one_shot = named.filter(|it| it.1 == state && plays_once).map(|it| it.0);
        self.stride =
            (self.is_model && self.gait.strides() && !plays_once).then(|| stride_of(player, &views)).flatten();
        self.is_cycle = self.gait.strides() && is_gait(state);
        let is_other_clip = self.views.as_ref() != Some(&views);
        self.views = Some(views);
        Ok(std::mem::replace(&mut self.state, state.into()) != state && (is_other_clip || !self.is_model))
    }
}

fn stride_of(player: &Player, views: &Views) -> Option<f32> {
    if let Player::Mixer(mixer) = player { stride_speed(mixer, &views.view(0)?.animation) } else { None }
}

/// A model's clips are imported to play once, unless somebody has said otherwise.
fn set_to_loop(player: &Player, views: &Views) {
    if let (Player::Mixer(mixer), Some(view)) = (player, views.view(0))
        && let Some(mut clip) = mixer.get_animation(&view.animation).filter(|it| it.get_loop_mode() == LoopMode::NONE)
    {
        clip.set_loop_mode(LoopMode::LINEAR);
    }
}
