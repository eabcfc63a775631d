//! One run of a query.
//!
//! Cheap tests run on every point. Costly ones run on the most promising point first, and stop once no point that is
//! left could win. So a search among hundreds of points casts a handful of rays, and gives what testing all would have.

use std::cmp::Reverse;
use std::collections::BinaryHeap;
use std::task::{Poll, ready};

use glam::Vec3;

use super::generate::Gathering;
use super::test::{Measure, Scale, Test};
use super::{Candidate, Found, Query, Report, Verdict};
use crate::decide::prelude::*;
use crate::schedule::Work;
use crate::tactics::claims::crowds;
use crate::tactics::cover::{self, Cover, Shelter};
use crate::tactics::field::{Edition, Field, Ground, STANDING, Sight, Subject, space_of};
use crate::tactics::graph::{Flood, Grain};
use crate::tactics::slice::Slice;
use crate::tactics::{degrees_between, ground_distance, influence};

/// How many points a cheap test takes in one step. Arithmetic is charged a microsecond for that, and the rest this many.
const BATCH: usize = 64;
const SLOW_BATCH_USEC: u32 = 16;
const USUAL_POINTS: usize = 256;
/// A longer walk, in metres, counts as no way at all.
const LONGEST_PATH: f32 = 200.0;

/// What a task asks of a query.
#[derive(Clone, Copy)]
pub(in crate::tactics) struct Request {
    pub task: TaskId,
    /// How many of the best points it wants.
    pub count: usize,
    /// In place of the agent's target.
    pub threat: Option<Subject>,
    /// Spheres in which it wants no point.
    pub shunned: [(Vec3, f32); 2],
}

impl Request {
    pub fn best(task: TaskId, count: usize) -> Self {
        Self { task, count, threat: None, shunned: Default::default() }
    }
}

/// A test, with all that it measures against. That is fixed at the start, so slicing changes no result.
struct Trial {
    scale: Scale,
    subject: Subject,
    /// The allies, or the points that others have claimed.
    others: Vec<Vec3>,
    /// Of path lengths from the subject.
    flood: Option<(Edition, Flood)>,
}

enum Stage {
    Gathering(Gathering),
    Cheap {
        test: usize,
        point: usize,
    },
    /// The points that wait, and the one under test with its next test.
    Costly {
        waiting: BinaryHeap<(i32, Reverse<u32>)>,
        current: Option<(usize, usize)>,
    },
}

pub(in crate::tactics) struct Job {
    request: Request,
    stage: Stage,
    trials: Vec<Trial>,
    points: Vec<Candidate>,
    covers: Vec<Cover>,
    /// Kept only while somebody watches.
    scores: Option<Vec<f32>>,
    /// Those that passed, the best first.
    best: Vec<usize>,
}

impl Job {
    /// `None` when a place that the query needs is unknown, such as the target.
    pub fn start(cx: &mut Cx, query: &Query, request: Request) -> Option<Self> {
        let (me, gathering) = (Subject::me(cx)?, query.generator.start(cx)?);
        let threat = request.threat.or_else(|| Subject::target(cx));
        let mut trials = Vec::with_capacity(query.tests.len());
        for test in &query.tests {
            let default = if test.measure.concerns_threat() { threat } else { Some(me) };
            let subject = if test.to.is_some() { Subject::of(cx, &test.to) } else { default }?;
            let others = match test.measure {
                Measure::Taken => {
                    cx.world.tactics.claims.near(space_of(cx), cx.agent, gathering.centre, gathering.radius)
                }
                Measure::AllyDistance => allies(cx),
                _ => Vec::new(),
            };
            trials.push(Trial { scale: test.scale(cx), subject, others, flood: None });
        }
        let covers = Vec::with_capacity(if query.generator.gives_cover() { USUAL_POINTS } else { 0 });
        let points = Vec::with_capacity(USUAL_POINTS);
        let (stage, scores) = (Stage::Gathering(gathering), cx.is_watched().then(Vec::new));
        Some(Self { request, stage, trials, points, covers, scores, best: Vec::new() })
    }

