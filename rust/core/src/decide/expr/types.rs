//! Which types each operation takes and gives.

use super::eval::CHANNELS;
use super::functions::Function;
use super::{Comparison, Operator, Term};
use crate::base::value::{Type, Value};

/// A term with its static type.
pub type Typed = (Term, Type);

pub fn constant(value: Value) -> Typed {
    let ty = value.type_of();
    (Term::Constant(value), ty)
}

fn truth(word: &str, (term, ty): Typed) -> Result<Term, String> {
    if Type::Bool.accepts(ty) || ty.is_nullable() {
        Ok(term)
    } else {
        Err(format!("`{word}` takes a bool, and this is {ty}. Compare it with something."))
    }
}

/// `null` has the type of a node, and stands for no resource too.
fn are_alike(a: Type, b: Type) -> bool {
    a.accepts(b) || (a.is_nullable() && b.is_nullable())
}

pub fn not(operand: Typed) -> Result<Typed, String> {
    Ok((Term::Not(truth("not", operand)?.into()), Type::Bool))
}

pub fn logic(word: &str, make: fn(Box<[Term; 2]>) -> Term, left: Typed, right: Typed) -> Result<Typed, String> {
    Ok((make([truth(word, left)?, truth(word, right)?].into()), Type::Bool))
}

pub fn choose(condition: Typed, then: Typed, otherwise: Typed) -> Result<Typed, String> {
    if !are_alike(then.1, otherwise.1) {
        return Err(format!("`if` gives {} and `else` gives {}. Make them alike.", then.1, otherwise.1));
    }
    let ty = if then.1 == otherwise.1 { then.1 } else { Type::Any };
    Ok((Term::Choose([truth("if", condition)?, then.0, otherwise.0].into()), ty))
}

pub fn compare(word: &str, comparison: Comparison, (left, a): Typed, (right, b): Typed) -> Result<Typed, String> {
    let fits = match comparison {
        Comparison::In => Type::Array.accepts(b) || b == Type::Dictionary || (b == Type::Text && Type::Text.accepts(a)),
        Comparison::Equal | Comparison::Unequal => are_alike(a, b),
        _ => Type::Number.accepts(a) && Type::Number.accepts(b),
    };
    if !fits {
        return Err(format!("`{word}` cannot compare {a} with {b}. Change one side."));
    }
    let make = if (a, b) == (Type::Number, Type::Number) { Term::CompareNumbers } else { Term::Compare };
    Ok((make(comparison, [left, right].into()), Type::Bool))
}

pub fn negate(operand: Typed) -> Result<Typed, String> {
    if ![Type::Number, Type::Vector, Type::Cell, Type::Any].contains(&operand.1) {
        return Err(format!("`-` cannot negate {}. Give it a number.", operand.1));
    }
    arithmetic("-", Operator::Multiply, operand, constant((-1.0).into()))
}

pub fn arithmetic(word: &str, operator: Operator, (left, a): Typed, (right, b): Typed) -> Result<Typed, String> {
    use Operator::{Add, Divide, Multiply, Subtract};
    // Folded, so that a parameter's limits hold for `"1 - 4"` as they do for -3.
    if let (Term::Constant(Value::Number(x)), Term::Constant(Value::Number(y))) = (&left, &right) {
        return Ok(constant(operator.of_numbers(*x, *y).into()));
    }
    let ty = match (a, operator, b) {
        (Type::Any, _, _) | (_, _, Type::Any) => Type::Any,
        (Type::Number, _, Type::Number) => Type::Number,
        (Type::Text, Add, Type::Text) => Type::Text,
        (Type::Vector, Add | Subtract, Type::Vector)
        | (Type::Vector, Multiply | Divide, Type::Number)
        | (Type::Number, Multiply, Type::Vector) => Type::Vector,
        (Type::Cell, Add | Subtract, Type::Cell)
        | (Type::Cell, Multiply | Divide, Type::Number)
        | (Type::Number, Multiply, Type::Cell) => Type::Cell,
        _ => return Err(format!("`{word}` cannot join {a} and {b}. Change one side.")),
    };
    Ok((Term::Arithmetic(operator, [left, right].into()), ty))
}

pub fn member((whole, ty): Typed, name: &str) -> Result<Typed, String> {
    let ty = match (ty, name) {
        (Type::Vector, "x" | "y" | "z") | (Type::Cell, "x" | "y") => Type::Number,
        (Type::Color, _) if CHANNELS.contains(&name) => Type::Number,
        (Type::Any | Type::Dictionary, _) => Type::Any,
        (Type::Node, _) => {
            return Err(format!("this node's `{name}` cannot be read here. `set` a key to the node first."));
        }
        _ => {
            return Err(format!(
                "{ty} has no member `{name}`. Use a function, such as `distance(a, b)`, `length(…)` or `size(…)`."
            ));
        }
    };
    Ok((Term::Part([whole, Term::Constant(name.into())].into()), ty))
}

pub fn element((whole, ty): Typed, (index, by): Typed) -> Result<Typed, String> {
    if !(Type::Dictionary.accepts(ty) || (ty == Type::Array && Type::Number.accepts(by))) {
        return Err(format!("{ty} cannot be indexed by {by}. Index a dictionary, or an array by a number."));
    }
    Ok((Term::Part([whole, index].into()), Type::Any))
}

pub fn array(items: Vec<Typed>) -> Typed {
    let fixed = |item: &Typed| if let Term::Constant(value) = &item.0 { Some(value.clone()) } else { None };
    match items.iter().map(fixed).collect::<Option<Vec<Value>>>() {
        Some(values) => constant(Value::array(values)),
        None => (Term::Array(items.into_iter().map(|item| item.0).collect()), Type::Array),
    }
}

pub fn call(function: &'static Function, arguments: Vec<Typed>) -> Result<Typed, String> {
    let (usage, wanted) = (function.usage, function.takes.len());
    if arguments.len() != wanted {
        return Err(format!(
            "`{}` takes {wanted} values, and has {}. Write `{usage}`.",
            function.name,
            arguments.len()
        ));
    }
    for (index, ((_, ty), allowed)) in arguments.iter().zip(function.takes).enumerate() {
        if !allowed.iter().any(|allowed| allowed.accepts(*ty)) {
            return Err(format!("value {} of `{usage}` is {ty}. Give it {}.", index + 1, allowed[0]));
        }
    }
    Ok((Term::Call(function, arguments.into_iter().map(|argument| argument.0).collect()), function.gives))
}
