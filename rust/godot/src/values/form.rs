//! What tells the engine's containers from plain ones, which is all that core has: their types and their `StringName`s.

use godot::classes::Expression;
use godot::meta::inspect::ElementType;
use godot::prelude::*;
use wits_core::base::value::{Foreign, Form, Value};

/// `parts` are an array's items, or a dictionary's keys and values by turns. `None` for a plain container.
pub(super) fn of<'a>(container: &Variant, parts: impl Iterator<Item = &'a Variant>) -> Option<Form> {
    let names = (0..).zip(parts).filter(|part| part.1.get_type() == VariantType::STRING_NAME).map(|part| part.0);
    let is_typed = match container.get_type() {
        VariantType::ARRAY => !matches!(container.to::<AnyArray>().element_type(), ElementType::Untyped),
        VariantType::DICTIONARY => container.call("is_typed", &[]).booleanize(),
        _ => true,
    };
    let empty = if is_typed { Value::Foreign(Foreign::new(emptied(container))) } else { Value::Null };
    Some(Form { empty, names: names.collect() }).filter(|form| is_typed || !form.names.is_empty())
}

fn emptied(container: &Variant) -> Variant {
    let copy = container.call("duplicate", &[]);
    copy.call("clear", &[]);
    copy
}

/// The part at `place` of a container, as it was given.
pub(super) fn item(form: Option<&Form>, place: u32, plain: Variant) -> Variant {
    let was_name = form.is_some_and(|form| form.names.binary_search(&place).is_ok());
    if was_name { StringName::from(&plain.stringify()).to_variant() } else { plain }
}

/// A plain array or dictionary, as the type that it was given in.
pub(super) fn container(form: Option<&Form>, plain: Variant) -> Variant {
    let empty =
        form.and_then(|form| if let Value::Foreign(empty) = &form.empty { empty.get::<Variant>() } else { None });
    match empty {
        None => plain,
        Some(empty) if empty.get_type() == plain.get_type() => {
            let typed = empty.call("duplicate", &[]);
            typed.call("assign", &[plain]);
            typed
        }
        Some(packed) => godot::global::type_convert(&plain, packed.get_type().ord().into()),
    }
}

/// What a typed array or dictionary is constructed from: the built-in type, class and script of its items, or of its
/// keys and then of its values.
pub fn element_types(container: &Variant) -> Vec<Variant> {
    let parts: &[&str] = if container.get_type() == VariantType::ARRAY { &[""] } else { &["key_", "value_"] };
    let getters =
        parts.iter().flat_map(|part| ["builtin", "class_name", "script"].map(|it| format!("get_typed_{part}{it}")));
    getters.map(|getter| container.call(&getter, &[])).collect()
}

/// A plain array or dictionary with those [`element_types`]. gdext has no call for these constructors.
pub fn with_element_types(plain: Variant, types: &VarArray) -> Variant {
    let (constructor, inputs) = match plain.get_type() {
        VariantType::ARRAY => ("Array(a, b, c, d)", &["a", "b", "c", "d"][..]),
        _ => ("Dictionary(a, b, c, d, e, f, g)", &["a", "b", "c", "d", "e", "f", "g"][..]),
    };
    let mut expression = Expression::new_gd();
    expression.parse_ex(constructor).input_names(&inputs.iter().copied().map(GString::from).collect()).done();
    let arguments: VarArray = [plain.clone()].into_iter().chain(types.iter_shared()).collect();
    let typed = expression.execute_ex().inputs(&arguments).show_error(false).done();
    if expression.has_execute_failed() { plain } else { typed }
}
