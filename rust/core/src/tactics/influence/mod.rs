//! Influence maps: named layers of numbers over the mesh.
//!
//! A layer is its list of stamps. Each is spread once over the nodes that a walk from it reaches, and fades by its age
//! when it is read, so a layer that nobody stamps costs nothing in a frame. After a new bake they are spread again.

mod layer;
mod saved;
mod spelling;

use std::collections::BTreeMap;

use glam::Vec3;
use serde::{Deserialize, Serialize};

use self::layer::{Layer, Probe};
use self::spelling::Spelling;
pub use self::spelling::{STAMPING_KIND, misspelling};
use super::field::{Ground, MeshVersion};
use super::graph::Resolution;
use super::slice::Slice;
use super::{Tactics, agents_in};
use crate::base::ids::SpaceId;
use crate::base::time::Time;
use crate::locomotion::{Motion, is_place};
use crate::perception::{Contact, Name, Relation};
use crate::tactics::Context;

/// The half-life of a layer that sets none, in seconds.
pub const DEFAULT_HALF_LIFE: f32 = 10.0;
const SEARCHED_HALF_LIFE: f32 = 20.0;
/// Seconds between stampings of the built-in layers, and for which `threat` and `allies` are kept when nobody reads
/// them.
const REFRESH_SECONDS: f64 = 0.5;
const IDLE_SECONDS: f64 = 10.0;
/// The greatest strength of a stamp, and the greatest weight in a sum of layers.
pub const STRONGEST: f64 = 1e6;
/// The greatest radius of a stamp, in meters.
pub const MOST_RADIUS: f32 = 100.0;
const THREAT_RADIUS: f32 = 12.0;
const ALLY_RADIUS: f32 = 6.0;
const SEARCHED_RADIUS: f32 = 5.0;
/// How deeply sums of layers may nest.
const MOST_DEPTH: u32 = 4;

/// A source of influence, whose strength falls off with walking distance.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Stamp {
    pub position: Vec3,
    /// The walking distance, in meters, over which it falls to 0.
    pub radius: f32,
    pub strength: f32,
}

impl Stamp {
    fn is_valid(&self) -> bool {
        is_place(self.position)
            && (0.0..=MOST_RADIUS).contains(&self.radius)
            && f64::from(self.strength.abs()) <= STRONGEST
    }

    fn at(&self, distance: f32) -> f32 {
        if distance < self.radius { self.strength * (1.0 - distance / self.radius) } else { 0.0 }
    }
}

/// The built-in layers, which Wits stamps by itself for each faction.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
enum BuiltInLayer {
    Threat,
    Allies,
    Searched,
}

impl BuiltInLayer {
    const ALL: [(&str, Self); 3] = [("threat", Self::Threat), ("allies", Self::Allies), ("searched", Self::Searched)];

    fn layer(self) -> Layer {
        let mut layer = Layer::new(if self == Self::Searched { SEARCHED_HALF_LIFE } else { 0.0 });
        layer.saturates = self == Self::Searched;
        layer
    }

    fn named(name: &str) -> Option<Self> {
        Self::ALL.into_iter().find(|kept| kept.0 == name).map(|kept| kept.1)
    }
}

/// The influence maps of one space.
#[derive(Default)]
pub(super) struct Influence {
    now: Time,
    /// The game's own layers.
    named: BTreeMap<String, Layer>,
    kept: BTreeMap<(BuiltInLayer, Name), Layer>,
    /// The mesh that the stamps are spread over. With none, walls block nothing.
    mesh_version: Option<MeshVersion>,
    /// Working memory for the sources of `threat`.
    hostiles: Vec<Contact>,
    spelling: Spelling,
}

type Stamps = Vec<(Stamp, Time)>;

/// The stamps of one space in a snapshot.
#[derive(Serialize, Deserialize)]
pub struct RawInfluence {
    now: Time,
    named: Vec<(String, Stamps)>,
    /// Each with the time until it is stamped again.
    kept: Vec<(BuiltInLayer, Name, Time, Stamps)>,
}

impl Influence {
    /// Forgets what belongs to the level that has ended.
    pub fn forget_level(&mut self) {
        self.forget_undeclared();
        self.spelling = Spelling::default();
        self.named.keys().for_each(|name| self.spelling.accept(name));
    }

    fn forget_undeclared(&mut self) {
        self.kept.clear();
        self.named.retain(|_, layer| layer.is_declared);
    }

    pub fn forget_stamps(&mut self) {
        self.forget_undeclared();
        for layer in self.layers() {
            layer.stamps.clear();
            layer.start_over();
        }
    }

