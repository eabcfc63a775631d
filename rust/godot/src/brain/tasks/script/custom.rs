//! The behavior of a custom task: it calls the script's methods on the agent's own copy.

use std::cell::OnceCell;
use std::rc::Rc;

use godot::classes::{ResourceLoader, Script};
use godot::prelude::*;
use wits_core::base::ids::NodeId;
use wits_core::decide::TaskDef;
use wits_core::decide::prelude::*;
use wits_core::decide::program::HiddenTest;

use super::awaiting::Phase;
use super::instance::Instance;
use super::overrides::Overrides;
use super::{Source, is_stored};
use crate::brain::tasks::coroutine;
use crate::brain::tree::{self, WitsTask};
use crate::values;

/// The fields of what is saved for a `_run` that has returned since the last think.
const DATA: &str = "data";
const SUCCEEDED: &str = "succeeded";

pub struct Custom {
    id: TaskId,
    script: Gd<Script>,
    source: Source,
    overrides: Overrides,
    /// The child of a script that has no method to run it with.
    only_child: Option<TaskId>,
    /// The places of the enabled children, and what every copy has as its `children`.
    places: Vec<usize>,
    children: OnceCell<Array<Option<Gd<WitsTask>>>>,
}

impl Custom {
    pub(super) fn new(b: &mut Builder, script: Gd<Script>, source: Source) -> Self {
        let (overrides, children) = (Overrides::of(b, &script), b.children());
        let is_passive = overrides.tick.is_none() && overrides.run.is_none();
        if is_passive && children.len() > 1 {
            let path = script.get_path();
            b.error(format!("{path} has no `_tick` to run its children. Give it one that calls `tick_child`."));
        }
        let only_child = children.first().copied().filter(|_| is_passive);
        let places = b.enabled_children();
        Self { id: b.id(), script, source, overrides, only_child, places, children: OnceCell::new() }
    }

    fn make_copy(&self, def: &TaskDef) -> Option<Gd<WitsTask>> {
        let mut copy = match &self.source {
            Source::Template(template) => WitsTask::childless_copy(template)?,
            Source::Exports(exports) => {
                let mut task = WitsTask::new_gd();
                task.set_script(&self.script);
                task.set("name", &def.name.to_variant());
                for (name, value) in exports.iter() {
                    values::assign(&mut task.clone().upcast(), &name.into(), &values::to_variant(value));
                }
                let is_shared = |value: &Value| matches!(value, Value::Array(_) | Value::Map(_) | Value::Foreign(_));
                if exports.iter().any(|export| is_shared(export.1)) { WitsTask::childless_copy(&task)? } else { task }
            }
        };
        if !self.places.is_empty() {
            let child = |&place: &usize| match &self.source {
                Source::Template(template) => template.bind().child(place),
                Source::Exports(_) => Some(tree::build_task(&def.children[place])),
            };
            let children =
                self.children.get_or_init(|| self.places.iter().map(child).collect::<Array<_>>().into_read_only());
            copy.bind_mut().show_children(children.clone());
        }
        Some(copy)
    }

    /// The agent's instance, which is made on first use.
    #[inline]
    fn instance(&self, cx: &mut Cx) -> Option<Rc<Instance>> {
        cx.scratch::<Rc<Instance>>(self.id).cloned().or_else(|| {
            let def = &cx.program[self.id].def;
            let copy = cx.script(|| self.make_copy(def))?;
            let instance = Rc::new(Instance::new(cx, self.id, copy, self.overrides.run.is_some()));
            cx.put_scratch(self.id, Box::new(instance.clone()));
            self.overrides.setup.iter().for_each(|setup| drop(instance.call(cx, setup, None)));
            Some(instance)
        })
    }

    /// Null when the call fails.
    fn call(&self, cx: &mut Cx, method: &StringName, argument: Option<&Variant>) -> Variant {
        self.instance(cx).map(|instance| instance.call(cx, method, argument)).unwrap_or_default()
    }

    fn call_tick(&self, cx: &mut Cx, instance: &Instance, tick: &StringName) -> Status {
        let is_from_limboai = self.overrides.is_from_limboai;
        let delta = if cx.is_fresh(self.id) && !is_from_limboai { 0.0 } else { cx.delta.seconds() };
        let result = instance.call_as_parent(cx, tick, Some(&delta.to_variant()));
        match result.try_to() {
            // LimboAI has these two the other way round.
            Ok(WitsTask::SUCCESS) if is_from_limboai => Status::Running,
            Ok(WitsTask::RUNNING) if is_from_limboai => Status::Success,
            Ok(WitsTask::SUCCESS) => Status::Success,
            Ok(WitsTask::FAILURE) => Status::Failure,
            Ok(WitsTask::RUNNING) => Status::Running,
            _ => {
                self.complain(cx, "_tick", &result, "SUCCESS, FAILURE or RUNNING");
                Status::Failure
            }
        }
    }

    fn ticks_every_frame(&self, cx: &mut Cx, instance: &Instance) -> bool {
        let Some(method) = &self.overrides.every_frame else { return false };
        let answer = instance.every_frame.get().unwrap_or_else(|| instance.call(cx, method, None).booleanize());
        instance.every_frame.set(Some(answer));
        answer
    }

    /// Ends `_run` for good, after `last_words`.
    fn stop_run(&self, cx: &mut Cx, last_words: impl FnOnce(&mut Cx)) {
        let instance = self.overrides.run.as_ref().and_then(|_| cx.scratch::<Rc<Instance>>(self.id).cloned());
        let Some(instance) = instance else { return last_words(cx) };
        let coroutine = instance.stop();
        last_words(cx);
        cx.script(|| instance.abandon(coroutine));
    }

