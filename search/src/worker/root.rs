//! The root: one depth of it, for one line or several, with aspiration windows.

use std::cmp::Reverse;
use std::time::Duration;

use cinto_movegen::Move;

use super::difficulty::Progress;
use super::{Job, analysis};
use crate::base::params::*;
use crate::base::{Bound, Depth, Ply, Report, Reporter, Value, Window};
use crate::tablebases::Ranking;
use crate::tree::{Aborted, SearchKernels, Searched, Searcher};

/// What happens within a depth is reported only once a search has lasted this long.
const LONG_SEARCH: Duration = Duration::from_secs(3);

/// A line of play from the root, with its value.
#[derive(Clone)]
pub struct Variation {
    pub moves: Vec<Move>,
    pub value: Value,
    /// The last value of its first move that was no proof.
    pub estimate: Value,
    pub bound: Bound,
    pub depth: Depth,
    pub selective_depth: Ply,
    pub ranking: Option<Ranking>,
}

impl Variation {
    /// An exact line that nothing has been searched beyond.
    pub fn new(moves: Vec<Move>, value: Value, ranking: Option<Ranking>) -> Self {
        let (depth, selective_depth) = (moves.len() as Depth, moves.len());
        let estimate = if value.is_decisive() { Value::DRAW } else { value };
        Self { moves, value, estimate, bound: Bound::Exact, depth, selective_depth, ranking }
    }
}

struct RootMove {
    /// The last line found for the move.
    variation: Variation,
    /// Its value in the current pass, or minus infinity if another move was better.
    value: Value,
    /// The nodes spent on it, over all depths.
    effort: u64,
}

impl RootMove {
    fn rank(&self) -> Option<i32> {
        self.variation.ranking.map(|ranking| ranking.rank)
    }

    /// Sorts the best first.
    fn standing(&self) -> Reverse<(Option<i32>, Value)> {
        Reverse((self.rank(), self.value))
    }
}

/// The moves at the root, best first.
pub struct Root<'a, C> {
    job: &'a Job,
    pub searcher: Searcher<'a, C>,
    /// Only the thread that leads has one.
    pub reporter: Option<Reporter<'a>>,
    /// The thread's number, or zero if it leads.
    pub helper: i32,
    is_satisfied: bool,
    lead_changes: u32,
    moves: Vec<RootMove>,
    /// What would be concluded if the search ended now.
    pub best: Vec<Variation>,
}

impl<'a, C: SearchKernels> Root<'a, C> {
    /// Orders the job's moves, of which there must be some, and concludes what it can unsearched.
    pub fn new(mut searcher: Searcher<'a, C>, job: &'a Job) -> Self {
        let value = searcher.static_eval(None);
        let root_move = |mv| {
            let &(_, ranking) = job.root_moves.iter().find(|listed| listed.0 == mv)?;
            Some(RootMove { variation: Variation::new(vec![mv], value, ranking), value, effort: 0 })
        };
        let mut moves: Vec<_> =
            searcher.order_root_moves().into_iter().filter_map(root_move).collect();
        moves.sort_by_key(|root_move| Reverse(root_move.rank()));
        let mut root = Self {
            job,
            searcher,
            reporter: None,
            helper: 0,
            is_satisfied: false,
            lead_changes: 0,
            moves,
            best: Vec::new(),
        };
        root.conclude_depth();
        root
    }

    /// MultiPV: finds each line in turn, among the moves that the earlier lines have left.
    pub fn search_depth(&mut self, depth: Depth) -> Result<(), Aborted> {
        self.searcher.root_depth = depth;
        for line in 0..self.job.line_count() {
            self.searcher.selective_depth = 0;
            self.aspire(line, depth)?;
            self.moves[line].variation.depth = depth;
        }
        self.conclude_depth();
        self.reorder();
        if self.has_one_free_choice() {
            self.searcher.remember_root(self.best[0].moves[0], self.best[0].value, depth);
        }
        if self.moves[0].rank().is_some() {
            self.look_for_mates_among_slower_wins(depth)
        } else {
            Ok(())
        }
    }

    /// Only the quickest ways to a tablebase win are searched, so that every move makes progress.
    /// But a mate is as sure as that, and a move that gives a better one joins them.
    fn look_for_mates_among_slower_wins(&mut self, depth: Depth) -> Result<(), Aborted> {
        let alpha = self.moves[0].value.max(Value::tablebase_win_at(0));
        let node = self.searcher.root_node(Window { alpha, beta: Value::INFINITE }, depth);
        for index in self.job.line_count()..self.moves.len() {
            let Variation { ref moves, ranking, .. } = self.moves[index].variation;
            let is_slower_win = ranking.is_some_and(|ranking| ranking.value.is_win())
                && self.moves[index].rank() < self.moves[0].rank();
            let mv = moves[0];
            if is_slower_win
                && let value = self.searcher.search_root_move(&node, mv, 2, alpha)?
                && value > alpha
            {
                self.adopt(&Variation::new(self.searcher.principal_variation(mv), value, None));
                break;
            }
        }
        Ok(())
    }

