//! The `random_selector` and `random_sequence` composites.

use crate::decide::lint::OUT_OF_RANGE;
use crate::decide::prelude::*;

const WEIGHTS: Param = Param::new(
    "weights",
    Shape::List,
    "A number or an expression for each child: its share of the picks. A child of weight 0 is left out. \
     Without this list all weigh the same.",
);
const AVOID_REPEAT: Param =
    Param::flag("avoid_repeat", false, "It picks the child that ran last only when no other is left.");
const ONE_TRY: Param = Param::flag("one_try", false, "It fails when its first pick fails, and tries no other.");
/// Keeps the sum of all weights finite.
const HEAVIEST: f64 = 1e300;

pub const SELECTOR: Kind = Kind {
    name: "random_selector",
    family: super::FAMILY,
    help: "Tries its children in a random order. Succeeds when one succeeds, and fails when all have failed.",
    params: &[WEIGHTS, AVOID_REPEAT, ONE_TRY],
    children: Children::AtLeastOne,
    carries: Carries::AnyChild,
    build: |b| build(b, Status::Failure),
    ..Kind::LEAF
};

pub const SEQUENCE: Kind = Kind {
    name: "random_sequence",
    help: "Runs its children in a random order. Fails when one fails, and succeeds when all have succeeded.",
    params: &[WEIGHTS, AVOID_REPEAT],
    build: |b| build(b, Status::Success),
    ..SELECTOR
};

/// Runs its children in a weighted random order. A child's mark means that it has already run.
struct Shuffle {
    children: Vec<(TaskId, Number)>,
    /// The result of a child that makes it go on to another, and its own once none is left.
    goes_on: Status,
    avoid_repeat: bool,
    one_try: bool,
    current: Slot<Option<usize>>,
    last: Slot<Option<usize>>,
}

fn build(b: &mut Builder, goes_on: Status) -> Box<dyn Behavior> {
    let (children, given) = (b.children(), b.value(WEIGHTS.name));
    let (wanted, count) = (b.def().children.len(), given.items().len());
    if count != 0 && count != wanted {
        b.error(format!("there are {count} weights for {wanted} children. Give one for each child."));
    }
    let places = b.enabled_children();
    let weigh = |(index, child)| (child, given.items().get(index).map_or(Number::constant(1.0), |it| weight(b, it)));
    let children = places.into_iter().zip(children).map(weigh).collect();
    Box::new(Shuffle {
        children,
        goes_on,
        avoid_repeat: b.flag(AVOID_REPEAT.name),
        one_try: goes_on == Status::Failure && b.flag(ONE_TRY.name),
        current: b.cache(),
        last: b.child_slot("last"),
    })
}

fn weight(b: &mut Builder, given: &Value) -> Number {
    let weight = match (given.as_text(), given.as_number()) {
        (Some(text), _) => {
            let expression = b.compile_expression("weights", text, &[Type::Number]);
            let constant = expression.as_ref().and_then(Expression::as_constant).and_then(Value::as_number);
            if constant.is_some_and(|number| !(0.0..=HEAVIEST).contains(&number)) {
                b.warn(OUT_OF_RANGE, format!("a weight cannot be `{given}`. Give a finite number of 0 or more."));
            }
            expression.map(|it| Number::varying(it, 0.0..=HEAVIEST, 0.0))
        }
        (_, Some(number)) if (0.0..=HEAVIEST).contains(&number) => Some(Number::constant(number)),
        _ => {
            b.error(format!("a weight cannot be `{given}`. Give a finite number of 0 or more, or an expression."));
            None
        }
    };
    weight.unwrap_or(Number::constant(0.0))
}

impl Shuffle {
    fn advance(&self, cx: &mut Cx) {
        let last = cx.load(self.last).filter(|_| self.avoid_repeat);
        let next = self.pick(cx, last).or_else(|| self.pick(cx, None));
        cx.store(self.current, next);
    }

    /// Picks an unmarked child by weighted reservoir sampling, which needs no allocation.
    fn pick(&self, cx: &mut Cx, except: Option<usize>) -> Option<usize> {
        let (mut total, mut pick) = (0.0, None);
        for (index, (child, weight)) in self.children.iter().enumerate() {
            let weight = if cx.is_marked(*child) || except == Some(index) { 0.0 } else { weight.get(cx) };
            total += weight;
            if weight > 0.0 && cx.random().unit() < weight / total {
                pick = Some(index);
            }
        }
        pick
    }
}

impl Behavior for Shuffle {
    fn children_could_start(&self, cx: &mut Cx) -> bool {
        self.goes_on == Status::Success
            || self.children.iter().any(|(child, weight)| weight.get(cx) > 0.0 && cx.could_start(*child))
    }

    fn enter(&self, cx: &mut Cx) {
        self.children.iter().for_each(|child| cx.set_mark(child.0, false));
        self.advance(cx);
    }

    fn tick(&self, cx: &mut Cx) -> Status {
        loop {
            let index = cx.load(self.current);
            let Some(&(child, _)) = index.and_then(|index| self.children.get(index)) else { return self.goes_on };
            let status = cx.tick(child);
            if status != Status::Failure {
                cx.store(self.last, index);
            }
            if status != self.goes_on || self.one_try {
                return status;
            }
            cx.set_mark(child, true);
            self.advance(cx);
        }
    }

    fn resume(&self, cx: &mut Cx) {
        match self.children.iter().position(|child| cx.is_running(child.0)) {
            None => self.advance(cx),
            running => cx.store(self.current, running),
        }
    }
}
