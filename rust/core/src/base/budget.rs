//! The time budget of a frame. Systems charge their work to it, and stop when their share is used up.

use std::time::Instant;

/// A piece of work that the budget counts.
#[derive(Clone, Copy, Debug)]
pub enum Work {
    Think,
    /// One update of a sensor, not counting its raycasts.
    Look,
    Ray,
    Path,
    /// A call into a game's script.
    Script,
    /// This many microseconds of other work, as estimated by whoever did it.
    Other(u32),
}

impl Work {
    /// What the work costs on a modest machine, in quarters of a microsecond.
    fn nominal_cost(self) -> u64 {
        match self {
            Self::Think => 1,
            Self::Look => 2,
            Self::Ray => 8,
            Self::Script => CLOCK_INTERVAL,
            Self::Path => 40,
            Self::Other(usec) => u64::from(usec) * COST_PER_USEC,
        }
    }
}

const COST_PER_USEC: u64 = 4;
/// Reading the clock costs a good part of a think, so it is read only after this much nominal work.
const CLOCK_INTERVAL: u64 = 16;

/// Running totals of the work done since the game started.
#[derive(Clone, Copy, Debug, Default)]
pub struct Totals {
    pub thinks: u64,
    pub looks: u64,
    pub rays: u64,
    pub paths: u64,
}

/// The part of a stage that planners' searches may use, so that they cannot hold up the stage's other work.
#[derive(Debug, Default)]
pub struct SearchShare {
    /// The fraction of the frame's budget that they must leave over. `None` while no stage rations them.
    spare: Option<f32>,
    /// How far each search that agents share has been charged for in this stage, by its fingerprint.
    paid: Vec<(u64, u64)>,
}

impl SearchShare {
    /// Of what the stage has left when it starts.
    const FRACTION: f32 = 0.7;

    pub fn stop_rationing(&mut self) {
        self.spare = None;
        self.paid.clear();
    }

    pub fn paid(&self, fingerprint: u64) -> u64 {
        self.paid.iter().rfind(|entry| entry.0 == fingerprint).map_or(0, |entry| entry.1)
    }

    pub fn pay(&mut self, fingerprint: u64, work: u64) {
        self.paid.extend(self.spare.map(|_| (fingerprint, work)));
    }
}

/// The time that one frame may spend on sensing, deciding and finding paths.
///
/// A frame is cut into shares, one for each stage. What a stage leaves over goes to the next.
#[derive(Debug, Default)]
pub struct Budget {
    /// Microseconds for each frame; 0 is no limit.
    pub usec: u32,
    /// Counts nominal costs instead of reading the clock, so that load cannot change what happens.
    pub deterministic: bool,
    pub totals: Totals,
    pub searches: SearchShare,
    started: Option<Instant>,
    counted: u64,
    counted_at_last_reading: u64,
    spent: u64,
    limit: u64,
}

impl Budget {
    pub fn start_frame(&mut self, has_clock: bool) {
        self.started = (has_clock && self.usec > 0 && !self.deterministic).then(Instant::now);
        (self.counted, self.counted_at_last_reading, self.spent, self.limit) = (0, 0, 0, 0);
    }

    /// Lets the next stage work until the frame has used `fraction` of its budget.
    pub fn allow_up_to(&mut self, fraction: f32) {
        self.limit = (self.usec as f32 * fraction) as u64 * COST_PER_USEC;
    }

    /// Gives searches their share of the present stage, until [`SearchShare::stop_rationing`].
    pub fn ration_searches(&mut self) {
        let left = self.limit.saturating_sub(self.spent) as f32 / (u64::from(self.usec) * COST_PER_USEC) as f32;
        self.searches.spare = (self.usec > 0).then_some(left * (1.0 - SearchShare::FRACTION));
    }

    pub fn has_room_to_search(&mut self) -> bool {
        self.searches.spare.is_none_or(|spare| self.has_room_with(spare))
    }

    #[inline]
    pub fn charge(&mut self, work: Work) {
        self.counted += work.nominal_cost();
        match work {
            Work::Think => self.totals.thinks += 1,
            Work::Look => self.totals.looks += 1,
            Work::Ray => self.totals.rays += 1,
            Work::Path => self.totals.paths += 1,
            Work::Script | Work::Other(_) => {}
        }
    }

    /// Whether the stage may go on. Each stage does one piece of work before it asks, so that none starves.
    #[inline]
    pub fn has_room(&mut self) -> bool {
        self.has_room_with(0.0)
    }

    /// The same, for work that must leave a share of the frame's budget over.
    #[inline]
    pub fn has_room_with(&mut self, spare: f32) -> bool {
        if self.usec == 0 {
            return true;
        }
        match self.started {
            None => self.spent = self.counted,
            Some(started) if self.counted - self.counted_at_last_reading >= CLOCK_INTERVAL => {
                self.counted_at_last_reading = self.counted;
                self.spent = started.elapsed().as_micros() as u64 * COST_PER_USEC;
            }
            Some(_) => {}
        }
        self.spent + (self.usec as f32 * spare) as u64 * COST_PER_USEC < self.limit
    }
}
