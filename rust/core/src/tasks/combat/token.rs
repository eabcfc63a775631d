//! The `token` task, which limits how many agents attack one target at once.

use super::distance_to;
use crate::base::time::Time;
use crate::combat::tokens::{self, Request};
use crate::combat::{Pool, release_token};
use crate::decide::prelude::*;
use crate::locomotion::Owner;
use crate::tasks::{combat_of, combat_view};

/// Meters beyond `within` at which an agent leaves the queue, so that it does not come and go at the edge.
const EDGE_MARGIN: f32 = 1.0;

pub const KIND: Kind = Kind {
    name: "token",
    help: "Runs its first child while it holds one of the target's attack tokens, and gives that child's result. \
           A second child runs, again and again, while it waits for one. Fails with no target. \
           A `token` that is entered in the think in which another exits takes over that one's turn.",
    params: &[
        Param::new("pool", Shape::Choice(&Pool::NAMES), "Each target has these two sets of tokens."),
        Param::optional_number("limit", "", "How many may hold one at once. The profile says, unless this is given."),
        Param::flag("wait", true, "With no token to be had it queues. Otherwise it fails."),
        Param::number(
            "turn",
            2.5,
            "s",
            "After this long it passes the token to one who waits, aborting its child, but never during an attack.",
        ),
        Param::optional_number("within", "m", "Farther than this from the target, the first child needs no token."),
    ],
    children: Children::AtLeastOne,
    carries: Carries::AnyChild,
    build: |b| {
        let (children, waits) = (b.children(), b.flag("wait"));
        if children.len() > 2 {
            b.error("a `token` takes one child that attacks, and one that waits. Put the others into a `sequence`.");
        } else if children.len() == 2 && !waits {
            b.warn("never_waits", "the second child never runs, because `wait` is off. Remove it, or turn `wait` on.");
        }
        Box::new(Token {
            id: b.id(),
            action: children.first().copied().unwrap_or_default(),
            meanwhile: children.get(1).copied(),
            pool: Pool::named(&b.text("pool")).unwrap_or(Pool::Melee),
            waits,
            limit: b.optional_number("limit"),
            turn: b.number("turn"),
            within: b.optional_number("within"),
            terms: Terms { limit: b.slot("limit"), turn: b.slot("turn"), within: b.slot("within") },
        })
    },
    ..super::FIGHT
};

/// The `token` task: runs its first child only while the agent holds an attack token.
struct Token {
    id: TaskId,
    action: TaskId,
    meanwhile: Option<TaskId>,
    pool: Pool,
    waits: bool,
    limit: Option<Number>,
    turn: Number,
    within: Option<Number>,
    terms: Terms,
}

/// The parameters as they were on entry.
struct Terms {
    limit: Slot<Option<usize>>,
    turn: Slot<Time>,
    within: Slot<f64>,
}

/// What a `token` task lacks before its first child may run: a token, nothing or a target.
enum Need {
    Token(Request),
    Nothing,
    Target,
}

impl Token {
    fn read_terms(&self, cx: &mut Cx) -> (Option<usize>, Time, f64) {
        let limit = self.limit.as_ref().map(|limit| limit.get(cx).round().min(u32::MAX.into()) as usize);
        (limit, self.turn.time(cx), self.within.as_ref().map_or(f64::INFINITY, |within| within.get(cx)))
    }

    fn need(&self, cx: &Cx, (limit, turn, within): (Option<usize>, Time, f64)) -> Need {
        let (agent, pool) = (cx.agent, self.pool);
        let Some(target) = cx.game.systems().senses.target_of(agent) else { return Need::Target };
        let margin = if tokens::claim(combat_view(cx), agent, pool).is_some() { EDGE_MARGIN } else { 0.0 };
        if within.is_finite() && f64::from(distance_to(cx, target.origin) - margin) > within {
            return Need::Nothing;
        }
        let limit = limit.unwrap_or_else(|| pool.limit(combat_view(cx), agent));
        Need::Token(Request { agent, target: target.node, pool, limit, turn })
    }

    fn release(&self, cx: &mut Cx) {
        release_token(&mut combat_of(cx.brains, cx.game), cx.agent, Some(Owner(self.id.0)), self.pool);
    }

    fn act(&self, cx: &mut Cx) -> Status {
        self.meanwhile.into_iter().for_each(|meanwhile| cx.abort(meanwhile));
        cx.tick(self.action)
    }
}

impl Behavior for Token {
    fn admits(&self, cx: &mut Cx) -> bool {
        let terms = self.read_terms(cx);
        match self.need(cx, terms) {
            Need::Token(request) => self.waits || request.would_be_granted(combat_view(cx)),
            Need::Nothing => true,
            Need::Target => false,
        }
    }

    fn children_could_start(&self, cx: &mut Cx) -> bool {
        self.waits || cx.could_start(self.action)
    }

    fn enter(&self, cx: &mut Cx) {
        let (limit, turn, within) = self.read_terms(cx);
        cx.store(self.terms.limit, limit);
        cx.store(self.terms.turn, turn);
        cx.store(self.terms.within, within);
    }

    fn tick(&self, cx: &mut Cx) -> Status {
        let holds = tokens::claim(combat_view(cx), cx.agent, self.pool).is_some_and(|claim| claim.is_held());
        if holds && cx.game.systems().combat.is_attacking(cx.agent) && cx.is_running(self.action) {
            return cx.tick(self.action);
        }
        let terms = (cx.load(self.terms.limit), cx.load(self.terms.turn), cx.load(self.terms.within));
        let request = match self.need(cx, terms) {
            Need::Token(request) => request,
            Need::Target => return Status::Failure,
            Need::Nothing => {
                self.release(cx);
                return self.act(cx);
            }
        };
        let turn_is_up = request.held_since(combat_view(cx)).is_some_and(|since| cx.now.reached(since + request.turn));
        if turn_is_up && !cx.is_fresh(self.id) && request.is_contested(combat_view(cx)) {
            cx.explain(self.id, || "its turn is up, and another waits for the token".into());
            tokens::end_turn(&mut combat_of(cx.brains, cx.game), cx.agent, self.pool);
        }
        if request.ask(&mut combat_of(cx.brains, cx.game), Owner(self.id.0)) {
            return self.act(cx);
        }
        if !self.waits {
            return Status::Failure;
        }
        cx.abort(self.action);
        if let Some(meanwhile) = self.meanwhile {
            cx.tick(meanwhile);
        }
        Status::Running
    }

    fn exit(&self, cx: &mut Cx, _outcome: Status) {
        self.release(cx);
    }
}
