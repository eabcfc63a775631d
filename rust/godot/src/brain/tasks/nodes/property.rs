//! The `get_property` and `set_property` tasks.

use godot::prelude::*;
use wits_core::decide::prelude::*;

use super::{NODE, OF, Subject};
use crate::values;

const PROPERTY: Param = Param::text("property", "Its name, or a part of it such as `position:y`.").required();

pub const GET: Kind = Kind {
    name: "get_property",
    help: "Copies a property of the body, or of another node, to a key. Succeeds at once, or fails when the property \
           is missing or does not fit the key.",
    params: &[PROPERTY, Param::new("store", Shape::Key(Type::Any), "The key that takes it.").required(), OF, NODE],
    build: |b| Box::new(Get { property: Property::new(b), store: b.key("store").unwrap_or_default() }),
    ..super::REACHING
};

pub const SET: Kind = Kind {
    name: "set_property",
    help: "Writes a property of the body, or of another node. Succeeds at once, or fails when the property is missing \
           or of another type.",
    params: &[
        PROPERTY,
        Param::new("value", Shape::Value, "What to write, as it stands."),
        Param::new("expression", Shape::Expression(Type::Any, ""), "What to write, in place of `value`."),
        OF,
        NODE,
    ],
    build: |b| Box::new(Set { property: Property::new(b), source: b.value_or_expression() }),
    ..super::REACHING
};

/// The node and the property that a task reads or writes.
struct Property {
    subject: Subject,
    name: StringName,
    /// Set only for a sub-property, such as `position:y`.
    path: Option<NodePath>,
}

impl Property {
    fn new(b: &mut Builder) -> Self {
        let name = b.text(PROPERTY.name);
        Self { subject: Subject::new(b), path: name.contains(':').then(|| (&name).into()), name: (&name).into() }
    }

    /// `None` when the node lacks it, or its getter freed the node.
    fn read(&self, cx: &mut Cx, node: &Gd<Node>) -> Option<Value> {
        let body = cx.me().body;
        let value = cx.script(|| {
            let value = self.path.as_ref().map_or_else(|| node.get(&self.name), |path| node.get_indexed(path));
            (node.is_instance_valid() && (!value.is_nil() || self.exists(node)))
                .then(|| values::to_value_for(body, &value))
        });
        if value.is_none() && node.is_instance_valid() {
            self.subject.report_missing(cx, node, "property", &self.name);
        }
        value.filter(|_| node.is_instance_valid())
    }

    fn exists(&self, node: &Gd<Node>) -> bool {
        let whole = self.name.to_string();
        let (owner, name) = match whole.rsplit_once(':') {
            Some((owner, name)) => (node.get_indexed(owner), name),
            None => (node.to_variant(), whole.as_str()),
        };
        owner.booleanize() && values::has_member(&owner, name)
    }
}

struct Get {
    property: Property,
    store: KeyId,
}

impl Behavior for Get {
    fn tick(&self, cx: &mut Cx) -> Status {
        let value = self.property.subject.find(cx).and_then(|node| self.property.read(cx, &node));
        Status::succeed_if(value.is_some_and(|value| cx.set(self.property.subject.task, self.store, value)))
    }
}

struct Set {
    property: Property,
    source: Option<Expression>,
}

impl Set {
    fn write(&self, cx: &mut Cx) -> Option<()> {
        let Property { subject, name, path } = &self.property;
        let node = subject.find(cx)?;
        let (old, new) = (self.property.read(cx, &node)?, self.source.as_ref()?.value(cx));
        let (mut object, variant) = (node.clone().upcast::<Object>(), values::to_variant_for(cx.me().body, &new));
        cx.script(|| match path {
            Some(path) => object.set_indexed(path, &variant),
            None => values::assign(&mut object, name, &variant),
        });
        // The engine silently ignores a value of the wrong type, but an untyped property accepts it. Reading the
        // property back tells which happened.
        let differs = |held: &Value| !matches!(held, Value::Foreign(_)) && !held.type_of().accepts(new.type_of());
        if differs(&old) && node.is_instance_valid() && differs(&self.property.read(cx, &node)?) {
            cx.report(subject.task, || format!("`{name}` cannot hold {}. Give it {}.", new.describe(), old.type_of()));
            return None;
        }
        Some(())
    }
}

impl Behavior for Set {
    fn tick(&self, cx: &mut Cx) -> Status {
        Status::succeed_if(self.write(cx).is_some())
    }
}
