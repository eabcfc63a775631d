//! The description of a task kind. The inspector, validation, the JSON Schema and the reference are made from it.

use super::compile::Builder;
use super::program::Behavior;
use crate::base::value::{Type, Value};

/// A type of behavior tree task, such as `sequence` or `wait`: its name, help, parameters and constructor.
pub struct Kind {
    pub name: &'static str,
    /// Its heading in the palette and the reference.
    pub family: &'static str,
    /// Says when it succeeds, fails and keeps running.
    pub help: &'static str,
    pub params: &'static [Param],
    pub children: Children,
    pub timing: Timing,
    /// It never succeeds: it runs until it fails or is interrupted.
    pub endless: bool,
    pub carries: Carries,
    /// The only kinds that it may be a child of, which compile it with [`Builder::parts`]. Empty for any.
    pub parents: &'static [&'static str],
    /// It runs a game's code or reaches into its nodes, so a tree from a mod may not use it.
    pub trusted_only: bool,
    pub build: fn(&mut Builder) -> Box<dyn Behavior>,
}

impl Kind {
    /// The defaults for a kind's fields: `Kind { name, family, help, build, ..Kind::LEAF }`.
    pub const LEAF: Self = Self {
        name: "",
        family: "",
        help: "",
        params: &[],
        children: Children::None,
        timing: Timing::Bounded,
        endless: false,
        carries: Carries::OwnChild,
        parents: &[],
        trusted_only: false,
        build: |_| Box::new(super::program::Pass),
    };

    /// Its own parameters, then the one that every kind has.
    pub fn all_params(&self) -> impl Iterator<Item = &'static Param> + Clone + use<> {
        self.params.iter().chain([&IGNORE_WARNINGS])
    }
}

pub const IGNORE_WARNINGS: Param =
    Param::new("ignore_warnings", Shape::Texts, "The codes of the warnings that this task should not raise.");

pub const GRAPH_POSITION: Param =
    Param::new("graph_position", Shape::List, "Where the editor's graph draws it, as `[x, y]`. It does nothing.");
/// The parameters that never change what an agent does. Saves and summaries leave them out.
pub const EDITOR_PARAMS: [&str; 2] = [IGNORE_WARNINGS.name, GRAPH_POSITION.name];

/// How many children a kind takes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Children {
    None,
    One,
    AtMostOne,
    AtLeastOne,
    Any,
}

impl Children {
    pub fn allows(self, count: usize) -> bool {
        match self {
            Self::None => count == 0,
            Self::One => count == 1,
            Self::AtMostOne => count <= 1,
            Self::AtLeastOne => count >= 1,
            Self::Any => true,
        }
    }

    pub fn describe(self) -> &'static str {
        match self {
            Self::None => "no children",
            Self::One => "exactly one child",
            Self::AtMostOne => "at most one child",
            Self::AtLeastOne => "at least one child",
            Self::Any => "any number of children",
        }
    }
}

/// Which running children a task can resume, when a save is loaded into a tree that was edited.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Carries {
    /// One, and only if it was running a child when it was saved. For a task that does something before it runs its
    /// child, such as reaching cover.
    OwnChild,
    /// Any one, even if the task is new.
    AnyChild,
    AllChildren,
}

/// How long a task may run, apart from its children.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Timing {
    /// It ends in the think that enters it, so it can be a state's enter or exit action.
    Instant,
    /// It ends by itself, or is meant to run until it is interrupted.
    Bounded,
    /// It waits for something that may never come.
    WaitsOnWorld,
    /// It takes the agent to a place.
    Travels,
}

/// The description of one parameter of a task kind.
#[derive(Clone, Copy, Debug)]
pub struct Param {
    pub name: &'static str,
    pub shape: Shape,
    pub help: &'static str,
    pub required: bool,
}

/// A parameter's type, with its default and limits.
#[derive(Clone, Copy, Debug)]
pub enum Shape {
    Flag(bool),
    /// A number, or an expression that gives one. With no default it is optional.
    Number {
        default: Option<f64>,
        unit: &'static str,
        min: f64,
        max: f64,
    },
    Text(&'static str),
    Texts,
    /// The first is the default. Make it `""` for an optional choice.
    Choice(&'static [&'static str]),
    /// An expression of this type, with its default, or `""`.
    Expression(Type, &'static str),
    /// An expression that gives a vector or a node, with its default, or `""`.
    Place(&'static str),
    /// The name of a blackboard key of this type.
    Key(Type),
    /// Any literal value. A string is not read as an expression.
    Value,
    List,
    Map,
    /// A list of objects that have these fields.
    Records(&'static [Param]),
    /// A list of [`Timing::Instant`] tasks, written as in JSON.
    Actions,
    /// A resource of this engine class. JSON gives its path, or holds it whole if it has no file.
    Resource(&'static str),
}

impl Param {
    pub const fn new(name: &'static str, shape: Shape, help: &'static str) -> Self {
        Self { name, shape, help, required: false }
    }

    pub const fn flag(name: &'static str, default: bool, help: &'static str) -> Self {
        Self::new(name, Shape::Flag(default), help)
    }

    /// Zero or more, unless [`Param::within`] says otherwise.
    pub const fn number(name: &'static str, default: f64, unit: &'static str, help: &'static str) -> Self {
        Self::new(name, Shape::Number { default: Some(default), unit, min: 0.0, max: f64::INFINITY }, help)
    }

    pub const fn optional_number(name: &'static str, unit: &'static str, help: &'static str) -> Self {
        Self::new(name, Shape::Number { default: None, unit, min: 0.0, max: f64::INFINITY }, help)
    }

    pub const fn text(name: &'static str, help: &'static str) -> Self {
        Self::new(name, Shape::Text(""), help)
    }

    pub const fn condition(name: &'static str, help: &'static str) -> Self {
        Self::new(name, Shape::Expression(Type::Bool, ""), help)
    }

    pub const fn within(mut self, low: f64, high: f64) -> Self {
        if let Shape::Number { min, max, .. } = &mut self.shape {
            (*min, *max) = (low, high);
        }
        self
    }

    pub const fn required(mut self) -> Self {
        self.required = true;
        self
    }

    /// What leaving it out means.
    pub fn default_value(&self) -> Value {
        match self.shape {
            Shape::Flag(flag) => flag.into(),
            Shape::Number { default, .. } => default.map_or(Value::Null, Value::Number),
            Shape::Text(text) | Shape::Expression(_, text) | Shape::Place(text) => text.into(),
            Shape::Choice(choices) => choices[0].into(),
            Shape::Key(_) => "".into(),
            Shape::Texts | Shape::List | Shape::Records(_) | Shape::Actions => Value::array([]),
            Shape::Map => Value::Map(Default::default()),
            Shape::Value | Shape::Resource(_) => Value::Null,
        }
    }
}
