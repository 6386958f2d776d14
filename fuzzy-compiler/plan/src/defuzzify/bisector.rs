//! What the exact bisectors share: finding, without a branch, the part that holds half of the area.
//!
//! The aggregate comes as parts from left to right. The areas before each part are added up, and a
//! chain of selects keeps the numbers of the last part that starts before half of the total. Only
//! that one part is then solved for the place.

use fuzzy_model::Ties;
use fuzzy_model::formula::Op;
use fuzzy_model::lists::Collect;
use fuzzy_model::outline::{Outline, Stretch};

use super::aggregate::{NO_AREA, TOO_MANY_PARTS};
use crate::graph::{Formula, Graph, Id, nan_unless_positive};
use crate::ladder::{Offer, require};

/// With more parts, or more chords in one, `PanelAggregate` is far smaller and about as quick.
pub const MOST_BISECTOR_PARTS: usize = 64;
const MOST_CHORDS: usize = 6;

/// A part of the aggregate between two places.
pub struct BisectorPart {
    pub from: Id,
    pub to: Id,
    pub area: Id,
    /// Whatever else its method needs to find a place in it. Every part has equally many.
    pub numbers: Vec<Id>,
}

/// The places at which any outline bends. It declines if there are too many.
pub fn bends(outlines: &[Outline]) -> Offer<Vec<f64>> {
    let xs = Stretch::bends(outlines);
    require(xs.len().max(outlines.len()) <= MOST_BISECTOR_PARTS, TOO_MANY_PARTS)?;
    Ok(xs)
}

/// The stretches between `xs` in which any outline is above 0.
pub fn raised_stretches(outlines: &[Outline], xs: &[f64]) -> Offer<Vec<Stretch>> {
    let mut stretches = Stretch::between(outlines, xs);
    stretches.retain(|stretch| !stretch.chords.is_empty());
    require(!stretches.is_empty(), NO_AREA)?;
    for stretch in &stretches {
        require(stretch.chords.len() <= MOST_CHORDS, TOO_MANY_PARTS)?;
    }
    Ok(stretches)
}

/// The bisector of some parts, or NaN if they have no area. If half of the area lies on either side
/// of a gap between parts, it is the middle of that gap.
///
/// `solve` is given a part and an area. It returns the share of the part's length that has that
/// area on its left.
pub fn bisect(
    graph: &mut Graph,
    ties: Ties,
    parts: &[BisectorPart],
    solve: &dyn Fn(&mut Graph, &BisectorPart, Id) -> Formula,
) -> Id {
    // A part's row has the area before it, and then its own numbers.
    let (mut rows, mut total) = (Vec::new(), graph.constant(0.0));
    for part in parts {
        let mut row = vec![total, part.from, part.to, part.area];
        row.extend_from_slice(&part.numbers);
        rows.push(row);
        total = graph.call(&Op::Add, &[total, part.area]);
    }
    // Two sides whose areas differ only by rounding count as equal.
    let slack = ties.of_areas() / 2.0;
    let mut share = |share: f64| graph.lower(&(Formula::from(total) * share));
    let (low, half, high) = (share(0.5 - slack), share(0.5), share(0.5 + slack));

    // A quad of constants is one load, so those columns are selected apart from the rest.
    let mut kinds = [Vec::new(), Vec::new()];
    for column in 0..rows[0].len() {
        let is_constant = graph.are_constants(&rows.iter().map_vec(|row| row[column]));
        kinds[usize::from(!is_constant)].push(column);
    }
    // `reached` is the end of the part in which the area reaches `low`, and `chosen` is the row of
    // the part in which it passes `high`. They are one part unless the bisector is in a gap.
    let (mut reached, mut chosen) = (parts[0].to, rows[0].clone());
    for index in 1..parts.len() {
        let row = &rows[index];
        reached = graph.call(&Op::IfLess, &[row[0], low, parts[index].to, reached]);
        for columns in &kinds {
            let select = |&at: &usize| Formula::from(high).if_less(row[0], chosen[at], row[at]);
            let selected = graph.bundle(columns.iter().map_vec(select));
            for (at, &id) in selected.iter().enumerate() {
                chosen[columns[at]] = id;
            }
        }
    }

    let (before, from, to) = (chosen[0], chosen[1], chosen[2]);
    let part = BisectorPart { from, to, area: chosen[3], numbers: chosen[4..].to_vec() };
    let wanted = graph.call(&Op::Sub, &[half, before]);
    let inside = (solve(graph, &part, wanted) * (Formula::from(to) - from) + from).min(to);
    let in_gap = (Formula::from(from) - reached) * 0.5 + reached;
    graph.lower(&nan_unless_positive(total, Formula::from(from).if_less(reached, inside, in_gap)))
}