    pub fn save(&self) -> RawInfluence {
        let stamps = |layer: &Layer| layer.stamps.iter().copied().collect();
        let kept = |(&(kept, faction), layer): (_, &Layer)| (kept, faction, layer.refresh_at - self.now, stamps(layer));
        RawInfluence {
            now: self.now,
            named: self.named.iter().map(|(name, layer)| (name.clone(), stamps(layer))).collect(),
            kept: self.kept.iter().map(kept).collect(),
        }
    }

    /// Call [`Influence::forget_stamps`] first.
    pub fn load(&mut self, saved: RawInfluence) {
        let now = saved.now.clamp(Time::ZERO, Time::NEVER);
        let sound = |stamps: Stamps| stamps.into_iter().filter(|it| it.0.is_valid() && it.1 <= now).collect();
        self.now = now;
        saved.named.into_iter().for_each(|(name, stamps)| self.layer(&name).stamps = sound(stamps));
        for (kept, faction, refresh_in, stamps) in saved.kept {
            let layer = self.kept.entry((kept, faction)).or_insert_with(|| kept.layer());
            let refresh_at = now + refresh_in.min(Time::from_seconds(REFRESH_SECONDS));
            (layer.stamps, layer.read_at, layer.refresh_at) = (sound(stamps), now, refresh_at);
        }
    }

    fn layers(&mut self) -> impl Iterator<Item = &mut Layer> {
        self.named.values_mut().chain(self.kept.values_mut())
    }

    fn layer(&mut self, name: &str) -> &mut Layer {
        if !self.named.contains_key(name) {
            self.spelling.accept(name);
            self.named.insert(name.into(), Layer::new(DEFAULT_HALF_LIFE));
        }
        self.named.get_mut(name).expect("it was just made")
    }

    /// Visits each layer that adds up to the layer `name`, with its weight. A built-in layer starts being stamped once
    /// it is visited.
    fn parts(&mut self, name: &str, faction: Name, weight: f32, depth: u32, visit: &mut impl FnMut(&Layer, f32)) {
        if let Some(kept) = BuiltInLayer::named(name) {
            let layer = self.kept.entry((kept, faction)).or_insert_with(|| kept.layer());
            layer.read_at = self.now;
            visit(layer, weight);
        } else if !self.named.contains_key(name) {
            self.spelling.doubt(name);
        }
        let Some(layer) = self.named.get_mut(name) else { return };
        visit(layer, weight);
        if depth < MOST_DEPTH && !layer.sum.is_empty() {
            // The list is taken out while it is visited, so that a sum that contains itself does not recurse again.
            let sum = std::mem::take(&mut layer.sum);
            sum.iter().for_each(|(part, share)| self.parts(part, faction, weight * share, depth + 1, visit));
            self.named.get_mut(name).into_iter().zip([sum]).for_each(|(layer, sum)| layer.sum = sum);
        }
    }

    /// The mesh that the values belong to, unless it has changed since.
    fn ground<'a>(&self, motion: &'a Motion) -> Option<Ground<'a>> {
        let map = self.mesh_version?.0;
        let ground = Ground { mesh: &motion.maps.get(map)?.mesh, map, layers: u32::MAX };
        (Some(ground.mesh_version()) == self.mesh_version).then_some(ground)
    }
}

impl Tactics {
    /// Sets how a layer of the game's fades, and which layers are added to it.
    pub fn define_layer(&mut self, space: SpaceId, name: &str, half_life: f32, sum: Vec<(String, f32)>) {
        if let Some(site) = self.site(space) {
            let layer = site.influence.layer(name);
            (layer.half_life, layer.sum, layer.is_declared) = (half_life, sum, true);
        }
    }

    pub fn remove_layer(&mut self, space: SpaceId, name: &str) {
        self.sites.get_mut(space).map(|site| site.influence.named.remove(name));
    }

    /// Adds a stamp, which takes effect once [`update`] has spread it. Returns false if its position, radius or
    /// strength is out of range, or the space is closed.
    pub fn stamp(&mut self, space: SpaceId, name: &str, stamp: Stamp) -> bool {
        let Some(site) = self.site(space).filter(|_| stamp.is_valid()) else { return false };
        let now = site.influence.now;
        site.influence.layer(name).stamps.push_back((stamp, now));
        true
    }

    /// Whether [`update`] has anything to do.
    pub fn has_influence(&self, space: SpaceId) -> bool {
        self.sites.get(space).is_some_and(|site| !(site.influence.named.is_empty() && site.influence.kept.is_empty()))
    }

    /// False until the built-in layers that `name` reads have been stamped and spread for the first time.
    pub(crate) fn is_layer_ready(&mut self, space: SpaceId, name: &str, faction: Name) -> bool {
        let mut is_ready = true;
        if let Some(site) = self.site(space) {
            site.influence.parts(name, faction, 1.0, 0, &mut |layer, _| is_ready &= layer.has_been_whole);
        }
        is_ready
    }
}

