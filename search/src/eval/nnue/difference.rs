//! The inputs that differ between two positions, and what they do to an accumulator.

use arrayvec::ArrayVec;

use super::features::{Input, RelationList, View};
use super::kernels::{Kernels, WIDE_TILES};
use super::network::Network;
use super::registers::Registers;
use super::snapshot::Snapshot;
use super::tile::{Products, Tile};

/// The inputs that one position has and the other has not.
#[derive(Default)]
struct Inputs {
    men: ArrayVec<Input, 64>,
    relations: RelationList,
}

impl Inputs {
    #[inline(always)]
    fn find(&mut self, cpu: impl Kernels, of: &Snapshot, over: &Snapshot, with_relations: bool) {
        let surplus = of.without(over);
        self.men.clear();
        surplus.men(|input| self.men.push(input));
        if with_relations {
            surplus.list_relations(cpu, &mut self.relations);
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
    pub fn find(
        &mut self,
        cpu: impl Kernels,
        then: &Snapshot,
        now: &Snapshot,
        with_relations: bool,
    ) {
        self.added.find(cpu, now, then, with_relations);
        self.removed.find(cpu, then, now, with_relations);
    }

    /// Writes the new accumulator and its products in one pass: each tile stays in registers until
    /// it has had all its rows. Prefetching the rows gains nothing, as the time goes into moving
    /// them from the second cache to the first.
    #[inline(always)]
    pub fn apply<C: Kernels>(&self, cpu: C, network: &Network, view: View, mut update: Update) {
        let mut first = 0;
        while C::IS_WIDE && first + WIDE_TILES <= network.relations().tiles_per_row {
            self.apply_to::<WIDE_TILES>(cpu, network, view, &mut update, first);
            first += WIDE_TILES;
        }
        for first in first..update.target.len() {
            self.apply_to::<1>(cpu, network, view, &mut update, first);
        }
    }

    /// The same for `N` tiles, of which all see the relations or none does.
    #[inline(always)]
    fn apply_to<const N: usize>(
        &self,
        cpu: impl Kernels,
        network: &Network,
        view: View,
        Update { source, target, products }: &mut Update,
        first: usize,
    ) {
        let Self { added, removed } = self;
        let (men, relations) = (network.men(view), network.relations());
        let mut sums = Registers::<_, N>::load(cpu, &source[first..]);
        for &input in &added.men {
            sums.add(men.tiles_from(view.row(input), first));
        }
        for &input in &removed.men {
            sums.subtract(men.tiles_from(view.row(input), first));
        }
        if first < relations.tiles_per_row {
            let mut byte_sums = sums.begin_bytes();
            for &input in &added.relations {
                byte_sums.add(relations.tiles_from(view.row(input), first));
            }
            for &input in &removed.relations {
                byte_sums.subtract(relations.tiles_from(view.row(input), first));
            }
            sums = byte_sums.end(added.relations.len() as i16 - removed.relations.len() as i16);
        }
        let (target, products) = (&mut target[first..][..N], &mut products[first..][..N]);
        sums.store(target);
        for index in 0..N {
            { target[index] }.multiply_pairs(&mut products[index]);
        }
    }
}

/// An accumulator, and room for the next one and its products.
pub struct Update<'a> {
    pub source: &'a [Tile],
    pub target: &'a mut [Tile],
    pub products: &'a mut [Products],
}
