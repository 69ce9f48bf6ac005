//! The commands that are no part of the protocol.

use cinto_files::{is_blank, quoted, unquoted, words};

use super::tidy::{GO_CLAUSES, keyword, number, split_at_keyword};
use super::{Command, Parsed};
use crate::counting::MAX_DEPTH;
use crate::uci::genfens;

/// `None` for a command of the protocol.
pub fn parse(name: &str, rest: &str) -> Option<Parsed<Command>> {
    Some(match name {
        "d" => Ok(Command::Display),
        "eval" => Ok(Command::Eval),
        "help" => Ok(Command::Help),
        "bench" => bench(rest),
        "go" => match perft(words(split_at_keyword(rest, "perft")?.1).next()) {
            // Beside another clause, it is one more bad word in a search.
            Err(_)
                if words(rest)
                    .any(|word| keyword(word, GO_CLAUSES).is_some_and(|name| name != "perft")) =>
            {
                return None;
            }
            parsed => parsed,
        },
        "genfens" => openings(rest).ok_or_else(|| {
            "expected 'genfens COUNT seed NUMBER book FILE|None [plies 0-255]'".to_owned()
        }),
        _ => return None,
    })
}

pub fn perft(word: Option<&str>) -> Parsed<Command> {
    let depth = word.and_then(|word| word.parse().ok()).filter(|&depth| depth <= MAX_DEPTH);
    let given = word.map(|word| format!(", not {}", quoted(word))).unwrap_or_default();
    let refusal = || format!("perft needs a depth from 0 to {MAX_DEPTH}{given}");
    Ok(Command::Perft { depth: depth.ok_or_else(refusal)? })
}

fn bench(rest: &str) -> Parsed<Command> {
    let depth = words(rest).next().map(|word| number("bench", Some(word), u8::MAX.into()));
    Ok(Command::Bench { depth: depth.transpose()?.map(|depth| depth as u32) })
}

fn openings(rest: &str) -> Option<Command> {
    let [count, word, seed] = words(rest).take(3).collect::<Vec<_>>()[..] else { return None };
    keyword(word, "seed")?;
    let (count, seed) = (count.parse().ok()?, seed.parse().ok()?);

    // The file's name keeps its spaces, so what follows it is read from the end.
    let (mut book, mut plies) = (split_at_keyword(rest, "book")?.1.trim_matches(is_blank), None);
    if let Some((before, number)) = split_last_word(book)
        && let Some((name, word)) = split_last_word(before)
        && keyword(word, "plies").is_some()
    {
        (book, plies) = (name, Some(number.parse().ok()?));
    }
    words(book).next()?;
    let book = keyword(book, "none").is_none().then(|| unquoted(book).into());
    Some(Command::Genfens(genfens::Request { count, seed, book, plies }))
}

fn split_last_word(text: &str) -> Option<(&str, &str)> {
    text.rsplit_once(is_blank).map(|(before, last)| (before.trim_end_matches(is_blank), last))
}
