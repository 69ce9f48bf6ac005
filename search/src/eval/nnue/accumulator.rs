//! The accumulators along the line being searched, brought up to date only when they are needed.

use bytemuck::Zeroable;
use cinto_movegen::cpu::InstructionSet;
use cinto_movegen::{Color, Position, dispatch};

use super::difference::{Difference, Update};
use super::features::{View, output_bucket};
use super::file::HIDDEN_WEIGHT_ONE;
use super::kernels::{Kernels, hidden_sums};
use super::network::Network;
use super::snapshot::Snapshot;
use super::tile::{PRODUCT_ONE, Products, Tile};
use crate::base::MAX_PLY;

/// The search's units in one unit of the network's output.
pub const VALUE_PER_LOGIT: f32 = 400.0;

/// One position on the line.
#[derive(Clone)]
struct Step {
    snapshot: Snapshot,
    /// Each side's, once the threats and both accumulators have been computed.
    views: Option<[View; 2]>,
}

/// An entry of the Finny table: the accumulator last computed for one view. When the king comes
/// back to that view, it is cheaper to start from this than from an empty board.
#[derive(Clone)]
struct Cached {
    snapshot: Snapshot,
    accumulator: Vec<Tile>,
}

/// Evaluates the positions of a search, following it through `push` and `pop`.
pub struct Evaluator {
    network: Network,
    steps: Vec<Step>,
    /// The step at the end of the line.
    last: usize,
    /// A row for each side of each step.
    accumulators: Vec<Tile>,
    finny_table: Vec<Cached>,
    /// Room for those of the side to move, and then those of the other side.
    products: Vec<Products>,
    /// Room for a difference between steps, and for one from the Finny table.
    differences: Box<[Difference; 2]>,
}

impl Evaluator {
    /// An evaluator at the root of a line.
    pub fn new(network: Network) -> Self {
        let empty = Cached { snapshot: Snapshot::EMPTY, accumulator: network.biases().to_vec() };
        Self {
            steps: vec![Step { snapshot: Snapshot::EMPTY, views: None }; MAX_PLY + 1],
            last: 0,
            accumulators: vec![Tile::zeroed(); (MAX_PLY + 1) * 2 * network.tiles_per_row()],
            finny_table: vec![empty; 4 * network.king_buckets.count()],
            products: vec![Products::zeroed(); 2 * network.tiles_per_row()],
            differences: Box::default(),
            network,
        }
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
        (self.last, self.steps[0].views) = (0, None);
    }

    /// Steps from this position, at the end of the line, to a child.
    #[inline(always)]
    pub(crate) fn push(&mut self, parent: &Position) {
        self.steps[self.last].snapshot.copy_men(parent);
        self.last += 1;
        self.steps[self.last].views = None;
    }

    #[inline(always)]
    pub(crate) fn pop(&mut self) {
        self.last -= 1;
    }

    /// The value for the side to move of the position at the end of the line.
    #[inline(always)]
    pub(crate) fn evaluate(&mut self, cpu: impl Kernels, position: &Position) -> i32 {
        let last = self.last;
        self.steps[last].snapshot.copy_men(position);
        // The parent too, as its other children will start from it.
        let lacks_parent = last > 0 && self.steps[last - 1].views.is_none();
        for step in last - usize::from(lacks_parent)..last + 1 {
            self.compute(cpu, step, position.side_to_move());
        }

        let bucket = output_bucket(position.occupied().len());
        let sums = hidden_sums(cpu, &self.products, self.network.hidden_weights(bucket));
        let unit = f32::from(PRODUCT_ONE * HIDDEN_WEIGHT_ONE).recip();
        let logit = self.network.heads[bucket].run(sums.map(|sum| sum as f32 * unit)).output;
        (logit * VALUE_PER_LOGIT) as i32
    }

