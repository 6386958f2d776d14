//! `PanelAggregate`: any point of any aggregate, from its heights at eight nodes in each of a few
//! panels.
//!
//! Each term is a static spline. The runtime cuts the range wherever a layer that fired bends, works
//! out the aggregate at the nodes of each panel side by side, and splits a panel whose heights are not
//! smooth. See `fuzzy_core::defuzzify::panels`. This file chooses how closely it has to look.
//!
//! # Example
//!
//! Clipped, the layers bend at 0, 1.5, 2, 2.5, 4, 5.5 and 6. In `2.5..4` the aggregate has a
//! corner, where `a` falls below the clip of `b`. The lines through the first and the last two heights
//! meet at 3.5, so the panel is split there. Every panel is then straight, and their areas make 2.375.
//!
//! # Limits
//!
//! It never declines, and is exact for straight terms under operators that keep them straight. But its
//! loops depend on the data, so a batch takes one item at a time.

use fuzzy_core::defuzzify::EMPTY_HEIGHT;
use fuzzy_core::defuzzify::panels::{
    CELLS_IN_BLOCK, MOST_BLOCKS, MOST_LAYERS_OF_TERM, NODES, PanelLimits,
};
use fuzzy_core::math::norm::ImpliedSide;
use fuzzy_model::lists::Collect;
use fuzzy_model::outline::degrees::grouped;
use fuzzy_model::{Maximum, Point, Precision, Range, SNorm, TNorm};

use super::aggregate::AggregateOutput;
use super::crisp::{CrispValue, Defuzzify, FiredOutput};
use super::runtime_loop::RuntimeLoop;
use super::splines::{FittedSpline, SplineFit, SplineSources};
use crate::graph::{Formula, Graph};
use crate::routine::{PanelPoint, PanelTables, Routine, SplineTables};

/// Terms with more knots get only their fine splines, since a second table would be too long.
const MOST_KNOTS_TWICE: usize = 4096;

pub struct PanelAggregate {
    panels: RuntimeLoop,
    /// Whether it is the bisector of a straight aggregate, for which two areas may tie.
    has_ties_of_areas: bool,
    /// The layers that are above 1 unless their strengths are capped, as the probabilistic sum needs.
    capped: Vec<usize>,
}

/// What the terms and the operators of an aggregate can do to it between two cuts.
struct Character {
    has_curved_terms: bool,
    has_curved_implication: bool,
    /// Whether any implication clips a term, so that a faint rule brings out its far tails.
    clips: bool,
    /// Whether any implication keeps only the degrees near 1.
    keeps_tops: bool,
    aggregation: Merging,
}

#[derive(Clone, Copy, PartialEq)]
enum Merging {
    /// The sum of polynomials is a polynomial.
    Adds,
    /// It is a smooth function of the layers. Of straight ones it is highest at a cut, since it rises
    /// with Σ g(degree) for a convex g: −ln(1 − d), atanh d, or d ÷ (1 − d).
    Curves,
    /// It is the highest layer, and has a corner where that changes.
    Picks,
    /// It is the only layer, or else 1.
    Floods,
    /// It is the sum, up to 1.
    Caps,
    /// It is the highest layer, and jumps to 1.
    Jumps,
}

impl PanelAggregate {
    pub fn of(aggregate: &AggregateOutput) -> Self {
        let AggregateOutput { aggregation, range, .. } = *aggregate;
        let character = Character::of(aggregate);
        let terms = SplineSources::of(aggregate);
        let fitted = |fit: SplineFit| terms.fitted(fit);
        let (usual, fine) = character.fits(aggregate, terms.knots());
        let (splines, mut tables) = (fitted(usual), SplineTables::default());
        let mut limits = character.limits(aggregate, &splines);
        add_splines(&mut tables, &splines);
        if let Some(fine) = fine {
            limits.to_fine = splines.len() as u32;
            add_splines(&mut tables, &fitted(fine));
        }
        tables.starts.push(tables.pieces.len() as u32);
        let point = match aggregate.point {
            Point::Centroid => PanelPoint::Centroid,
            Point::Bisector if character.is_straight() => PanelPoint::Bisector,
            Point::Bisector => PanelPoint::CurvedBisector,
            Point::Maximum(which) => {
                let is_drastic = aggregation == SNorm::Drastic
                    || aggregate.layers.iter().any(|layer| layer.1 == TNorm::Drastic);
                // Finer cells pay only where the panels that they save are dear.
                let blocks = if character.has_curved_layers() { MOST_BLOCKS } else { 1 };
                let blocks = if is_drastic { 0 } else { blocks };
                let own = |spline: &FittedSpline| bounds(spline, range, blocks, character.jumps());
                PanelPoint::Maximum(which, grouped(&splines.iter().flat_map_vec(own)))
            }
        };
        let has_ties_of_areas = matches!(point, PanelPoint::Bisector);
        let terms = runs(&aggregate.layers);
        let panels = PanelTables { point, splines: tables, terms, aggregation, range, limits };
        let may_pass_one = aggregation == SNorm::ProbabilisticSum
            && aggregate.strongest > 1.0
            && splines.iter().any(|spline| spline.pieces.iter().any(|piece| piece[4] > 1.0));
        let capped = (0..aggregate.layers.len())
            .filter_vec(|&at| may_pass_one && aggregate.layers[at].1 == TNorm::Min);
        Self {
            capped,
            panels: RuntimeLoop::new(aggregate, Routine::Panels(panels)),
            has_ties_of_areas,
        }
    }
}

