//! Syzygy tables, read by `shakmaty-syzygy`.

use std::cmp::Ordering;
use std::collections::BTreeMap;
use std::fs::{self, File};
use std::io::{self, Read};
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, PoisonError};

use cinto_movegen::{Color, PieceKind, Position};
use shakmaty::{Board, ByColor, ByRole, CastlingMode, Chess, Position as _, PositionError, Setup};
use shakmaty_syzygy::{Dtz, MaybeRounded, Metric, Syzygy, SyzygyError, Tablebase, Wdl};

use super::files::FewOpenFiles;
use crate::system::open_regular;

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
    files: FewOpenFiles,
    /// Of the files in use.
    names: Arc<[String]>,
    /// By the table's name: the cause, until it is taken.
    failures: Arc<Mutex<BTreeMap<String, Option<io::Error>>>>,
}

impl Tablebases {
    /// The usable tables in some folders, and what is wrong with the others.
    pub fn open(
        folders: impl IntoIterator<Item = impl AsRef<Path>>,
    ) -> (Self, Vec<TablebaseError>) {
        let files = FewOpenFiles::default();
        let mut tables = Tablebase::with_filesystem(Arc::new(files.clone()));
        let (mut names, mut errors) = (Vec::new(), Vec::new());
        for folder in folders {
            let folder = folder.as_ref();
            let paths = list(folder).unwrap_or_else(|cause| {
                errors.push(TablebaseError { path: folder.to_owned(), cause });
                Vec::new()
            });
            for path in paths {
                match add(&mut tables, &path) {
                    Ok(added) => names.extend(
                        path.file_name().filter(|_| added).map(|name| name.display().to_string()),
                    ),
                    Err(cause) => errors.push(TablebaseError { path, cause }),
                }
            }
        }
        (
            Self { tables: Arc::new(tables), files, names: names.into(), failures: Arc::default() },
            errors,
        )
    }

    /// The number of files in use.
    pub fn file_count(&self) -> usize {
        self.names.len()
    }

    /// The most men that any of the tables has.
    pub fn max_men(&self) -> usize {
        self.tables.max_pieces()
    }

    /// How the side to move fares against a draw, were the fifty-move count at zero. With
    /// `fifty_moves`, a win that takes too long for that rule is a draw. `None` without the table.
    pub fn probe(&self, position: &Position, fifty_moves: bool) -> Option<Ordering> {
        Some(match self.wdl(position)? {
            Wdl::CursedWin | Wdl::BlessedLoss if fifty_moves => Ordering::Equal,
            wdl => wdl.signum().cmp(&0),
        })
    }

    /// The tables that have failed when they were probed, each only once.
    pub fn take_failures(&self) -> Vec<TablebaseError> {
        let mut failures = self.failures.lock().unwrap_or_else(PoisonError::into_inner);
        let error = |(name, cause): (&String, &mut Option<io::Error>)| {
            Some(TablebaseError { path: name.into(), cause: cause.take()? })
        };
        failures.iter_mut().filter_map(error).collect()
    }

    pub(super) fn wdl(&self, position: &Position) -> Option<Wdl> {
        self.note_failure(self.tables.probe_wdl_after_zeroing(&convert(position)?))
    }

    pub(super) fn dtz(&self, position: &Position) -> Option<MaybeRounded<Dtz>> {
        self.note_failure(self.tables.probe_dtz(&convert(position)?))
    }

    /// The plies of the tables' own line, until a capture, pawn move or mate.
    pub(super) fn length_of_line(&self, position: &Position) -> Option<i32> {
        let mut position = convert(position)?;
        for plies in 0..=i32::from(u8::MAX) {
            let Some((mv, _)) = self.note_failure(self.tables.best_move(&position))? else {
                return Some(plies);
            };
            if mv.is_zeroing() {
                return Some(plies + 1);
            }
            position.play_unchecked(mv);
        }
        None
    }

    /// Takes the table of this position's men out of use, and notes why.
    pub(super) fn condemn(&self, position: &Position, metric: Metric) {
        let army = |color| -> String {
            let letters = |&kind: &PieceKind| {
                position.pieces(color, kind).into_iter().map(move |_| kind.letter())
            };
            PieceKind::ALL.iter().rev().flat_map(letters).collect()
        };
        for [first, second] in [Color::ALL, [Color::Black, Color::White]] {
            let name = format!("{}v{}.{}", army(first), army(second), extension(metric));
            if self.names.contains(&name) {
                let cause = format!(
                    "it is damaged: its value for {position} contradicts those after the moves"
                );
                let mut failures = self.failures.lock().unwrap_or_else(PoisonError::into_inner);
                failures.entry(name.clone()).or_insert(Some(io::Error::other(cause)));
                drop(failures);
                self.files.shut_out(&name);
            }
        }
    }

    fn note_failure<T>(&self, result: Result<T, SyzygyError>) -> Option<T> {
        if let Err(SyzygyError::ProbeFailed { metric, material, error }) = &result {
            let mut failures = self.failures.lock().unwrap_or_else(PoisonError::into_inner);
            let cause =
                || Some(io::Error::other(error.to_string().lines().next().unwrap_or_default()));
            failures.entry(format!("{material}.{}", extension(*metric))).or_insert_with(cause);
        }
        result.ok()
    }
}

fn extension(metric: Metric) -> &'static str {
    if metric == Metric::Wdl { Chess::TBW.ext } else { Chess::TBZ.ext }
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
