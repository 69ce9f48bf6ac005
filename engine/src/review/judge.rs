//! The searches behind a review.

use std::collections::BTreeSet;
use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicBool, AtomicUsize};
use std::time::Duration;

use anyhow::Result;
use cinto_movegen::{Game, Move, Position};
use cinto_search::Score::{Centipawns, Mate};
use cinto_search::{Engine, Limits, Line, Sparring, Worker};

use super::cause::{Cause, Reason, Win};
use super::first_moves;
use super::kinds::Kind;
use super::marks::{GIVEAWAY, Mark, Opinion, Review, centipawns_lost, loss};
use super::reason::{SMALL_FALL, allowed_win};
use super::variation::Variation;

/// A move that seems to lose this many points is searched again, this many times as long.
const SUSPECT: f32 = 3.5;
const SECOND_LOOK: f32 = 4.0;
/// Most false marks are for fewer points than this, so those are searched once more.
const NARROW: f32 = 7.0;
const THIRD_LOOK: f32 = 6.0;
/// The lines of a marked move are at least this long, unless the game ends.
const LEAST_PLIES: usize = 10;
/// A best move is praised if fewer people than this find it, and any other loses this many points.
const RARE: f32 = 0.2;
const NEEDED: f32 = 10.0;
/// When every move is tried, each gets this share of the effort. One that then seems to lose fewer
/// points than the second gets more.
const GLANCE: f32 = 0.04;
const HOPELESS: f32 = 10.0;

/// How long each position is searched at first.
#[derive(Clone, Copy)]
pub enum Effort {
    Nodes(u64),
    Time(Duration),
}

/// Lets another thread follow the work, and end it. What comes of ended work is worthless.
#[derive(Clone, Default)]
pub struct Watch {
    pub stop: Arc<AtomicBool>,
    /// The moves that have been searched.
    pub moves: Arc<AtomicUsize>,
}

pub struct Judge {
    pub worker: Worker,
    pub watch: Watch,
    effort: Effort,
}

impl Judge {
    pub fn new(effort: Effort) -> Result<Self> {
        Ok(Self {
            worker: Worker::built_in(Engine::DEFAULT_HASH)?,
            watch: Watch::default(),
            effort,
        })
    }

    /// Reviews moves that follow each other from the game's position.
    pub fn review(&mut self, game: &Game, moves: &[Move]) -> Vec<Review> {
        let (opinions, mut position) = (self.opinions(game, moves, |_| true), *game.position());
        let review = |(&played, pair): (&Move, &[Opinion])| {
            let review = Review::new(position, played, pair[0].clone(), pair[1].clone());
            position.advance(played);
            self.judged(review)
        };
        moves.iter().zip(opinions.windows(2)).map(review).collect()
    }

    /// Of the game's position, and after each move. With a number of nodes, they depend on nothing else.
    pub fn opinions(
        &mut self,
        game: &Game,
        moves: &[Move],
        is_judged: impl Fn(&Position) -> bool,
    ) -> Vec<Opinion> {
        let mut games = vec![game.clone()];
        for &mv in moves {
            games.push(child(&games[games.len() - 1], mv));
        }
        // Going backwards, each search finds in the table what the later ones have learnt.
        self.worker.clear();
        let mut opinions = vec![self.opinion(&games[moves.len()], 1.0, Vec::new())];
        let mut is_deep = false;
        for (&played, games) in moves.iter().zip(games.windows(2)).rev() {
            let (position, after) = (games[0].position(), opinions.last_mut().expect("it has one"));
            let mut before = self.opinion(&games[0], 1.0, Vec::new());
            let is_suspect = is_judged(position) && is_suspect(position, played, &before, after);
            if is_suspect {
                if !is_deep {
                    *after = self.opinion(&games[1], SECOND_LOOK, Vec::new());
                }
                before = self.opinion(&games[0], SECOND_LOOK, Vec::new());
                match (before.score, after.score) {
                    (Mate(1..), Centipawns(_)) => self.test_defence(&games[1], after),
                    (Centipawns(_), Mate(1..)) => self.test_defence(&games[0], &mut before),
                    _ => {}
                }
            }
            is_deep = is_suspect;
            opinions.push(before);
            self.watch.moves.fetch_add(1, Relaxed);
        }
        opinions.reverse();
        for ply in doubtful(moves, opinions.clone(), |ply| is_judged(games[ply].position())) {
            opinions[ply] = self.opinion(&games[ply], THIRD_LOOK, Vec::new());
        }
        reconcile(moves, &mut opinions);
        opinions
    }