impl Defuzzify for PanelAggregate {
    fn lower(&self, graph: &mut Graph, fired: &FiredOutput) -> CrispValue {
        let of_areas =
            if self.has_ties_of_areas { Some(graph.constant(fired.ties.of_areas())) } else { None };
        let (mut strengths, of_heights) = self.panels.prepare(graph, fired);
        for &layer in &self.capped {
            strengths[layer] = graph.lower(&Formula::from(strengths[layer]).min(1.0));
        }
        let point = self.panels.call(graph, strengths, of_areas.or(of_heights));
        CrispValue::of_point(graph, fired.output, point)
    }
}

impl Character {
    fn of(aggregate: &AggregateOutput) -> Self {
        let (mut has_curved_implication, mut clips, mut keeps_tops) = (false, false, false);
        for &(_, implication) in &aggregate.layers {
            has_curved_implication |= implication.implied_side() == ImpliedSide::Curved;
            match implication {
                TNorm::Product | TNorm::Einstein => {}
                TNorm::Min | TNorm::Hamacher => clips = true,
                TNorm::BoundedDifference | TNorm::Drastic | TNorm::Nilpotent => keeps_tops = true,
            }
        }
        let aggregation = match aggregate.aggregation {
            SNorm::Sum => Merging::Adds,
            SNorm::ProbabilisticSum | SNorm::Einstein | SNorm::Hamacher => Merging::Curves,
            SNorm::Max => Merging::Picks,
            SNorm::Drastic => Merging::Floods,
            SNorm::BoundedSum | SNorm::NormalizedSum => Merging::Caps,
            SNorm::Nilpotent => Merging::Jumps,
        };
        let has_curved_terms = aggregate.exact.is_none();
        Self { has_curved_terms, has_curved_implication, clips, keeps_tops, aggregation }
    }

    fn has_curved_layers(&self) -> bool {
        self.has_curved_terms || self.has_curved_implication
    }

    fn is_straight(&self) -> bool {
        !self.has_curved_layers() && self.aggregation != Merging::Curves
    }

    /// Whether a small change in a degree can change the aggregate by a large share.
    fn jumps(&self) -> bool {
        self.keeps_tops || matches!(self.aggregation, Merging::Floods | Merging::Jumps)
    }

    /// How to fit the splines, and the fine ones if there are any. The terms have roughly so many `knots`.
    fn fits(&self, aggregate: &AggregateOutput, knots: usize) -> (SplineFit, Option<SplineFit>) {
        let has_far_tails = self.clips || self.aggregation == Merging::Floods;
        let lowest_clip = |otherwise: f64| {
            if has_far_tails { aggregate.precision.smallest_normal() } else { otherwise }
        };
        // The errors in the tails add up over all the layers, though not all in one direction.
        let strong = PanelLimits::STRONG / (aggregate.layers.len() as f64).sqrt();
        match aggregate.point {
            // A tail can tip a top for as long as it shows in the digits of an `f64`.
            Point::Maximum(_) => (SplineFit::Places { lowest_clip: lowest_clip(1e-11) }, None),
            _ if self.jumps() => {
                (SplineFit::Places { lowest_clip: lowest_clip(EMPTY_HEIGHT) }, None)
            }
            Point::Centroid if !self.clips => (SplineFit::Area { lowest_clip: strong }, None),
            Point::Centroid | Point::Bisector => {
                let fine = SplineFit::Tails { lowest_clip: lowest_clip(EMPTY_HEIGHT) };
                if self.has_curved_terms && knots <= MOST_KNOTS_TWICE {
                    (SplineFit::Area { lowest_clip: strong }, Some(fine))
                } else {
                    (fine, None)
                }
            }
        }
    }

