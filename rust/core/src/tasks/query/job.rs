//! One run of a query.
//!
//! Cheap tests run on every point. Costly ones run on the most promising point first, and stop once no point that is
//! left could win. So a search among hundreds of points casts a handful of rays, and gives what testing all would have.

use std::collections::BinaryHeap;
use std::task::{Poll, ready};

use glam::Vec3;

use super::generate::Gathering;
use super::points::{PointState, Points};
use super::test::{Measure, Scale, Test};
use super::{Found, Query};
use crate::base::budget::Work;
use crate::base::ids::NodeId;
use crate::decide::prelude::*;
use crate::navigation::navmesh::Spot;
use crate::tactics::claims::crowds;
use crate::tactics::cover::{self, Cover, Shelter};
use crate::tactics::field::{Field, Ground, MeshVersion, Sight, Subject};
use crate::tactics::graph::{GraphSearch, Resolution};
use crate::tactics::report::Report;
use crate::tactics::slice::Slice;
use crate::tactics::{degrees_between, ground_distance, influence};
use crate::tasks::tactics::context::{against, influence_at, peek_at, space_of};
use crate::tasks::tactics_of;

/// How many points a cheap test takes in one step. An arithmetic test is charged 1 µs for a batch, and an influence or
/// expression test `SLOW_BATCH_USEC`.
const BATCH: usize = 64;
const SLOW_BATCH_USEC: u32 = 16;
/// A path longer than this many meters counts as unreachable.
const LONGEST_PATH: f32 = 200.0;

/// What a task asks of a query.
#[derive(Clone, Copy, Default)]
pub(in crate::tasks) struct Request {
    pub task: TaskId,
    /// How many of the best points it wants.
    pub count: usize,
    /// The threat to test against, in place of the agent's target.
    pub threat: Option<Subject>,
    /// Spheres, as center and radius, in which no point is generated.
    pub shunned: [(Vec3, f32); 2],
}

impl Request {
    pub fn best(task: TaskId, count: usize) -> Self {
        Self { task, count, threat: None, shunned: Default::default() }
    }
}

/// One test in one run of a query. What it measures against is fixed at the start, so spreading the run over frames
/// changes no result.
#[derive(Default)]
struct TestRun {
    scale: Scale,
    subject: Subject,
    /// The allies, or the points that others have claimed.
    others: Vec<Vec3>,
    /// The search that gives path lengths from the subject, and the navmesh version that it started on.
    flood: GraphSearch,
    started_on: Option<MeshVersion>,
    /// The nodes beside the point whose path it measures.
    entries: Vec<(usize, f32)>,
}

/// How far a [`Job`] has got.
#[derive(Default)]
enum Phase {
    #[default]
    Idle,
    Gathering(Gathering),
    Cheap {
        test: usize,
        point: usize,
    },
    /// Holds the point that is under test, and the index of its next test.
    Costly(Option<(usize, usize)>),
}

/// One resumable run of a query. Jobs are pooled, so a query allocates nothing.
#[derive(Default)]
pub(in crate::tasks) struct Job {
    request: Request,
    phase: Phase,
    /// One for each test, and any that an earlier query left.
    trials: Vec<TestRun>,
    wishes: Vec<(Vec3, NodeId)>,
    points: Points,
    /// The [`rank`]s of the points that wait for their costly tests.
    waiting: BinaryHeap<u64>,
    /// What each test added to each score. Kept only while the agent is being debugged.
    gains: Option<Vec<f32>>,
    /// Those that passed, the best first.
    best: Vec<usize>,
}

impl Job {
    /// `None` when a place that the query needs is unknown, such as the target.
    pub fn start(cx: &mut Cx, query: &Query, request: Request) -> Option<Box<Self>> {
        let mut job = cx.game.systems_mut().queries.take();
        if job.prepare(cx, query, request).is_none() {
            cx.explain(request.task, || "a place that its query needs is unknown".into());
            job.end(cx);
            return None;
        }
        Some(job)
    }

    /// Returns the job to the pool.
    pub fn end(mut self: Box<Self>, cx: &mut Cx) {
        self.points.reset(Default::default());
        cx.game.systems_mut().queries.put(self);
    }

