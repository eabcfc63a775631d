//! A round-robin scheduler that spreads updates over frames, and resumes where the budget ran out.

use std::collections::HashMap;

use serde::{Deserialize, Serialize};
use slotmap::{Key, SecondaryMap};

use super::prefetch::BATCH;
use super::time::Time;

const FEW_ENOUGH_TO_CACHE: usize = 128;

/// A member's schedule in a [`RoundRobin`], relative to the present. It is kept while the member is paused, and can be
/// saved.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Turn {
    /// Between regular turns. Zero is every frame.
    pub period: Time,
    pub regular_in: Time,
    /// Until an extra turn; [`Time::NEVER`] when none was asked for.
    pub wake_in: Time,
    pub since_last: Time,
}

impl Turn {
    /// A first turn at once, then `rate` a second. `phase` (0 to 1) staggers members across frames.
    pub fn new(rate: f64, phase: f64) -> Self {
        let period = period_of(rate);
        let regular_in = Time::from_seconds(period.seconds() * phase);
        Self { period, regular_in, wake_in: Time::ZERO, since_last: Time::ZERO }
    }

    /// The `saved` schedule, clamped to valid times and rescaled to this one's rate.
    pub fn resumed(self, saved: Self) -> Self {
        let within = |time: Time| time.clamp(Time(-Time::NEVER.0), Time::NEVER);
        let mut turn = Self {
            period: saved.period,
            regular_in: within(saved.regular_in).min(saved.period.max(Time::SLACK) + Time::SLACK),
            wake_in: within(saved.wake_in),
            since_last: within(saved.since_last).max(Time::ZERO),
        };
        turn.set_period(self.period);
        turn
    }

    pub fn set_rate(&mut self, rate: f64) {
        self.set_period(period_of(rate));
    }

    fn set_period(&mut self, period: Time) {
        if period == self.period {
            return;
        }
        // Scaling keeps the phase, so that members who change rate together stay staggered.
        let phase = self.regular_in.seconds() / self.period.seconds();
        let phase = if phase.is_finite() { phase.clamp(0.0, 1.0) } else { 1.0 };
        self.regular_in = Time::from_seconds(period.seconds() * phase);
        self.period = period;
    }
}

fn period_of(rate: f64) -> Time {
    if rate > 0.0 { Time::from_seconds(rate.recip()) } else { Time::ZERO }
}

/// The order of a [`RoundRobin`]'s members, and where the next frame starts. Snapshots store it.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Order<K> {
    pub keys: Vec<K>,
    pub cursor: usize,
}

impl<K> Order<K> {
    /// Leaves out the members for which `rename` gives `None`.
    pub fn map<New>(self, mut rename: impl FnMut(K) -> Option<New>) -> Order<New> {
        let mut order = Order { keys: Vec::with_capacity(self.keys.len()), cursor: 0 };
        for (place, key) in self.keys.into_iter().enumerate().filter_map(|(place, key)| Some((place, rename(key)?))) {
            order.keys.push(key);
            order.cursor += usize::from(place < self.cursor);
        }
        order
    }
}

/// One member's schedule, as absolute times on the scheduler's clock.
#[derive(Debug)]
struct Member<K> {
    key: K,
    period: Time,
    regular: Time,
    wake: Time,
    last: Time,
}

/// Gives its members turns at their own rates, at most one each in a frame.
///
/// A frame that stops early starts the next one where it stopped, so under load turns are late but nobody starves.
/// Members may join and leave between any two calls of [`RoundRobin::next_due`].
#[derive(Debug)]
pub struct RoundRobin<K: Key> {
    now: Time,
    /// In order of joining. A member that left is a null key until the next frame.
    members: Vec<Member<K>>,
    places: SecondaryMap<K, u32>,
    cursor: usize,
    /// How many members this frame serves, and how many of them it has not reached.
    round: usize,
    unvisited: usize,
    /// How many of those lie beyond the last batch.
    unbatched: usize,
}

/// The members of a [`RoundRobin`] that are about to have their turn. Some may have left.
pub struct Batch<K> {
    keys: [K; BATCH],
    count: usize,
}

