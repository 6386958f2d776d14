#![doc = include_str!("../README.md")]
#![no_std]

pub use fuzzy_core::system::{
    FuzzySystem, FuzzyTrace, InputError, InputProblem, SystemInfo, TermInfo, Value, VariableInfo,
    VariableKind,
};
pub use fuzzy_core::tree::{
    Hold, Latch, NodeInfo, NodeLabel, TreeBranch, TreeDiagram, TreeInfo, TreeNode, TreePath,
    TreeStep,
};

/// Declares decision trees.
///
#[doc = include_str!("../docs/trees.md")]
#[macro_export]
macro_rules! decision_tree {
    ($($definition:tt)*) => {
        $crate::__private::decision_tree! { $crate; $($definition)* }
    };
}

/// Declares fuzzy systems.
///
#[doc = include_str!("../docs/rules.md")]
#[macro_export]
macro_rules! fuzzy_rules {
    ($($definition:tt)*) => {
        $crate::__private::fuzzy_rules! { $crate; $($definition)* }
    };
}

/// What generated code calls. Not public API: it changes with any release.
#[doc(hidden)]
pub mod __private {
    pub use ::core;
    pub use fuzzy_core::*;
    pub use fuzzy_macros::{decision_tree, fuzzy_rules};
    #[cfg(feature = "pictures")]
    pub use fuzzy_macros::{system_pictures, tree_picture};
}

/// Runs the code blocks of the manual's other pages.
#[cfg(doctest)]
mod manual {
    #[doc = include_str!("../docs/defuzzifiers.md")]
    struct Defuzzifiers;
    #[doc = include_str!("../docs/diagnostics.md")]
    struct Diagnostics;
    #[doc = include_str!("../docs/embedded.md")]
    struct Embedded;
    #[doc = include_str!("../docs/importing.md")]
    struct Importing;
    #[doc = include_str!("../docs/tutorial.md")]
    struct Tutorial;
}
