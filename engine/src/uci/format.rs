//! The search's reports as protocol text.

use cinto_movegen::{Move, Variant};
use cinto_search::{Analysis, Bound, Line, Score};

/// The options that decide how things are written.
#[derive(Clone, Copy, Default)]
pub struct Style {
    pub variant: Variant,
    pub show_wdl: bool,
}

pub const NO_MOVE: &str = "bestmove 0000";

impl Style {
    /// One `info` line for each line of play.
    pub fn analysis(self, analysis: &Analysis) -> String {
        let info = |(rank, line)| self.info(analysis, rank, line);
        (1..).zip(&analysis.lines).map(info).collect::<Vec<_>>().join("\n")
    }

    pub fn current_move(self, depth: u32, mv: Move, number: usize) -> String {
        format!("info depth {depth} currmove {} currmovenumber {number}", mv.uci(self.variant))
    }

    pub fn best_move(self, analysis: &Analysis) -> String {
        let Some(best) = analysis.best_move() else { return NO_MOVE.to_owned() };
        let ponder =
            analysis.expected_reply().map(|mv| format!(" ponder {}", mv.uci(self.variant)));
        format!("bestmove {}{}", best.uci(self.variant), ponder.unwrap_or_default())
    }

    fn info(self, analysis: &Analysis, rank: usize, line: &Line) -> String {
        let Analysis { depth, nodes, elapsed, table_fullness, tablebase_hits, .. } = analysis;
        let mut text = format!(
            "info depth {depth} seldepth {} multipv {rank} score {}",
            line.selective_depth,
            score(line.score)
        );
        text += match line.bound {
            Bound::Exact => "",
            Bound::Lower => " lowerbound",
            Bound::Upper => " upperbound",
        };
        if self.show_wdl {
            text += &format!(" wdl {} {} {}", line.wdl.win, line.wdl.draw, line.wdl.loss);
        }
        let speed = u128::from(*nodes) * 1_000_000 / elapsed.as_micros().max(1);
        text += &format!(
            " nodes {nodes} nps {speed} hashfull {table_fullness} tbhits {tablebase_hits} time {}",
            elapsed.as_millis()
        );
        if !line.moves.is_empty() {
            text += " pv";
            text.extend(line.moves.iter().map(|mv| format!(" {}", mv.uci(self.variant))));
        }
        text
    }
}

pub fn score(score: Score) -> String {
    match score {
        Score::Centipawns(centipawns) => format!("cp {centipawns}"),
        Score::Mate(moves) => format!("mate {moves}"),
    }
}
