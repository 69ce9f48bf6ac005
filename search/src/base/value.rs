//! What the search measures in: values, windows of them, depths and plies.

use std::ops::{Add, Neg, Sub};

use cinto_movegen::PieceKind;

/// Plies still to search.
pub type Depth = i32;
/// Plies from the root.
pub type Ply = usize;

pub const MAX_PLY: Ply = 250;
pub const MAX_DEPTH: Depth = 245;

/// The material worth of a piece, with 100 for a pawn. The king is never captured, so it has none.
#[inline(always)]
pub const fn piece_value(kind: PieceKind) -> i32 {
    // Or the table would be written to the stack at each call.
    const VALUES: &[i32; 6] = &[100, 300, 300, 500, 900, 0];
    VALUES[kind.index()]
}

/// How good a position is for the side to move.
///
/// From the top down: mates, the nearer the higher; tablebase wins, likewise; then evaluations.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Value(pub i32);

impl Value {
    pub const DRAW: Self = Self(0);
    pub const INFINITE: Self = Self(32_001);
    const MATE: i32 = 32_000;
    const TABLEBASE_WIN: i32 = 31_000;
    pub const MAX_EVALUATION: i32 = 30_000;

    pub const fn mate_at(ply: Ply) -> Self {
        Self(Self::MATE - ply as i32)
    }

    pub const fn tablebase_win_at(ply: Ply) -> Self {
        Self(Self::TABLEBASE_WIN - ply as i32)
    }

    /// A guess, which must never pass for a proof.
    #[inline(always)]
    pub fn evaluation(value: i32) -> Self {
        Self(value.clamp(-Self::MAX_EVALUATION, Self::MAX_EVALUATION))
    }

    pub const fn is_win(self) -> bool {
        self.0 > Self::MAX_EVALUATION
    }

    pub const fn is_loss(self) -> bool {
        self.0 < -Self::MAX_EVALUATION
    }

    pub const fn is_decisive(self) -> bool {
        self.is_win() || self.is_loss()
    }

    /// The plies until one side or the other is mated.
    pub fn plies_to_mate(self) -> Option<Ply> {
        let is_mate = (Self::TABLEBASE_WIN + 1..=Self::MATE).contains(&self.0.abs());
        is_mate.then(|| (Self::MATE - self.0.abs()) as Ply)
    }

    /// Moves a decisive value's count of plies from the root to a node, or back if negative.
    /// The table needs this, because it may meet the node again at another ply.
    #[inline(always)]
    pub fn nearer_by(self, plies: i32) -> Self {
        if self.is_decisive() { Self(self.0 + self.0.signum() * plies) } else { self }
    }

    /// Halfway to `other`, unless that would blur a proof.
    #[inline(always)]
    pub fn towards(self, other: Self) -> Self {
        if self.is_decisive() || other.is_decisive() { self } else { Self((self.0 + other.0) / 2) }
    }
}

impl Neg for Value {
    type Output = Self;

    fn neg(self) -> Self {
        Self(-self.0)
    }
}

impl Add<i32> for Value {
    type Output = Self;

    fn add(self, margin: i32) -> Self {
        Self(self.0 + margin)
    }
}

impl Sub<i32> for Value {
    type Output = Self;

    fn sub(self, margin: i32) -> Self {
        Self(self.0 - margin)
    }
}

impl Sub for Value {
    type Output = i32;

    fn sub(self, other: Self) -> i32 {
        self.0 - other.0
    }
}

/// How a reported or stored score relates to the true one.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Bound {
    /// The true score is this one.
    Exact,
    /// The true score is at least this one.
    Lower,
    /// The true score is at most this one.
    Upper,
}

impl Bound {
    /// Whether `value` under this bound tells on which side of `threshold` the truth lies.
    #[inline(always)]
    pub(crate) fn settles(self, value: Value, threshold: Value) -> bool {
        self != if value >= threshold { Self::Upper } else { Self::Lower }
    }
}

/// Only values strictly between `alpha` and `beta` need be exact.
#[derive(Clone, Copy, Debug)]
pub struct Window {
    pub alpha: Value,
    pub beta: Value,
}

impl Window {
    pub const FULL: Self = Self { alpha: Value(-Value::INFINITE.0), beta: Value::INFINITE };

    /// The null window that asks only whether the value reaches `beta`.
    #[inline(always)]
    pub fn reaching(beta: Value) -> Self {
        Self { alpha: beta - 1, beta }
    }

    /// The null window that asks only whether the value passes `alpha`.
    #[inline(always)]
    pub fn passing(alpha: Value) -> Self {
        Self { alpha, beta: alpha + 1 }
    }

    /// What a search with this window has shown by returning `value`.
    #[inline(always)]
    pub fn bound_of(self, value: Value) -> Bound {
        if value >= self.beta {
            Bound::Lower
        } else if value > self.alpha {
            Bound::Exact
        } else {
            Bound::Upper
        }
    }
}

/// The window as the opponent sees it.
impl Neg for Window {
    type Output = Self;

    fn neg(self) -> Self {
        Self { alpha: -self.beta, beta: -self.alpha }
    }
}
