//! Position queries as resources.

use std::cell::RefCell;
use std::rc::{Rc, Weak};

use godot::classes::Curve;
use godot::prelude::*;
use wits_core::base::value::{Map, Value};
use wits_core::decide::Program;
use wits_core::tasks::query::{FORMAT_VERSION, Scripted};

use super::{Resources, Revision, Sources};
use crate::report;
use crate::resources::{copies, missing};
use crate::runtime::threads::MainThreadOnly;
use crate::values::{ListOf, to_value};

/// Declares a resource class whose properties are passed to core by name, as a map. Core validates their values.
macro_rules! fields {
    (
        $(#[doc = $doc:tt])*
        $class:ident {
            $($(#[$($attribute:tt)*])* $name:ident, $setter:ident: $type:ty;)*
        }
        { $($more_fields:tt)* }
        { $($more_methods:tt)* }
    ) => {
        $(#[doc = $doc])*
        #[derive(GodotClass)]
        #[class(base = Resource, init, tool)]
        pub struct $class {
            $($(#[$($attribute)*])* $name: $type,)*
            $($more_fields)*
            revision: Revision,
            base: Base<Resource>,
        }

        #[godot_api]
        impl $class {
            $(
                #[func]
                fn $setter(&mut self, value: $type) {
                    self.$name = value;
                    self.edited();
                }
            )*
            $($more_methods)*
        }

        impl $class {
            fn edited(&mut self) {
                self.revision.bump();
                self.base_mut().emit_changed();
            }

            fn own_fields(&self) -> Vec<(&'static str, Value)> {
                vec![$((stringify!($name), to_value(&self.$name.to_variant())),)*]
            }
        }
    };
}

fields! {
    /// A question about where to stand: it makes some points, drops those that fail a test, and scores the rest.
    ///
    /// Give it to a `find_position` or `take_cover` task, or run it with `AIBrain.find_position`. Lengths are meters,
    /// in 2D too. Places are expressions, as in a tree, and may read the keys of the tree that uses the query.
    WitsQuery {
        /// Which points it chooses among: `ring`, `grid`, `cone`, `cover` or `group`.
        #[export]
        #[var(set, hint = ENUM, hint_string = "ring,grid,cone,cover,group")]
        #[init(val = "ring".into())]
        generator, set_generator: GString;
        /// The middle of the points, such as `target.node`.
        #[export]
        #[var(set)]
        #[init(val = "self.body".into())]
        around, set_around: GString;
        /// How far out its points lie, in meters.
        #[export(range = (0.0, 200.0, 0.1, suffix = "m"))]
        #[var(set)]
        #[init(val = 15.0)]
        radius, set_radius: f64;
        /// No point is nearer to the middle. A `ring` is one circle if this is 0.
        #[export(range = (0.0, 200.0, 0.1, suffix = "m"))]
        #[var(set)]
        inner_radius, set_inner_radius: f64;
        /// Meters between the points of a `ring`, `grid` or `cone`. It grows if there would be more than 4096.
        #[export(range = (0.1, 100.0, 0.1, suffix = "m"))]
        #[var(set)]
        #[init(val = 2.0)]
        spacing, set_spacing: f64;
        /// The whole width of a `cone`, in degrees.
        #[export(range = (0.0, 360.0, 1.0, suffix = "°"))]
        #[var(set)]
        #[init(val = 90.0)]
        angle, set_angle: f64;
        /// The place that a `cone` points at. If it is empty, the cone points the way that `around` faces.
        #[export]
        #[var(set)]
        toward, set_toward: GString;
        /// The group whose nodes are the points.
        #[export]
        #[var(set)]
        group, set_group: StringName;
        /// Drops the points that the agent cannot walk to. Navigation links do not count as a way.
        #[export]
        #[var(get = is_reachable_only, set)]
        #[init(val = true)]
        reachable, set_reachable: bool;
    }
    {
        /// Each drops points, adds to their scores, or both. Their order does not matter: the cheap ones run first.
        #[export]
        #[var(get, set)]
        tests: ListOf<WitsQueryTest>,
        /// The format version in the saved file. Not for scripts.
        #[var(rename = _format_version, get = _get_format_version, set = _set_format_version, usage_flags = [STORAGE, INTERNAL])]
        format_version: i64,
        /// The compiled query, once for each tree whose brains have run it from a script.
        compiled: RefCell<Vec<MainThreadOnly<Compiled>>>,
    }
    {
        #[func]
        fn is_reachable_only(&self) -> bool {
            self.reachable
        }

        #[func]
        fn get_tests(&self) -> ListOf<WitsQueryTest> {
            self.revision.bump();
            self.tests.clone()
        }

        #[func]
        fn set_tests(&mut self, tests: ListOf<WitsQueryTest>) {
            if tests.is_accepted(self.label(), "tests") {
                self.tests = tests;
                self.edited();
            }
        }

        /// Godot saves only values that differ from a new resource's, so the version reads as 0 until there are tests.
        #[func]
        fn _get_format_version(&self) -> i64 {
            copies::note_read(&self.base());
            if self.tests.is_empty() { self.format_version } else { self.format_version.max(FORMAT_VERSION) }
        }

        #[func]
        fn _set_format_version(&mut self, version: i64) {
            let original = copies::original_of::<Self>(&self.base());
            if original.is_some_and(|original| copies::share(&original.bind().tests, &self.tests)) {
                self.tests = copies::deep(&self.tests);
            }
            self.format_version = version;
            self.revision.bump();
        }
    }
}

fields! {
    /// One test of a `WitsQuery`. It measures a number at each point, drops the point unless that lies from `min` to
    /// `max`, and adds `weight` times the `response` to its score.
    WitsQueryTest {
        /// What it measures. True is 1, and false is 0.
        ///
        /// - `distance`, `path_length` and `height`: meters from `to`.
        /// - `sight`, `hidden` and `peek`: whether one standing there sees `to`, is hidden from it, or can peek at it.
        /// - `angle`: degrees off the way that `to` faces.
        /// - `influence`, `expression` and `callback`: see `layer`, `expression` and `method`.
        /// - `ally_distance`: meters to the nearest ally, or to the point that it has reserved.
        /// - `exits`: in how many of four directions an agent can walk away.
        /// - `high_cover` and `taken`: whether it hides one who stands, and whether another agent has reserved it.
        #[export]
        #[var(
            set,
            hint = ENUM,
            hint_string = "distance,path_length,sight,hidden,peek,angle,height,influence,ally_distance,exits,high_cover,taken,expression,callback"
        )]
        #[init(val = "distance".into())]
        test, set_test: GString;
        /// The place that it measures against. If it is empty, that is the threat for `sight`, `hidden`, `peek` and
        /// `angle`, and the agent for the others.
        #[export]
        #[var(set)]
        to, set_to: GString;
        /// A point that measures less is dropped.
        #[export]
        #[var(set)]
        #[init(val = f64::NEG_INFINITY)]
        min, set_min: f64;
        /// A point that measures more is dropped.
        #[export]
        #[var(set)]
        #[init(val = f64::INFINITY)]
        max, set_max: f64;
        /// The response is multiplied by this. It may be negative.
        #[export]
        #[var(set)]
        weight, set_weight: f64;
        /// `value` is the measure itself. `linear` rises from 0 at `low` to 1 at `high`, `band` is 1 between the two
        /// and 0 outside, and `curve` spans them.
        #[export]
        #[var(set, hint = ENUM, hint_string = "value,linear,band,curve")]
        #[init(val = "value".into())]
        response, set_response: GString;
        /// The measure at which the response starts.
        #[export]
        #[var(set)]
        low, set_low: f64;
        /// The measure at which the response ends.
        #[export]
        #[var(set)]
        #[init(val = 1.0)]
        high, set_high: f64;
        /// The response `curve`. Its whole domain spans `low` to `high`.
        #[export]
        #[var(set)]
        curve, set_curve: Option<Gd<Curve>>;
        /// The layer that `influence` reads.
        #[export]
        #[var(set)]
        layer, set_layer: StringName;
        /// What the test `expression` measures: a number or a bool. `self.candidate` is the point.
        #[export]
        #[var(set)]
        expression, set_expression: GString;
        /// The method of the agent's body that `callback` calls. It takes the point and its node, or `null`, and gives
        /// a number or a bool.
        #[export]
        #[var(set)]
        method, set_method: StringName;
    }
    {}
    {}
}

#[godot_api]
impl IResource for WitsQueryTest {
    fn on_set(&mut self, property: StringName, value: Variant) -> bool {
        let path = missing::path_of(&value).filter(|_| property == "curve");
        path.map(|path| self.set_curve(Some(missing::stand_in(&path)))).is_some()
    }
}

/// A query compiled against one tree's blackboard keys, cached until its sources change or the tree is dropped.
struct Compiled {
    tree: Option<Weak<Program>>,
    sources: Sources,
    /// `None` when it has errors, which were reported.
    query: Option<Rc<Scripted>>,
}

impl WitsQuery {
    /// Its fields, as core reads them. `note` is called with the revision of the query and of each test.
    pub fn describe(&self, mut note: impl FnMut(&Revision)) -> Result<Map, String> {
        note(&self.revision);
        if self.format_version > FORMAT_VERSION {
            return Err(format!(
                "a newer Wits saved {}, in format {}. Update Wits.",
                self.label(),
                self.format_version
            ));
        }
        let describe = |(index, test): (usize, Option<Gd<WitsQueryTest>>)| {
            let test =
                test.ok_or_else(|| format!("tests[{index}] is empty. Give it a WitsQueryTest, or remove it."))?;
            let test = test.bind();
            note(&test.revision);
            let is_limit = |(name, value): &(&str, Value)| {
                let none = [("min", f64::NEG_INFINITY), ("max", f64::INFINITY)];
                !value.as_number().is_some_and(|number| none.contains(&(name, number)))
            };
            Ok(Value::Map(test.own_fields().into_iter().filter(is_limit).collect()))
        };
        let tests = self.tests.iter_shared().enumerate().map(describe).collect::<Result<Vec<_>, String>>()?;
        Ok(self.own_fields().into_iter().chain([("tests", Value::array(tests))]).collect())
    }

    /// The query, compiled against the keys of `tree`. Its errors are reported once.
    pub fn compiled(this: &Gd<Self>, tree: Option<&Rc<Program>>) -> Option<Rc<Scripted>> {
        let query = this.bind();
        let mut compiled = query.compiled.borrow_mut();
        compiled.retain(|it| it.sources.are_unchanged() && it.tree.as_ref().is_none_or(|tree| tree.strong_count() > 0));
        if let Some(known) = compiled.iter().find(|it| it.tree.as_ref().map(Weak::as_ptr) == tree.map(Rc::as_ptr)) {
            return known.query.clone();
        }
        let (label, mut resources) = (query.label(), Resources::default());
        let made = Scripted::compile(to_value(&this.to_variant()), label.clone(), tree.map(|it| &**it), &mut resources);
        let result = made.map(Rc::new);
        compiled.push(MainThreadOnly::new(Compiled {
            tree: tree.map(Rc::downgrade),
            sources: resources.sources,
            query: result.clone().ok(),
        }));
        drop(compiled);
        result.map_err(|problems| report::error(label, problems.join("\n"))).ok()
    }

    fn label(&self) -> String {
        let path = self.base().get_path();
        if path.is_empty() { "an unsaved WitsQuery".into() } else { path.to_string() }
    }
}
