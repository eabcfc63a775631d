//! The parts of format 1 that today's records need, under the names that 1.0 gave them. The rest were caches.

use serde::{Deserialize, Deserializer};

use crate::base::ids::{AgentId, NodeId, SpaceId};
use crate::base::time::Time;
use crate::base::value::{Map, Value};
use crate::records::handles::directory;
use crate::records::{AnyNumber, Point, Real};

macro_rules! structs {
    ($($name:ident { $($field:ident: $ty:ty),* $(,)? })*) => {$(
        #[derive(Deserialize)]
        pub(super) struct $name { $(pub $field: $ty),* }
    )*};
}

type Keys = Vec<(String, OldValue)>;
type Stamps = Vec<(Stamp, Time)>;

structs! {
    Game { core: Core, directors: Vec<(NodeId, Director)> }
    Director { pressure: f64, goal: f64 }
    Core { trees: Vec<Layout>, agents: Vec<Entry>, world: Option<Shared> }
    Layout { label: String, fingerprint: u64, tasks: Vec<Shape>, word_owners: Vec<u32>, keys: Vec<String> }
    Shape { label: String, kind: String, parent: Option<u32>, place: Option<usize> }

    Entry { id: AgentId, tree: u64, run: Run, parts: AgentParts }
    Run {
        flags: Vec<u8>, words: Vec<u64>, nodes: Vec<(u32, NodeId)>, notes: Vec<(u32, OldValue)>,
        values: Vec<(u32, OldValue)>, state: Option<String>, state_task: Option<u32>,
    }
    AgentParts {
        brains: Brain, detail: Option<Detail>, senses: Option<AgentSenses>, motion: Option<AgentMotion>,
        combat: Fighter, tactics: Tactician,
    }
    Brain { now: Time, random: Random, turn: Turn, events: Vec<Event>, early: Keys, carried: Keys }
    Random { state: u64, increment: u64 }
    Turn { since_last: Time }
    Event { name: String, data: OldValue }
    Detail { level: String, awake_until: Time }

    AgentSenses { observer: Option<Observer>, wakes: Vec<String> }
    Observer {
        now: Time, random: Random, position: Option<Point>, report: Option<(Report, Time)>, records: Vec<Record>,
        chosen: Option<(NodeId, Time)>, noticed: Vec<NodeId>, stimulus: Option<(Stimulus, Time)>,
        damage: Option<(Damage, Time)>,
    }
    Record {
        node: NodeId, grasp: String, view: View, fix: Fix, sighted_origin: Point, facing: Point, sighted_at: Time,
        seen_at: Time, seen_since: Time, hurt_at: Time, awareness: Real, level: String, ringing: (Real, Real),
    }
    Fix { position: Point, origin: Point, velocity: Point, sense: String, at: Time }
    Report { node: NodeId, fix: Fix }
    Stimulus { position: Point, kind: String, source: NodeId }
    Damage { amount: Real, source: NodeId, position: Option<Point> }

    AgentMotion { mover: Mover }
    Mover {
        feet: Point, pace: Point, carriage: Carriage, legs: Legs, journey: Journey, gaze: Option<Gaze>,
        crossing: Option<Crossing>, post: Post, route: Route,
    }
    Carriage { knock: Point, rise: Real, airborne: bool, flying: bool }
    Journey { go: Go, path: Path }
    Go { goal: Point, speed: Real, within: Real, stop: bool }
    Path { steps: Vec<Step> }
    Step { kind: StepKind }
    Drive { velocity: Point, acceleration: Option<Real> }
    Gaze { owner: u32, face: Face }
    Post { position: Point, forward: Point }
    Route { next: Option<u32>, backwards: bool }

    Fighter { seed: u64, tickets: [Ticket; 2], staggered_until: Time, aim: Option<Aim>, last_shot: Option<(NodeId, Time)> }
    Ticket { rank: Option<u64>, claim: Option<Claim> }
    Claim { target: NodeId, owner: u32, stand: Stand }
    Aim { target: NodeId, point: Point, at: Time, slowness: Real, shot: Option<Shot> }
    Shot { starts: Time, falls: Time, first_offset: [Real; 2], last_offset: [Real; 2], is_warning: bool }
    Tactician { claims: Vec<(u32, [Point; 2], NodeId)>, stance: String }

    Shared { seed: u64, parts: SharedParts }
    SharedParts { brains: Brains, senses: Senses, combat: Combat, squads: Vec<Squad>, tactics: Vec<(SpaceId, Influence)> }
    Brains { groups: Vec<(String, Keys)> }
    Senses {
        darkness: f64, relations: Vec<(String, String, String)>, lone_sensors: Vec<(NodeId, Observer)>,
        spaces: Vec<(SpaceId, Space)>,
    }
    Space { now: Time, readable: Vec<Broadcast>, fresh: Vec<Broadcast>, listened: Vec<(Who, u64)> }
    Broadcast { position: Point, radius: Real, faction: Option<String>, message: Message }
    Combat { said: Vec<Utterance>, pressure: Real }
    Utterance { speaker: AgentId, place: Point, topic: u64, priority: Real, ends: Time, cools: Time }
    Influence { now: Time, named: Vec<(String, Stamps)>, kept: Vec<(String, String, Time, Stamps)> }
    Stamp { position: Point, radius: Real, strength: Real }

    Squad {
        now: Time, last_turn: Time, members: Vec<Member>, full_strength: u32, shock: Real, threat: Option<Threat>,
        plan: Plan, march: March,
    }
    Member { agent: AgentId, fitness: String, role: Option<String>, duty: Duty }
    Duty { order: String, number: u32, place: Option<Point>, pace: Real, facing: Option<Point>, stage: String }
    Threat { node: NodeId, origin: Point, velocity: Point, age: Real, anchor: Point, anchored_at: Time }
    Plan {
        tactic: String, began: Time, roles_dealt: u32, pushes: u32, bounds: u32, throws: u32, next_grenade: Time,
        searched: Point,
    }
    March { destination: Option<Destination>, trail: Vec<Footprint>, leader: Option<AgentId> }
    Destination { place: Point, speed: Real, reached: bool }
    Footprint { place: Point, heading: Point, narrow: bool }
}

