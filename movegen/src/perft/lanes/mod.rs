//! Several bitboards side by side in one register, for each instruction set.

#![allow(unsafe_code)]

use std::ops::{BitAnd, BitOr, BitXor, Not};

use crate::cpu::{Cpu, Portable};

/// Methods whose bodies are intrinsics of the type's instruction set.
#[allow(unused_macros, reason = "not every target has vectors")]
macro_rules! intrinsics {
    ($(fn $name:ident($($parameters:tt)*) $(-> $result:ty)? $body:block)*) => {$(
        #[inline(always)]
        fn $name($($parameters)*) $(-> $result)? {
            // SAFETY: a vector can only be had from its instruction set's token, which proves
            // that the instructions exist. Loads and stores first cut their slice to its width.
            unsafe { $body }
        }
    )*};
}

#[allow(unused_macros, reason = "not every target has vectors")]
macro_rules! bit_operators {
    ($lanes:ty: $and:ident $or:ident $xor:ident) => {
        bit_operators!($lanes, BitAnd bitand $and, BitOr bitor $or, BitXor bitxor $xor);

        impl Not for $lanes {
            type Output = Self;

            #[inline(always)]
            fn not(self) -> Self {
                self ^ self.splat(!0)
            }
        }
    };
    ($lanes:ty, $($operator:ident $method:ident $intrinsic:ident),*) => {$(
        impl $operator for $lanes {
            type Output = Self;

            intrinsics! { fn $method(self, other: Self) -> Self { Self($intrinsic(self.0, other.0)) } }
        }
    )*};
}

#[cfg(target_arch = "aarch64")]
mod neon;
#[cfg(target_arch = "x86_64")]
mod x86;

/// An instruction set's widest [`Lanes`].
pub trait Vectors: Cpu {
    type Lanes: Lanes;

    /// Reads the first [`Lanes::WIDTH`] numbers.
    fn load(self, source: &[u64]) -> Self::Lanes;
}

/// Every operation acts on each lane by itself.
pub trait Lanes:
    Copy + BitAnd<Output = Self> + BitOr<Output = Self> + BitXor<Output = Self> + Not<Output = Self>
{
    const WIDTH: usize;

    /// The same bits in every lane. `self` only proves that the instructions exist.
    fn splat(self, bits: u64) -> Self;
    /// Writes the first [`Self::WIDTH`] numbers.
    fn store(self, target: &mut [u64]);
    /// Towards higher squares, or lower ones if negative.
    fn shift(self, bits: i32) -> Self;
    fn plus(self, other: Self) -> Self;
    fn minus(self, other: Self) -> Self;
    /// Both must be below 2³².
    fn times(self, other: Self) -> Self;
    /// All ones where a lane is zero, and zero elsewhere.
    fn if_empty(self) -> Self;
    /// Whether any lane has a bit.
    fn any(self) -> bool;
    /// The number of bits, in a form that up to 31 can be added in before [`Self::total`].
    fn tally(self) -> Self;
    /// Turns a sum of tallies into a number.
    #[inline(always)]
    fn total(self) -> Self {
        self
    }
    /// Takes the lowest bit out of each lane, and returns those.
    #[inline(always)]
    fn pop(&mut self) -> Self {
        let all = *self;
        *self = all & all.plus(all.splat(!0));
        all ^ *self
    }
}

impl Vectors for Portable {
    type Lanes = u64;

    #[inline(always)]
    fn load(self, source: &[u64]) -> u64 {
        source[0]
    }
}

impl Lanes for u64 {
    const WIDTH: usize = 1;

    #[inline(always)]
    fn splat(self, bits: u64) -> Self {
        bits
    }

    #[inline(always)]
    fn store(self, target: &mut [u64]) {
        target[0] = self;
    }

    #[inline(always)]
    fn shift(self, bits: i32) -> Self {
        if bits >= 0 { self << bits } else { self >> -bits }
    }

    #[inline(always)]
    fn plus(self, other: Self) -> Self {
        self.wrapping_add(other)
    }

    #[inline(always)]
    fn minus(self, other: Self) -> Self {
        self.wrapping_sub(other)
    }

    #[inline(always)]
    fn times(self, other: Self) -> Self {
        self * other
    }

    #[inline(always)]
    fn if_empty(self) -> Self {
        if self == 0 { !0 } else { 0 }
    }

    #[inline(always)]
    fn any(self) -> bool {
        self != 0
    }

    #[inline(always)]
    fn tally(self) -> Self {
        self.count_ones().into()
    }
}
