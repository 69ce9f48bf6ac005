//! Games whose players' ratings are known.

use std::path::{Path, PathBuf};

use anyhow::Result;
use cinto_movegen::pgn::Record;
use cinto_movegen::{Color, Move, Position};

use crate::pgn::{read_folders, read_games};

pub struct RatedGame {
    pub start: Position,
    pub moves: Box<[Move]>,
    /// On the scale of lichess.org.
    pub ratings: [Option<u32>; 2],
    /// The place of its file among the arguments, or [`MASTERS`].
    pub source: usize,
}

pub const MASTERS: usize = usize::MAX;

impl RatedGame {
    pub fn read(path: &Path, source: usize) -> Result<Vec<Self>> {
        let rated = |record: Record| {
            let (moves, ratings) = (record.game().moves().into(), ratings(&record));
            Self { start: record.start, moves, ratings, source }
        };
        Ok(read_games(path)?.into_iter().map(rated).collect())
    }

    /// The games with FIDE ratings in these folders, the weakest first.
    pub fn read_masters(folders: &[PathBuf]) -> Result<Vec<Self>> {
        let mut games = read_folders(folders, |record, moves| {
            // The scales are some 300 apart at 1500, and meet at the top.
            let ratings = ratings(record).map(|fide| fide.map(|fide| 700 + fide * 3 / 4));
            Self { start: record.start, moves, ratings, source: MASTERS }
        })?;
        games.retain(Self::is_rated);
        games.sort_by_key(|game| game.ratings.into_iter().max());
        Ok(games)
    }

    pub fn is_rated(&self) -> bool {
        self.ratings != [None; 2]
    }

    /// Each position, the move that was played there, and the rating of its player.
    pub fn turns(&self) -> impl Iterator<Item = (Position, Move, Option<u32>)> {
        self.moves.iter().scan(self.start, |position, &mv| {
            let before = std::mem::replace(position, position.play_unchecked(mv));
            Some((before, mv, self.ratings[before.side_to_move().index()]))
        })
    }
}

fn ratings(record: &Record) -> [Option<u32>; 2] {
    let rating = |color: Color| record.tag(&format!("{color}Elo"))?.trim().parse().ok();
    Color::ALL.map(|color| rating(color).filter(|rating| (100..4000).contains(rating)))
}
