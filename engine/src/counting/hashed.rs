//! The last four plies with a table. Its reads are started many at a time, so that they overlap.

use cinto_movegen::cpu::InstructionSet;
use cinto_movegen::{Position, dispatch};

use super::table::{Key, Table};

pub const DEPTH: u32 = 4;

/// The count at [`DEPTH`].
pub fn count(table: &Table, position: &Position) -> u128 {
    dispatch!(InstructionSet::chosen(), |_cpu| count_children(table, position))
}

#[inline(always)]
fn count_children(table: &Table, position: &Position) -> u128 {
    let (mut children, mut grandchildren) = (Vec::new(), Vec::new());
    expand(position, DEPTH - 1, &mut children, |key| table.prefetch(key));

    // For each child that the table lacks: its key and its count so far.
    let (mut total, mut open) = (0, Vec::with_capacity(children.len()));
    // For each grandchild that it lacks: its key, and its parent's place in `open`.
    let (mut missing, mut positions) = (Vec::with_capacity(512), Vec::with_capacity(512));
    for (child, key) in &children {
        if let Some(count) = table.probe(*key) {
            total += count;
            continue;
        }
        expand(child, DEPTH - 2, &mut grandchildren, |key| table.prefetch_shallow(key));
        let mut known = 0;
        for (grandchild, key) in &grandchildren {
            if let Some(count) = table.probe_shallow(*key) {
                known += count;
            } else {
                missing.push((*key, open.len()));
                positions.push(*grandchild);
            }
        }
        open.push((*key, known));
    }

    let counts = InstructionSet::chosen().perft_each(position, &positions);
    for ((key, parent), count) in missing.into_iter().zip(counts) {
        table.store_shallow(key, count);
        open[parent].1 += count;
    }
    for (key, count) in open {
        table.store(key, count.into());
        total += u128::from(count);
    }
    total
}

/// Replaces `children` with the position's, each with its key at this depth.
#[inline(always)]
fn expand(
    position: &Position,
    depth: u32,
    children: &mut Vec<(Position, Key)>,
    prefetch: impl Fn(Key),
) {
    let moves = position.legal_moves();
    children.resize(moves.len(), (*position, Key::default()));
    for (&mv, (child, key)) in moves.iter().zip(children) {
        position.play_into(mv, child);
        *key = Key::new(child, depth);
        prefetch(*key);
    }
}
