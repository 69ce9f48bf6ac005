//! The options: how each is declared, and what setting it does.

use std::fmt;
use std::ops::RangeInclusive;
use std::path::{Path, PathBuf};
use std::str::FromStr;
use std::sync::Arc;
use std::time::Duration;

use anyhow::{Context, Result, anyhow, bail};
use cinto_files::{quoted, unquoted};
use cinto_movegen::{Game, Move, Variant};
use cinto_search::{Engine, Limits, Network, Sparring};

use super::format::Style;
use super::hash_file;
use super::output::Output;
use crate::counting::Table;
use crate::openings::{Book, Route};

/// How the protocol writes an empty string.
const EMPTY: &str = "<empty>";
/// In effect no limit: what the machine does not have is refused when it is asked for.
const MAX_MEBIBYTES: u32 = 1 << 25;
const DEFAULT_RATING: u32 = 1500;
const DEFAULT_BOOK_DEPTH: u32 = 60;
const RATINGS: [u32; 2] = [*Sparring::RATINGS.start(), *Sparring::RATINGS.end()];

/// Everything that options change.
pub struct Configuration {
    pub engine: Engine,
    pub style: Style,
    pub output: Output,
    pub threads: usize,
    pub perft_table: Option<Arc<Table>>,
    pub hash_file: Option<PathBuf>,
    /// Whether `ucinewgame` leaves the table alone.
    pub keeps_hash: bool,
    /// Gives what has gone wrong with the tablebases since it was last called.
    pub tablebase_faults: Arc<dyn Fn() -> Vec<String> + Send + Sync>,
    uses_book: bool,
    book: Option<Book>,
    opening: Option<Book>,
    /// In plies from the start of the game.
    book_depth: u32,
    limit_strength: bool,
    /// Kept while the limit is off, since clients set the options in any order.
    sparring: Sparring,
}

#[derive(Clone, Copy)]
pub struct UciOption {
    name: &'static str,
    kind: Kind,
}

