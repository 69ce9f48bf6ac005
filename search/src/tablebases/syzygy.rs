//! Syzygy tables, read by `shakmaty-syzygy`.

use std::cmp::Ordering;
use std::collections::HashSet;
use std::fs::{self, File};
use std::io::{self, Read};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use cinto_movegen::{Color, Game, Move, Outcome, PieceKind, Position};
use shakmaty::{Board, ByColor, ByRole, CastlingMode, Chess, PositionError, Setup};
use shakmaty_syzygy::{Dtz, Syzygy, Tablebase, Wdl};

use super::Ranking;
use crate::base::Value;
use crate::system::open_regular;

/// While the fifty-move clock is reset before it shows this, one win or loss is as good as another,
/// and the search may choose. Past it, the quickest win or the slowest loss is played.
const COMFORTABLE_CLOCK: i32 = 80;
/// Above any distance to zeroing.
const WIN_RANK: i32 = 1 << 20;

/// A folder or table that cannot be used.
#[derive(Debug, thiserror::Error)]
#[error("{}: {cause}", path.display())]
#[non_exhaustive]
pub struct TablebaseError {
    /// The folder or file.
    pub path: PathBuf,
    /// What is wrong with it.
    pub cause: io::Error,
}

/// A set of Syzygy tables. Cloning shares them. The default has none.
#[derive(Clone, Default)]
pub struct Tablebases {
    tables: Arc<Tablebase<Chess>>,
    files: usize,
}

impl Tablebases {
    /// The usable tables in some folders, and what is wrong with the others.
    pub fn open(
        folders: impl IntoIterator<Item = impl AsRef<Path>>,
    ) -> (Self, Vec<TablebaseError>) {
        let (mut tables, mut files, mut errors) = (Tablebase::new(), 0, Vec::new());
        for folder in folders {
            let folder = folder.as_ref();
            let paths = list(folder).unwrap_or_else(|cause| {
                errors.push(TablebaseError { path: folder.to_owned(), cause });
                Vec::new()
            });
            for path in paths {
                match add(&mut tables, &path) {
                    Ok(added) => files += usize::from(added),
                    Err(cause) => errors.push(TablebaseError { path, cause }),
                }
            }
        }
        (Self { tables: Arc::new(tables), files }, errors)
    }

    /// The number of files in use.
    pub fn file_count(&self) -> usize {
        self.files
    }

    /// The most men that any of the tables has.
    pub fn max_men(&self) -> usize {
        self.tables.max_pieces()
    }

    /// How the side to move fares against a draw, were the fifty-move count at zero. With
    /// `fifty_moves`, a win that takes too long for that rule is a draw. `None` without the table.
    pub fn probe(&self, position: &Position, fifty_moves: bool) -> Option<Ordering> {
        Some(match self.tables.probe_wdl_after_zeroing(&convert(position)?).ok()? {
            Wdl::CursedWin | Wdl::BlessedLoss if fifty_moves => Ordering::Equal,
            wdl => wdl.signum().cmp(&0),
        })
    }

    /// A ranking for each move, unless a table is missing.
    pub(crate) fn rank_moves(
        &self,
        game: &Game,
        moves: &[Move],
        fifty_moves: bool,
    ) -> Option<Vec<Ranking>> {
        let mut seen = HashSet::from([game.position().key()]);
        let has_repeated = !game.repeatable_keys().iter().all(|&key| seen.insert(key));
        let clock = game.position().halfmove_clock() as i32;
        let rank = |&mv| {
            let distance = self.distance_to_zeroing(game, mv)?;
            let clock_at_zeroing = clock + distance.abs();
            let zeroes = game.position().play_unchecked(mv).halfmove_clock() == 0;
            let in_time = clock_at_zeroing <= 100 || zeroes && distance.abs() == 1;
            // After a repetition only the quickest win is sure to make progress.
            let at_leisure =
                clock_at_zeroing <= COMFORTABLE_CLOCK && (distance < 0 || !has_repeated);
            let rank = if at_leisure { WIN_RANK } else { WIN_RANK - distance.abs() };
            let value = if in_time || !fifty_moves { Value::tablebase_win_at(0).0 } else { 0 };
            let sign = distance.signum();
            Some(Ranking { rank: sign * rank, value: Value(sign * value) })
        };
        moves.iter().map(rank).collect()
    }

    /// The plies, with this move, until a capture, pawn move or mate: negative if the mover loses,
    /// zero for a draw, and beyond a hundred if the fifty-move rule spoils the win later.
    fn distance_to_zeroing(&self, game: &Game, mv: Move) -> Option<i32> {
        let mut game = game.continuation();
        game.play(mv).ok()?;
        match game.outcome() {
            Some(Outcome::Checkmate { .. }) => return Some(1),
            Some(Outcome::FiftyMoves) | None => {}
            Some(_) => return Some(0),
        }
        let after = convert(game.position())?;
        let distance = if game.position().halfmove_clock() == 0 {
            Dtz::before_zeroing(-self.tables.probe_wdl_after_zeroing(&after).ok()?)
        } else {
            (-self.tables.probe_dtz(&after).ok()?.ignore_rounding()).add_plies(1)
        };
        Some(distance.0)
    }
}

fn list(folder: &Path) -> io::Result<Vec<PathBuf>> {
    let entries = fs::read_dir(folder)?.map(|entry| Ok(entry?.path()));
    let mut paths = entries.collect::<io::Result<Vec<_>>>()?;
    paths.sort();
    Ok(paths)
}

/// Adds the file if it is named as a table. Tables are opened only when first probed, so what can
/// be checked cheaply is checked here, while there is somebody to tell.
fn add(tables: &mut Tablebase<Chess>, path: &Path) -> io::Result<bool> {
    let is_named = |ext: &str| path.extension().is_some_and(|extension| extension == ext);
    let Some(kind) = [Chess::TBW, Chess::TBZ].into_iter().find(|kind| is_named(kind.ext)) else {
        return Ok(false);
    };
    let mut magic = [0; 4];
    if open_regular(path, File::options().read(true))?.read(&mut magic)? < 4 || magic != kind.magic
    {
        return Err(io::Error::other("not a Syzygy table"));
    }
    tables.add_file(path).map(|()| true)
}

/// `None` if castling is still possible, which the tables do not cover.
fn convert(position: &Position) -> Option<Chess> {
    if position.castling_rooks().any() {
        return None;
    }
    let by_role =
        ByRole::new_with(|role| position.by_kind(PieceKind::ALL[role as usize - 1]).0.into());
    let [white, black] = Color::ALL.map(|color| position.by_color(color).0.into());
    let setup = Setup {
        board: Board::try_from_bitboards(by_role, ByColor { white, black }).ok()?,
        turn: shakmaty::Color::from_white(position.side_to_move() == Color::White),
        ep_square: position.en_passant().map(|square| shakmaty::Square::new(square.index() as u32)),
        ..Setup::empty()
    };
    setup.position(CastlingMode::Standard).or_else(PositionError::ignore_impossible_check).ok()
}
