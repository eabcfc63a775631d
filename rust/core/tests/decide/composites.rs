use wits_core::decide::prelude::Status::{Failure, Running, Success};

use super::*;

fn reactive<const COUNT: usize>(kind: &str, children: [Json; COUNT]) -> Rig {
    rig(task(kind, json!({ "reactive": true }), children))
}

#[test]
fn a_sequence_chains_instant_children_and_resumes_at_the_running_one() {
    let mut rig = rig(task("sequence", json!({}), [ends("a", 0, true), ends("b", 1, true), ends("c", 0, true)]));
    assert_eq!(rig.think(0.1), "+a a -a +b b");
    assert_eq!((rig.think(0.1).as_str(), rig.status()), ("b -b +c c -c", Some(Success)));
}

#[test]
fn a_sequence_fails_at_its_first_failure() {
    let mut rig = rig(task("sequence", json!({}), [ends("a", 0, false), endless("b")]));
    assert_eq!((rig.think(0.1).as_str(), rig.status()), ("+a a -a", Some(Failure)));
}

#[test]
fn only_a_reactive_sequence_tests_its_earlier_checks_again() {
    for (reactive, log) in [(true, "!b"), (false, "b")] {
        let children = [ends("a", 0, true), task("invert", json!({}), [check("go")]), endless("b")];
        let mut rig = rig(task("sequence", json!({ "reactive": reactive }), children));
        rig.think(0.1);
        assert_eq!(rig.think(0.1), "b");
        rig.set("go", true);
        assert_eq!(rig.think(0.1), log);
    }
}

#[test]
fn a_selector_ends_at_its_first_success_or_after_all_failed() {
    let mut rig = rig(task("selector", json!({}), [ends("a", 0, false), ends("b", 0, "on"), ends("c", 0, false)]));
    assert_eq!((rig.think(0.1).as_str(), rig.status()), ("+a a -a +b b -b", Some(Success)));
    rig.set("on", false);
    assert_eq!((rig.think(0.1).as_str(), rig.status()), ("+a a -a +b b -b +c c -c", Some(Failure)));
}

#[test]
fn a_reactive_selector_aborts_the_running_child_once_before_the_earlier_one_enters() {
    for first in [when("go", endless("a")), task("sequence", json!({}), [check("on"), check("go"), endless("a")])] {
        let mut rig = reactive("selector", [first, endless("b")]);
        assert_eq!([rig.think(0.1), rig.think(0.1)], ["+b b", "b"]);
        rig.set("go", true);
        assert_eq!([rig.think(0.1), rig.think(0.1)], ["!b +a a", "a"]);
    }
}

#[test]
fn a_child_that_interrupts_and_fails_at_once_waits_until_its_tests_were_false() {
    let mut rig = reactive("selector", [when("go", ends("a", 0, false)), endless("b")]);
    rig.think(0.1);
    for _ in 0..2 {
        rig.set("go", true);
        assert_eq!([rig.think(0.1), rig.think(0.1)], ["!b +a a -a +b b", "b"]);
        rig.set("go", false);
        assert_eq!(rig.think(0.1), "b");
    }
}

#[test]
fn a_child_interrupts_when_its_cooldown_is_over() {
    let mut rig = reactive("selector", [task("cooldown", json!({ "seconds": 1 }), [ends("a", 0, true)]), endless("b")]);
    assert_eq!([0.0, 0.5, 0.4, 0.1].map(|delta| rig.think(delta)), ["+a a -a", "+b b", "b", "!b +a a -a"]);
}

#[test]
fn in_a_plain_selector_only_an_interrupt_aborts_lower_priorities() {
    let urgent = task("interrupt", json!({}), [when("n > 0", endless("b"))]);
    let mut rig = rig(task("selector", json!({}), [when("go", endless("a")), urgent, endless("c")]));
    rig.think(0.1);
    rig.set("go", true);
    assert_eq!(rig.think(0.1), "c");
    rig.reasons();
    rig.set("n", 1.0);
    assert_eq!([rig.think(0.1), rig.think(0.1)], ["!c +b b", "b"]);
    assert_eq!(rig.reasons(), ["interrupt interrupts c"]);
}