    /// Computes a step's accumulators and their products. Each comes from the latest step that has
    /// been computed, or from the Finny table if the king has changed the view since.
    #[inline(always)]
    fn compute(&mut self, cpu: impl Kernels, step: usize, to_move: Color) {
        let Self { network, steps, accumulators, finny_table, products, differences, .. } = self;
        let (length, with_relations) =
            (network.tiles_per_row(), network.relations().tiles_per_row > 0);
        let (earlier, [Step { snapshot: now, views: new_views }, ..]) = steps.split_at_mut(step)
        else {
            unreachable!("no line is longer than the deepest search")
        };
        if with_relations {
            now.find_threats();
        }
        let views = [
            View::new(Color::White, now.king(Color::White), &network.king_buckets),
            View::new(Color::Black, now.king(Color::Black), &network.king_buckets),
        ];
        *new_views = Some(views);

        let [from_base, from_cache] = &mut **differences;
        let (base, mut keeps_view) =
            (earlier.iter().rposition(|step| step.views.is_some()), [false; 2]);
        if let Some(Step { snapshot: then, views: Some(old) }) = base.map(|base| &earlier[base]) {
            from_base.find(cpu, then, now, with_relations);
            keeps_view = [old[0] == views[0], old[1] == views[1]];
        }
        let (before, after) = accumulators.split_at_mut(2 * step * length);
        for side in 0..2 {
            let (view, target) = (views[side], &mut after[side * length..][..length]);
            let products = &mut products[(side ^ to_move.index()) * length..];
            let cached = &mut finny_table[view.index()];
            let (difference, source) = match base.filter(|_| keeps_view[side]) {
                Some(base) => (&*from_base, &before[(2 * base + side) * length..]),
                None => {
                    from_cache.find(cpu, &cached.snapshot, now, with_relations);
                    (&*from_cache, &cached.accumulator[..])
                }
            };
            difference.apply(cpu, network, view, Update { source, target, products });
            if !keeps_view[side] {
                cached.snapshot = *now;
                cached.accumulator.copy_from_slice(target);
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use rand::prelude::*;

    use super::super::features::{INPUTS, KingBuckets, OUTPUT_BUCKETS, RELATION_INPUTS};
    use super::super::file::Parts;
    use super::super::head::Head;
    use super::super::kernels::WIDE_TILES;
    use super::super::tile::TILE;
    use super::*;

    /// So there are tiles that go together, one that goes alone, and one without relations.
    const SEEING: usize = (WIDE_TILES + 1) * TILE;
    const WIDTH: usize = SEEING + TILE;

    fn random_parts(rng: &mut SmallRng) -> Parts {
        let king_buckets = KingBuckets(std::array::from_fn(|square| (square % 3) as u8));
        let rows = (0..(3 * INPUTS + 1) * WIDTH).map(|_| rng.random_range(-60..=60)).collect();
        let hidden_weights = (0..OUTPUT_BUCKETS * WIDTH).map(|_| rng.random()).collect();
        let mut heads = vec![Head::zeroed(); OUTPUT_BUCKETS];
        bytemuck::cast_slice_mut(&mut heads).fill_with(|| rng.random_range(-0.5_f32..0.5));
        // Mostly small, so that the neurons stay between their clips. The last tile has none.
        let weight =
            |_| if rng.random_bool(0.05) { rng.random() } else { rng.random_range(-20..=20) };
        let relation_rows = (0..RELATION_INPUTS * SEEING).map(weight).collect();
        Parts { width: WIDTH, king_buckets, rows, relation_rows, hidden_weights, heads }
    }

    fn random_network(rng: &mut SmallRng) -> Network {
        Network::from_bytes(&random_parts(rng).to_bytes()).unwrap()
    }

    #[test]
    fn an_accumulator_is_the_plain_sum_of_its_rows_even_on_a_crowded_board() {
        let parts = random_parts(&mut SmallRng::seed_from_u64(3));
        let mut evaluator = Evaluator::new(Network::from_bytes(&parts.to_bytes()).unwrap());
        for fen in [
            "r3k2r/p1ppqpb1/bn2pnp1/3PN3/1p2P3/2N2Q1p/PPPBBPPP/R3K2R w",
            "k7/nn6/2qqrrbb/1qnrbnqr/1QNRBNQR/2QQRRBB/6NN/7K b",
        ] {
            let position: Position = fen.parse().unwrap();
            evaluator.evaluate_alone(&position);
            let inputs = evaluator.steps[0].snapshot.without(&Snapshot::EMPTY);
            for (color, found) in
                Color::ALL.into_iter().zip(evaluator.accumulators.chunks(WIDTH / TILE))
            {
                let view = View::new(color, position.king(color), &parts.king_buckets);
                let mut sums = parts.rows[3 * INPUTS * WIDTH..].to_vec();
                inputs.men(|input| {
                    let row = &parts.rows[(view.bucket() * INPUTS + view.row(input)) * WIDTH..];
                    sums.iter_mut().zip(row).for_each(|(sum, weight)| *sum += weight);
                });
                inputs.relations(|input| {
                    let row = &parts.relation_rows[view.row(input) * SEEING..][..SEEING];
                    sums.iter_mut().zip(row).for_each(|(sum, &weight)| *sum += i16::from(weight));
                });
                assert_eq!(bytemuck::cast_slice::<_, i16>(found), sums, "{fen}");
            }
        }
    }

    #[test]
    fn every_weight_comes_back_from_the_file() {
        let mut parts = random_parts(&mut SmallRng::seed_from_u64(4));
        parts.rows.iter_mut().zip(i16::MIN..=i16::MAX).for_each(|(weight, any)| *weight = any);
        let read = Parts::from_bytes(&parts.to_bytes()).unwrap();
        assert!(read.rows == parts.rows && read.relation_rows == parts.relation_rows);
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
                            evaluator.push(&position);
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
