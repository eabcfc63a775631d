//! Tests of the editor's logic.

use serde_json::{Value as Json, json};

use super::spec::{Spec, Table};
use super::*;
use crate::base::value::Map;
use crate::decide::TaskDef;
use crate::tasks::CATALOG;
use crate::testing::{self, TestLibrary};

fn task(json: Json) -> TaskDef {
    (**testing::tree(json!({}), json).root.as_ref().unwrap()).clone()
}

fn keys() -> Map {
    testing::tree(json!({"age": 1, "mood": "calm", "max": 2}), json!({"kind": "check"})).blackboard.clone()
}

fn renamed(json: Json, from: &str) -> TaskDef {
    rename::key(&task(json), CATALOG, &keys(), from, "new")
}

#[test]
fn renaming_a_key_spares_strings_facts_functions_and_longer_names() {
    let condition = |text: &str, from| renamed(json!({"kind": "check", "condition": text}), from).condition;
    assert_eq!(
        condition(r#"age>target.age and page+age_2 == "age\"age" or 'age' in [age]"#, "age"),
        r#"new>target.age and page+age_2 == "age\"age" or 'age' in [new]"#
    );
    assert_eq!(condition("max (max, 1e5)", "max"), "max (new, 1e5)");
    assert_eq!(condition("target.visible and target", "target"), "target.visible and new");
    assert_eq!(condition("é + age + \"age", "age"), "é + new + \"age");
}

#[test]
fn renaming_a_key_reaches_records_actions_effects_and_maps() {
    let shapes: [fn(&str) -> Json; 4] = [
        |key| {
            json!({"kind": "state", "min_seconds": key, "transitions": [{"to": "age", "event": "age", "after": key}],
                "on_enter": [{"kind": "set", "key": key, "value": "age", "condition": key}]})
        },
        |key| json!({"kind": "action", "effects": {key: format!("{key} + 1"), "mood": "age"}}),
        |key| json!({"kind": "subtree", "tree": "age", "map": {"age": key}}),
        |key| json!({"kind": "random_selector", "weights": [1, key]}),
    ];
    for shape in shapes {
        assert_eq!(renamed(shape("age"), "age"), task(shape("new")));
        assert_eq!(rename::keys_used(&task(shape("age")), CATALOG, &keys())[0], "age");
    }
}

#[test]
fn renaming_a_state_follows_transitions_and_steps() {
    let shapes: [fn(&str) -> Json; 2] = [
        |name| json!({"kind": "machine", "transitions": [{"to": name, "event": "old"}, {"to": "older"}]}),
        |name| json!({"kind": "htn", "methods": [{"task": "live", "name": "old", "steps": ["eat", name]}]}),
    ];
    for shape in shapes {
        assert_eq!(rename::state(&task(shape("old")), CATALOG, "old", "new"), task(shape("new")));
    }
}

#[test]
fn a_task_fits_only_where_it_would_compile() {
    let fits = |parent, others, child| can_hold(CATALOG, parent, others, child);
    assert!(fits("", 0, "wait") && fits("machine", 3, "state") && fits("invert", 0, "nonsense"));
    assert!(!fits("", 1, "wait") && !fits("machine", 0, "wait") && !fits("sequence", 0, "state"));
    assert!(!fits("invert", 1, "wait") && !fits("wait", 0, "wait"));
}

#[test]
fn a_key_must_be_a_name_that_expressions_can_read() {
    assert!(["hp", "_höhe2"].iter().all(|name| key_name_problem(name).is_none()));
    assert!(["", "2x", "a b", "target", "not"].iter().all(|name| key_name_problem(name).is_some()));
}

#[test]
fn completion_offers_keys_then_facts_and_nothing_in_a_string() {
    assert_eq!(
        ["1 + target.vi", "x == \"ag", "1.5", "a + "].map(complete::word_before),
        [Some("target.vi"), None, None, Some("")]
    );
    let texts = |word| complete::suggestions(word, &keys(), CATALOG).into_iter().map(|it| it.text).collect::<Vec<_>>();
    assert_eq!(texts("ag")[0], "age");
    assert!(texts("ag").contains(&"target.age".into()));
    assert_eq!(texts("target.visib"), ["target.visible"]);
}

#[test]
fn highlighting_tells_keys_facts_functions_and_what_is_unknown() {
    let classes = |text: &str| {
        let word =
            |span: &highlight::Span| text.chars().take(span.columns.end).skip(span.columns.start).collect::<String>();
        let spans = highlight::spans(text, &keys(), CATALOG);
        spans.iter().map(|span| format!("{} {:?}", word(span), span.class)).collect::<Vec<_>>().join("; ")
    };
    assert_eq!(
        classes("max(max, 1.5)\nif not (größe) else 'é age'"),
        "max Name(Function); max Name(Key); 1.5 Number; if Name(Word); not Name(Word); größe UnknownKey; \
         else Name(Word); 'é age' Text"
    );
    assert_eq!(
        classes("target.position.x + target.nope + nope(Vector3.UP, body.health) + \"open"),
        "target.position Name(Fact); target.nope Unknown; nope Unknown; Vector3.UP Name(Word); \
         body.health Name(Fact); \"open Text"
    );
}

#[test]
fn a_plot_follows_the_response() {
    let plot = |mut json: Json| {
        json["kind"] = "check".into();
        plot::response(&task(json).params, &mut TestLibrary::default(), 3)
    };
    assert_eq!(plot(json!({})), [0.0, 0.5, 1.0]);
    assert_eq!(plot(json!({"response": "power", "exponent": "age"})), [0.0, 0.25, 1.0]);
    assert_eq!(plot(json!({"response": "step", "midpoint": 0.6})), [0.0, 0.0, 1.0]);
}

#[test]
fn a_summary_gives_the_condition_and_the_parameters_with_units() {
    let summary = |json| words::summary(&task(json), CATALOG);
    assert_eq!(summary(json!({"kind": "wait", "condition": "a", "seconds": 2})), "if a  ·  seconds: 2 s");
    assert_eq!(words::one_line(&summary(json!({"kind": "check", "condition": "a\n  and b"}))), "if a and b");
    assert_eq!(summary(json!({"kind": "state", "transitions": [{"to": "a"}, {"to": "b"}, {"to": "a"}]})), "→ a, b");
}

#[test]
fn names_and_barks_stay_text_in_a_spec() {
    let hostile = "x\"]) --> <img src=y>\n```\n# [a](b) | %%{init}%% `";
    let state = json!({"kind": "state", "name": hostile, "comment": hostile,
        "transitions": [{"to": hostile, "event": hostile}], "children": [{"kind": "bark", "line": hostile}]});
    let tree = testing::tree(json!({}), json!({"kind": "machine", "children": [state]}));
    let program = TestLibrary::default().compile(&tree);
    let tuning = vec![Table { title: hostile.into(), rows: vec![(hostile.into(), hostile.into())] }];
    let spec =
        Spec { name: hostile.into(), senses: vec![], tree: Some(&program), tuning, warnings: vec![hostile.into()] };
    let text = spec.write(CATALOG);

    let span = format!("```` {} ````", hostile.replace('\n', "\\n"));
    assert!(text.contains(&format!("- In {span}: {span}\n")), "{text}");
    let outside_spans = text.replace(&span, "").replace(&span[5..], "");
    assert!(!["<img", "[a]", "%%", "x\""].iter().any(|markup| outside_spans.contains(markup)), "{text}");
    assert_eq!(text.lines().filter(|line| line.starts_with("```")).count(), 4);
    assert_eq!(text.lines().filter(|line| line.starts_with("# ")).count(), 1);
    assert!(text.lines().filter(|line| line.starts_with('|')).all(|line| line.matches('|').count() == 3));
}
