//! Arithmetic as data. The interpreter and the checks evaluate a formula with the runtime's own
//! operations, and the plan turns the same formula into code, so all three agree to the bit.

mod bounds;
mod linear;
mod op;
mod order;
pub mod polyline;
pub mod power;

use crate::lists::Collect;
use std::rc::Rc;

pub use bounds::Bounds;
pub use linear::Linear;
pub use op::{FUNCTIONS, Op};

/// The float type of a system. Its values travel as the `f64`s that equal them.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Precision {
    #[default]
    Single,
    Double,
}

impl Precision {
    pub fn name(self) -> &'static str {
        self.pick("f32", "f64")
    }

    fn pick<T>(self, single: T, double: T) -> T {
        if self == Self::Single { single } else { double }
    }

    pub fn round(self, value: f64) -> f64 {
        self.pick(f64::from(value as f32), value)
    }

    pub fn next_up(self, value: f64) -> f64 {
        self.pick(f64::from((value as f32).next_up()), value.next_up())
    }

    pub fn next_down(self, value: f64) -> f64 {
        -self.next_up(-value)
    }

    pub fn epsilon(self) -> f64 {
        self.pick(f32::EPSILON.into(), f64::EPSILON)
    }

    /// Every float of this size or more is a whole number.
    pub fn whole_from(self) -> f64 {
        1.0 / self.epsilon()
    }

    /// Every whole number up to this size is a float.
    pub fn holds_integers_up_to(self) -> f64 {
        2.0 * self.whole_from()
    }

    pub fn largest(self) -> f64 {
        self.pick(f32::MAX.into(), f64::MAX)
    }

    pub fn smallest_normal(self) -> f64 {
        self.pick(f32::MIN_POSITIVE.into(), f64::MIN_POSITIVE)
    }
}

/// Constants are rounded to the precision when the formula is used.
#[derive(Debug, PartialEq)]
pub enum Expr<Leaf> {
    Constant(f64),
    Leaf(Leaf),
    Call(Op, Rc<[Expr<Leaf>]>),
}

// Formulas are built in hundreds of places, and inlining that would slow an optimised build.
impl<Leaf: Clone> Clone for Expr<Leaf> {
    #[inline(never)]
    fn clone(&self) -> Self {
        match self {
            Self::Constant(value) => Self::Constant(*value),
            Self::Leaf(leaf) => Self::Leaf(leaf.clone()),
            Self::Call(op, arguments) => Self::Call(op.clone(), arguments.clone()),
        }
    }
}

impl<Leaf: Clone> Expr<Leaf> {
    #[inline(never)]
    pub fn call<const N: usize>(op: Op, arguments: [Self; N]) -> Self {
        Self::Call(op, Rc::new(arguments))
    }

    #[inline(never)]
    pub fn then(self, op: Op) -> Self {
        Self::call(op, [self])
    }

    /// The lesser of the two. If either is NaN, it is `other`.
    #[inline(never)]
    pub fn min(self, other: impl Into<Self>) -> Self {
        Self::call(Op::Min, [self, other.into()])
    }

    /// The greater of the two. If either is NaN, it is `other`.
    #[inline(never)]
    pub fn max(self, other: impl Into<Self>) -> Self {
        Self::call(Op::Max, [self, other.into()])
    }

    /// A NaN becomes `low`.
    #[inline(never)]
    pub fn clamp(self, low: f64, high: f64) -> Self {
        self.max(low).min(high)
    }

    #[inline(never)]
    pub fn squared(self) -> Self {
        self.clone() * self
    }

    #[inline(never)]
    pub fn if_less(
        self,
        other: impl Into<Self>,
        then: impl Into<Self>,
        otherwise: impl Into<Self>,
    ) -> Self {
        Self::call(Op::IfLess, [self, other.into(), then.into(), otherwise.into()])
    }

    /// Its value, if it is no more than a number.
    pub fn constant(&self) -> Option<f64> {
        if let Self::Constant(value) = *self { Some(value) } else { None }
    }

    /// Every leaf from left to right, as often as it stands.
    #[inline(never)]
    pub fn leaves(&self) -> Vec<Leaf> {
        let mut leaves = Vec::new();
        self.add_leaves(&mut leaves);
        leaves
    }

    fn add_leaves(&self, leaves: &mut Vec<Leaf>) {
        match self {
            Self::Constant(_) => {}
            Self::Leaf(leaf) => leaves.push(leaf.clone()),
            Self::Call(_, arguments) => {
                for argument in arguments.iter() {
                    argument.add_leaves(leaves);
                }
            }
        }
    }

    /// The same formula with each leaf replaced.
    pub fn map<New>(&self, replace: &dyn Fn(&Leaf) -> Expr<New>) -> Expr<New> {
        match self {
            Self::Constant(value) => Expr::Constant(*value),
            Self::Leaf(leaf) => replace(leaf),
            Self::Call(op, arguments) => {
                Expr::Call(op.clone(), arguments.iter().map_vec(|each| each.map(replace)).into())
            }
        }
    }

    /// What the generated code computes.
    pub fn evaluate(&self, precision: Precision, leaf: &dyn Fn(&Leaf) -> f64) -> f64 {
        match self {
            Self::Constant(value) => precision.round(*value),
            Self::Leaf(own) => leaf(own),
            Self::Call(op, arguments) => {
                let mut values = [0.0; 4];
                for index in 0..arguments.len() {
                    values[index] = arguments[index].evaluate(precision, leaf);
                }
                op.apply(precision, values)
            }
        }
    }

    /// Bounds on all that the generated code can compute.
    pub fn bounds(&self, precision: Precision, leaf: &dyn Fn(&Leaf) -> Bounds) -> Bounds
    where
        Leaf: PartialEq,
    {
        match self {
            Self::Constant(value) => Bounds::exactly(precision.round(*value)),
            Self::Leaf(own) => leaf(own),
            Self::Call(Op::Mul, pair) if pair[0] == pair[1] => {
                pair[0].bounds(precision, leaf).squared(precision)
            }
            Self::Call(op, arguments) => {
                let mut bounds = [Bounds::UNKNOWN; 4];
                for index in 0..arguments.len() {
                    bounds[index] = arguments[index].bounds(precision, leaf);
                }
                Bounds::of(op, precision, &bounds[..arguments.len()])
            }
        }
    }
}

impl Expr<()> {
    /// The unknown of a formula that has only one.
    pub const X: Self = Self::Leaf(());

    pub fn at(&self, precision: Precision, x: f64) -> f64 {
        self.evaluate(precision, &|()| x)
    }
}

impl<Leaf> From<f64> for Expr<Leaf> {
    fn from(value: f64) -> Self {
        Self::Constant(value)
    }
}

macro_rules! arithmetic {
    ($($operator:ident $method:ident,)*) => {$(
        impl<Leaf: Clone, Other: Into<Self>> std::ops::$operator<Other> for Expr<Leaf> {
            type Output = Self;

            #[inline(never)]
            fn $method(self, other: Other) -> Self {
                Self::call(Op::$operator, [self, other.into()])
            }
        }

        impl<Leaf: Clone> std::ops::$operator<Expr<Leaf>> for f64 {
            type Output = Expr<Leaf>;

            #[inline(never)]
            fn $method(self, other: Expr<Leaf>) -> Expr<Leaf> {
                Expr::call(Op::$operator, [self.into(), other])
            }
        }
    )*};
}

arithmetic! {
    Add add,
    Sub sub,
    Mul mul,
    Div div,
}
