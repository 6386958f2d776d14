//! How a routine holds a table that lies inside another table.
//!
//! A routine is a struct of slices. Generated code points those at statics. A loaded system owns its
//! tables, and lends them to such a struct for the length of one call. That needs no memory, unless
//! the items of a table point to further tables, as each layer of an aggregate does to its degrees.
//! So those items are generic over a [`NestedTable`], and a loaded system stores them ready to use.

use core::ops::Deref;

/// A slice, or an owner of one.
pub trait NestedTable<Item>: Deref<Target = [Item]> {
    /// Whether the loop over the layers of a `Dense` is inlined. With static tables that lets the
    /// optimiser keep only the code for one system's norms. With tables that are made at run time it
    /// would only copy the code for every norm into every caller, which takes long to compile.
    const IS_INLINED: bool;
}

impl<Item> NestedTable<Item> for &[Item] {
    const IS_INLINED: bool = true;
}
