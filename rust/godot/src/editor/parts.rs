//! `WitsEditorParts`: what a resource stores. The editor asks after every edit, and a script would take a tenth of a
//! second to read a large tree.
//!
//! A resource's parts are the resources that are saved inside it. Its links are those that have files of their own.

use std::collections::HashMap;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::rc::Rc;
use std::sync::OnceLock;

use godot::classes::{ResourceLoader, Script};
use godot::global::{var_to_bytes, var_to_str};
use godot::prelude::*;
use godot::register::info::PropertyUsageFlags;

use crate::brain::tasks::has_errors;
use crate::brain::tree::WitsTask;

/// Of arrays and dictionaries, which can contain themselves.
const MOST_DEPTH: usize = 32;

/// Takes each resource that a value holds.
type Meet<'a> = dyn FnMut(Gd<Resource>) + 'a;

/// It is internal: the addon's own scripts reach it through `editor/parts.gd`.
#[derive(GodotClass)]
#[class(base = RefCounted, no_init, internal)]
struct WitsEditorParts;

#[godot_api]
impl WitsEditorParts {
    /// For each object, a copy of the properties that a file would hold. Of a node, only those that are objects.
    #[func]
    fn states_of(objects: AnyArray) -> VarArray {
        let mut stored = StoredNames::default();
        let state = |object: Gd<Object>| {
            let names = stored.of(&object);
            let entry = |name: &StringName| (GString::from(name).to_variant(), copy(&object.get(name), 0));
            names.iter().map(entry).collect::<VarDictionary>().to_variant()
        };
        objects.iter_shared().filter_map(|object| object.try_to().ok()).map(state).collect()
    }

    /// The resources in its own properties.
    #[func]
    fn held_by(object: Gd<Object>) -> Array<Gd<Resource>> {
        let mut held = Array::new();
        for name in StoredNames::default().of(&object).iter() {
            digest(&object.get(name), &mut DefaultHasher::new(), &mut |resource| held.push(&resource), 0);
        }
        held
    }

    /// A copy of a value's arrays and dictionaries, which shares their resources.
    #[func]
    fn copy_of(value: Variant) -> Variant {
        copy(&value, 0)
    }

    /// Reads `whole` and its parts at any depth.
    ///
    /// - `parts` starts with `whole`, and `links` has each link once.
    /// - `stamps` has a hash for each part, which changes with any of its properties.
    /// - `contents` is a hash that is equal for two resources whose files would say the same.
    #[func]
    fn walk(whole: Gd<Resource>) -> VarDictionary {
        let mut marks = HashMap::from([(whole.instance_id(), Mark::Part(0))]);
        let (mut parts, mut links, mut stamps) = (vec![whole], Array::<Gd<Resource>>::new(), Vec::new());
        let (mut stored, mut contents) = (StoredNames::default(), DefaultHasher::new());
        while let Some(part) = parts.get(stamps.len()).cloned() {
            let (mut stamp, mut held) = (DefaultHasher::new(), Vec::new());
            digest_part(part, &mut stored, &mut stamp, &mut |resource| held.push(resource));
            stamp.finish().hash(&mut contents);
            for resource in held {
                resource.instance_id().hash(&mut stamp);
                let mark = marks.entry(resource.instance_id()).or_insert_with(|| {
                    if resource.is_built_in() {
                        parts.push(resource);
                        Mark::Part(parts.len() - 1)
                    } else {
                        links.push(&resource);
                        Mark::of_link(&resource)
                    }
                });
                mark.hash(&mut contents);
            }
            stamps.push(stamp.finish() as i64);
        }
        vdict! {
            "parts" => &parts.into_iter().collect::<Array<_>>().to_variant(),
            "links" => &links.to_variant(),
            "stamps" => &PackedInt64Array::from(stamps).to_variant(),
            "contents" => contents.finish() as i64,
        }
    }
}

/// What stands for a resource in the hash of a file's contents.
#[derive(Hash)]
enum Mark {
    Part(usize),
    /// By identity, since a link follows a file that is moved.
    Link(InstanceId),
    /// A missing file's stand-in has no identity.
    Missing(String),
}

impl Mark {
    fn of_link(link: &Gd<Resource>) -> Self {
        let path = link.get_path();
        if ResourceLoader::singleton().get_cached_ref(&path).as_ref() == Some(link) {
            Self::Link(link.instance_id())
        } else {
            Self::Missing(path.to_string())
        }
    }
}

/// The names of objects' stored properties. Listing them is slow, so tasks with the same script share one list.
#[derive(Default)]
struct StoredNames {
    /// `None` for a script whose instances may differ.
    by_script: HashMap<Option<InstanceId>, Option<Rc<[StringName]>>>,
}

impl StoredNames {
    fn of(&mut self, object: &Gd<Object>) -> Rc<[StringName]> {
        static OF_A_PLAIN_TASK: OnceLock<Vec<String>> = OnceLock::new();
        let names = |names: &[String]| names.iter().map(StringName::from).collect();
        let shared = ordinary_task(object).map(|_| {
            let script = object.get_script();
            let list = self.by_script.entry(script.as_ref().map(Gd::instance_id)).or_insert_with(|| match script {
                None => Some(names(OF_A_PLAIN_TASK.get_or_init(|| list_stored(object)))),
                Some(script) => (!script.is_tool() && !has_errors(&script)).then(|| names(&list_stored(object))),
            });
            list.clone()
        });
        shared.flatten().unwrap_or_else(|| names(&list_stored(object)))
    }
}

