//! Numbers as a save writes them. JSON has no infinity, and Godot's would round a large integer.

use std::fmt;

use glam::Vec3;
use serde::{Deserialize, Deserializer, Serialize, Serializer, de};

use crate::base::random::Random;
use crate::base::time::Time;

/// A number, or the text `inf`, `-inf` or `NaN`.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Real(pub f32);

/// A vector, written as three [`Real`]s. Lengths are meters, with Y up.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Point(pub Vec3);

/// A moment or a duration, in seconds, to the microsecond.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Seconds(pub Time);

/// 64 bits, as hexadecimal text.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Hex(pub u64);

/// A PCG32 stream: its state and its increment.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Stream(pub [Hex; 2]);

impl Serialize for Real {
    fn serialize<S: Serializer>(&self, out: S) -> Result<S::Ok, S::Error> {
        if self.0.is_finite() { out.serialize_f32(self.0) } else { out.collect_str(&self.0) }
    }
}

impl<'de> Deserialize<'de> for Real {
    fn deserialize<D: Deserializer<'de>>(input: D) -> Result<Self, D::Error> {
        input.deserialize_any(AnyNumber).map(|number| Self(number as f32))
    }
}

/// Reads what [`Real`] writes, with 64 bits.
pub(crate) struct AnyNumber;

impl de::Visitor<'_> for AnyNumber {
    type Value = f64;

    fn expecting(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.write_str("a number")
    }

    fn visit_f64<E>(self, number: f64) -> Result<f64, E> {
        Ok(number)
    }

    fn visit_i64<E>(self, number: i64) -> Result<f64, E> {
        Ok(number as f64)
    }

    fn visit_u64<E>(self, number: u64) -> Result<f64, E> {
        Ok(number as f64)
    }

    fn visit_str<E: de::Error>(self, text: &str) -> Result<f64, E> {
        text.parse().map_err(E::custom)
    }
}

impl Serialize for Point {
    fn serialize<S: Serializer>(&self, out: S) -> Result<S::Ok, S::Error> {
        self.0.to_array().map(Real).serialize(out)
    }
}

impl<'de> Deserialize<'de> for Point {
    fn deserialize<D: Deserializer<'de>>(input: D) -> Result<Self, D::Error> {
        <[Real; 3]>::deserialize(input).map(|parts| Self(parts.map(|part| part.0).into()))
    }
}

impl Seconds {
    pub fn of(seconds: f64) -> Self {
        let length = Time::from_seconds(seconds.abs());
        Self(if seconds < 0.0 { Time::ZERO - length } else { length })
    }

    pub fn rounded(self) -> f64 {
        (self.0.seconds() * 1e6).round() / 1e6
    }
}

impl Serialize for Seconds {
    fn serialize<S: Serializer>(&self, out: S) -> Result<S::Ok, S::Error> {
        out.serialize_f64(self.rounded())
    }
}

impl<'de> Deserialize<'de> for Seconds {
    fn deserialize<D: Deserializer<'de>>(input: D) -> Result<Self, D::Error> {
        f64::deserialize(input).map(Self::of)
    }
}

impl Serialize for Hex {
    fn serialize<S: Serializer>(&self, out: S) -> Result<S::Ok, S::Error> {
        out.collect_str(&format_args!("{:x}", self.0))
    }
}

impl<'de> Deserialize<'de> for Hex {
    fn deserialize<D: Deserializer<'de>>(input: D) -> Result<Self, D::Error> {
        u64::from_str_radix(&String::deserialize(input)?, 16).map(Self).map_err(de::Error::custom)
    }
}

impl From<&Random> for Stream {
    fn from(random: &Random) -> Self {
        Self(random.to_words().map(Hex))
    }
}

impl From<Stream> for Random {
    fn from(stream: Stream) -> Self {
        Self::from_words(stream.0.map(|word| word.0))
    }
}
