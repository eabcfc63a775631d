//! The manual's page of kinds, facts, functions and warnings, made from their tables.

use super::catalog::Catalog;
use super::kind::{Kind, Param, Shape, Timing};
use super::lint::WARNINGS;
use super::schema::stated_default;
use crate::base::value::Type;

const OPENING: &str = "\
# Task reference

Every task kind, fact, function and warning. [Deciding](deciding.md) explains how they fit together.
This page is generated, by `cargo xtask godot -- --headless --script res://reference.gd`.

Besides its own parameters, any task may have a `name`, a `comment`, a `condition` and `ignore_warnings`. A number may
also be an expression in a string. An *instant* kind can be a state's enter or exit action. A *trusted* kind is refused
in a tree from a mod.
";

pub fn write(catalog: Catalog) -> String {
    let mut families: Vec<(&str, Vec<&Kind>)> = Vec::new();
    for kind in catalog.kinds() {
        match families.iter_mut().find(|family| family.0 == kind.family) {
            Some(family) => family.1.push(kind),
            None => families.push((kind.family, vec![kind])),
        }
    }
    let links = |kinds: &[&Kind]| kinds.iter().map(|kind| format!("[`{0}`](#{0})", kind.name)).collect::<Vec<_>>();
    let index = families.iter().map(|(family, kinds)| [family.to_string(), links(kinds).join(", ")]);
    let mut parts = vec![OPENING.to_owned(), table(["family", "kinds"], index)];
    for (family, kinds) in &families {
        parts.push(format!("## {family}\n"));
        parts.extend(kinds.iter().map(|kind| section(kind)));
    }
    let facts = catalog.facts().map(|fact| [code(fact.name), fact.ty.name().into(), fact.help.into()]);
    let functions = catalog.functions().map(|it| [code(it.usage), it.gives.name().into(), it.help.into()]);
    let warnings = WARNINGS.iter().map(|warning| [code(warning.0), warning.1.into()]);
    parts.extend(["## Facts\n".into(), table(["fact", "type", "meaning"], facts)]);
    parts.extend(["## Functions\n".into(), table(["function", "gives", "meaning"], functions)]);
    parts.extend(["## Warnings\n".into(), table(["code", "raised when"], warnings)]);
    parts.join("\n")
}

fn section(kind: &Kind) -> String {
    let traits = [
        Some(format!("It takes {}.", kind.children.describe())),
        (!kind.parents.is_empty()).then(|| format!("Only under `{}`.", kind.parents.join("` or `"))),
        (kind.timing == Timing::Instant).then(|| "*Instant.*".into()),
        kind.trusted_only.then(|| "*Trusted.*".into()),
    ];
    let traits: Vec<String> = traits.into_iter().flatten().collect();
    let opening = format!("### {}\n\n{} {}\n", kind.name, kind.help, traits.join(" "));
    match kind.params {
        [] => opening,
        params => format!("{opening}\n{}", table(["parameter", "takes", "default", "meaning"], rows(params, ""))),
    }
}

/// The fields of a list's records follow the list.
fn rows(params: &[Param], prefix: &str) -> Vec<[String; 4]> {
    let mut all = Vec::new();
    for param in params {
        let name = format!("{prefix}{}", param.name);
        let default = stated_default(param).map_or_else(String::new, |default| code(&default.to_string()));
        let default = if param.required { "required".into() } else { default };
        all.push([code(&name), takes(param.shape), default, param.help.into()]);
        if let Shape::Records(fields) = param.shape {
            all.extend(rows(fields, &format!("{name}[].")));
        }
    }
    all
}

/// What a parameter of this shape takes, in a few words of Markdown.
pub fn takes(shape: Shape) -> String {
    match shape {
        Shape::Flag(_) => "bool".into(),
        Shape::Number { unit, min, max, .. } => {
            let unit = if unit.is_empty() { "number".into() } else { format!("number ({unit})") };
            match (min > f64::MIN, max < f64::MAX) {
                (true, true) => format!("{unit}, {min} to {max}"),
                (true, false) => format!("{unit}, ≥ {min}"),
                (false, true) => format!("{unit}, ≤ {max}"),
                (false, false) => unit,
            }
        }
        Shape::Text(_) => "string".into(),
        Shape::Texts => "list of strings".into(),
        Shape::Choice(choices) => {
            choices.iter().filter(|it| !it.is_empty()).map(|it| code(it)).collect::<Vec<_>>().join(", ")
        }
        Shape::Expression(Type::Any, _) => "expression".into(),
        Shape::Expression(ty, _) => format!("{} expression", ty.name()),
        Shape::Place(_) => "vector, node or cell expression".into(),
        Shape::Key(Type::Any) => "key".into(),
        Shape::Key(ty) => format!("{} key", ty.name()),
        Shape::Value => "any value".into(),
        Shape::List => "list".into(),
        Shape::Map => "dictionary".into(),
        Shape::Records(_) => "list of dictionaries".into(),
        Shape::Actions => "list of instant tasks".into(),
        Shape::Resource(class) => format!("`{class}` or its path"),
    }
}

fn code(text: &str) -> String {
    format!("`{text}`")
}

fn table<const COLUMNS: usize>(heads: [&str; COLUMNS], rows: impl IntoIterator<Item = [String; COLUMNS]>) -> String {
    let rows = rows.into_iter().map(|row| format!("| {} |\n", row.map(|cell| cell.replace('|', "\\|")).join(" | ")));
    format!("| {} |\n|{}\n{}", heads.join(" | "), "---|".repeat(COLUMNS), rows.collect::<String>())
}