    /// A search sees its own long mates sooner than the opponent's. So before a move is blamed for
    /// losing or allowing one, the best defence is tried from the other side.
    fn test_defence(&mut self, game: &Game, opinion: &mut Opinion) {
        let Some(defence) = opinion.best() else { return };
        let attack = self.opinion(&child(game, defence), SECOND_LOOK, Vec::new());
        if let Mate(1..) = attack.score {
            *opinion = attack.after(defence);
        }
    }

    /// Gives a review its mark and its reason.
    pub fn judged(&mut self, mut review: Review) -> Review {
        if Mark::between(review.before.score, review.after.score).is_some() {
            self.lengthen(review.position, &mut review.before);
            self.lengthen(review.position.play_unchecked(review.played), &mut review.after);
        }
        find_fault(&mut review);
        let mut review = self.with_recapture(&review).unwrap_or(review);
        if review.mark.is_some() && review.reason.as_ref().is_none_or(Reason::is_slight) {
            review.reason = self.initiative(&review).or(review.reason);
        }
        let punishment = review.reason.as_ref().and_then(Reason::punishment);
        let was_threatened = punishment.is_some_and(|win| self.was_threatened(&review, win));
        review.reason.iter_mut().for_each(|reason| reason.was_threatened = was_threatened);
        review
    }

    /// The search may see that taking back fails, and not try it. A person wants to know why, so
    /// that line is shown instead, if it has a tactic and the search's has none.
    fn with_recapture(&mut self, review: &Review) -> Option<Review> {
        let is_unexplained = review.reason.as_ref()?.punishment()?.is_plain();
        let &[reply, answer, ..] = &review.after.line[..] else { return None };
        let position = review.position.play_unchecked(review.played).play_unchecked(reply);
        let takes_back = |mv: &Move| mv.to() == reply.to();
        let recaptures: Vec<_> = position.noisy_moves().into_iter().filter(takes_back).collect();
        if !is_unexplained || recaptures.is_empty() || takes_back(&answer) {
            return None;
        }
        let mut other = review.clone();
        other.after.line = self.opinion(&Game::new(position), 0.5, recaptures).after(reply).line;
        find_fault(&mut other);
        (!other.reason.as_ref()?.punishment()?.is_plain()).then_some(other)
    }

    /// A threat that the reply or the better move makes, and that the other line does without.
    fn initiative(&mut self, review: &Review) -> Option<Reason> {
        let (played, better) = (review.played_line(), review.better_line());
        let mut threat = |line: &Variation, other: &Variation, ply: usize| {
            let passed = first_moves::pass_after(line, other, ply)?;
            let free = self.opinion(&Game::new(passed), 0.1, Vec::new());
            let win = Win::of(&Variation::new(&passed, free.line), free.score, 100)?;
            // Only a mate outweighs a reason that has been found.
            let matters = win.mate.is_some()
                || review.reason.is_none()
                    && first_moves::is_telling(
                        &win,
                        &played,
                        ply == 0,
                        review.fall() <= SMALL_FALL,
                    );
            (matters && first_moves::is_made_by(&win, line, ply)).then_some(win)
        };
        let worth = |win: &Win| (win.mate.is_some(), win.gain);
        match (threat(&played, &better, 1), threat(&better, &played, 0)) {
            (Some(theirs), ours) if ours.as_ref().map(worth) <= Some(worth(&theirs)) => {
                Some(Reason::allowed(Cause::Threat(theirs)))
            }
            (_, ours) => ours.map(Cause::Threat).map(Reason::missed),
        }
    }

    /// A search's line may end before its point has been made.
    fn lengthen(&mut self, start: Position, opinion: &mut Opinion) {
        let mut game = opinion.line.iter().fold(Game::new(start), |game, &mv| child(&game, mv));
        while game.moves().len() < LEAST_PLIES && game.outcome().is_none() && game.occurrences() < 2
        {
            let more = self.opinion(&game, 0.1, Vec::new()).line;
            opinion.line.extend(&more);
            game = more.into_iter().fold(game, |game, mv| child(&game, mv));
        }
    }

    /// Whether the reply would have won as much if the mover had passed.
    fn was_threatened(&mut self, review: &Review, win: &Win) -> bool {
        let (reply, moved) = (win.line.moves[0], review.played.to());
        let passed = review.position.pass().filter(|it| it.is_legal(reply) && reply.to() != moved);
        passed.filter(|_| !win.is_plain() || win.line.moves.len() <= 3).is_some_and(|passed| {
            let free = self.opinion(&Game::new(passed), 0.25, vec![reply]);
            let line = Variation::new(&passed, free.line.iter().copied());
            let same = Win::of(&line, free.score, (win.gain - 100).max(100));
            same.is_some_and(|same| same.kind() == win.kind())
                && free.chance() > review.after.chance() - SUSPECT
        })
    }

