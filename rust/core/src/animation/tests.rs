//! Tests of motion matching, on generated clips.

use std::f32::consts::TAU;

use glam::{Vec2, vec3};

use super::*;
use crate::base::random::Random;

const NAMES: [&str; 6] = ["idle", "walk", "run", "stop", "left", "right"];

/// The places, `interval` apart, of one who moves at `speed(time)` and turns at `turn` radians a second.
fn course(speed: impl Fn(f32) -> f32, turn: f32, interval: f32) -> impl Iterator<Item = Place> {
    (0..).scan(Vec2::ZERO, move |position, step| {
        let time = step as f32 * interval;
        let place = Place { position: *position, heading: Vec2::from_angle(turn * time) };
        *position += Vec2::from_angle(turn * (time + interval / 2.0)) * speed(time + interval / 2.0) * interval;
        Some(place)
    })
}

/// One second, with one stride of each foot.
fn clip(speed: impl Fn(f32) -> f32 + Copy, turn: f32, loops: bool) -> Clip {
    let frames = course(speed, turn, 1.0 / 30.0).take(31).enumerate().map(|(step, root)| {
        let time = step as f32 / 30.0;
        let stride = (time * TAU).sin() * speed(time) * 0.2;
        Frame { root, joints: vec![vec3(0.1, 0.0, stride), vec3(-0.1, 0.0, -stride)] }
    });
    Clip { seconds: 1.0, loops, frames: frames.collect() }
}

fn clips() -> Vec<Clip> {
    let steady = |speed: f32, turn: f32| clip(move |_| speed, turn, true);
    let stop = clip(|time| (4.0 - 5.0 * time).max(0.0), 0.0, false);
    vec![steady(0.0, 0.0), steady(1.5, 0.0), steady(4.0, 0.0), stop, steady(1.5, -1.5), steady(1.5, 1.5)]
}

fn future(speed: impl Fn(f32) -> f32, turn: f32) -> Future {
    let places: Vec<_> = course(speed, turn, 0.1).take(11).collect();
    HORIZONS.map(|seconds| places[(seconds * 10.0).round() as usize])
}

/// Plays for `seconds` at 60 frames a second, and gives each jump as the moments before and after it.
fn play(seconds: f32, mut wanted: impl FnMut(f32) -> Future) -> Vec<(Option<Moment>, Moment)> {
    let (clips, mut matcher, mut playing, mut jumps) = (clips(), Matcher::default(), None::<Moment>, Vec::new());
    let database = Database::new(&clips);
    for frame in 0..(seconds * 60.0) as usize {
        if let Some(moment) = &mut playing {
            moment.seconds += 1.0 / 60.0;
            assert!(moment.seconds <= 1.0 || clips[moment.clip].loops, "a clip ran out");
            moment.seconds %= 1.0;
        }
        if matcher.is_due(1.0 / 60.0)
            && let Some(to) = matcher.choose(&database, Tuning::default(), playing, &wanted(frame as f32 / 60.0))
        {
            jumps.push((playing.replace(to), to));
        }
    }
    jumps
}

fn names(jumps: &[(Option<Moment>, Moment)]) -> Vec<&'static str> {
    jumps.iter().map(|jump| NAMES[jump.1.clip]).collect()
}

#[test]
fn each_way_of_moving_gets_its_own_clip_with_one_jump() {
    let legs = [(0.0, 0.0), (1.5, 0.0), (1.5, -1.5), (1.5, 1.5), (4.0, 0.0), (1.5, 0.0)];
    let jumps = play(12.0, |time| future(|_| legs[time as usize / 2].0, legs[time as usize / 2].1));
    assert_eq!(names(&jumps), ["idle", "walk", "left", "right", "run", "walk"]);
}

#[test]
fn a_runner_who_brakes_plays_the_stop_and_then_idles() {
    let jumps = play(5.0, |now| future(|ahead| (4.0 - 5.0 * (now + ahead - 2.0)).clamp(0.0, 4.0), 0.0));
    assert_eq!(names(&jumps), ["run", "stop", "idle"]);
}

#[test]
fn no_steady_speed_flickers_even_with_noise() {
    for speed in (1..25).map(|step| step as f32 * 0.2) {
        let mut random = Random::new(1);
        let jumps = play(30.0, |_| {
            let speed = speed + random.between(-0.1, 0.1) as f32;
            future(|_| speed, random.between(-0.1, 0.1) as f32)
        });
        assert!(
            jumps.len() <= 4 && jumps.last().is_some_and(|jump| NAMES[jump.1.clip] != "stop"),
            "at {speed}: {:?}",
            names(&jumps)
        );
    }
}

#[test]
fn a_stop_of_two_frames_is_not_shown() {
    let jumps = play(10.0, |time| future(|_| if (time * 60.0).round() % 31.0 > 28.0 { 0.0 } else { 1.5 }, 0.0));
    assert_eq!(names(&jumps), ["walk"]);
}

#[test]
fn a_jump_keeps_the_feet_in_step() {
    for change in [1.1, 1.35, 1.6, 1.85] {
        let jumps = play(3.0, |time| future(|_| 1.5, if time < change { 0.0 } else { 1.5 }));
        let (from, to) = (jumps[1].0.unwrap(), jumps[1].1);
        assert!(((from.seconds - to.seconds + 1.5) % 1.0 - 0.5).abs() < 0.05, "from {from:?} to {to:?}");
    }
}

#[test]
fn the_search_matches_a_scan_of_every_frame() {
    let (database, mut random) = (Database::new(&clips()), Random::new(2));
    let moments = || (0..180).map(|row| Moment { clip: row / 30, seconds: (row % 30) as f32 / 30.0 });
    for playing in moments() {
        let speed = random.between(0.0, 5.0) as f32;
        let query = database.query(Some(playing), &future(|_| speed, random.between(-2.0, 2.0) as f32), 0.5);
        let least = moments().map(|moment| database.cost(&query, moment)).fold(f32::INFINITY, f32::min);
        assert_eq!(database.cost(&query, database.search(&query, f32::INFINITY, |_| Some(1.0)).unwrap()), least);
    }
}

#[test]
fn broken_clips_are_never_matched() {
    let walk = clip(|_| 1.5, 0.0, true);
    let broken =
        [Clip { frames: vec![], ..walk.clone() }, Clip { seconds: 0.0, ..walk.clone() }, clip(|_| f32::NAN, 0.0, true)];
    let choose = |clips: &[Clip], speed: f32| {
        let playing = Some(Moment { clip: 1, seconds: 0.0 });
        let mut matcher = Matcher::default();
        (0..2).find_map(|_| matcher.choose(&Database::new(clips), Tuning::default(), playing, &future(|_| speed, 0.0)))
    };
    assert_eq!([choose(&[], 1.0), choose(&broken, 1.0)], [None; 2]);
    let mixed = [&broken[..], &[walk]].concat();
    assert_eq!(choose(&mixed, 1.0).map(|moment| moment.clip), Some(3));
}
