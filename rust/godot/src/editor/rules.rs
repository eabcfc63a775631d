//! `WitsEditorRules`, through which the editor's GDScript views call core's validation, renaming and completion.

use godot::classes::{NavigationRegion3D, Script};
use godot::prelude::*;
use wits_core::base::value::Value;
use wits_core::decide::TaskDef;
use wits_core::decide::edit::highlight::{self, Class};
use wits_core::decide::edit::{self, complete, plot, rename, words};
use wits_core::decide::finding::Finding;
use wits_core::recorder::walls;

use super::cover;
use super::kinds::{self, record};
use crate::brain::AIBrain;
use crate::brain::tasks::{self, CATALOG};
use crate::brain::tree::{BehaviorTreeResource, Resources, WitsTask};
use crate::grid::WitsGrid;
use crate::motion::preview;
use crate::values::{to_map, to_value, to_variant};

/// The rules behind the editor's views. It is internal, so it has no help page and no script can name it: the addon's
/// own scripts reach it through `editor/rules.gd`.
#[derive(GodotClass)]
#[class(base = RefCounted, no_init, internal)]
struct WitsEditorRules;

#[godot_api]
impl WitsEditorRules {
    /// Every task kind, with its parameters.
    #[func]
    fn get_kinds() -> VarArray {
        list(CATALOG.kinds().map(kinds::describe))
    }

    /// Whether a task of the kind `parent`, with `others` children, can take a `child`. An empty `parent` is the tree.
    #[func]
    fn can_hold(parent: String, others: i64, child: String) -> bool {
        edit::can_hold(CATALOG, &parent, others.max(0) as usize, &child)
    }

    /// As `BehaviorTreeResource.validate`, with each task's `address`: its child indices, each after a slash. That is
    /// `null` for the tree as a whole.
    #[func]
    fn get_findings(tree: Gd<BehaviorTreeResource>) -> VarArray {
        let address = |steps: &Vec<usize>| Value::text(steps.iter().map(|step| format!("/{step}")).collect::<String>());
        let entry = |finding: &Finding| {
            record([
                ("is_error", finding.is_error().into()),
                ("path", finding.path.as_str().into()),
                ("address", finding.address.as_ref().map_or(Value::Null, address)),
                ("message", finding.message.as_str().into()),
            ])
        };
        list(BehaviorTreeResource::compile(&tree).0.findings.iter().map(entry))
    }

    /// The unit of each key, going by the parameters that it is used for. Most have none.
    #[func]
    fn get_key_units(tree: Gd<BehaviorTreeResource>) -> VarDictionary {
        let program = BehaviorTreeResource::compile(&tree).0;
        let unit = |name: &str| Some(program[program.public_key(name).ok()?].unit);
        program.keys.iter().filter_map(|key| Some((key.name.to_variant(), unit(&key.name)?.to_variant()))).collect()
    }

    /// A task's condition and parameters, in one line.
    #[func]
    fn get_summary(task: Gd<WitsTask>) -> String {
        words::one_line(&words::summary(&read(&task), CATALOG))
    }

    /// When a transition fires, in a few words.
    #[func]
    fn get_trigger(transition: AnyDictionary) -> String {
        words::one_line(&words::trigger(&to_map(&transition)))
    }

    /// The type of a key that has this default.
    #[func]
    fn get_key_type(value: Variant) -> String {
        to_value(&value).type_of().name().into()
    }

    /// Why a key cannot have this name, or an empty string.
    #[func]
    fn get_key_name_problem(name: String) -> String {
        edit::key_name_problem(&name).unwrap_or_default()
    }

    /// The keys that one task reads or writes.
    #[func]
    fn get_keys_used(task: Gd<WitsTask>, blackboard: AnyDictionary) -> PackedStringArray {
        rename::keys_used(&read(&task), CATALOG, &to_map(&blackboard)).iter().map(GString::from).collect()
    }

    /// Changes one task's uses of a key. `blackboard` still has it as `from`.
    #[func]
    fn rename_key(task: Gd<WitsTask>, blackboard: AnyDictionary, from: String, to: String) {
        rewrite(task, |def| rename::key(def, CATALOG, &to_map(&blackboard), &from, &to));
    }

    /// Changes one task's uses of the name of a state or an action.
    #[func]
    fn rename_state(task: Gd<WitsTask>, from: String, to: String) {
        rewrite(task, |def| rename::state(def, CATALOG, &from, &to));
    }

