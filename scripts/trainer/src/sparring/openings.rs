//! Counting the moves of the positions that many games reach.

use std::collections::HashMap;

use cinto_movegen::{Move, Position};
use cinto_search::sparring::book::{Book, Entry, RATINGS};

use super::games::{MASTERS, RatedGame};

const MOST_BYTES: usize = 300_000;
const MOST_PLIES: usize = 30;
/// A game counts for less by a factor of e with each such distance from its player's rating.
const RATING_SPREAD: f32 = 150.0;
/// Masters are many, and prepare as other people do not. So one of their games counts for only the
/// first, and all of them in one position for at most the second.
const MASTER_WEIGHT: f32 = 0.02;
const MASTERS_AT_MOST: f32 = 10.0;
/// A move needs more than this many games. One that a single person has played may be a mere slip.
const LEAST_GAMES: f32 = 1.0;

#[derive(Clone, Copy, Default)]
struct Tally {
    /// At any rating.
    games: f32,
    /// At each of the book's ratings: other people's games, and the masters'.
    by_rating: [[f32; RATINGS.len()]; 2],
}

pub fn book<'a>(games: impl Iterator<Item = &'a RatedGame>) -> Book {
    let mut positions = HashMap::<u64, Vec<(Move, Tally)>>::new();
    let mut games: Vec<(&RatedGame, Position)> = games.map(|game| (game, game.start)).collect();
    for ply in 0..MOST_PLIES {
        games.retain(|(game, _)| ply < game.moves.len());
        let mut arrivals = HashMap::<u64, f32>::new();
        for (game, position) in &games {
            *arrivals.entry(position.key()).or_default() += weight(game);
        }
        for (game, position) in &mut games {
            let (mv, rating) = (game.moves[ply], game.ratings[position.side_to_move().index()]);
            if let Some(rating) = rating.filter(|_| arrivals[&position.key()] > LEAST_GAMES) {
                count(positions.entry(position.key()).or_default(), mv, game, rating);
            }
            position.advance(mv);
        }
    }
    // The rarest moves go until the rest fit. Each position has one entry for all its others.
    let entries = |least: f32| -> Vec<Entry> {
        positions.iter().flat_map(|(&key, moves)| entries(key, moves, least)).collect()
    };
    let thresholds = std::iter::successors(Some(LEAST_GAMES), |least| Some(least * 1.02));
    let fitting = thresholds.map(entries).find(|it| it.len() * Entry::BYTES < MOST_BYTES);
    Book::new(fitting.expect("at some threshold none is left"))
}

fn weight(game: &RatedGame) -> f32 {
    if game.source == MASTERS { MASTER_WEIGHT } else { 1.0 }
}

fn count(moves: &mut Vec<(Move, Tally)>, mv: Move, game: &RatedGame, rating: u32) {
    let place = moves.iter().position(|(other, _)| *other == mv).unwrap_or_else(|| {
        moves.push((mv, Tally::default()));
        moves.len() - 1
    });
    let Tally { games, by_rating } = &mut moves[place].1;
    *games += weight(game);
    for (sum, anchor) in by_rating[usize::from(game.source == MASTERS)].iter_mut().zip(RATINGS) {
        *sum += weight(game) * (-(anchor.abs_diff(rating) as f32) / RATING_SPREAD).exp();
    }
}

fn entries(key: u64, moves: &[(Move, Tally)], least: f32) -> Vec<Entry> {
    let games = |tallies: &[&Tally]| {
        std::array::from_fn(|index| {
            let masters: f32 = moves.iter().map(|(_, tally)| tally.by_rating[1][index]).sum();
            let share = (MASTERS_AT_MOST / masters).min(1.0);
            tallies.iter().map(|it| it.by_rating[0][index] + share * it.by_rating[1][index]).sum()
        })
    };
    let (common, rare): (Vec<_>, Vec<_>) = moves.iter().partition(|(_, tally)| tally.games > least);
    let rare: Vec<_> = rare.iter().map(|(_, tally)| tally).collect();
    let others =
        (!common.is_empty() && !rare.is_empty()).then(|| Entry::new(key, None, games(&rare)));
    common
        .iter()
        .map(|(mv, tally)| Entry::new(key, Some(*mv), games(&[tally])))
        .chain(others)
        .collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn transpositions_are_counted_together_and_by_rating() {
        let game = |text: &str, rating| {
            let mut position = Position::default();
            let play = |text| position.parse_san(text).inspect(|&mv| position.advance(mv)).unwrap();
            let moves = text.split(' ').map(play).collect();
            RatedGame { start: Position::default(), moves, ratings: [Some(rating); 2], source: 0 }
        };
        let games: Vec<_> = (0..200)
            .flat_map(|_| [game("d4 Nf6 Nf3 g6", 1200), game("Nf3 Nf6 d4 e6", 2000)])
            .collect();
        let (position, ..) = games[0].turns().last().unwrap();
        for (rating, expected) in [(1200, 0.98), (1600, 0.5), (2000, 0.02)] {
            let mut chances = [0.5; 2];
            let moves = [games[0].moves[3], games[1].moves[3]];
            book(games.iter()).blend(&position, &moves, rating, &mut chances);
            assert!((chances[0] - expected).abs() < 0.02, "{rating}: {chances:?}");
        }
    }
}