    fn complain(&self, cx: &Cx, method: &str, result: &Variant, wanted: &str) {
        let path = self.script.get_path();
        cx.report(self.id, || match coroutine::state_in(result) {
            Some(_) => {
                format!("{method} of {path} cannot `await`, so the task fails. Write a `_run()`, and no `_tick`.")
            }
            None => format!("{method} of {path} returned {result}, so the task fails. Return {wanted}."),
        });
    }
}

impl Behavior for Custom {
    fn prepare(&self, cx: &mut Cx) {
        if self.overrides.setup.is_some() {
            self.instance(cx);
        }
    }

    fn admits(&self, cx: &mut Cx) -> bool {
        self.overrides.check.as_ref().is_none_or(|check| {
            let result = self.call(cx, check, None);
            result.try_to().inspect_err(|_| self.complain(cx, "_check", &result, "true or false")).unwrap_or(false)
        })
    }

    fn children_could_start(&self, cx: &mut Cx) -> bool {
        self.only_child.is_none_or(|child| cx.could_start(child))
    }

    fn is_test(&self) -> bool {
        let Overrides { enter, tick, run, exit, .. } = &self.overrides;
        [enter, tick, run, exit].iter().all(|method| method.is_none()) && self.places.is_empty()
    }

    fn hidden_test(&self) -> Option<HiddenTest> {
        self.overrides.hidden_test
    }

    fn enter(&self, cx: &mut Cx) {
        if self.overrides.enter.is_none() && self.overrides.every_frame.is_none() {
            return;
        }
        let Some(instance) = self.instance(cx) else { return };
        instance.every_frame.set(None);
        if let Some(enter) = &self.overrides.enter {
            self.overrides.run.iter().for_each(|_| instance.finish_own_abandoned(cx));
            instance.call_as_parent(cx, enter, None);
        }
    }

    fn reenter(&self, cx: &mut Cx) {
        self.enter(cx);
    }

    fn tick(&self, cx: &mut Cx) -> Status {
        let Some(method) = self.overrides.tick.as_ref().or(self.overrides.run.as_ref()) else {
            return self.only_child.map_or(Status::Success, |child| cx.tick(child));
        };
        let Some(instance) = self.instance(cx) else { return Status::Failure };
        let status =
            if instance.running.awaits { instance.run(cx, method) } else { self.call_tick(cx, &instance, method) };
        if status == Status::Running && self.ticks_every_frame(cx, &instance) {
            cx.wake_at(cx.now);
        }
        status
    }

    fn exit(&self, cx: &mut Cx, outcome: Status) {
        let aborted = outcome == Status::Running;
        self.stop_run(cx, |cx| {
            self.overrides.exit.iter().for_each(|exit| drop(self.call(cx, exit, Some(&aborted.to_variant()))));
        });
        wits_core::tasks::release_all(cx, self.id);
    }

    /// An array that holds the result of `_save`, or an empty one if the script has no `_save`. For a `_run` that has
    /// returned, a dictionary of that array and the result.
    fn save(&self, cx: &mut Cx) -> Option<Value> {
        let data: VarArray = self.overrides.save.iter().map(|save| self.call(cx, save, None)).collect();
        let data = values::to_value_for(NodeId::NONE, &data.to_variant());
        Some(match *cx.scratch::<Rc<Instance>>(self.id)?.phase.borrow() {
            Phase::Ended(status) => {
                Value::Map([(DATA, data), (SUCCEEDED, (status == Status::Success).into())].into_iter().collect())
            }
            _ => data,
        })
    }

    /// A `_run` that was awaiting starts again in the next tick.
    fn load(&self, cx: &mut Cx, saved: Value) {
        self.stop_run(cx, |_| {});
        let field = |name| saved.as_map().and_then(|fields| fields.get(name));
        if let Some(succeeded) = field(SUCCEEDED).filter(|_| self.overrides.run.is_some() && cx.is_running(self.id)) {
            self.instance(cx).map(|it| it.phase.replace(Phase::Ended(Status::succeed_if(succeeded.is_true()))));
        }
        let data = values::to_variant(field(DATA).unwrap_or(&saved)).try_to::<VarArray>().ok();
        if let Some((load, data)) = self.overrides.load.as_ref().zip(data.and_then(|data| data.front())) {
            self.call(cx, load, Some(&data));
        }
    }

    /// The script's path and its exports. A script with no file is identified by the MD5 of its source.
    fn script(&self) -> Option<(String, Map)> {
        let exports = match &self.source {
            Source::Exports(exports) => exports.clone(),
            Source::Template(template) => {
                let names = self.script.get_script_property_list().iter_shared().filter(is_stored).collect::<Vec<_>>();
                let names = names.iter().map(|info| info.at("name").to_string());
                names.map(|name| (name.clone(), values::to_value(&template.get(&name)))).collect()
            }
        };
        let path = Some(self.script.get_path().to_string()).filter(|path| !path.is_empty());
        Some((path.unwrap_or_else(|| self.script.get_source_code().md5_text().to_string()), exports))
    }

    fn script_id(&self) -> Option<String> {
        // A built-in script has no id of its own.
        let path = Some(self.script.get_path().to_string()).filter(|path| !path.is_empty() && !path.contains("::"))?;
        let id = ResourceLoader::singleton().get_resource_uid(path.as_str());
        (id >= 0).then(|| id.to_string())
    }
}
