//! The velocity nearest to the wanted one, among those that a list of limits allows.

use glam::Vec2;

/// Meters a second. Smaller breaches of a limit are rounding.
const SLACK: f32 = 1e-4;
/// A goal this many top speeds away stands for "as far as possible that way".
const FAR: f32 = 100.0;

/// Allows the velocities whose part along `normal` is at most `most`.
#[derive(Clone, Copy, Debug)]
pub(super) struct Limit {
    pub normal: Vec2,
    pub most: f32,
}

impl Limit {
    pub fn excess(&self, velocity: Vec2) -> f32 {
        self.normal.dot(velocity) - self.most
    }

    pub fn forbids(&self, velocity: Vec2) -> bool {
        self.excess(velocity) > SLACK
    }
}

/// Limits come in order of importance. One that cannot be kept along with those before it is eased until it can.
pub(super) fn solve(limits: &mut [Limit], goal: Vec2, top_speed: f32) -> Vec2 {
    let mut best = goal.clamp_length_max(top_speed);
    for index in 0..limits.len() {
        let (earlier, limit) = (&limits[..index], limits[index]);
        if limit.forbids(best) {
            best = best_on_edge(earlier, limit, goal, top_speed).unwrap_or_else(|| {
                let nearest = solve_strictly(earlier, -limit.normal * top_speed * FAR, top_speed).unwrap_or(best);
                let eased = Limit { most: limit.normal.dot(nearest) + SLACK, ..limit };
                best_on_edge(earlier, eased, goal, top_speed).unwrap_or(nearest)
            });
            limits[index].most = limit.most.max(limit.normal.dot(best));
        }
    }
    best
}

fn solve_strictly(limits: &[Limit], goal: Vec2, top_speed: f32) -> Option<Vec2> {
    limits.iter().enumerate().try_fold(goal.clamp_length_max(top_speed), |best, (index, &limit)| {
        if limit.forbids(best) { best_on_edge(&limits[..index], limit, goal, top_speed) } else { Some(best) }
    })
}

/// The best velocity that just keeps `limit`, and keeps the `earlier` ones.
fn best_on_edge(earlier: &[Limit], limit: Limit, goal: Vec2, top_speed: f32) -> Option<Vec2> {
    if limit.most.abs() > top_speed {
        return None;
    }
    let (middle, along) = (limit.normal * limit.most, limit.normal.perp());
    let mut high = (top_speed * top_speed - limit.most * limit.most).sqrt();
    let mut low = -high;
    for other in earlier {
        let (rate, room) = (other.normal.dot(along), SLACK * 0.5 - other.excess(middle));
        if rate > 0.0 {
            high = high.min(room / rate);
        } else if rate < 0.0 {
            low = low.max(room / rate);
        } else if room < 0.0 {
            return None;
        }
    }
    (low <= high).then(|| middle + along * goal.dot(along).clamp(low, high))
}
