//! The effects of planner actions on the blackboard.

use crate::decide::prelude::*;

/// What an action does to one key.
pub struct Effect {
    pub key: KeyId,
    pub result: Expression,
}

impl Effect {
    /// Reads a parameter that maps keys to their new values. A string is an expression, unless its key holds strings.
    pub fn build_all(b: &mut Builder, param: &str) -> Vec<Self> {
        b.map(param).iter().filter_map(|(name, given)| Self::build(b, param, name, given)).collect()
    }

    fn build(b: &mut Builder, param: &str, name: &str, given: &Value) -> Option<Self> {
        let key = b.key_named(name, Type::Any)?;
        let ty = b.program()[key].ty;
        let result = match (b.program().fit(key, given.clone()), given.as_text()) {
            (Ok(value), _) => Expression::constant(value),
            (Err(_), Some(text)) => b.compile_expression(&format!("{param}.{name}"), text, &[ty])?,
            (Err(_), None) => {
                b.error(format!("{param}: the key `{name}` cannot hold {}. Give it {ty}.", given.describe()));
                return None;
            }
        };
        Some(Self { key, result })
    }
}
