//! The kernel for NEON.

use std::arch::aarch64::*;

use bytemuck::cast;
use cinto_movegen::cpu::Neon;

use super::{GroupWeights, Kernels, Products, Sums};

impl Kernels for Neon {
    #[inline(always)]
    fn active_groups(self, products: &Products) -> u16 {
        let bits: [uint32x4_t; 4] = cast(std::array::from_fn::<u32, 16, _>(|group| 1 << group));
        // SAFETY: the token proves that the instructions exist; none touches memory.
        unsafe {
            let mut active = vdupq_n_u32(0);
            for (groups, bits) in cast::<_, [uint32x4_t; 4]>(*products).into_iter().zip(bits) {
                active = vorrq_u32(active, vandq_u32(vtstq_u32(groups, groups), bits));
            }
            vaddvq_u32(active) as u16
        }
    }

    #[inline(always)]
    fn weigh(self, sums: Sums, group: [u8; 4], weights: &GroupWeights) -> Sums {
        let mut sums: [int32x4_t; 4] = cast(sums);
        for (sums, weights) in sums.iter_mut().zip(cast::<_, [int8x16_t; 4]>(*weights)) {
            // SAFETY: the token proves that the instructions exist; none touches memory.
            *sums = unsafe {
                let group = vreinterpretq_s8_u32(vdupq_n_u32(cast(group)));
                let low = vmull_s8(vget_low_s8(group), vget_low_s8(weights));
                vpadalq_s16(*sums, vpaddq_s16(low, vmull_high_s8(group, weights)))
            };
        }
        cast(sums)
    }
}
