//! Simulating actions while planning. Simulated values temporarily overwrite the agent's own blackboard, so that any
//! expression reads them at full speed. Expressions run no script and emit no signal, so nothing else can see them.

use super::effect::Effect;
use crate::decide::expr::Term;
use crate::decide::prelude::*;

type Writes = Vec<(KeyId, Value)>;

/// An agent's blackboard with an undo log, for trying out effects. Dropping it puts the real values back.
pub struct SimulatedBlackboard<'c, 'a> {
    cx: &'c mut Cx<'a>,
    /// The values that were replaced, the oldest first.
    undo: Writes,
}

impl<'c, 'a> SimulatedBlackboard<'c, 'a> {
    pub fn new(cx: &'c mut Cx<'a>) -> Self {
        Self { undo: cx.brains.scratch.take(), cx }
    }

    pub fn test(&mut self, term: &Term) -> bool {
        term.test(self.cx)
    }

    pub fn number(&mut self, expression: &Expression) -> f64 {
        expression.number(self.cx)
    }

    /// Whether the task's own condition holds.
    pub fn allows(&mut self, task: TaskId) -> bool {
        self.cx.program[task].condition.as_ref().is_none_or(|condition| condition.test(self.cx))
    }

    pub fn peek(&self, key: KeyId) -> &Value {
        self.cx.peek(key)
    }

    pub fn assume(&mut self, key: KeyId, value: Value) {
        let old = std::mem::replace(&mut board(self.cx)[key.0 as usize], value);
        self.undo.push((key, old));
    }

    pub fn apply(&mut self, effects: &[Effect]) {
        let first = self.moment();
        evaluate(self.cx, effects, &mut self.undo);
        let values = board(self.cx);
        self.undo[first..].iter_mut().for_each(|(key, value)| std::mem::swap(&mut values[key.0 as usize], value));
    }

    /// The current position in the undo log, to pass to [`SimulatedBlackboard::rewind`].
    pub fn moment(&self) -> usize {
        self.undo.len()
    }

    pub fn rewind(&mut self, moment: usize) {
        let values = board(self.cx);
        self.undo.drain(moment..).rev().for_each(|(key, value)| values[key.0 as usize] = value);
    }
}

impl Drop for SimulatedBlackboard<'_, '_> {
    fn drop(&mut self) {
        self.rewind(0);
        self.cx.brains.scratch.keep(std::mem::take(&mut self.undo));
    }
}

/// Writes `effects` to the real blackboard. False when one does not fit its key.
pub fn apply_effects(cx: &mut Cx, task: TaskId, effects: &[Effect]) -> bool {
    let (mut writes, mut all_fit) = (cx.brains.scratch.take(), true);
    evaluate(cx, effects, &mut writes);
    writes.drain(..).for_each(|(key, value)| all_fit &= cx.set(task, key, value));
    cx.brains.scratch.keep(writes);
    all_fit
}

/// All are evaluated before any is written: Godot sorts a dictionary when it saves it, so their order must not matter.
fn evaluate(cx: &mut Cx, effects: &[Effect], writes: &mut Writes) {
    writes.extend(effects.iter().map(|effect| (effect.key, effect.result.value(cx))));
}

fn board<'c>(cx: &'c mut Cx) -> &'c mut [Value] {
    &mut cx.brains.agents[cx.agent].board.values
}