    fn prepare(&mut self, cx: &mut Cx, query: &Query, request: Request) -> Option<()> {
        let (me, gathering) = (
            Subject::me(cx)?,
            query.generator.start(
                cx,
                &mut self.wishes,
                query.tests.iter().any(|test| test.measure == Measure::Hidden),
            )?,
        );
        let threat = request.threat.or_else(|| Subject::target(cx));
        self.trials.resize_with(self.trials.len().max(query.tests.len()), TestRun::default);
        let mut named = None;
        for (test, trial) in query.tests.iter().zip(&mut self.trials) {
            trial.subject = match test.to.as_ref().map(|to| to.value(cx)) {
                None if test.measure.concerns_threat() => threat?,
                None => me,
                // Tests mostly name the same place, and finding a node takes calls of the engine.
                Some(place) => match &named {
                    Some((known, subject)) if *known == place => *subject,
                    _ => {
                        let subject = Subject::at(cx, &place)?;
                        named.insert((place, subject)).1
                    }
                },
            };
            trial.others.clear();
            if test.measure == Measure::Taken {
                let claims = &cx.game.systems().tactics.claims;
                trial.others.extend(claims.near(space_of(cx), cx.agent, gathering.centre, gathering.radius));
                trial.others.dedup();
            } else if test.measure == Measure::AllyDistance {
                trial.others.extend(allies(cx));
            }
            (trial.scale, trial.started_on) = (test.scale(cx), None);
        }
        self.points.reset(request.shunned);
        self.best.clear();
        (self.request, self.phase, self.gains) = (request, Phase::Gathering(gathering), cx.is_watched().then(Vec::new));
        Some(())
    }

    /// When it is ready, [`Job::found`] has the answer.
    pub fn advance(&mut self, cx: &mut Cx, query: &Query, slice: &mut Slice) -> Poll<()> {
        ready!(self.gather(cx, query, slice));
        ready!(self.run_cheap_tests(cx, query, slice));
        ready!(self.run_costly_tests(cx, query, slice));
        self.publish(cx, query);
        Poll::Ready(())
    }

    /// The best points, the best first.
    pub fn found(&self) -> impl Iterator<Item = Found> {
        self.best.iter().map(|&point| self.points.found(point))
    }

    fn gather(&mut self, cx: &mut Cx, query: &Query, slice: &mut Slice) -> Poll<()> {
        let Phase::Gathering(gathering) = &mut self.phase else { return Poll::Ready(()) };
        if !gathering.advance(cx, slice, &self.wishes, &mut self.points) {
            return Poll::Pending;
        }
        self.points.open();
        self.gains.iter_mut().for_each(|gains| gains.resize(self.points.len() * query.tests.len(), f32::NAN));
        self.phase = Phase::Cheap { test: 0, point: 0 };
        Poll::Ready(())
    }

    fn run_cheap_tests(&mut self, cx: &mut Cx, query: &Query, slice: &mut Slice) -> Poll<()> {
        let mut values = [0.0; BATCH];
        while let Phase::Cheap { test: index, point: first } = self.phase {
            let Some(test) = query.tests.get(index).filter(|test| !test.measure.is_costly()) else {
                self.line_up(query, index);
                break;
            };
            // Plain arithmetic runs to its end, since that costs less than resuming it in the next frame.
            let is_slow = matches!(test.measure, Measure::Influence | Measure::Expression);
            if is_slow && !slice.allows(cx.budget) || !is_layer_ready(cx, test, slice) {
                return Poll::Pending;
            }
            cx.budget.charge(Work::Other(if is_slow { SLOW_BATCH_USEC } else { 1 }));
            let end = self.points.len().min(first + BATCH);
            let values = &mut values[..end - first];
            self.measure_cheap(cx, test, &self.trials[index], first, values);
            self.mark(query, index, first, values);
            let (test, point) = if end < self.points.len() { (index, end) } else { (index + 1, 0) };
            self.phase = Phase::Cheap { test, point };
        }
        Poll::Ready(())
    }