    /// Adds how many people would find the best move, and praises a rare one that was needed.
    pub fn ask_people(&mut self, review: &mut Review, game: &Game, rating: u32) {
        let is_wanted = |&best: &Move| best == review.played || review.better().is_some();
        let Some(best) = review.before.best().filter(is_wanted) else { return };
        let Some(choices) = Sparring::new(rating).choices(&mut self.worker, game) else { return };
        let share = choices.chance(best, rating);
        review.findable = Some((rating, share));
        if best == review.played && share < RARE {
            let others = game.position().legal_moves().into_iter().filter(|&mv| mv != best);
            let next_best = self.opinion(game, 1.0, others.collect());
            review.mark =
                (review.before.chance() - next_best.chance() >= NEEDED).then_some(Mark::Good);
        }
    }

    /// A quick review of every legal move, for a quiz that has no engine at hand.
    pub fn review_all(&mut self, game: &Game, best: Move) -> Vec<Review> {
        self.worker.clear();
        let before = self.opinion(&child(game, best), 1.0, Vec::new()).after(best);
        let review = |mv| {
            let mut after = self.opinion(&child(game, mv), GLANCE, Vec::new());
            if loss(before.score, after.score) < HOPELESS && mv != best {
                after = self.opinion(&child(game, mv), 0.5, Vec::new());
            }
            let mut review = Review::new(*game.position(), mv, before.clone(), after);
            find_fault(&mut review);
            review
        };
        game.position().legal_moves().into_iter().map(review).collect()
    }

    /// With this many times the usual effort. Among these moves, or else among all.
    pub fn opinion(&mut self, game: &Game, times: f32, moves: Vec<Move>) -> Opinion {
        let mut limits = match self.effort {
            Effort::Nodes(nodes) => Limits::nodes((nodes as f64 * f64::from(times)).ceil() as u64),
            Effort::Time(time) => {
                let time = Duration::try_from_secs_f32(time.as_secs_f32() * times);
                Limits::move_time(time.unwrap_or(Duration::MAX))
            }
        };
        limits.search_moves = moves;
        let mut analysis = self.worker.search_until(game, limits, Arc::clone(&self.watch.stop));
        let Line { moves, score, wdl, .. } = analysis.lines.swap_remove(0);
        // A draw that either side could claim is one, even if the players go on.
        let is_drawn = game.outcome().is_some_and(|outcome| outcome.winner().is_none());
        let score = if is_drawn { Centipawns(0) } else { score };
        Opinion { score, line: moves, is_certain_draw: is_drawn || wdl.draw == 1000 }
    }
}

/// Lets each position's opinion follow the next one's, where the move between them was the best or
/// has turned out better. A score then falls only at a move that had a better alternative.
pub fn reconcile(moves: &[Move], opinions: &mut [Opinion]) {
    for (ply, &played) in moves.iter().enumerate().rev() {
        let (later, own) = (opinions[ply + 1].after(played), &mut opinions[ply]);
        let is_claimable = own.is_certain_draw && !later.is_certain_draw;
        // An estimate does not undo a mate that has been found.
        let is_proved = matches!((own.score, later.score), (Mate(..=0), Centipawns(_)));
        let is_overruled = own.best() == Some(played) || later.rank() > own.rank();
        if is_overruled && !is_claimable && !is_proved {
            *own = later;
        }
    }
}

/// The plies whose scores decide a narrow mark, last first. A mate is in no doubt.
fn doubtful(
    moves: &[Move],
    mut opinions: Vec<Opinion>,
    is_judged: impl Fn(usize) -> bool,
) -> impl Iterator<Item = usize> {
    reconcile(moves, &mut opinions);
    let mut plies = BTreeSet::new();
    for ply in (0..moves.len()).filter(|&ply| is_judged(ply)) {
        let (before, after) = (&opinions[ply], &opinions[ply + 1]);
        if Mark::between(before.score, after.score).is_some()
            && loss(before.score, after.score) < NARROW
        {
            // The later score comes from where its line parts from the game.
            let shared = after.line.iter().zip(&moves[ply + 1..]).take_while(|(a, b)| a == b);
            plies.extend([ply, ply + 1 + shared.count()]);
        }
    }
    plies.into_iter().rev().filter(move |&ply| matches!(opinions[ply].score, Centipawns(_)))
}

fn is_suspect(position: &Position, played: Move, before: &Opinion, after: &Opinion) -> bool {
    let review = || Review::new(*position, played, before.clone(), after.clone());
    loss(before.score, after.score) >= SUSPECT
        || Mark::between(before.score, after.score).is_some()
        || giveaway(&review()).is_some()
}

