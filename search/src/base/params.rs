//! Every constant that steers the search. Under the `tune` feature they can be set at run time.
//!
//! Margins are in the search's units, of which a pawn is worth some 200. Exchange thresholds count
//! a pawn as 100. Reductions are in 1,024ths of a ply.

#[cfg(feature = "tune")]
use std::sync::atomic::{AtomicI32, Ordering::Relaxed};

/// A parameter, as a tuner sees it.
#[cfg(feature = "tune")]
pub struct Parameter {
    /// The name of its function.
    pub name: &'static str,
    /// Its value without the feature.
    pub default: i32,
    /// The values that are safe to try.
    pub range: std::ops::RangeInclusive<i32>,
    /// A change that is large enough to matter.
    pub step: i32,
    value: &'static AtomicI32,
}

#[cfg(feature = "tune")]
impl Parameter {
    /// Takes effect in every engine of the process.
    pub fn set(&self, value: i32) {
        self.value.store(value.clamp(*self.range.start(), *self.range.end()), Relaxed);
    }
}

macro_rules! parameters {
    ($($name:ident = $default:literal, $min:literal..=$max:literal, $step:literal;)*) => {
        $(
            #[cfg(not(feature = "tune"))]
            #[inline(always)]
            pub(crate) const fn $name() -> i32 {
                const { assert!($min <= $default && $default <= $max && $step > 0) };
                $default
            }

            #[cfg(feature = "tune")]
            #[inline(always)]
            pub(crate) fn $name() -> i32 {
                values::$name.load(Relaxed)
            }
        )*

        #[cfg(feature = "tune")]
        #[allow(non_upper_case_globals)]
        mod values {
            $(pub static $name: super::AtomicI32 = super::AtomicI32::new($default);)*
        }

        /// The whole table.
        #[cfg(feature = "tune")]
        pub static ALL: &[Parameter] = &[$(Parameter {
            name: stringify!($name),
            default: $default,
            range: $min..=$max,
            step: $step,
            value: &values::$name,
        }),*];
    };
}

