//! Piecewise-linear shapes as formulas that hit every vertex exactly.

use fuzzy_core::math::op::Piece;

use super::{Expr, Op, Precision};
use crate::lists::{Collect, MapArray};

/// The degrees just left of x, at x, and just right of it.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Vertex {
    pub x: f64,
    pub left: f64,
    pub at: f64,
    pub right: f64,
}

/// Past this many pieces a search is quicker than trying each.
const MOST_PIECES_INLINE: usize = 12;

pub fn degree<Leaf: Clone>(precision: Precision, vertices: &[Vertex], x: Expr<Leaf>) -> Expr<Leaf> {
    let vertices = rounded(precision, vertices);
    if let Some(trapezoid) = Trapezoid::of(&vertices) {
        return trapezoid.degree(precision, x);
    }
    let pieces = pieces(precision, &vertices);
    if pieces.len() > MOST_PIECES_INLINE {
        return x.then(Op::Polyline(pieces.into()));
    }
    let line = |&[_, anchor, slope, low, high]: &Piece<f64>| match slope {
        0.0 => high.into(),
        _ => (low + (x.clone() - anchor) * slope).max(low).min(high),
    };
    let later = pieces[1..].iter();
    later.fold(line(&pieces[0]), |before, piece| x.clone().if_less(piece[0], before, line(piece)))
}

/// The same degree for a trapezoid, in a form that computes nothing where a side is level.
pub fn ramps<Leaf: Clone>(
    precision: Precision,
    vertices: &[Vertex],
    x: Expr<Leaf>,
) -> Option<Expr<Leaf>> {
    let trapezoid = Trapezoid::rounded(precision, vertices)?;
    let mut degree = trapezoid.between_walls(x.clone());
    for [foot, top] in trapezoid.sides.into_iter().flatten().filter(|[foot, top]| foot != top) {
        let slope = slope(precision, foot, top, 0.0, 1.0);
        let ramp = Expr::call(Op::Ramp, [Expr::X, foot.into(), top.into(), slope.into()]);
        let reaches_top = ramp.at(precision, top) == 1.0;
        degree = reaches_top.then(|| ramp.map(&|()| x.clone()).min(degree))?;
    }
    Some(degree * trapezoid.height)
}

/// Vertices that round to the same float become one.
fn rounded(precision: Precision, vertices: &[Vertex]) -> Vec<Vertex> {
    let merge = |same: &[Vertex]| Vertex {
        x: precision.round(same[0].x),
        left: precision.round(same[0].left),
        at: precision.round(same.iter().max_of(f64::MIN, |vertex| vertex.at)),
        right: precision.round(same[same.len() - 1].right),
    };
    vertices.chunk_by(|a, b| precision.round(a.x) == precision.round(b.x)).map_vec(merge)
}

/// The slope at which a line that is `low` at `foot` reaches at least `high` at `top`, as evaluated.
/// The nearest float often falls short, and `not` would then fire on the peak.
pub fn slope(precision: Precision, foot: f64, top: f64, low: f64, high: f64) -> f64 {
    let run = precision.round(precision.round(top) - precision.round(foot));
    let mut slope = precision.round((high - low) / run.abs());
    for _ in 0..4 {
        if precision.round(low + precision.round(run.abs() * slope)) < high {
            slope = precision.next_up(slope);
        }
    }
    slope.min(precision.largest()).copysign(top - foot)
}

fn pieces(precision: Precision, vertices: &[Vertex]) -> Vec<Piece<f64>> {
    let flat = |start, degree| [start, 0.0, 0.0, degree, degree];
    let mut pieces = vec![flat(f64::NEG_INFINITY, vertices[0].left)];
    for (index, vertex) in vertices.iter().enumerate() {
        let mut start = vertex.x;
        if vertex.at != vertex.right {
            if vertex.at != vertex.left {
                pieces.push(flat(start, vertex.at));
            }
            start = precision.next_up(start);
        }
        let sloped =
            |foot, top, low, high| [start, foot, slope(precision, foot, top, low, high), low, high];
        pieces.push(match vertices.get(index + 1) {
            Some(next) if vertex.right < next.left => {
                sloped(vertex.x, next.x, vertex.right, next.left)
            }
            Some(next) if vertex.right > next.left => {
                sloped(next.x, vertex.x, next.left, vertex.right)
            }
            _ => flat(start, vertex.right),
        });
    }
    pieces
}

/// A shape that is 0, then `height`, then 0. A missing side is a shoulder.
pub struct Trapezoid {
    /// `[foot, top]` of the left side and of the right.
    pub sides: [Option<[f64; 2]>; 2],
    pub height: f64,
}

impl Trapezoid {
    /// The trapezoid that `degree` finds in some vertices, if it finds one.
    pub fn rounded(precision: Precision, vertices: &[Vertex]) -> Option<Self> {
        Self::of(&rounded(precision, vertices))
    }

    fn of(vertices: &[Vertex]) -> Option<Self> {
        if vertices.iter().any(|vertex| vertex.at != vertex.left.max(vertex.right).max(vertex.at)) {
            return None;
        }
        let points: Vec<[f64; 2]> = vertices.iter().flat_map_vec(|vertex| {
            [vertex.left, vertex.at, vertex.right].map_array(|y| [vertex.x, y])
        });
        let first = points.iter().position(|point| point[1] != 0.0)?;
        let last = points.iter().rposition(|point| point[1] != 0.0)?;
        let height = points[first][1];
        let side = |foot: Option<&[f64; 2]>, top: usize| foot.map(|foot| [foot[0], points[top][0]]);
        let sides = [side(points[..first].last(), first), side(points.get(last + 1), last)];
        points[first..=last]
            .iter()
            .all(|point| point[1] == height)
            .then_some(Self { sides, height })
    }

    /// All trapezoids share one form, so that they can share a register. What a shape lacks is
    /// filled with constants that have no effect, and that the plan folds away.
    fn degree<Leaf: Clone>(&self, precision: Precision, x: Expr<Leaf>) -> Expr<Leaf> {
        let [rise, fall] = self.sides.map_array(|side| match side {
            Some([foot, top]) if foot != top => {
                (x.clone() - foot) * slope(precision, foot, top, 0.0, 1.0)
            }
            // `min` passes over a NaN on its left.
            _ => (x.clone() - f64::NAN) * 1.0,
        });
        fall.min(rise.min(self.between_walls(x))).max(0.0) * self.height
    }

    /// 0 beyond a vertical side, and else 1.
    fn between_walls<Leaf: Clone>(&self, x: Expr<Leaf>) -> Expr<Leaf> {
        let wall =
            |side: Option<[f64; 2]>| side.filter(|[foot, top]| foot == top).map(|side| side[0]);
        let left = wall(self.sides[0]).unwrap_or(f64::NEG_INFINITY);
        let right = wall(self.sides[1]).unwrap_or(f64::INFINITY);
        x.clone().if_less(left, 0.0, Expr::from(right).if_less(x, 0.0, 1.0))
    }
}
