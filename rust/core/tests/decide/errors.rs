use wits_core::testing::TestLibrary;

use super::*;

#[test]
fn a_misspelt_key_is_an_error_with_the_tasks_path_and_the_near_match() {
    let flee = task("sequence", json!({ "name": "flee" }), [check("true"), check("helth < 20")]);
    let program = program(json!({ "health": 100 }), task("selector", json!({}), [flee]));
    let [finding] = &program.findings[..] else { panic!("{:?}", program.findings) };
    assert_eq!((finding.path.as_str(), finding.address.clone()), ("root/flee/check[1]", Some(vec![0, 1])));
    assert_has(&finding.message, "there is no key `helth`. Did you mean `health`?");
    assert!(!program.runs);
}

#[test]
fn each_kind_of_mistake_is_one_error_that_names_the_cause() {
    let machine = |state: Json| task("machine", json!({}), [state]);
    for (root, cause) in [
        (json!({ "kind": "wiat" }), "Did you mean `wait`?"),
        (json!({}), "this task has no kind"),
        (json!(null), "the tree has no root"),
        (json!({ "kind": "wait", "second": 1 }), "Did you mean `seconds`?"),
        (json!({ "kind": "wait", "seconds": -1 }), "`seconds` cannot be -1"),
        (json!({ "kind": "wait", "seconds": { "number": "nan" } }), "`seconds` cannot be NaN"),
        (json!({ "kind": "wait", "seconds": true }), "Give it a number or an expression"),
        (json!({ "kind": "wait", "seconds": "go" }), "Make it give a number"),
        (json!({ "kind": "invert" }), "takes exactly one child, and this one has 0"),
        (json!({ "kind": "sequence" }), "at least one child"),
        (task("wait", json!({}), [endless("a")]), "takes no children"),
        (task("parallel", json!({ "succeed": "Any" }), [endless("a")]), "Did you mean `any`?"),
        (task("chance", json!({ "probability": 50 }), [endless("a")]), "from 0 to 1"),
        (task("random_selector", json!({ "weights": [1, 2] }), [endless("a")]), "2 weights for 1 children"),
        (task("random_selector", json!({ "weights": [-1] }), [endless("a")]), "a weight cannot be `-1`"),
        (task("interrupt", json!({}), [endless("a")]), "must be a child of a `selector`"),
        (json!({ "kind": "set", "value": 1 }), "`key` is missing"),
        (json!({ "kind": "set", "key": "n" }), "nothing to write"),
        (json!({ "kind": "set", "key": "n", "value": "1" }), "the key `n` holds a number"),
        (json!({ "kind": "set", "key": "n", "value": 1, "expression": "2" }), "Remove one"),
        (json!({ "kind": "subtree", "tree": "lost" }), "there is no tree at lost"),
        (state("a", json!([]), []), "must be a child of `machine`"),
        (machine(endless("a")), "Put it inside `state`"),
        (machine(json!({ "kind": "state" })), "a state needs a name"),
        (machine(state("idle", json!([{ "to": "idel" }]), [])), "transitions[0]: this machine has no state `idel`"),
        (machine(state("a", json!([{ "to": "a", "when": "go" }]), [])), "no parameter `when`"),
        (machine(json!({ "kind": "state", "name": "a", "on_enter": [{ "kind": "wait" }] })), "takes time"),
        (
            task("machine", json!({}), [state("a", json!([]), []), state("a", json!([]), [])]),
            "another state called `a`",
        ),
    ] {
        let errors = errors(root.clone());
        assert_eq!(errors.len(), 1, "{root}: {errors:?}");
        assert_has(&errors[0], cause);
    }
}

#[test]
fn a_key_may_not_have_a_reserved_name() {
    assert_has(&program(json!({ "target": 1 }), endless("a")).findings[0].message, "reserved");
}

#[test]
fn a_map_must_tie_known_keys_of_one_type() {
    let inner = json!({ "wits": 1, "blackboard": { "count": 0 }, "root": endless("a") });
    for (map, cause) in [
        (json!({ "cuont": "n" }), "Did you mean `count`?"),
        (json!({ "count": "text" }), "the key `text` holds a string"),
        (json!({ "count": 3 }), "Give the name of one of this tree's keys"),
    ] {
        assert_has(&errors(json!({ "kind": "subtree", "tree": inner, "map": map })).concat(), cause);
    }
}

#[test]
fn a_tree_that_contains_itself_is_one_error_that_names_the_cycle() {
    for (inner, cycle) in [("a", "a contains b contains a"), ("b", "b contains b")] {
        let mut shelf = TestLibrary::default();
        let twice = |tree| task("sequence", json!({}), [(); 2].map(|()| json!({ "kind": "subtree", "tree": tree })));
        shelf.add("b", json!({}), twice(inner));
        let outer = shelf.add("a", json!({}), twice("b"));
        let findings = shelf.compile(&outer).findings;
        assert_eq!(findings.len(), 1);
        assert_has(&findings[0].message, &format!("this is a cycle: {cycle}."));
    }
}
