//! The kernels for AVX2.

use std::arch::x86_64::*;

use bytemuck::cast;
use cinto_movegen::cpu::Avx2;

use super::{GroupWeights, Kernels, Products, Sums};

impl Kernels for Avx2 {
    #[inline(always)]
    fn active_groups(self, products: &Products) -> u16 {
        let [low, high]: [__m256i; 2] = cast(*products);
        // SAFETY: the token proves that the instructions exist; none touches memory.
        unsafe {
            // No product has its top bit set, so no group is negative.
            let low = _mm256_movemask_ps(cast(_mm256_cmpgt_epi32(low, _mm256_setzero_si256())));
            let high = _mm256_movemask_ps(cast(_mm256_cmpgt_epi32(high, _mm256_setzero_si256())));
            (low | high << 8) as u16
        }
    }

    #[inline(always)]
    fn weigh(self, sums: Sums, group: [u8; 4], weights: &GroupWeights) -> Sums {
        let mut sums: [__m256i; 2] = cast(sums);
        for (sums, weights) in sums.iter_mut().zip(cast::<_, [__m256i; 2]>(*weights)) {
            // SAFETY: the token proves that the instructions exist; none touches memory.
            *sums = unsafe {
                let halves = _mm256_maddubs_epi16(_mm256_set1_epi32(cast(group)), weights);
                _mm256_add_epi32(*sums, _mm256_madd_epi16(halves, _mm256_set1_epi16(1)))
            };
        }
        cast(sums)
    }
}
