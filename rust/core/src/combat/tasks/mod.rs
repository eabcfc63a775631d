mod attack;
mod blow;
mod token;

use glam::Vec3;

use crate::decide::prelude::*;
use crate::sense::Contact;

const FIGHT: Kind = Kind { family: "Combat", ..Kind::LEAF };

pub const KINDS: &[Kind] = &[attack::KIND, token::KIND];

/// Where the agent's body is. One that Wits does not move is asked for.
fn own_position(cx: &Cx) -> Option<Vec3> {
    cx.world.motion.pose(cx.agent).map(|pose| pose.position).or_else(|| cx.host.position_of(cx.me().body))
}

/// Metres from the body's origin to a place. An agent with no place of its own is within reach of everything.
fn distance_to(cx: &Cx, place: Vec3) -> f32 {
    own_position(cx).map_or(0.0, |position| position.distance(place))
}

/// The agent's target. One in view is moved on to where it should be by now, since looks are some frames apart.
fn present_target(cx: &Cx) -> Option<Contact> {
    cx.world.senses.target_of(cx.agent).map(up_to_date)
}

pub(super) fn up_to_date(contact: Contact) -> Contact {
    /// Seconds. Under load a look can be late, and a guess gets no better with time.
    const LONGEST_GUESS: f32 = 0.3;
    let moved = if contact.visible { contact.velocity * contact.age.min(LONGEST_GUESS) } else { Vec3::ZERO };
    Contact { position: contact.position + moved, origin: contact.origin + moved, ..contact }
}