    /// What may complete `typed`, the part of an expression before the caret. Each has its `text`, the `word` that this
    /// replaces, its `source` and its `help`.
    #[func]
    fn complete(typed: String, blackboard: AnyDictionary) -> VarArray {
        let Some(word) = complete::word_before(&typed) else { return VarArray::new() };
        list(complete::suggestions(word, &to_map(&blackboard), CATALOG).into_iter().map(|it| {
            let source = Value::text(format!("{:?}", it.source));
            record([
                ("text", Value::text(it.text)),
                ("word", word.into()),
                ("source", source),
                ("help", Value::text(it.help)),
            ])
        }))
    }

    /// The colored stretches of an expression. Each has its `start` and `end` columns, its `help`, and a `class`: a
    /// `source` as in `complete`, `Number`, `Text`, `UnknownKey` or `Unknown`.
    #[func]
    fn highlight(text: String, blackboard: AnyDictionary) -> VarArray {
        list(highlight::spans(&text, &to_map(&blackboard), CATALOG).into_iter().map(|span| {
            let class = match span.class {
                Class::Name(source) => format!("{source:?}"),
                other => format!("{other:?}"),
            };
            record([
                ("start", Value::Int(span.columns.start as i64)),
                ("end", Value::Int(span.columns.end as i64)),
                ("class", Value::text(class)),
                ("help", Value::text(span.help)),
            ])
        }))
    }

    /// Whether a custom task's script does not compile.
    #[func]
    fn has_errors(script: Gd<Script>) -> bool {
        tasks::has_errors(&script)
    }

    /// The boxes, arrows and labels of a machine's graph: see `graph::lay_out`.
    #[func]
    fn lay_out(states: Array<Rect2>, ends: PackedInt32Array, labels: PackedVector2Array) -> VarDictionary {
        super::graph::lay_out(&states, ends.as_slice(), labels.as_slice())
    }

    /// The cover that agents would find on a baked region, among the `nodes` of its scene. Each point has its
    /// `position`, the direction `facing` its obstacle, and `high`.
    #[func]
    fn find_cover(region: Gd<NavigationRegion3D>, nodes: Array<Gd<Node>>) -> VarArray {
        let points = cover::on(&region, &nodes).unwrap_or_default().into_iter();
        list(points.map(|it| {
            record([("position", it.position.into()), ("facing", it.facing.into()), ("high", it.high.into())])
        }))
    }

    /// The jumps, air space or turning circle of a 3D brain, among the `regions` of its scene. Empty for any other.
    #[func]
    fn preview_locomotion(brain: Gd<AIBrain>, regions: Array<Gd<NavigationRegion3D>>) -> VarDictionary {
        let body =
            brain.get_parent().and_then(|body| body.try_cast::<Node3D>().ok()).filter(|body| body.is_inside_tree());
        body.and_then(|body| preview::of(&body, &brain.bind().locomotion_choice(), &regions)).unwrap_or_default()
    }

    /// Pairs of ends, in the grid's units: the lines between its open and solid cells. Hexagons are drawn as rhombuses.
    #[func]
    fn find_walls(grid: Gd<WitsGrid>) -> PackedVector2Array {
        let (layout, corners) = (grid.bind().layout(), walls(&grid.bind().grid).into_iter().flatten());
        corners.map(|corner| Vector2::from_array(layout.point(corner.as_vec2() - 0.5).to_array())).collect()
    }

    /// A consideration's scores at `count` even steps across its input.
    #[func]
    fn plot(consideration: AnyDictionary, count: i64) -> PackedFloat32Array {
        plot::response(&to_map(&consideration), &mut Resources::default(), count.max(0) as usize).into_iter().collect()
    }
}

fn list(items: impl Iterator<Item = Value>) -> VarArray {
    items.map(|item| to_variant(&item)).collect()
}

/// One task, without its children.
fn read(task: &Gd<WitsTask>) -> TaskDef {
    let [kind, condition] = ["kind", "condition"].map(|property| task.get(property).to_string());
    TaskDef { kind, condition, params: to_map(&task.get("params").to::<AnyDictionary>()), ..TaskDef::default() }
}

/// Applies `change` to a task. Only changed fields are written back, so that the others keep their engine types.
fn rewrite(mut task: Gd<WitsTask>, change: impl FnOnce(&TaskDef) -> TaskDef) {
    let old = read(&task);
    let new = change(&old);
    if new.condition != old.condition {
        task.set("condition", &new.condition.to_variant());
    }
    for (name, value) in new.params.iter().filter(|(name, value)| old.params.get(name) != Some(value)) {
        task.set(&format!("params/{name}"), &to_variant(value));
    }
}
