//! The kernels for AVX2 and AVX-512.

use std::arch::x86_64::*;

use bytemuck::cast;
use cinto_movegen::cpu::{Avx2, Avx512};

use super::{GroupWeights, HIDDEN, Kernels, Products};

impl Kernels for Avx2 {
    #[inline(always)]
    fn busy_groups(self, products: &Products) -> u16 {
        let [low, high]: [__m256i; 2] = cast(*products);
        // SAFETY: the token proves that the instructions exist; none touches memory.
        unsafe {
            let zero = _mm256_setzero_si256();
            let low = _mm256_movemask_ps(cast(_mm256_cmpgt_epi32(low, zero)));
            let high = _mm256_movemask_ps(cast(_mm256_cmpgt_epi32(high, zero)));
            (low | high << 8) as u16
        }
    }

    #[inline(always)]
    fn weigh(self, sums: [i32; HIDDEN], group: [u8; 4], weights: &GroupWeights) -> [i32; HIDDEN] {
        let (mut sums, weights): ([__m256i; 2], [__m256i; 2]) = (cast(sums), cast(*weights));
        for (sums, weights) in sums.iter_mut().zip(weights) {
            // SAFETY: the token proves that the instructions exist; none touches memory.
            unsafe {
                let twos = _mm256_maddubs_epi16(_mm256_set1_epi32(cast(group)), weights);
                *sums = _mm256_add_epi32(*sums, _mm256_madd_epi16(twos, _mm256_set1_epi16(1)));
            }
        }
        cast(sums)
    }
}

impl Kernels for Avx512 {
    #[inline(always)]
    fn busy_groups(self, products: &Products) -> u16 {
        // SAFETY: the token proves that the instruction exists; it touches no memory.
        unsafe { _mm512_test_epi32_mask(cast(*products), cast(*products)) }
    }

    #[inline(always)]
    fn weigh(self, sums: [i32; HIDDEN], group: [u8; 4], weights: &GroupWeights) -> [i32; HIDDEN] {
        // SAFETY: the token proves that the instructions exist; none touches memory.
        cast(unsafe {
            let twos = _mm512_maddubs_epi16(_mm512_set1_epi32(cast(group)), cast(*weights));
            _mm512_add_epi32(cast(sums), _mm512_madd_epi16(twos, _mm512_set1_epi16(1)))
        })
    }
}
