//! The kernel for NEON.

use std::arch::aarch64::*;

use bytemuck::cast;
use cinto_movegen::cpu::Neon;

use super::{GroupWeights, Kernels, Run, Sums};

impl Kernels for Neon {
    #[inline(always)]
    fn weigh(self, sums: Sums, groups: &Run<[u8; 4]>, weights: &Run<GroupWeights>) -> Sums {
        let mut sums: [int32x4_t; 4] = cast(sums);
        // SAFETY: the token proves that the instructions exist; none touches memory.
        unsafe {
            let mut subtotals = [vdupq_n_s16(0); 4];
            for (&group, &weights) in groups.iter().zip(weights) {
                let group = vreinterpretq_s8_u32(vdupq_n_u32(cast(group)));
                for (subtotals, weights) in
                    subtotals.iter_mut().zip(cast::<_, [int8x16_t; 4]>(weights))
                {
                    let low = vmull_s8(vget_low_s8(group), vget_low_s8(weights));
                    let terms = vpaddq_s16(low, vmull_high_s8(group, weights));
                    *subtotals = vqaddq_s16(*subtotals, terms);
                }
            }
            for (sums, subtotals) in sums.iter_mut().zip(subtotals) {
                *sums = vpadalq_s16(*sums, subtotals);
            }
        }
        cast(sums)
    }
}
