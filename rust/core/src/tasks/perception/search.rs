//! The task that looks for a lost target.

use glam::{Quat, Vec3};

use crate::base::budget::Work;
use crate::base::time::Time;
use crate::decide::prelude::*;
use crate::locomotion::{Face, Failure, Go, Owner, Progress};
use crate::navigation::navmesh::{Mesh, Spot};
use crate::tasks::air::Air;

pub const KIND: Kind = Kind {
    name: "search",
    family: "Senses",
    help: "Walks to the last known position, then to one likely hiding place near it after another, and looks around \
           at each. Succeeds when the target is seen. Fails when it gives up, or has no place or mesh to search.",
    params: &[
        Param::new(
            "around",
            Shape::Place(""),
            "Where to search. If it is empty, the newer of the target's last known position and the last noise, and \
             each newer one starts the search again.",
        ),
        Param::number("radius", 10.0, "m", "How far from there it searches."),
        Param::number("speed", 2.5, "m/s", "How fast it walks."),
        Param::number("seconds", 15.0, "s", "How long it searches, once it is there, before it gives up."),
        Param::number("look_seconds", 1.5, "s", "How long it looks around at each place."),
    ],
    timing: Timing::Travels,
    build: |b| {
        Box::new(Search {
            owner: Owner(b.id().0),
            around: b.expression("around"),
            radius: b.number("radius"),
            speed: b.number("speed"),
            seconds: b.number("seconds"),
            look_seconds: b.number("look_seconds"),
            centre: b.slot("centre"),
            reach: b.slot("reach"),
            pace: b.slot("pace"),
            places: std::array::from_fn(|index| b.slot(&format!("place_{index}"))),
            count: b.slot("count"),
            ahead: b.slot("ahead"),
            turn_back: b.timer("turn_back"),
            move_on: b.timer("move_on"),
            give_up: b.timer("give_up"),
        })
    },
    ..Kind::LEAF
};

/// How many of the last places it keeps away from.
const REMEMBERED: usize = 6;
/// How many places it compares for each that it visits, and about how many microseconds that takes.
const SAMPLES: usize = 24;
const SAMPLING_USEC: u32 = 20;
/// Meters within which it has arrived, and by which a new last known position or noise must differ to restart the
/// search.
const ARRIVED_WITHIN: f32 = 0.75;
const NEW_CLUE_BEYOND: f32 = 2.0;
/// How far it turns to each side when it looks around, in radians.
const GLANCE: f32 = 1.4;

/// What adds to a place's score: being round a corner from the center, and lying the way that the target was going.
const HIDDEN_WEIGHT: f32 = 2.0;
const HEADING_WEIGHT: f32 = 1.0;
/// What takes from its score: the walk there, in radii, and being in plain view of a place that was searched.
const WALK_WEIGHT: f32 = 0.5;
const SEARCHED_WEIGHT: f32 = 3.0;

/// The `search` task: visits likely hiding places around the last known position.
struct Search {
    owner: Owner,
    around: Option<Expression>,
    radius: Number,
    speed: Number,
    seconds: Number,
    look_seconds: Number,
    /// Infinite when there is nowhere to search.
    centre: Slot<Vec3>,
    /// `radius` and `speed`, as they were on entry.
    reach: Slot<f64>,
    pace: Slot<f64>,
    /// A ring buffer of the places that it has chosen, and their total count. The latest is its goal.
    places: [Slot<Vec3>; REMEMBERED],
    count: Slot<usize>,
    /// The way that it faced on arrival while it looks around, and zero while it walks.
    ahead: Slot<Vec3>,
    turn_back: Timer,
    move_on: Timer,
    give_up: Timer,
}

impl Behavior for Search {
    fn enter(&self, cx: &mut Cx) {
        let (radius, speed) = (self.radius.get(cx), self.speed.get(cx));
        cx.store(self.reach, radius);
        cx.store(self.pace, speed);
        let centre = match &self.around {
            Some(around) => around.place(cx),
            None => newest_clue(cx),
        };
        self.begin(cx, centre.unwrap_or(Vec3::INFINITY));
    }

    fn tick(&self, cx: &mut Cx) -> Status {
        if cx.game.systems().senses.target_of(cx.agent).is_some_and(|target| target.visible) {
            return Status::Success;
        }
        let clue = self.around.is_none().then(|| newest_clue(cx)).flatten();
        if let Some(clue) = clue.filter(|clue| clue.distance(cx.load(self.centre)) > NEW_CLUE_BEYOND) {
            self.begin(cx, clue);
        }
        let is_there = cx.load(self.count) > 1 || cx.load(self.ahead) != Vec3::ZERO;
        if !cx.load(self.centre).is_finite() || is_there && cx.expired(self.give_up) {
            return Status::Failure;
        }
        if cx.load(self.ahead) != Vec3::ZERO && cx.expired(self.move_on) {
            let Some(place) = self.choose(cx) else { return Status::Failure };
            self.head_for(cx, place);
        }
        if cx.load(self.ahead) == Vec3::ZERO {
            match cx.game.systems().motion.progress(cx.agent, self.owner) {
                Progress::Failed(Failure::NoMesh) => return Status::Failure,
                Progress::Arrived | Progress::Failed(_) => self.start_looking(cx),
                Progress::Free => self.walk(cx),
                Progress::Moving | Progress::Taken => {}
            }
        }
        self.look(cx);
        Status::Running
    }

