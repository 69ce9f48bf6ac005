//! The kernels for AVX2 and AVX-512.

use std::arch::x86_64::*;

use bytemuck::cast;
use cinto_movegen::cpu::{Avx2, Avx512};

use super::{GroupWeights, Kernels, Run, Sums};

impl Kernels for Avx2 {
    #[inline(always)]
    fn weigh(self, sums: Sums, groups: &Run<[u8; 4]>, weights: &Run<GroupWeights>) -> Sums {
        let mut sums: [__m256i; 2] = cast(sums);
        // SAFETY: the token proves that the instructions exist; none touches memory.
        unsafe {
            let mut subtotals = [_mm256_setzero_si256(); 2];
            for (&group, &weights) in groups.iter().zip(weights) {
                let group = _mm256_set1_epi32(cast(group));
                for (subtotals, weights) in
                    subtotals.iter_mut().zip(cast::<_, [__m256i; 2]>(weights))
                {
                    *subtotals =
                        _mm256_adds_epi16(*subtotals, _mm256_maddubs_epi16(group, weights));
                }
            }
            for (sums, subtotals) in sums.iter_mut().zip(subtotals) {
                *sums = _mm256_add_epi32(*sums, _mm256_madd_epi16(subtotals, _mm256_set1_epi16(1)));
            }
        }
        cast(sums)
    }
}

impl Kernels for Avx512 {
    #[inline(always)]
    fn weigh(self, sums: Sums, groups: &Run<[u8; 4]>, weights: &Run<GroupWeights>) -> Sums {
        // SAFETY: the token proves that the instructions exist; none touches memory.
        cast(unsafe {
            let mut subtotals = _mm512_setzero_si512();
            for (&group, &weights) in groups.iter().zip(weights) {
                let terms = _mm512_maddubs_epi16(_mm512_set1_epi32(cast(group)), cast(weights));
                subtotals = _mm512_adds_epi16(subtotals, terms);
            }
            _mm512_add_epi32(cast(sums), _mm512_madd_epi16(subtotals, _mm512_set1_epi16(1)))
        })
    }
}