    /// The best points, the best first.
    pub fn advance(&mut self, cx: &mut Cx, query: &Query, slice: &mut Slice) -> Poll<Vec<Found>> {
        ready!(self.gather(cx, slice));
        ready!(self.run_cheap_tests(cx, query, slice));
        ready!(self.run_costly_tests(cx, query, slice));
        let found = |point: &Candidate| {
            let Candidate { position, node, score, .. } = *point;
            Found { position, node, score, cover: point.cover.map(|index| self.covers[index as usize]) }
        };
        let found = self.best.iter().map(|&index| found(&self.points[index])).collect();
        self.publish(cx, query);
        Poll::Ready(found)
    }

    fn gather(&mut self, cx: &mut Cx, slice: &mut Slice) -> Poll<()> {
        let Stage::Gathering(gathering) = &mut self.stage else { return Poll::Ready(()) };
        if !gathering.advance(cx, slice, &mut self.points, &mut self.covers) {
            return Poll::Pending;
        }
        for (centre, radius) in self.request.shunned.into_iter().filter(|sphere| sphere.1 > 0.0) {
            self.points.retain(|point| point.position.distance_squared(centre) >= radius * radius);
        }
        self.scores.iter_mut().for_each(|scores| scores.resize(self.points.len() * self.trials.len(), f32::NAN));
        self.stage = Stage::Cheap { test: 0, point: 0 };
        Poll::Ready(())
    }

    fn run_cheap_tests(&mut self, cx: &mut Cx, query: &Query, slice: &mut Slice) -> Poll<()> {
        while let Stage::Cheap { test: index, point: first } = self.stage {
            let Some(test) = query.tests.get(index).filter(|test| !test.measure.is_costly()) else {
                let open = (0..).zip(&self.points).filter(|(_, point)| point.verdict == Verdict::Open);
                let ranked = |(order, point)| (rank(promise(query, &self.trials, point, index)), Reverse(order));
                let waiting = open.map(ranked).collect();
                self.stage = Stage::Costly { waiting, current: None };
                break;
            };
            // Arithmetic costs less than coming back for it in the next frame would.
            let is_slow = matches!(test.measure, Measure::Influence | Measure::Expression);
            if is_slow && !slice.allows(&mut cx.world.budget) || !is_layer_ready(cx, test, slice) {
                return Poll::Pending;
            }
            cx.world.budget.charge(Work::Other(if is_slow { SLOW_BATCH_USEC } else { 1 }));
            let end = self.points.len().min(first + BATCH);
            for point in first..end {
                if self.points[point].verdict == Verdict::Open {
                    let value = self.measure_cheaply(cx, test, &self.trials[index], &self.points[point]);
                    self.mark(test, index, point, value);
                }
            }
            let (test, point) = if end < self.points.len() { (index, end) } else { (index + 1, 0) };
            self.stage = Stage::Cheap { test, point };
        }
        Poll::Ready(())
    }

    fn run_costly_tests(&mut self, cx: &mut Cx, query: &Query, slice: &mut Slice) -> Poll<()> {
        let first_costly = query.tests.partition_point(|test| !test.measure.is_costly());
        loop {
            let Stage::Costly { waiting, current } = &mut self.stage else { return Poll::Ready(()) };
            let next = current.or_else(|| Some((waiting.pop()?.1.0 as usize, first_costly)));
            let Some((point, index)) = next else { return Poll::Ready(()) };
            let Candidate { score, verdict, .. } = self.points[point];
            let to_beat = self.best.get(self.request.count.saturating_sub(1)).map(|&last| self.points[last].score);
            let is_hopeless = to_beat.is_some_and(|it| promise(query, &self.trials, &self.points[point], index) <= it);
            *current = None;
            if verdict != Verdict::Open || is_hopeless && index > first_costly {
                continue;
            } else if is_hopeless {
                return Poll::Ready(());
            }
            let Some(test) = query.tests.get(index) else {
                self.points[point].verdict = Verdict::Passed;
                self.best.insert(self.best.partition_point(|&other| self.points[other].score >= score), point);
                self.best.truncate(self.request.count);
                continue;
            };
            *current = Some((point, index));
            let value = ready!(self.measure_dearly(cx, test, index, point, slice));
            self.mark(test, index, point, value);
            if let Stage::Costly { current, .. } = &mut self.stage {
                *current = Some((point, index + 1));
            }
        }
    }

