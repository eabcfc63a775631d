//! `AIBrain.export_spec`, which describes an agent in a Markdown file.

use godot::classes::file_access::ModeFlags;
use godot::classes::{ClassDb, FileAccess};
use godot::global::Error;
use godot::prelude::*;
use godot::register::info::{PropertyHint, PropertyUsageFlags};
use wits_core::decide::edit::spec::{Spec, Table};

use super::AIBrain;
use super::tasks::CATALOG;
use super::tree::BehaviorTreeResource;
use crate::report;
use crate::runtime::threads;

const SENSOR_CLASSES: [&str; 2] = ["PerceptionSensor", "WitsSensor2D"];

#[godot_api(secondary)]
impl AIBrain {
    /// Writes this agent up as Markdown: its senses' values, its tree as an outline and as Mermaid diagrams, its barks,
    /// its tuning and its open warnings. A file that is there is replaced.
    #[func(gd_self)]
    fn export_spec(this: Gd<Self>, #[opt(default = "res://ENEMY-AI-SPEC.md")] path: GString
    ) -> Error {
        if threads::refuses(this.upcast_ref(), "export_spec") {
            return Error::ERR_UNAVAILABLE;
        }
        let text = Self::spec(&this);
        let result = match FileAccess::open(&path, ModeFlags::WRITE) {
            Some(mut file) => {
                if file.store_string(&text) {
                    Error::OK
                } else {
                    Error::ERR_FILE_CANT_WRITE
                }
            }
            None => FileAccess::get_open_error(),
        };
        if result != Error::OK {
            let problem = format_args!("the spec cannot be written to {path}. Give a path in a writable folder.");
            report::error(report::node_name(&this.upcast::<Node>()), problem);
        }
        result
    }
}

impl AIBrain {
    fn spec(this: &Gd<Self>) -> String {
        let body = this.get_parent().unwrap_or_else(|| this.clone().upcast());
        let sensors = SENSOR_CLASSES.iter().flat_map(|&class| {
            let found = body.find_children_ex("*").type_(class).owned(false).done();
            found.iter_shared().collect::<Vec<_>>()
        });
        let sensors: Vec<Gd<Node>> = sensors.collect();
        let behavior = this.bind().behavior.clone();
        let program = behavior.map(|tree| BehaviorTreeResource::compile(&tree).0);

        let keys = program.iter().flat_map(|program| &program.keys[..program.public_keys]);
        let keys = keys.map(|key| (key.name.to_string(), this.bind().read(&key.name).unwrap_or_default().to_string()));
        let mut tuning = vec![Table { title: "Blackboard".into(), rows: keys.collect() }];
        tuning.push(table("Brain".into(), &this.clone().upcast()));
        tuning.extend(this.get("profile").try_to::<Gd<Object>>().ok().map(|it| table("Profile".into(), &it)));
        tuning.retain(|table| !table.rows.is_empty());

        let mut warnings: Vec<String> = this.bind().get_warnings().as_slice().iter().map(GString::to_string).collect();
        for mut sensor in sensors.iter().cloned() {
            let found: PackedStringArray = sensor.call("get_warnings", &[]).try_to().unwrap_or_default();
            warnings.extend(found.as_slice().iter().map(|warning| format!("{}: {warning}", sensor.get_name())));
        }
        let senses = sensors.iter().map(|it| table(it.get_name().to_string(), &it.clone().upcast())).collect();
        Spec { name: body.get_name().to_string(), senses, tree: program.as_ref(), tuning, warnings }.write(CATALOG)
    }
}

/// A table of the inspector properties of an object's own class. Empty values, objects and dictionaries are left out.
fn table(title: String, object: &Gd<Object>) -> Table {
    let class = StringName::from(&object.get_class());
    let properties = ClassDb::singleton().class_get_property_list_ex(&class).no_inheritance(true).done();
    let is_shown = |info: &VarDictionary| crate::values::has_usage(info, PropertyUsageFlags::EDITOR);
    let row = |info: VarDictionary| {
        let name = info.at("name").to_string();
        let value = object.get(&name);
        let text = match value.get_type() {
            VariantType::NIL | VariantType::OBJECT | VariantType::DICTIONARY => String::new(),
            VariantType::INT if info.at("hint") == PropertyHint::ENUM.ord().to_variant() => {
                let names = info.at("hint_string").to_string();
                let entry = names.split(',').nth(value.to::<i64>() as usize).unwrap_or_default();
                entry.split(':').next().unwrap_or_default().into()
            }
            _ => value.to_string(),
        };
        (!text.is_empty()).then_some((name, text))
    };
    Table { title, rows: properties.iter_shared().filter(is_shown).filter_map(row).collect() }
}
