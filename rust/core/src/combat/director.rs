//! Dynamic difficulty: eases the game for a player who struggles, and makes it harder for one who does not.

/// How many steps there are from no pressure to full. Each step recomputes every agent's stats, so there are few.
const STEPS: f64 = 50.0;

/// Turns reports of how well the player does into a pressure, from −1, the easiest, to 1, the hardest.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Director {
    pub lowest: f64,
    pub highest: f64,
    /// The most that the pressure changes in a second, so that the player does not notice it.
    pub rate: f64,
    /// Seconds after which a report counts half. 0 is never.
    pub half_life: f64,
    pressure: f64,
    /// The value that the pressure moves towards: the decaying sum of the reports.
    goal: f64,
}

impl Default for Director {
    fn default() -> Self {
        Self { lowest: -0.5, highest: 0.5, rate: 0.1, half_life: 60.0, pressure: 0.0, goal: 0.0 }
    }
}

impl Director {
    /// `outcome` is above zero when the player did well.
    pub fn report(&mut self, outcome: f64) {
        self.goal = self.bounded(self.goal + outcome);
    }

    pub fn advance(&mut self, seconds: f64) {
        if self.half_life > 0.0 {
            self.goal *= (-seconds / self.half_life).exp2();
        }
        let most = self.rate * seconds;
        self.pressure = self.bounded(self.pressure + (self.goal - self.pressure).clamp(-most, most));
    }

    pub fn pressure(&self) -> f64 {
        self.bounded(self.pressure)
    }

    /// Sets the pressure at once, and forgets the reports.
    pub fn set_pressure(&mut self, pressure: f64) {
        (self.pressure, self.goal) = (pressure, pressure);
    }

    /// The value that the pressure is moving towards.
    pub fn goal(&self) -> f64 {
        self.goal
    }

    /// Goes on from a saved director, within this one's bounds.
    pub fn resume(&mut self, pressure: f64, goal: f64) {
        (self.pressure, self.goal) = (self.bounded(pressure), self.bounded(goal));
    }

    /// The pressure rounded to a step, which is what agents are given.
    pub fn stepped(&self) -> f32 {
        self.bounded((self.pressure * STEPS).round() / STEPS) as f32
    }

    fn bounded(&self, pressure: f64) -> f64 {
        pressure.max(self.lowest).min(self.highest)
    }
}