    /// Queues the open points by the highest score that each could still reach.
    fn line_up(&mut self, query: &Query, first_costly: usize) {
        let mut ranks = std::mem::take(&mut self.waiting).into_vec();
        ranks.clear();
        let mut promises = [0.0; BATCH];
        for first in (0..self.points.len()).step_by(BATCH) {
            let promises = &mut promises[..BATCH.min(self.points.len() - first)];
            self.promise(query, first_costly, first, promises);
            ranks.extend(promises.iter().enumerate().map(|(offset, &promise)| rank(promise, first + offset)));
        }
        if self.points.has_dropped {
            ranks.retain(|&rank| self.points.fates[point_of(rank)] == PointState::Open);
        }
        (self.waiting, self.phase) = (ranks.into(), Phase::Costly(None));
    }

    /// The most that each point from `first` on can score, once it has had the tests from `next_test` on.
    #[inline]
    fn promise(&self, query: &Query, next_test: usize, first: usize, promises: &mut [f32]) {
        promises.copy_from_slice(&self.points.scores[first..][..promises.len()]);
        for (test, TestRun { scale, subject, .. }) in query.tests.iter().zip(&self.trials).skip(next_test) {
            if test.measure == Measure::PathLength {
                for (promise, &position) in promises.iter_mut().zip(&self.points.positions[first..]) {
                    *promise += test.best_gain(scale, ground_distance(position, subject.origin));
                }
            } else {
                let gain = test.best_gain(scale, 0.0);
                promises.iter_mut().for_each(|promise| *promise += gain);
            }
        }
    }

    fn run_costly_tests(&mut self, cx: &mut Cx, query: &Query, slice: &mut Slice) -> Poll<()> {
        let first_costly = query.tests.partition_point(|test| !test.measure.is_costly());
        while let Phase::Costly(current) = self.phase {
            let Some((point, index)) = current.or_else(|| Some((point_of(self.waiting.pop()?), first_costly))) else {
                break;
            };
            let is_hopeless = self.best.get(self.request.count.saturating_sub(1)).is_some_and(|&last| {
                let mut promise = [0.0];
                self.promise(query, index, point, &mut promise);
                promise[0] <= self.points.scores[last]
            });
            self.phase = Phase::Costly(None);
            if self.points.fates[point] != PointState::Open || is_hopeless && index > first_costly {
                continue;
            } else if is_hopeless {
                break;
            }
            let Some(test) = query.tests.get(index) else {
                let scores = &self.points.scores;
                self.best.insert(self.best.partition_point(|&other| scores[other] >= scores[point]), point);
                self.best.truncate(self.request.count);
                self.points.fates[point] = PointState::Passed;
                continue;
            };
            self.phase = Phase::Costly(Some((point, index)));
            let value = ready!(self.measure_costly(cx, test, index, point, slice));
            self.mark(query, index, point, &mut [value]);
            self.phase = Phase::Costly(Some((point, index + 1)));
        }
        Poll::Ready(())
    }

    /// Scores what test number `index` measured at the points from `first` on.
    #[inline]
    fn mark(&mut self, query: &Query, index: usize, first: usize, values: &mut [f32]) {
        query.tests[index].score(&self.trials[index].scale, values);
        if let Some(gains) = &mut self.gains {
            let open = (first..).zip(&*values).filter(|(point, _)| self.points.fates[*point] == PointState::Open);
            open.for_each(|(point, &gain)| gains[point * query.tests.len() + index] = gain);
        }
        self.points.mark(first, values);
    }

    /// Runs a cheap test on a batch of points. Arithmetic runs on dropped points too, since skipping them would cost
    /// more.
    fn measure_cheap(&self, cx: &mut Cx, test: &Test, trial: &TestRun, first: usize, values: &mut [f32]) {
        let (points, Subject { origin, facing, .. }) = (&self.points, trial.subject);
        let positions = &points.positions[first..];
        let is_open = |point: usize| points.fates[point] == PointState::Open;
        match test.measure {
            Measure::Distance => update(values, positions, |_, at| at.distance(origin)),
            Measure::Height => update(values, positions, |_, at| at.y - origin.y),
            Measure::Angle => update(values, positions, |_, at| degrees_between(facing, (at - origin).with_y(0.0))),
            Measure::Taken => {
                values.fill(0.0);
                for &other in &trial.others {
                    update(values, positions, |taken, at| if crowds(&[other], at) { 1.0 } else { taken });
                }
            }
            Measure::AllyDistance => {
                values.fill(f32::INFINITY);
                for other in &trial.others {
                    update(values, positions, |least, at| least.min(other.distance(at)));
                }
            }
            Measure::HighCover => {
                (first..)
                    .zip(values)
                    .for_each(|(point, it)| *it = points.cover(point).is_some_and(|it| it.high).into());
            }
            Measure::Exits if points.cover(first).is_some() => {
                values.iter_mut().zip(&points.exits[first..]).for_each(|(value, &exits)| *value = exits.into());
            }
            _ => {
                for (point, value) in (first..).zip(values).filter(|(point, _)| is_open(*point)) {
                    *value = self.measure_slowly(cx, test, point);
                }
            }
        }
    }

