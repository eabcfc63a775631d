//! Tactics as a snapshot holds it. Cover and the spread of influence are found again from the level, and a query that
//! was under way starts again. A deterministic game has none under way.

use serde::{Deserialize, Serialize};

use super::claims::Claim;
use super::influence::{self, RawInfluence};
use super::slice::Slice;
use super::{Stance, Tactics};
use crate::decide::program::TaskId;
use crate::ids::{AgentId, NodeId, SpaceId};
use crate::save::Part;
use crate::world::World;

#[derive(Serialize, Deserialize)]
pub struct RawTactician {
    /// Each with its task, its two points and its place.
    claims: Vec<(u32, [glam::Vec3; 2], NodeId)>,
    stance: Stance,
}

impl Part for Tactics {
    type Agent = RawTactician;
    type Shared = Vec<(SpaceId, RawInfluence)>;

    fn save_agent(world: &World, agent: AgentId) -> Option<RawTactician> {
        let claims = world.tactics.claims.of(agent).iter().map(|it| (it.task.0, it.points, it.node)).collect();
        Some(RawTactician { claims, stance: world.tactics.stance(agent) })
    }

    fn load_agent(world: &mut World, agent: AgentId, state: RawTactician) {
        let (tactics, space) = (&mut world.tactics, world.brains.agents.get(agent).and_then(|agent| agent.space));
        tactics.claims.release_all(agent);
        for (task, points, node) in state.claims {
            if let Some(space) = space {
                tactics.claims.take(agent, Claim { task: TaskId(task), space, points, node });
            }
        }
        let holds_any = !tactics.claims.of(agent).is_empty();
        tactics.stances.insert(agent, if holds_any { state.stance } else { Stance::None });
    }

    fn save_shared(world: &World) -> Self::Shared {
        let used = world.tactics.sites.iter().filter(|(space, _)| world.tactics.has_influence(*space));
        used.map(|(space, site)| (space, site.influence.save())).collect()
    }

    fn load_shared(world: &mut World, mut state: Self::Shared) {
        world.tactics.sites.values_mut().for_each(|site| site.influence.forget_stamps());
        state.retain(|(space, _)| world.spaces.contains_key(*space));
        for (space, saved) in state {
            world.tactics.site(space).into_iter().zip([saved]).for_each(|(site, saved)| site.influence.load(saved));
            if world.budget.deterministic {
                influence::work(world, space, &mut Slice::whole());
            }
        }
    }
}
