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
    aspiration_depth = 5, 2..=8, 1;
    aspiration_width = 18, 4..=40, 2;
    aspiration_width_per_helper = 2, 0..=6, 1;
    aspiration_width_divisor = 16000, 4000..=40000, 1500;
    aspiration_growth_percent = 40, 20..=100, 5;

    known_win_value = 2000, 800..=6000, 200;

    reverse_futility_depth = 10, 4..=16, 1;
    reverse_futility_margin = 83, 30..=150, 6;
    reverse_futility_uncertainty = 45, 0..=150, 8;
    reverse_futility_improving = 38, 0..=150, 8;

    null_move_depth = 3, 1..=5, 1;
    null_move_margin = 220, 0..=400, 20;
    null_move_margin_per_ply = 28, 0..=50, 3;
    null_move_improving = 60, 0..=200, 10;
    null_move_reduction = 4330, 2048..=7168, 256;
    null_move_reduction_per_ply = 320, 128..=512, 24;
    null_move_surplus_per_ply = 204, 80..=400, 16;
    null_move_surplus_plies = 4, 1..=8, 1;
    null_move_verification_depth = 14, 6..=24, 1;

    razoring_base = 300, 100..=700, 30;
    razoring_margin = 198, 80..=500, 20;

    probcut_depth = 5, 3..=8, 1;
    probcut_reduction = 4, 2..=6, 1;
    probcut_margin = 183, 100..=350, 12;
    probcut_improving = 45, 0..=99, 6;
    tt_probcut_margin = 350, 150..=700, 25;
    tt_probcut_slack = 3, 1..=5, 1;

    singular_depth = 5, 4..=10, 1;
    singular_entry_slack = 3, 1..=5, 1;
    singular_margin = 14, 6..=48, 2;
    singular_double_margin = 14, 0..=50, 3;
    singular_triple_margin = 78, 20..=200, 9;
    singular_pv_margin = 182, 0..=400, 20;
    shallow_singular_margin = 19, 0..=80, 4;
    longest_line_percent = 200, 120..=300, 10;
    singular_demotion = 2, 0..=3, 1;

    iir_depth = 6, 2..=9, 1;
    hindsight_reduction = 3, 1..=5, 1;
    hindsight_margin = 120, 40..=250, 10;
    deeper_margin = 33, 10..=100, 5;
    deeper_margin_per_ply = 2, 0..=6, 1;
    shallower_margin = 6, 0..=20, 1;

    lmp_base_percent = 330, 100..=800, 30;
    lmp_scale_percent = 105, 40..=250, 8;
    lmp_worsening_percent = 55, 25..=100, 5;
    lmp_history_divisor = 120, 40..=400, 16;
    futility_depth = 9, 3..=14, 1;
    futility_base = 106, 30..=300, 14;
    futility_margin = 77, 40..=200, 8;
    noisy_futility_depth = 6, 2..=10, 1;
    noisy_futility_base = 162, 50..=500, 22;
    noisy_futility_margin = 193, 80..=400, 16;
    quiet_see_margin = 22, 5..=60, 3;
    noisy_see_margin = 96, 30..=180, 8;
    noisy_history_divisor = 62, 24..=160, 6;
    history_pruning_margin = 7000, 2000..=12000, 450;
    pruning_history = 120, 0..=300, 14;

    lmr_base = 770, 0..=2048, 80;
    lmr_scale = 415, 250..=700, 25;
    lmr_noisy = 970, 0..=2048, 100;
    lmr_pv = 925, 0..=2048, 100;
    lmr_was_pv = 1085, 0..=2048, 100;
    lmr_expect_cut = 1325, 0..=3072, 140;
    lmr_not_improving = 585, 0..=2048, 100;
    lmr_check = 1075, 0..=2048, 100;
    lmr_killer = 680, 0..=2048, 100;
    lmr_refuted = 780, 0..=2048, 100;
    lmr_after_capture = 845, 0..=2048, 100;
    lmr_deep_entry = 525, 0..=2048, 100;
    lmr_failed_entry = 695, 0..=2048, 100;
    lmr_uncertainty = 7, 0..=30, 2;
    lmr_offset = 335, 0..=1024, 50;
    lmr_history = 80, 20..=220, 9;

    qsearch_futility_margin = 180, 50..=400, 16;
    qsearch_value_percent = 254, 100..=400, 16;
    qsearch_see_margin = 33, 0..=120, 8;
    qsearch_moves = 2, 1..=6, 1;

    bonus_per_ply = 278, 60..=600, 20;
    bonus_offset = 96, 0..=200, 12;
    bonus_limit = 2180, 800..=3500, 130;
    bonus_margin = 90, 0..=300, 20;
    malus_per_ply = 350, 60..=600, 24;
    malus_offset = 136, 0..=200, 12;
    malus_limit = 1600, 800..=3500, 130;
    surprise_bonus_percent = 88, 0..=200, 10;
    tt_bonus_percent = 90, 0..=200, 10;
    evaluation_bonus_weight = 8, 0..=24, 1;
    evaluation_bonus_offset = 215, 0..=800, 40;
    evaluation_bonus_limit = 1150, 300..=2500, 110;

    correction_pawns = 69, 20..=160, 7;
    correction_pieces = 75, 20..=160, 7;
    correction_minors = 44, 20..=160, 7;
    correction_moves = 52, 20..=160, 7;
    correction_rate = 19, 6..=48, 2;
    correction_step = 256, 100..=512, 20;
    fade_plies = 220, 200..=400, 14;

    won_ending_bonus = 1200, 600..=3000, 120;
    drawish_divisor = 12, 8..=32, 1;
    drawish_limit = 50, 10..=120, 8;
    mop_up_base = 5000, 3000..=9000, 300;
    mop_up_corner = 40, 10..=120, 5;
    mop_up_bishop_corner = 300, 50..=600, 25;
    mop_up_approach = 30, 5..=80, 4;
    rook_hunt_edge = 12, 0..=30, 2;
    rook_hunt_approach = 40, 5..=80, 4;
    rook_hunt_parting = 15, 0..=40, 3;

    order_victim_weight = 20, 4..=50, 2;
    order_see_divisor = 71, 24..=160, 6;
    order_check_bonus = 11000, 0..=20000, 1000;
    order_killer_bonus = 9400, 0..=20000, 1000;
    order_threat_weight = 38, 0..=90, 3;

    time_horizon = 21, 12..=40, 1;
    time_early_moves = 28, 0..=60, 4;
    time_reserve_moves = 12, 0..=30, 2;
    time_soft_percent = 66, 40..=120, 4;
    time_hard_percent = 500, 200..=800, 30;
    time_most_percent = 70, 40..=85, 3;
    time_effort_base_percent = 215, 150..=300, 8;
    time_effort_weight_percent = 145, 50..=149, 6;
    time_forced_effort_percent = 94, 85..=100, 1;
    time_forced_percent = 70, 30..=100, 5;
    time_unrest_percent = 90, 0..=200, 10;
    time_instability_percent = 130, 100..=220, 6;
    time_instability_per_depth = 7, 2..=20, 1;
    time_instability_least_percent = 85, 50..=100, 3;
    time_score_drop_weight = 150, 0..=400, 20;
    time_setback_weight = 110, 0..=300, 15;
    time_score_drop_least_percent = 80, 60..=100, 2;
    time_score_drop_most_percent = 190, 100..=220, 6;

    vote_base = 14, 1..=50, 3;
}