    /// The moves, best first.
    pub fn moves(&self) -> Vec<Move> {
        self.moves.iter().map(|root_move| root_move.variation.moves[0]).collect()
    }

    /// The value of the best line, if that is a mate and has all its moves.
    pub fn shown_mate(&self) -> Option<Value> {
        let Variation { ref moves, value, .. } = self.best[0];
        (value.plies_to_mate() == Some(moves.len())).then_some(value)
    }

    /// Makes a mate the best line, unless one as short is shown or its move may not be played.
    pub fn adopt_if_shorter(&mut self, mate: &Variation) {
        let known = self.shown_mate().and_then(Value::plies_to_mate);
        // Being mated says nothing of which of several lines is the best.
        if (mate.value.is_win() || self.best.len() == 1)
            && known.is_none_or(|plies| mate.moves.len() < plies)
            && self.moves().contains(&mate.moves[0])
        {
            self.adopt(mate);
        }
    }

    /// Makes a proven line the best.
    pub fn adopt(&mut self, proof: &Variation) {
        let (top_rank, depth) = (self.moves[0].rank(), self.best[0].depth);
        let index = self.moves().iter().position(|&mv| mv == proof.moves[0]).unwrap_or(0);
        self.moves[..=index].rotate_right(1);
        let best = &mut self.moves[0];
        let ranking =
            best.variation.ranking.zip(top_rank).map(|(own, rank)| Ranking { rank, ..own });
        (best.variation, best.value) = (Variation { depth, ranking, ..proof.clone() }, proof.value);
        // In the middle of a depth the other moves have no values, so the lines stay as they are.
        let (line, count) = (best.variation.clone(), self.best.len());
        self.best.retain(|other| other.moves[0] != line.moves[0]);
        self.best.insert(0, line);
        self.best.truncate(count);
    }

    /// Takes over what a table from a file knows of the root, and returns the depth of that.
    pub fn restore(&mut self) -> Option<Depth> {
        let (job, tt) = (self.job, &self.job.resources.tt);
        let entry = tt.probe(job.root.key(), 0).filter(|entry| entry.bound == Bound::Exact)?;
        if !tt.is_restored() || !self.has_one_free_choice() || entry.value.is_decisive() {
            return None;
        }
        let mut position = job.root;
        let moves = (0..entry.depth).map_while(|_| {
            let mv = tt.probe(position.key(), 0)?.best_move?;
            position = position.play(mv).ok()?;
            Some(mv)
        });
        let line = Variation::new(moves.collect(), entry.value, None);
        line.moves.first()?;
        self.best[0].depth = entry.depth.min(job.max_depth);
        self.adopt(&line);
        Some(self.best[0].depth)
    }

    /// Whether the best line is that of the position, and not of some of its moves.
    pub fn has_one_free_choice(&self) -> bool {
        let is_free = self.moves.len() == self.job.root.count_legal_moves();
        is_free && self.job.line_count() == 1 && self.moves[0].rank().is_none()
    }

    fn conclude_depth(&mut self) {
        let lines = &mut self.moves[..self.job.line_count()];
        lines.sort_by_key(RootMove::standing);
        self.best = lines.iter().map(|root_move| root_move.variation.clone()).collect();
    }

    /// Puts the moves that have no line in the order that the histories now suggest.
    fn reorder(&mut self) {
        let order = self.searcher.order_root_moves();
        self.moves[self.job.line_count()..].sort_by_cached_key(|root_move| {
            let place = order.iter().position(|&mv| mv == root_move.variation.moves[0]);
            (root_move.standing(), place)
        });
    }