#[derive(Clone, Copy)]
enum Kind {
    Spin {
        default: u32,
        min: u32,
        max: u32,
        set: fn(&mut Configuration, u32) -> Result<()>,
    },
    /// Zero by default.
    SignedSpin {
        most: i32,
        set: fn(&mut Configuration, i32),
    },
    Check {
        default: bool,
        set: fn(&mut Configuration, bool),
    },
    /// Empty by default.
    String {
        set: fn(&mut Configuration, Option<&str>) -> Result<()>,
    },
    Button {
        press: fn(&mut Configuration) -> Result<()>,
    },
    #[cfg(feature = "tune")]
    Parameter(&'static cinto_search::params::Parameter),
}

const fn spin(
    name: &'static str,
    default: u32,
    [min, max]: [u32; 2],
    set: fn(&mut Configuration, u32) -> Result<()>,
) -> UciOption {
    UciOption { name, kind: Kind::Spin { default, min, max, set } }
}

const fn check(name: &'static str, default: bool, set: fn(&mut Configuration, bool)) -> UciOption {
    UciOption { name, kind: Kind::Check { default, set } }
}

const fn string(
    name: &'static str,
    set: fn(&mut Configuration, Option<&str>) -> Result<()>,
) -> UciOption {
    UciOption { name, kind: Kind::String { set } }
}

const fn button(name: &'static str, press: fn(&mut Configuration) -> Result<()>) -> UciOption {
    UciOption { name, kind: Kind::Button { press } }
}

/// Clients that send every option do so in this order, so the log comes first, and the threads
/// before the table that they clear.
const OPTIONS: &[UciOption] = &[
    string("Debug Log File", |config, path| config.output.set_log(path.map(Path::new))),
    spin("Threads", 1, [1, 1024], |config, threads| {
        config.engine.set_threads(threads as usize)?;
        config.threads = threads as usize;
        Ok(())
    }),
    spin("Hash", Engine::DEFAULT_HASH as u32, [1, MAX_MEBIBYTES], |config, mebibytes| {
        Ok(config.engine.set_hash(mebibytes as usize)?)
    }),
    button("Clear Hash", |config| {
        config.engine.clear();
        Ok(())
    }),
    check("NeverClearHash", false, |config, on| config.keeps_hash = on),
    string("HashFile", |config, path| {
        config.hash_file = path.map(PathBuf::from);
        Ok(())
    }),
    button("SaveHashToFile", |config| {
        hash_file::save(&mut config.engine, config.hash_file.as_deref(), &config.output)
    }),
    button("LoadHashFromFile", |config| {
        hash_file::load(&mut config.engine, config.hash_file.as_deref(), &config.output)
    }),
    // This only tells the client that it may send `go ponder`.
    check("Ponder", false, |_, _| ()),
    spin("MultiPV", 1, [1, 256], |config, lines| {
        config.engine.settings_mut().lines = lines as usize;
        Ok(())
    }),
    spin("Move Overhead", 10, [0, 5000], |config, milliseconds| {
        config.engine.settings_mut().move_overhead = Duration::from_millis(milliseconds.into());
        Ok(())
    }),
    check("UCI_Chess960", false, |config, on| {
        config.style.variant = if on { Variant::Chess960 } else { Variant::Standard };
    }),
    check("UCI_ShowWDL", false, |config, on| config.style.show_wdl = on),
    check("UCI_LimitStrength", false, |config, on| config.limit_strength = on),
    spin("UCI_Elo", DEFAULT_RATING, RATINGS, |config, rating| {
        config.sparring.rating = rating;
        Ok(())
    }),
    check("HumanPace", false, |config, on| config.sparring.human_pace = on),
    spin("Seed", 0, [0, i32::MAX as u32], |config, seed| {
        config.sparring.seed = (seed != 0).then_some(seed.into());
        Ok(())
    }),
    UciOption {
        name: "Contempt",
        kind: Kind::SignedSpin {
            most: 200,
            set: |config, centipawns| config.engine.settings_mut().contempt = centipawns,
        },
    },
    check("OwnBook", false, |config, on| config.uses_book = on),
    string("BookFile", |config, path| {
        // Play goes on without a book, rather than from one that is no longer wanted.
        config.book = None;
        if let Some((book, remarks)) = path.map(|path| Book::open(Path::new(path))).transpose()? {
            for fault in remarks.faults {
                config.output.error(&format!("BookFile: left out: {fault}"));
            }
            remarks.notes.iter().for_each(|note| config.output.note(&format!("BookFile: {note}")));
            config.book = Some(book);
        }
        Ok(())
    }),
    spin("BookDepth", DEFAULT_BOOK_DEPTH, [0, 1000], |config, plies| {
        config.book_depth = plies;
        Ok(())
    }),
    string("Opening", |config, request| {
        let route = request.map(Route::find).transpose()?;
        route.iter().for_each(|route| config.output.note(&format!("Opening: {route}")));
        config.opening = route.map(Book::Route);
        Ok(())
    }),
    string("EvalFile", |config, path| {
        let network = path.map(|path| Network::open(Path::new(path))).transpose()?;
        config.engine.set_network(network.unwrap_or_default());
        Ok(())
    }),
    spin("PerftHash", 0, [0, MAX_MEBIBYTES], |config, mebibytes| {
        // The old table goes first where it can, so that shrinking works with no room for both.
        config.perft_table.take_if(|old| old.mebibytes() > mebibytes as usize);
        config.perft_table =
            Table::new(mebibytes as usize, config.perft_table.as_deref())?.map(Arc::new);
        config.perft_table.iter().for_each(|table| table.occupy());
        Ok(())
    }),
    #[cfg(feature = "syzygy")]
    string("SyzygyPath", set_tablebases),
    #[cfg(feature = "syzygy")]
    spin("SyzygyProbeDepth", 1, [1, 100], |config, depth| {
        config.engine.settings_mut().tablebase_depth = depth;
        Ok(())
    }),
    #[cfg(feature = "syzygy")]
    spin("SyzygyProbeLimit", 7, [0, 7], |config, men| {
        config.engine.settings_mut().tablebase_men = men as usize;
        Ok(())
    }),
    #[cfg(feature = "syzygy")]
    check("Syzygy50MoveRule", true, |config, on| {
        config.engine.settings_mut().tablebase_fifty_moves = on;
    }),
];

/// In the order in which they are declared.
pub fn all() -> impl Iterator<Item = UciOption> {
    let options = OPTIONS.iter().copied();
    #[cfg(feature = "tune")]
    let options = options.chain(
        cinto_search::params::ALL
            .iter()
            .map(|parameter| UciOption { name: parameter.name, kind: Kind::Parameter(parameter) }),
    );
    options
}

#[cfg(feature = "syzygy")]
fn set_tablebases(config: &mut Configuration, path: Option<&str>) -> Result<()> {
    let folders = std::env::split_paths(path.unwrap_or_default());
    let folders = folders.map(|folder| PathBuf::from(unquoted(&folder.to_string_lossy())));
    let folders = folders.filter(|folder| !folder.as_os_str().is_empty());
    let (tables, errors) = cinto_search::Tablebases::open(folders);
    let describe = |error: cinto_search::TablebaseError| {
        format!(
            "SyzygyPath: {} is not used: {}",
            quoted(&error.path.to_string_lossy()),
            error.cause
        )
    };
    errors.into_iter().map(describe).for_each(|fault| config.output.error(&fault));
    if path.is_some() {
        let (files, men) = (tables.file_count(), tables.max_men());
        config.output.note(&format!("found {files} Syzygy files, for up to {men} men"));
    }
    config.engine.set_tablebases(tables.clone());
    config.tablebase_faults =
        Arc::new(move || tables.take_failures().into_iter().map(describe).collect());
    Ok(())
}

impl Configuration {
    pub fn new(output: Output) -> Result<Self> {
        Ok(Self {
            engine: Engine::new()?,
            style: Style::default(),
            output,
            threads: 1,
            perft_table: None,
            hash_file: None,
            keeps_hash: false,
            tablebase_faults: Arc::new(Vec::new),
            uses_book: false,
            book: None,
            opening: None,
            book_depth: DEFAULT_BOOK_DEPTH,
            limit_strength: false,
            sparring: Sparring::new(DEFAULT_RATING),
        })
    }