/// A layer's value at a point, as far as its stamps have been spread.
pub fn read(context: &mut Context, space: SpaceId, name: &str, faction: Name, point: Vec3) -> f32 {
    let Tactics { sites, graphs, .. } = context.tactics;
    let Some(influence) = sites.entry(space).map(|site| &mut site.or_default().influence) else { return 0.0 };
    let probe = influence.ground(context.motion).map_or(Probe::Point(point), |ground| {
        let node = ground.locate(point).and_then(|spot| graphs.over(ground, Resolution::Fine).beside(ground, spot));
        node.map_or(Probe::OffMesh, Probe::Node)
    });
    let (now, mut total) = (influence.now, 0.0);
    influence.spelling.start_reading();
    influence.parts(name, faction, 1.0, 0, &mut |layer, weight| total += weight * layer.read(probe, now));
    total
}

/// As [`read`], but first spreads all pending stamps, whatever the budget.
pub fn read_now(context: &mut Context, space: SpaceId, name: &str, faction: Name, point: Vec3) -> f32 {
    context.tactics.is_layer_ready(space, name, faction);
    work(context, space, &mut Slice::whole());
    read(context, space, name, faction, point)
}

/// Spreads every stamp of `space` now, outside the budget.
pub fn spread_all(context: &mut Context, space: SpaceId) {
    work(context, space, &mut Slice::whole());
}

/// One frame: time passes, and stamps are spread for as long as the budget lasts.
pub fn update(context: &mut Context, space: SpaceId, delta: Time) {
    if context.tactics.has_influence(space) {
        context.tactics.sites[space].influence.now += delta;
        work(context, space, &mut Slice::until_spent(context.budget));
    }
}

pub(crate) fn work(context: &mut Context, space: SpaceId, slice: &mut Slice) {
    let Some(site) = context.tactics.sites.get_mut(space) else { return };
    let mut influence = std::mem::take(&mut site.influence);
    let now = influence.now;
    if influence.ground(context.motion).is_none() {
        let mesh_version = agents_in(context.brains, space)
            .find_map(|it| Ground::under(context.motion, it))
            .map(|it| it.0.mesh_version());
        if std::mem::replace(&mut influence.mesh_version, mesh_version) != mesh_version {
            influence.layers().for_each(Layer::start_over);
        }
    }
    influence.named.retain(|_, layer| layer.is_declared || !layer.stamps.is_empty());
    influence
        .kept
        .retain(|key, layer| key.0 == BuiltInLayer::Searched || (now - layer.read_at).seconds() < IDLE_SECONDS);
    for (&(kept, faction), layer) in &mut influence.kept {
        if now >= layer.refresh_at && layer.spread == layer.stamps.len() {
            layer.refresh_at = now + Time::from_seconds(REFRESH_SECONDS);
            if kept != BuiltInLayer::Searched {
                layer.renew();
            }
            let add = |stamp| layer.stamps.push_back((stamp, now));
            sources(context, space, (kept, faction), &mut influence.hostiles, add);
        }
    }
    let ground = influence.ground(context.motion);
    for layer in influence.layers() {
        let spread = |ground| {
            layer.spread(context.tactics.graphs.over(ground, Resolution::Fine), ground, context.budget, slice, now)
        };
        if ground.is_none_or(spread) {
            layer.finish(now);
        }
        slice.renew();
    }
    context.tactics.sites[space].influence = influence;
}

/// Visits the stamps of a built-in layer. `newest` is working memory.
fn sources(
    context: &Context,
    space: SpaceId,
    (kept, faction): (BuiltInLayer, Name),
    newest: &mut Vec<Contact>,
    visit: impl FnMut(Stamp),
) {
    let members = agents_in(context.brains, space).filter(|&agent| context.senses.faction_of(agent) == faction);
    if kept != BuiltInLayer::Threat {
        let radius = if kept == BuiltInLayer::Allies { ALLY_RADIUS } else { SEARCHED_RADIUS };
        let poses = members.filter_map(|agent| context.motion.pose(agent));
        return poses.map(|pose| Stamp { position: pose.position, radius, strength: 1.0 }).for_each(visit);
    }
    newest.clear();
    for agent in members {
        let is_hostile = |it: &Contact| context.senses.relation_to(agent, it.node) == Some(Relation::Hostile);
        for contact in context.senses.contacts_of(agent).filter(is_hostile) {
            match newest.iter_mut().find(|known| known.node == contact.node) {
                Some(known) if contact.age < known.age => *known = contact,
                Some(_) => {}
                None => newest.push(contact),
            }
        }
    }
    newest
        .iter()
        .map(|it| Stamp { position: it.origin, radius: THREAT_RADIUS, strength: it.confidence })
        .for_each(visit);
}
