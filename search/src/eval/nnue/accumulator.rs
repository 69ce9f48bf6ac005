//! The accumulators along the line being searched, brought up to date only when they are needed.

use arrayvec::ArrayVec;
use bytemuck::Zeroable;
use cinto_movegen::cpu::InstructionSet;
use cinto_movegen::{
    Bitboard, Change, Color, Piece, PieceKind, Placed, Position, Square, dispatch,
};

use super::features::{View, output_bucket};
use super::file::HIDDEN_WEIGHT_ONE;
use super::kernels::{Kernels, hidden_sums};
use super::network::Network;
use super::tile::{PRODUCT_ONE, Products, Tile, update};
use crate::base::MAX_PLY;

/// The search's units in one unit of the network's output.
pub const VALUE_PER_LOGIT: f32 = 400.0;

/// One position on the line.
#[derive(Clone, Copy)]
struct Step {
    /// How it differs from the one before.
    change: Option<Change>,
    /// For each side, whether its accumulator has been computed.
    ready: [bool; 2],
}

/// An entry of the Finny table: the accumulator last computed for one view. When the king comes
/// back to that view, it is cheaper to start from this than from an empty board.
#[derive(Clone)]
struct Cached {
    /// `None` for the empty board.
    position: Option<Position>,
    accumulator: Vec<Tile>,
}

/// Evaluates the positions of a search, following it through `push` and `pop`.
pub struct Evaluator {
    network: Network,
    steps: ArrayVec<Step, { MAX_PLY + 1 }>,
    /// A row for each side of each step.
    accumulators: Vec<Tile>,
    finny_table: Vec<Cached>,
    /// Room for those of the side to move, and then those of the other side.
    products: Vec<Products>,
}

impl Evaluator {
    /// An evaluator at the root of a line.
    pub fn new(network: Network) -> Self {
        let empty = Cached { position: None, accumulator: network.biases().to_vec() };
        let mut evaluator = Self {
            steps: ArrayVec::new(),
            accumulators: vec![Tile::zeroed(); (MAX_PLY + 1) * 2 * network.tiles_per_row()],
            finny_table: vec![empty; 4 * network.king_buckets.count()],
            products: vec![Products::zeroed(); 2 * network.tiles_per_row()],
            network,
        };
        evaluator.reset();
        evaluator
    }

    /// The value of any position for the side to move. Forgets the line.
    pub fn evaluate_alone(&mut self, position: &Position) -> i32 {
        self.reset();
        dispatch!(InstructionSet::chosen(), |cpu| self.evaluate(cpu, position))
    }

    pub(crate) fn network(&self) -> &Network {
        &self.network
    }

    /// Starts a new line, from any position.
    pub(crate) fn reset(&mut self) {
        self.steps.clear();
        self.steps.push(Step { change: None, ready: [false; 2] });
    }

    #[inline(always)]
    pub(crate) fn push(&mut self, change: Change) {
        self.steps.push(Step { change: Some(change), ready: [false; 2] });
    }

    #[inline(always)]
    pub(crate) fn pop(&mut self) {
        self.steps.pop();
    }

    /// The value for the side to move of the position at the end of the line.
    #[inline(always)]
    pub(crate) fn evaluate(&mut self, cpu: impl Kernels, position: &Position) -> i32 {
        self.catch_up(position);
        let (last, us) = (self.steps.len() - 1, position.side_to_move());
        let bucket = output_bucket(position.occupied().len());
        let spans = [self.span(last, us), self.span(last, !us)];
        let sides = self.products.chunks_mut(self.network.tiles_per_row());
        for (span, products) in spans.into_iter().zip(sides) {
            for (tile, products) in self.accumulators[span].iter().zip(products) {
                tile.multiply_pairs(products);
            }
        }

        let sums = hidden_sums(cpu, &self.products, self.network.hidden_weights(bucket));
        let unit = f32::from(PRODUCT_ONE * HIDDEN_WEIGHT_ONE).recip();
        let logit = self.network.heads[bucket].run(sums.map(|sum| sum as f32 * unit)).output;
        (logit * VALUE_PER_LOGIT) as i32
    }

    /// Computes both accumulators of the last step.
    #[inline(always)]
    fn catch_up(&mut self, position: &Position) {
        for color in Color::ALL {
            let view = self.view(color, position.king(color));
            match self.last_ready_step(color, view) {
                Some(ready) => {
                    for step in ready + 1..self.steps.len() {
                        self.apply(step, color, view);
                    }
                }
                None => self.refresh(position, color, view),
            }
        }
    }

    #[inline(always)]
    fn view(&self, color: Color, king: Square) -> View {
        View::new(color, king, &self.network.king_buckets)
    }

    #[inline(always)]
    fn span(&self, step: usize, color: Color) -> std::ops::Range<usize> {
        let length = self.network.tiles_per_row();
        let start = (2 * step + color.index()) * length;
        start..start + length
    }

    /// The latest step that is computed, unless the king has changed the view since.
    #[inline(always)]
    fn last_ready_step(&self, color: Color, view: View) -> Option<usize> {
        for (index, step) in self.steps.iter().enumerate().rev() {
            if step.ready[color.index()] {
                return Some(index);
            }
            let (piece, from) = step.change?.removed;
            if piece == Piece::new(color, PieceKind::King) && self.view(color, from) != view {
                break;
            }
        }
        None
    }

