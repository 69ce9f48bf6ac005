//! Ranking with AVX-512. It needs no loop over the moves, whose end would be mispredicted.

use std::arch::x86_64::*;
use std::array::from_fn;

use bytemuck::cast;
use cinto_movegen::cpu::Avx512;
use cinto_movegen::{Bitboard, Move, Square};

use super::{LANES, QuietScores, RankingKernels};
use crate::base::params::*;

impl RankingKernels for Avx512 {
    #[inline(always)]
    fn score_at_once(
        self,
        scores: &QuietScores,
        from: Square,
        targets: Bitboard,
    ) -> Option<([Move; LANES], [i32; LANES])> {
        let targets = Targets::new(self, targets);
        let QuietScores { ref history, danger, danger_weight, safe_checks, killer } = *scores;
        let own_killer = killer.filter(|&mv| mv == Move::plain(from, mv.to()));
        let killer = own_killer.map_or(Bitboard::EMPTY, |mv| Bitboard::of(mv.to()));

        let mut sums = cast([danger_weight * i32::from(danger.contains(from)); LANES]);
        for board in history.boards {
            sums = targets.add_words(sums, cast(*board));
        }
        sums = targets.add_one_of_pair(sums, cast(*history.butterfly(from)), history.attacked);
        sums = targets.add_within(sums, danger, -danger_weight);
        sums = targets.add_within(sums, safe_checks, order_check_bonus());
        sums = targets.add_within(sums, killer, order_killer_bonus());

        let mut moves = [Move::plain(from, from); LANES];
        for (mv, to) in moves.iter_mut().zip(cast::<_, [u32; LANES]>(targets.squares)) {
            *mv = Move::plain(from, Square::from_index(to as usize));
        }
        Some((moves, cast(sums)))
    }

    #[inline(always)]
    fn highest(self, ranks: &[i32]) -> Option<i32> {
        /// More than most positions have, so the loop nearly always runs once.
        const CHUNK: usize = 3 * LANES;
        if ranks.is_empty() {
            return None;
        }
        // SAFETY: the token proves that the instructions exist. A masked load touches only the
        // lanes of its mask, and those lie within the chunk.
        unsafe {
            let mut highest = _mm512_set1_epi32(i32::MIN);
            for chunk in ranks.chunks(CHUNK) {
                let present = (1_u64 << chunk.len()) - 1;
                for first in (0..CHUNK).step_by(LANES) {
                    let lanes = (present >> first) as u16;
                    let ranks = _mm512_maskz_loadu_epi32(lanes, chunk.as_ptr().wrapping_add(first));
                    highest = _mm512_mask_max_epi32(highest, lanes, highest, ranks);
                }
            }
            Some(_mm512_reduce_max_epi32(highest))
        }
    }
}

/// A piece's target squares, one in each lane. Only the token can make them.
#[derive(Clone, Copy)]
struct Targets {
    board: Bitboard,
    squares: __m512i,
}

impl Targets {
    #[inline(always)]
    fn new(_: Avx512, board: Bitboard) -> Self {
        let every_square: [u8; 64] = from_fn(|square| square as u8);
        // SAFETY: the token proves that the instructions exist; none touches memory.
        let squares = unsafe {
            let packed = _mm512_maskz_compress_epi8(board.0, cast(every_square));
            _mm512_cvtepu8_epi32(_mm512_castsi512_si128(packed))
        };
        Self { board, squares }
    }

    /// Adds each target's word, from a table of 64.
    #[inline(always)]
    fn add_words(self, sums: __m512i, [low, high]: [__m512i; 2]) -> __m512i {
        // SAFETY: `new` had the token; no instruction touches memory.
        unsafe {
            // It is fetched into the lane's high half, and shifted down with its sign.
            let words = _mm512_permutex2var_epi16(low, _mm512_slli_epi32::<16>(self.squares), high);
            _mm512_add_epi32(sums, _mm512_srai_epi32::<16>(words))
        }
    }

    /// The table has two words for each square, of which the second is for those in `seconds`.
    #[inline(always)]
    fn add_one_of_pair(self, sums: __m512i, table: [__m512i; 4], seconds: Bitboard) -> __m512i {
        // SAFETY: `new` had the token; no instruction touches memory.
        unsafe {
            let near = _mm512_permutex2var_epi32(table[0], self.squares, table[1]);
            let far = _mm512_permutex2var_epi32(table[2], self.squares, table[3]);
            let pairs = _mm512_mask_blend_epi32(self.lanes_within(Bitboard(!0 << 32)), near, far);
            let words = _mm512_mask_slli_epi32::<16>(pairs, self.lanes_within(!seconds), pairs);
            _mm512_add_epi32(sums, _mm512_srai_epi32::<16>(words))
        }
    }

    #[inline(always)]
    fn add_within(self, sums: __m512i, area: Bitboard, amount: i32) -> __m512i {
        // SAFETY: `new` had the token; no instruction touches memory.
        unsafe { _mm512_mask_add_epi32(sums, self.lanes_within(area), sums, cast([amount; LANES])) }
    }

    #[inline(always)]
    fn lanes_within(self, area: Bitboard) -> u16 {
        // SAFETY: `new` had the token; the instruction touches no memory.
        unsafe { _pext_u64(area.0, self.board.0) as u16 }
    }
}