    fn measure_slowly(&self, cx: &mut Cx, test: &Test, point: usize) -> f32 {
        let position = self.points.positions[point];
        match test.measure {
            Measure::Exits => {
                let place = Ground::under(&cx.game.systems().motion, cx.agent).zip(self.points.spot(point));
                place.map_or(0, |((ground, _), spot)| cover::exits(ground, spot, Vec3::NEG_Z)).into()
            }
            Measure::Influence => influence_at(cx, &test.name, position),
            _ => {
                cx.game.systems_mut().tactics.candidate = Some((position, self.points.node(point)));
                let value = test.expression.as_ref().map(|expression| expression.value(cx));
                cx.game.systems_mut().tactics.candidate = None;
                match value {
                    Some(Value::Bool(flag)) => flag.into(),
                    value => value.and_then(|value| value.as_number()).map_or(f32::NAN, |number| number as f32),
                }
            }
        }
    }

    fn measure_costly(&mut self, cx: &mut Cx, test: &Test, index: usize, point: usize, slice: &mut Slice) -> Poll<f32> {
        let (position, cover) = (self.points.positions[point], self.points.cover(point));
        let subject = self.trials[index].subject;
        let shelter = cover.map_or(Shelter { position, facing: Vec3::ZERO, high: true }, Cover::shelter);
        if test.measure == Measure::Hidden && !shelter.faces(&subject) {
            return Poll::Ready(0.0);
        } else if !slice.allows(cx.budget) {
            return Poll::Pending;
        }
        let eyes =
            if cx.game.systems().motion.flyer(cx.agent).is_some() { Vec3::ZERO } else { Sight::of(cx).standing() };
        let has_shot = |cx: &mut Cx, feet: Vec3| Sight::of(cx).has_shot(feet + eyes, &subject);
        Poll::Ready(match (test.measure, cover) {
            (Measure::Hidden, _) => shelter.hides(&mut Sight::of(cx), &subject).into(),
            (Measure::Peek, Some(cover)) => {
                let peeks = against(cx, *cover, &subject).peeks();
                peek_at(cx, peeks, &subject).is_some().into()
            }
            (Measure::Sight | Measure::Peek, _) => has_shot(cx, position).into(),
            (Measure::PathLength, _) => {
                // Snapping the ends to the navmesh can shorten the path below the straight distance, which `promise`
                // uses as a lower bound.
                let length = ready!(self.trials[index].path_length(cx, position, self.points.spot(point), slice));
                length.clamp(ground_distance(position, subject.origin), f32::INFINITY)
            }
            _ if !cx.host.is_alive(cx.me().brain) => f32::NAN,
            _ => {
                let (scenery, body, node) = (cx.host.scenery(), cx.me().body, self.points.node(point));
                let answer = cx.script(|| Some(scenery.ask(body, &test.name, position, node)));
                let report = |problem| cx.report(self.request.task, || problem);
                answer.and_then(|answer| answer.map_err(report).ok()).unwrap_or(f32::NAN)
            }
        })
    }