fn list_stored(object: &Gd<Object>) -> Vec<String> {
    let is_resource = object.is_class("Resource");
    let is_stored = |property: &VarDictionary| {
        crate::values::has_usage(property, PropertyUsageFlags::STORAGE)
            && (is_resource || property.at("type").to::<i32>() == VariantType::OBJECT.ord())
    };
    object.get_property_list().iter_shared().filter(is_stored).map(|property| property.at("name").to_string()).collect()
}

/// A task that stores nothing but what the class `WitsTask` declares, or what its script exports.
fn ordinary_task(object: &Gd<Object>) -> Option<Gd<WitsTask>> {
    let task = object.clone().try_cast::<WitsTask>().ok()?;
    let is_ordinary = !task.bind().lacks_its_script() && task.get_meta_list().is_empty();
    is_ordinary.then_some(task)
}

fn digest_part(part: Gd<Resource>, stored: &mut StoredNames, hash: &mut DefaultHasher, meet: &mut Meet) {
    let part = part.upcast::<Object>();
    if let Some(task) = ordinary_task(&part).filter(|task| task.get_script().is_none()) {
        (task.get_name().chars(), task.is_local_to_scene()).hash(hash);
        let task = task.bind();
        let own = task.stored();
        (own.texts.map(GString::chars), own.is_enabled, own.children.len()).hash(hash);
        for child in own.children.iter_shared() {
            child.is_some().hash(hash);
            child.into_iter().for_each(|child| meet(child.upcast()));
        }
        digest_entries(own.params.iter_shared(), hash, meet, 0);
    } else if let Ok(script) = part.clone().try_cast::<Script>() {
        script.get_source_code().chars().hash(hash);
    } else {
        for name in stored.of(&part).iter() {
            name.hash(hash);
            digest(&part.get(name), hash, meet, 0);
        }
    }
}

fn digest_entries(
    entries: impl Iterator<Item = (Variant, Variant)>,
    hash: &mut DefaultHasher,
    meet: &mut Meet,
    depth: usize,
) {
    let mut entries: Vec<_> = entries.map(|(key, item)| (key.stringify(), item)).collect();
    entries.sort_by(|a, b| a.0.chars().cmp(b.0.chars()));
    (VariantType::DICTIONARY.ord(), entries.len()).hash(hash);
    for (key, item) in entries {
        key.chars().hash(hash);
        digest(&item, hash, meet, depth + 1);
    }
}

fn is_packed(value: &Variant) -> bool {
    value.get_type().ord() >= VariantType::PACKED_BYTE_ARRAY.ord()
}

/// Hashes `value` without its resources, which go to `meet` in an order that does not depend on a dictionary's.
fn digest(value: &Variant, hash: &mut DefaultHasher, meet: &mut Meet, depth: usize) {
    match value.get_type() {
        VariantType::NIL => 0.hash(hash),
        VariantType::OBJECT => {
            let resource = value.try_to::<Gd<Resource>>().ok();
            i32::from(resource.is_some()).hash(hash);
            resource.into_iter().for_each(meet);
        }
        _ if depth == MOST_DEPTH => {}
        ty @ VariantType::ARRAY => {
            let items = value.to::<AnyArray>();
            (ty.ord(), items.len()).hash(hash);
            items.iter_shared().for_each(|item| digest(&item, hash, meet, depth + 1));
        }
        VariantType::DICTIONARY => digest_entries(value.to::<AnyDictionary>().iter_shared(), hash, meet, depth),
        ty @ VariantType::BOOL => (ty.ord(), value.booleanize()).hash(hash),
        ty @ VariantType::STRING => (ty.ord(), value.to::<GString>().chars()).hash(hash),
        _ if is_packed(value) => var_to_bytes(value).as_slice().hash(hash),
        ty => (ty.ord(), var_to_str(value).chars()).hash(hash),
    }
}

/// Typed arrays and dictionaries keep their types.
fn copy(value: &Variant, depth: usize) -> Variant {
    let is_container = |value: &Variant| value.get_type().ord() >= VariantType::DICTIONARY.ord();
    if depth == MOST_DEPTH || !is_container(value) {
        return value.clone();
    }
    let entries: Vec<(Variant, Variant)> = match value.get_type() {
        VariantType::ARRAY => {
            (0_i64..).map(|index| index.to_variant()).zip(value.to::<AnyArray>().iter_shared()).collect()
        }
        VariantType::DICTIONARY => value.to::<AnyDictionary>().iter_shared().collect(),
        _ => Vec::new(),
    };
    let copied = value.call("duplicate", &[]);
    for (key, item) in entries.into_iter().filter(|entry| is_container(&entry.1)) {
        copied.call("set", &[key, copy(&item, depth + 1)]);
    }
    copied
}
