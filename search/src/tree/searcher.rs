//! One thread's state during a search, and how it steps from a node to a child and back.

use std::sync::Arc;

use bytemuck::Zeroable;
use cinto_movegen::{Move, Position};

use super::Frame;
use crate::base::{Depth, MAX_PLY, PieceTo, Ply, Settings, Value};
use crate::eval::{
    Corrections, Evaluator, Kernels, MoveCorrections, Network, PlacementCorrections,
};
use crate::ordering::{CONTINUATION_PLIES, Context, Histories, RankingKernels};
use crate::system::{OutOfMemory, Pages};
use crate::tablebases::Tablebases;
use crate::tt::TranspositionTable;

/// The clock and the stop flag are read once in this many nodes.
const POLL_INTERVAL: u64 = 512;
/// The first depth may take this many nodes whatever the limits say, so that the move is sensible.
const GRACE_NODES: u64 = 2048;

/// The network's kernels, and those of move ordering.
pub trait SearchKernels: Kernels + RankingKernels {}

impl<C: Kernels + RankingKernels> SearchKernels for C {}

/// The search is over, so the node has no value.
pub struct Aborted;

pub type Searched = Result<Value, Aborted>;

/// Whoever decides when the search is over.
pub trait Monitor {
    /// Adds nodes and tablebase hits to the totals over all threads.
    fn count(&self, nodes: u64, tablebase_hits: u64);
    /// How many nodes may still be visited, over all threads. Zero once the search is over.
    fn nodes_left(&self) -> u64;
}

/// What is kept between searches, and lent to all the threads of each.
#[derive(Clone)]
pub struct Resources {
    pub tt: Arc<TranspositionTable>,
    /// Of one MiB, for a search that must not depend on the size or content of the other.
    pub scratch_tt: Arc<TranspositionTable>,
    pub corrections: PlacementCorrections,
    pub network: Network,
    pub tablebases: Tablebases,
    pub settings: Settings,
}

impl Resources {
    /// Forgets what earlier searches have left in them.
    pub fn clear(&self) {
        self.tt.clear_part(0, 1);
        self.corrections.clear();
    }
}

#[derive(Zeroable)]
struct Experience {
    histories: Histories,
    corrections: MoveCorrections,
}

/// What a thread keeps from one search to the next.
pub struct Workspace {
    /// One of them. It is read at random, so huge pages save many address translations.
    experience: Pages<Experience>,
    evaluator: Evaluator,
}

impl Workspace {
    pub fn new() -> Result<Self, OutOfMemory> {
        Ok(Self { experience: Pages::zeroed(1)?, evaluator: Evaluator::new(Network::built_in()?) })
    }

    pub fn forget(&mut self) {
        bytemuck::fill_zeroes(&mut self.experience);
    }
}

pub struct Searcher<'a, C> {
    pub cpu: C,
    pub(super) root: &'a Position,
    pub(super) resources: &'a Resources,
    monitor: &'a dyn Monitor,
    /// Contempt: what a draw is worth to the side to move, at even plies and at odd ones.
    pub draws: [Value; 2],
    /// The tablebases are probed with this many men or fewer.
    pub probe_men: usize,
    /// Otherwise they are probed only after a capture or pawn move.
    pub probes_every_node: bool,
    pub(super) tablebase_hits: u64,
    pub(super) tt: &'a TranspositionTable,
    pub(super) histories: &'a mut Histories,
    pub(super) corrections: Corrections<'a>,
    pub(super) evaluator: &'a mut Evaluator,
    pub(super) frames: Vec<Frame>,
    /// The keys of the positions before the current one, from the game and then from the line.
    pub(super) earlier_keys: Vec<u64>,
    pub root_depth: Depth,
    pub selective_depth: Ply,
    /// No null move is tried before this ply, while one is being verified.
    pub(super) null_move_from: Ply,
    pub nodes: u64,
    /// How many of `nodes` the monitor has been told of.
    published_nodes: u64,
    pub(super) next_poll: u64,
}

