//! One HTML file that shows the games. They go into it as JSON, which its script sets as text.

use std::fs::File;
use std::io::{BufRead, BufReader, BufWriter, Read, Seek, Write};
use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};
use cinto_movegen::pgn::{Record, Step, Text};
use cinto_movegen::{Color, Move, Position};
use cinto_search::Score;
use serde_json::{Value, json};

use super::evals;
use super::fingerprint::{self, Fingerprint, Stock};
use super::notes::{is_ours, mark_in, summary_in};
use super::output::Destination;
use crate::review::{better_move, move_number, note_on, san};

/// How a game's line begins. Its fingerprint follows.
const GAME: &str = "<script type=\"application/json\" class=\"game\" data-fingerprint=\"";

pub struct Page {
    destination: Destination,
    /// Until the end it has no name, so a run that is killed leaves nothing.
    content: BufWriter<File>,
    checksum: crc32fast::Hasher,
}

/// The last line, which shows that nobody has edited those before it.
fn seal(checksum: &crc32fast::Hasher) -> String {
    format!("<!-- Cinto's checksum: {:08x} -->\n", checksum.clone().finalize())
}

/// Refuses a file unless it is Cinto's page for games of the input, and nobody has edited it.
pub fn ensure_earlier_page(path: &Path, input: &[Fingerprint]) -> Result<()> {
    let (mut text, mut line) = (BufReader::new(File::open(path)?), Vec::new());
    let (mut stock, mut checksum, mut is_sealed) =
        (Stock::new(input), crc32fast::Hasher::new(), false);
    while text.by_ref().take(1 << 16).read_until(b'\n', &mut line)? > 0 {
        let digits = line
            .strip_prefix(GAME.as_bytes())
            .and_then(|rest| str::from_utf8(rest.get(..16)?).ok());
        let print = digits.and_then(|digits| Fingerprint::from_str_radix(digits, 16).ok());
        ensure!(
            print.is_none_or(|print| stock.take(print)),
            "it shows a game that the input does not hold"
        );
        is_sealed = line == seal(&checksum).as_bytes();
        checksum.update(&std::mem::take(&mut line));
    }
    ensure!(is_sealed, "it is no page that this version of Cinto wrote, or it has been edited");
    Ok(())
}

impl Page {
    pub fn begin(destination: Destination) -> Result<Self> {
        let file = tempfile::tempfile_in(destination.path.parent().expect("it is resolved"))?;
        let mut page =
            Self { destination, content: BufWriter::new(file), checksum: Default::default() };
        page.write(&include_str!("page.html").replace("/* style */", include_str!("page.css")))?;
        Ok(page)
    }

    fn write(&mut self, text: &str) -> Result<()> {
        self.checksum.update(text.as_bytes());
        Ok(self.content.write_all(text.as_bytes())?)
    }

    /// Shows a game as its notes have it.
    pub fn add(&mut self, record: &Record) -> Result<()> {
        let tag = |name: &str| {
            record.tag(name).filter(|value| !value.trim_matches(['?', '.', '-']).is_empty())
        };
        let summary = |color| {
            record.line.comments.iter().rev().find_map(|comment| summary_in(comment, color))
        };
        let player = |color: Color| {
            json!({
                "name": tag(&color.to_string()).unwrap_or(color.to_string().into()),
                "rating": tag(&format!("{color}Elo")),
                "summary": summary(color).map(|text| text.trim_end_matches('.').to_owned()),
            })
        };
        let steps = record.line.walk(record.start);
        let game = json!({
            "players": Color::ALL.map(player),
            "event": tag("Event"),
            "date": tag("Date"),
            "result": record.result(),
            "start": record.start.to_string(),
            "comments": their_comments(&record.line.comments),
            "moves": steps.map(|(position, step)| describe(&position, step)).collect::<Vec<_>>(),
        });
        // Without a `<`, no text can end the element.
        let game = game.to_string().replace('<', "\\u003c");
        self.write(&format!("{GAME}{:016x}\">{game}</script>\n", fingerprint::of_game(record)))
    }

    /// Returns what [`Destination::commit`] does.
    pub fn finish(mut self) -> Result<Option<PathBuf>> {
        self.write(&format!("<script>\n{}</script>\n</body>\n</html>\n", include_str!("page.js")))?;
        self.write(&seal(&self.checksum))?;
        let mut content = self.content.into_inner().map_err(|error| error.into_error())?;
        content.rewind()?;
        self.destination.commit(content)
    }
}

fn describe(position: &Position, step: &Step) -> Value {
    let us = position.side_to_move();
    // The king's own path, and then any other way to click the move.
    let squares = |mv: Move| [mv.from(), mv.landing(), mv.to()].map(|square| square.index());
    let mut described = json!({
        "number": move_number(position),
        "san": step.san(position),
        "side": us.index(),
        "fen": step.after(position).to_string(),
        "squares": step.mv.map(squares),
        "comments": their_comments(&step.comments),
    });
    let (score, note) = (evals::read(step), note_on(step));
    let mate = step.after(position).is_checkmate().then_some(f32::from(us == Color::White));
    described["eval"] = json!(score.map(evals::text));
    described["white"] =
        json!(mate.or(score.map(Score::winning_chance)).map(|it| (100.0 * it).round()));
    described["glyph"] = json!(note.as_deref().and_then(mark_in).map(|mark| mark.glyph()));
    described["note"] = json!(note);
    if let Some(better) = better_move(step) {
        let legal: Vec<_> = position.legal_moves().into_iter().map(squares).collect();
        described["better"] =
            json!({ "san": san(position, better), "squares": squares(better), "legal": legal });
    }
    described
}

fn their_comments(comments: &[Text]) -> Vec<String> {
    let theirs = comments.iter().filter(|comment| !is_ours(comment));
    theirs.map(|comment| String::from_utf8_lossy(comment).into_owned()).collect()
}
