//! Files that are reviewed. A page asks for one game after another to be annotated, so the work
//! stops when it has gone, and goes on when it comes back.

use std::collections::{HashMap, HashSet};
use std::fs;
use std::ops::Range;
use std::path::PathBuf;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::{Arc, Mutex};

use anyhow::{Context, Result, bail, ensure};
use cinto_files::{locked, quoted, read_up_to, write_whole};
use cinto_movegen::Color;
use cinto_movegen::pgn::{self, Reader, Record};
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use super::store::{Id, MAX_MEBIBYTES, Shelf, Store, numbers_in};
use crate::notes::{Annotator, DEFAULT_NODES, Quiz, sides_of};
use crate::page::view;
use crate::practice::players::Players;
use crate::practice::setup::{Start, new_record};
use crate::report::Report;
use crate::review::{Effort, Watch};

const MAX_GAMES: usize = 10_000;
const MAX_THREADS: usize = 4;

#[derive(Serialize, Deserialize)]
struct Label {
    title: String,
    /// Only this player's moves are judged.
    player: Option<String>,
}

/// A file, cut into its games.
struct Index {
    id: Id,
    label: Label,
    text: Vec<u8>,
    games: Vec<Range<usize>>,
    headings: Vec<Value>,
    /// The games that are to be annotated: their numbers from 1, and their plies.
    work: Vec<(usize, usize)>,
}

#[derive(Default)]
pub struct Reviews {
    /// Of the file that was used last.
    index: Mutex<Option<Arc<Index>>>,
    /// It works on one game at a time, and is made when it is first needed.
    annotator: Mutex<Option<Annotator>>,
    /// The review that it works on.
    working: Mutex<Option<(Id, Watch)>>,
}

impl Reviews {
    pub fn list(store: &Store) -> Result<Value> {
        let describe = |id| {
            let title = store.label(Shelf::Reviews, id).map(|label: Label| label.title);
            json!({ "id": id, "title": title.unwrap_or_else(|cause| format!("{cause:#}")) })
        };
        Ok(store.list(Shelf::Reviews).into_iter().map(describe).collect())
    }

    /// The text is PGN, or a FEN.
    pub fn create(store: &Store, text: &[u8], player: Option<String>) -> Result<Id> {
        let line = String::from_utf8_lossy(&text[..text.len().min(1024)]);
        let is_board = |word: &str| {
            word.contains('/') && word.chars().all(|it| "pnbrqkPNBRQK12345678/".contains(it))
        };
        let is_fen = cinto_files::words(&line).next().is_some_and(is_board);
        let fen =
            is_fen.then(|| new_record(Start::Fen(&line))).transpose()?.map(|it| it.to_bytes());
        let (text, player) =
            (fen.as_deref().unwrap_or(text), player.filter(|it| !it.trim().is_empty()));

        let (mut titles, mut faults, mut games_of) =
            (Vec::new(), Vec::new(), HashMap::<_, usize>::new());
        for entry in Reader::new(text) {
            match entry?.game {
                Some(Ok(record)) if sides_of(&record, player.as_deref()).contains(&true) => {
                    titles.push(view::title(&record));
                    let names =
                        Color::ALL.map(|color| record.tag(&color.to_string()).map(String::from));
                    let names: HashSet<_> =
                        names.into_iter().flatten().filter(|it| it != "?").collect();
                    names.into_iter().for_each(|name| *games_of.entry(name).or_default() += 1);
                }
                Some(Err(fault)) => faults.push(fault),
                _ => {}
            }
            ensure!(titles.len() + faults.len() <= MAX_GAMES, "A file may have {MAX_GAMES} games");
        }
        // One name in every game of many is that of the person whose file it is.
        games_of.retain(|_, games| *games == titles.len());
        let player = player.or(games_of
            .keys()
            .next()
            .filter(|_| games_of.len() == 1 && titles.len() > 2)
            .cloned());
        let title = match (&titles[..], faults.first(), &player) {
            ([], Some(fault), _) => bail!("No game can be read: {fault}"),
            ([], None, Some(name)) => bail!("No player's name holds {}", quoted(name)),
            ([], ..) => bail!("That is neither a game in PGN nor a position in FEN"),
            (_, _, _) if is_fen => format!("The position {}", line.trim()),
            ([title], ..) => title.clone(),
            (_, _, Some(name)) => format!("{} games of {name}", titles.len()),
            ([first, ..], ..) => format!("{} games, from {first}", titles.len()),
        };
        store.keep(
            Shelf::Reviews,
            &Label { title: title.chars().take(200).collect(), player },
            text,
        )
    }

    fn index(&self, store: &Store, id: Id) -> Result<Arc<Index>> {
        if let Some(index) = locked(&self.index).clone().filter(|index| index.id == id) {
            return Ok(index);
        }
        let (label, text) =
            (store.label::<Label>(Shelf::Reviews, id)?, store.read(Shelf::Reviews, id)?);
        let (mut games, mut headings, mut work, mut end) = (Vec::new(), Vec::new(), Vec::new(), 0);
        for entry in Reader::new(&text[..]) {
            let entry = entry?;
            end += entry.text.len();
            let Some(game) = entry.game else { continue };
            games.push(end - entry.text.len()..end);
            headings.push(view::heading(games.len(), game.as_ref().map_err(|error| &error.fault)));
            let wanted =
                game.ok().filter(|it| label.sides(it).contains(&true) && !it.line.steps.is_empty());
            work.extend(wanted.map(|record| (games.len(), record.line.steps.len())));
        }
        let index = Arc::new(Index { id, label, text, games, headings, work });
        Ok(Arc::clone(locked(&self.index).insert(index)))
    }

