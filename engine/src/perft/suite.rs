//! Files of positions with their known counts: `FEN ;D1 20 ;D2 400`.

use std::path::Path;

use anyhow::{Context, Result, anyhow, ensure};
use cinto_files::{quoted, text_up_to};
use cinto_movegen::{Position, epd};

use crate::counting::MAX_DEPTH;

const MAX_MEBIBYTES: usize = 64;

pub struct Case {
    pub position: Position,
    /// Each depth and its count, shallowest first.
    pub counts: Vec<(u32, u128)>,
}

pub fn read(path: &Path) -> Result<Vec<u8>> {
    text_up_to(path, MAX_MEBIBYTES)
}

pub fn case(line: &epd::Line) -> Result<Case> {
    let position = line.position().context("bad FEN")?;
    let mut counts = Vec::new();
    for operation in line.operations() {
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