macro_rules! enums {
    ($($name:ident $variants:tt)*) => {$(
        #[derive(Deserialize, PartialEq)]
        pub(super) enum $name $variants
    )*};
}

enums! {
    View { Hidden, Reacting(Real), Seen }
    Progress { Free, Taken, Moving, Arrived, Failed(String) }
    StepKind { Corner, Detour, Link(NodeId) }
    Face { Point(Point), Direction(Point) }
    Crossing { Awaited { to: Point }, Walked { to: Point } }
    Stand { Waiting { asked: Time }, Holding { since: Time } }
    Who { Brain(AgentId), LoneSensor(NodeId) }
}

#[derive(Deserialize)]
pub(super) enum Legs {
    Idle,
    Going(u32),
    Driving(u32, Drive),
    Done(u32, Progress),
}

#[derive(Deserialize)]
pub(super) enum Message {
    Noise { kind: String, source: NodeId },
    Report(Report),
}

#[derive(Deserialize)]
#[serde(from = "Tagged")]
pub(super) struct OldValue(pub Value);

#[derive(Deserialize)]
#[serde(rename_all = "snake_case")]
enum Tagged {
    Null,
    Bool(bool),
    #[serde(deserialize_with = "any_number")]
    Number(f64),
    Int(i64),
    Text(String),
    Vector(Point),
    Array(Vec<OldValue>),
    Map(Keys),
    Node(NodeId),
    Engine(String),
}

fn any_number<'de, D: Deserializer<'de>>(input: D) -> Result<f64, D::Error> {
    input.deserialize_any(AnyNumber)
}

impl From<Tagged> for OldValue {
    fn from(tagged: Tagged) -> Self {
        Self(match tagged {
            Tagged::Null => Value::Null,
            Tagged::Bool(flag) => flag.into(),
            Tagged::Number(number) => number.into(),
            Tagged::Int(whole) => Value::Int(whole),
            Tagged::Text(text) => Value::text(text),
            Tagged::Vector(point) => point.0.into(),
            Tagged::Array(items) => Value::array(items.into_iter().map(|item| item.0)),
            Tagged::Map(entries) => Value::Map(Map::from_iter(entries.into_iter().map(|(name, item)| (name, item.0)))),
            Tagged::Node(node) => Value::node(node),
            Tagged::Engine(text) => directory().unpack(&Value::text(text)),
        })
    }
}
