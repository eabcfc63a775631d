//! Which of a sprite's animations shows a state from a direction.

use glam::Vec2;

pub const STATE: &str = "{state}";
pub const DIRECTION: &str = "{direction}";
/// What the directions are called unless the game says otherwise, clockwise from the right.
const USUAL_NAMES: [&[&str]; 8] = [
    &["right", "side", "east", "e"],
    &["down_right", "right_down", "down_side", "front_right", "south_east", "southeast", "se"],
    &["down", "front", "south", "s"],
    &["down_left", "left_down", "front_left", "south_west", "southwest", "sw"],
    &["left", "west", "w"],
    &["up_left", "left_up", "back_left", "north_west", "northwest", "nw"],
    &["up", "back", "north", "n"],
    &["up_right", "right_up", "up_side", "back_right", "north_east", "northeast", "ne"],
];
/// A direction is kept until another is nearer by this much, as a cosine. On an exact diagonal it would flicker.
const HYSTERESIS: f32 = 0.08;
/// From this many meters a second it walks, and unless its clips say otherwise, runs. It steps round from so many radians a
/// second. It keeps its gait down to a share of each.
const WALKS_FROM: f32 = 0.1;
pub const RUNS_FROM: f32 = 3.0;
const TURNS_FROM: f32 = 1.0;
const GAIT_HYSTERESIS: f32 = 0.85;

/// What a body is doing, for an agent whose state has no animation of its own.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Gait {
    #[default]
    Standing,
    Walking,
    Running,
    Rising,
    Falling,
    /// On the spot.
    TurningLeft,
    TurningRight,
}

impl Gait {
    /// The gait that follows this one at a speed along the ground, and a `turn` to the left in radians a second. `rise` is
    /// the speed upwards, while it is in the air.
    pub fn next(self, speed: f32, turn: f32, rise: Option<f32>, runs_from: f32) -> Self {
        let keeps = |holds: bool| if holds { GAIT_HYSTERESIS } else { 1.0 };
        let turning = if turn > 0.0 { Self::TurningLeft } else { Self::TurningRight };
        match rise {
            Some(rise) if rise > 0.0 => Self::Rising,
            Some(_) => Self::Falling,
            None if speed > runs_from * keeps(self == Self::Running) => Self::Running,
            None if speed > WALKS_FROM * keeps(self.strides()) => Self::Walking,
            None if turn.abs() > TURNS_FROM * keeps(self == turning).powi(4) => turning,
            None => Self::Standing,
        }
    }

    pub fn strides(self) -> bool {
        matches!(self, Self::Walking | Self::Running)
    }

    /// The states that could show it, the best first.
    pub fn states(self) -> &'static [&'static str] {
        match self {
            Self::Standing => &["idle", "stand"],
            Self::Walking => &["walk", "move", "run", "fly"],
            Self::Running => &["run", "walk", "move", "fly"],
            Self::Rising => &["jump", "fall", "run", "walk", "move"],
            Self::Falling => &["fall", "jump", "run", "walk", "move"],
            Self::TurningLeft => &["turn_left", "walk"],
            Self::TurningRight => &["turn_right", "walk"],
        }
    }
}

/// An animation, and whether it is shown mirrored.
#[derive(Clone, Debug, PartialEq)]
pub struct View {
    pub animation: String,
    pub is_mirrored: bool,
}

/// The views of one state, clockwise from the right. Any but one may be missing.
#[derive(Clone, Debug, PartialEq)]
pub struct Views([Option<View>; 8]);

impl Views {
    /// `names` has 2, 4 or 8 directions, or none for the usual ones. `find` gives an animation's own name, if there is one.
    ///
    /// A missing direction is its opposite in a mirror. An animation with no direction in its name faces right.
    pub fn find(pattern: &str, state: &str, names: &[String], find: impl Fn(&str) -> Option<String>) -> Option<Self> {
        let fill = |pattern: &str, direction: &str| find(&pattern.replace(DIRECTION, direction).replace(STATE, state));
        let mut own: [Option<String>; 8] = std::array::from_fn(|index| match names.len() {
            _ if !pattern.contains(DIRECTION) => None,
            0 => USUAL_NAMES[index].iter().find_map(|name| fill(pattern, name)),
            count => (index * count % 8 == 0).then(|| fill(pattern, &names[index * count / 8])).flatten(),
        });
        if own.iter().all(Option::is_none) {
            let joins =
                ["_", "-", " ", "/", "."].map(|join| [format!("{join}{DIRECTION}"), format!("{DIRECTION}{join}")]);
            let plain =
                joins.into_iter().flatten().find(|part| pattern.contains(part)).map(|part| pattern.replace(&part, ""));
            own[0] = Some(fill(plain.as_deref().unwrap_or(pattern), "")?);
        }
        let view = |index: usize, is_mirrored| Some(View { animation: own[index].clone()?, is_mirrored });
        Some(Self(std::array::from_fn(|index| view(index, false).or_else(|| view((12 - index) % 8, true)))))
    }

