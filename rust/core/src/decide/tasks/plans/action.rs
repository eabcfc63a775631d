//! The `action` task: one step that a GOAP or HTN planner can plan.

use std::rc::Rc;

use super::effect::Effect;
use super::simulation::apply_effects;
use crate::decide::prelude::*;
use crate::decide::program::Key;
use crate::decide::tasks::steps::Steps;

pub const KIND: Kind = Kind {
    name: "action",
    family: super::FAMILY,
    help: "One step that a `goap` or an `htn` can plan. It needs a name, and its `condition` is its precondition. \
           Runs its children in order, fails when one fails, and writes its effects when all have succeeded. \
           It is not planned while its children could not start.",
    params: &[
        Param::new(
            "effects",
            Shape::Map,
            "The keys that it writes, with their new values. A string is an expression, unless the key holds strings.",
        ),
        Param::new("expects", Shape::Map, "Effects that are planned with but not written, as the game writes them."),
        Param::number("cost", 1.0, "", "A `goap` finds the plan of the least cost."),
        Param::flag(
            "reserves",
            true,
            "While it runs, other agents plan without what it will take from a shared number that its condition reads.",
        ),
    ],
    children: Children::AtLeastOne,
    carries: Carries::AnyChild,
    parents: &["goap", "htn"],
    ..Kind::LEAF
};

/// What a planner knows of one of its actions.
pub struct Action {
    pub task: TaskId,
    /// The effects that it writes, then those that it expects the game to write.
    pub effects: Rc<[Effect]>,
    pub cost: Expression,
    /// The cooldown after it failed, during which it is not planned.
    pub rest: Timer,
}

/// Runs an action's children in order, and then writes the first `written` of its effects.
struct RunAction {
    id: TaskId,
    steps: Steps,
    effects: Rc<[Effect]>,
    written: usize,
    /// Whether it reserves what it takes, and one of its effects is on a shared number.
    reserves: bool,
}

impl RunAction {
    /// Reserves the stock that it needs and will use up: the shared numbers that its condition reads and it lowers. What
    /// it makes of that is reserved as a negative amount, or the others would find too little left for the goal. It
    /// promises nothing that an action needs, which must be there when that starts.
    fn reserve(&self, cx: &mut Cx) {
        let program = cx.program;
        let Some(condition) = program[self.id].condition.as_ref().filter(|_| self.reserves) else { return };
        let stock = || self.effects.iter().filter(|effect| is_stock(&program[effect.key]));
        let mut takes = false;
        for effect in stock().filter(|effect| condition.term.reads(effect.key)) {
            takes |= self.reserve_change(cx, effect, |taken| taken > 0.0);
        }
        let actions = program[self.id].parent.map_or(&[][..], |planner| &program[planner].children);
        let is_needed =
            |key| actions.iter().filter_map(|&it| program[it].condition.as_ref()).any(|it| it.term.reads(key));
        for effect in stock().filter(|effect| takes && !is_needed(effect.key)) {
            self.reserve_change(cx, effect, |taken| taken < 0.0);
        }
    }

    /// Reserves what `effect` takes from its key if that `counts`, and returns whether it did.
    fn reserve_change(&self, cx: &mut Cx, effect: &Effect, counts: fn(f64) -> bool) -> bool {
        let taken = cx.peek(effect.key).as_number().unwrap_or_default() - effect.result.number(cx);
        (taken.is_finite() && counts(taken)).then(|| cx.brains.reserve(cx.agent, self.id, effect.key, taken)).is_some()
    }
}

fn is_stock(key: &Key) -> bool {
    key.shared && key.ty == Type::Number
}

pub fn build(b: &mut Builder) -> (Box<dyn Behavior>, Action) {
    let (mut effects, expected) = (Effect::build_all(b, "effects"), Effect::build_all(b, "expects"));
    let written = effects.len();
    for effect in expected {
        if effects.iter().any(|other| other.key == effect.key) {
            let name = b.program()[effect.key].name.clone();
            b.error(format!("`{name}` is in both `effects` and `expects`. Remove one."));
        }
        effects.push(effect);
    }
    let cost = match b.value("cost") {
        Value::Text(text) => b.compile_expression("cost", &text, &[Type::Number]),
        number => Some(Expression::constant(number)),
    };
    let cost = cost.unwrap_or_else(|| Expression::constant(Value::Null));
    let reserves = b.flag("reserves") && effects.iter().any(|effect| is_stock(&b.program()[effect.key]));
    let action = Action { task: b.id(), effects: effects.into(), cost, rest: b.lasting_timer("rest") };
    let run = RunAction { id: b.id(), effects: action.effects.clone(), written, reserves, steps: Steps::build(b) };
    (Box::new(run), action)
}

impl Behavior for RunAction {
    fn children_could_start(&self, cx: &mut Cx) -> bool {
        self.steps.could_start(cx)
    }

    fn enter(&self, cx: &mut Cx) {
        self.steps.rewind(cx);
        self.reserve(cx);
    }

    fn tick(&self, cx: &mut Cx) -> Status {
        match self.steps.tick(cx) {
            Status::Success => Status::succeed_if(apply_effects(cx, self.id, &self.effects[..self.written])),
            status => status,
        }
    }

    fn exit(&self, cx: &mut Cx, _outcome: Status) {
        if self.reserves {
            cx.brains.release(cx.agent, self.id);
        }
    }

    fn children_passed(&self, run: &Run) -> usize {
        self.steps.passed(run)
    }

    fn resume(&self, cx: &mut Cx) {
        self.steps.resume(cx);
        cx.brains.release(cx.agent, self.id);
        self.reserve(cx);
    }
}
