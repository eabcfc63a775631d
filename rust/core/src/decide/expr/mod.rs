//! Expressions that read like GDScript, checked and compiled with the tree.

mod advice;
mod eval;
pub mod functions;
mod lex;
mod parse;
mod pixels;
mod property;
mod types;

use std::collections::BTreeMap;
use std::fmt;
use std::ops::RangeInclusive;
use std::rc::Rc;

pub use functions::{FUNCTIONS, Function};
pub use lex::is_keyword;
pub use property::Property;

use super::catalog::Catalog;
use super::facts::Fact;
use super::finding::suggest;
use super::program::KeyId;
use super::run::Cx;
use crate::base::scale::Scale;
use crate::base::time::Time;
use crate::base::value::{Type, Value};

/// A compiled, type-checked expression, with its source text for messages.
pub struct Expression {
    pub term: Term,
    pub ty: Type,
    text: Box<str>,
}

/// What the words of an expression mean, apart from its keys.
#[derive(Clone, Copy)]
pub struct Language {
    pub catalog: Catalog,
    pub scale: Scale,
    /// A vector's `y` is down the screen, and not its height.
    pub is_2d: bool,
}

/// A node of an expression's syntax tree.
#[derive(Clone)]
pub enum Term {
    Constant(Value),
    Key(KeyId),
    Fact(&'static Fact),
    /// A property, and the term that gives its owner.
    Property(Rc<Property>, Box<Term>),
    Not(Box<Term>),
    And(Box<[Term; 2]>),
    Or(Box<[Term; 2]>),
    /// A comparison of two numbers. It has its own fast path because nearly every condition is one.
    CompareNumbers(Comparison, Box<[Term; 2]>),
    Compare(Comparison, Box<[Term; 2]>),
    Arithmetic(Operator, Box<[Term; 2]>),
    /// The condition, then the two results.
    Choose(Box<[Term; 3]>),
    /// Indexing or member access: the container, then the index or the member's name.
    Part(Box<[Term; 2]>),
    Array(Box<[Term]>),
    Call(&'static Function, Box<[Term]>),
}

/// A comparison operator, or `in`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Comparison {
    Less,
    AtMost,
    Greater,
    AtLeast,
    Equal,
    Unequal,
    In,
}

/// An arithmetic operator.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Operator {
    Add,
    Subtract,
    Multiply,
    Divide,
    Remainder,
    Power,
}

/// Parses and type-checks `text`, which must give one of the `wanted` types. An error gives the cause and the fix.
pub fn compile(
    text: &str,
    wanted: &[Type],
    keys: &BTreeMap<String, (KeyId, Type)>,
    language: Language,
) -> Result<Expression, String> {
    const MOST_QUOTED: usize = 80;
    let quoted = || match text.char_indices().nth(MOST_QUOTED) {
        Some((end, _)) => format!("{}…", &text[..end]),
        None => text.into(),
    };
    let (term, ty) = parse::parse(text, keys, language).map_err(|problem| format!("in `{}`, {problem}", quoted()))?;
    // A node is true when it is not null, as in GDScript.
    if ty.is_nullable() && wanted == [Type::Bool] {
        return Ok(Expression { term: Term::Not(Box::new(Term::Not(term.into()))), ty: Type::Bool, text: text.into() });
    }
    if !wanted.iter().any(|wanted| wanted.accepts(ty)) {
        let wanted: Vec<String> = wanted.iter().map(Type::to_string).collect();
        return Err(format!("`{}` gives {ty}. Make it give {}.", quoted(), wanted.join(" or ")));
    }
    Ok(Expression { term, ty, text: text.into() })
}

pub fn unknown_key<'a>(name: &str, keys: impl IntoIterator<Item = &'a str>) -> String {
    format!("there is no key `{name}`. {} A new key goes in the tree's blackboard.", suggest(name, keys))
}

impl Expression {
    pub fn constant(value: Value) -> Self {
        Self { text: value.to_string().into(), ty: value.type_of(), term: Term::Constant(value) }
    }

    pub fn as_constant(&self) -> Option<&Value> {
        if let Term::Constant(value) = &self.term { Some(value) } else { None }
    }

