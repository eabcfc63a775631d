//! Claims and influence, to and from the records of a save. Cover is found again from the level, and a query that was
//! under way starts again.

use super::claims::Claim;
use super::{Stance, Tactics};
use crate::base::ids::{AgentId, SpaceId};
use crate::decide::program::TaskId;
use crate::locomotion::Owners;
use crate::perception::Names;
use crate::records::{self, Point, same_words};

same_words!(records::Stance, Stance: None, Moving, Low, High, Peeking);

impl Tactics {
    pub fn record(&self, agent: AgentId) -> records::Tactics {
        let claim = |claim: &Claim| {
            let [stand, peek] = claim.points.map(Point);
            records::Claim { task: claim.task.0, stand, peek, place: claim.node }
        };
        records::Tactics {
            claims: self.claims.of(agent).iter().map(claim).collect(),
            kept: self.kept.get(agent).cloned().unwrap_or_default(),
            stance: self.stance(agent).into(),
        }
    }

    pub fn restore(&mut self, agent: AgentId, space: Option<SpaceId>, saved: &records::Tactics, owners: Owners) {
        self.claims.release_all(agent);
        self.keep(agent, saved.kept.clone());
        for claim in &saved.claims {
            if let Some((owner, space)) = owners(Some(claim.task)).zip(space) {
                let (task, points) = (TaskId(owner.0), [claim.stand.0, claim.peek.0]);
                self.claims.take(agent, Claim { task, space, points, node: claim.place });
            }
        }
        let holds_any = !self.claims.of(agent).is_empty();
        self.stances.insert(agent, if holds_any { saved.stance.into() } else { Stance::None });
    }

    pub(super) fn keep(&mut self, agent: AgentId, places: Vec<crate::base::ids::NodeId>) {
        _ = if places.is_empty() { self.kept.remove(agent) } else { self.kept.insert(agent, places) };
    }

    pub fn record_influence(&self, names: &Names) -> Vec<records::Layer> {
        self.sites.iter().flat_map(|(space, site)| site.influence.record(space, names)).collect()
    }

    /// The stamps must then be spread again.
    pub fn restore_influence(&mut self, saved: &[records::Layer], names: &mut Names) {
        self.sites.values_mut().for_each(|site| site.influence.forget_stamps());
        for layer in saved {
            self.site(layer.space).into_iter().for_each(|site| site.influence.restore(layer, names));
        }
    }
}
