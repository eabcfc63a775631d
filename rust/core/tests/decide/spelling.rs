//! An expression means what it means in GDScript, or is refused with the cure.

use wits_core::decide::json;

use super::*;

#[test]
fn escapes_are_read_as_in_gdscript() {
    for (written, meant) in [
        (r#""caf\u00e9""#, "café"),
        (r"'\U01F600 \ud83d\ude00'", "😀 😀"),
        (r#""\a\b\f\n\r\t\v\\\"\'""#, "\x07\x08\x0c\n\r\t\x0b\\\"'"),
        ("&'a\\\nb' + \\\n 'c'", "abc"),
    ] {
        let mut rig = rig(json!({ "kind": "set", "key": "text", "expression": written }));
        rig.think(0.1);
        assert_eq!(rig.get("text"), meant.into(), "{written}");
    }
}

#[test]
fn a_habit_from_elsewhere_gets_the_cure() {
    for (written, cure) in [
        ("on == True", "Write `true`"),
        ("who == None", "Write `null`"),
        ("on AND go", "Write `and`"),
        ("randf_range(1, 2) > 1", "random(low, high)"),
        ("absf(n) > 1", "`abs(x)`"),
        ("list.size() > 1", "`size("),
        ("body.is_on_floor()", "`call` task"),
        ("(on ? 1 : 2) > 1", "a if test else b"),
        ("n ≥ 1", "`>=`"),
        ("n > −1", "`-`"),
        ("text == “a”", "straight quotes"),
        ("on # always", "task's `comment`"),
        ("on // always", "task's `comment`"),
        (r"text == '\d'", r"Write `\\` for a backslash"),
        (r"text == '\u12'", "four hex digits"),
        (r"text == '\ud83d'", "four hex digits"),
    ] {
        assert_has(&errors(check(written)).concat(), cure);
    }
}

#[test]
fn a_constant_expression_is_held_to_the_limits_of_a_number() {
    let findings = |root| program(keys(), root).findings.iter().map(ToString::to_string).collect::<String>();
    for seconds in ["-3", "1 - 4", "-(3)", "0 / 0", "-64px"] {
        assert_has(&findings(json!({ "kind": "wait", "seconds": seconds })), "`seconds` cannot be");
    }
    assert_has(&findings(task("chance", json!({ "probability": "50" }), [endless("a")])), "from 0 to 1");
    assert_has(&findings(task("random_selector", json!({ "weights": ["-1"] }), [endless("a")])), "weight");
    for seconds in ["3", "4 - 1", "INF", "n - 4"] {
        assert_eq!(findings(json!({ "kind": "wait", "seconds": seconds })), "");
    }
}

#[test]
fn text_that_was_utf_16_says_so() {
    for text in ["\u{fffd}\u{fffd}{", "{", "{\0\"\0w\0"] {
        assert_has(&json::read_tree(text).unwrap_err(), "save it as UTF-8");
    }
}
