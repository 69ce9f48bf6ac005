//! The alpha-beta tree, as one thread walks it. Start reading at `search.rs`.

mod draws;
mod endgame;
mod evaluate;
mod extensions;
mod learning;
mod node;
mod pruning;
mod quiescence;
mod reductions;
mod root;
mod search;
mod searcher;
mod survey;

pub use draws::mate_or_stalemate;
pub use root::{Root, RootEvent, Variation};
pub use searcher::{Aborted, Searcher, Workspace};
pub use survey::{Impressions, Verdict};