impl<'a, C: SearchKernels> Searcher<'a, C> {
    /// `earlier_keys` are those of the game's positions that could recur.
    pub fn new(
        cpu: C,
        root: &'a Position,
        earlier_keys: Vec<u64>,
        resources: &'a Resources,
        monitor: &'a dyn Monitor,
        workspace: &'a mut Workspace,
    ) -> Self {
        let Workspace { experience, evaluator } = workspace;
        let Experience { histories, corrections } = &mut experience[0];
        if !evaluator.network().is(&resources.network) {
            *evaluator = Evaluator::new(resources.network.clone());
        }
        evaluator.reset();
        histories.age();
        let mut frames = vec![Frame::default(); MAX_PLY + 2];
        frames[0].reversible_plies = earlier_keys.len();
        Self {
            cpu,
            root,
            resources,
            monitor,
            draws: [Value::DRAW; 2],
            probe_men: 0,
            probes_every_node: false,
            tablebase_hits: 0,
            tt: &resources.tt,
            histories,
            corrections: Corrections::new(&resources.corrections, corrections),
            evaluator,
            frames,
            earlier_keys,
            root_depth: 0,
            selective_depth: 0,
            null_move_from: 0,
            nodes: 0,
            published_nodes: 0,
            next_poll: GRACE_NODES,
        }
    }

    pub fn publish_nodes(&mut self) {
        self.monitor
            .count(self.nodes - self.published_nodes, std::mem::take(&mut self.tablebase_hits));
        self.published_nodes = self.nodes;
    }

    #[cold]
    pub fn poll(&mut self) -> Result<(), Aborted> {
        self.publish_nodes();
        let left = self.monitor.nodes_left();
        self.next_poll = self.nodes + left.min(POLL_INTERVAL);
        if left == 0 { Err(Aborted) } else { Ok(()) }
    }

    /// Counts a node that is none of the tree's, and returns the count.
    pub fn count_node(&mut self) -> Result<u64, Aborted> {
        self.visit::<false>(0)?;
        self.nodes += 1;
        Ok(self.nodes)
    }

    /// Begins a node.
    #[inline(always)]
    pub(super) fn visit<const PV: bool>(&mut self, ply: Ply) -> Result<(), Aborted> {
        if PV {
            self.frames[ply].principal_variation.clear();
            self.selective_depth = self.selective_depth.max(ply);
        }
        if self.nodes >= self.next_poll { self.poll() } else { Ok(()) }
    }

    /// Steps down by a move, which is made on a copy of the node's position. Returning the child
    /// instead would copy it twice.
    #[inline(always)]
    pub(super) fn descend(&mut self, position: &mut Position, ply: Ply, mv: Move) {
        self.nodes += 1;
        self.evaluator.push(position);
        self.earlier_keys.push(position.key());
        self.frames[ply].occupied = position.occupied();
        self.note_move(ply, Some(PieceTo::of(position, mv)));

        position.advance(mv);
        self.tt.prefetch(position.key());
        self.frames[ply + 1].reversible_plies =
            if position.halfmove_clock() == 0 { 0 } else { self.frames[ply].reversible_plies + 1 };
    }

    /// Tells the child which move leads to it, or that a pass does, and forgets the last one's key.
    #[inline(always)]
    pub(super) fn note_move(&mut self, ply: Ply, mv: Option<PieceTo>) {
        let [last, second, third, _] = self.frames[ply].last_moves;
        self.frames[ply + 1].last_moves = [mv, last, second, third];
        self.frames[ply].played_quiet = None;
    }

    /// Steps back up. An aborted search never does, as its state is thrown away.
    #[inline(always)]
    pub(super) fn ascend(&mut self) {
        self.evaluator.pop();
        self.earlier_keys.pop();
    }

    /// Makes the line at `ply` this move and then the child's line.
    #[inline(always)]
    pub(super) fn adopt_line(&mut self, ply: Ply, mv: Move) {
        let (upper, lower) = self.frames.split_at_mut(ply + 1);
        let line = &mut upper[ply].principal_variation;
        line.clear();
        line.push(mv);
        line.extend(lower[0].principal_variation.iter().copied());
    }

    #[inline(always)]
    pub(super) fn context(&self, position: &Position, ply: Ply) -> Context {
        let Frame { last_moves, killer, .. } = self.frames[ply];
        let earlier = CONTINUATION_PLIES.map(|distance| last_moves[distance - 1]);
        Context { killer, ..Context::new(position, earlier) }
    }
}