// name = default, range, step
parameters! {
    aspiration_depth = 4, 2..=8, 1;
    aspiration_width = 12, 4..=40, 2;
    aspiration_width_divisor = 16000, 4000..=40000, 1500;
    aspiration_growth_percent = 40, 20..=100, 5;

    known_win_value = 2000, 800..=6000, 200;
    unpruned_depth_percent = 30, 0..=60, 3;

    reverse_futility_depth = 10, 4..=16, 1;
    reverse_futility_margin = 70, 30..=150, 6;
    reverse_futility_uncertainty = 50, 0..=150, 8;
    reverse_futility_improving = 65, 0..=150, 8;

    null_move_depth = 3, 1..=5, 1;
    null_move_margin = 170, 0..=400, 20;
    null_move_margin_per_ply = 20, 0..=50, 3;
    null_move_reduction = 4500, 2048..=7168, 256;
    null_move_reduction_per_ply = 320, 128..=512, 24;
    null_move_surplus_per_ply = 190, 80..=400, 16;
    null_move_surplus_plies = 4, 1..=8, 1;
    null_move_verification_depth = 14, 6..=24, 1;

    razoring_base = 330, 100..=700, 30;
    razoring_margin = 230, 80..=500, 20;

    probcut_depth = 5, 3..=8, 1;
    probcut_reduction = 4, 2..=6, 1;
    probcut_margin = 190, 100..=350, 12;
    probcut_improving = 45, 0..=99, 6;

    singular_depth = 6, 4..=10, 1;
    singular_entry_slack = 3, 1..=5, 1;
    singular_margin = 14, 6..=48, 2;
    singular_double_margin = 12, 0..=50, 3;
    singular_triple_margin = 75, 20..=200, 9;
    singular_pv_margin = 200, 0..=400, 20;
    shallow_singular_margin = 25, 0..=80, 4;
    longest_line_percent = 200, 120..=300, 10;
    singular_demotion = 2, 0..=3, 1;

    iir_depth = 4, 2..=9, 1;
    hindsight_reduction = 3, 1..=5, 1;
    hindsight_margin = 120, 40..=250, 10;
    deeper_margin = 36, 10..=100, 5;
    deeper_margin_per_ply = 2, 0..=6, 1;
    shallower_margin = 7, 0..=20, 1;

    lmp_base = 3, 1..=8, 1;
    futility_depth = 9, 3..=14, 1;
    futility_base = 130, 30..=300, 14;
    futility_margin = 100, 40..=200, 8;
    noisy_futility_depth = 6, 2..=10, 1;
    noisy_futility_base = 220, 50..=500, 22;
    noisy_futility_margin = 200, 80..=400, 16;
    quiet_see_margin = 18, 5..=60, 3;
    noisy_see_margin = 90, 30..=180, 8;
    noisy_history_divisor = 64, 24..=160, 6;
    history_pruning_margin = 5000, 2000..=12000, 450;
    pruning_history = 120, 0..=300, 14;

    lmr_base = 870, 0..=2048, 80;
    lmr_scale = 430, 250..=700, 25;
    lmr_noisy = 900, 0..=2048, 100;
    lmr_pv = 900, 0..=2048, 100;
    lmr_was_pv = 750, 0..=2048, 100;
    lmr_expect_cut = 1700, 0..=3072, 140;
    lmr_not_improving = 700, 0..=2048, 100;
    lmr_check = 900, 0..=2048, 100;
    lmr_refuted = 900, 0..=2048, 100;
    lmr_after_capture = 900, 0..=2048, 100;
    lmr_deep_entry = 700, 0..=2048, 100;
    lmr_failed_entry = 700, 0..=2048, 100;
    lmr_uncertainty = 10, 0..=30, 2;
    lmr_offset = 350, 0..=1024, 50;
    lmr_history = 90, 20..=220, 9;

    qsearch_futility_margin = 170, 50..=400, 16;
    qsearch_value_percent = 250, 100..=400, 16;
    qsearch_see_margin = 30, 0..=120, 8;
    qsearch_moves = 2, 1..=6, 1;

    bonus_per_ply = 170, 60..=400, 16;
    bonus_offset = 80, 0..=200, 12;
    bonus_limit = 1800, 800..=3500, 130;
    malus_per_ply = 260, 60..=600, 24;
    malus_offset = 90, 0..=200, 12;
    malus_limit = 1600, 800..=3500, 130;
    surprise_bonus_percent = 70, 0..=200, 10;
    tt_bonus_percent = 70, 0..=200, 10;
    evaluation_bonus_weight = 8, 0..=24, 1;
    evaluation_bonus_offset = 250, 0..=800, 40;
    evaluation_bonus_limit = 1100, 300..=2500, 110;

    correction_pawns = 75, 20..=160, 7;
    correction_pieces = 60, 20..=160, 7;
    correction_minors = 50, 20..=160, 7;
    correction_moves = 55, 20..=160, 7;
    correction_rate = 20, 6..=48, 2;
    correction_step = 256, 100..=512, 20;
    fade_plies = 220, 200..=400, 14;

    won_ending_bonus = 1200, 600..=3000, 120;
    drawish_divisor = 12, 8..=32, 1;
    mop_up_base = 5000, 3000..=9000, 300;
    mop_up_corner = 40, 10..=120, 5;
    mop_up_bishop_corner = 300, 50..=600, 25;
    mop_up_approach = 30, 5..=80, 4;

    order_victim_weight = 22, 4..=50, 2;
    order_see_divisor = 64, 24..=160, 6;
    order_check_bonus = 7000, 0..=20000, 1000;
    order_threat_weight = 24, 0..=60, 3;

    time_horizon = 22, 12..=40, 1;
    time_reserve_moves = 12, 0..=30, 2;
    time_soft_percent = 72, 40..=120, 4;
    time_hard_percent = 450, 200..=800, 30;
    time_most_percent = 70, 40..=85, 3;
    time_effort_base_percent = 215, 150..=300, 8;
    time_effort_weight_percent = 145, 50..=149, 6;
    time_doubt_percent = 140, 100..=220, 6;
    time_doubt_per_depth = 9, 2..=20, 1;
    time_doubt_least_percent = 85, 50..=100, 3;
    time_worry_weight = 150, 0..=400, 20;
    time_worry_least_percent = 85, 60..=100, 2;
    time_worry_most_percent = 160, 100..=220, 6;

    vote_base = 14, 1..=50, 3;
}
