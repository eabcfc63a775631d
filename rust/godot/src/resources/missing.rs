//! Keeps the links to files that are missing, so that saving in the editor does not erase them.
//!
//! For such a link, the editor's loader gives a bare `Resource` with the path in its metadata, and would save that in
//! the link's place. A *stand-in* is such a resource with its path set, but not in the resource cache, so that it is
//! saved as the link.

use godot::classes::{ClassDb, MissingResource, Script};
use godot::obj::NewGd;
use godot::prelude::*;
use wits_core::base::value::Value;

use crate::values::{foreign_object, to_value};

const PATH_METADATA: &str = "__load_path__";
/// The property that stores a missing script in place of `script`. The engine stores `script` after the class's own
/// properties, but the script must load before its exports do.
pub(crate) const SCRIPT_PROPERTY: &str = "_missing_script";

/// The missing file that `value` stands for.
pub fn path_of(value: &Variant) -> Option<GString> {
    let resource = value.try_to::<Gd<Resource>>().ok().filter(|resource| resource.has_meta(PATH_METADATA))?;
    resource.get_meta(PATH_METADATA).try_to().ok()
}

pub(crate) fn problem(path: &GString) -> String {
    format!("the file {path} is missing, or does not load. Put it back, or remove what uses it.")
}

/// A stand-in for a property that takes only a `T`.
pub fn stand_in<T: Inherits<Resource> + NewGd>(path: &GString) -> Gd<T> {
    let made = T::new_gd();
    let mut resource = made.clone().upcast::<Resource>();
    resource.set_meta(PATH_METADATA, &path.to_variant());
    resource.set_path_cache(path);
    made
}

/// A stand-in for a script. It is saved with the type `Script`, or the link would not load once the file is back.
pub(crate) fn script_stand_in(path: &GString) -> Variant {
    let mut script = stand_in::<MissingResource>(path);
    script.set_original_class("Script");
    script.to_variant()
}

/// Makes a stand-in of each missing file in `value`, at any depth.
pub fn keep_links(value: &Variant) {
    fn visit(value: &Value) {
        if let Some(mut resource) = foreign_object::<Resource>(value) {
            path_of(&resource.to_variant()).inspect(|path| resource.set_path_cache(path));
        }
        value.items().iter().for_each(visit);
        value.as_map().into_iter().flat_map(|map| map.iter()).for_each(|field| visit(field.1));
    }
    // Only the editor's library needs this: a game fails to load a file with a broken link.
    if cfg!(feature = "editor-docs") {
        visit(&to_value(value));
    }
}

/// What a custom task holds while its script is missing.
pub(crate) struct MissingScript {
    pub stand_in: Variant,
    pub exports: Vec<(StringName, Variant)>,
}

impl MissingScript {
    /// `None` unless `script` stands for a missing file.
    pub fn new(script: &Variant) -> Option<Self> {
        let path = path_of(script).filter(|_| script.try_to::<Gd<Script>>().is_err())?;
        Some(Self { stand_in: script_stand_in(&path), exports: Vec::new() })
    }

    pub fn get(&self, property: &StringName) -> Option<Variant> {
        if *property == SCRIPT_PROPERTY {
            return Some(self.stand_in.clone());
        }
        self.exports.iter().find(|export| export.0 == *property).map(|export| export.1.clone())
    }

    /// Keeps `property` as an export of the missing script. Returns false for `WitsTask`'s own properties and metadata.
    pub fn set(&mut self, property: &StringName, value: &Variant) -> bool {
        let is_own = !ClassDb::singleton().class_get_property_getter("WitsTask", property).is_empty();
        if is_own || property.to_string().starts_with("metadata/") {
            return false;
        }
        keep_links(value);
        match self.exports.iter_mut().find(|export| export.0 == *property) {
            Some(export) => export.1 = value.clone(),
            None => self.exports.push((property.clone(), value.clone())),
        }
        true
    }
}
