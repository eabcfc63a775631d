//! Which methods a custom task's script has, and the warnings that its source gives cause for.

use godot::classes::Script;
use godot::prelude::*;
use wits_core::decide::prelude::*;
use wits_core::decide::program::HiddenTest;

/// Calls that break determinism, each group with its warning code and what to use instead.
const UNREPEATABLE: [(&[&str], &str, &str); 2] = [
    (
        &["randf", "randi", "randf_range", "randi_range", "randfn", "randomize", ".pick_random", ".shuffle"],
        "global_random",
        "Use brain.random_float() or brain.random_int().",
    ),
    (
        &[".get_ticks_msec", ".get_ticks_usec", ".get_unix_time_from_system", ".get_time_dict_from_system"],
        "wall_clock",
        "Add up the `delta` of `_tick`, or await brain.sleep().",
    ),
];

/// The names of the methods that a script overrides.
pub struct Overrides {
    pub setup: Option<StringName>,
    pub check: Option<StringName>,
    pub enter: Option<StringName>,
    pub tick: Option<StringName>,
    /// `tick` is the `_limbo_tick` of a script that the importer converted. It gives LimboAI's statuses, since those may
    /// come from any code of the game, and gets the frame's time in its first call too.
    pub is_from_limboai: bool,
    /// Never together with `tick`.
    pub run: Option<StringName>,
    pub exit: Option<StringName>,
    pub save: Option<StringName>,
    pub load: Option<StringName>,
    pub every_frame: Option<StringName>,
    pub hidden_test: Option<HiddenTest>,
}

impl Overrides {
    pub fn of(b: &mut Builder, script: &Gd<Script>) -> Self {
        let (path, source) = (script.get_path(), script.get_source_code().to_string());
        for (functions, warning, fix) in UNREPEATABLE {
            if let Some(function) = functions.iter().find(|function| calls(&source, function)) {
                let function = function.trim_start_matches('.');
                b.warn(warning, format!("{path} calls {function}(), so a run cannot be repeated from its seed. {fix}"));
            }
        }
        let methods = script.get_script_method_list();
        let find = |name: &str| methods.iter_shared().find(|info| info.at("name").to_string() == name);
        let overridden = |name: &str| find(name).map(|_| StringName::from(name));
        let [check, enter, tick, exit, save, load, every_frame] =
            ["_check", "_enter", "_tick", "_exit", "_save", "_load", "_ticks_every_frame"].map(overridden);
        let limbo_tick = overridden("_limbo_tick").filter(|_| tick.is_none());
        let (is_from_limboai, tick) = (limbo_tick.is_some(), tick.or(limbo_tick));
        let setup = overridden("_setup_task");
        let run = find("_run").filter(|info| tick.is_none() && !needs_arguments(info)).and(overridden("_run"));
        if save.is_some() != load.is_some() {
            b.warn("no_override", format!("{path} has only one of `_save` and `_load`. Give it both."));
        }
        let is_slip = |name: &&str| find(name).is_some() && find(&format!("_{name}")).is_none();
        let slip = ["tick", "check"].into_iter().find(is_slip);
        let is_idle = [&setup, &check, &enter, &tick, &run, &exit].iter().all(|method| method.is_none());
        let problem = match slip.or(Some("run").filter(|_| is_idle && is_slip(&"run"))) {
            Some(name) => Some(format!("has no `_{name}`, so the task succeeds at once. Name the method so.")),
            None if is_idle && find("_run").is_some() => {
                Some("has a `_run` with arguments, so the task succeeds at once. Write `_run()`.".into())
            }
            None if is_idle => Some("has no `_tick` or `_run`, so the task succeeds at once. Give it one.".into()),
            None if tick.is_some() && find("_run").is_some() && !calls_own(&source, "_run") => {
                Some("has both `_tick` and `_run`, so `_run` is never called. Remove one.".into())
            }
            None => None,
        };
        problem.into_iter().for_each(|problem| b.warn("no_override", format!("{path} {problem}")));
        let says = |word: &str| code_lines(&source).any(|code| code.contains(word));
        let may_fail = says("FAILURE") || (run.is_some() && says("return false"));
        let test = if says("RUNNING") || says("await ") || says("tick_child") {
            HiddenTest::Guard
        } else {
            HiddenTest::Condition
        };
        let hidden_test = (check.is_none() && may_fail).then_some(test);
        Self { setup, check, enter, tick, is_from_limboai, run, exit, save, load, every_frame, hidden_test }
    }
}

fn needs_arguments(method: &VarDictionary) -> bool {
    let count = |field: &str| method.at(field).to::<AnyArray>().len();
    count("args") > count("default_args")
}

/// Whether `source` names its own `method` anywhere but where it defines it.
fn calls_own(source: &str, method: &str) -> bool {
    code_lines(source).map(|code| code.matches(method).count()).sum::<usize>() != 1
}

fn code_lines(source: &str) -> impl Iterator<Item = &str> {
    source.lines().filter_map(|line| line.split('#').next())
}

/// Whether `source` calls `function`, outside comments. A name with no dot is the global function.
fn calls(source: &str, function: &str) -> bool {
    let call = format!("{function}(");
    code_lines(source).any(|code| {
        let is_part_of_a_name = |at: usize| code[..at].ends_with(|c: char| c.is_alphanumeric() || c == '_' || c == '.');
        code.match_indices(&call).any(|(at, _)| function.starts_with('.') || !is_part_of_a_name(at))
    })
}
