use wits_core::decide::json::read;
use wits_core::decide::prelude::{Status, Value};

use super::*;

#[track_caller]
fn assert_hold(conditions: &[&str]) {
    for condition in conditions {
        for (text, status) in
            [(condition.to_string(), Status::Success), (format!("not ({condition})"), Status::Failure)]
        {
            let mut rig = rig(check(&text));
            rig.send("hit", read(r#"{"amount": 3, "tags": ["fire"]}"#).unwrap());
            rig.think(2.0);
            assert_eq!(rig.status(), Some(status), "{text}");
        }
    }
}

#[test]
fn operators_bind_as_in_gdscript() {
    assert_hold(&[
        "1 + 2 * 3 == 7",
        "(1 + 2) * 3 == 9",
        "10 - 3 - 2 == 5",
        "12 / 3 / 2 == 2",
        "-2 ** 2 == -4",
        "2 ** 3 ** 2 == 64",
        "2 ** -1 == .5",
        "-7 % 3 == -1",
        "+n == -n",
        "true or false and false",
        "not 1 > 2",
        "!go && (on || go)",
        "not go and on",
        "(1 if go else 2 if on else 3) == 2",
        "1_000 == 1e3",
        "2e-1+1 == 1.2",
        "5 / 2 == 2.5",
    ]);
}

#[test]
fn strings_vectors_arrays_and_nodes_compare_and_combine() {
    assert_hold(&[
        "'a' + \"b\" == &\"ab\"",
        "'it\\'s' == \"it's\"",
        "'ell' in 'hello'",
        "2 in list",
        "4 not in list",
        "list == [1, 2, 3]",
        "[n, 1,] == [0, 1]",
        "list[0] == 1 and list[-1] == 3",
        "list[3] == null",
        "list[-4] == null",
        "place.x == 3 and place.z == 4",
        "2 * place - place / 1 == place",
        "-place + place == Vector3.ZERO",
        "Vector3.UP == Vector3(0, 1, 0)",
        "not who",
        "who == null",
    ]);
}

#[test]
fn functions_give_what_their_help_says() {
    assert_hold(&[
        "abs(-2) == 2",
        "sign(-3) == -1 and sign(0) == 0",
        "floor(1.7) == 1",
        "ceil(1.2) == 2",
        "round(2.5) == 3",
        "sqrt(9) == 3",
        "pow(2, 3) == 8",
        "min(1, 2) == 1",
        "max(1, 2) == 2",
        "clamp(5, 0, 1) == 1",
        "lerp(2, 4, 0.5) == 3",
        "abs(random(2, 5) - 3.5) <= 1.5",
        "length(place) == 5",
        "normalized(Vector3(0, 2, 0)).y == 1",
        "distance(place, Vector3.ZERO) == 5",
        "distance(who, place) == INF",
        "position(who) == Vector3.INF",
        "size(list) == 3",
        "size('né') == 2",
        "str(1.5) + str(on) == '1.5true'",
    ]);
}

#[test]
fn facts_read_the_clock_and_the_event() {
    assert_hold(&["self.time == 2", "event.name == 'hit'", "event.data.amount * 2 == 6", "'fire' in event.data.tags"]);
}

#[test]
fn untyped_data_of_the_wrong_type_and_division_by_zero_never_stop_a_think() {
    assert_hold(&[
        "event.data.nothing.deeper == null",
        "not event.data.tags > 1",
        "event.data + 1 == null",
        "1 / n == INF",
    ]);
}

#[test]
fn a_mistake_is_one_error_with_its_cause() {
    for (text, cause) in [
        ("n = 1", "Compare with `==`"),
        ("n <", "a value is missing at the end"),
        ("(n < 1", "`)` is missing"),
        ("n < 1 1", "`1` is out of place"),
        ("n", "gives a number. Make it give a bool"),
        ("n and go", "`and` takes a bool"),
        ("text < 3", "cannot compare a string with a number"),
        ("0 < n < 3", "cannot compare a bool with a number"),
        ("text + 1 == ''", "cannot join a string and a number"),
        ("text == 'open", "a string does not end"),
        ("n < 1.2.3", "is no number"),
        ("n ? 1", "`?` means nothing"),
        ("clmap(n, 0, 1) > 0", "Did you mean `clamp`?"),
        ("min(1) > 0", "Write `min(a, b)`"),
        ("abs(text) > 0", "is a string. Give it a number"),
        ("self.tiem > 0", "Did you mean `self.time`?"),
        ("place == Vector3.ZER0", "Did you mean `ZERO`?"),
        ("(who if on else who).health > 0", "`set` a key to the node"),
        ("(1 if go else 'a') == 1", "Make them alike"),
    ] {
        let errors = errors(check(text));
        assert_eq!(errors.len(), 1, "{text}");
        assert_has(&errors[0], cause);
    }
}

#[test]
fn a_number_parameter_is_kept_in_range_when_its_expression_is_not() {
    for (seconds, status) in [("n - 5", Status::Success), ("n / 0", Status::Running), ("INF", Status::Running)] {
        let mut rig = rig(json!({ "kind": "wait", "seconds": seconds }));
        rig.think(0.0);
        assert_eq!(rig.status(), Some(status), "{seconds}");
    }
}

#[test]
fn a_value_that_grows_in_every_think_is_stopped_with_one_error() {
    for (key, expression) in [("text", "text + text + 'x'"), ("list", "[list]"), ("list", "[list, list, list]")] {
        let mut rig = rig(json!({ "kind": "set", "key": key, "expression": expression }));
        (0..100).for_each(|_| _ = rig.think(0.1));
        assert_eq!((rig.status(), rig.host.errors.take().len()), (Some(Status::Failure), 1), "{expression}");
        assert_ne!(rig.get(key), Value::Null);
    }
}

#[test]
fn pixels_cells_and_the_maths_of_gdscript() {
    assert_hold(&[
        "400px == 12.5",
        "-1.5e1px == -15 / 32",
        "Vector2(64, 32) == Vector3(2, 0, 1)",
        "Vector2(64px, 32) == Vector2(Vector3(2, 0, 0).x, 1 * 32px)",
        "Vector2(64, 32).y == 32px",
        "Vector3(1, 2, 3).y == 2",
        "Vector2.UP * 16px == Vector2(0, -16)",
        "Vector2i(3, 4) + Vector2i.UP * 2 == -Vector2i(-7, -5) / 2",
        "Vector2i(3.9, 4).x == 3",
        "abs(sin(PI / 6) + cos(TAU / 6) + tan(atan(2)) - 3) < 1e-9",
        "atan2(1, 0) == deg_to_rad(90) and rad_to_deg(acos(-1)) == 180",
        "dot(Vector3(1, 2, 3), Vector3(4, 5, 6)) == 32 and cross(Vector3.RIGHT, Vector3.UP) == Vector3.BACK",
        "abs(angle(Vector2.DOWN) - PI / 2) < 1e-6 and abs(angle_to(Vector2.DOWN, Vector2.RIGHT) + PI / 2) < 1e-6",
        "length(rotated(Vector2.RIGHT, PI / 2) - Vector2.DOWN) < 1e-6",
        "direction_to(Vector2(0, 9), Vector2(0, 0)) == Vector2.UP",
        "[fposmod(-1, 3), wrapf(11, 2, 10), snapped(7, 5), move_toward(1, 9, 2), smoothstep(0, 2, 1)] == [2, 3, 5, 3, 0.5]",
    ]);
}
