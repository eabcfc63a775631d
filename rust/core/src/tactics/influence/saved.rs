//! A space's influence layers, to and from the records of a save.

use super::layer::Layer;
use super::{BuiltInLayer, Influence, Stamp};
use crate::base::ids::SpaceId;
use crate::base::time::Time;
use crate::perception::Names;
use crate::records::{self, Point, Real, Seconds};

impl Influence {
    pub fn record(&self, space: SpaceId, names: &Names) -> Vec<records::Layer> {
        let record = |name: &str, faction: Option<String>, layer: &Layer| {
            let stamps = layer.stamps.iter().map(|(stamp, at)| records::Stamp {
                position: Point(stamp.position),
                radius: Real(stamp.radius),
                strength: Real(stamp.strength),
                age: Seconds(self.now - *at),
            });
            records::Layer { space, name: name.into(), faction, stamps: stamps.collect() }
        };
        let kept = self.kept.iter().map(|(&(kept, faction), layer)| {
            record(BuiltInLayer::ALL[kept as usize].0, Some(names.text(faction).to_string()), layer)
        });
        self.named.iter().map(|(name, layer)| record(name, None, layer)).chain(kept).collect()
    }

    /// Call [`Influence::forget_stamps`] first.
    pub fn restore(&mut self, saved: &records::Layer, names: &mut Names) {
        let now = self.now;
        let layer =
            match saved.faction.as_ref().map(|faction| (BuiltInLayer::named(&saved.name), names.intern(faction))) {
                None => self.layer(&saved.name),
                Some((Some(kept), faction)) => self.kept.entry((kept, faction)).or_insert_with(|| kept.layer()),
                Some((None, _)) => return,
            };
        let stamps = saved.stamps.iter().map(|saved| {
            let stamp = Stamp { position: saved.position.0, radius: saved.radius.0, strength: saved.strength.0 };
            (stamp, now - saved.age.0.max(Time::ZERO))
        });
        (layer.stamps, layer.read_at) = (stamps.filter(|stamp| stamp.0.is_valid()).collect(), now);
    }
}
