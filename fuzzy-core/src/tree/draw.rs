//! A weighted draw among candidates that pass by once, from one roll.
//!
//! The total is not known until the end, so the roll cannot simply be scaled by it. Instead the
//! winner so far has a *height* in `0..1`, its place within its own share; the first has the roll. A
//! newcomer that is due a quarter of the new total takes the top quarter of every earlier share. So it
//! wins if the height is in that quarter, and otherwise the height is stretched by 4/3. The newcomer
//! stacks the pieces that it took in their order, which gives its own height.
//!
//! With three equal weights, rolls below 1/3 give the first item, those from 1/2 to 5/6 the second, and
//! the two stretches of 1/6 that are left the third. Pieces of `0..1` are moved but never magnified, so
//! a long list does not use up the digits of the roll.

/// Scales the weights when their sum overflows.
const SHRINK: f64 = 1.0 / (1u128 << 64) as f64;

/// The state of a `random` that has a `for` arm.
pub struct Draw {
    roll: f64,
    /// The arm that a `Hold` keeps, if it turns out to take part.
    held: usize,
    rank: DrawRank,
    /// What weights are multiplied by.
    scale: f64,
    total: f64,
    /// The winner's arm, the total before it, and its weight.
    arm: Option<usize>,
    start: f64,
    weight: f64,
    /// The total at which the winner's height reaches 1.
    limit: f64,
}

/// Candidates of a higher rank shut out all those of a lower.
#[derive(Clone, Copy, PartialEq, PartialOrd)]
struct DrawRank {
    is_held: bool,
    is_infinite: bool,
}

impl Draw {
    /// A draw with no candidates yet. `held` is past the last arm if none is held.
    #[inline(always)]
    pub fn new(roll: f64, held: usize) -> Self {
        let roll = if roll > 0.0 { roll.min(1.0) } else { 0.0 };
        let rank = DrawRank { is_held: false, is_infinite: false };
        Self {
            roll,
            held,
            rank,
            scale: 1.0,
            total: 0.0,
            arm: None,
            start: 0.0,
            weight: 0.0,
            limit: 0.0,
        }
    }

    /// Adds a candidate of `arm`, and says whether the draw now falls on it.
    #[inline]
    pub fn offer(&mut self, arm: usize, weight: f64) -> bool {
        let rank = DrawRank { is_held: arm == self.held, is_infinite: weight == f64::INFINITY };
        if rank < self.rank {
            return false;
        }
        if rank > self.rank {
            let arm = if rank.is_held { Some(arm) } else { None };
            *self = Self { rank, arm, ..Self::new(self.roll, self.held) };
        }
        let mut weight = if rank.is_infinite { 1.0 } else { weight * self.scale };
        if weight > 0.0 {
            if self.total + weight == f64::INFINITY {
                self.shrink();
                weight *= SHRINK;
            }
            return self.add(arm, weight);
        }
        false
    }

    #[inline]
    fn add(&mut self, arm: usize, weight: f64) -> bool {
        let before = self.total;
        self.total += weight;
        if self.total < self.limit {
            return false;
        }
        let height = if before > 0.0 {
            // How far up the winner lies in the piece that it loses. Rounding can put that past 1,
            // and an overflow can make it NaN, which `min` drops.
            let share = ((self.total - self.limit) / weight * (before / self.limit)).min(1.0);
            (self.start + share * self.weight) / before
        } else {
            self.roll
        };
        (self.arm, self.start, self.weight) = (Some(arm), before, weight);
        self.limit = self.total / height;
        // A limit that overflowed must not be lost, as the total may yet be scaled down to it.
        if self.limit == f64::INFINITY && height > SHRINK {
            self.shrink();
            self.limit = self.total / height;
        }
        true
    }

    #[cold]
    fn shrink(&mut self) {
        self.scale *= SHRINK;
        self.total *= SHRINK;
        self.start *= SHRINK;
        self.weight *= SHRINK;
        self.limit *= SHRINK;
    }

    /// The arm that is held or drawn, or `otherwise` if none has a share.
    #[inline(always)]
    pub fn arm_or(&self, otherwise: usize) -> usize {
        self.arm.unwrap_or(otherwise)
    }

    /// Whether the held arm takes part.
    #[inline(always)]
    pub fn is_held(&self) -> bool {
        self.rank.is_held
    }
}
