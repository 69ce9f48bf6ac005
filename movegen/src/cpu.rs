//! Choosing an instruction set at run time.
//!
//! Hot code is generic over a [`Cpu`]: a zero-sized token that only detection can produce, and so
//! proves that its instructions exist. Such code is `#[inline(always)]`, and every recursive or
//! out-of-line entry goes through [`Cpu::enter`], because a function that is not inlined is
//! compiled without the instruction set.

#![allow(unsafe_code)]

use std::sync::LazyLock;

/// The environment variable that names a lower instruction set to use.
pub const OVERRIDE_VARIABLE: &str = "CINTO_CPU";

/// Proof that an instruction set can be used.
pub trait Cpu: Copy + Send + Sync + 'static {
    /// Runs `body`, which should be `#[inline(always)]`, compiled for this instruction set.
    fn enter<R>(self, body: impl FnOnce() -> R) -> R;
}

/// What every processor of the target has.
#[derive(Clone, Copy, Debug)]
pub struct Portable;

impl Cpu for Portable {
    #[inline(never)]
    fn enter<R>(self, body: impl FnOnce() -> R) -> R {
        body()
    }
}

macro_rules! token {
    ($(#[$attribute:meta])* $name:ident, $is_detected:ident, $($feature:tt)*) => {
        $(#[$attribute])*
        #[derive(Clone, Copy, Debug)]
        pub struct $name(());

        impl $name {
            fn detect() -> Option<Self> {
                ($(std::arch::$is_detected!($feature))&&*).then_some(Self(()))
            }
        }

        impl Cpu for $name {
            #[inline(always)]
            fn enter<R>(self, body: impl FnOnce() -> R) -> R {
                $(#[target_feature(enable = $feature)])*
                fn with_features<R>(body: impl FnOnce() -> R) -> R {
                    body()
                }
                // SAFETY: the token exists, so `detect` has found each of these features.
                unsafe { with_features(body) }
            }
        }
    };
}

#[cfg(target_arch = "x86_64")]
token! {
    /// Intel since Haswell, AMD since Excavator.
    Avx2, is_x86_feature_detected, "avx2" "fma" "bmi1" "bmi2" "lzcnt" "popcnt"
}

#[cfg(target_arch = "x86_64")]
token! {
    /// Intel since Ice Lake, AMD since Zen 4.
    Avx512, is_x86_feature_detected, "avx2" "fma" "bmi1" "bmi2" "lzcnt" "popcnt"
    "avx512f" "avx512bw" "avx512dq" "avx512vl" "avx512vpopcntdq" "avx512vnni" "avx512vbmi" "avx512vbmi2"
}

#[cfg(target_arch = "aarch64")]
token! {
    /// Every ARM64 processor that runs a desktop system.
    Neon, is_aarch64_feature_detected, "neon"
}

/// One of the tokens. [`dispatch!`](crate::dispatch) turns it into a type.
#[derive(Clone, Copy, Debug)]
pub enum InstructionSet {
    /// See [`Portable`].
    Portable(Portable),
    /// See [`Avx2`].
    #[cfg(target_arch = "x86_64")]
    Avx2(Avx2),
    /// See [`Avx512`].
    #[cfg(target_arch = "x86_64")]
    Avx512(Avx512),
    /// See [`Neon`].
    #[cfg(target_arch = "aarch64")]
    Neon(Neon),
}

impl InstructionSet {
    /// Those that this processor has, slowest first.
    pub fn available() -> Vec<Self> {
        let detected = [
            Some(Self::Portable(Portable)),
            #[cfg(target_arch = "x86_64")]
            Avx2::detect().map(Self::Avx2),
            #[cfg(target_arch = "x86_64")]
            Avx512::detect().map(Self::Avx512),
            #[cfg(target_arch = "aarch64")]
            Neon::detect().map(Self::Neon),
        ];
        detected.into_iter().flatten().collect()
    }

    /// The available one that [`OVERRIDE_VARIABLE`] names, or else the fastest.
    pub fn chosen() -> Self {
        static CHOSEN: LazyLock<InstructionSet> = LazyLock::new(|| {
            let wanted = std::env::var(OVERRIDE_VARIABLE).unwrap_or_default();
            let sets = InstructionSet::available().into_iter();
            sets.max_by_key(|set| set.name().eq_ignore_ascii_case(wanted.trim()))
                .unwrap_or(InstructionSet::Portable(Portable))
        });
        *CHOSEN
    }

    /// The name by which [`OVERRIDE_VARIABLE`] asks for it.
    pub fn name(self) -> &'static str {
        match self {
            Self::Portable(_) => "portable",
            #[cfg(target_arch = "x86_64")]
            Self::Avx2(_) => "avx2",
            #[cfg(target_arch = "x86_64")]
            Self::Avx512(_) => "avx512",
            #[cfg(target_arch = "aarch64")]
            Self::Neon(_) => "neon",
        }
    }
}

/// Evaluates an expression with `$cpu` bound to the token inside an [`InstructionSet`], and
/// compiled for it.
#[doc(hidden)]
#[macro_export]
macro_rules! dispatch {
    ($set:expr, |$cpu:ident| $body:expr) => {
        match $set {
            $crate::cpu::InstructionSet::Portable($cpu) => $crate::enter!($cpu, $body),
            #[cfg(target_arch = "x86_64")]
            $crate::cpu::InstructionSet::Avx2($cpu) => $crate::enter!($cpu, $body),
            #[cfg(target_arch = "x86_64")]
            $crate::cpu::InstructionSet::Avx512($cpu) => $crate::enter!($cpu, $body),
            #[cfg(target_arch = "aarch64")]
            $crate::cpu::InstructionSet::Neon($cpu) => $crate::enter!($cpu, $body),
        }
    };
}

/// Evaluates an expression through [`Cpu::enter`].
#[doc(hidden)]
#[macro_export]
macro_rules! enter {
    ($cpu:expr, $body:expr) => {
        $crate::cpu::Cpu::enter(
            $cpu,
            #[inline(always)]
            || $body,
        )
    };
}
