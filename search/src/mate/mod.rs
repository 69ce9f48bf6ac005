//! Mate search. It evaluates nothing, so a sacrifice, a quiet key or a zugzwang is no harder for it
//! than any other move.
//!
//! Proof-number search finds long mates where the defence has few choices. The exhaustive search
//! finds the shortest mate, and alone can show that there is none.

mod exhaustive;
mod proof_number;
mod proofs;

use cinto_movegen::cpu::Cpu;
use cinto_movegen::{Bitboard, Move, Position, attacks};

pub use exhaustive::{Exhaustive, MAX_MATE};
pub use proof_number::ProofTree;
pub use proofs::Proofs;

/// Looking at this many positions takes as long as one node of the ordinary search, and so counts
/// as one.
const POSITIONS_PER_NODE: usize = 8;
/// Looking for a mate in one takes as long as looking at this many.
const MATE_IN_ONE_COST: usize = 3;

/// Why there is no answer yet.
pub enum Unfinished {
    /// The nodes that were allowed are spent. Asking again goes on from what has been learnt.
    Paused,
    /// The whole search is over.
    Aborted,
}

type Answer<T> = Result<T, Unfinished>;

/// What both searches work with.
pub struct Hunter<'a, C> {
    pub cpu: C,
    /// The keys of the game's positions that have occurred twice already.
    pub repeated: &'a [u64],
    /// Counts one node, and says whether to go on.
    pub count_node: &'a mut dyn FnMut() -> Answer<()>,
    pub uncounted: usize,
}

impl<C: Cpu> Hunter<'_, C> {
    #[inline(always)]
    fn count_positions(&mut self, positions: usize) -> Answer<()> {
        self.uncounted += positions;
        while self.uncounted >= POSITIONS_PER_NODE {
            self.uncounted -= POSITIONS_PER_NODE;
            (self.count_node)()?;
        }
        Ok(())
    }

    /// For a position that is not mate. No mating line repeats one of its own.
    #[inline(always)]
    fn is_drawn(&self, position: &Position) -> bool {
        position.halfmove_clock() >= 100
            || position.is_insufficient_material()
            || self.repeated.contains(&position.key())
    }
}

#[inline(always)]
fn mate_in_one(position: &Position) -> Option<Move> {
    let (them, occupied) = (!position.side_to_move(), position.occupied());
    let king = position.king(them);
    let (diagonal, straight) = (attacks::bishop(king, occupied), attacks::rook(king, occupied));
    let (pawn, knight, lines) =
        (attacks::pawn(them, king), attacks::knight(king), diagonal | straight);
    let checking = [pawn, knight, diagonal, straight, lines, Bitboard::EMPTY];
    for &mv in &position.legal_moves() {
        // A check comes from the piece itself, or along a line that its leaving opens.
        let may_check = !mv.is_plain()
            || lines.contains(mv.from())
            || checking[position.moved(mv).kind().index()].contains(mv.to());
        if may_check && position.play_unchecked(mv).is_checkmate() {
            return Some(mv);
        }
    }
    None
}
