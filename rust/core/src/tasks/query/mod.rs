//! Position queries: make some points, drop those that fail a test, and score the rest.

mod generate;
mod job;
mod points;
mod scripted;
mod test;

use glam::Vec3;

use self::generate::Generator;
pub use self::generate::{GENERATORS, MOST_POINTS};
pub(super) use self::job::{Job, Request};
pub use self::scripted::Scripted;
pub(super) use self::test::Measure;
use self::test::Test;
pub use self::test::{FIELDS as TEST_FIELDS, MEASURES, RESPONSES};
use crate::base::ids::NodeId;
use crate::decide::json;
use crate::decide::prelude::*;
use crate::tactics::cover::{Cover, MOST_RADIUS};

/// The version of the format in which a query resource is stored.
pub const FORMAT_VERSION: i64 = 1;
pub const CLASS: &str = "WitsQuery";
const MOST_TESTS: usize = 64;
const COVER_SEARCH: &str = include_str!("cover_search.json");

pub(super) const RADIUS: Param =
    Param::number("radius", 15.0, "m", "How far out its points lie.").within(0.0, MOST_RADIUS as f64);
pub(super) const TESTS: Param =
    Param::new("tests", Shape::Records(TEST_FIELDS), "Each drops points, adds to their scores, or both.");
pub(super) const RESOURCE: Param =
    Param::new("query", Shape::Resource(CLASS), "A query that is used in place of the one in this task's parameters.");

/// What a query is made of, in a task or in a resource.
pub const FIELDS: [Param; 10] = [
    Param::new("generator", Shape::Choice(GENERATORS), "Which points it chooses among."),
    Param::new("around", Shape::Place("self.body"), "The middle of the points."),
    RADIUS,
    Param::number("inner_radius", 0.0, "m", "No point is nearer to the middle. A `ring` is one circle if this is 0.")
        .within(0.0, MOST_RADIUS as f64),
    Param::number("spacing", 2.0, "m", "Between the points of a `ring`, `grid` or `cone`.").within(0.1, 100.0),
    Param::number("angle", 90.0, "°", "The whole width of a `cone`.").within(0.0, 360.0),
    Param::new("toward", Shape::Place(""), "Where a `cone` points. If it is empty, the way that `around` faces."),
    Param::text("group", "The group whose nodes are the points."),
    Param::flag("reachable", true, "Drops the points that the agent cannot walk to. Navigation links do not count."),
    TESTS,
];

/// A compiled position query: a generator of points, and the tests that filter and score them.
pub(super) struct Query {
    generator: Generator,
    /// The cheapest first.
    tests: Vec<Test>,
}

impl Query {
    /// From a task's [`RESOURCE`], or else from its own [`FIELDS`].
    pub fn build(b: &mut Builder) -> Self {
        Self::from_resource(b).unwrap_or_else(|| Self::read(b, false))
    }

    /// From a task's [`RESOURCE`], or else the default search with the task's [`RADIUS`] and [`TESTS`].
    pub fn for_cover(b: &mut Builder) -> Self {
        let query = Self::from_resource(b).unwrap_or_else(|| {
            let default = json::read(COVER_SEARCH).ok().and_then(|search| search.as_map().cloned()).unwrap_or_default();
            let mut query = b.record(&FIELDS, &default, "", |b| Self::read(b, false));
            query.generator.radius = b.number(RADIUS.name);
            if !b.value(TESTS.name).items().is_empty() {
                query.tests = read_tests(b, false);
            }
            query
        });
        if !query.generator.gives_cover() {
            b.error("query: its points are not cover. Set its generator to `cover`.");
        }
        query
    }

    fn from_resource(b: &mut Builder) -> Option<Self> {
        let reference = b.given(RESOURCE.name)?.clone();
        let fields = b.library.query(&reference).map_err(|problem| b.error(format!("query: {problem}"))).ok()?;
        Some(b.record(&FIELDS, &fields, "query: ", |b| Self::read(b, true)))
    }

    /// `may_call` allows tests that call the game's scripts. Only a resource gets it, so that an untrusted JSON tree
    /// cannot run code.
    fn read(b: &mut Builder, may_call: bool) -> Self {
        Self { generator: Generator::read(b), tests: read_tests(b, may_call) }
    }

    /// Drops the points that do not measure `value` against the query's threat.
    pub fn require(&mut self, measure: Measure, value: f32) {
        match self.tests.iter_mut().find(|test| test.measure == measure && test.to.is_none()) {
            Some(test) => test.required = Some(value),
            None => self.tests.push(Test::requiring(measure, value)),
        }
        self.tests.sort_by_key(|test| test.measure.price());
    }
}

fn read_tests(b: &mut Builder, may_call: bool) -> Vec<Test> {
    let mut tests = b.records(TESTS.name, |b| Test::read(b, may_call));
    if tests.len() > MOST_TESTS {
        b.error(format!("the query has more than {MOST_TESTS} tests. Use fewer."));
    }
    tests.sort_by_key(|test| test.measure.price());
    tests
}

/// One of a query's results.
#[derive(Clone, Copy, Debug)]
pub struct Found {
    pub position: Vec3,
    pub node: NodeId,
    pub score: f32,
    pub cover: Option<Cover>,
}