    pub fn headings(&self, store: &Store, id: Id) -> Result<Value> {
        let index = self.index(store, id)?;
        Ok(json!({ "headings": index.headings, "hasReport": index.label.player.is_some() }))
    }

    pub fn progress(&self, store: &Store, id: Id) -> Result<Value> {
        let index = self.index(store, id)?;
        let left = index.left(store);
        let working = locked(&self.working).clone().filter(|(other, _)| *other == id);
        let searched = working.map_or(0, |(_, watch)| watch.moves.load(Relaxed));
        let plies = |games: &[(usize, usize)]| games.iter().map(|&(_, plies)| plies).sum::<usize>();
        Ok(json!({
            "games": index.work.len(),
            "gamesLeft": left.len(),
            "next": left.first().map(|&(number, _)| number),
            "plies": plies(&index.work),
            "pliesLeft": plies(&left).saturating_sub(searched),
        }))
    }

    /// It does not wait for its turn, as a browser has few connections to spare.
    pub fn annotate_next(&self, store: &Store, id: Id, watch: &Watch) -> Result<Value> {
        let index = self.index(store, id)?;
        if let (Ok(mut idle), Some(&(number, _))) =
            (self.annotator.try_lock(), index.left(store).first())
        {
            let new = || Annotator::new(Effort::Nodes(DEFAULT_NODES), MAX_THREADS);
            let annotator = idle.take().map_or_else(new, Ok)?;
            let mut record = index.record(store, number)?;
            let sides = index.label.sides(&record);
            *locked(&self.working) = Some((id, watch.clone()));
            let finished = idle.insert(annotator).annotate(&mut record, sides, watch);
            *locked(&self.working) = None;
            if finished.is_some() {
                fs::create_dir_all(store.results(id))?;
                write_whole(&index.result(store, number), &[&record.to_bytes()])?;
            }
        }
        self.progress(store, id)
    }

    pub fn game(&self, store: &Store, id: Id, number: usize) -> Result<Value> {
        Ok(view::game(&self.index(store, id)?.record(store, number)?, &Quiz::new()))
    }

    /// On the games that have been annotated so far.
    pub fn report(&self, store: &Store, id: Id) -> Result<Value> {
        let index = self.index(store, id)?;
        let mut report =
            Report::new(index.label.player.as_deref().context("A report needs a player's name")?);
        for number in numbers_in(&store.results(id)) {
            report.add(number as usize, &index.record(store, number as usize)?);
        }
        Ok(view::report(&report))
    }

    /// Every game, with its notes if it has them yet.
    pub fn pgn(&self, store: &Store, id: Id) -> Result<Vec<u8>> {
        let index = self.index(store, id)?;
        let mut end = index.text.iter().position(|&byte| byte == b'\n').unwrap_or(0);
        let mut parts = Vec::new();
        for (number, game) in (1..).zip(&index.games) {
            // What stands between the games is the person's too.
            parts.push(index.text[end.min(game.start)..game.start].to_vec());
            parts.push(index.text_of(store, number)?);
            end = game.end;
        }
        parts.push(index.text[end..].to_vec());
        let parts = parts.iter().map(|part| part.trim_ascii()).filter(|part| !part.is_empty());
        Ok(parts.flat_map(|part| [part, b"\n\n"]).flatten().copied().collect())
    }
}

impl Label {
    /// In a game against Cinto, only the person has something to learn.
    fn sides(&self, record: &Record) -> [bool; 2] {
        match (&self.player, Players::of(record)) {
            (None, Some(players)) => Color::ALL.map(|color| players.is_person(color)),
            (player, _) => sides_of(record, player.as_deref()),
        }
    }
}

impl Index {
    fn result(&self, store: &Store, number: usize) -> PathBuf {
        store.results(self.id).join(format!("{number}.pgn"))
    }

    fn left(&self, store: &Store) -> Vec<(usize, usize)> {
        let done = numbers_in(&store.results(self.id));
        self.work
            .iter()
            .copied()
            .filter(|&(number, _)| done.binary_search(&(number as Id)).is_err())
            .collect()
    }

    fn text_of(&self, store: &Store, number: usize) -> Result<Vec<u8>> {
        let (place, result) = (self.games.get(number.wrapping_sub(1)), self.result(store, number));
        let given =
            &self.text[place.with_context(|| format!("There is no game {number}"))?.clone()];
        if result.exists() { read_up_to(&result, MAX_MEBIBYTES) } else { Ok(given.to_vec()) }
    }

    fn record(&self, store: &Store, number: usize) -> Result<Record> {
        let game =
            pgn::read(&self.text_of(store, number)?)?.pop().context("The game's file is empty")?;
        game.map_err(|error| error.fault).with_context(|| format!("Game {number} cannot be read"))
    }
}