    fn exit(&self, cx: &mut Cx, _outcome: Status) {
        cx.game.systems_mut().motion.release(cx.agent, self.owner);
    }
}

impl Search {
    fn begin(&self, cx: &mut Cx, centre: Vec3) {
        cx.store(self.centre, centre);
        cx.store(self.count, 0);
        self.head_for(cx, centre);
    }

    fn head_for(&self, cx: &mut Cx, place: Vec3) {
        let count = cx.load(self.count);
        cx.store(self.places[count % REMEMBERED], place);
        cx.store(self.count, count.wrapping_add(1));
        cx.store(self.ahead, Vec3::ZERO);
        cx.game.systems_mut().motion.release(cx.agent, self.owner);
    }

    fn walk(&self, cx: &mut Cx) {
        let goal = cx.load(self.places[cx.load(self.count).wrapping_sub(1) % REMEMBERED]);
        let go = Go { goal, speed: cx.load(self.pace) as f32, within: ARRIVED_WITHIN, stop: true };
        cx.game.systems_mut().motion.go(cx.agent, self.owner, go);
    }

    fn start_looking(&self, cx: &mut Cx) {
        if cx.load(self.count) == 1 {
            let seconds = self.seconds.time(cx);
            cx.start(self.give_up, seconds);
        }
        let seconds = self.look_seconds.time(cx);
        cx.start(self.turn_back, Time(seconds.0 / 2));
        cx.start(self.move_on, seconds);
        cx.store(self.ahead, cx.game.systems().motion.pose(cx.agent).map_or(Vec3::NEG_Z, |pose| pose.forward));
    }

    fn look(&self, cx: &mut Cx) {
        let ahead = cx.load(self.ahead);
        if ahead != Vec3::ZERO {
            let angle = if cx.expired(self.turn_back) { -GLANCE } else { GLANCE };
            cx.game.systems_mut().motion.face(
                cx.agent,
                self.owner,
                Face::Direction(Quat::from_rotation_y(angle) * ahead),
            );
        }
    }

    /// The best hiding place among some random navmesh points. Visibility is tested on the navmesh, because a physics
    /// ray could hit the hidden target and so give it away.
    fn choose(&self, cx: &mut Cx) -> Option<Vec3> {
        cx.budget.charge(Work::Other(SAMPLING_USEC));
        let (centre, radius) = (cx.load(self.centre), cx.load(self.reach) as f32);
        let (places, count) = (self.places.map(|place| cx.load(place)), cx.load(self.count));
        if let Some(air) = Air::of(cx) {
            return Some(air.random_point(cx, centre, radius));
        }
        let (random, motion) = (&mut cx.brains.agents[cx.agent].random, &mut cx.game.systems_mut().motion);
        if motion.is_platformer(cx.agent) {
            return motion.random_ledge_point(cx.agent, centre, radius, random);
        }
        let heading =
            cx.game.systems().senses.target_of(cx.agent).map_or(Vec3::ZERO, |it| it.velocity.normalize_or_zero());
        let (mesh, here, layers) = cx.game.systems().motion.mesh(cx.agent)?;
        let centre = mesh.nearest(centre, layers).filter(|&it| mesh.connected(here, it, layers)).unwrap_or(here);
        let searched = std::array::from_fn(|at| (at < count).then(|| mesh.nearest(places[at], layers)).flatten());
        let ground = Ground { mesh, layers, centre, radius, heading, here: here.point, searched };
        let random = &mut cx.brains.agents[cx.agent].random;
        let samples = (0..SAMPLES).map(|_| mesh.random_point(centre, radius, layers, random));
        samples.map(|spot| (ground.promise(spot), spot.point)).max_by(|a, b| a.0.total_cmp(&b.0)).map(|best| best.1)
    }
}

/// The inputs for scoring hiding places: the navmesh, the search area and the places already searched.
struct Ground<'a> {
    mesh: &'a Mesh,
    layers: u32,
    centre: Spot,
    radius: f32,
    heading: Vec3,
    here: Vec3,
    searched: [Option<Spot>; REMEMBERED],
}

impl Ground<'_> {
    fn promise(&self, spot: Spot) -> f32 {
        let in_view = |from: Spot| self.mesh.reaches(from, spot, self.layers);
        let radii_from = |from: Vec3| from.distance(spot.point) / self.radius.max(ARRIVED_WITHIN);
        let views = self.searched.iter().flatten().filter(|&&place| in_view(place));
        let searched = views.map(|place| 1.0 - radii_from(place.point) / 2.0).fold(0.0, f32::max);
        HIDDEN_WEIGHT * f32::from(!in_view(self.centre))
            + HEADING_WEIGHT * self.heading.dot((spot.point - self.centre.point).normalize_or_zero())
            - WALK_WEIGHT * radii_from(self.here)
            - SEARCHED_WEIGHT * searched
    }
}

fn newest_clue(cx: &Cx) -> Option<Vec3> {
    let target = cx.game.systems().senses.target_of(cx.agent).map(|target| (target.age, target.origin));
    let noise = cx.game.systems().senses.noise_of(cx.agent).map(|noise| (noise.age, noise.position));
    target.into_iter().chain(noise).min_by(|a, b| a.0.total_cmp(&b.0)).map(|clue| clue.1)
}
