//! Any point of any aggregate, from its heights at eight nodes in each of a few panels.
//!
//! The range is cut into *panels* wherever a layer that fired bends: at a knot of its spline, or where
//! its strength clips it. Within a panel every layer is then smooth. The aggregate is worked out at the
//! eight nodes of the Gauss-Lobatto rule, side by side in vector registers. Those heights give the
//! panel's area and moment, and the polynomial through them gives a bisector or a peak inside it. They
//! also show whether the operators have put a corner or a jump into the panel, which is then split.
//!
//! Take `triangle(0, 2, 4)` clipped at ¾ and `triangle(2, 4, 6)` clipped at ½, under max. The cuts
//! are at 0, 1.5, 2, 2.5, 3, 4, 5 and 6, and the aggregate is straight in every panel. Scale the two
//! terms by those strengths instead, and the cuts are at 0, 2, 4 and 6. The heights in `2..4` now lie
//! on two lines, which meet at 3.2, so that panel is split there.
//!
//! | Module | Job |
//! |---|---|
//! | `spline` | The terms, as polynomials between knots. |
//! | `fired` | Gathers the layers that fired. |
//! | `cuts` | Finds where the panels end, in order. |
//! | `pile`, `panel` | Apply the operators, and so work out the heights of the aggregate. |
//! | `split` | Decides whether to split a panel, and where. |
//! | `walk` | Puts those together, and shows each finished panel to a visitor. |
//! | `area`, `top` | The visitors for the centroid and the bisector, and for the maxima. |
//! | `cells` | Rules out most of the range before a maximum is looked for. |
//! | `polynomial`, `equations` | The nodes, the polynomials through them, and their roots. |
//!
//! The time is the number of panels times that of the layers that fired. A fixed number of panels is
//! held at once, so the stack does not grow with the terms. Nothing here is generic but for the float,
//! so all the systems of a program share the code.

// Loops by index over arrays of one length are those that LLVM turns into single instructions.
#![allow(clippy::needless_range_loop)]

mod area;
mod cells;
mod cuts;
mod equations;
mod fired;
mod panel;
mod pile;
mod polynomial;
mod spline;
mod split;
mod top;
mod walk;

pub use cells::{CELLS_IN_BLOCK, MOST_BLOCKS};
pub use cuts::MOST_LAYERS_OF_TERM;
pub use fired::FiredTerm;
pub use polynomial::{LobattoRule, NODES, PLACES, Polynomial};
pub use spline::{Bow, SplinePiece, Splines, degrees_at_nodes};

use crate::math::norm::{SNorm, TNorm};

/// All that is fixed about an aggregate. Each point of it is NaN if it has no area.
///
/// Each method takes the strength of every layer, which it overwrites, and working space with an item
/// for each of `terms`.
#[derive(Clone, Copy)]
pub struct Panels<'a, F> {
    /// The terms.
    pub splines: Splines<'a, F>,
    /// The number of a spline, an implication, and how many strengths in a row have those two.
    pub terms: &'a [(u32, TNorm, u32)],
    /// How the layers combine.
    pub aggregation: SNorm,
    /// The output's lowest and highest value.
    pub range: [F; 2],
    /// How closely to follow the aggregate.
    pub limits: PanelLimits,
}

/// What the compiler has chosen for one aggregate. These are `f32`s, so that a chip whose other
/// floats are software needs none of that here.
#[derive(Clone, Copy, Debug)]
pub struct PanelLimits {
    /// The error allowed in a panel. For an area it is a share of the whole area, and for a maximum a
    /// share of the panel's rise. There is none where no panel can need splitting.
    pub tolerance: Option<f32>,
    /// With the range 1 wide, the area is at least this times the greatest strength, capped at 1.
    pub least_area: f32,
    /// A layer that is weaker than this share of the strongest gets no cuts for its clip.
    pub faint: f32,
    /// A panel that is no longer than this share of the range counts as one place.
    pub shortest: f32,
    /// The share by which rounding can part two equal heights.
    pub rounding: f32,
    /// Whether the aggregate can be highest inside a panel, and not only at an end.
    pub has_inner_peaks: bool,
    /// Adding this to the number of a spline gives one that follows its tails all the way down. That
    /// one is taken where no strength reaches `Self::STRONG`, and in the valley of a bisector.
    pub to_fine: u32,
}

impl PanelLimits {
    /// Beside a layer that is this strong, the far tails of a curve do not matter.
    pub const STRONG: f64 = 1.0 / 32.0;
}
