//! The steps of ranking that an instruction set may do in its own way, with the same result.

#![allow(unsafe_code)]

#[cfg(target_arch = "x86_64")]
mod avx512;

use cinto_movegen::cpu::{Cpu, Portable};
use cinto_movegen::{Bitboard, Move, Square};

use super::scores::QuietScores;

/// Moves that are scored at once. A queen's come as a bishop's and a rook's, so no piece has more.
pub const LANES: usize = 16;

pub trait RankingKernels: Cpu {
    /// The moves to the targets and their scores, followed by some of no meaning. `None` where it
    /// is faster to score them one by one.
    #[inline(always)]
    fn score_at_once(
        self,
        _scores: &QuietScores,
        _from: Square,
        _targets: Bitboard,
    ) -> Option<([Move; LANES], [i32; LANES])> {
        None
    }

    #[inline(always)]
    fn highest(self, ranks: &[i32]) -> Option<i32> {
        ranks.iter().copied().max()
    }
}

impl RankingKernels for Portable {}

#[cfg(target_arch = "x86_64")]
impl RankingKernels for cinto_movegen::cpu::Avx2 {}

#[cfg(target_arch = "aarch64")]
impl RankingKernels for cinto_movegen::cpu::Neon {}
