//! Lanes for NEON.

use std::arch::aarch64::*;

use super::*;
use crate::cpu::Neon;

#[derive(Clone, Copy)]
pub struct Two(uint64x2_t);

bit_operators!(Two: vandq_u64 vorrq_u64 veorq_u64);

impl Vectors for Neon {
    type Lanes = Two;

    intrinsics! {
        fn load(self, source: &[u64]) -> Two { Two(vld1q_u64(source[..2].as_ptr())) }
    }
}

impl Lanes for Two {
    const WIDTH: usize = 2;

    intrinsics! {
        fn splat(self, bits: u64) -> Self { Self(vdupq_n_u64(bits)) }
        fn store(self, target: &mut [u64]) { vst1q_u64(target[..2].as_mut_ptr(), self.0) }
        fn shift(self, bits: i32) -> Self { Self(vshlq_u64(self.0, vdupq_n_s64(bits.into()))) }
        fn plus(self, other: Self) -> Self { Self(vaddq_u64(self.0, other.0)) }
        fn minus(self, other: Self) -> Self { Self(vsubq_u64(self.0, other.0)) }
        fn times(self, other: Self) -> Self { Self(vmull_u32(vmovn_u64(self.0), vmovn_u64(other.0))) }
        fn if_empty(self) -> Self { Self(vceqzq_u64(self.0)) }
        fn any(self) -> bool { vmaxvq_u32(vreinterpretq_u32_u64(self.0)) != 0 }
        // NEON counts the bits of each byte, and the bytes are summed last.
        fn tally(self) -> Self { Self(vreinterpretq_u64_u8(vcntq_u8(vreinterpretq_u8_u64(self.0)))) }
        fn total(self) -> Self { Self(vpaddlq_u32(vpaddlq_u16(vpaddlq_u8(vreinterpretq_u8_u64(self.0))))) }
    }
}
