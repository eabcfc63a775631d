//! The source form of a behavior tree, before it is validated and compiled.

use std::rc::Rc;

use crate::base::value::{Map, Value};

/// The version of the `.tres` and JSON formats.
pub const FORMAT_VERSION: i64 = 1;
/// Limits on a tree once its subtrees are expanded.
pub const MOST_TASKS: usize = 10_000;
pub const MOST_DEPTH: usize = 128;

/// A behavior tree as it was authored, in a resource or in JSON. It may have errors, which the compiler finds.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct TreeDef {
    /// The file, or whatever else messages should call the tree.
    pub label: String,
    /// Each key's default, which fixes its type.
    pub blackboard: Map,
    /// For some of the keys, a dictionary with any of [`super::key::DETAILS`].
    pub key_details: Map,
    /// The keys that all brains of a group hold in common.
    pub shared_keys: Vec<String>,
    /// In its expressions, a vector's `y` is down the screen.
    pub is_2d: bool,
    pub root: Option<Rc<TaskDef>>,
    /// Unknown fields of the JSON, kept so that writing it again loses nothing.
    pub extra: Map,
}

/// One task (a node of the behavior tree) as it was authored, with its children.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct TaskDef {
    pub kind: String,
    /// Identifies the task in saved games, through moves and renames. Empty when it has none.
    pub uid: String,
    /// The compiler leaves it out, with its branch.
    pub disabled: bool,
    pub name: String,
    pub comment: String,
    pub condition: String,
    pub params: Map,
    pub children: Vec<Rc<TaskDef>>,
}

/// What a task holds besides its parameters.
pub const TASK_FIELDS: [&str; 7] = ["kind", "uid", "enabled", "name", "comment", "condition", "children"];
const TREE_FIELDS: [&str; 6] = ["wits", "is_2d", "blackboard", "key_details", "shared_keys", "root"];

impl TreeDef {
    /// Fails only when `value` has not the shape of a tree. All other mistakes are kept, for the compiler to find.
    pub fn from_value(value: &Value) -> Result<Self, String> {
        let start = format!("A tree is an object that starts with \"wits\": {FORMAT_VERSION}.");
        let fields = value.as_map().ok_or_else(|| format!("this is {}. {start}", value.describe()))?;
        match fields.get("wits").and_then(Value::as_number) {
            Some(version) if version == FORMAT_VERSION as f64 => {}
            Some(version) if version > FORMAT_VERSION as f64 => return Err(too_new(version)),
            _ => return Err(format!("\"wits\" does not give a format version. {start}")),
        }
        let by_key = |name, wanted| match fields.get(name) {
            None | Some(Value::Null) => Ok(Map::default()),
            Some(Value::Map(keys)) => Ok(keys.clone()),
            Some(other) => Err(misshapen("the tree", name, other, wanted)),
        };
        let blackboard = by_key("blackboard", "an object of keys and defaults")?;
        let key_details = by_key("key_details", "an object of keys and their details")?;
        let key_name = |key: &Value| {
            key.as_text().map(String::from).ok_or_else(|| misshapen("the tree", "shared_keys", key, "a list of keys"))
        };
        let shared_keys = list(fields, "shared_keys", "the tree")?.iter().map(key_name).collect::<Result<_, _>>()?;
        let is_2d = flag(fields, "is_2d", "the tree")?.unwrap_or(false);
        let root = fields.get("root").filter(|root| **root != Value::Null);
        let root = root.map(|root| TaskDef::from_value(root, "root").map(Rc::new)).transpose()?;
        Ok(Self {
            label: String::new(),
            blackboard,
            key_details,
            shared_keys,
            is_2d,
            root,
            extra: fields.without(&TREE_FIELDS),
        })
    }

    pub fn to_value(&self) -> Value {
        let mut fields = vec![("wits", Value::Int(FORMAT_VERSION))];
        fields.extend(self.extra.iter().map(|(name, value)| (name, value.clone())));
        fields.extend(self.is_2d.then_some(("is_2d", true.into())));
        fields.push(("blackboard", Value::Map(self.blackboard.clone())));
        fields.extend((!self.key_details.is_empty()).then(|| ("key_details", Value::Map(self.key_details.clone()))));
        if !self.shared_keys.is_empty() {
            fields.push(("shared_keys", Value::array(self.shared_keys.iter().map(Value::text))));
        }
        fields.push(("root", self.root.as_ref().map_or(Value::Null, |root| root.to_value())));
        Value::Map(fields.into_iter().collect())
    }
}

pub fn too_new(version: f64) -> String {
    format!("it has format version {version}, and this Wits reads up to {FORMAT_VERSION}. Update the addon.")
}

impl TaskDef {
    pub fn from_value(value: &Value, path: &str) -> Result<Self, String> {
        let not_a_task = || format!("{path} is {}. A task is an object with a \"kind\".", value.describe());
        let fields = value.as_map().ok_or_else(not_a_task)?;
        let text = |name| match fields.get(name) {
            None | Some(Value::Null) => Ok(String::new()),
            Some(Value::Text(text)) => Ok(text.to_string()),
            Some(Value::Bool(flag)) if name == "condition" => Ok(flag.to_string()),
            Some(other) => Err(misshapen(path, name, other, "a string")),
        };
        let child = |(index, child)| Self::from_value(child, &format!("{path}.children[{index}]")).map(Rc::new);
        Ok(Self {
            kind: text("kind")?,
            uid: text("uid")?,
            disabled: flag(fields, "enabled", path)? == Some(false),
            name: text("name")?,
            comment: text("comment")?,
            condition: text("condition")?,
            params: fields.without(&TASK_FIELDS),
            children: list(fields, "children", path)?.iter().enumerate().map(child).collect::<Result<_, _>>()?,
        })
    }

    pub fn to_value(&self) -> Value {
        let mut fields = vec![("kind", Value::text(&self.kind))];
        let texts =
            [("uid", &self.uid), ("name", &self.name), ("comment", &self.comment), ("condition", &self.condition)];
        fields.extend(texts.iter().filter(|text| !text.1.is_empty()).map(|text| (text.0, Value::text(text.1))));
        fields.extend(self.disabled.then(|| ("enabled", false.into())));
        let params = self.params.without(&TASK_FIELDS);
        fields.extend(params.iter().map(|(name, value)| (name, value.clone())));
        if !self.children.is_empty() {
            fields.push(("children", Value::array(self.children.iter().map(|child| child.to_value()))));
        }
        Value::Map(fields.into_iter().collect())
    }

    /// Its name, or else its kind.
    pub fn label(&self) -> &str {
        [&self.name, &self.kind].into_iter().find(|text| !text.is_empty()).map_or("(empty)", String::as_str)
    }
}

fn flag(fields: &Map, name: &str, path: &str) -> Result<Option<bool>, String> {
    match fields.get(name) {
        None | Some(Value::Null) => Ok(None),
        Some(Value::Bool(flag)) => Ok(Some(*flag)),
        Some(other) => Err(misshapen(path, name, other, "true or false")),
    }
}

fn list<'a>(fields: &'a Map, name: &str, path: &str) -> Result<&'a [Value], String> {
    match fields.get(name) {
        None | Some(Value::Null) => Ok(&[]),
        Some(Value::Array(items)) => Ok(items),
        Some(other) => Err(misshapen(path, name, other, "a list")),
    }
}

fn misshapen(path: &str, field: &str, found: &Value, wanted: &str) -> String {
    format!("\"{field}\" of {path} holds {}. Make it {wanted}.", found.describe())
}
