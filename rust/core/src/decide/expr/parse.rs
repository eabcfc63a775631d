//! From tokens to typed terms, with GDScript's precedence.

use std::collections::BTreeMap;
use std::iter::Peekable;
use std::vec::IntoIter;

use glam::Vec3;

use super::lex::{self, Token};
use super::types::{self, Typed};
use super::{Comparison, Language, Operator, Term, advice, pixels, unknown_key};
use crate::base::value::{Type, Value};
use crate::decide::facts::{BODY, ROOTS};
use crate::decide::finding::suggest;
use crate::decide::program::KeyId;

const MOST_NESTING: usize = 32;
const VECTORS: [(&str, Vec3); 9] = [
    ("ZERO", Vec3::ZERO),
    ("ONE", Vec3::ONE),
    ("INF", Vec3::INFINITY),
    ("UP", Vec3::Y),
    ("DOWN", Vec3::NEG_Y),
    ("LEFT", Vec3::NEG_X),
    ("RIGHT", Vec3::X),
    ("FORWARD", Vec3::NEG_Z),
    ("BACK", Vec3::Z),
];

// How tightly each operator binds.
const CHOICE: u8 = 0;
const OR: u8 = 1;
const AND: u8 = 2;
const NOT: u8 = 3;
const COMPARISON: u8 = 4;
const SUM: u8 = 5;
const PRODUCT: u8 = 6;
const SIGN: u8 = 7;
const POWER: u8 = 8;

/// A binary operator, or the `if` of a conditional expression.
#[derive(Clone, Copy)]
enum Infix {
    If,
    Or,
    And,
    NotIn,
    Compare(Comparison),
    Arithmetic(Operator),
}

fn infix(word: &str) -> Option<(Infix, u8)> {
    Some(match word {
        "if" => (Infix::If, CHOICE),
        "or" | "||" => (Infix::Or, OR),
        "and" | "&&" => (Infix::And, AND),
        "not" => (Infix::NotIn, COMPARISON),
        "in" => (Infix::Compare(Comparison::In), COMPARISON),
        "<" => (Infix::Compare(Comparison::Less), COMPARISON),
        "<=" => (Infix::Compare(Comparison::AtMost), COMPARISON),
        ">" => (Infix::Compare(Comparison::Greater), COMPARISON),
        ">=" => (Infix::Compare(Comparison::AtLeast), COMPARISON),
        "==" => (Infix::Compare(Comparison::Equal), COMPARISON),
        "!=" => (Infix::Compare(Comparison::Unequal), COMPARISON),
        "+" => (Infix::Arithmetic(Operator::Add), SUM),
        "-" => (Infix::Arithmetic(Operator::Subtract), SUM),
        "*" => (Infix::Arithmetic(Operator::Multiply), PRODUCT),
        "/" => (Infix::Arithmetic(Operator::Divide), PRODUCT),
        "%" => (Infix::Arithmetic(Operator::Remainder), PRODUCT),
        "**" => (Infix::Arithmetic(Operator::Power), POWER),
        _ => return None,
    })
}

pub fn parse(text: &str, keys: &BTreeMap<String, (KeyId, Type)>, language: Language) -> Result<Typed, String> {
    let mut parser =
        Parser { tokens: lex::tokens(text)?.into_iter().peekable(), keys, language, nesting: 0, lengths: 0 };
    let whole = parser.expression(CHOICE)?;
    match parser.tokens.peek() {
        None => Ok(whole),
        Some(_) => Err(parser.unexpected("an operator")),
    }
}

/// A precedence-climbing parser that resolves names and checks types as it goes.
struct Parser<'a> {
    tokens: Peekable<IntoIter<Token<'a>>>,
    keys: &'a BTreeMap<String, (KeyId, Type)>,
    language: Language,
    nesting: usize,
    /// How many lengths it has read, such as `64px` or `spot.x`.
    lengths: usize,
}

