//! Positions, moves and games as JSON. `web/types.js` describes each shape.

use cinto_movegen::pgn::{Fault, Line, Record, Step, Text};
use cinto_movegen::{Bitboard, Color, Move, Piece, Position, Variant};
use serde_json::{Value, json};

use crate::notes::{self, ON_THE_OPENING, Quiz, evals, mark_in, note_on, on_player, preface};
use crate::report::{Report, Row, Table};
use crate::review::{Review, move_number, san};

/// Leaves out the fields that say nothing, and adds those of `more`.
pub fn joined(mut object: Value, more: Value) -> Value {
    if let (Value::Object(fields), Value::Object(more)) = (&mut object, more) {
        fields.extend(more);
        fields.retain(|_, value| {
            !value.is_null() && value.as_array().is_none_or(|it| !it.is_empty())
        });
    }
    object
}

/// What stands on these squares, as in `e2- e4P`.
fn men(position: &Position, squares: Bitboard) -> String {
    let word = |square| format!("{square}{}", position.piece_at(square).map_or('-', Piece::letter));
    squares.into_iter().map(word).collect::<Vec<_>>().join(" ")
}

fn check(position: &Position) -> Option<String> {
    position.in_check().then(|| position.king(position.side_to_move()).to_string())
}

pub fn side(color: Color) -> &'static str {
    ["white", "black"][color.index()]
}

pub fn position(position: &Position) -> Value {
    json!({
        "fen": position.to_string(),
        "men": men(position, position.occupied()),
        "turn": side(position.side_to_move()),
        "check": check(position),
    })
}

pub fn arrow(mv: Move) -> Value {
    json!({ "from": mv.from().to_string(), "to": mv.landing().to_string() })
}

/// A move, with what it changes on the board.
pub fn play(position: &Position, mv: Move) -> Value {
    let after = position.play_unchecked(mv);
    let changed =
        Bitboard::ALL.into_iter().filter(|&it| position.piece_at(it) != after.piece_at(it));
    let details = json!({
        "uci": mv.uci(Variant::Chess960).to_string(),
        "san": san(position, mv),
        "rook": mv.is_castling().then(|| mv.to().to_string()),
        "promotion": mv.promotion().map(|kind| Piece::new(position.side_to_move(), kind).letter()),
        "changes": men(&after, changed.collect()),
        "check": check(&after),
    });
    joined(arrow(mv), details)
}

pub fn legal_moves(position: &Position) -> Vec<Value> {
    position.legal_moves().into_iter().map(|mv| play(position, mv)).collect()
}

fn tag(record: &Record, name: &str) -> Option<String> {
    record
        .tag(name)
        .filter(|value| !value.trim_matches(['?', '.', '-']).is_empty())
        .map(String::from)
}

pub fn player(record: &Record, color: Color) -> String {
    let name = tag(record, &color.to_string()).unwrap_or(color.to_string());
    tag(record, &format!("{color}Elo")).map_or(name.clone(), |rating| format!("{name} ({rating})"))
}

pub fn title(record: &Record) -> String {
    let [white, black] = Color::ALL.map(|color| player(record, color));
    let result = Some(record.result()).filter(|&result| result != "*").map(String::from);
    let parts =
        [Some(format!("{white} – {black}")), result, tag(record, "Event"), tag(record, "Date")];
    parts.into_iter().flatten().collect::<Vec<_>>().join(", ")
}

/// A game in a list, or why it cannot be shown.
pub fn heading(number: usize, game: Result<&Record, &Fault>) -> Value {
    match game {
        Ok(record) => json!({ "number": number, "title": title(record) }),
        Err(fault) => json!({ "number": number, "title": fault.to_string(), "isSkipped": true }),
    }
}

pub fn game(record: &Record, quiz: &Quiz) -> Value {
    let mut steps = steps(&record.line, record.start);
    let chances =
        evals::all(record).into_iter().map(|it| (100.0 * it.winning_chance()).round() as u8);
    for (&ply, reviews) in quiz {
        steps[ply]["quiz"] = reviews.iter().map(answer).collect();
    }
    json!({
        "players": Color::ALL.map(|color| player(record, color)),
        "summaries": Color::ALL.map(|color| preface(record, &on_player(color))),
        "opening": preface(record, ON_THE_OPENING),
        "start": position(&record.start),
        "comments": comments(&record.line.comments),
        "chances": notes::is_annotated(record).then(|| chances.collect::<Vec<_>>()),
        "steps": steps,
    })
}

fn answer(review: &Review) -> Value {
    let is_wrong = review.better().is_some();
    let reply = review.after.best().map(|mv| format!("{}{}", mv.from(), mv.landing()));
    let fault = json!({ "objection": is_wrong.then(|| review.objection()), "reply": reply.filter(|_| is_wrong) });
    joined(play(&review.position, review.played), fault)
}

pub fn steps(line: &Line, start: Position) -> Vec<Value> {
    let mut steps: Vec<_> = line.walk(start).map(|(position, it)| step(&position, it)).collect();
    if let Some(first) = steps.first_mut().filter(|_| !line.comments.is_empty()) {
        first["preface"] = json!(comments(&line.comments));
    }
    steps
}

fn step(position: &Position, step: &Step) -> Value {
    let null = json!({ "uci": "--", "san": "--", "from": "", "to": "", "changes": "" });
    let note = note_on(step);
    let variations = step.variations.iter().filter(|line| !line.steps.is_empty());
    let details = json!({
        "number": move_number(position),
        "glyphs": (!step.glyphs.is_empty()).then(|| step.glyphs.iter().map(glyph).collect::<String>()),
        "comments": comments(&step.comments),
        "score": evals::read(step).map(evals::text),
        "mark": note.as_deref().and_then(mark_in).map(|mark| mark.name().to_lowercase().replace(" move", "")),
        "note": note,
        "better": notes::better_move(step).map(arrow),
        "arrows": step.command("cal"),
        "variations": variations.map(|line| steps(line, *position)).collect::<Vec<_>>(),
    });
    joined(step.mv.map_or(null, |mv| play(position, mv)), details)
}

fn glyph(&number: &u16) -> String {
    let symbols = [
        "", "!", "?", "!!", "??", "!?", "?!", "□", "", "", " =", "", "", " ∞", " ⩲", " ⩱", " ±",
        " ∓", " +−", " −+",
    ];
    symbols
        .get(usize::from(number))
        .filter(|it| !it.is_empty())
        .map_or(format!(" ${number}"), |&it| it.to_owned())
}

/// What people have written, without the commands that are for programs.
fn comments(comments: &[Text]) -> Vec<String> {
    let bare = |comment: &Text| {
        let mut text = notes::unwrapped(comment);
        while let Some((start, length)) =
            text.find("[%").and_then(|at| Some((at, text[at..].find(']')?)))
        {
            text.replace_range(start..=start + length, "");
        }
        text.trim().to_owned()
    };
    comments.iter().filter(|it| !notes::is_ours(it)).map(bare).filter(|it| !it.is_empty()).collect()
}

pub fn report(report: &Report) -> Value {
    let row = |Row { cells, bar, places }| {
        let places = places
            .iter()
            .map(|it| json!({ "game": it.game, "ply": it.ply, "label": it.to_string() }));
        json!({ "cells": cells, "bar": bar.map(f64::round), "places": places.collect::<Vec<_>>() })
    };
    let table = |Table { title, columns, rows }| json!({ "title": title, "columns": columns, "rows": rows.into_iter().map(row).collect::<Vec<_>>() });
    json!({ "title": report.title(), "tables": report.tables().into_iter().map(table).collect::<Vec<_>>() })
}
