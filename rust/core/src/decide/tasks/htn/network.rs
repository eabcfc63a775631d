//! Tasks and their methods, with names resolved.

use crate::decide::finding::suggest;
use crate::decide::prelude::*;
use crate::decide::tasks::plans::Domain;

const MOST_METHODS: usize = 1024;

const FIELDS: &[Param] = &[
    Param::text("task", "The name of the task that this is one way to do.").required(),
    Param::text("name", "What the debugger calls it."),
    Param::condition("condition", "Must be true when its first step would begin. It is tested only while planning."),
    Param::new("steps", Shape::Texts, "The names of actions and tasks, in order. With none, there is nothing to do."),
];

pub const PARAM: Param =
    Param::new("methods", Shape::Records(FIELDS), "The ways to do each task, the best first. It does the first task.");

/// A compound task, with its methods in order of preference. The first in a network is the root, which is planned.
pub struct Compound {
    pub name: String,
    pub methods: Vec<Method>,
}

/// One way to do a compound task: a precondition, and the steps to take.
pub struct Method {
    pub label: String,
    pub condition: Option<Expression>,
    pub steps: Vec<Step>,
}

/// A step of a method: the index of a primitive action, or of a compound task.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Step {
    Action(usize),
    Task(usize),
}

pub fn build(b: &mut Builder, domain: &Domain) -> Vec<Compound> {
    let records = b.value("methods");
    if !(1..=MOST_METHODS).contains(&records.items().len()) {
        b.error(format!("an `htn` takes from 1 to {MOST_METHODS} methods. Add to `methods`, or split it."));
        return Vec::new();
    }
    let actions: Vec<String> = domain.actions.iter().map(|it| b.program()[it.task].def.name.clone()).collect();
    let mut tasks: Vec<Compound> = Vec::new();
    for name in records.items().iter().filter_map(|record| record.as_map()?.get("task")?.as_text()) {
        if tasks.iter().all(|task| task.name != name) {
            tasks.push(Compound { name: name.into(), methods: Vec::new() });
        }
    }
    b.records("methods", |b| {
        let name = b.text("task");
        if actions.contains(&name) {
            b.error(format!("`{name}` is the name of an action too. Rename one."));
        }
        let steps = b.value("steps");
        let (disabled, steps): (Vec<&str>, Vec<&str>) =
            steps.items().iter().filter_map(Value::as_text).partition(|step| b.names_disabled(step));
        let steps = steps.into_iter().filter_map(|step| resolve(b, step, &actions, &tasks)).collect();
        let never = (!disabled.is_empty()).then(|| Expression::constant(false.into()));
        let condition = never.or(b.expression("condition"));
        let Some(task) = tasks.iter_mut().find(|task| task.name == name) else { return };
        let label = b.given("name").map_or_else(|| format!("{name}[{}]", task.methods.len()), Value::to_string);
        task.methods.push(Method { label, condition, steps });
    });
    check_ends(b, &tasks);
    check_use(b, &tasks, domain);
    tasks
}

fn resolve(b: &mut Builder, name: &str, actions: &[String], tasks: &[Compound]) -> Option<Step> {
    let action = actions.iter().position(|action| action == name).map(Step::Action);
    let step = action.or_else(|| tasks.iter().position(|task| task.name == name).map(Step::Task));
    if step.is_none() {
        let known = actions.iter().chain(tasks.iter().map(|task| &task.name)).map(String::as_str);
        b.error(format!("there is no action or task `{name}`. {}", suggest(name, known)));
    }
    step
}

/// Reports an error for a task that recurses for ever, whichever methods are taken.
fn check_ends(b: &mut Builder, tasks: &[Compound]) {
    let mut ends = vec![false; tasks.len()];
    let method_ends = |method: &Method, ends: &[bool]| {
        method.steps.iter().all(|&step| if let Step::Task(task) = step { ends[task] } else { true })
    };
    // From the back, since tasks are mostly written above those that they use.
    while let Some(next) =
        (0..tasks.len()).rfind(|&task| !ends[task] && tasks[task].methods.iter().any(|it| method_ends(it, &ends)))
    {
        ends[next] = true;
    }
    if let Some(endless) = ends.iter().rposition(|ends| !ends) {
        let name = &tasks[endless].name;
        b.error(format!("every method of `{name}` leads round in a circle. Add one whose steps come to an end."));
    }
}

fn check_use(b: &mut Builder, tasks: &[Compound], domain: &Domain) {
    let (mut used_tasks, mut used_actions) = (vec![false; tasks.len()], vec![false; domain.actions.len()]);
    let mut pending = Vec::from_iter(tasks.first().map(|_| Step::Task(0)));
    while let Some(step) = pending.pop() {
        match step {
            Step::Action(action) => used_actions[action] = true,
            Step::Task(task) if !std::mem::replace(&mut used_tasks[task], true) => {
                pending.extend(tasks[task].methods.iter().flat_map(|method| &method.steps));
            }
            Step::Task(_) => {}
        }
    }
    let planner = b.id();
    let tasks = tasks.iter().map(|task| (planner, task.name.clone())).zip(used_tasks);
    let actions = domain.actions.iter().map(|action| (action.task, b.program()[action.task].def.name.clone()));
    let unused: Vec<_> = tasks.chain(actions.zip(used_actions)).filter(|entry| !entry.1).collect();
    for ((place, name), _) in unused {
        b.warn_at(place, "unreachable", format!("the first task never leads to `{name}`. Make it a method's step."));
    }
}