    fn publish(&mut self, cx: &mut Cx, query: &Query) {
        let Some(scores) = self.gains.take() else {
            cx.game.systems_mut().tactics.reports.remove(cx.agent);
            return;
        };
        let width = query.tests.len();
        let candidate = |point: usize| self.points.candidate(point, &scores[point * width..][..width]);
        let report = Report {
            time: cx.now,
            path: cx.program.path(self.request.task).into(),
            tests: query.tests.iter().map(|test| test.measure.name()).collect(),
            points: (0..self.points.len()).map(candidate).collect(),
            scores,
            best: self.best.first().copied(),
        };
        let count = report.points.len();
        let (text, parts) = report.best.map_or_else(
            || (format!("none of {count} points passed its tests"), Vec::new()),
            |best| {
                let parts = report.tests.iter().zip(report.scores_of(best));
                let text = format!("chose {:.1} among {count} points", report.points[best].position);
                (text, parts.map(|(&name, &score)| (name.into(), score.into())).collect())
            },
        );
        cx.explain_scores(self.request.task, text, parts);
        cx.game.systems_mut().tactics.reports.insert(cx.agent, report);
    }
}

impl TestRun {
    /// The path length from the subject to a point. NaN when it is unreachable.
    fn path_length(&mut self, cx: &mut Cx, position: Vec3, spot: Option<Spot>, slice: &mut Slice) -> Poll<f32> {
        let Some(Field { ground, sight, tactics, .. }) = Field::of(cx) else {
            return Poll::Ready(position.distance(self.subject.origin));
        };
        let to = spot.filter(|&spot| ground.mesh.holds(spot)).or_else(|| ground.locate(position));
        let ends = ground.locate(self.subject.origin).zip(to);
        let Some((from, to)) = ends.filter(|&(from, to)| ground.mesh.connected(from, to, ground.layers)) else {
            return Poll::Ready(f32::NAN);
        };
        sight.budget.charge(Work::Other(1));
        if ground.reaches(from, to) {
            return Poll::Ready(from.point.distance(to.point));
        }
        let graph = tactics.graphs.over(ground, Resolution::Coarse);
        let (flood, limit) = (&mut self.flood, self.scale.max.min(LONGEST_PATH));
        if self.started_on.replace(ground.mesh_version()) != Some(ground.mesh_version()) {
            flood.start_from(graph, ground, from);
        }
        let entries = &mut self.entries;
        entries.clear();
        entries.extend(graph.around(ground, to));
        loop {
            let lengths = entries.iter().filter_map(|&(node, rest)| Some(flood.way(node)?.length + rest));
            let best = lengths.fold(f32::INFINITY, f32::min);
            if flood.frontier() >= best.min(limit) {
                return Poll::Ready(if best <= limit { best } else { f32::NAN });
            }
            flood.spread(graph, ground, sight.budget);
            if !slice.allows(sight.budget) {
                return Poll::Pending;
            }
        }
    }
}

/// Replaces each value with a function of it and of its point's position.
#[inline]
fn update(values: &mut [f32], positions: &[Vec3], new: impl Fn(f32, Vec3) -> f32) {
    values.iter_mut().zip(positions).for_each(|(value, &position)| *value = new(*value, position));
}

/// Where each ally is, or is going if it has claimed a point.
fn allies<'a>(cx: &'a Cx) -> impl Iterator<Item = Vec3> + 'a {
    let world = cx.game.systems();
    let place = |agent| world.tactics.claims.point_of(agent).or_else(|| Some(world.motion.pose(agent)?.position));
    world.senses.allies_of(cx.agent).map(move |ally| ally.agent.and_then(place).unwrap_or(ally.position))
}

/// Whether a test's influence layer can be read yet. A built-in layer must be stamped before its first read.
fn is_layer_ready(cx: &mut Cx, test: &Test, slice: &mut Slice) -> bool {
    if test.measure != Measure::Influence {
        return true;
    }
    let (space, faction) = (space_of(cx), cx.game.systems().senses.faction_of(cx.agent));
    if !cx.game.systems_mut().tactics.is_layer_ready(space, &test.name, faction) || slice.is_whole() {
        influence::work(&mut tactics_of(cx.brains, cx.budget, cx.game), space, slice);
    }
    cx.game.systems_mut().tactics.is_layer_ready(space, &test.name, faction)
}

/// A heap key that sorts by `promise`, the highest possible score, and then puts the earlier point higher.
#[inline]
fn rank(promise: f32, point: usize) -> u64 {
    let bits = promise.to_bits();
    let ordered = if promise.is_sign_negative() { !bits } else { bits | 1 << 31 };
    u64::from(ordered) << 32 | u64::from(!(point as u32))
}

fn point_of(rank: u64) -> usize {
    !(rank as u32) as usize
}
