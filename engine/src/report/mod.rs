//! A report on one player's games. It is made from the notes in them, and needs no search.

mod tables;
mod tally;

use std::fmt;

use cinto_files::on_one_line;
use cinto_movegen::Color;
use cinto_movegen::pgn::Record;

use crate::notes::sides_of;
pub use tables::{Row, Table};
use tally::Tally;

/// As text, a row names no more of its positions.
const SHOWN_PLACES: usize = 3;

pub struct Report {
    player: String,
    tally: Tally,
}

impl Report {
    pub fn new(player: &str) -> Self {
        Self { player: player.trim().to_owned(), tally: Tally::default() }
    }

    /// Counts the annotated game with this number, if the player has a side in it.
    pub fn add(&mut self, number: usize, record: &Record) {
        let sides = Color::ALL.into_iter().zip(sides_of(record, Some(&self.player)));
        sides
            .filter(|&(_, is_own)| is_own)
            .for_each(|(side, _)| self.tally.add(number, record, side));
    }

    pub fn title(&self) -> String {
        format!("Report on {}", self.player)
    }

    pub fn tables(&self) -> Vec<Table> {
        tables::all(&self.tally)
    }
}

impl fmt::Display for Report {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        writeln!(f, "{}", on_one_line(&self.title()))?;
        for Table { title, columns, rows } in self.tables() {
            writeln!(f, "\n{title}")?;
            let header = Row::of(columns.iter().map(ToString::to_string).collect());
            let rows: Vec<_> = [header].into_iter().chain(rows).collect();
            let width =
                |column: usize| rows.iter().map(|row| row.cells[column].chars().count()).max();
            let widths: Vec<_> = (0..columns.len()).filter_map(width).collect();
            for Row { cells, places, .. } in &rows {
                let padded =
                    cells.iter().zip(&widths).map(|(cell, width)| format!("  {cell:width$}"));
                let mut shown: Vec<_> =
                    places.iter().take(SHOWN_PLACES).map(ToString::to_string).collect();
                shown.extend((places.len() > SHOWN_PLACES).then(|| "...".to_owned()));
                writeln!(
                    f,
                    "{}",
                    format!("{}  {}", padded.collect::<String>(), shown.join("; ")).trim_end()
                )?;
            }
        }
        Ok(())
    }
}
