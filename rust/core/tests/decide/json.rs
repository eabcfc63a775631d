use wits_core::decide::json::{read_tree, write_tree};
use wits_core::testing::TestLibrary;

use super::*;

const ODD: &str = r#"{
  "wits": 1,
  "$schema": "tree.schema.json",
  "author": { "z": 1, "a": [null] },
  "blackboard": { "z": 0.1, "big": 9007199254740993, "far": { "number": "inf" }, "at": { "vector": [0.1, -2.0, 1e20] } },
  "shared_keys": ["z"],
  "root": { "kind": "from_the_future", "name": "né \"x\"", "comment": "a\nb", "condition": "z <", "speed": 3.0,
    "children": [{ "kind": "wait", "seconds": 2, "mood": { "deep": [1, 2.5, "three"] } }] }
}"#;

#[test]
fn a_round_trip_loses_nothing_not_even_unknown_kinds_and_parameters() {
    let tree = read_tree(ODD).unwrap();
    let written = write_tree(&tree);
    assert_eq!(read_tree(&written).unwrap(), tree);
    let plain = |text: &str| serde_json::from_str::<Json>(text).unwrap().to_string();
    assert_eq!(plain(&written), plain(ODD), "with the same order and the same kinds of number");
    assert!(!TestLibrary::default().compile(&tree.into()).runs);
}

#[test]
fn json_as_editors_save_it_gives_the_same_tree() {
    let versions = [format!("\u{feff}{ODD}"), ODD.replace('\n', "\r\n"), ODD.replace("  ", "\t") + "\n\n"];
    for text in versions.into_iter().chain([ODD.replace("\"wits\": 1", "\"wits\": 1.0")]) {
        assert_eq!(read_tree(&text), read_tree(ODD));
    }
}

#[test]
fn broken_json_gets_its_line_and_column_in_characters() {
    for (text, place, hint) in [
        ("{\r\n  \"wits\": 1\r\n  \"root\": null }", "line 3 column 3", "expected `,`"),
        ("\u{feff}{ \"éé\": ?}", "line 1 column 9", "expected value"),
        ("{ \"wits\": 1,\n}", "line 2 column 1", "trailing comma"),
        ("{\n // why\n}", "line 2 column 2", "JSON has no comments"),
        ("{ “wits”: 1 }", "line 1 column 3", "straight double quotes"),
        ("{ \"wits\": 1, \"wits\": 1 }", "line 1 column", "\"wits\" is given twice"),
        ("{ \"wits\": 1 } x", "line 1 column 15", "trailing characters"),
        ("[Infinity]", "line 1 column 2", r#"write {"number": "inf"}"#),
        ("", "line 1 column 1", "ends too early"),
    ] {
        let error = read_tree(text).unwrap_err();
        assert_has(&error, place);
        assert_has(&error, hint);
    }
}

#[test]
fn json_that_is_no_tree_says_what_is_wrong_and_where() {
    for (text, cause) in [
        ("[]", "this is an array"),
        ("{}", "does not give a format version"),
        (r#"{"wits": 2}"#, "Update the addon"),
        (r#"{"wits": 1, "blackboard": []}"#, "\"blackboard\" of the tree holds an array"),
        (r#"{"wits": 1, "root": {"children": [{}, 3]}}"#, "root.children[1] is a number"),
        (r#"{"wits": 1, "root": {"name": 3}}"#, "\"name\" of root holds a number"),
    ] {
        assert_has(&read_tree(text).unwrap_err(), cause);
    }
}
