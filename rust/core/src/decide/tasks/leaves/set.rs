//! The `set` task, which writes a blackboard key.

use crate::decide::prelude::*;

pub const KIND: Kind = Kind {
    name: "set",
    help: "Writes a key, and succeeds at once.",
    params: &[
        Param::new("key", Shape::Key(Type::Any), "The key to write.").required(),
        Param::new("value", Shape::Value, "What to write, as it stands. Null clears a node's key."),
        Param::new("expression", Shape::Expression(Type::Any, ""), "What to write, in place of `value`."),
    ],
    timing: Timing::Instant,
    build: |b| {
        let (key, source) = (b.key("key"), b.value_or_expression());
        if let (Some(key), Some(source)) = (key, &source) {
            let (name, ty) = (b.program()[key].name.clone(), b.program()[key].ty);
            if b.given("value").is_none() && b.given("expression").is_none() && !b.program()[key].takes(&Value::Null) {
                b.error(format!("there is nothing to write to `{name}`. Give it a `value` or an `expression`."));
            } else if source.as_constant().map_or(!ty.accepts(source.ty), |value| !b.program()[key].takes(value)) {
                let is_quoted = b.given("value").is_some_and(|value| value.as_text().is_some());
                let hint = if is_quoted { " An expression goes in `expression`, not in `value`." } else { "" };
                b.error(format!("the key `{name}` holds {ty}, and `{source}` is {}. Write {ty}.{hint}", source.ty));
            }
        }
        Box::new(Set { id: b.id(), key: key.unwrap_or_default(), source })
    },
    ..super::LEAF
};

struct Set {
    id: TaskId,
    key: KeyId,
    source: Option<Expression>,
}

impl Behavior for Set {
    fn tick(&self, cx: &mut Cx) -> Status {
        let value = self.source.as_ref().map_or(Value::Null, |source| source.value(cx));
        Status::succeed_if(cx.set(self.id, self.key, value))
    }
}
