//! Errors and warnings, each naming the node or file that it is about.

use std::fmt::Display;
use std::ops::RangeInclusive;

use godot::global::{push_error, push_warning};
use godot::prelude::*;

use crate::engine::is_editor;

/// The first character of an automatic node name, which the engine gives to an unnamed node or on a name clash.
pub const AUTOMATIC: char = '@';

/// Pushes an error about `subject`. `message` must give the cause and the fix.
pub fn error(subject: impl Display, message: impl Display) {
    push_error(&[format!("Wits: {subject}: {message}").to_variant()]);
}

pub fn warning(subject: impl Display, message: impl Display) {
    push_warning(&[format!("Wits: {subject}: {message}").to_variant()]);
}

/// Whether a node is one of the level check's stand-ins. The check tells of their troubles itself, each once.
pub fn is_stand_in(node: &Node) -> bool {
    node.has_meta("wits_check")
}

/// The path of a node, or its name or class while it is outside the scene tree.
pub fn node_name(node: &Node) -> String {
    const USUAL_PATH: usize = 64;
    if node.is_inside_tree() {
        // Built by hand: `get_path` caches the path in the node, which costs memory for every brain that takes a seed.
        let above = std::iter::successors(node.get_parent(), |node| node.get_parent());
        // In the editor, stop at the edited scene's viewport. The nodes above it are the editor's own.
        let above = above.take_while(|node| !(is_editor() && node.is_class("Viewport")));
        let names: Vec<StringName> =
            std::iter::once(node.get_name()).chain(above.map(|node| node.get_name())).collect();
        names.iter().rev().fold(String::with_capacity(USUAL_PATH), |mut path, name| {
            path.push('/');
            path.extend(GString::from(name).chars());
            path
        })
    } else if node.get_name().is_empty() {
        node.get_class().to_string()
    } else {
        node.get_name().to_string()
    }
}

/// For setters: whether `value` is in `range`. If not, reports it, and the property keeps its value.
pub fn accepts(node: &Node, property: &str, value: f64, range: RangeInclusive<f64>) -> bool {
    let accepted = range.contains(&value);
    if !accepted {
        let (low, high) = range.into_inner();
        error(node_name(node), format_args!("{property} cannot be {value}. Give it a number from {low} to {high}."));
    }
    accepted
}
