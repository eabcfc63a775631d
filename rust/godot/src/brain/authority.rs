//! Multiplayer authority. A brain thinks only on the peer that has authority over it. On other peers it mirrors the
//! state, target and bearing that a `WitsReplicator` sends.

use std::collections::VecDeque;
use std::rc::Rc;

use godot::classes::multiplayer_peer::ConnectionStatus;
use godot::prelude::*;
use wits_core::animation::{Cues, Mirror};
use wits_core::base::ids::NodeId;
use wits_core::decide::run::Change;

use super::movement::dimension_of;
use super::{AIBrain, lifecycle};
use crate::convert::{id_of, object_of};
use crate::events;
use crate::runtime::{Slot, threads, view, with_world};

/// The brains still to be polled, one in each frame. The engine has no notification for a change of authority.
static TO_ASK: Slot<VecDeque<NodeId>> = Slot::new();

pub fn poll_authority() {
    let next = TO_ASK.with_borrow_mut(|to_ask| {
        if to_ask.is_empty() {
            with_world(|world| to_ask.extend(world.brains.agents.values().map(|agent| agent.brain)));
        }
        to_ask.pop_front()
    });
    next.and_then(object_of).into_iter().for_each(AIBrain::_follow_authority);
}

#[godot_api(secondary)]
impl AIBrain {
    #[func(gd_self)]
    fn _follow_authority(mut this: Gd<Self>) {
        if !threads::is_main_thread() {
            return threads::defer_call(&this, "_follow_authority", &[]);
        }
        let brain = this.bind();
        let (Some(agent), was_remote) = (brain.started(), brain.mirrored_target.is_some()) else { return };
        let is_remote = brain.is_remote().unwrap_or(was_remote);
        drop(brain);
        if is_remote != was_remote {
            this.bind_mut().mirrored_target = is_remote.then_some(NodeId::NONE);
            this.bind().sync_rates();
            with_world(|world| world.systems.mirrors.remove(agent));
            if is_remote {
                lifecycle::change(agent, Change::Abort);
                events::emit_signals_if_idle();
            }
        }
    }

    #[func(gd_self)]
    fn _is_mirror(this: Gd<Self>) -> bool {
        Self::agent(&this).is_some() && this.bind().mirrored_target.is_some()
    }

    #[func(gd_self)]
    fn _mirror(mut this: Gd<Self>, state: StringName, target: Option<Gd<Node>>) {
        if !threads::is_main_thread() {
            return threads::defer_call(&this, "_mirror", vslice![state, target]);
        }
        let Some(agent) = Self::agent(&this).filter(|_| this.bind().mirrored_target.is_some()) else { return };
        this.bind_mut().mirrored_target = Some(target.as_ref().map_or(NodeId::NONE, id_of));
        with_world(|world| {
            let agent = &mut world.brains.agents[agent];
            (agent.state, agent.state_task) = ((!state.is_empty()).then(|| Rc::new(state.to_string())), None);
        });
    }

    /// What tells an animator on another peer to play a clip, or to play it again.
    #[func(gd_self)]
    fn _get_cues(this: Gd<Self>) -> PackedByteArray {
        let bearing = Self::agent(&this).and_then(|agent| view(|world| world.bearing(agent)));
        bearing.map(|bearing| bearing.cues.to_bytes()).unwrap_or_default().into()
    }

    #[func(gd_self)]
    fn _mirror_cues(this: Gd<Self>, cues: PackedByteArray) {
        if !threads::is_main_thread() {
            return threads::defer_call(&this, "_mirror_cues", vslice![cues]);
        }
        Self::edit_mirror(&this, |mirror| mirror.cues = Cues::from_bytes(cues.as_slice()));
    }

    #[func(gd_self)]
    fn _is_attending(this: Gd<Self>) -> bool {
        Self::agent(&this).is_some_and(|agent| view(|world| world.attention(agent)).is_some())
    }

    #[func(gd_self)]
    fn _mirror_motion(
        this: Gd<Self>,
        velocity: Variant,
        facing: Variant,
        look_point: Variant,
        attends: bool,
        is_grounded: bool,
    ) {
        if !threads::is_main_thread() {
            return threads::defer_call(
                &this,
                "_mirror_motion",
                vslice![velocity, facing, look_point, attends, is_grounded],
            );
        }
        let [velocity, facing, look_point] = [velocity, facing, look_point]
            .map(|it| dimension_of(&this).read(&it).filter(|it| it.is_finite()).unwrap_or_default());
        let facing = facing.with_y(0.0).try_normalize();
        Self::edit_mirror(&this, |mirror| {
            *mirror = Mirror { velocity, facing, look_point, attends, is_airborne: !is_grounded, ..*mirror };
        });
    }
}

impl AIBrain {
    fn edit_mirror(this: &Gd<Self>, edit: impl FnOnce(&mut Mirror)) {
        if let Some(agent) = Self::agent(this).filter(|_| this.bind().mirrored_target.is_some()) {
            with_world(|world| world.systems.mirrors.entry(agent).map(|mirror| edit(mirror.or_default())));
        }
    }

    /// Whether another peer has authority. `None` after the connection was lost, when the engine cannot say.
    pub(super) fn is_remote(&self) -> Option<bool> {
        let node = self.base();
        let Some(peer) = node.get_multiplayer()?.get_multiplayer_peer() else { return Some(false) };
        (peer.get_connection_status() != ConnectionStatus::DISCONNECTED)
            .then(|| peer.get_unique_id() != node.get_multiplayer_authority())
    }
}
