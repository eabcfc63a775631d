//! Reading a task's parameters as its kind's table describes them.

use super::Builder;
use crate::base::value::{Map, Type, Value};
use crate::decide::def::TASK_FIELDS;
use crate::decide::expr::{Expression, Number};
use crate::decide::finding::suggest;
use crate::decide::kind::{Param, Shape};
use crate::decide::lint::OUT_OF_RANGE;
use crate::decide::program::KeyId;

/// Keeps a subtree with many records, used many times, from filling the memory.
const MOST_RECORDS: usize = 50_000;

/// The parameters of a task, or the fields of one record among them.
#[derive(Default)]
pub(super) struct Fields {
    pub given: Map,
    pub table: Vec<&'static Param>,
    /// Starts each message about a record, such as `transitions[2]: `.
    pub prefix: String,
}

impl Builder<'_> {
    /// Checks `fields`, and makes them the ones that are read while `work` runs.
    pub(super) fn with_fields<R>(&mut self, fields: Fields, work: impl FnOnce(&mut Self) -> R) -> R {
        let outer = std::mem::replace(&mut self.fields, fields);
        let (given, table) = (self.fields.given.clone(), self.fields.table.clone());
        for (name, value) in given.iter() {
            match table.iter().find(|param| param.name == name) {
                Some(param) => misfit(param, value).into_iter().for_each(|problem| self.error(problem)),
                None if name == "child" => self.error("there is no parameter `child`. List it under `children`."),
                None if TASK_FIELDS.contains(&name) && self.fields.prefix.is_empty() => {
                    self.error(format!("`{name}` is no parameter. Set the task's own `{name}` instead."));
                }
                None => {
                    let fix = suggest(name, table.iter().map(|param| param.name));
                    self.error(format!("there is no parameter `{name}`. {fix}"));
                }
            }
        }
        for param in table.iter().filter(|param| param.required) {
            if given.get(param.name).is_none_or(is_blank) {
                self.error(format!("`{}` is missing. Give it. {}", param.name, param.help));
            }
        }
        let result = work(self);
        self.fields = outer;
        result
    }

    fn param(&self, name: &str) -> &'static Param {
        self.fields.table.iter().find(|param| param.name == name).expect("a kind reads only what its table lists")
    }

    /// The parameter as it was written, if it was, and has the right shape.
    pub fn given(&self, name: &str) -> Option<&Value> {
        let param = self.param(name);
        let counts = |value: &&Value| matches!(param.shape, Shape::Value) || !is_blank(value);
        self.fields.given.get(name).filter(counts).filter(|value| misfit(param, value).is_none())
    }

    pub fn value(&self, name: &str) -> Value {
        self.given(name).cloned().unwrap_or_else(|| self.param(name).default_value())
    }

    pub fn flag(&self, name: &str) -> bool {
        self.value(name).is_true()
    }

    /// A text, or a choice.
    pub fn text(&self, name: &str) -> String {
        self.value(name).as_text().unwrap_or_default().into()
    }

    pub fn map(&self, name: &str) -> Map {
        self.value(name).as_map().cloned().unwrap_or_default()
    }

    pub fn number(&mut self, name: &str) -> Number {
        self.optional_number(name).unwrap_or_else(|| Number::constant(0.0))
    }

    /// `None` when it was left out and has no default.
    pub fn optional_number(&mut self, name: &str) -> Option<Number> {
        let Shape::Number { default, min, max, unit } = self.param(name).shape else { return None };
        match self.value(name) {
            Value::Text(text) => {
                let expression = self.compile_expression(name, &text, &[Type::Number])?;
                if let Some(problem) = expression.as_constant().and_then(|number| misfit(self.param(name), number)) {
                    self.warn(OUT_OF_RANGE, problem);
                }
                if !unit.is_empty() {
                    self.note_unit(&expression.term, unit);
                }
                Some(Number::varying(expression, min..=max, default.unwrap_or(0.0)))
            }
            value => value.as_number().map(Number::constant),
        }
    }

    /// An expression or a place. `None` when it was left out and has no default, or has a mistake.
    pub fn expression(&mut self, name: &str) -> Option<Expression> {
        let wanted = wanted_types(self.param(name).shape);
        match self.value(name) {
            Value::Text(text) if text.is_empty() => None,
            Value::Text(text) => self.compile_expression(name, &text, &wanted),
            Value::Pixels(pixels) => Some(Expression::constant(self.program.scale.to_metres(pixels).into())),
            constant => Some(Expression::constant(constant)),
        }
    }

    /// For a kind that has the parameters `value` and `expression`, of which a task gives one. With neither it is null.
    pub fn value_or_expression(&mut self) -> Option<Expression> {
        match (self.value("value"), self.given("expression")) {
            (value, None) => Some(Expression::constant(value)),
            (Value::Null, Some(_)) => self.expression("expression"),
            _ => {
                self.error("both `value` and `expression` are given. Remove one.");
                None
            }
        }
    }

    pub fn key(&mut self, name: &str) -> Option<KeyId> {
        let Shape::Key(wanted) = self.param(name).shape else { return None };
        let key = self.given(name)?.as_text()?.to_owned();
        self.key_named(&key, wanted)
    }

    /// Calls `read` with `given` as the fields that the methods above read. `prefix` starts each message about them.
    pub fn record<T>(
        &mut self,
        table: &'static [Param],
        given: &Map,
        prefix: &str,
        read: impl FnOnce(&mut Self) -> T,
    ) -> T {
        self.with_fields(Fields { given: given.clone(), table: table.iter().collect(), prefix: prefix.into() }, read)
    }

    /// Calls `read` for each record in a list. Meanwhile the methods above read that record's fields.
    pub fn records<T>(&mut self, name: &str, mut read: impl FnMut(&mut Self) -> T) -> Vec<T> {
        let Shape::Records(table) = self.param(name).shape else { return Vec::new() };
        let (records, outer) = (self.value(name), self.fields.prefix.clone());
        self.records += records.items().len();
        if self.records > MOST_RECORDS {
            self.refuse(format!("the tree has more than {MOST_RECORDS} transitions and other records. Use fewer."));
        }
        let records = records.items().iter().filter_map(Value::as_map).enumerate();
        records
            .map_while(|(index, given)| {
                let prefix = format!("{outer}{name}[{index}]: ");
                let fields = Fields { given: given.clone(), table: table.iter().collect(), prefix };
                (!self.has_stopped()).then(|| self.with_fields(fields, &mut read))
            })
            .collect()
    }
}