impl<'a> Parser<'a> {
    /// An operand, with all the operators after it that bind at least as tightly as `tightness`.
    fn expression(&mut self, tightness: u8) -> Result<Typed, String> {
        self.nesting += 1;
        if self.nesting > MOST_NESTING {
            return Err(format!("parts are nested more than {MOST_NESTING} deep. Move a part into a key."));
        }
        let mut left = self.operand()?;
        while let Some(&Token::Word(word)) = self.tokens.peek()
            && let Some((infix, binds)) = infix(word).filter(|infix| infix.1 >= tightness)
        {
            self.tokens.next();
            if let Infix::NotIn = infix {
                self.expect("in")?;
            }
            let right = self.expression(binds + 1)?;
            left = match infix {
                Infix::If => self.expect("else").and_then(|()| types::choose(right, left, self.expression(CHOICE)?)),
                Infix::Or => types::logic(word, Term::Or, left, right),
                Infix::And => types::logic(word, Term::And, left, right),
                Infix::NotIn => types::compare("in", Comparison::In, left, right).and_then(types::not),
                Infix::Compare(comparison) => types::compare(word, comparison, left, right),
                Infix::Arithmetic(operator) => types::arithmetic(word, operator, left, right),
            }?;
        }
        self.nesting -= 1;
        Ok(left)
    }

    fn operand(&mut self) -> Result<Typed, String> {
        if self.take("not") || self.take("!") {
            return types::not(self.expression(NOT)?);
        } else if self.take("-") {
            return types::negate(self.expression(SIGN)?);
        } else if self.take("+") {
            return types::arithmetic("+", Operator::Multiply, self.expression(SIGN)?, types::constant(1.0.into()));
        }
        // What is written as a `Vector2` has a 2D `y` in any tree.
        let is_2d = self.language.is_2d || self.tokens.peek() == Some(&Token::Word("Vector2"));
        let mut whole = self.atom()?;
        loop {
            whole = if self.take(".") {
                self.lengths += usize::from(whole.1 == Type::Vector);
                let name = self.name()?;
                if self.take("(") {
                    return Err(advice::on_method(name, self.language.catalog));
                }
                Language { is_2d, ..self.language }.member(whole, name)?
            } else if self.take("[") {
                let index = self.expression(CHOICE)?;
                self.expect("]").and_then(|()| types::element(whole, index))?
            } else {
                return Ok(whole);
            };
        }
    }

    fn atom(&mut self) -> Result<Typed, String> {
        let value = match self.tokens.peek() {
            Some(Token::Number(number)) => Value::Number(*number),
            Some(Token::Pixels(pixels)) => {
                self.lengths += 1;
                self.language.length(*pixels)
            }
            Some(Token::Text(text)) => Value::text(text),
            Some(Token::Word("true")) => true.into(),
            Some(Token::Word("false")) => false.into(),
            Some(Token::Word("null")) => Value::Null,
            Some(Token::Word("INF")) => f64::INFINITY.into(),
            Some(Token::Word("PI")) => std::f64::consts::PI.into(),
            Some(Token::Word(word)) if lex::is_name(word) && !lex::is_keyword(word) => return self.named(),
            _ => return self.bracketed(),
        };
        self.tokens.next();
        Ok(types::constant(value))
    }

    fn bracketed(&mut self) -> Result<Typed, String> {
        if self.take("(") {
            let inner = self.expression(CHOICE)?;
            self.expect(")").map(|()| inner)
        } else if self.take("[") {
            self.list("]").map(|items| types::array(items.into_iter().map(|item| item.0).collect()))
        } else {
            Err(self.unexpected("a value"))
        }
    }

