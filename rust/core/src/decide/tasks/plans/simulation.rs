//! Simulating actions while planning. Simulated values temporarily overwrite the agent's own blackboard, so that any
//! expression reads them at full speed. Expressions run no script and emit no signal, so nothing else can see them.

use super::effect::Effect;
use crate::decide::Program;
use crate::decide::expr::Term;
use crate::decide::prelude::*;

type Writes = Vec<(KeyId, Value)>;

/// An agent's blackboard with an undo log, for trying out effects. Dropping it puts the real values back.
///
/// It lacks the shared stock that other agents have reserved.
pub struct SimulatedBlackboard<'c, 'a> {
    cx: &'c mut Cx<'a>,
    /// The values that were replaced, the oldest first.
    undo: Writes,
    /// How many of those were replaced for reservations, and stay so.
    reserved: usize,
}

impl<'c, 'a> SimulatedBlackboard<'c, 'a> {
    pub fn new(cx: &'c mut Cx<'a>) -> Self {
        let mut undo: Writes = cx.brains.scratch.take();
        undo.extend(cx.brains.reserved_by_others(cx.agent).iter().map(|&(key, amount)| (key, amount.into())));
        for (key, value) in &mut undo {
            let (stock, amount) = (cx.peek(*key), value.as_number().unwrap_or_default());
            *value = stock.as_number().map_or_else(|| stock.clone(), |stock| (stock - amount).into());
        }
        let mut simulated = Self { reserved: undo.len(), undo, cx };
        simulated.swap_in(0);
        simulated
    }

    pub fn test(&mut self, term: &Term) -> bool {
        term.test(self.cx)
    }

    pub fn value(&mut self, term: &Term) -> Value {
        term.value(self.cx)
    }

    /// Whether the task's own condition holds.
    pub fn allows(&mut self, task: TaskId) -> bool {
        self.cx.program[task].condition.as_ref().is_none_or(|condition| condition.test(self.cx))
    }

    pub fn get(&self, key: KeyId) -> Value {
        self.cx.get(key)
    }

    pub fn apply(&mut self, effects: &[Effect]) {
        let first = self.undo.len();
        evaluate(self.cx, effects, &mut self.undo);
        self.swap_in(first);
    }

    /// The current position in the undo log, to pass to [`SimulatedBlackboard::rewind`]. It starts at 0.
    pub fn moment(&self) -> usize {
        self.undo.len() - self.reserved
    }

    pub fn rewind(&mut self, moment: usize) {
        let values = board(self.cx);
        self.undo.drain(self.reserved + moment..).rev().for_each(|(key, value)| values[key.0 as usize] = value);
    }

    /// Writes the new values that the undo log holds from `first` on, and leaves the old ones in their place.
    fn swap_in(&mut self, first: usize) {
        let (program, values) = (self.cx.program, board(self.cx));
        for (key, value) in &mut self.undo[first..] {
            *value = std::mem::replace(&mut values[key.0 as usize], fitted(program, *key, std::mem::take(value)));
        }
    }
}

impl Drop for SimulatedBlackboard<'_, '_> {
    fn drop(&mut self) {
        self.reserved = 0;
        self.rewind(0);
        self.cx.brains.scratch.keep(std::mem::take(&mut self.undo));
    }
}

/// `value` as `key` would hold it. One that does not fit stays as it is: its action fails when it comes to write it.
pub fn fitted(program: &Program, key: KeyId, value: Value) -> Value {
    program[key].holds.fit(value, program.scale).unwrap_or_else(|misfit| misfit)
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
