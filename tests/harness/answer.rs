//! The rules that every answer to `go` must keep.

use cinto_movegen::{Game, Outcome};

/// An `info` line with a score.
#[derive(Clone, Debug, PartialEq)]
pub struct Info {
    pub depth: u32,
    pub multipv: usize,
    /// Such as `cp 20` or `mate -2`.
    pub score: String,
    pub is_exact: bool,
    pub wdl: Option<[u32; 3]>,
    pub nodes: u64,
    pub tbhits: u64,
    pub pv: Vec<String>,
}

impl Info {
    fn parse(line: &str) -> Option<Self> {
        let words: Vec<&str> = line.split(' ').collect();
        let after = |key| Some(&words[words.iter().position(|word| *word == key)? + 1..]);
        let number = |key| after(key).expect(key)[0].parse::<u64>().expect(line);
        let score = after("score").filter(|_| !line.starts_with("info string"))?[..2].join(" ");
        assert!(number("hashfull") <= 1000 && number("nps") + number("time") < 1 << 40, "{line}");
        let pv: Vec<String> = after("pv").unwrap_or_default().iter().map(|&mv| mv.into()).collect();
        assert!(number("seldepth") >= pv.len() as u64, "{line}");
        Some(Self {
            depth: number("depth") as u32,
            multipv: number("multipv") as usize,
            score,
            is_exact: !line.contains("bound"),
            wdl: after("wdl").map(|words| [0, 1, 2].map(|index| words[index].parse().unwrap())),
            nodes: number("nodes"),
            tbhits: number("tbhits"),
            pv,
        })
    }

    pub fn mate(&self) -> Option<i32> {
        Some(self.score.strip_prefix("mate ")?.parse().unwrap())
    }

    /// A number that orders scores.
    pub fn worth(&self) -> i32 {
        match self.mate() {
            Some(moves) => (if moves > 0 { 100_000 } else { -100_000 }) - moves,
            None => self.score.strip_prefix("cp ").unwrap().parse().unwrap(),
        }
    }

    /// The line is legal, stops at the end of the game, and reaches the mate that it claims.
    fn check(&self, game: &Game) {
        let mut game = game.continuation();
        for (index, text) in self.pv.iter().enumerate() {
            assert!(index == 0 || game.outcome().is_none(), "runs past the end: {self:?}");
            let mv = game.position().parse_uci(text).unwrap_or_else(|_| panic!("{text}: {self:?}"));
            game.play(mv).unwrap();
        }
        if let Some(moves) = self.mate() {
            let plies = if moves > 0 { 2 * moves - 1 } else { -2 * moves };
            assert!(matches!(game.outcome(), Some(Outcome::Checkmate { .. })), "{self:?}");
            assert_eq!(self.pv.len(), plies as usize, "{self:?}");
        }
        assert!(self.wdl.is_none_or(|wdl| wdl.iter().sum::<u32>() == 1000), "{self:?}");
    }
}

#[derive(Debug, PartialEq)]
pub struct Answer {
    /// Each report's lines, from `multipv 1` on.
    pub sets: Vec<Vec<Info>>,
    pub best: String,
    pub ponder: Option<String>,
}

impl Answer {
    /// `lines` end with `bestmove`.
    pub fn check(lines: &[String], game: &Game) -> Self {
        let infos: Vec<Info> = lines.iter().filter_map(|line| Info::parse(line)).collect();
        let sets: Vec<Vec<Info>> =
            infos.chunk_by(|_, next| next.multipv > 1).map(<[Info]>::to_vec).collect();
        assert!(!sets.is_empty(), "no score in {lines:#?}");
        for set in &sets {
            assert_eq!(set.len(), sets[0].len(), "an incomplete set: {set:#?}");
            for (index, info) in set.iter().enumerate() {
                info.check(game);
                assert_eq!((info.multipv, info.depth), (index + 1, set[0].depth), "{set:#?}");
                let is_rival =
                    |other: &Info| other.pv[0] != info.pv[0] && other.worth() >= info.worth();
                assert!(set[..index].iter().all(is_rival), "{set:#?}");
            }
        }

        let (best, ponder) = match lines.last().unwrap().split(' ').collect::<Vec<_>>()[..] {
            ["bestmove", best] => (best.to_owned(), None),
            ["bestmove", best, "ponder", ponder] => (best.to_owned(), Some(ponder.to_owned())),
            _ => panic!("no bestmove in {lines:#?}"),
        };
        let answer = Self { sets, best, ponder };
        let pv = &answer.last().pv;
        assert_eq!(answer.best, pv.first().map_or("0000", String::as_str), "{lines:#?}");
        assert_eq!(answer.ponder.as_ref(), pv.get(1), "{lines:#?}");
        assert_eq!(pv.is_empty(), game.position().legal_moves().is_empty(), "{lines:#?}");
        answer
    }

    pub fn last_set(&self) -> &[Info] {
        self.sets.last().unwrap()
    }

    /// The best line at the end.
    pub fn last(&self) -> &Info {
        &self.last_set()[0]
    }

    /// The move and its score, such as `a1a8 mate 1`.
    pub fn verdict(&self) -> String {
        format!("{} {}", self.best, self.last().score)
    }
}
