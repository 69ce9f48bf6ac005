//! What is known about a node while it is searched.

use arrayvec::ArrayVec;
use cinto_movegen::{Bitboard, Move, Position};

use crate::base::{Depth, MAX_PLY, PieceTo, Ply, Value, Window};
use crate::ordering::{CONTINUATION_PLIES, Context, Histories, QuietKey};
use crate::tt::Entry;

/// What the parent expects of a node. A wrong guess costs time, never correctness.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Expect {
    /// Some move will reach beta.
    Cut,
    /// Every move will be searched.
    All,
}

impl Expect {
    #[inline(always)]
    pub fn opposite(self) -> Self {
        if self == Self::Cut { Self::All } else { Self::Cut }
    }
}

#[derive(Clone, Copy)]
pub struct Node<'p> {
    pub position: &'p Position,
    pub window: Window,
    pub depth: Depth,
    pub ply: Ply,
    pub expect: Expect,
    pub entry: Option<Entry>,
    /// Whether the node is on the principal variation, or has been.
    pub was_pv: bool,
    /// `None` in check, where standing still is no option.
    pub eval: Option<StaticEval>,
    /// Whether the evaluation is higher than at our last turn.
    pub improving: bool,
    /// A move to leave out, to see how the others fare without it.
    pub excluded: Option<Move>,
}

impl<'p> Node<'p> {
    /// A node of which nothing is known yet.
    #[inline(always)]
    pub fn new(position: &'p Position, window: Window, depth: Depth, ply: Ply) -> Self {
        Self {
            position,
            window,
            depth,
            ply,
            expect: Expect::All,
            entry: None,
            was_pv: false,
            eval: None,
            improving: false,
            excluded: None,
        }
    }

    #[inline(always)]
    pub fn tt_move(&self) -> Option<Move> {
        self.entry.and_then(|entry| entry.best_move)
    }
}

/// Static eval: what a position is worth without a search.
#[derive(Clone, Copy)]
pub struct StaticEval {
    /// The network's output, as the table stores it.
    pub raw: Value,
    /// That, corrected by what the search has learnt.
    pub evaluation: Value,
    /// The evaluation, or the table's value where that is known to be nearer the truth.
    pub estimate: Value,
    /// The size of the correction. Where the network has often been wrong, it is trusted less.
    pub uncertainty: i32,
}

/// A move of a node, about to be searched.
#[derive(Clone, Copy)]
pub struct Candidate {
    pub mv: Move,
    /// Its place in the order, from 1.
    pub number: i32,
    /// `None` for a capture or promotion.
    pub quiet: Option<QuietKey>,
    pub history: i32,
}

impl Candidate {
    #[inline(always)]
    pub fn new(
        position: &Position,
        histories: &Histories,
        context: &Context,
        mv: Move,
        number: i32,
    ) -> Self {
        let quiet = (!position.is_noisy(mv)).then(|| context.key(position, mv));
        let history = match quiet {
            Some(key) => histories.quiet(key),
            None => histories.noisy(position, mv),
        };
        Self { mv, number, quiet, history }
    }

    #[inline(always)]
    pub fn is_noisy(&self) -> bool {
        self.quiet.is_none()
    }
}

/// The best that a node's moves have achieved.
#[derive(Clone, Copy)]
pub struct Best {
    pub value: Value,
    /// Only a move that passed alpha, since below it values are mere bounds.
    pub mv: Option<Move>,
}

/// As far back as any history looks.
const REMEMBERED_MOVES: usize = CONTINUATION_PLIES[CONTINUATION_PLIES.len() - 1];

/// What the nodes on the current line leave for those below and above them.
#[derive(Clone, Default)]
pub struct Frame {
    pub evaluation: Option<Value>,
    pub occupied: Bitboard,
    /// The moves that led here, the latest first. A pass is `None`, as is what came before the root.
    pub last_moves: [Option<PieceTo>; REMEMBERED_MOVES],
    /// The key of the move being searched, if it is a quiet move of the main search.
    pub played_quiet: Option<QuietKey>,
    /// The plies by which its search is reduced.
    pub reduction: Depth,
    /// Killer move: the quiet move that was last the best at this ply, since the parent began.
    pub killer: Option<Move>,
    /// The cutoffs at this ply since the grandparent began.
    pub cutoffs: i32,
    /// How many earlier positions could be the same as this one.
    pub reversible_plies: usize,
    pub principal_variation: ArrayVec<Move, MAX_PLY>,
}
