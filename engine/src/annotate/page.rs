//! One HTML file that shows the games. They go into it as JSON, which its script sets as text.

use std::fs::File;
use std::io::{BufRead, BufReader, BufWriter, Read, Seek, Write};
use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};
use cinto_movegen::pgn::{Fault, Record};
use serde_json::{Value, json};

use super::fingerprint::{self, Fingerprint, Stock};
use super::output::Destination;
use crate::notes::Quiz;
use crate::page::{self, Module, view};
use crate::report::Report;

/// The page's own scripts. The last starts it.
const MODULES: &[Module] =
    &[("quiz", include_str!("web/quiz.js")), ("main", include_str!("web/main.js"))];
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
        page.write(&page::beginning("Games annotated by Cinto"))?;
        Ok(page)
    }

    fn write(&mut self, text: &str) -> Result<()> {
        self.checksum.update(text.as_bytes());
        Ok(self.content.write_all(text.as_bytes())?)
    }

    fn write_data(&mut self, class: &str, data: &Value) -> Result<()> {
        let data = page::embedded(data);
        self.write(&format!(
            "<script type=\"application/json\" class=\"{class}\">{data}</script>\n"
        ))
    }

    /// A game is apart from its heading, so that the page need read only the one that it shows.
    pub fn add(&mut self, number: usize, game: Result<(&Record, &Quiz), &Fault>) -> Result<()> {
        self.write_data("heading", &view::heading(number, game.map(|(record, _)| record)))?;
        let Ok((record, quiz)) = game else { return Ok(()) };
        let (print, game) =
            (fingerprint::of_game(record), page::embedded(&view::game(record, quiz)));
        self.write(&format!("{GAME}{print:016x}\" id=\"game-{number}\">{game}</script>\n"))
    }

    /// Returns what [`Destination::commit`] does.
    pub fn finish(mut self, report: Option<&Report>) -> Result<Option<PathBuf>> {
        self.write_data("report", &json!(report.map(view::report)))?;
        self.write(&page::end(MODULES))?;
        self.write(&seal(&self.checksum))?;
        let mut content = self.content.into_inner().map_err(|error| error.into_error())?;
        content.rewind()?;
        self.destination.commit(content)
    }
}
