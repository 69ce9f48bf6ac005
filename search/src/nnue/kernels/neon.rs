//! The kernels for NEON.

use std::arch::aarch64::*;

use bytemuck::cast;
use cinto_movegen::cpu::Neon;

use super::{GroupWeights, HIDDEN, Kernels, Products};

impl Kernels for Neon {
    #[inline(always)]
    fn busy_groups(self, products: &Products) -> u16 {
        let quarters: [uint32x4_t; 4] = cast(*products);
        let bits: [uint32x4_t; 4] = cast(std::array::from_fn::<u32, 16, _>(|group| 1 << group));
        // SAFETY: the token proves that the instructions exist; none touches memory.
        unsafe {
            let mut busy = vdupq_n_u32(0);
            for (groups, bits) in quarters.into_iter().zip(bits) {
                busy = vorrq_u32(busy, vandq_u32(vtstq_u32(groups, groups), bits));
            }
            vaddvq_u32(busy) as u16
        }
    }

    #[inline(always)]
    fn weigh(self, sums: [i32; HIDDEN], group: [u8; 4], weights: &GroupWeights) -> [i32; HIDDEN] {
        let (mut sums, weights): ([int32x4_t; 4], [int8x16_t; 4]) = (cast(sums), cast(*weights));
        for (sums, weights) in sums.iter_mut().zip(weights) {
            // SAFETY: the token proves that the instructions exist; none touches memory.
            unsafe {
                let group = vreinterpretq_s8_u32(vdupq_n_u32(cast(group)));
                let low = vmull_s8(vget_low_s8(group), vget_low_s8(weights));
                *sums = vpadalq_s16(*sums, vpaddq_s16(low, vmull_high_s8(group, weights)));
            }
        }
        cast(sums)
    }
}