impl<K: Key> Batch<K> {
    pub fn keys(&self) -> impl Iterator<Item = K> {
        self.keys[..self.count].iter().copied()
    }
}

impl<K: Key> Default for RoundRobin<K> {
    fn default() -> Self {
        Self {
            now: Time::ZERO,
            members: Vec::new(),
            places: SecondaryMap::new(),
            cursor: 0,
            round: 0,
            unvisited: 0,
            unbatched: 0,
        }
    }
}

impl<K: Key> RoundRobin<K> {
    pub fn join(&mut self, key: K, turn: Turn) {
        let now = self.now;
        let (regular, wake, last) = (now + turn.regular_in, now + turn.wake_in, now - turn.since_last);
        let member = Member { key, period: turn.period, regular, wake, last };
        match self.places.get(key) {
            Some(&place) => self.members[place as usize] = member,
            None => {
                self.places.insert(key, self.members.len() as u32);
                self.members.push(member);
            }
        }
    }

    pub fn leave(&mut self, key: K) -> Option<Turn> {
        let turn = self.turn(key)?;
        let place = self.places.remove(key)?;
        self.members[place as usize].key = K::null();
        Some(turn)
    }

    pub fn turn(&self, key: K) -> Option<Turn> {
        let member = &self.members[*self.places.get(key)? as usize];
        Some(Turn {
            period: member.period,
            regular_in: member.regular - self.now,
            wake_in: (member.wake - self.now).min(Time::NEVER),
            since_last: self.now - member.last,
        })
    }

    /// Asks for an extra turn after `delay`. The member's next turn, regular or extra, clears the request.
    #[inline]
    pub fn wake_in(&mut self, key: K, delay: Time) {
        if let Some(&place) = self.places.get(key) {
            let member = &mut self.members[place as usize];
            member.wake = member.wake.min(self.now + delay);
        }
    }

    pub fn len(&self) -> usize {
        self.places.len()
    }

    pub fn is_empty(&self) -> bool {
        self.places.is_empty()
    }

    pub fn keys(&self) -> impl Iterator<Item = K> + '_ {
        self.members.iter().map(|member| member.key).filter(|key| !key.is_null())
    }

    pub fn order(&self) -> Order<K> {
        let keys = self.members.iter().map(|member| member.key).collect();
        Order { keys, cursor: self.cursor }.map(|key: K| (!key.is_null()).then_some(key))
    }

    /// Puts the members that `order` names first. Nobody joins or leaves, and this frame gives no more turns.
    pub fn set_order(&mut self, order: Order<K>) {
        self.close_gaps();
        let order = order.map(|key| self.places.contains_key(key).then_some(key));
        if !self.keys().eq(order.keys.iter().copied()) {
            let ranks: HashMap<K, usize> = order.keys.iter().copied().zip(0..).collect();
            self.members.sort_by_key(|member| ranks.get(&member.key).copied().unwrap_or(usize::MAX));
            self.close_gaps();
        }
        (self.cursor, self.unvisited) = (order.cursor.min(self.members.len()), 0);
    }

    pub fn start_frame(&mut self, delta: Time) {
        self.now += delta;
        if self.members.len() != self.places.len() {
            self.close_gaps();
        }
        (self.round, self.unvisited) = (self.members.len(), self.members.len());
        self.unbatched = self.unvisited;
    }

    /// The next member whose turn has come in this frame, and the time since its last.
    #[inline]
    pub fn next_due(&mut self) -> Option<(K, Time)> {
        let now = self.now;
        while self.unvisited > 0 {
            self.unvisited -= 1;
            if self.cursor >= self.round {
                self.cursor = 0;
            }
            let member = &mut self.members[self.cursor];
            self.cursor += 1;
            if !now.reached(member.regular.min(member.wake)) || member.key.is_null() {
                continue;
            }
            if now.reached(member.regular) {
                member.regular += member.period;
                if member.regular < now && member.period > Time::ZERO {
                    // Skips whole periods to keep the phase, so that members stay staggered after a slow frame.
                    member.regular.0 += ((now - member.regular).0 / member.period.0 + 1) * member.period.0;
                }
            }
            member.wake = now + Time::NEVER;
            return Some((member.key, now - std::mem::replace(&mut member.last, now)));
        }
        self.cursor = if self.cursor >= self.round { 0 } else { self.cursor };
        None
    }

    /// The members that are due next, for prefetching. It returns a batch once in each [`BATCH`] turns. Members with a
    /// turn in every frame are left out, since they are contiguous in memory and are visited in order.
    #[inline]
    pub fn next_batch(&mut self) -> Option<Batch<K>> {
        if self.unvisited > self.unbatched || self.round < FEW_ENOUGH_TO_CACHE {
            return None;
        }
        let mut batch = Batch { keys: [K::null(); BATCH], count: 0 };
        let (passed, coming) = self.members[..self.round].split_at(self.cursor.min(self.round));
        self.unbatched = self.unvisited;
        for member in coming.iter().chain(passed).take(self.unvisited) {
            self.unbatched -= 1;
            if self.now.reached(member.regular.min(member.wake)) && member.period > Time::ZERO {
                batch.keys[batch.count] = member.key;
                batch.count += 1;
                if batch.count == BATCH {
                    break;
                }
            }
        }
        Some(batch)
    }

    fn close_gaps(&mut self) {
        self.cursor -= self.members.iter().take(self.cursor).filter(|member| member.key.is_null()).count();
        self.members.retain(|member| !member.key.is_null());
        for (place, member) in self.members.iter().enumerate() {
            self.places[member.key] = place as u32;
        }
    }
}