    /// The direction that it has which is nearest to `heading`, on the screen. `shown` is the one that was chosen last.
    pub fn direction(&self, heading: Vec2, shown: Option<usize>) -> usize {
        let fit = |index: usize| {
            let (own, side) = (unit(index), shown.map_or(0.0, |shown| unit(shown).x));
            // Of two that are as near, it keeps its side, and then prefers a view from the side.
            own.dot(heading.normalize_or_zero())
                + HYSTERESIS * f32::from(shown == Some(index))
                + own.x * side / 64.0
                + own.x.abs() / 128.0
        };
        (0..8).filter(|&index| self.0[index].is_some()).max_by(|&a, &b| fit(a).total_cmp(&fit(b))).unwrap_or(0)
    }

    pub fn view(&self, direction: usize) -> Option<&View> {
        self.0[direction].as_ref()
    }
}

fn unit(direction: usize) -> Vec2 {
    const DIAGONAL: f32 = std::f32::consts::FRAC_1_SQRT_2;
    const COSINES: [f32; 8] = [1.0, DIAGONAL, 0.0, -DIAGONAL, -1.0, -DIAGONAL, 0.0, DIAGONAL];
    Vec2::new(COSINES[direction], COSINES[(direction + 6) % 8])
}

#[cfg(test)]
mod tests {
    use super::*;

    fn shown(pattern: &str, names: &[&str], animations: &[&str]) -> Vec<String> {
        let names: Vec<String> = names.iter().map(|&name| name.into()).collect();
        let views =
            Views::find(pattern, "walk", &names, |name| animations.contains(&name).then(|| name.into())).unwrap();
        let mut last = None;
        let view = |index| views.view(*last.insert(views.direction(unit(index), last))).unwrap();
        (0..8).map(view).map(|view| format!("{}{}", if view.is_mirrored { "-" } else { "" }, view.animation)).collect()
    }

    #[test]
    fn missing_directions_are_mirrored_and_a_diagonal_keeps_what_was_shown() {
        let four = shown("{state}_{direction}", &[], &["walk_side", "walk_up", "walk_down"]);
        let four: Vec<_> = four.iter().map(|name| name.replace("walk_", "")).collect();
        assert_eq!(four, ["side", "side", "down", "down", "-side", "-side", "up", "up"]);
        assert_eq!(
            shown("{state}_{direction}", &[], &["walk"]),
            ["walk", "walk", "walk", "-walk", "-walk", "-walk", "-walk", "walk"]
        );
        assert_eq!(shown("{direction}{state}", &["R", "L"], &["Lwalk"])[..4], ["-Lwalk", "-Lwalk", "-Lwalk", "Lwalk"]);
        let eight = shown("{state}_{direction}", &[], &["walk_e", "walk_se", "walk_s", "walk_n", "walk_nw"]);
        assert_eq!(eight, ["walk_e", "walk_se", "walk_s", "-walk_se", "-walk_e", "walk_nw", "walk_n", "-walk_nw"]);
    }

    #[test]
    fn a_gait_does_not_flicker_at_its_threshold() {
        assert_eq!(
            [Gait::Walking, Gait::Running].map(|gait| gait.next(2.9, 0.0, None, RUNS_FROM)),
            [Gait::Walking, Gait::Running]
        );
        assert_eq!(
            [Gait::Running.next(0.0, 0.0, None, RUNS_FROM), Gait::Standing.next(0.0, 0.0, Some(-1.0), RUNS_FROM)],
            [Gait::Standing, Gait::Falling]
        );
    }
}
