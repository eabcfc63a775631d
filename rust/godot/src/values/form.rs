//! Preserves what core's plain arrays and maps cannot hold: a container's element or packed type, and which of its
//! strings were `StringName`s. That record is its `ContainerType`.

use godot::classes::Expression;
use godot::meta::inspect::ElementType;
use godot::prelude::*;
use wits_core::base::value::{ContainerType, Foreign, Value};

/// The form of `container`, or `None` if it is plain. `parts` are its items, or its alternating keys and values.
pub(super) fn of<'a>(container: &Variant, parts: impl Iterator<Item = &'a Variant>) -> Option<ContainerType> {
    let names = (0..).zip(parts).filter(|part| part.1.get_type() == VariantType::STRING_NAME).map(|part| part.0);
    let is_typed = match container.get_type() {
        VariantType::ARRAY => !matches!(container.to::<AnyArray>().element_type(), ElementType::Untyped),
        VariantType::DICTIONARY => container.call("is_typed", &[]).booleanize(),
        _ => true,
    };
    let empty = if is_typed { Value::Foreign(Foreign::new(emptied(container))) } else { Value::Null };
    Some(ContainerType { empty, names: names.collect() }).filter(|form| is_typed || !form.names.is_empty())
}

fn emptied(container: &Variant) -> Variant {
    let copy = container.call("duplicate", &[]);
    copy.call("clear", &[]);
    copy
}

/// Turns the part at index `place` back into a `StringName`, if it was one.
pub(super) fn item(form: Option<&ContainerType>, place: u32, plain: Variant) -> Variant {
    let was_name = form.is_some_and(|form| form.names.binary_search(&place).is_ok());
    if was_name { StringName::from(&plain.stringify()).to_variant() } else { plain }
}

/// Turns a plain array or dictionary back into the typed or packed container that it was.
pub(super) fn container(form: Option<&ContainerType>, plain: Variant) -> Variant {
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

/// Converts a plain array or dictionary to one with those [`element_types`]. It goes through an `Expression`, since
/// gdext does not expose these constructors.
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
