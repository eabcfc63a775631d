//! The values that an agent's expressions read, for the debugger. They are taken only from an agent that is traced.

use super::interpreter::Cx;
use crate::base::value::Value;
use crate::decide::edit::outside_strings;
use crate::decide::expr::{Expression, Term};
use crate::decide::program::{Program, TaskId};

/// The functions whose result is shown in place of their arguments. Calling one again has no side effect.
const MEASURES: [&str; 3] = ["distance", "length", "size"];
const MOST_ITEMS: usize = 8;

impl Cx<'_> {
    /// As [`Cx::explain`], for a text that quotes the task's own condition in brackets. The reason keeps the values that
    /// the condition reads, so call this straight after the test.
    #[inline]
    pub fn explain_condition(&mut self, task: TaskId, text: impl FnOnce() -> String) {
        if let Some(condition) = self.program[task].condition.as_ref().filter(|_| self.is_watched()) {
            let text = text();
            let start = text.find(&format!("({condition})")).map(|bracket| bracket + 1);
            self.explain_values(task, text, start.map(|start| (start, condition)));
        } else {
            self.explain(task, text);
        }
    }

    /// `quoted` is an expression of `task` that was just tested, and the offset in `text` at which it stands.
    #[cold]
    pub fn explain_values(&mut self, task: TaskId, text: String, quoted: Option<(usize, &Expression)>) {
        let mut values = Vec::new();
        if let Some((start, expression)) = quoted {
            values.extend(self.readings(task, expression).into_iter().map(|(end, value)| (start + end, value)));
        }
        self.add_reason(task, text, Vec::new(), values);
    }

    /// Notes the present value of each fact and property that the tree reads.
    #[cold]
    pub(super) fn read_facts(&mut self) {
        let Some(trace) = &mut self.brains.agents[self.agent].trace else { return };
        let mut facts = std::mem::take(&mut trace.facts);
        facts.clear();
        facts.extend(self.program.facts.values().map(|fact| plain(&(fact.read)(self))));
        facts.extend(self.program.properties.iter().map(|property| plain(&self.property(property))));
        self.brains.agents[self.agent].trace.iter_mut().for_each(|trace| std::mem::swap(&mut trace.facts, &mut facts));
    }

    /// The value of each key, fact and measure in the expression, with the offset in its text at which that ends.
    fn readings(&mut self, task: TaskId, expression: &Expression) -> Vec<(usize, Value)> {
        let (text, mut terms) = (expression.to_string(), Vec::new());
        in_written_order(&expression.term, &mut terms);
        let mut readings: Vec<(usize, Value)> = Vec::new();
        for (start, name) in names(&text) {
            let end = start + name.len();
            let is_inside_last = readings.last().is_some_and(|last| start < last.0);
            if text[end..].trim_start().starts_with('(') {
                let index = terms.iter().position(|term| matches!(term, Term::Call(called, _) if called.name == name));
                let call = index.map(|index| terms.remove(index)).filter(|call| !is_inside_last && is_measure(call));
                readings.extend(call.and_then(|call| Some((end + brackets(&text[end..])?, call.value(self)))));
            } else if !is_inside_last {
                readings.extend(self.read_name(task, name, &terms).map(|(length, value)| (start + length, value)));
            }
        }
        readings
    }

    /// The key, fact or property that a dotted name starts with, followed into dictionaries, and how much of the name
    /// that takes. An engine value, such as a resource, is not shown.
    fn read_name(&mut self, task: TaskId, dotted: &str, terms: &[&Term]) -> Option<(usize, Value)> {
        let ends = || dotted.match_indices('.').map(|dot| dot.0).chain([dotted.len()]);
        let named = |end: usize| Some((end, terms.iter().find(|term| self.is_named(task, term, &dotted[..end]))?));
        let (start, term) = ends().rev().find_map(named)?;
        let (mut value, mut length) = (term.value(self), start);
        for end in ends().filter(|&end| end > start) {
            let Some(map) = value.as_map() else { break };
            (value, length) = (map.get(&dotted[length + 1..end]).cloned().unwrap_or_default(), end);
        }
        (!matches!(value, Value::Foreign(_))).then(|| (length, plain(&value)))
    }

    /// Whether the expressions of `task` write `term` as `name`.
    fn is_named(&self, task: TaskId, term: &Term, name: &str) -> bool {
        match term {
            Term::Fact(fact) => fact.name == name,
            Term::Key(key) => {
                self.program.key_of_subtree(task, name).map_or(*self.program[*key].name == name, |own| own == *key)
            }
            Term::Property(property, owner) => name
                .strip_suffix(&format!(".{}", property.path.replace(':', ".")))
                .is_some_and(|name| (name == "body" && property.owner.is_none()) || self.is_named(task, owner, name)),
            _ => false,
        }
    }
}

/// The names of what [`super::Trace::facts`] holds: the facts that a program reads, and then the properties.
pub fn fact_names(program: &Program) -> Vec<String> {
    let properties = program.properties.iter().map(|property| {
        let owner = property.owner.map_or("body", |key| &program[key].name);
        format!("{owner}.{}", property.path.replace(':', "."))
    });
    program.facts.keys().map(|&name| name.into()).chain(properties).collect()
}

fn in_written_order<'a>(term: &'a Term, found: &mut Vec<&'a Term>) {
    found.push(term);
    match term {
        Term::Choose(terms) => [1, 0, 2].into_iter().for_each(|index| in_written_order(&terms[index], found)),
        _ => term.operands().iter().for_each(|operand| in_written_order(operand, found)),
    }
}

fn is_measure(call: &Term) -> bool {
    let mut terms = Vec::new();
    in_written_order(call, &mut terms);
    terms.iter().all(|term| !matches!(term, Term::Call(function, _) if !MEASURES.contains(&function.name)))
}

/// The dotted names and the numbers outside an expression's strings, each with its offset.
fn names(text: &str) -> Vec<(usize, &str)> {
    let mut names: Vec<(usize, &str)> = Vec::new();
    for (at, letter) in outside_strings(text).filter(|it| it.1.is_alphanumeric() || "_.".contains(it.1)) {
        let start = names.pop_if(|last| last.0 + last.1.len() == at).map_or(at, |last| last.0);
        names.push((start, &text[start..at + letter.len_utf8()]));
    }
    names
}

/// The length of `text` up to the end of its first pair of brackets.
fn brackets(text: &str) -> Option<usize> {
    let mut depth = 0;
    let closes = |&(_, letter): &(usize, char)| {
        depth += i32::from(letter == '(') - i32::from(letter == ')');
        letter == ')' && depth == 0
    };
    outside_strings(text).find(closes).map(|(at, _)| at + 1)
}

/// A short copy that holds no engine value, since keeping one would keep the game's object alive.
fn plain(value: &Value) -> Value {
    let cut = || Value::text("…");
    let item = |item: &Value| match item {
        Value::Array(_) | Value::Map(_) | Value::Foreign(_) => cut(),
        _ => item.clone(),
    };
    match value {
        Value::Array(items) => {
            Value::array(items.iter().take(MOST_ITEMS).map(item).chain((items.len() > MOST_ITEMS).then(cut)))
        }
        Value::Map(map) => Value::Map(map.iter().take(MOST_ITEMS).map(|(name, value)| (name, item(value))).collect()),
        _ => item(value),
    }
}
