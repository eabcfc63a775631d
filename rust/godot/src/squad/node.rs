//! `WitsSquad`, the node that groups agents into a squad.

use std::ops::RangeInclusive;

use godot::classes::notify::NodeNotification;
use godot::prelude::*;
use wits_core::base::ids::{AgentId, NodeId};
use wits_core::locomotion::{FASTEST, is_place};
use wits_core::squad::{Formation, Role, Settings, SquadId, State, Tactic};

use crate::brain::AIBrain;
use crate::brain::squads::{self, Roster};
use crate::convert::{id_of, object_of};
use crate::dimension::point_of;
use crate::report;
use crate::runtime::{threads, view, with_world};

const SHARE: RangeInclusive<f64> = 0.0..=1.0;
const METRES: RangeInclusive<f64> = 0.1..=1000.0;

/// Makes a team of the agents under it: they share what they know, march in formation and fight on one plan.
///
/// It deals roles and gives orders, and each member's own tree carries them out. `presets/soldier.tres` obeys them all.
/// Members with no `group` of their own also hold their trees' `shared_keys` in common.
///
/// ```gdscript
/// func _ready() -> void:
///     $WitsSquad.formation = WitsSquad.FORMATION_LINE
///     $WitsSquad.move_to($Gate.global_position)
///     $WitsSquad.defeated.connect(open_gate)
/// ```
#[derive(GodotClass)]
#[class(base = Node, init)]
pub struct WitsSquad {
    /// How the members stand to the leader out of a fight. Any formation becomes a column where the way is narrow.
    #[export(enum = (Line, Wedge, Column, Circle, Box))]
    #[var(get, set)]
    formation: PhantomVar<i64>,
    /// Meters between neighbors in the formation.
    #[export(range = (0.1, 10.0, 0.1, or_greater, suffix = "m"))]
    #[var(get, set)]
    spacing: PhantomVar<f64>,
    /// Seconds that it trades fire before each flank, advance or grenade. At `INF` it holds its ground.
    #[export(range = (0.0, 30.0, 0.1, or_greater, suffix = "s"))]
    #[var(get, set)]
    patience: PhantomVar<f64>,
    /// The radius of the area that a search divides among the members.
    #[export(range = (0.1, 50.0, 0.1, or_greater, suffix = "m"))]
    #[var(get, set)]
    search_radius: PhantomVar<f64>,
    /// It retreats when its `morale` is below this. At 0 it never does.
    #[export(range = (0.0, 1.0, 0.01))]
    #[var(get, set)]
    retreat_below: PhantomVar<f64>,
    /// A member is dead while this key of its blackboard is 0 or less.
    #[export]
    #[var(get, set)]
    health_key: PhantomVar<StringName>,
    /// From 0 to 1. Losses lower it, and kills and peace raise it.
    #[var(get, set)]
    morale: PhantomVar<f64>,

    settings: Settings,
    /// The squad's state before it first enters the scene tree. It then moves into core's world.
    early: State,
    id: Option<SquadId>,
    /// The `AIBrain.group` for members that have none: the squad's first node path, which is the same in every run.
    group: String,
    /// The brains that `add_member` was given.
    invited: Vec<NodeId>,
    base: Base<Node>,
}

#[godot_api]
impl INode for WitsSquad {
    fn on_notification(&mut self, what: NodeNotification) {
        match what {
            NodeNotification::ENTER_TREE => self.enter(),
            // Pause, so that the members leaving the tree with the squad do not count as its defeat.
            NodeNotification::EXIT_TREE => self.set_paused(true),
            NodeNotification::PAUSED | NodeNotification::UNPAUSED => self.set_paused(!self.base().can_process()),
            NodeNotification::PREDELETE => self.disband(),
            _ => {}
        }
    }
}

#[godot_api]
impl WitsSquad {
    /// Side by side.
    #[constant]
    const FORMATION_LINE: i64 = 0;
    /// A V, with the leader at its point.
    #[constant]
    const FORMATION_WEDGE: i64 = 1;
    /// One behind another.
    #[constant]
    const FORMATION_COLUMN: i64 = 2;
    /// Round the leader, facing outwards at a halt.
    #[constant]
    const FORMATION_CIRCLE: i64 = 3;
    /// Rows and files, as deep as it is wide, with the leader in the front row. It keeps a large group together.
    #[constant]
    const FORMATION_BOX: i64 = 4;

    /// `get_tactic` has changed.
    #[signal]
    fn tactic_changed(from: StringName, to: StringName);
    /// A member has its first role, or a new one.
    #[signal]
    fn role_changed(member: Option<Gd<Node>>, role: StringName);
    /// The leader has reached the place that `move_to` gave.
    #[signal]
    fn arrived();
    /// Its last member has died, been freed or left the scene tree.
    #[signal]
    fn defeated();

