//! The three maxima, by search.

use super::aggregate::{Aggregate, Layer};
use super::formulas::{Side, boundary};

/// A plateau, or a peak if its ends are equal.
struct Summit {
    ends: [f64; 2],
    height: f64,
}

impl Summit {
    fn length(&self) -> f64 {
        self.ends[1] - self.ends[0]
    }
}

impl Aggregate<'_> {
    pub fn maximum(&self, which: &str) -> f64 {
        let strongest = self.layers.iter().map(|layer| layer.strength).fold(0.0, f64::max);
        let tied = |&layer: &Layer| match self.ties.are_equal(strongest, layer.strength) {
            true => Layer { strength: strongest, ..layer },
            false => layer,
        };
        let layers: Vec<Layer> = self.layers.iter().map(tied).collect();
        let tied = Aggregate { layers: &layers, ..*self };
        let (mut summits, top) = tied.summits();
        summits.retain(|summit| {
            top > 0.0 && self.are_level(top, summit.height) && !tied.is_slope(summit)
        });
        let any_plateau = summits.iter().any(|summit| summit.length() > 0.0);
        if !any_plateau {
            // Both cells beside a peak find it.
            summits.dedup_by(|next, own| next.ends[0] - own.ends[0] < 1e-6 * self.output.width());
        }

        let places = summits.iter().flat_map(|summit| summit.ends);
        let weight = |summit: &Summit| if any_plateau { summit.length() } else { 1.0 };
        let moment =
            |summit: &Summit| weight(summit) * f64::midpoint(summit.ends[0], summit.ends[1]);
        match which {
            "smallest_of_max" => places.fold(f64::NAN, f64::min),
            "largest_of_max" => places.fold(f64::NAN, f64::max),
            _ => summits.iter().map(moment).sum::<f64>() / summits.iter().map(weight).sum::<f64>(),
        }
    }

    pub fn almost_highest(&self, share: f64) -> [f64; 2] {
        let (summits, top) = self.summits();
        let least = top * (1.0 - share);
        let places = summits.iter().filter(|own| own.height >= least).flat_map(|own| own.ends);
        let is_high = |x| self.height(x, Side::Right) >= least;
        let [low, high] = self.output.range;
        [
            boundary(places.clone().fold(high, f64::min), low, is_high),
            boundary(places.fold(low, f64::max), high, is_high),
        ]
    }

    /// From left to right, and the height of the highest.
    fn summits(&self) -> (Vec<Summit>, f64) {
        let summits: Vec<_> = self
            .cells()
            .into_iter()
            .flat_map(|cell| self.split_at_one(cell))
            .flat_map(|cell| self.summits_in(cell))
            .collect();
        let top = summits.iter().map(|summit| summit.height).fold(0.0, f64::max);
        (summits, top)
    }

    /// The parts of a cell between the places where a bounded or a nilpotent sum reaches 1.
    fn split_at_one(&self, cell: [f64; 2]) -> Vec<[f64; 2]> {
        if !matches!(self.output.aggregation, "bounded_sum" | "nilpotent") {
            return vec![cell];
        }
        let is_full = |x| self.height(x, Side::Right) >= 1.0 - 1e-12;
        let mut cuts = vec![cell[0]];
        for pair in self.samples(self.inside(cell), 64 * self.steps(cell).min(8)).windows(2) {
            match (is_full(pair[0][0]), is_full(pair[1][0])) {
                (true, false) => cuts.push(boundary(pair[0][0], pair[1][0], is_full)),
                (false, true) => cuts.push(boundary(pair[1][0], pair[0][0], is_full)),
                (true, true) | (false, false) => {}
            }
        }
        cuts.push(cell[1]);
        cuts.windows(2).map(|part| [part[0], part[1]]).collect()
    }

    /// A cell without its very ends, if the operators can jump there, or reach 1.
    fn inside(&self, [from, to]: [f64; 2]) -> [f64; 2] {
        let jumps = matches!(self.output.aggregation, "bounded_sum" | "drastic" | "nilpotent")
            || self.layers.iter().any(|layer| layer.implication == "nilpotent");
        let hair = if jumps { (1e-10 * self.output.width()).min(0.25 * (to - from)) } else { 0.0 };
        [from + hair, to - hair]
    }

    fn are_level(&self, height: f64, other: f64) -> bool {
        if self.is_sum() && !self.ties.in_sums {
            return (height - other).abs() <= 1e-15 * height;
        }
        self.ties.are_equal(height, other)
    }

    fn is_sum(&self) -> bool {
        self.output.aggregation != "max"
    }

    /// Every place of a cell that may be highest. The maximum of layers that only rise or fall is
    /// highest at an end, as is a sum of lines. Only a sum of curves has peaks inside.
    fn summits_in(&self, cell: [f64; 2]) -> Vec<Summit> {
        let curves = |layer: &Layer| matches!(layer.implication, "einstein" | "hamacher");
        let is_curved_sum =
            self.is_sum() && (!self.is_straight() || self.layers.iter().any(curves));
        let samples =
            self.samples(self.inside(cell), if is_curved_sum { 4 * self.steps(cell) } else { 2 });
        // Slopes that cancel in a sum leave rounding. Any other plateau is exactly level.
        let (height, cancels) = (samples[0][1], self.is_sum() && !is_curved_sum);
        if samples.iter().all(|own| own[1] == height || (cancels && self.are_level(height, own[1])))
        {
            return vec![Summit { ends: cell, height }];
        }
        let peak = |(index, sample): (usize, &[f64; 2])| {
            let around =
                [samples[index.saturating_sub(1)], *samples.get(index + 1).unwrap_or(sample)];
            let [x, height] = match around.iter().all(|other| other[1] <= sample[1]) {
                true if is_curved_sum => self.climb(*sample, around.map(|other| other[0])),
                true if index != 1 => *sample,
                _ => return None,
            };
            Some(Summit { ends: [x, x], height })
        };
        samples.iter().enumerate().filter_map(peak).collect()
    }

    /// The end of a cell is no peak if the aggregate climbs on beyond it.
    fn is_slope(&self, summit: &Summit) -> bool {
        let (x, [low, high]) = (summit.ends[0], self.output.range);
        let climbs = |x: f64| {
            low < x && x < high && self.height(x, Side::Right) > summit.height * (1.0 + 1e-15)
        };
        let step = 1e-7 * self.output.width();
        summit.length() == 0.0 && (climbs(x - step) || climbs(x + step))
    }

    /// The highest place near `start`, by ternary search.
    fn climb(&self, start: [f64; 2], [mut from, mut to]: [f64; 2]) -> [f64; 2] {
        let height = |x| self.height(x, Side::Right);
        for _ in 0..40 {
            let third = (to - from) / 3.0;
            if height(from + third) < height(to - third) { from += third } else { to -= third }
        }
        let x = f64::midpoint(from, to);
        if height(x) > start[1] { [x, height(x)] } else { start }
    }
}