    #[inline]
    fn mark(&mut self, test: &Test, index: usize, point: usize, value: f32) {
        let gain = test.score(&self.trials[index].scale, value);
        match gain {
            Some(gain) => self.points[point].score += gain,
            None => self.points[point].verdict = Verdict::Dropped(index as u8),
        }
        if let Some(scores) = &mut self.scores {
            scores[point * self.trials.len() + index] = gain.unwrap_or(f32::NAN);
        }
    }

    fn cover_of(&self, point: &Candidate) -> Option<&Cover> {
        point.cover.map(|index| &self.covers[index as usize])
    }

    #[inline]
    fn measure_cheaply(&self, cx: &mut Cx, test: &Test, trial: &Trial, point: &Candidate) -> f32 {
        let (position, subject) = (point.position, &trial.subject);
        match test.measure {
            Measure::Distance => position.distance(subject.origin),
            Measure::Height => position.y - subject.origin.y,
            Measure::Angle => degrees_between(subject.facing, (position - subject.origin).with_y(0.0)),
            Measure::Taken => crowds(&trial.others, position).into(),
            Measure::AllyDistance => {
                trial.others.iter().fold(f32::INFINITY, |least, it| least.min(it.distance(position)))
            }
            Measure::HighCover => self.cover_of(point).is_some_and(|cover| cover.high).into(),
            Measure::Exits => f32::from(self.cover_of(point).map(|cover| cover.exits).unwrap_or_else(|| {
                let place = Ground::under(&cx.world.motion, cx.agent).zip(point.spot);
                place.map_or(0, |((ground, _), spot)| cover::exits(ground, spot, Vec3::NEG_Z))
            })),
            Measure::Influence => {
                let (space, faction) = (space_of(cx), cx.world.senses.faction_of(cx.agent));
                influence::read(cx.world, space, &test.name, faction, position)
            }
            _ => {
                cx.world.tactics.candidate = Some((position, point.node));
                let value = test.expression.as_ref().map(|expression| expression.value(cx));
                cx.world.tactics.candidate = None;
                match value {
                    Some(Value::Bool(flag)) => flag.into(),
                    value => value.and_then(|value| value.as_number()).map_or(f32::NAN, |number| number as f32),
                }
            }
        }
    }

    fn measure_dearly(&mut self, cx: &mut Cx, test: &Test, index: usize, point: usize, slice: &mut Slice) -> Poll<f32> {
        let (point, subject) = (self.points[point], self.trials[index].subject);
        let open = Shelter { position: point.position, facing: Vec3::ZERO, high: true };
        let shelter = self.cover_of(&point).map_or(open, Cover::shelter);
        if test.measure == Measure::Hidden && !shelter.faces(&subject) {
            return Poll::Ready(0.0);
        } else if !slice.allows(&mut cx.world.budget) {
            return Poll::Pending;
        }
        let has_shot = |cx: &mut Cx, feet: Vec3| Sight::of(cx).has_shot(feet + Vec3::Y * STANDING, &subject);
        Poll::Ready(match (test.measure, self.cover_of(&point)) {
            (Measure::Hidden, _) => shelter.hides(&mut Sight::of(cx), &subject).into(),
            (Measure::Peek, Some(cover)) => cover::peek_at(cx, cover.peeks(), &subject).is_some().into(),
            (Measure::Sight | Measure::Peek, _) => has_shot(cx, point.position).into(),
            (Measure::PathLength, _) => {
                // Its ends are put on the mesh, which could make it shorter than `promise` allows for.
                let length = ready!(self.trials[index].path_length(cx, &point, slice));
                length.clamp(ground_distance(point.position, subject.origin), f32::INFINITY)
            }
            _ if !cx.host.is_alive(cx.me().brain) => f32::NAN,
            _ => {
                let (scenery, body) = (cx.host.scenery(), cx.me().body);
                let answer = cx.script(|| Some(scenery.ask(body, &test.name, point.position, point.node)));
                let report = |problem| cx.report(self.request.task, || problem);
                answer.and_then(|answer| answer.map_err(report).ok()).unwrap_or(f32::NAN)
            }
        })
    }

