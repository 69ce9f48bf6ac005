//! Files of positions with their known counts: `FEN ;D1 20 ;D2 400`.

use std::path::Path;

use anyhow::{Context, Result, anyhow, ensure};
use cinto_movegen::Position;

use super::counter::MAX_DEPTH;
use crate::text::{quoted, words};

pub struct Case {
    pub position: Position,
    /// Each depth and its count, shallowest first.
    pub counts: Vec<(u32, u128)>,
}

/// Each line that is not blank or a comment, with its number.
pub fn read(path: &Path) -> Result<Vec<(usize, Result<Case>)>> {
    let bytes = std::fs::read(path).with_context(|| format!("cannot read {}", path.display()))?;
    let text = String::from_utf8_lossy(&bytes).replace("\r\n", "\n");
    let lines = (1..).zip(text.split(['\n', '\r']));
    let has_content =
        |(_, line): &(usize, &str)| words(line).next().is_some_and(|word| !word.starts_with('#'));
    let cases: Vec<_> =
        lines.filter(has_content).map(|(number, line)| (number, case(line))).collect();
    ensure!(!cases.is_empty(), "{} holds no position", path.display());
    Ok(cases)
}

fn case(line: &str) -> Result<Case> {
    let mut parts = line.split(';').map(|part| words(part).collect::<Vec<_>>());
    let mut fen = parts.next().unwrap_or_default();
    // Strict EPD has no semicolon before its first operation.
    let first = fen.iter().skip(4).position(|word| word.starts_with(char::is_alphabetic));
    let first = first.map(|index| fen.split_off(4 + index));
    let position = fen.join(" ").parse().context("bad FEN")?;

    let mut counts = Vec::new();
    for operation in first.into_iter().chain(parts) {
        // Other operations, such as `id`, are none of our business.
        let depth = operation.first().and_then(|name| name.strip_prefix(['D', 'd']));
        if let Some(depth) = depth.filter(|depth| !depth.starts_with(char::is_alphabetic)) {
            let depth = depth.parse().ok().filter(|&depth| depth <= MAX_DEPTH);
            let count = operation[1..].join(" ").parse().ok();
            let refusal = || {
                anyhow!(
                    "{} is not a depth up to {MAX_DEPTH} and a count, like 'D2 400'",
                    quoted(&operation.join(" "))
                )
            };
            counts.push(depth.zip(count).ok_or_else(refusal)?);
        }
    }
    ensure!(!counts.is_empty(), "there is no count, like ';D2 400'");
    counts.sort_unstable();
    Ok(Case { position, counts })
}