fn find_fault(review: &mut Review) {
    if review.before.best().is_some_and(|best| best != review.played) {
        review.mark = Mark::between(review.before.score, review.after.score);
        review.reason = if review.mark.is_some() { Reason::find(review) } else { giveaway(review) };
    }
}

/// In a lopsided game the winning chances hardly move, though a piece is lost to a plain tactic.
fn giveaway(review: &Review) -> Option<Reason> {
    centipawns_lost(review.before.score, review.after.score)
        .filter(|&lost| lost >= GIVEAWAY / 6)?;
    let win = allowed_win(review, GIVEAWAY)
        .filter(|it| !it.is_plain() && it.kind() != Kind::Promotion && it.line.moves.len() <= 4)?;
    let kept = review.better_line().outcome()?.0.min(0);
    let lost = -review.played_line().outcome()?.1;
    (lost + kept >= GIVEAWAY).then(|| Reason::allowed(Cause::Win(win)))
}

fn child(game: &Game, mv: Move) -> Game {
    let mut next = game.clone();
    next.play(mv).expect("the move is legal");
    next
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_reply_that_threatens_mate_takes_the_initiative() {
        let fen = "r4rk1/5ppp/8/8/8/8/2B2PPP/3Q2K1 b";
        let mut review = Review::parse(fen, [("Rab8 Qd3 g6 h3", -200), ("g6 h3 Kg7 Kh2", 0)]);
        review.reason = Judge::new(Effort::Nodes(20_000)).unwrap().initiative(&review);
        let note = review.explanation().unwrap();
        assert!(note.starts_with("It gives away the initiative: Qd3 threatens"), "{note}");
        assert!(note.contains("Qxh7#"), "{note}");
    }

    #[test]
    fn a_mere_attack_is_a_reason_only_if_the_move_walked_into_it() {
        let fen = "r1b1kbnr/1p2pppp/p1p5/q7/3QP3/5N2/PPPB1PPP/RN2K2R b KQkq -";
        let next = "r1b1kbnr/1p2pppp/p1p5/1q6/3QP3/5N2/PPPB1PPP/RN2K2R w KQkq -";
        for (fen, lines, expected) in [
            (fen, [("Qb5 Na3 Qh5 O-O-O", -400), ("Qc7 Nc3 e6 a4", -90)], "the queen on b5"),
            (next, [("b3 c5 Qe3 Nf6", 100), ("a3 e6 h3 Nf6", 220)], ""),
            (next, [("b3 e6 c4 Qb6", 100), ("Na3 Qh5 h3 f6", 220)], "the queen on b5"),
            (next, [("b3 e6 c4 Qb6", 100), ("Na3 Qh5 h3 f6", 400)], ""),
        ] {
            let mut review = Review::parse(fen, lines);
            review.reason = Judge::new(Effort::Nodes(20_000)).unwrap().initiative(&review);
            assert_eq!(review.reason.is_none(), expected.is_empty());
            let note = review.explanation().unwrap_or_default();
            assert!(expected.is_empty() || note.contains(&format!("attacks {expected}")), "{note}");
        }
    }

    #[test]
    fn a_narrow_mark_is_checked_where_its_two_scores_come_from() {
        let mut game = Game::default();
        for _ in 0..3 {
            game.play(game.position().legal_moves()[0]).unwrap();
        }
        let moves = game.moves();
        // Only the second move is the one that the search would play.
        let lines = [vec![], vec![moves[1]], vec![], vec![]];
        for (first, lead, expected) in [
            (Centipawns(0), 40, vec![]),
            (Centipawns(0), 65, vec![2, 0]),
            (Centipawns(0), 200, vec![]),
            (Mate(9), -1200, vec![2]),
        ] {
            let scores = [first, Centipawns(0), Centipawns(-lead), Centipawns(lead)];
            let opinion = |(score, line)| Opinion { score, line, is_certain_draw: false };
            let opinions: Vec<_> = scores.into_iter().zip(lines.clone()).map(opinion).collect();
            assert_eq!(doubtful(moves, opinions.clone(), |_| true).collect::<Vec<_>>(), expected);
            assert_eq!(doubtful(moves, opinions, |ply| ply > 0).count(), 0);
        }
    }

    #[test]
    fn a_mate_that_has_been_found_outweighs_a_later_estimate() {
        let played = Position::default().legal_moves()[0];
        let opinion = |score| Opinion { score, line: vec![played], is_certain_draw: false };
        for (own, expected) in [(Mate(-9), Mate(-9)), (Centipawns(-900), Centipawns(-2000))] {
            let mut opinions = [own, Centipawns(2000)].map(opinion);
            reconcile(&[played], &mut opinions);
            assert_eq!(opinions[0].score, expected);
        }
    }
}
