//! Finding and changing the uses of a key's or a state's name in one task. Its children are left alone.

use super::{Role, continues_name, outside_strings, starts_name};
use crate::base::value::{Map, Value};
use crate::decide::TaskDef;
use crate::decide::catalog::Catalog;
use crate::decide::facts::ROOTS;
use crate::decide::kind::{Param, Shape};
use crate::decide::references::{map_fields, map_items};

/// A copy of `task` with the key `from` renamed to `to`. `blackboard` must still have the old name.
pub fn key(task: &TaskDef, catalog: Catalog, blackboard: &Map, from: &str, to: &str) -> TaskDef {
    let mut change = |name: &str| if name == from { to.into() } else { name.into() };
    Keys { catalog, blackboard, change: &mut change }.task(task)
}

/// The keys of `blackboard` that `task` reads or writes, each once.
pub fn keys_used(task: &TaskDef, catalog: Catalog, blackboard: &Map) -> Vec<String> {
    let mut used = Vec::<String>::new();
    let mut change = |name: &str| {
        if blackboard.get(name).is_some() && !used.iter().any(|known| known == name) {
            used.push(name.into());
        }
        name.into()
    };
    Keys { catalog, blackboard, change: &mut change }.task(task);
    used
}

/// A copy of `task` with its references to a state or an action renamed. `task` is that one's parent, or one of the
/// parent's children.
pub fn state(task: &TaskDef, catalog: Catalog, from: &str, to: &str) -> TaskDef {
    let renamed = |name: &Value| if name.as_text() == Some(from) { Value::text(to) } else { name.clone() };
    let in_records = |list: &Param, records: &Value| {
        let Shape::Records(table) = list.shape else { return records.clone() };
        map_items(records, |record| {
            map_fields(record, |name, value| match find(table, name).map(|field| Role::of(list.name, field)) {
                Some(Role::State) => renamed(value),
                Some(Role::Steps) => map_items(value, renamed),
                _ => value.clone(),
            })
        })
    };
    let table = table_of(task, catalog);
    let params = task.params.iter();
    let params =
        params.map(|(name, value)| (name, find(table, name).map_or(value.clone(), |it| in_records(it, value))));
    TaskDef { params: params.collect(), ..task.clone() }
}

fn table_of(task: &TaskDef, catalog: Catalog) -> &'static [Param] {
    catalog.kind(&task.kind).map_or(&[], |kind| kind.params)
}

fn find<'a>(table: &'a [Param], name: &str) -> Option<&'a Param> {
    table.iter().find(|param| param.name == name)
}

/// Rewrites a task by passing every name that could be a blackboard key through `change`.
struct Keys<'a> {
    catalog: Catalog,
    blackboard: &'a Map,
    change: &'a mut dyn FnMut(&str) -> String,
}

impl Keys<'_> {
    fn task(&mut self, task: &TaskDef) -> TaskDef {
        let (condition, table) = (self.expression(&task.condition), table_of(task, self.catalog));
        let params = task.params.iter().map(|(name, value)| (name, self.param("", table, name, value))).collect();
        TaskDef { condition, params, ..task.clone() }
    }

    /// A task that is written as in JSON.
    fn action(&mut self, action: &Value) -> Value {
        let kind = action.as_map().and_then(|fields| self.catalog.kind(fields.get("kind")?.as_text()?));
        map_fields(action, |name, value| match name {
            "condition" => self.formula(value),
            "children" => map_items(value, |child| self.action(child)),
            _ => self.param("", kind.map_or(&[], |kind| kind.params), name, value),
        })
    }

    fn param(&mut self, list: &str, table: &[Param], name: &str, value: &Value) -> Value {
        let Some(param) = find(table, name) else { return value.clone() };
        match (Role::of(list, param), param.shape) {
            (Role::Effects, _) => value.as_map().map_or(value.clone(), |effects| self.effects(effects)),
            (Role::KeyMap, _) => map_fields(value, |_, key| self.name(key)),
            (Role::Numbers, _) => map_items(value, |number| self.formula(number)),
            (_, Shape::Number { .. } | Shape::Expression(..) | Shape::Place(_)) => self.formula(value),
            (_, Shape::Key(_)) => self.name(value),
            (_, Shape::Actions) => map_items(value, |action| self.action(action)),
            (_, Shape::Records(fields)) => {
                map_items(value, |record| map_fields(record, |field, value| self.param(name, fields, field, value)))
            }
            _ => value.clone(),
        }
    }

    fn effects(&mut self, effects: &Map) -> Value {
        let effects = effects.iter().map(|(key, result)| {
            let is_literal = self.blackboard.get(key).and_then(Value::as_text).is_some();
            ((self.change)(key), if is_literal { result.clone() } else { self.formula(result) })
        });
        Value::Map(effects.collect())
    }

    fn name(&mut self, value: &Value) -> Value {
        value.as_text().map_or(value.clone(), |name| Value::text((self.change)(name)))
    }

    fn formula(&mut self, value: &Value) -> Value {
        value.as_text().map_or(value.clone(), |text| Value::text(self.expression(text)))
    }

    fn expression(&mut self, text: &str) -> String {
        let (mut changed, mut copied) = (String::new(), 0);
        for (start, first) in outside_strings(text) {
            let before = &text[..start];
            if !starts_name(first) || before.ends_with(continues_name) || before.trim_end().ends_with('.') {
                continue;
            }
            let end = text[start..].find(|c| !continues_name(c)).map_or(text.len(), |length| start + length);
            let (word, after) = (&text[start..end], text[end..].trim_start());
            let is_fact = ROOTS.contains(&word) && after.starts_with('.');
            if !is_fact && !after.starts_with('(') {
                changed += &text[copied..start];
                changed += &(self.change)(word);
                copied = end;
            }
        }
        changed + &text[copied..]
    }
}