    fn named(&mut self) -> Result<Typed, String> {
        let name = self.name()?;
        if self.take("(") {
            let unknown = || advice::on_function(name, self.language.catalog);
            let function =
                self.language.catalog.functions().find(|function| function.name == name).ok_or_else(unknown)?;
            let arguments = self.list(")")?;
            self.lengths += usize::from(pixels::gives_length(name));
            match name {
                "Vector2" => types::call(function, self.language.vector_2(arguments)?),
                _ => {
                    let alpha = (name == "Color" && arguments.len() == 3).then(|| types::constant(1.0.into()));
                    types::call(function, arguments.into_iter().map(|argument| argument.0).chain(alpha).collect())
                }
            }
        } else if matches!(name, "Vector2" | "Vector2i") && self.take(".") {
            let (constant, known) = (self.name()?, pixels::DIRECTIONS);
            let unknown = || format!("there is no `{name}.{constant}`. {}", suggest(constant, known.map(|it| it.0)));
            let step = known.iter().find(|it| it.0 == constant).ok_or_else(unknown)?.1;
            Ok(types::constant(pixels::direction(name, step)))
        } else if name == "TAU" && !self.keys.contains_key(name) {
            Ok(types::constant(std::f64::consts::TAU.into()))
        } else if name == "body" && !self.keys.contains_key(name) {
            Ok((Term::Fact(&BODY), Type::Node))
        } else if name == "Vector3" && self.take(".") {
            let name = self.name()?;
            let unknown = || format!("there is no `Vector3.{name}`. {}", suggest(name, VECTORS.map(|it| it.0)));
            VECTORS.iter().find(|it| it.0 == name).map(|it| types::constant(it.1.into())).ok_or_else(unknown)
        } else if ROOTS.contains(&name) {
            let dotted = if self.take(".") { format!("{name}.{}", self.name()?) } else { name.into() };
            let fact = self.language.catalog.facts().find(|fact| fact.name == dotted).ok_or_else(|| {
                let siblings =
                    self.language.catalog.facts().map(|fact| fact.name).filter(|fact| fact.starts_with(name));
                format!("there is no fact `{dotted}`. {}", suggest(&dotted, siblings))
            })?;
            self.lengths += usize::from(pixels::gives_length(fact.name));
            Ok((Term::Fact(fact), fact.ty))
        } else {
            let known = self.keys.keys().map(String::as_str);
            self.keys.get(name).map(|&(key, ty)| (Term::Key(key), ty)).ok_or_else(|| {
                advice::on_word(name).unwrap_or_else(|| unknown_key(name, known) + " Text goes in quotes.")
            })
        }
    }

    /// Each item, and whether there is a length in it.
    fn list(&mut self, close: &str) -> Result<Vec<(Typed, bool)>, String> {
        let mut items = Vec::new();
        while !self.take(close) {
            let before = self.lengths;
            items.push((self.expression(CHOICE)?, self.lengths > before));
            if !self.take(",") {
                return self.expect(close).map(|()| items);
            }
        }
        Ok(items)
    }

    fn name(&mut self) -> Result<&'a str, String> {
        match self.tokens.next_if(|token| matches!(token, Token::Word(word) if lex::is_name(word))) {
            Some(Token::Word(word)) => Ok(word),
            _ => Err(self.unexpected("a name")),
        }
    }

    fn take(&mut self, word: &str) -> bool {
        self.tokens.next_if(|token| matches!(token, Token::Word(next) if *next == word)).is_some()
    }

    fn expect(&mut self, word: &str) -> Result<(), String> {
        if self.take(word) { Ok(()) } else { Err(self.unexpected(&format!("`{word}`"))) }
    }

    fn unexpected(&mut self, wanted: &str) -> String {
        match self.tokens.peek() {
            None => format!("{wanted} is missing at the end. Add it."),
            Some(Token::Word(word)) => {
                advice::on_word(word).unwrap_or_else(|| format!("`{word}` is out of place. Put {wanted} there."))
            }
            Some(Token::Number(number) | Token::Pixels(number)) => {
                format!("`{number}` is out of place. Put {wanted} there.")
            }
            Some(Token::Text(text)) => format!("{text:?} is out of place. Put {wanted} there."),
        }
    }
}
