//! Tactics as a snapshot holds it. Cover and the spread of influence are found again from the level, and a query that
//! was under way starts again. A deterministic game has none under way.

use serde::{Deserialize, Serialize};

use super::claims::Claim;
use super::influence::RawInfluence;
use super::{Stance, Tactics};
use crate::base::ids::{AgentId, NodeId, SpaceId};
use crate::decide::program::TaskId;
use crate::records::Part;

/// One agent's claims and stance in a snapshot.
#[derive(Serialize, Deserialize)]
pub struct RawAgentTactics {
    /// Each with its task, its space, its two points and its place.
    claims: Vec<(u32, SpaceId, [glam::Vec3; 2], NodeId)>,
    kept: Vec<NodeId>,
    stance: Stance,
}

impl Part for Tactics {
    type Agent = RawAgentTactics;
    type Shared = Vec<(SpaceId, RawInfluence)>;

    fn save_agent(&self, agent: AgentId) -> Option<RawAgentTactics> {
        let claims = self.claims.of(agent).iter().map(|it| (it.task.0, it.space, it.points, it.node)).collect();
        Some(RawAgentTactics {
            claims,
            kept: self.kept.get(agent).cloned().unwrap_or_default(),
            stance: self.stance(agent),
        })
    }

    fn load_agent(&mut self, agent: AgentId, state: RawAgentTactics) {
        self.claims.release_all(agent);
        self.keep(agent, state.kept);
        for (task, space, points, node) in state.claims {
            self.claims.take(agent, Claim { task: TaskId(task), space, points, node });
        }
        let holds_any = !self.claims.of(agent).is_empty();
        self.stances.insert(agent, if holds_any { state.stance } else { Stance::None });
    }

    fn save_shared(&self) -> Self::Shared {
        let used = self.sites.iter().filter(|(space, _)| self.has_influence(*space));
        used.map(|(space, site)| (space, site.influence.save())).collect()
    }

    fn load_shared(&mut self, state: Self::Shared) {
        self.sites.values_mut().for_each(|site| site.influence.forget_stamps());
        for (space, saved) in state {
            self.site(space).into_iter().zip([saved]).for_each(|(site, saved)| site.influence.load(saved));
        }
    }
}
