//! What a map knows of its air: an octree for each kind of flyer, and when to stop believing one.
//!
//! Colliders do not say when they change. So a path is tried against them before it is used, and "no way" is believed only
//! of an octree that is new.

use std::sync::Arc;
use std::task::{Poll, ready};

use glam::Vec3;

use crate::navigation::air::{AirSearch, Area, Octree};
use crate::navigation::level::{Hull, Level};

/// Seconds for which an octree counts as new, and after which it is dropped, so that a way that has opened is found.
const NEW: f32 = 0.5;
const LIFETIME: f32 = 60.0;
/// Bodies share an octree if their sizes round up to the same multiple of this many meters.
const SIZE_STEP: f32 = 0.01;

struct Space {
    tree: Octree,
    mask: u32,
    area: Arc<Area>,
    age: f32,
}

#[derive(Default)]
pub(crate) struct Air {
    /// The one in use comes first.
    spaces: Vec<Space>,
    pub search: AirSearch,
    /// The ends of the search under way, and whether it is in one plane.
    under_way: Option<([Vec3; 2], bool)>,
    /// Its octree has learnt all that it knows during this search.
    is_fresh: bool,
    /// Where the flyer's center should get to, and whether that is over a goal on the ground.
    pub wish: Vec3,
    pub is_on_ground: bool,
}

impl Air {
    pub fn pass_time(&mut self, delta: f32) {
        self.spaces.iter_mut().for_each(|space| space.age += delta);
    }

    /// Drops what is known, and any search.
    pub fn forget(&mut self) {
        (self.spaces, self.under_way) = (Vec::new(), None);
    }

    pub fn is_searching(&self) -> bool {
        self.under_way.is_some()
    }

    pub fn set_straight(&mut self, ends: [Vec3; 2]) {
        self.search.points.clear();
        self.search.points.extend(ends);
        (self.search.is_whole, self.under_way) = (true, None);
    }

    pub fn start(
        &mut self,
        (body, mask, area): (Hull, u32, &Arc<Area>),
        ends: [Vec3; 2],
        is_flat: bool,
        level: &mut dyn Level,
    ) {
        let body = body.rounded_up(SIZE_STEP);
        self.spaces.retain(|space| space.age < LIFETIME);
        let known = self.spaces.iter().position(|it| (it.tree.body(), it.mask, &it.area) == (body, mask, area));
        let place = known.unwrap_or(self.spaces.len());
        self.spaces.extend(known.is_none().then(|| Space {
            tree: Octree::new(body),
            mask,
            area: area.clone(),
            age: 0.0,
        }));
        self.spaces.swap(0, place);
        (self.under_way, self.is_fresh) = (Some((ends, is_flat)), self.spaces[0].tree.is_empty());
        self.search.start(&mut self.spaces[0].tree, ends, is_flat, level);
    }

    /// When it is ready, `search` has the path. `hull` is the body with no margin.
    pub fn advance(&mut self, hull: Hull, level: &mut dyn Level) -> Poll<()> {
        let (Some((ends, is_flat)), Some(space)) = (self.under_way, self.spaces.first_mut()) else {
            return Poll::Ready(());
        };
        ready!(self.search.advance(&mut space.tree, level));
        if self.is_fresh {
            space.age = 0.0;
        } else if !self.search.is_whole && space.age > NEW
            || self.search.points.windows(2).any(|leg| level.sweep(leg[0], leg[1], hull).is_some())
        {
            space.tree.clear();
            self.is_fresh = true;
            self.search.start(&mut space.tree, ends, is_flat, level);
            return Poll::Pending;
        }
        self.under_way = None;
        Poll::Ready(())
    }
}
