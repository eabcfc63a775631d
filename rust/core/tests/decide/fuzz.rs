//! Seeded nonsense for the parsers and the compiler: an error or a result, and never a panic.

use std::rc::Rc;

use wits_core::base::random::Random;
use wits_core::decide::expr::functions::FUNCTIONS;
use wits_core::decide::json::{read_tree, write_tree};
use wits_core::decide::prelude::{Param, Shape};
use wits_core::decide::run::Change;
use wits_core::testing::TestLibrary;

use super::properties::random_task;
use super::*;

/// Whether the text was a tree that runs.
fn survives(text: &str) -> bool {
    let Ok(tree) = read_tree(text) else { return false };
    let written = write_tree(&tree);
    assert_eq!(read_tree(&written).map(|again| write_tree(&again)).as_ref(), Ok(&written), "{text}");
    let program = TestLibrary::default().compile(&Rc::new(tree));
    let runs = program.runs;
    if runs {
        let mut rig = Rig::of(program, 1);
        rig.reasons();
        rig.send("a", 2.0.into());
        (0..4).for_each(|_| _ = rig.think(0.4));
        rig.change(Change::Remove);
    }
    runs
}

fn text_of(root: Json) -> String {
    json!({ "wits": 1, "blackboard": keys(), "root": root }).to_string()
}

/// Tries `count` texts. Some must run and some must not, or the generator has stopped reaching anything.
fn fuzz(count: u64, mut text: impl FnMut(&mut Random) -> String) {
    let cases = cases(count);
    let ran = cases.clone().filter(|&seed| survives(&text(&mut Random::new(seed)))).count() as u64;
    assert!(ran > cases.end / 200 && ran < cases.end, "{ran} of {} ran", cases.end);
}

/// Deletes, repeats, inserts or cuts at a few places.
fn mangle(random: &mut Random, text: &str) -> String {
    let odd: Vec<char> = "{}[](),:.\"'\\-+e019_&=!é\u{feff}\0\r\n 🙂".chars().collect();
    let mut chars: Vec<char> = text.chars().collect();
    for _ in 0..random.below(3) {
        let start = random.below(chars.len());
        let span = start..chars.len().min(start + 1 + random.below(12));
        match random.below(8) {
            0 => chars.truncate(start),
            1 | 2 => _ = chars.drain(span),
            3 => _ = chars.splice(start..start, chars[span].to_vec()),
            _ => chars.insert(start, *pick(random, &odd)),
        }
    }
    chars.into_iter().collect()
}

fn expression(random: &mut Random, depth: usize) -> String {
    let atoms = ["n", "go", "text", "list", "place", "who", "0", "-1.5", "1e308", "INF", "'é'", "null", "event.data"];
    let signs = ["+", "-", "*", "/", "%", "**", "<", ">=", "==", "!=", "and", "or", "in", "not in"];
    let inner = |random: &mut Random| expression(random, depth - 1);
    match if depth == 0 { 0 } else { random.below(9) } {
        0 | 1 => pick(random, &atoms).to_string(),
        2 => pick(random, &wits_core::tasks::CATALOG.facts().collect::<Vec<_>>()).name.into(),
        3 | 4 => format!("({} {} {})", inner(random), pick(random, &signs), inner(random)),
        5 => format!("{}{}{}", pick(random, &["-", "not ", "", ""]), inner(random), pick(random, &["", ".x"])),
        6 => format!("[{}, {}][{}]", inner(random), inner(random), inner(random)),
        7 => format!("({} if {} else {})", inner(random), inner(random), inner(random)),
        _ => {
            let function = pick(random, FUNCTIONS);
            format!(
                "{}({})",
                function.name,
                function.takes.iter().map(|_| inner(random)).collect::<Vec<_>>().join(", ")
            )
        }
    }
}

#[test]
fn no_expression_panics() {
    fuzz(10_000, |random| {
        let whole = expression(random, 3);
        text_of(json!({ "kind": "set", "key": "text", "expression": format!("str({})", mangle(random, &whole)) }))
    });
}

#[test]
fn no_mangled_json_panics() {
    fuzz(3000, |random| {
        let whole = text_of(random_task(random, "r", 2));
        mangle(random, &whole)
    });
}

/// Mostly of the right shape, since a program with errors never runs.
fn any_value(random: &mut Random, shape: Shape, depth: usize) -> Json {
    let numbers = json!([0, 1, 0.5, 1e300, 1e-300, { "number": "inf" }, "0 / 0", "-n - 1", "INF", "event.data"]);
    let junk = json!([null, true, -1, "", "n", [], [[]], [{}], {}, { "n": "n" }, { "vector": [1e99, 0, 0] }, { "number": "nan" }]);
    let among = |random: &mut Random, list: Json| pick(random, list.as_array().unwrap()).clone();
    match shape {
        _ if random.below(30) == 0 => among(random, junk),
        Shape::Flag(_) => (random.below(2) == 0).into(),
        Shape::Number { .. } => among(random, numbers),
        Shape::Text(_) => among(random, json!(["a", "b"])),
        Shape::Choice(choices) => (*pick(random, choices)).into(),
        Shape::Key(_) => among(random, json!(["n", "go", "place", "who", "list"])),
        Shape::Expression(..) | Shape::Place(_) => {
            among(random, json!(["event.data", "[place][0]", "[on][n]", "list[9]"]))
        }
        Shape::Records(fields) => (0..random.below(3)).map(|_| any_fields(random, fields, depth)).collect(),
        Shape::Actions if depth > 0 => json!([any_task(random, None, 0)]),
        _ => among(random, junk),
    }
}

fn any_fields(random: &mut Random, params: &[Param], depth: usize) -> Json {
    let mut fields = json!({});
    for param in params {
        if param.required || random.below(3) == 0 {
            fields[param.name] = any_value(random, param.shape, depth);
        }
    }
    fields
}

/// A task of any kind in the catalogue, so that each new kind is fuzzed too.
fn any_task(random: &mut Random, parent: Option<&str>, depth: usize) -> Json {
    let kinds = || wits_core::tasks::CATALOG.kinds();
    let mut fitting: Vec<_> = kinds().filter(|kind| parent.is_some_and(|it| kind.parents.contains(&it))).collect();
    if fitting.is_empty() || random.below(20) == 0 {
        fitting = kinds().filter(|kind| depth > 0 || kind.children.allows(0)).collect();
    }
    let kind = *pick(random, &fitting);
    let mut task = any_fields(random, kind.params, depth);
    let wish = if depth == 0 { 0 } else { random.below(3) };
    let count = [wish, 1, 0].into_iter().find(|&count| kind.children.allows(count) || random.below(20) == 0);
    let children = ["a", "b"].into_iter().take(if depth == 0 { 0 } else { count.unwrap_or(0) }).map(|name| {
        let mut child = any_task(random, Some(kind.name), depth - 1);
        child["name"] = name.into();
        child
    });
    (task["kind"], task["children"]) = (kind.name.into(), children.collect());
    task
}

#[test]
fn no_tree_of_any_kinds_and_parameters_panics() {
    fuzz(10_000, |random| text_of(any_task(random, None, 3)));
}
