//! One HTML file that shows the games. They go into it as JSON, which its script sets as text.

use std::io::Write;

use anyhow::Result;
use cinto_movegen::pgn::{Record, Step, Text};
use cinto_movegen::{Color, Move, Position};
use serde_json::{Value, json};

use super::annotator::Findings;
use super::notes::{eval, is_ours};
use super::output::Destination;
use crate::common::judge::{Review, move_number, san};

pub struct Page(Destination);

impl Page {
    pub fn begin(mut file: Destination) -> Result<Self> {
        file.write_all(
            include_str!("page.html").replace("/* style */", include_str!("page.css")).as_bytes(),
        )?;
        Ok(Self(file))
    }

    pub fn add(&mut self, record: &Record, findings: &Findings) -> Result<()> {
        let tag = |name: &str| {
            record.tag(name).filter(|value| !value.trim_matches(['?', '.', '-']).is_empty())
        };
        let player = |color: Color| {
            json!({
                "name": tag(&color.to_string()).unwrap_or(color.to_string().into()),
                "rating": tag(&format!("{color}Elo")),
                "summary": findings.summaries[color.index()].as_ref().map(ToString::to_string),
            })
        };
        let steps = record.line.walk(record.start).zip(&findings.reviews);
        let game = json!({
            "players": Color::ALL.map(player),
            "event": tag("Event"),
            "date": tag("Date"),
            "result": record.result(),
            "start": record.start.to_string(),
            "comments": their_comments(&record.line.comments),
            "moves": steps.map(|((position, step), review)| describe(&position, step, review.as_ref())).collect::<Vec<_>>(),
        });
        // Without a `<`, no text can end the element.
        let game = game.to_string().replace('<', "\\u003c");
        Ok(writeln!(self.0, "<script type=\"application/json\" class=\"game\">{game}</script>")?)
    }

    pub fn finish(mut self) -> Result<()> {
        write!(self.0, "<script>\n{}</script>\n</body>\n</html>\n", include_str!("page.js"))?;
        self.0.commit()
    }
}

fn describe(position: &Position, step: &Step, review: Option<&Review>) -> Value {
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
    let Some(review) = review else { return described };
    let chance = review.after.chance();
    described["eval"] = json!(eval(&review.after, !us));
    described["white"] = json!(if us == Color::White { 100.0 - chance } else { chance }.round());
    described["glyph"] = json!(review.mark.map(|mark| mark.glyph()));
    described["note"] = json!(review.note());
    if let Some(better) = review.better() {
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
