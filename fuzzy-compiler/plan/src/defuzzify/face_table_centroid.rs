//! `FaceTableCentroid`: the centroid of smooth terms under min, by one lookup for each face.
//!
//! Under max, a face is filled up to the greatest strength of the terms over it, so its table is
//! read at that height. This takes more lookups than `TermTableCentroid`, but far smaller tables
//! where many terms overlap. There are two shorter ways. Under sum no term hides another, so each
//! is looked up whole. And if most terms are straight, those keep the closed form of
//! `ClippedCentroid`, and only what the smooth ones add is looked up.
//!
//! # Example
//!
//! Take the two triangles as if they were smooth. The face under `a` alone has the area 1.375 below
//! ¾, and that under `b` alone has 0.5 below ¼. The shared face is read at max(¾, ¼), and gives all
//! of its 0.5. The area is 2.375.
//!
//! # Limits
//!
//! Under max it takes up to nine smooth terms, and under sum up to 128 layers. The outputs of
//! a system share those 128 lookups. Outlines and tables
//! are each within about 0.02% of a term's area.

use fuzzy_model::TNorm;
use fuzzy_model::lists::Collect;
use fuzzy_model::outline::Outline;

use super::aggregate::{AggregateOutput, MaxOrSum, TOO_MANY_PARTS};
use super::centroid::{AreaScale, CentroidQuotient};
use super::clipped_centroid::clipped_slabs;
use super::crisp::{CrispValue, Defuzzify, FiredOutput};
use super::height_lookups::{
    ALL_STRAIGHT, HeightLookup, HeightLookups, MOST_SMOOTH_TERMS, TracedShapes, require_room,
};
use super::height_table::{SlabStack, Tabulator};
use crate::faces::covered;
use crate::graph::Graph;
use crate::ladder::{Offer, require};

/// With more, the methods further down take less flash and less time to build.
const MOST_LOOKUPS: usize = 128;
/// The outputs of a system share that limit, since all their lookups are written out in one function,
/// which LLVM vectorises three times over. Each may still have this many.
const ASSURED_LOOKUPS: usize = 16;

pub struct FaceTableCentroid(HeightLookups);

impl FaceTableCentroid {
    pub fn of(aggregate: &AggregateOutput) -> Offer<Self> {
        let aggregation = aggregate.is_centroid_under(TNorm::Min)?;
        require(aggregate.exact.is_none(), ALL_STRAIGHT)?;
        let shapes = &aggregate.shapes;
        let smooth = (0..shapes.len()).filter_vec(|&at| {
            Outline::exact(shapes[at].shape, shapes[at].hedges, aggregate.range).is_none()
        });
        let are_few = smooth.len() <= MOST_SMOOTH_TERMS.min(shapes.len() / 2);
        let is_short = aggregation == MaxOrSum::Sum || are_few;
        let most_layers = if is_short { MOST_LOOKUPS } else { MOST_SMOOTH_TERMS };
        require(aggregate.layers.len() <= most_layers, TOO_MANY_PARTS)?;

        let (traced, mut slabs) = (TracedShapes::of(aggregate)?, Vec::new());
        let lookups = match aggregation {
            MaxOrSum::Sum => whole_terms(aggregate, &traced),
            MaxOrSum::Max if are_few => {
                slabs = clipped_slabs(aggregate, aggregation, &traced.outlines, &smooth)?;
                over_straight_terms(aggregate, &traced, &smooth)
            }
            MaxOrSum::Max => each_face(aggregate, &traced),
        }?;
        let share = MOST_LOOKUPS / aggregate.curved_centroids.max(1);
        require(
            lookups.len() <= share.max(ASSURED_LOOKUPS),
            "the outputs have too many faces together",
        )?;
        let (quotient, ceiling) = (CentroidQuotient::new(aggregate), traced.tabulator.ceiling);
        Ok(Self(HeightLookups { quotient, ceiling, lookups, slabs }))
    }
}

impl Defuzzify for FaceTableCentroid {
    fn lower(&self, graph: &mut Graph, fired: &FiredOutput) -> CrispValue {
        self.0.lower(graph, fired.strengths)
    }
}

fn each_face(aggregate: &AggregateOutput, traced: &TracedShapes) -> Offer<Vec<HeightLookup>> {
    let mut lookups = Vec::new();
    for face in &traced.faces(aggregate)? {
        let covers = face.under.iter().map_vec(|&layer| &traced.wholes[layer]);
        let table = traced.tabulator.of_face(&SlabStack::new(&face.slabs), &covers)?;
        lookups.push(HeightLookup::plain(&face.under, table));
    }
    require_room(&lookups)?;
    Ok(lookups)
}

/// One lookup for each layer. The layers of one shape share its table.
fn whole_terms(aggregate: &AggregateOutput, traced: &TracedShapes) -> Offer<Vec<HeightLookup>> {
    let mut by_shape = Vec::new();
    for whole in &traced.wholes {
        by_shape.push(HeightLookup::plain(&[], traced.tabulator.of_face(whole, &[whole])?));
    }
    require_room(&by_shape)?;
    let lookup = |layer: usize| {
        HeightLookup::plain(&[layer], by_shape[aggregate.layers[layer].0].table.clone())
    };
    Ok((0..aggregate.layers.len()).map_vec(lookup))
}

/// Adds each `smooth` term as `ClippedCentroid` would: whole, less what earlier terms cover.
fn over_straight_terms(
    aggregate: &AggregateOutput,
    traced: &TracedShapes,
    smooth: &[usize],
) -> Offer<Vec<HeightLookup>> {
    let TracedShapes { outlines, wholes, tabulator: adding } = traced;
    let scale = AreaScale { area: -adding.scale.area, moment: -adding.scale.moment };
    let taking = Tabulator { scale, ..*adding };
    let mut earlier = (0..outlines.len()).filter_vec(|shape| !smooth.contains(shape));
    let mut lookups = Vec::new();
    for &layer in smooth {
        let whole = &wholes[layer];
        lookups.push(HeightLookup::plain(&[layer], adding.of_face(whole, &[whole])?));
        for face in &covered(outlines, layer, &earlier, aggregate.range, adding.ground())? {
            require(lookups.len() < MOST_LOOKUPS, TOO_MANY_PARTS)?;
            let table = taking.of_face(&SlabStack::new(&face.slabs), &[whole])?;
            lookups.push(HeightLookup {
                limit: Some(layer),
                ..HeightLookup::plain(&face.under, table)
            });
        }
        earlier.push(layer);
    }
    require_room(&lookups)?;
    Ok(lookups)
}