    fn publish(&mut self, cx: &mut Cx, query: &Query) {
        let Some(scores) = self.scores.take() else {
            cx.world.tactics.reports.remove(cx.agent);
            return;
        };
        let report = Report {
            time: cx.now,
            path: cx.program.path(self.request.task).into(),
            tests: query.tests.iter().map(|test| test.measure.name()).collect(),
            points: std::mem::take(&mut self.points),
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
        cx.world.tactics.reports.insert(cx.agent, report);
    }
}

impl Trial {
    /// NaN when there is no way.
    fn path_length(&mut self, cx: &mut Cx, point: &Candidate, slice: &mut Slice) -> Poll<f32> {
        let Some(Field { ground, sight, tactics, .. }) = Field::of(cx) else {
            return Poll::Ready(point.position.distance(self.subject.origin));
        };
        let to = point.spot.filter(|&spot| ground.mesh.holds(spot)).or_else(|| ground.locate(point.position));
        let ends = ground.locate(self.subject.origin).zip(to);
        let Some((from, to)) = ends.filter(|&(from, to)| ground.mesh.connected(from, to, ground.layers)) else {
            return Poll::Ready(f32::NAN);
        };
        sight.budget.charge(Work::Other(1));
        if ground.reaches(from, to) {
            return Poll::Ready(from.point.distance(to.point));
        }
        let graph = tactics.graphs.over(ground, Grain::Coarse);
        self.flood.take_if(|flood| flood.0 != ground.edition());
        let (_, flood) = self.flood.get_or_insert_with(|| {
            let mut flood = Flood::default();
            flood.pour(graph, ground, from);
            (ground.edition(), flood)
        });
        let (entries, limit) = (graph.around(ground, to), self.scale.max.min(LONGEST_PATH));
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

/// The most that a point can score once it has had the tests from `first` on.
#[inline]
fn promise(query: &Query, trials: &[Trial], point: &Candidate, first: usize) -> f32 {
    query.tests[first..].iter().zip(&trials[first..]).fold(point.score, |score, (test, trial)| {
        score + test.best_gain(&trial.scale, ground_distance(point.position, trial.subject.origin))
    })
}

/// Where each ally is, or is going if it has claimed a point.
fn allies(cx: &Cx) -> Vec<Vec3> {
    let world = &*cx.world;
    let place = |agent| world.tactics.claims.point_of(agent).or_else(|| Some(world.motion.pose(agent)?.position));
    world.senses.allies_of(cx.agent).map(|ally| ally.agent.and_then(place).unwrap_or(ally.position)).collect()
}

/// A layer that nobody has read before is stamped first.
fn is_layer_ready(cx: &mut Cx, test: &Test, slice: &mut Slice) -> bool {
    if test.measure != Measure::Influence {
        return true;
    }
    let (space, faction) = (space_of(cx), cx.world.senses.faction_of(cx.agent));
    if !cx.world.tactics.is_layer_ready(space, &test.name, faction) || slice.is_whole() {
        influence::work(cx.world, space, slice);
    }
    cx.world.tactics.is_layer_ready(space, &test.name, faction)
}

/// A whole number that sorts as the score does.
fn rank(score: f32) -> i32 {
    let bits = score.to_bits() as i32;
    if bits < 0 { bits ^ i32::MAX } else { bits }
}
