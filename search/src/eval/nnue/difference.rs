//! The inputs that differ between two positions, and what they do to an accumulator.

use arrayvec::ArrayVec;

use super::features::{Input, MAX_RELATIONS, View};
use super::network::Network;
use super::snapshot::Snapshot;
use super::tile::{ByteSums, Products, Tile};

/// The inputs that one position has and the other has not.
#[derive(Default)]
struct Inputs {
    men: ArrayVec<Input, 64>,
    relations: ArrayVec<Input, MAX_RELATIONS>,
}

impl Inputs {
    #[inline(always)]
    fn find(&mut self, of: &Snapshot, over: &Snapshot, with_relations: bool) {
        let surplus = of.without(over);
        self.men.clear();
        surplus.men(|input| self.men.push(input));
        self.relations.clear();
        if with_relations {
            surplus.relations(|input| self.relations.push(input));
        }
    }
}

/// What turns one position's accumulators into another's. It serves both sides.
#[derive(Default)]
pub struct Difference {
    added: Inputs,
    removed: Inputs,
}

impl Difference {
    #[inline(always)]
    pub fn find(&mut self, then: &Snapshot, now: &Snapshot, with_relations: bool) {
        self.added.find(now, then, with_relations);
        self.removed.find(then, now, with_relations);
    }

    /// Writes the new accumulator to `target`, and its products too, in one pass: each tile stays
    /// in registers until it has had all its rows. Prefetching the rows gains nothing, as the time
    /// goes into moving them from the second cache to the first.
    #[inline(always)]
    pub fn apply(
        &self,
        network: &Network,
        view: View,
        source: &[Tile],
        target: &mut [Tile],
        products: &mut [Products],
    ) {
        let Self { added, removed } = self;
        let surplus = added.relations.len() as i16 - removed.relations.len() as i16;
        let (men, relations) = (network.men(view), network.relations());
        for (index, ((source, target), products)) in
            source.iter().zip(target).zip(products).enumerate()
        {
            let mut tile = *source;
            for &input in &added.men {
                tile.add(men.tile(view.row(input), index));
            }
            for &input in &removed.men {
                tile.subtract(men.tile(view.row(input), index));
            }
            if index < relations.tiles_per_row {
                let mut sums = ByteSums::from(tile);
                for &input in &added.relations {
                    sums.add(relations.tile(view.row(input), index));
                }
                for &input in &removed.relations {
                    sums.subtract(relations.tile(view.row(input), index));
                }
                tile = sums.into_tile(surplus);
            }
            *target = tile;
            tile.multiply_pairs(products);
        }
    }
}