    pub fn value(&self, cx: &mut Cx) -> Value {
        self.term.value(cx)
    }

    #[inline]
    pub fn test(&self, cx: &mut Cx) -> bool {
        self.term.test(cx)
    }

    /// NaN when it gives no number.
    #[inline]
    pub fn number(&self, cx: &mut Cx) -> f64 {
        self.term.number(cx)
    }

    /// Evaluates to a position: a vector as it is, or a node's position as far as the agent knows it.
    pub fn place(&self, cx: &mut Cx) -> Option<glam::Vec3> {
        let value = self.value(cx);
        cx.locate(&value)
    }
}

impl fmt::Display for Expression {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        self.text.fmt(out)
    }
}

impl Term {
    /// Whether it takes the `y` of a fact that is a vector.
    pub fn reads_height(&self) -> bool {
        matches!(self, Self::Part(pair) if matches!(&**pair, [Self::Fact(fact), Self::Constant(name)]
            if fact.ty == Type::Vector && name.as_text() == Some("y")))
            || self.operands().iter().any(Self::reads_height)
    }

    pub fn reads(&self, key: KeyId) -> bool {
        matches!(self, Self::Key(read) if *read == key) || self.operands().iter().any(|operand| operand.reads(key))
    }

    pub fn operands_mut(&mut self) -> &mut [Self] {
        match self {
            Self::Constant(_) | Self::Key(_) | Self::Fact(_) => &mut [],
            Self::Not(term) | Self::Property(_, term) => std::slice::from_mut(term),
            Self::And(pair) | Self::Or(pair) | Self::Part(pair) => &mut pair[..],
            Self::CompareNumbers(_, pair) | Self::Compare(_, pair) | Self::Arithmetic(_, pair) => &mut pair[..],
            Self::Choose(terms) => &mut terms[..],
            Self::Array(terms) | Self::Call(_, terms) => terms,
        }
    }

    pub fn operands(&self) -> &[Self] {
        match self {
            Self::Constant(_) | Self::Key(_) | Self::Fact(_) => &[],
            Self::Not(term) | Self::Property(_, term) => std::slice::from_ref(term),
            Self::And(pair) | Self::Or(pair) | Self::Part(pair) => &pair[..],
            Self::CompareNumbers(_, pair) | Self::Compare(_, pair) | Self::Arithmetic(_, pair) => &pair[..],
            Self::Choose(terms) => &terms[..],
            Self::Array(terms) | Self::Call(_, terms) => terms,
        }
    }
}

/// A task's number parameter: a constant or an expression. Read it when the task is entered.
pub struct Number(Source);

/// Where a [`Number`] comes from: a constant, or an expression with its valid range and its default.
enum Source {
    Constant(f64),
    Varying(Box<(Expression, RangeInclusive<f64>, f64)>),
}

impl Number {
    pub fn constant(number: f64) -> Self {
        Self(Source::Constant(number))
    }

    /// A result outside `range` is clamped, and one that is not a number becomes `default`.
    pub fn varying(expression: Expression, range: RangeInclusive<f64>, default: f64) -> Self {
        Self(Source::Varying(Box::new((expression, range, default))))
    }

    #[inline]
    pub fn get(&self, cx: &mut Cx) -> f64 {
        match &self.0 {
            Source::Constant(number) => *number,
            Source::Varying(varying) => {
                let (expression, range, default) = &**varying;
                let number = expression.number(cx);
                if number.is_nan() { *default } else { number.clamp(*range.start(), *range.end()) }
            }
        }
    }

    /// As seconds.
    pub fn time(&self, cx: &mut Cx) -> Time {
        Time::from_seconds(self.get(cx))
    }

    /// `None` when it is an expression.
    pub fn as_constant(&self) -> Option<f64> {
        if let Source::Constant(number) = self.0 { Some(number) } else { None }
    }
}

impl fmt::Display for Number {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        match &self.0 {
            Source::Constant(number) => number.fmt(out),
            Source::Varying(varying) => varying.0.fmt(out),
        }
    }
}
