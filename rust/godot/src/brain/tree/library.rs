//! Reading resources into core's description of a tree.

use std::collections::BTreeMap;
use std::rc::Rc;

use godot::classes::{Curve, ResourceLoader};
use godot::prelude::*;
use wits_core::base::value::{Foreign, Map, Value};
use wits_core::decide::compile::{Library, too_deep, too_many_tasks};
use wits_core::decide::def::{FORMAT_VERSION, MOST_DEPTH, MOST_TASKS, too_new};
use wits_core::decide::finding::Finding;
use wits_core::decide::{TaskDef, TreeDef};

use super::resource::EXTRA_FIELDS;
use super::{BehaviorTreeResource, Revision, WitsQuery, WitsTask};
use crate::brain::tasks::SCRIPT_KIND;
use crate::resources::missing;
use crate::values::{foreign_object, to_map, to_value};

/// The resource that a parameter holds, or names by its path. An error is the cause and the fix.
pub fn load<T: Inherits<Resource>>(reference: &Value) -> Result<Gd<T>, String> {
    let class = T::class_id();
    if let Some(path) = foreign_object::<Resource>(reference).and_then(|it| missing::path_of(&it.to_variant())) {
        return Err(missing::problem(&path));
    }
    let resource = match reference.as_text() {
        Some(path) => load_file(path)?,
        None => {
            foreign_object(reference).ok_or_else(|| format!("{} is no {class}. Give it one.", reference.describe()))?
        }
    };
    resource.try_cast().map_err(|other| {
        let found = if other.is_built_in() { "this".into() } else { other.get_path().to_string() };
        let fix = if other.is_class("JSON") && class == BehaviorTreeResource::class_id() {
            "Import it in the tree editor, save it as a .tres and name that file, or write the subtree in place.".into()
        } else {
            format!("Give it a {class}.")
        };
        format!("{found} is a {}. {fix}", other.get_class())
    })
}

fn load_file(path: &str) -> Result<Gd<Resource>, String> {
    let mut loader = ResourceLoader::singleton();
    if !loader.exists(path) {
        return Err(format!("there is no file {path}. Correct the path."));
    }
    let fix = "Mend that file, and save it as UTF-8 with no byte order mark.";
    loader.load(path).ok_or_else(|| format!("{path} does not load. {fix}"))
}

/// The compiler's `Library`: it loads the subtrees, queries and curves of one compilation, and records them as sources.
#[derive(Default)]
pub struct Resources {
    /// The trees read so far. Each resource is kept alive, since loading it again would give it another instance id.
    trees: BTreeMap<InstanceId, (Gd<BehaviorTreeResource>, Rc<TreeDef>)>,
    pub sources: Sources,
}

/// The resources that a program was compiled from, with their versions at that time. It detects a stale program.
#[derive(Default)]
pub struct Sources {
    revisions: Vec<(Revision, u32)>,
    /// A `Curve` has no revision counter, so a hash of its points and limits is compared.
    curves: Vec<(Gd<Curve>, u32)>,
}

impl Sources {
    pub fn are_unchanged(&self) -> bool {
        self.revisions.iter().all(|(revision, then)| revision.get() == *then)
            && self.curves.iter().all(|(curve, then)| fingerprint(curve) == *then)
    }
}

fn fingerprint(curve: &Gd<Curve>) -> u32 {
    curve.get("_data").hash_u32() ^ curve.get("_limits").hash_u32()
}

impl Resources {
    /// Converts a tree resource to a `TreeDef`. Fails on a newer format, a cycle, or a tree that is too deep or large.
    pub fn describe(&mut self, resource: &Gd<BehaviorTreeResource>) -> Result<Rc<TreeDef>, Finding> {
        if let Some(known) = self.trees.get(&resource.instance_id()) {
            return Ok(known.1.clone());
        }
        let tree = resource.bind();
        self.note(&tree.revision);
        if tree.loaded_version > FORMAT_VERSION {
            return Err(Finding::of_tree("root", too_new(tree.loaded_version as f64)));
        }
        let extra = resource.has_meta(EXTRA_FIELDS).then(|| resource.get_meta(EXTRA_FIELDS));
        let extra = extra.and_then(|extra| extra.try_to::<VarDictionary>().ok());
        let mut walk = Walk { resources: self, above: Vec::new(), count: 0 };
        let def = Rc::new(TreeDef {
            label: tree.label(),
            blackboard: to_map(&tree.blackboard),
            key_details: tree.details(),
            shared_keys: tree.shared_keys.as_slice().iter().map(GString::to_string).collect(),
            is_2d: tree.is_2d,
            root: tree.root.as_ref().map(|root| walk.task(root)).transpose()?,
            extra: extra.map(|extra| to_map(&extra)).unwrap_or_default(),
        });
        self.trees.insert(resource.instance_id(), (resource.clone(), def.clone()));
        Ok(def)
    }