    /// Computes a step from the one before it.
    #[inline(always)]
    fn apply(&mut self, step: usize, color: Color, view: View) {
        let (from, to) = (self.span(step - 1, color), self.span(step, color));
        let (before, after) = self.accumulators.split_at_mut(to.start);
        let (source, target) = (&before[from], &mut after[..to.len()]);
        let row = |(piece, square): Placed| self.network.row(view.input(piece, square));

        let change = self.steps[step].change.expect("only the root has no change");
        let (added, removed) = (row(change.added), row(change.removed));
        match (change.also_added, change.also_removed) {
            (_, None) => update(target, source, [added], [removed]),
            (None, Some(victim)) => update(target, source, [added], [removed, row(victim)]),
            (Some(rook_after), Some(rook)) => {
                update(target, source, [added, row(rook_after)], [removed, row(rook)]);
            }
        }
        self.steps[step].ready[color.index()] = true;
    }

    /// Computes the last step from the Finny table.
    #[inline(always)]
    fn refresh(&mut self, position: &Position, color: Color, view: View) {
        let last = self.steps.len() - 1;
        let span = self.span(last, color);
        let cached = &mut self.finny_table[view.index()];
        let (mut added, mut removed) = (ArrayVec::<_, 64>::new(), ArrayVec::<_, 64>::new());
        let mut changed = Bitboard::ALL;
        if let Some(then) = &cached.position {
            changed = differences(then, position);
            list_rows(&self.network, view, then, changed, &mut removed);
        }
        list_rows(&self.network, view, position, changed, &mut added);
        cached.position = Some(*position);

        let tiles = cached.accumulator.iter_mut().zip(&mut self.accumulators[span]);
        for (index, (cached, target)) in tiles.enumerate() {
            let mut tile = *cached;
            for row in &added {
                tile.add(&row[index]);
            }
            for row in &removed {
                tile.subtract(&row[index]);
            }
            (*cached, *target) = (tile, tile);
        }
        self.steps[last].ready[color.index()] = true;
    }
}

/// The squares that do not hold the same in both.
#[inline(always)]
fn differences(one: &Position, other: &Position) -> Bitboard {
    let mut squares = one.by_color(Color::White) ^ other.by_color(Color::White);
    for kind in PieceKind::ALL {
        squares |= one.by_kind(kind) ^ other.by_kind(kind);
    }
    squares
}

/// Adds the weights of each piece on `squares` to `rows`.
#[inline(always)]
fn list_rows<'n>(
    network: &'n Network,
    view: View,
    position: &Position,
    squares: Bitboard,
    rows: &mut ArrayVec<&'n [Tile], 64>,
) {
    for square in squares & position.occupied() {
        let piece = position.piece_at(square).expect("the square is occupied");
        rows.push(network.row(view.input(piece, square)));
    }
}

#[cfg(test)]
mod tests {
    use rand::prelude::*;

    use super::super::features::{INPUTS, KingBuckets, OUTPUT_BUCKETS};
    use super::super::file::Parts;
    use super::super::head::Head;
    use super::*;

    fn random_network(rng: &mut SmallRng) -> Network {
        let king_buckets = KingBuckets(std::array::from_fn(|square| (square % 3) as u8));
        let rows = (0..(3 * INPUTS + 1) * 384).map(|_| rng.random_range(-60..=60)).collect();
        let hidden_weights = (0..OUTPUT_BUCKETS * 384).map(|_| rng.random()).collect();
        let mut heads = vec![Head::zeroed(); OUTPUT_BUCKETS];
        bytemuck::cast_slice_mut(&mut heads).fill_with(|| rng.random_range(-0.5_f32..0.5));
        let parts = Parts { width: 384, king_buckets, rows, hidden_weights, heads };
        Network::from_bytes(&parts.to_bytes()).unwrap()
    }

    #[test]
    fn lazy_updates_match_a_fresh_evaluation_on_every_instruction_set() {
        let mut rng = SmallRng::seed_from_u64(1);
        let network = random_network(&mut rng);
        let castling_and_promotion = "r3k2r/1P4P1/8/2pP4/2Pp4/8/1p4p1/1R3KR1 w GBha c6 0 1";
        for set in InstructionSet::available() {
            for start in [castling_and_promotion.parse().unwrap(), Position::default()].repeat(15) {
                let mut evaluator = Evaluator::new(network.clone());
                let mut line = vec![start];
                for _ in 0..150 {
                    let position: Position = *line.last().unwrap();
                    if rng.random_bool(0.4) {
                        let lazy = dispatch!(set, |cpu| evaluator.evaluate(cpu, &position));
                        let fresh = Evaluator::new(network.clone()).evaluate_alone(&position);
                        assert_eq!(lazy, fresh, "{position} on {set:?}");
                    }
                    match position.legal_moves().choose(&mut rng) {
                        Some(&mv) if line.len() == 1 || rng.random_bool(0.65) => {
                            evaluator.push(position.change(mv));
                            line.push(position.play_unchecked(mv));
                        }
                        _ => {
                            evaluator.pop();
                            line.pop();
                        }
                    }
                }
            }
        }
    }

    #[test]
    fn swapping_colours_or_wings_keeps_the_value() {
        let mut evaluator = Evaluator::new(random_network(&mut SmallRng::seed_from_u64(2)));
        let [original, recoloured, mirrored, other_turn] = [
            "6k1/5pp1/2n5/8/3P4/8/1K3R2/8 w - -",
            "8/1k3r2/8/3p4/8/2N5/5PP1/6K1 b - -",
            "1k6/1pp5/5n2/8/4P3/8/2R3K1/8 w - -",
            "6k1/5pp1/2n5/8/3P4/8/1K3R2/8 b - -",
        ]
        .map(|fen| evaluator.evaluate_alone(&fen.parse().unwrap()));
        assert_eq!([recoloured, mirrored], [original; 2]);
        assert_ne!(other_turn, original);
    }
}
