//! Lanes for AVX2 and AVX-512.

use std::arch::x86_64::*;

use super::*;
use crate::cpu::{Avx2, Avx512};

#[derive(Clone, Copy)]
pub struct Four(__m256i);

bit_operators!(Four: _mm256_and_si256 _mm256_or_si256 _mm256_xor_si256);

impl Vectors for Avx2 {
    type Lanes = Four;

    intrinsics! {
        fn load(self, source: &[u64]) -> Four { Four(_mm256_loadu_si256(source[..4].as_ptr().cast())) }
    }
}

impl Lanes for Four {
    const WIDTH: usize = 4;

    intrinsics! {
        fn splat(self, bits: u64) -> Self { Self(_mm256_set1_epi64x(bits as i64)) }
        fn store(self, target: &mut [u64]) { _mm256_storeu_si256(target[..4].as_mut_ptr().cast(), self.0) }
        fn shift(self, bits: i32) -> Self {
            let count = _mm_cvtsi32_si128(bits.abs());
            Self(if bits >= 0 { _mm256_sll_epi64(self.0, count) } else { _mm256_srl_epi64(self.0, count) })
        }
        fn plus(self, other: Self) -> Self { Self(_mm256_add_epi64(self.0, other.0)) }
        fn minus(self, other: Self) -> Self { Self(_mm256_sub_epi64(self.0, other.0)) }
        fn times(self, other: Self) -> Self { Self(_mm256_mul_epu32(self.0, other.0)) }
        fn if_empty(self) -> Self { Self(_mm256_cmpeq_epi64(self.0, _mm256_setzero_si256())) }
        fn any(self) -> bool { _mm256_testz_si256(self.0, self.0) == 0 }
        // AVX2 cannot count bits, so each half of each byte is looked up, and bytes summed last.
        fn tally(self) -> Self {
            let counts = _mm_setr_epi8(0, 1, 1, 2, 1, 2, 2, 3, 1, 2, 2, 3, 2, 3, 3, 4);
            let counts = _mm256_broadcastsi128_si256(counts);
            let nibbles = self.splat(0x0f0f_0f0f_0f0f_0f0f);
            let low = _mm256_shuffle_epi8(counts, (self & nibbles).0);
            Self(_mm256_add_epi64(low, _mm256_shuffle_epi8(counts, (self.shift(-4) & nibbles).0)))
        }
        fn total(self) -> Self { Self(_mm256_sad_epu8(self.0, _mm256_setzero_si256())) }
    }
}

#[derive(Clone, Copy)]
pub struct Eight(__m512i);

bit_operators!(Eight: _mm512_and_si512 _mm512_or_si512 _mm512_xor_si512);

impl Vectors for Avx512 {
    type Lanes = Eight;

    intrinsics! {
        fn load(self, source: &[u64]) -> Eight { Eight(_mm512_loadu_si512(source[..8].as_ptr().cast())) }
    }
}

impl Lanes for Eight {
    const WIDTH: usize = 8;

    intrinsics! {
        fn splat(self, bits: u64) -> Self { Self(_mm512_set1_epi64(bits as i64)) }
        fn store(self, target: &mut [u64]) { _mm512_storeu_si512(target[..8].as_mut_ptr().cast(), self.0) }
        fn shift(self, bits: i32) -> Self {
            let count = _mm_cvtsi32_si128(bits.abs());
            Self(if bits >= 0 { _mm512_sll_epi64(self.0, count) } else { _mm512_srl_epi64(self.0, count) })
        }
        fn plus(self, other: Self) -> Self { Self(_mm512_add_epi64(self.0, other.0)) }
        fn minus(self, other: Self) -> Self { Self(_mm512_sub_epi64(self.0, other.0)) }
        fn times(self, other: Self) -> Self { Self(_mm512_mul_epu32(self.0, other.0)) }
        fn if_empty(self) -> Self { Self(_mm512_maskz_set1_epi64(_mm512_testn_epi64_mask(self.0, self.0), -1)) }
        fn any(self) -> bool { _mm512_test_epi64_mask(self.0, self.0) != 0 }
        fn tally(self) -> Self { Self(_mm512_popcnt_epi64(self.0)) }
    }
}
