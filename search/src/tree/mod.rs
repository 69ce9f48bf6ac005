//! The alpha-beta tree, as one thread walks it. Start reading at `search.rs`.

mod draws;
mod evaluate;
mod extensions;
mod learning;
mod node;
mod probe;
mod pruning;
mod qsearch;
mod reductions;
mod root;
mod search;
mod searcher;

pub use draws::mate_or_stalemate;
use node::*;
pub use searcher::{Aborted, Monitor, Resources, SearchKernels, Searched, Searcher, Workspace};
