//! The kernels for AVX-512, with VNNI and the byte shuffles of VBMI.

use std::arch::x86_64::*;
use std::array::from_fn;

use bytemuck::cast;
use cinto_movegen::Bitboard;
use cinto_movegen::cpu::Avx512;

use super::super::features::{ATTACKERS, BLACKS, Input, RelationList, TURNS};
use super::{GroupWeights, Kernels, Sums, Words, threats};

impl Kernels for Avx512 {
    const IS_WIDE: bool = true;

    #[inline(always)]
    fn add(self, left: Words, right: Words) -> Words {
        // SAFETY: the token proves that the instruction exists; it touches no memory.
        cast(unsafe { _mm512_add_epi16(cast(left), cast(right)) })
    }

    #[inline(always)]
    fn subtract(self, left: Words, right: Words) -> Words {
        // SAFETY: the token proves that the instruction exists; it touches no memory.
        cast(unsafe { _mm512_sub_epi16(cast(left), cast(right)) })
    }

    #[inline(always)]
    fn shift_up(self, words: Words) -> Words {
        // SAFETY: the token proves that the instruction exists; it touches no memory.
        cast(unsafe { _mm512_slli_epi16::<8>(cast(words)) })
    }

    #[inline(always)]
    fn shift_down(self, words: Words) -> Words {
        // SAFETY: the token proves that the instruction exists; it touches no memory.
        cast(unsafe { _mm512_srai_epi16::<8>(cast(words)) })
    }

    /// One instruction packs a board's squares, so there is no branch to mispredict.
    #[inline(always)]
    fn list_threats(
        self,
        boards: [Bitboard; ATTACKERS],
        mailbox: &[u8; 64],
        list: &mut RelationList,
    ) {
        /// A move or two change far fewer threats.
        const TOO_MANY: usize = 32;
        let every_square: [u8; 64] = from_fn(|square| square as u8);
        let (mut attackers, mut squares, mut count) = ([0; 2 * TOO_MANY], [0; 2 * TOO_MANY], 0);
        for (attacker, board) in boards.iter().enumerate() {
            // SAFETY: the token proves that the instruction exists; it touches no memory.
            let packed = unsafe { _mm512_maskz_compress_epi8(board.0, cast(every_square)) };
            // What lies past the board's own squares is written over by the next.
            squares[count % TOO_MANY..][..TOO_MANY]
                .copy_from_slice(&cast::<_, [u8; 64]>(packed)[..TOO_MANY]);
            attackers[count % TOO_MANY..][..TOO_MANY].fill(attacker as u8);
            count += board.len();
        }
        if count >= TOO_MANY {
            std::hint::cold_path();
            return threats::visit(boards, mailbox, |input| list.push(input));
        }

        let length = list.len() + count;
        for eight in 0..count / 8 + 1 {
            let (attackers, squares) =
                (attackers.as_chunks().0[eight], squares.as_chunks().0[eight]);
            let inputs = threat_inputs(self, attackers, squares, mailbox);
            list.try_extend_from_slice(&inputs).expect("there is room");
        }
        list.truncate(length);
    }

    #[inline(always)]
    fn weigh(self, sums: Sums, group: [u8; 4], weights: &GroupWeights) -> Sums {
        // SAFETY: the token proves that the instructions exist; none touches memory.
        cast(unsafe {
            // Added apart, or each group would wait for the multiplication of the one before.
            let group = _mm512_set1_epi32(cast(group));
            let terms = _mm512_dpbusd_epi32(_mm512_setzero_si512(), group, cast(*weights));
            _mm512_add_epi32(cast(sums), terms)
        })
    }
}

/// [`Input::threat`] for eight threats at once, with each of an input's four rows in a word.
#[inline(always)]
fn threat_inputs(
    _: Avx512,
    attackers: [u8; 8],
    squares: [u8; 8],
    mailbox: &[u8; 64],
) -> [Input; 8] {
    const LOW_BYTES: u64 = 0x5555_5555_5555_5555;
    let owners: [u8; 64] = from_fn(|byte| (byte / size_of::<Input>()) as u8);
    // SAFETY: the token proves that the instructions exist; none touches memory.
    cast(unsafe {
        let attacker = _mm512_maskz_permutexvar_epi8(LOW_BYTES, cast(owners), cast([attackers; 8]));
        let square = _mm512_maskz_permutexvar_epi8(LOW_BYTES, cast(owners), cast([squares; 8]));
        let target = _mm512_maskz_permutexvar_epi8(LOW_BYTES, square, cast(*mailbox));
        let man = _mm512_or_si512(_mm512_slli_epi16::<6>(target), square);
        let attacker = _mm512_xor_si512(attacker, cast([BLACKS; 8]));
        let first_row = _mm512_mullo_epi16(attacker, _mm512_set1_epi16(ATTACKERS as i16 * 64));
        _mm512_add_epi16(first_row, _mm512_xor_si512(man, cast([TURNS; 8])))
    })
}