    fn limits(&self, aggregate: &AggregateOutput, splines: &[FittedSpline]) -> PanelLimits {
        let AggregateOutput { point, precision, range, .. } = *aggregate;
        let (epsilon, is_straight) = (precision.epsilon(), self.is_straight());
        let saturates = matches!(self.aggregation, Merging::Caps | Merging::Jumps);
        let can_sum = matches!(self.aggregation, Merging::Adds | Merging::Curves | Merging::Caps);
        let has_inner_peaks = can_sum && self.has_curved_layers();
        // Each panel then holds one polynomial of a degree that its nodes take exactly.
        let is_polynomial = matches!(self.aggregation, Merging::Adds | Merging::Floods)
            && !self.has_curved_implication;
        let tolerance = match point {
            _ if is_polynomial => f64::INFINITY,
            Point::Maximum(_) if has_inner_peaks || saturates => 1e-4,
            Point::Maximum(_) => f64::INFINITY,
            _ if is_straight && saturates => 64.0 * epsilon,
            _ if is_straight => 4.0 * epsilon,
            Point::Centroid => 2e-4,
            // A bisector in a valley moves far for a small change in area.
            Point::Bisector => 2e-5,
        };
        let is_area = !matches!(point, Point::Maximum(_));
        // A layer has at least half of its term's area, times its strength.
        let least_area = splines.iter().min_of(1.0, |spline| rough_area(spline, range)) / 2.0;
        let rounding = match (self.aggregation, precision) {
            (Merging::Picks, _) => 0.0,
            (_, Precision::Double) if self.has_curved_layers() => 256.0 * epsilon,
            (_, Precision::Single | Precision::Double) => Maximum::SUM_ROUNDINGS * epsilon,
        };
        PanelLimits {
            tolerance: tolerance.is_finite().then_some(tolerance as f32),
            least_area: if is_area && !self.keeps_tops { least_area as f32 } else { 0.0 },
            // The corners of such a layer are left to the test of each panel.
            faint: if is_area && !is_straight && !is_polynomial && !self.keeps_tops {
                1e-4
            } else {
                0.0
            },
            shortest: if is_area || (is_straight && !saturates) { 0.0 } else { 1e-6 },
            rounding: rounding as f32,
            has_inner_peaks,
            to_fine: 0,
        }
    }
}

/// Counts the layers in a row that have one shape and one implication.
fn runs(layers: &[(usize, TNorm)]) -> Vec<(u32, TNorm, u32)> {
    let mut runs: Vec<(u32, TNorm, u32)> = Vec::new();
    for &(shape, implication) in layers {
        match runs.last_mut() {
            Some((spline, norm, count))
                if (*spline as usize, *norm) == (shape, implication)
                    && (*count as usize) < MOST_LAYERS_OF_TERM =>
            {
                *count += 1;
            }
            _ => runs.push((shape as u32, implication, 1)),
        }
    }
    runs
}

/// Roughly the area of a spline, as a share of the range.
fn rough_area(spline: &FittedSpline, range: Range) -> f64 {
    let mut area = 0.0;
    spline.visit([range.low, range.high], &mut |[from, to], degrees| {
        area += (to - from) * (degrees[NODES / 2 - 1] + degrees[NODES / 2]) / 2.0;
    });
    area / range.width()
}

fn add_splines(tables: &mut SplineTables, splines: &[FittedSpline]) {
    for spline in splines {
        tables.starts.push(tables.pieces.len() as u32);
        tables.pieces.extend_from_slice(&spline.pieces);
        tables.bows.extend_from_slice(&spline.bows);
    }
}

/// For each cell of the range, a degree that a spline does not pass there, and one that it reaches.
/// They are laid out in `blocks` blocks, as the runtime's `CELLS_IN_BLOCK` describes.
///
/// Where the operators jump, a degree at one place may be on the other side of a jump than the panel
/// around it, so the lowest of the cell stands in for the second.
fn bounds(spline: &FittedSpline, range: Range, blocks: usize, jumps: bool) -> Vec<f64> {
    // A few times what the norms take for 1 in an `f32`.
    const BLUR: f64 = 4e-6;
    let cells = blocks * CELLS_IN_BLOCK;
    let mut table = vec![0.0; 2 * cells];
    let edge = |cell: usize| range.low + range.width() * cell as f64 / cells as f64;
    for cell in 0..cells {
        // The runtime rounds the edges, which may bring a vertical edge into the next cell.
        let blur = 1e-3 * range.width() / cells as f64;
        let ends = [edge(cell) - blur, (edge(cell + 1) + blur).min(range.high)];
        let (mut lowest, mut highest, mut reached) = (f64::INFINITY, 0.0_f64, 0.0);
        spline.visit(ends, &mut |_, [left, .., right]| {
            (lowest, highest) = (lowest.min(left).min(right), highest.max(left).max(right));
            reached = right;
        });
        let place = cell / CELLS_IN_BLOCK * 2 * CELLS_IN_BLOCK + cell % CELLS_IN_BLOCK;
        table[place] = if jumps && 0.0 < highest && highest < 1.0 {
            (highest + BLUR).min(1.0)
        } else {
            highest
        };
        table[place + CELLS_IN_BLOCK] =
            if jumps { (lowest.min(highest) - BLUR).max(0.0) } else { reached };
    }
    table
}
