//! An aggregate output, as the methods for it see it.

use fuzzy_core::defuzzify::EMPTY_HEIGHT;
use fuzzy_model::lists::Collect;
use fuzzy_model::outline::{Accuracy, Keeps, Outline, is_straight};
use fuzzy_model::{
    Hedge, OutputId, OutputKind, Point, Precision, Range, SNorm, Sampling, Shape, TNorm, Term,
    TermId,
};

use crate::ladder::{Offer, require};
use crate::rule_base::{RuleBase, Slot};

pub const TOO_MANY_PARTS: &str = "the terms have too many parts";
pub const NO_AREA: &str = "no term has an area";
pub const OTHER_IMPLICATION: &str = "it is for another implication";

pub struct AggregateOutput<'a> {
    pub precision: Precision,

    pub range: Range,
    pub point: Point,
    pub sampling: Sampling,
    pub aggregation: SNorm,
    /// Each distinct term with its hedges.
    pub shapes: Vec<HedgedShape<'a>>,
    /// The outline of each shape, if all are straight.
    pub exact: Option<Vec<Outline>>,
    /// For each strength, the index of its shape, and its implication. Where there is one
    /// implication and conclusions merge, as under max, layer n has shape n.
    pub layers: Vec<(usize, TNorm)>,
    /// No strength is above this.
    pub strongest: f64,
    /// How many outputs of the system are centroids with a curved term. They share a limit on code.
    pub curved_centroids: usize,
}

pub struct HedgedShape<'a> {
    term: TermId,
    pub shape: &'a Shape,
    pub hedges: &'a [Hedge],
}

/// The fields `shapes` and `layers` of an output with these terms and layers.
pub fn shapes_and_layers<'a>(
    terms: &'a [Term<Shape>],
    slots: &[&'a Slot],
) -> (Vec<HedgedShape<'a>>, Vec<(usize, TNorm)>) {
    let (mut shapes, mut layers) = (Vec::<HedgedShape>::new(), Vec::new());
    for &Slot { term, shape_hedges: hedges, implication, .. } in slots {
        // Layers are mostly in the order of their terms, so the search starts from the end.
        let known = shapes.iter().rposition(|own| own.term == *term && own.hedges == &hedges[..]);
        layers.push((known.unwrap_or(shapes.len()), *implication));
        if known.is_none() {
            shapes.push(HedgedShape { term: *term, shape: &terms[*term].meaning, hedges });
        }
    }
    (shapes, layers)
}

/// The field `curved_centroids` of a system's outputs.
pub fn curved_centroids(base: &RuleBase) -> usize {
    let mut count = 0;
    for (id, output) in OutputId::each(&base.system.outputs) {
        if let OutputKind::Aggregate {
            point: Point::Centroid,
            sampling: Sampling::Exact,
            terms,
            ..
        } = &output.kind
        {
            let is_curved = |slot: &&Slot| {
                let layer = (&terms[slot.term].meaning, &slot.shape_hedges[..], TNorm::Min);
                !is_straight(SNorm::Max, [layer].into_iter())
            };
            count += usize::from(base.layers(id).iter().any(is_curved));
        }
    }
    count
}

/// The field `exact` of an output with these shapes.
pub fn exact_outlines(shapes: &[HedgedShape], range: Range) -> Option<Vec<Outline>> {
    let mut outlines = Vec::new();
    for own in shapes {
        outlines.push(Outline::exact(own.shape, own.hedges, range)?);
    }
    Some(outlines)
}

impl AggregateOutput<'_> {
    /// The implication, if there is just one.
    pub fn implication(&self) -> Offer<TNorm> {
        let [(_, first), ..] = self.layers[..] else { return Err("no rule concludes it") };
        require(self.layers.iter().all(|layer| layer.1 == first), "the implications differ")?;
        Ok(first)
    }

    /// Declines unless this is a centroid under `implication`, and max or sum.
    pub fn is_centroid_under(&self, implication: TNorm) -> Offer<MaxOrSum> {
        require(self.point == Point::Centroid, "it is for centroids")?;
        self.is_under(implication)
    }

    /// Declines unless this is a bisector under `implication`, and max or sum.
    pub fn is_bisector_under(&self, implication: TNorm) -> Offer<MaxOrSum> {
        require(self.point == Point::Bisector, "it is for bisectors")?;
        self.is_under(implication)
    }

    fn is_under(&self, implication: TNorm) -> Offer<MaxOrSum> {
        require(self.implication()? == implication, OTHER_IMPLICATION)?;
        match self.aggregation {
            SNorm::Max => Ok(MaxOrSum::Max),
            SNorm::Sum => Ok(MaxOrSum::Sum),
            SNorm::ProbabilisticSum
            | SNorm::BoundedSum
            | SNorm::NormalizedSum
            | SNorm::Drastic
            | SNorm::Einstein
            | SNorm::Hamacher
            | SNorm::Nilpotent => Err("it is for max and sum"),
        }
    }

    /// For each layer, whether an aggregate that it is part of can be made of straight lines.
    pub fn straight_layers(&self) -> Vec<bool> {
        self.layers.iter().map_vec(|&(shape, implication)| {
            let HedgedShape { shape, hedges, .. } = self.shapes[shape];
            is_straight(self.aggregation, [(shape, hedges, implication)].into_iter())
        })
    }

    /// The outline of each shape. It declines unless all are straight.
    pub fn exact_outlines(&self) -> Offer<&[Outline]> {
        match &self.exact {
            Some(outlines) => Ok(outlines),
            None => Err("a term is curved"),
        }
    }

    /// The outline of each shape, where a curve is traced to within `tolerance`.
    pub fn outlines(&self, tolerance: f64) -> Vec<Outline> {
        // A scaled term keeps its proportions. A clipped one may be cut off at any height, so its
        // tails must be followed all the way down. So must those in the valley of a bisector.
        let lowest_clip = match (self.implication(), self.point) {
            (Ok(TNorm::Product), Point::Bisector) => EMPTY_HEIGHT,
            (Ok(TNorm::Product), Point::Centroid | Point::Maximum(_)) => 1.0,
            _ => self.precision.smallest_normal(),
        };
        let keeps = Keeps::needed_for(self.point, self.aggregation);
        self.traced(Accuracy { tolerance, lowest_clip, keeps })
    }

    /// `outlines`, rounded to the floats that the generated code holds.
    pub fn rounded_outlines(&self, tolerance: f64) -> Vec<Outline> {
        self.outlines(tolerance).iter().map_vec(|outline| outline.clone().rounded(self.precision))
    }

    pub fn traced(&self, accuracy: Accuracy) -> Vec<Outline> {
        self.shapes.iter().map_vec(|own| Outline::of(own.shape, own.hedges, self.range, accuracy))
    }
}

/// The aggregations that the closed forms cover.
#[derive(Clone, Copy, PartialEq)]
pub enum MaxOrSum {
    Max,
    Sum,
}
