//! What decision trees need at run time.

mod choice;
mod diagram;
mod node;
mod path;
mod state;
mod walk;

pub use choice::{Float, Number, Score, best, constant, random, score};
pub use diagram::{TreeDiagram, dot, mermaid};
pub use node::{
    NodeInfo, NodeLabel, TreeBranch, TreeInfo, TreeNode, branch, holding, node, sub_tree, tree,
};
pub use path::{TreePath, TreeStep, start};
pub use state::{Hold, Latch, Time, held, hold, place};
pub use walk::{Nothing, Recorder, Silent, Tree, missing_else, never};