#[cfg(test)]
mod tests {
    use slotmap::SlotMap;

    use super::*;
    use crate::base::ids::AgentId;

    fn round_robin_of(count: usize) -> (RoundRobin<AgentId>, Vec<AgentId>) {
        let mut keys = SlotMap::with_key();
        let keys: Vec<AgentId> = (0..count).map(|_| keys.insert(())).collect();
        let mut round_robin = RoundRobin::default();
        for (index, &key) in keys.iter().enumerate() {
            round_robin.join(key, Turn::new(8.0, index as f64 / count as f64));
        }
        (round_robin, keys)
    }

    fn frame(round_robin: &mut RoundRobin<AgentId>, most: usize) -> Vec<(AgentId, Time)> {
        round_robin.start_frame(Time::from_seconds(1.0 / 60.0));
        std::iter::from_fn(|| round_robin.next_due()).take(most).collect()
    }

    #[test]
    fn turns_come_at_the_rate_and_are_spread_over_frames() {
        let (mut round_robin, _) = round_robin_of(75);
        assert_eq!(frame(&mut round_robin, usize::MAX).len(), 75);
        let counts: Vec<usize> = (0..600).map(|_| frame(&mut round_robin, usize::MAX).len()).collect();
        assert!(counts.iter().all(|count| (9..=11).contains(count)), "{counts:?}");
        assert_eq!(counts.iter().sum::<usize>(), 75 * 80);
    }

    #[test]
    fn under_load_nobody_starves_and_no_time_is_lost() {
        let (mut round_robin, keys) = round_robin_of(100);
        let turns: Vec<_> = (0..100).flat_map(|_| frame(&mut round_robin, 2)).collect();
        for key in keys {
            let own: Vec<Time> = turns.iter().filter(|turn| turn.0 == key).map(|turn| turn.1).collect();
            assert_eq!(own.len(), 2);
            assert_eq!(own[0] + own[1] + round_robin.turn(key).unwrap().since_last, round_robin.now);
        }
    }

    #[test]
    fn a_member_that_was_away_is_not_charged_for_that_time() {
        let (mut round_robin, keys) = round_robin_of(2);
        frame(&mut round_robin, usize::MAX);
        let turn = round_robin.leave(keys[1]).unwrap();
        for _ in 0..100 {
            assert!(frame(&mut round_robin, usize::MAX).iter().all(|turn| turn.0 == keys[0]));
        }
        round_robin.join(keys[1], turn);
        round_robin.wake_in(keys[1], Time::ZERO);
        assert!(frame(&mut round_robin, usize::MAX).contains(&(keys[1], Time::from_seconds(1.0 / 60.0))));
    }
}