    /// Adds an agent that is not under the squad, and takes it out of any other. `member` is a body or its `AIBrain`.
    #[func]
    fn add_member(&mut self, member: Option<Gd<Node>>) {
        if self.id.is_some() && !threads::is_main_thread() {
            return threads::defer_call(&self.to_gd(), "add_member", vslice![member]);
        }
        let Some(brain) = self.brain_of("add_member", member) else { return };
        self.invited.retain(|&other| other != id_of(&brain) && object_of::<AIBrain>(other).is_some());
        self.invited.push(id_of(&brain));
        self.publish();
        self.enlist_brain(brain);
    }

    /// Lets a member go on alone, at no cost to morale.
    #[func]
    fn remove_member(&mut self, member: Option<Gd<Node>>) {
        if self.id.is_some() && !threads::is_main_thread() {
            return threads::defer_call(&self.to_gd(), "remove_member", vslice![member]);
        }
        let Some(brain) = self.brain_of("remove_member", member) else { return };
        self.invited.retain(|&other| other != id_of(&brain));
        self.publish();
        self.id.zip(self.agent_of(&brain)).inspect(|&(id, agent)| squads::dismiss(id, agent));
    }

    /// The bodies of the members that are alive and in the scene tree, in the order in which they joined.
    #[func]
    fn get_members(&self) -> Array<Gd<Node>> {
        self.read(|state| state.null_if_freed().collect::<Vec<_>>()).into_iter().filter_map(present_body).collect()
    }

    /// The leader's body, or null.
    #[func]
    fn get_leader(&self) -> Option<Gd<Node>> {
        present_body(self.read(State::leader)?)
    }

    /// `&"leader"`, `&"assault"`, `&"suppress"`, `&"flank"` or `&"support"`. Empty for the dead, and for a stranger.
    #[func]
    fn get_role(&self, member: Option<Gd<Node>>) -> StringName {
        let agent = self.brain_of("get_role", member).and_then(|brain| self.agent_of(&brain));
        agent.and_then(|agent| self.read(|state| state.role_of(agent))).map_or("", Role::name).into()
    }

    /// `&"move"`, `&"hold"`, `&"suppress"`, `&"advance"`, `&"flank"`, `&"grenade"`, `&"search"`, `&"retreat"`, or
    /// empty.
    #[func]
    fn get_order(&self, member: Option<Gd<Node>>) -> StringName {
        let agent = self.brain_of("get_order", member).and_then(|brain| self.agent_of(&brain));
        agent.map_or("", |agent| self.read(|state| state.order_of(agent)).name()).into()
    }

    /// `&"patrol"`, `&"move"`, `&"engage"`, `&"advance"`, `&"flank"`, `&"grenade"`, `&"search"` or `&"retreat"`.
    #[func]
    fn get_tactic(&self) -> StringName {
        Tactic::name(self.read(State::tactic)).into()
    }

    /// Marches to `position`, a `Vector3` or a `Vector2` in pixels, and stays there. It breaks off to fight or search,
    /// and then goes on. `speed` is in meters a second.
    #[func]
    fn move_to(&mut self, position: Variant, #[opt(default = 2.0)] speed: f64) {
        let Some(place) = point_of(&position).filter(|&place| is_place(place)) else {
            let problem = format!("move_to cannot go to {position}. Give it a finite Vector3 or Vector2.");
            return report::error(report::node_name(&self.base()), problem);
        };
        if report::accepts(&self.base(), "move_to's speed", speed, 0.0..=FASTEST.into()) {
            self.write(move |state| state.set_destination(Some((place, speed as f32))));
        }
    }

    /// Ends a `move_to`. The leader goes back to its own tree, such as its patrol, and the others follow.
    #[func]
    fn stop(&mut self) {
        self.write(move |state| state.set_destination(None));
    }

    #[func]
    fn get_formation(&self) -> i64 {
        self.settings.formation as i64
    }

    #[func]
    fn set_formation(&mut self, formation: i64) {
        let range = 0.0..=Self::FORMATION_BOX as f64;
        self.tune("formation", formation as f64, range, |it| it.formation = Formation::ALL[formation as usize]);
    }

    #[func]
    fn get_spacing(&self) -> f64 {
        self.settings.spacing
    }

    #[func]
    fn set_spacing(&mut self, metres: f64) {
        self.tune("spacing", metres, METRES, |it| it.spacing = metres);
    }

    #[func]
    fn get_patience(&self) -> f64 {
        self.settings.patience
    }

    #[func]
    fn set_patience(&mut self, seconds: f64) {
        self.tune("patience", seconds, 0.0..=f64::INFINITY, |it| it.patience = seconds);
    }