    /// Aspiration window: a narrow one around the last value cuts off more. It widens until it fits.
    fn aspire(&mut self, line: usize, depth: Depth) -> Result<(), Aborted> {
        let guess = self.moves[line].variation.value;
        // Helpers that fail at other times go other ways, and so fill the table with more that is new.
        let mut width = aspiration_width()
            + aspiration_width_per_helper() * (self.helper % 8)
            + guess.0 * guess.0 / aspiration_width_divisor();
        let within_limits = |value: Value| value.clamp(-Value::INFINITE, Value::INFINITE);
        let mut window = Window::FULL;
        if depth >= aspiration_depth() {
            window =
                Window { alpha: within_limits(guess - width), beta: within_limits(guess + width) };
        }

        let mut shortened = 0;
        loop {
            let pass_depth = (depth - shortened).max(1);
            let value = self.search_root(line, window, pass_depth)?;
            self.moves[line..].sort_by_key(RootMove::standing);
            let bound = window.bound_of(value);
            match bound {
                Bound::Exact => return Ok(()),
                Bound::Upper => {
                    window.beta = window.beta.towards(window.alpha).max(window.alpha + 1);
                    window.alpha = within_limits(value - width);
                    shortened = 0;
                    self.set_satisfied(false);
                }
                Bound::Lower => {
                    window.beta = within_limits(value + width);
                    // Good news is confirmed at a lower depth, which saves time for the next.
                    shortened += Depth::from(!value.is_decisive());
                }
            }
            if self.job.line_count() == 1 {
                let line = Variation { value, bound, depth, ..self.moves[0].variation.clone() };
                self.report_if_long(|job| Report::Progress(analysis(job, &[line])));
            }
            width += (width * aspiration_growth_percent() / 100).clamp(1, Value::INFINITE.0);
        }
    }

    /// One pass over the moves from `first` on that the tablebases rank as high as that one.
    fn search_root(&mut self, first: usize, window: Window, depth: Depth) -> Searched {
        let mut node = self.searcher.root_node(window, depth);
        let rank = self.moves[first].rank();
        let rivals = self.moves[first..].iter().take_while(|other| other.rank() == rank).count();
        self.moves[first..].iter_mut().for_each(|root_move| root_move.value = -Value::INFINITE);

        let (mut best, mut winner) = (-Value::INFINITE, None);
        for (number, index) in (1..).zip(first..first + rivals) {
            let (mv, shown) =
                (self.moves[index].variation.moves[0], self.searcher.root_depth as u32);
            self.report_if_long(|_| Report::CurrentMove {
                depth: shown,
                current: mv,
                number: index + 1,
            });
            let root_move = &mut self.moves[index];
            let nodes_before = self.searcher.nodes;
            let value = self.searcher.search_root_move(&node, mv, number, best)?;
            root_move.effort += self.searcher.nodes - nodes_before;
            best = best.max(value);
            if value <= node.window.alpha {
                continue;
            }

            (root_move.value, winner) = (value, Some(index));
            self.lead_changes += u32::from(first == 0 && index > 0);
            root_move.variation = Variation {
                moves: self.searcher.principal_variation(mv),
                value,
                estimate: if value.is_decisive() { root_move.variation.estimate } else { value },
                bound: node.window.bound_of(value),
                depth,
                selective_depth: self.searcher.selective_depth,
                ranking: root_move.variation.ranking,
            };
            let depth = depth.max(self.best[0].depth);
            self.offer(&Variation { depth, ..self.moves[index].variation.clone() });
            if value >= window.beta {
                break;
            }
            node.window.alpha = value;
        }
        if let Some(winner) = winner {
            let moves = self.moves();
            node.window = window;
            self.searcher.learn_at_root(&node, moves[winner], best, &moves[first..winner]);
        }
        Ok(best)
    }

    /// Reports the conclusion so far, and says whether anybody is listening.
    pub fn report(&mut self) -> bool {
        self.searcher.publish_nodes();
        let progress = || Report::Progress(analysis(self.job, &self.best));
        self.reporter.as_mut().map(|report| report(progress())).is_some()
    }

    fn report_if_long(&mut self, news: impl FnOnce(&Job) -> Report) {
        if let Some(report) = &mut self.reporter
            && self.job.signals.elapsed() >= LONG_SEARCH
        {
            report(news(self.job));
        }
    }

    /// Gives this thread's say in whether the search has thought enough.
    pub fn set_satisfied(&mut self, is_satisfied: bool) {
        self.job.signals.vote(&mut self.is_satisfied, is_satisfied);
    }

    /// What has been found since the last call.
    pub fn take_progress(&mut self) -> Progress {
        let total: u64 = self.moves.iter().map(|root_move| root_move.effort).sum();
        Progress {
            best_move: self.best[0].moves[0],
            value: self.best[0].value,
            effort: self.moves[0].effort as f64 / total.max(1) as f64,
            lead_changes: std::mem::take(&mut self.lead_changes),
        }
    }

    /// Takes a line from an unfinished depth where it is surely no worse than the conclusion.
    /// A loss is not sure until every move has been tried.
    fn offer(&mut self, variation: &Variation) {
        if let [best] = &mut self.best[..]
            && !variation.value.is_loss()
            && (variation.bound == Bound::Exact || variation.moves[0] != best.moves[0])
        {
            best.clone_from(variation);
        }
    }
}
