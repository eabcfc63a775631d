use std::rc::Rc;

use wits_core::decide::def::{MOST_DEPTH, MOST_TASKS};
use wits_core::decide::json::{read_tree, write_tree};
use wits_core::decide::prelude::Status;
use wits_core::decide::run::Change;
use wits_core::testing::TestLibrary;

use super::*;

/// Windows gives a thread no more than this.
fn on_small_stack(work: impl FnOnce() + Send + 'static) {
    std::thread::Builder::new().stack_size(1 << 20).spawn(work).unwrap().join().unwrap();
}

/// The text of a tree that is `leaf` inside `count` of `opening`.
fn nested(opening: &str, count: usize, leaf: &Json) -> String {
    let closing = "]}".repeat(count * opening.matches("children").count());
    format!(r#"{{"wits": 1, "blackboard": {}, "root": {}{leaf}{closing}}}"#, keys(), opening.repeat(count))
}

fn compile(text: &str) -> wits_core::decide::Program {
    TestLibrary::default().compile(&Rc::new(read_tree(text).unwrap()))
}

const SELECTOR: &str = r#"{"kind": "selector", "reactive": true, "children": ["#;
const MACHINE: &str = r#"{"kind": "machine", "children": [{"kind": "state", "name": "s", "children": ["#;

#[test]
fn the_deepest_tree_with_the_longest_expression_loads_saves_and_runs_on_a_small_stack() {
    on_small_stack(|| {
        let long = format!("{}n{} < 1", "abs(".repeat(29), " + n".repeat(200) + &")".repeat(29));
        for (opening, count) in [(SELECTOR, MOST_DEPTH - 1), (MACHINE, MOST_DEPTH / 2 - 1)] {
            let text = nested(opening, count, &when(&long, endless("a")));
            assert_eq!(read_tree(&write_tree(&read_tree(&text).unwrap())), read_tree(&text));
            let mut rig = Rig::of(compile(&text), 1);
            assert_eq!([rig.think(0.1), rig.change(Change::Abort)], ["+a a", "!a"]);
        }
    });
}

#[test]
fn anything_deeper_is_refused_on_a_small_stack() {
    on_small_stack(|| {
        let findings = compile(&nested(SELECTOR, MOST_DEPTH, &endless("a"))).findings;
        assert_eq!(findings.len(), 1);
        assert_has(&findings[0].message, "more than 128 tasks deep");
        for text in [nested(SELECTOR, 100_000, &endless("a")), "[".repeat(1_000_000)] {
            assert_has(&read_tree(&text).unwrap_err(), "nested too deeply");
        }
        for part in ["(", "[", "not ", "-", "abs(", "1 + ", "1 if go else ", "event.data."] {
            for count in [100_000, 251] {
                assert_has(&errors(check(&format!("{}1", part.repeat(count))))[0], "more than");
            }
        }
    });
}

/// A chain of `levels` subtrees, each of which uses the next `uses` times.
fn chain(levels: usize, uses: usize, leaf: Json) -> Vec<String> {
    let mut shelf = TestLibrary::default();
    let mut top = shelf.add("0", json!({}), leaf);
    for level in 1..=levels {
        let children = vec![json!({ "kind": "subtree", "tree": (level - 1).to_string() }); uses];
        top = shelf.add(&level.to_string(), json!({}), json!({ "kind": "sequence", "children": children }));
    }
    shelf.compile(&top).findings.into_iter().map(|finding| finding.message).collect()
}

#[test]
fn subtrees_that_expand_past_a_limit_are_refused_with_one_error() {
    on_small_stack(|| {
        let busy = task("machine", json!({}), [state("a", vec![json!({ "to": "a" }); 5000].into(), [])]);
        for (messages, cause) in [
            (chain(50, 2, endless("a")), "more than 10000 tasks"),
            (chain(1000, 1, endless("a")), "tasks deep"),
            (chain(10, 2, busy), "transitions and other records"),
        ] {
            assert_eq!(messages.len(), 1);
            assert_has(&messages[0], cause);
        }
    });
}

#[test]
fn the_largest_tree_runs_through_in_one_think() {
    let wide = |count| json!({ "kind": "sequence", "children": vec![check("on"); count] });
    let mut rig = rig(wide(MOST_TASKS - 1));
    rig.think(0.1);
    assert_eq!(rig.status(), Some(Status::Success));
    assert_eq!(errors(wide(MOST_TASKS)).len(), 1);
}

#[test]
fn checking_stops_after_a_hundred_errors() {
    let errors = errors(json!({ "kind": "sequence", "children": vec![check("nonsense"); 5000] }));
    assert_eq!(errors.len(), 101);
    assert_has(&errors[100], "checking stopped");
}

#[test]
fn loops_within_loops_go_on_in_the_next_think_and_lose_no_round() {
    let count = json!({ "kind": "set", "key": "count", "expression": "count + 1" });
    let root = (0..10).fold(count, |inner, _| task("for_each", json!({ "array": "[1, 2, 3]", "key": "n" }), [inner]));
    let mut rig = Rig::new(json!({ "n": 0, "count": 0 }), root);
    rig.think(0.1);
    assert_eq!(rig.status(), Some(Status::Running));
    while rig.status() == Some(Status::Running) {
        rig.think(0.1);
    }
    assert_eq!(rig.get("count"), 3_f64.powi(10).into());
}