    #[func]
    fn get_search_radius(&self) -> f64 {
        self.settings.search_radius
    }

    #[func]
    fn set_search_radius(&mut self, metres: f64) {
        self.tune("search_radius", metres, METRES, |it| it.search_radius = metres);
    }

    #[func]
    fn get_retreat_below(&self) -> f64 {
        self.settings.retreat_below
    }

    #[func]
    fn set_retreat_below(&mut self, morale: f64) {
        self.tune("retreat_below", morale, SHARE, |it| it.retreat_below = morale);
    }

    #[func]
    fn get_health_key(&self) -> StringName {
        StringName::from(&self.settings.health_key)
    }

    #[func]
    fn set_health_key(&mut self, key: StringName) {
        self.settings.health_key = key.to_string();
        self.pass_settings();
    }

    #[func]
    fn get_morale(&self) -> f64 {
        self.read(State::morale).into()
    }

    #[func]
    fn set_morale(&mut self, morale: f64) {
        if report::accepts(&self.base(), "morale", morale, SHARE) {
            self.write(move |state| state.set_morale(morale as f32));
        }
    }
}

impl WitsSquad {
    fn enter(&mut self) {
        if self.id.is_none() {
            self.group = report::node_name(&self.base());
            let (node, settings) = (id_of(&self.to_gd()), self.settings.clone());
            self.id =
                Some(with_world(|world| world.systems.squads.add(node, settings, std::mem::take(&mut self.early))));
            self.publish();
            self.invited.iter().filter_map(|&brain| object_of(brain)).for_each(|brain| self.enlist_brain(brain));
        }
        self.set_paused(!self.base().can_process());
    }

    fn set_paused(&self, paused: bool) {
        let Some(id) = self.id else { return };
        with_world(|world| world.systems.squads.get_mut(id).into_iter().for_each(|squad| squad.paused = paused));
    }

    fn disband(&mut self) {
        let Some(id) = self.id else { return };
        threads::run_or_defer(move || squads::disband(id));
    }

    fn publish(&self) {
        let Some(id) = self.id else { return };
        let (node, group, invited) = (id_of(&self.to_gd()), self.group.clone(), self.invited.clone());
        squads::publish(Roster { id, node, group, invited });
    }

    fn enlist_brain(&self, mut brain: Gd<AIBrain>) {
        let mut brain = brain.bind_mut();
        if let Some(id) = self.id
            && let Some(agent) = brain.make_agent()
        {
            squads::enlist(id, agent, brain.has_group());
        }
    }

    fn brain_of(&self, method: &str, member: Option<Gd<Node>>) -> Option<Gd<AIBrain>> {
        let children = member.as_ref().map(|node| node.get_children()).unwrap_or_default();
        let brain = member.iter().cloned().chain(children.iter_shared()).find_map(|node| node.try_cast().ok());
        if brain.is_none() {
            let given = member.map_or("null".into(), |node| report::node_name(&node));
            let problem = format!("{method} cannot take {given}. Give it an AIBrain, or the parent of one.");
            report::error(report::node_name(&self.base()), problem);
        }
        brain
    }

    /// The brain's agent, if it is a member.
    fn agent_of(&self, brain: &Gd<AIBrain>) -> Option<AgentId> {
        let id = self.id?;
        view(|world| world.squad(id)?.agents().find(|&agent| world.brain_of(agent) == Some(id_of(brain))))
    }

    fn read<R>(&self, read: impl FnOnce(&State) -> R) -> R {
        let Some(id) = self.id else { return read(&self.early) };
        view(|world| read(world.squad(id).unwrap_or(&self.early)))
    }

    fn write(&mut self, write: impl FnOnce(&mut State) + Send + 'static) {
        let Some(id) = self.id else { return write(&mut self.early) };
        threads::run_or_defer(move || {
            with_world(|world| _ = world.systems.squads.get_mut(id).map(|it| write(&mut it.state)))
        });
    }

    fn tune(&mut self, property: &str, value: f64, range: RangeInclusive<f64>, set: impl FnOnce(&mut Settings)) {
        if report::accepts(&self.base(), property, value, range) {
            set(&mut self.settings);
            self.pass_settings();
        }
    }

    fn pass_settings(&self) {
        let Some(id) = self.id else { return };
        let settings = self.settings.clone();
        threads::run_or_defer(move || {
            with_world(|world| _ = world.systems.squads.get_mut(id).map(|it| it.settings = settings))
        });
    }
}

/// A member's body. `None` while it is outside the scene tree.
fn present_body(agent: AgentId) -> Option<Gd<Node>> {
    object_of(view(|world| world.present_body_of(agent))?)
}