    fn note(&mut self, revision: &Revision) {
        self.sources.revisions.push((revision.clone(), revision.get()));
    }
}

impl Library for Resources {
    fn scale(&self) -> wits_core::base::scale::Scale {
        crate::convert::scale()
    }

    fn tree(&mut self, reference: &Value) -> Result<Rc<TreeDef>, String> {
        let resource = load::<BehaviorTreeResource>(reference)?;
        self.describe(&resource).map_err(|finding| format!("{}: {finding}", resource.bind().label()))
    }

    fn query(&mut self, reference: &Value) -> Result<Map, String> {
        load::<WitsQuery>(reference)?.bind().describe(|revision| self.note(revision))
    }

    fn curve(&mut self, reference: &Value, count: usize) -> Result<Vec<f32>, String> {
        let curve = load::<Curve>(reference)?;
        self.sources.curves.push((curve.clone(), fingerprint(&curve)));
        let step = curve.get_domain_range() / (count.max(2) - 1) as f32;
        Ok((0..count).map(|index| curve.sample(curve.get_min_domain() + step * index as f32)).collect())
    }
}

/// A depth-first conversion of one tree's tasks, which checks for cycles and for the limits on depth and size.
struct Walk<'a> {
    resources: &'a mut Resources,
    /// The tasks from the root down to the present one.
    above: Vec<(InstanceId, String)>,
    count: usize,
}

impl Walk<'_> {
    fn task(&mut self, resource: &Gd<WitsTask>) -> Result<Rc<TaskDef>, Finding> {
        let task = resource.bind();
        self.resources.note(&task.revision);
        let mut def = TaskDef {
            kind: task.kind.to_string(),
            uid: task.task_uid.to_string(),
            disabled: !task.task_enabled,
            name: task.name.to_string(),
            comment: task.comment.to_string(),
            condition: task.condition.to_string(),
            params: to_map(&task.params),
            children: Vec::new(),
        };
        if task.custom_script().is_some() {
            let others = def.params.without(&["path", "exports"]);
            let template = ("path", Value::Foreign(Foreign::new(resource.to_variant())));
            def.params =
                [template].into_iter().chain(others.iter().map(|(name, value)| (name, value.clone()))).collect();
            def.kind = SCRIPT_KIND.into();
        }
        if let Some(missing) = &task.missing_script {
            let exports = missing.exports.iter().map(|(name, value)| (name.to_string(), to_value(value))).collect();
            let kept = [("path", to_value(&missing.stand_in)), ("exports", Value::Map(exports))];
            def.params = kept.into_iter().chain(def.params.iter().map(|(name, value)| (name, value.clone()))).collect();
            def.kind = SCRIPT_KIND.into();
        }
        self.descend(resource.instance_id(), def.label())?;
        for child in task.children.iter_shared() {
            def.children.push(child.map_or_else(|| Ok(Rc::default()), |child| self.task(&child))?);
        }
        self.above.pop();
        Ok(Rc::new(def))
    }

    fn descend(&mut self, id: InstanceId, label: &str) -> Result<(), Finding> {
        let start = self.above.iter().position(|above| above.0 == id);
        self.above.push((id, label.into()));
        self.count += 1;
        let labels = |from: usize| self.above[from..].iter().map(|above| above.1.as_str()).collect::<Vec<_>>();
        let problem = match start {
            Some(start) => {
                format!("this is a cycle: {}. Remove one of these children.", labels(start).join(" contains "))
            }
            None if self.above.len() > MOST_DEPTH => too_deep(),
            None if self.count > MOST_TASKS => too_many_tasks(),
            None => return Ok(()),
        };
        Err(Finding::of_tree(&labels(0).join("/"), problem))
    }
}
