//! The goals of a GOAP planner.

use super::analysis;
use super::search::fingerprint;
use crate::decide::prelude::*;
use crate::decide::tasks::plans::{Action, ActionSet, Domain};

/// One bit for each goal.
pub type GoalSet = u64;
const MOST_GOALS: usize = GoalSet::BITS as usize;
/// The most keys that a goal's actions may change, since each search node stores a value for each.
const MOST_PLANNED_KEYS: usize = 256;

const FIELDS: &[Param] = &[
    Param::text("name", "What the debugger calls it."),
    Param::condition("wants", "What is true once the goal is reached.").required(),
    Param::number("priority", 1.0, "", "The highest goal that has a plan is pursued. At 0 it is not wanted."),
];

pub const PARAM: Param = Param::new("goals", Shape::Records(FIELDS), "What it plans for. The earlier wins a tie.");

/// A condition that the planner tries to make true, with its priority and the actions that are relevant to it.
pub struct Goal {
    pub name: String,
    pub wants: Expression,
    pub priority: Number,
    /// For each part of `wants` that `and` joins, in order, the actions that might make it true.
    pub needs: Vec<ActionSet>,
    /// The actions that are relevant to it, and the relevant keys that they change.
    pub actions: ActionSet,
    pub planned_keys: Vec<KeyId>,
    /// The relevant bool, string and node keys, which change seldom, unlike numbers and vectors.
    discrete_keys: Vec<KeyId>,
    /// A cooldown after a search found no plan. It applies only while the hash of `discrete_keys` equals `failed_state_hash`.
    rest: Timer,
    failed_state_hash: Slot<u64>,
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
        let mut needs = Vec::new();
        analysis::each_conjunct(&wants.term, &mut |need| {
            let helps = |action: &Action| action.effects.iter().any(|effect| analysis::might_make(effect, need, true));
            let helpers = domain.members(actions).filter(|(_, action)| helps(action));
            needs.push(helpers.fold(0, |set, (index, _)| set | 1 << index));
        });
        if needs.iter().all(|&helpers| helpers == 0) {
            b.error(format!("no action makes `{wants}` true. Give one an effect that does, or remove the goal."));
        }
        let changed = domain.members(actions).flat_map(|(_, action)| action.effects.iter().map(|it| it.key));
        let planned_keys: Vec<KeyId> = keys.intersection(&changed.collect()).copied().collect();
        if planned_keys.len() > MOST_PLANNED_KEYS {
            b.error(format!("the actions for this goal change more than {MOST_PLANNED_KEYS} keys. Use fewer."));
        }
        let is_discrete = |key: &KeyId| matches!(b.program()[*key].ty, Type::Bool | Type::Text | Type::Node);
        let discrete_keys = keys.into_iter().filter(is_discrete).collect();
        let (rest, failed_state_hash) = (Timer(b.cache()), b.cache());
        Some(Self { name, wants, priority, needs, actions, planned_keys, discrete_keys, rest, failed_state_hash })
    }

    /// Its priority, or 0 when it is reached or lately had no plan.
    pub fn effective_priority(&self, cx: &mut Cx) -> f64 {
        let rests = |cx: &mut Cx| !cx.expired(self.rest) && cx.load(self.failed_state_hash) == self.situation(cx);
        if self.wants.test(cx) || rests(cx) { 0.0 } else { self.priority.get(cx) }
    }

    pub fn give_up(&self, cx: &mut Cx, retry: &Number) {
        let retry = retry.time(cx);
        cx.start(self.rest, retry);
        cx.store(self.failed_state_hash, self.situation(cx));
    }

    fn situation(&self, cx: &Cx) -> u64 {
        fingerprint(self.discrete_keys.iter().map(|&key| cx.peek(key)))
    }
}