/// Null and blank strings count as not given, since the inspector clears a field by emptying it.
fn is_blank(value: &Value) -> bool {
    *value == Value::Null || value.as_text().is_some_and(|text| text.trim().is_empty())
}

fn wanted_types(shape: Shape) -> Vec<Type> {
    match shape {
        Shape::Expression(ty, _) => vec![ty],
        _ => vec![Type::Vector, Type::Node, Type::Cell],
    }
}

/// The error message, if `value` has the wrong type or range for this parameter.
fn misfit(param: &Param, value: &Value) -> Option<String> {
    let (name, text) = (param.name, value.as_text());
    let list_of = |fits: fn(&Value) -> bool| matches!(value, Value::Array(items) if items.iter().all(fits));
    let (fits, wanted) = match param.shape {
        _ if is_blank(value) => return None,
        Shape::Value => return None,
        Shape::Flag(_) => (matches!(value, Value::Bool(_)), "true or false"),
        Shape::Number { min, max, .. } => match value.as_number() {
            Some(number) if !(min..=max).contains(&number) => {
                let range = if max.is_finite() { format!("from {min} to {max}") } else { format!("of {min} or more") };
                return Some(format!("`{name}` cannot be {number}. Give it a number {range}."));
            }
            number => (number.is_some() || text.is_some(), "a number or an expression"),
        },
        Shape::Choice(choices) if !text.is_some_and(|text| choices.contains(&text)) => {
            let fix = suggest(text.unwrap_or_default(), choices.iter().copied().filter(|choice| !choice.is_empty()));
            return Some(format!("`{name}` cannot be `{value}`. {fix}"));
        }
        Shape::Choice(_) | Shape::Text(_) => (text.is_some(), "a string"),
        Shape::Key(_) => (text.is_some(), "the name of a key"),
        Shape::Expression(..) | Shape::Place(_) => {
            let constant_fits = wanted_types(param.shape).iter().any(|&ty| ty == Type::Any || ty == value.type_of());
            (text.is_some() || constant_fits, "an expression, such as \"target.position\" or \"Vector3(1, 0, 2)\"")
        }
        Shape::Texts => (list_of(|item| item.as_text().is_some()), "a list of strings"),
        Shape::List => (list_of(|_| true), "a list"),
        Shape::Map => (value.as_map().is_some(), "a dictionary"),
        Shape::Records(_) | Shape::Actions => (list_of(|item| item.as_map().is_some()), "a list of dictionaries"),
        Shape::Resource(_) => {
            (matches!(value, Value::Text(_) | Value::Map(_) | Value::Foreign(_)), "a resource or its path")
        }
    };
    (!fits).then(|| format!("`{name}` holds {}. Give it {wanted}.", value.describe()))
}