    /// Analysis gets none.
    pub fn book_move(&self, game: &Game, limits: &Limits) -> Option<Move> {
        let position = game.position();
        let ply = 2 * (u64::from(position.fullmove_number()) - 1)
            + position.side_to_move().index() as u64;
        let is_analysis =
            limits.infinite || limits.mate.is_some() || !limits.search_moves.is_empty();
        let book = self.book.as_ref().filter(|_| self.uses_book && ply < self.book_depth.into());
        self.opening.iter().chain(book).filter(|_| !is_analysis).find_map(|book| {
            let drawn = book.draw(game, self.sparring.seed);
            drawn.inspect_err(|cause| self.output.error(&format!("BookFile: {cause:#}"))).ok()?
        })
    }

    /// On an error, nothing has changed.
    pub fn set(&mut self, name: &str, value: &str) -> Result<()> {
        let option = all().find(|option| option.name.eq_ignore_ascii_case(name));
        let option = option.ok_or_else(|| anyhow!("there is no option {}", quoted(name)))?;
        let setting = || match option.kind {
            Kind::Button { .. } => option.name.to_owned(),
            _ => format!("{} {}", option.name, quoted(value)),
        };
        option.set(self, value).with_context(setting)?;
        self.engine.settings_mut().sparring = self.limit_strength.then_some(self.sparring);
        Ok(())
    }
}

impl UciOption {
    fn set(&self, config: &mut Configuration, value: &str) -> Result<()> {
        match self.kind {
            Kind::Spin { min, max, set, .. } => set(config, number_within(min..=max, value)?)?,
            Kind::SignedSpin { most, set } => set(config, number_within(-most..=most, value)?),
            Kind::Check { set, .. } => match value.to_ascii_lowercase().parse() {
                Ok(on) => set(config, on),
                Err(_) => bail!("neither true nor false"),
            },
            Kind::String { set } => {
                // Windows copies a path in quotes.
                let value = unquoted(value);
                let is_empty = value.is_empty() || value.eq_ignore_ascii_case(EMPTY);
                set(config, (!is_empty).then_some(value))?;
            }
            Kind::Button { press } => press(config)?,
            #[cfg(feature = "tune")]
            Kind::Parameter(parameter) => {
                parameter.set(number_within(parameter.range.clone(), value)?)
            }
        }
        Ok(())
    }
}

fn number_within<T: FromStr + PartialOrd + fmt::Display>(
    range: RangeInclusive<T>,
    text: &str,
) -> Result<T> {
    let number = text.parse().ok().filter(|number| range.contains(number));
    number.ok_or_else(|| anyhow!("not a whole number from {} to {}", range.start(), range.end()))
}

/// The declaration, as `uci` prints it.
impl fmt::Display for UciOption {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "option name {} type ", self.name)?;
        match self.kind {
            Kind::Spin { default, min, max, .. } => {
                write!(f, "spin default {default} min {min} max {max}")
            }
            Kind::SignedSpin { most, .. } => write!(f, "spin default 0 min -{most} max {most}"),
            Kind::Check { default, .. } => write!(f, "check default {default}"),
            Kind::String { .. } => write!(f, "string default {EMPTY}"),
            Kind::Button { .. } => write!(f, "button"),
            #[cfg(feature = "tune")]
            Kind::Parameter(cinto_search::params::Parameter { default, range, .. }) => {
                write!(f, "spin default {default} min {} max {}", range.start(), range.end())
            }
        }
    }
}
