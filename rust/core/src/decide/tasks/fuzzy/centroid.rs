//! Defuzzification: the exact centroid of the area under the clipped output sets. Sampling would miss a narrow set.

use super::set::Set;

/// The offset of the two Gauss quadrature points from a span's middle, as a fraction of its width. Exact up to cubics.
const SAMPLE_OFFSET: f64 = 0.288_675_134_594_812_9;

/// The output sets of a `fuzzy` task, prepared for finding their centroid.
pub struct Outputs {
    sets: Vec<Set>,
    /// The breakpoints of the combined shape that do not depend on the levels: corners, and where slopes cross.
    /// Shoulders end at the outermost of these.
    bends: Vec<f64>,
}

/// Each sloping side, as the x of its foot and the signed distance in x from there to its top.
fn slopes(set: &Set) -> impl Iterator<Item = (f64, f64)> + use<> {
    let [start, top, end_of_top, end] = set.0;
    [(start, top - start), (end, end_of_top - end)].into_iter().filter(|slope| slope.1.is_finite())
}

impl Outputs {
    pub fn new(sets: Vec<Set>) -> Self {
        let mut bends: Vec<f64> = sets.iter().flat_map(|set| set.0).filter(|corner| corner.is_finite()).collect();
        for (foot, run) in sets.iter().flat_map(slopes) {
            let heights = sets.iter().flat_map(slopes).map(|other| (other.0 - foot) / (run - other.1));
            bends.extend(heights.filter(|height| (0.0..1.0).contains(height)).map(|height| foot + run * height));
        }
        bends.sort_by(f64::total_cmp);
        bends.dedup();
        Self { sets, bends }
    }

    /// `None` when no area is left. `bends` is working memory.
    pub fn centroid(&self, levels: &[f64], bends: &mut Vec<f64>) -> Option<f64> {
        let active = || self.sets.iter().zip(levels).filter(|pair| *pair.1 > 0.0);
        bends.clone_from(&self.bends);
        for (foot, run) in active().flat_map(|(set, _)| slopes(set)) {
            bends.extend(active().map(|(_, level)| foot + run * level));
        }
        bends.sort_unstable_by(f64::total_cmp);
        let (mut area, mut moment) = (0.0, 0.0);
        for span in bends.windows(2).filter(|span| span[1] > span[0]) {
            let width = span[1] - span[0];
            for x in [0.5 - SAMPLE_OFFSET, 0.5 + SAMPLE_OFFSET].map(|fraction| span[0] + fraction * width) {
                let weight = width * active().map(|(set, &level)| set.degree(x).min(level)).fold(0.0, f64::max);
                (area, moment) = (area + weight, moment + weight * x);
            }
        }
        Some(moment / area).filter(|centre| centre.is_finite())
    }
}
