//! The goals of a GOAP planner.

use super::analysis;
use super::frame::hash_value;
use super::model::Model;
use super::search::Failure;
use super::sharing::{Searches, WORK_PER_THINK};
use crate::base::time::Time;
use crate::decide::prelude::*;
use crate::decide::tasks::plans::{ActionSet, Domain};

/// One bit for each goal.
pub type GoalSet = u64;
const MOST_GOALS: usize = GoalSet::BITS as usize;
/// The most keys that a goal's actions may change, since each search node stores a value for each.
const MOST_PLANNED_KEYS: usize = 256;

/// How often the rest after a long search that failed may double.
const MOST_DOUBLINGS: u64 = 3;

const FIELDS: &[Param] = &[
    Param::text("name", "What the debugger calls it."),
    Param::condition("wants", "What is true once the goal is reached.").required(),
    Param::number("priority", 1.0, "", "The highest goal that has a plan is pursued. At 0 it is not wanted."),
];

pub const PARAM: Param = Param::new("goals", Shape::Records(FIELDS), "What it plans for. The earlier wins a tie.");

const FAILURES: [Failure; 3] = [Failure::Impossible, Failure::TooManyNodes, Failure::TooManySteps];

/// A condition that the planner tries to make true, with its priority and the actions that are relevant to it.
pub struct Goal {
    pub name: String,
    pub wants: Expression,
    pub priority: Number,
    /// The actions that are relevant to it.
    pub actions: ActionSet,
    pub model: Model,
    pub searches: Searches,
    /// The relevant bool, string and node keys, which change seldom, unlike numbers and vectors.
    discrete_keys: Vec<KeyId>,
    /// A cooldown after a search found no plan. It applies only while the hash of `discrete_keys` equals `failed_state_hash`.
    rest: Timer,
    failed_state_hash: Slot<u64>,
    /// Why the latest search failed, as an index into [`FAILURES`], and the fingerprint of its inputs.
    failure: Slot<Option<usize>>,
    failed_inputs: Slot<u64>,
    /// How many searches that took several thinks have failed since the last plan.
    long_failures: Slot<u64>,
}

impl Goal {
    pub fn build_all(b: &mut Builder, domain: &Domain) -> Vec<Self> {
        match b.value("goals").items().len() {
            0 => b.error("a `goap` needs a goal. Add one to `goals`."),
            1..=MOST_GOALS => {
                return b.records("goals", |b| Self::build(b, domain)).into_iter().flatten().collect();
            }
            _ => b.error(format!("a `goap` takes at most {MOST_GOALS} goals. Split it into several.")),
        }
        Vec::new()
    }

    fn build(b: &mut Builder, domain: &Domain) -> Option<Self> {
        let (priority, wants) = (b.number("priority"), b.expression("wants")?);
        let name = b.given("name").map_or_else(|| wants.to_string(), Value::to_string);
        let (actions, keys) = analysis::bearing(b.program(), &domain.actions, &wants.term);
        let effects = || domain.actions.iter().flat_map(|action| action.effects.iter());
        let mut is_helped = false;
        analysis::each_conjunct(&wants.term, &mut |need| {
            is_helped |= effects().any(|effect| analysis::might_make(effect, need, true));
        });
        if !is_helped {
            b.error(format!("no action makes `{wants}` true. Give one an effect that does, or remove the goal."));
        }
        let changed = domain.members(actions).flat_map(|(_, action)| action.effects.iter().map(|it| it.key));
        let planned_keys: Vec<KeyId> = keys.intersection(&changed.collect()).copied().collect();
        if planned_keys.len() > MOST_PLANNED_KEYS {
            b.error(format!("the actions for this goal change more than {MOST_PLANNED_KEYS} keys. Use fewer."));
        }
        let is_discrete = |key: &KeyId| matches!(b.program()[*key].ty, Type::Bool | Type::Text | Type::Node);
        let discrete_keys = keys.into_iter().filter(is_discrete).collect();
        let model = Model::new(b.program(), &wants.term, &Vec::from_iter(domain.members(actions)), planned_keys);
        Some(Self {
            name,
            wants,
            priority,
            actions,
            model,
            searches: Searches::default(),
            discrete_keys,
            rest: Timer(b.cache()),
            failed_state_hash: b.cache(),
            failure: b.cache(),
            failed_inputs: b.cache(),
            long_failures: b.cache(),
        })
    }

    /// Its priority, or 0 when it is reached or lately had no plan.
    pub fn effective_priority(&self, cx: &mut Cx) -> f64 {
        let rests = |cx: &mut Cx| !cx.expired(self.rest) && cx.load(self.failed_state_hash) == self.situation(cx);
        if self.wants.test(cx) || rests(cx) { 0.0 } else { self.priority.get(cx) }
    }

    /// Whether its latest search found no plan.
    pub fn has_failed(&self, cx: &Cx) -> bool {
        cx.load(self.failure).is_some()
    }

    /// How the latest search failed, if its inputs had this fingerprint. Another would only fail again.
    pub fn known_failure(&self, cx: &Cx, fingerprint: Option<u64>) -> Option<Failure> {
        let failure = FAILURES.get(cx.load(self.failure)?)?;
        (fingerprint == Some(cx.load(self.failed_inputs))).then_some(*failure)
    }

    /// Notes how a search that took `work` has ended.
    pub fn note_outcome(&self, cx: &mut Cx, failure: Option<Failure>, fingerprint: Option<u64>, work: u64) {
        let long_failures = cx.load(self.long_failures).saturating_add(1);
        cx.store(self.long_failures, if failure.is_some() && work > WORK_PER_THINK { long_failures } else { 0 });
        cx.store(self.failure, FAILURES.iter().position(|&known| Some(known) == failure));
        cx.store(self.failed_inputs, fingerprint.unwrap_or_default());
    }

    /// Leaves the goal alone for `retry`, or for longer when long searches keep failing.
    pub fn rest(&self, cx: &mut Cx, retry: &Number) {
        let doublings = cx.load(self.long_failures).saturating_sub(1).min(MOST_DOUBLINGS);
        let rest = Time::from_seconds(retry.get(cx) * f64::from(1 << doublings));
        cx.start(self.rest, rest);
        cx.store(self.failed_state_hash, self.situation(cx));
    }

    fn situation(&self, cx: &Cx) -> u64 {
        self.discrete_keys.iter().map(|&key| cx.peek(key)).fold(0, hash_value)
    }
}
