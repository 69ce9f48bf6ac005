//! Tracking a difference in counts down to the position in which another engine goes wrong.

use std::fmt;

use anyhow::{Context, Result};
use cinto_movegen::{Game, Move, Variant};

use super::peer::{Peer, position_command};
use crate::counting::Counter;

pub struct Difference {
    /// The moves that lead to the position.
    game: Game,
    variant: Variant,
    fault: Fault,
}

enum Fault {
    Moves {
        missing: Vec<Move>,
        extra: Vec<String>,
    },
    /// The counts below are all right when they are asked for one by one.
    Count {
        depth: u32,
        ours: u128,
        theirs: u128,
    },
}

/// The nearest position within `depth` plies in which the engines disagree.
pub fn compare(
    counter: &Counter,
    peer: &mut Peer,
    game: &Game,
    variant: Variant,
    depth: u32,
) -> Result<Option<Difference>> {
    for depth in 1..=depth {
        let mut game = game.clone();
        if let Some(fault) = descend(counter, peer, &mut game, variant, depth)? {
            return Ok(Some(Difference { game, variant, fault }));
        }
    }
    Ok(None)
}

/// Leaves `game` at the fault.
fn descend(
    counter: &Counter,
    peer: &mut Peer,
    game: &mut Game,
    variant: Variant,
    depth: u32,
) -> Result<Option<Fault>> {
    let position = *game.position();
    let division = peer.divide(game, variant, depth).with_context(|| {
        format!("after '{}' and 'go perft {depth}'", position_command(game, variant))
    })?;
    let mut unmatched = Vec::new();
    let total = counter.divide(&position, depth, |mv, count| unmatched.push((mv, count)))?;

    let (mut extra, mut disputed) = (Vec::new(), None);
    for (text, theirs) in division.counts {
        let mv = position.parse_uci(&text).ok();
        match unmatched
            .iter()
            .position(|ours| Some(ours.0) == mv)
            .map(|index| unmatched.remove(index))
        {
            Some((mv, ours)) if ours != theirs => disputed = disputed.or(Some((mv, ours, theirs))),
            Some(_) => {}
            None if mv.is_some() => extra.push(format!("{text} (again)")),
            None => extra.push(text),
        }
    }
    // Some engines do not list a move with nothing below it.
    let missing: Vec<Move> =
        unmatched.iter().filter(|ours| ours.1 > 0).map(|ours| ours.0).collect();
    if !missing.is_empty() || !extra.is_empty() {
        return Ok(Some(Fault::Moves { missing, extra }));
    }

    if let Some((mv, ours, theirs)) = disputed {
        game.play(mv)?;
        let deeper =
            if depth > 1 { descend(counter, peer, game, variant, depth - 1)? } else { None };
        return Ok(deeper.or(Some(Fault::Count { depth: depth - 1, ours, theirs })));
    }
    let wrong_total = total.filter(|&ours| ours != division.total);
    Ok(wrong_total.map(|ours| Fault::Count { depth, ours, theirs: division.total }))
}

impl fmt::Display for Difference {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let list =
            |texts: &[String]| if texts.is_empty() { "(none)".to_owned() } else { texts.join(" ") };
        let written = |moves: &[Move]| {
            list(&moves.iter().map(|mv| mv.uci(self.variant).to_string()).collect::<Vec<_>>())
        };
        writeln!(f, "the engines differ")?;
        writeln!(f, "  start:   {}", self.game.start())?;
        writeln!(f, "  moves:   {}", written(self.game.moves()))?;
        writeln!(f, "  FEN:     {}", self.game.position())?;
        match &self.fault {
            Fault::Moves { missing, extra } => {
                write!(f, "  missing: {}\n  extra:   {}", written(missing), list(extra))
            }
            Fault::Count { depth, ours, theirs } => write!(
                f,
                "  count:   {theirs} instead of {ours} at depth {depth}, although each part is right \
                 when asked for alone; suspect the undoing of moves, a hash table or the sum"
            ),
        }
    }
}
