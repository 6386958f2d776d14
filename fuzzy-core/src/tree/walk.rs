//! What the body of a tree calls.
//!
//! A body is compiled once, generic over a [`Recorder`]. So `decide` and `explain` cannot
//! disagree, `return` and `?` need no rewriting, and rustc reports each mistake once.

use super::TreeInfo;

/// The type that a tree's name stands for.
#[diagnostic::on_unimplemented(
    message = "`{Self}` is not a decision tree",
    label = "expected a tree declared with `decision_tree!`",
    note = "to call a function, leave out the word `tree`"
)]
pub trait Tree {
    /// Has the body as its method `decide`, whose parameters are exactly the user's.
    type Walker<R: Recorder>;

    /// A walker that reports to `recorder`.
    fn walker<R: Recorder>(recorder: R) -> Self::Walker<R>;

    /// The description. A function, so that trees can refer to each other.
    fn info() -> &'static TreeInfo;
}

/// Follows a walk through a tree.
pub trait Recorder {
    /// Guards every call. Even empty calls would change the branches that LLVM picks for `decide`.
    const IS_ON: bool = true;

    /// A tree or sub-tree starts.
    fn enter(&mut self);
    /// The branch to `node` is taken, but its statements may still return early.
    fn approach(&mut self, node: u16);
    /// `node` is about to be evaluated.
    fn reach(&mut self, node: u16);
    /// A node with a `hold` keeps its earlier choice, or does not.
    fn hold(&mut self, kept: bool);
}

/// The recorder of `decide`, which compiles to nothing.
pub struct Silent;

impl Recorder for Silent {
    const IS_ON: bool = false;

    fn enter(&mut self) {}
    fn approach(&mut self, _: u16) {}
    fn reach(&mut self, _: u16) {}
    fn hold(&mut self, _: bool) {}
}

/// A type that a missing `else` can give. The facade does not export it, which seals it.
#[diagnostic::on_unimplemented(
    message = "this `if` needs an `else`, because the tree returns `{Self}`",
    label = "add an `else` branch",
    note = "only a tree that returns an `Option` or `()` may leave it out"
)]
pub trait Nothing {
    /// `None` or `()`.
    const NOTHING: Self;
}

#[diagnostic::do_not_recommend]
impl Nothing for () {
    const NOTHING: Self = ();
}

#[diagnostic::do_not_recommend]
impl<T> Nothing for Option<T> {
    const NOTHING: Self = None;
}

/// The value of a missing `else`.
#[inline(always)]
pub fn missing_else<T: Nothing>() -> T {
    T::NOTHING
}

/// The value of a branch that cannot run. Unlike `unreachable!()`, it does not look divergent.
#[inline(always)]
pub fn never<T>() -> T {
    unreachable!()
}
