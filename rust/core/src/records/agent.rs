//! One agent: its blackboard and its tasks, and its part in each system.

use super::{Combat, Data, Hex, Movement, Named, Point, Seconds, Senses, Stream};
use crate::base::ids::{AgentId, NodeId};

records! {
    /// Everything that is saved of one agent.
    Agent {
        brain: AgentId,
        /// An index into the save's trees. Absent for a brain that has none.
        tree: Option<u32>,
        /// The seed from which its profile's random values are drawn.
        seed: Hex,
        mind: Mind,
        senses: Option<Senses>,
        movement: Option<Movement>,
        combat: Combat,
        tactics: Tactics,
        detail: Detail,
    }

    /// An agent's decision state: its clock, blackboard, pending events and tasks.
    Mind {
        /// Its clock at its last think. The moments in an agent's record are on this clock.
        clock: Seconds,
        since_think: Seconds,
        random: Stream,
        /// The name of its state, and that state's task.
        state: String,
        state_task: Option<u32>,
        /// The keys that were set. The others follow their defaults.
        keys: Named,
        events: Vec<Event>,
        /// The tasks that have state to save.
        tasks: Vec<Task>,
    }

    /// An event that the agent's tree has not handled yet.
    Event {
        name: String,
        data: Data,
    }

    /// The state of one task of the agent's behavior tree.
    Task {
        /// An index into its tree's tasks.
        task: u32,
        status: Status,
        /// Its parent skips it: it has had its turn, or it failed although it could start.
        passed: bool,
        /// Its timers, counters and choices, by name.
        fields: Named,
        /// The blackboard keys that are private to this subtree.
        keys: Named,
        /// What a script's `_save` returned, or what a signal brought, as a list of none or one.
        data: Option<Data>,
    }

    /// An agent's reservations, and its stance in cover.
    Tactics {
        claims: Vec<Claim>,
        /// The places that it has made its own.
        kept: Vec<NodeId>,
        stance: Stance,
    }

    /// A cover point or a place that a task has reserved.
    Claim {
        task: u32,
        stand: Point,
        peek: Point,
        place: NodeId,
    }

    /// Its level of detail.
    Detail {
        level: DetailLevel,
        /// It does not fall asleep before this moment.
        awake_until: Seconds,
    }
}

words! {
    /// A task has succeeded or failed only if it did so in the present run of its parent.
    Status { Idle, Running, Succeeded, Failed }
    Stance { None, Moving, Low, High, Peeking }
    DetailLevel { Full, Half, Quarter, Asleep }
}

impl Mind {
    /// Queues one of Wits' own events, unless the same already waits.
    pub fn expect_event(&mut self, name: &str) {
        let event = Event { name: name.into(), ..Event::default() };
        if !self.events.contains(&event) {
            self.events.push(event);
        }
    }
}
