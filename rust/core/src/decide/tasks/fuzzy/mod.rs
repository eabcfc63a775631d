//! Fuzzy logic, by Mamdani inference: each rule clips its output set at its degree of truth, and the result is the
//! centroid of the area that is left.

mod centroid;
mod rule;
mod set;

use centroid::Outputs;
use rule::Rule;
use set::{MOST_INPUT_SETS, MOST_OUTPUT_SETS, Set};

use crate::decide::prelude::*;

pub const KINDS: &[Kind] = &[Kind {
    name: "fuzzy",
    family: super::utility::FAMILY,
    help: "Weighs its rules, writes the result to a key, and succeeds at once. \
           Fails, and leaves the key alone, when no rule is true at all.",
    params: &[
        Param::new("key", Shape::Key(Type::Number), "The key to write.").required(),
        set::INPUTS,
        set::OUTPUTS,
        rule::PARAM,
    ],
    timing: Timing::Instant,
    build: |b| {
        let (input_names, inputs) = set::build(b, "inputs", MOST_INPUT_SETS, |b, set| (b.expression("input"), set));
        let (output_names, outputs) = set::build(b, "outputs", MOST_OUTPUT_SETS, |_, set| set);
        let rules = rule::build(b, &input_names, &output_names);
        let (key, outputs) = (b.key("key").unwrap_or_default(), Outputs::new(outputs));
        Box::new(Fuzzy { id: b.id(), key, inputs, outputs, rules })
    },
    ..Kind::LEAF
}];

/// Evaluates its fuzzy rules, and writes the defuzzified result to a blackboard key.
struct Fuzzy {
    id: TaskId,
    key: KeyId,
    inputs: Vec<(Option<Expression>, Set)>,
    outputs: Outputs,
    rules: Vec<Rule>,
}

impl Behavior for Fuzzy {
    fn tick(&self, cx: &mut Cx) -> Status {
        let (mut degrees, mut levels) = ([0.0; MOST_INPUT_SETS], [0.0_f64; MOST_OUTPUT_SETS]);
        for (degree, (input, set)) in degrees.iter_mut().zip(&self.inputs) {
            *degree = input.as_ref().map_or(0.0, |input| set.degree(input.number(cx)));
        }
        for rule in &self.rules {
            levels[rule.output] = levels[rule.output].max(rule.truth(&degrees));
        }
        let result = self.outputs.centroid(&levels, cx.brains.scratch.of());
        if cx.is_watched() {
            let name = &cx.program[self.key].name;
            // The result goes with the scores, so that the text is the same in each think and the trace merges it.
            let text = if result.is_some() { format!("set {name}") } else { format!("no rule for {name} is true") };
            let truths = self.rules.iter().map(|rule| (rule.text.clone(), rule.truth(&degrees)));
            let scores = truths.chain(result.map(|result| (name.to_string(), result))).collect();
            cx.explain_scores(self.id, text, scores);
        }
        Status::succeed_if(result.is_some_and(|result| cx.set(self.id, self.key, result.into())))
    }
}
