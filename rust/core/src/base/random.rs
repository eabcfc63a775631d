//! Seeded random streams. Each agent has its own, so adding one changes no other's numbers.

use rand_pcg::Pcg32;
use rand_pcg::rand_core::{Rng, SeedableRng};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

/// A seeded random number generator (PCG32) whose state can be saved.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Random(Pcg32);

impl Random {
    pub fn new(seed: u64) -> Self {
        Self(Pcg32::seed_from_u64(seed))
    }

    /// The generator's state and increment, read through serde because `Pcg32` has no other access to them.
    pub fn to_words(&self) -> [u64; 2] {
        recast(&self.0)
    }

    pub fn from_words(words: [u64; 2]) -> Self {
        Self(recast(&words))
    }

    /// From 0 up to, but not including, 1.
    pub fn unit(&mut self) -> f64 {
        f64::from(self.0.next_u32()) / (1_u64 << 32) as f64
    }

    pub fn between(&mut self, low: f64, high: f64) -> f64 {
        low + (high - low) * self.unit()
    }

    /// An index into `count` things; 0 when there are none.
    pub fn below(&mut self, count: usize) -> usize {
        (self.unit() * count as f64) as usize
    }
}

fn recast<T: DeserializeOwned>(two_words: &impl Serialize) -> T {
    let mut buffer = [0; 20];
    postcard::to_slice(two_words, &mut buffer)
        .and_then(|bytes| postcard::from_bytes(bytes))
        .expect("both are two words")
}

/// Mixes a name into a seed (FNV-1a), the same on every platform and in every release.
pub fn derive_seed(seed: u64, name: &str) -> u64 {
    let bytes = seed.to_le_bytes().into_iter().chain(name.bytes());
    bytes.fold(0xcbf2_9ce4_8422_2325, |hash, byte| (hash ^ u64::from(byte)).wrapping_mul(0x0000_0100_0000_01b3))
}