#[test]
fn a_parallel_ends_as_soon_as_its_result_is_certain_and_aborts_the_rest_once() {
    for (succeed, result, status) in [("all", false, Failure), ("any", true, Success)] {
        let mut rig = rig(task("parallel", json!({ "succeed": succeed }), [endless("a"), ends("b", 1, result)]));
        assert_eq!([rig.think(0.1), rig.think(0.1)], ["+a a +b b", "a b -b !a"]);
        assert_eq!(rig.status(), Some(status));
    }
}

#[test]
fn a_child_of_a_parallel_that_has_ended_stays_ended() {
    for (succeed, result, status) in [("all", true, Success), ("any", false, Failure)] {
        let children = [ends("a", 0, result), ends("b", 2, result)];
        let mut rig = rig(task("parallel", json!({ "succeed": succeed }), children));
        assert_eq!([rig.think(0.1), rig.think(0.1)], ["+a a -a +b b", "b"]);
        assert_eq!(rig.status(), Some(Running));
        assert_eq!((rig.think(0.1).as_str(), rig.status()), ("b -b", Some(status)));
        assert_eq!(rig.think(0.1), "+a a -a +b b");
    }
}

/// The probes that each of `thinks` thinks entered, as one word for each think.
fn orders(kind: &str, fields: Json, result: bool, seed: u64, thinks: usize) -> Vec<String> {
    let root = task(kind, fields, ["a", "b", "c"].map(|name| ends(name, 0, result)));
    let mut rig = Rig::of(program(keys(), root), seed);
    (0..thinks).map(|_| rig.think(0.1).split(' ').filter_map(|word| word.strip_prefix('+')).collect()).collect()
}

#[test]
fn random_composites_try_each_child_once_in_every_order_equally_often() {
    for (kind, result) in [("random_selector", false), ("random_sequence", true)] {
        let orders = orders(kind, json!({}), result, 1, 3000);
        let counts =
            ["abc", "acb", "bac", "bca", "cab", "cba"].map(|it| orders.iter().filter(|order| *order == it).count());
        assert_eq!(counts.iter().sum::<usize>(), 3000);
        assert!(counts.iter().all(|count| (420..580).contains(count)), "{counts:?}");
    }
}

#[test]
fn weights_set_the_shares_and_zero_leaves_a_child_out() {
    let picks = orders("random_selector", json!({ "weights": [1, "size(list)", 0] }), true, 2, 4000);
    let counts = ["a", "b", "c"].map(|it| picks.iter().filter(|pick| *pick == it).count());
    assert!((900..1100).contains(&counts[0]) && counts[0] + counts[1] == 4000, "{counts:?}");
    assert_eq!(orders("random_selector", json!({ "weights": [0, "n", "n - 1"] }), true, 2, 1), [""]);
}

#[test]
fn avoid_repeat_picks_the_last_child_only_when_no_other_is_left() {
    let picks = orders("random_selector", json!({ "avoid_repeat": true }), true, 3, 200);
    assert!(picks.windows(2).all(|pair| pair[0] != pair[1]));
    let alone = json!({ "avoid_repeat": true, "weights": [0, 1, 0] });
    assert_eq!(orders("random_selector", alone, true, 3, 2), ["b", "b"]);
}

#[test]
fn the_seed_alone_fixes_the_random_picks() {
    let picks = |seed| orders("random_selector", json!({}), true, seed, 30);
    assert_eq!(picks(7), picks(7));
    assert_ne!(picks(7), picks(8));
}

#[test]
fn a_random_selector_stays_with_its_running_child() {
    let mut rig = rig(task("random_selector", json!({}), [endless("a"), endless("b"), endless("c")]));
    let name = rig.think(0.1).split_off(3);
    (0..20).for_each(|_| assert_eq!(rig.think(0.1), name));
}
