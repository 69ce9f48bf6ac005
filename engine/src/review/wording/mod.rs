//! A review in plain words.

mod facts;
mod first_moves;

use cinto_movegen::PieceKind::{self, King};
use cinto_movegen::{Color, Move, Position};
use cinto_search::Score;
use cinto_search::exchange::value;

use super::cause::{Cause, NAMED_TACTICS, Prospect, Reason, Win};
use super::kinds::Kind;
use super::marks::{Mark, Review};
use super::tactics::{Man, Tactic, reach};
use super::variation::Variation;

impl Review {
    /// The mark, why it is given, and the better move. `None` where there is nothing to say.
    pub fn note(&self) -> Option<String> {
        let people = self.findable.map(|(rating, share)| match (100.0 * share).round() {
            ..1.0 => format!("fewer than 1% of players rated {rating} would find it"),
            percent => {
                format!("about {:.0}% of players rated {rating} would find it", percent.min(99.0))
            }
        });
        if self.mark == Some(Mark::Good) {
            return Some(format!("{}: {}.", Mark::Good.name(), people?));
        }
        let Some(better) = self.better() else { return self.finish() };
        let people = people.map(|people| format!("; {people}"));
        let sentences = [
            self.mark.map(|mark| format!("{}.", mark.name())),
            self.explanation(),
            Some(format!(
                "Better was {}{}.",
                san(&self.position, better),
                people.unwrap_or_default()
            )),
        ];
        Some(sentences.into_iter().flatten().collect::<Vec<_>>().join(" "))
    }

    /// Names the mate that ends a game, when it is too late for any move to be blamed.
    fn finish(&self) -> Option<String> {
        let is_near = matches!(self.after.score, Score::Mate(1..=2));
        let win = Win::of(&self.replies(), self.after.score, 0).filter(|_| is_near)?;
        Some(format!("The game is past saving. There follows {}.", win.describe(false, None)))
    }

    /// The reason in full, which may give the better move away.
    pub fn explanation(&self) -> Option<String> {
        let Reason { cause, is_missed, was_threatened, also_missed } = self.reason.as_ref()?;
        let (us, verb) =
            (self.position.side_to_move(), if *is_missed { "misses" } else { "allows" });
        let [played, better] = self.lines().map(|line| Variation::new(&self.position, line));
        let own = if *is_missed { &better } else { &played };
        let text = match cause {
            Cause::Win(win) if *is_missed => {
                format!("It misses {}.", win.describe(true, haul(&better, us, true)))
            }
            Cause::Win(win) => self.describe_loss(win, &played),
            Cause::Stalemate(1) if !is_missed => "It gives stalemate.".to_owned(),
            Cause::Stalemate(_) | Cause::PerpetualCheck(_) => {
                let kind = if let Cause::Stalemate(_) = cause {
                    Kind::Stalemate
                } else {
                    Kind::PerpetualCheck
                };
                format!(
                    "It {verb} a draw by {}: {}.",
                    kind.name(),
                    moves(own, usize::from(!is_missed)..own.moves.len())
                )
            }
            Cause::Capture => first_moves::capture(own, *is_missed),
            &Cause::DisplacedKing(plies) => first_moves::displaced_king(own, plies, *is_missed),
            &Cause::Trade { given, had, plies } => {
                first_moves::trade(own, [given, had], plies, *is_missed)
            }
            &Cause::Tempo { is_attacked } => first_moves::tempo(own, is_attacked, *is_missed),
            Cause::Threat(win) => first_moves::threat(own, win, *is_missed),
            Cause::Fact(fact) => facts::describe(fact, us, &played, &better),
            &Cause::Ending { before, after, is_certain } => {
                let name =
                    |it: Prospect| ["lost", "difficult", "drawn", "promising", "won"][it as usize];
                let source = if is_certain { "It" } else { "As far as Cinto can see, it" };
                format!("{source} turns a {} ending into a {} one.", name(before), name(after))
            }
        };
        let threat =
            was_threatened.then_some(" This was coming before the move: an ignored threat.");
        let more = also_missed
            .as_ref()
            .map(|win| format!(" The move also misses {}.", win.headline(true)));
        Some(text + threat.unwrap_or_default() + &more.unwrap_or_default())
    }

    /// What is wrong with the move, for somebody who is still to find a better one.
    pub fn objection(&self) -> String {
        let line = Variation::new(&self.position, self.lines()[0].clone());
        let replies = (line.moves.len() > 1)
            .then(|| format!(", after {}", moves(&line, 1..line.moves.len())));
        match &self.reason {
            Some(Reason { cause: Cause::Win(win), is_missed: true, .. }) => {
                let reply = (line.moves.len() > 1)
                    .then(|| format!(" The reply would be {}.", moves(&line, 1..2)));
                format!("It misses {}.{}", win.headline(true), reply.unwrap_or_default())
            }
            Some(Reason { is_missed: false, .. }) => self.explanation().unwrap_or_default(),
            _ => format!("It takes {}{}.", self.damage(), replies.unwrap_or_default()),
        }
    }

    pub fn damage(&self) -> String {
        let (before, after) = (self.before.chance(), 100.0 - self.after.chance());
        format!("the winning chances from {before:.0}% to {after:.0}%")
    }

    fn describe_loss(&self, win: &Win, played: &Variation) -> String {
        let (us, reply) = (self.position.side_to_move(), win.line.moves[0]);
        let haul = haul(played, us, false);
        let taken = self.position.captured(self.played).filter(|_| reply.to() == self.played.to());
        match (win.kind(), taken, &haul) {
            (Kind::HangingPiece | Kind::LosingExchange, Some(taken), Some(haul))
                if taken != PieceKind::Pawn || win.tactics.is_empty() =>
            {
                format!(
                    "It starts a losing exchange: after {}, {haul}{}.",
                    moves(played, 1..played.moves.len()),
                    win.helpers(1)
                )
            }
            (Kind::HangingPiece, ..) => {
                // After more trades, what is lost in the end may be another piece.
                let is_same = played.trade(us)[0].first() == Some(&win.tactics[0].targets[0].kind);
                format!("It leaves {}.", win.describe(false, haul.filter(|_| is_same)))
            }
            (Kind::Material, _, Some(haul)) => {
                format!(
                    "It costs material: after {}, {haul}.",
                    moves(played, 1..played.moves.len())
                )
            }
            _ => format!("It allows {}.", win.describe(false, haul)),
        }
    }
}

impl Win {
    /// As in "a fork". An exchange that is won is named by its gain.
    pub fn headline(&self, is_for_winner: bool) -> String {
        match (self.kind(), self.mate) {
            (kind, Some(moves)) => format!("a {} in {moves}", kind.name()),
            (Kind::LosingExchange, _) if !is_for_winner => "a losing exchange".to_owned(),
            (Kind::LosingExchange | Kind::Material, _) => "a win of material".to_owned(),
            (Kind::RemovingTheDefender, _) => "a way of removing the defender".to_owned(),
            (kind, _) => format!("a {}", kind.name()),
        }
    }

    /// As in "a fork: Nc7+ attacks the king and the rook on a8, and Black loses a rook".
    pub fn describe(&self, is_for_winner: bool, haul: Option<String>) -> String {
        let line = &self.line;
        let mut text = self.headline(is_for_winner);
        if let Some(length) = self.mate {
            let lead = if length == 1 { ":" } else { ", beginning with" };
            text += &format!("{lead} {}", moves(line, 0..1));
        } else {
            let is_all_said = self.kind() == Kind::HangingPiece && line.moves.len() == 1;
            text += &match self.tactics.first() {
                Some(first) => format!(": {}", describe_tactic(first, line)),
                None => format!(": {}", moves(line, 0..line.moves.len())),
            };
            text.extend(haul.filter(|_| !is_all_said).map(|haul| format!(", and {haul}")));
        }
        text + &self.helpers(usize::from(self.mate.is_none()))
    }

    /// A sentence for each tactic from this one on, without the last full stop.
    fn helpers(&self, first: usize) -> String {
        let sentence = |helper: &Tactic| {
            let article = if helper.kind == Kind::RemovingTheDefender { "" } else { "a " };
            let (name, how) = (helper.kind.name(), describe_tactic(helper, &self.line));
            format!(". The line also uses {article}{name}: {how}")
        };
        self.tactics.iter().take(NAMED_TACTICS).skip(first).map(sentence).collect()
    }
}

fn describe_tactic(Tactic { kind, ply, actor, targets }: &Tactic, line: &Variation) -> String {
    let names: Vec<_> = targets.iter().map(name).collect();
    let (mv, piece) = (line.moves[*ply], name(actor));
    let deed = match (kind, &names[..]) {
        (Kind::HangingPiece, [victim]) => format!("takes {victim}"),
        (Kind::Fork, [one, other]) => format!("attacks {one} and {other}"),
        (Kind::Pin, [front, back]) if actor.square == mv.landing() => {
            format!("pins {front} to {back}")
        }
        (Kind::Pin, [front, back])
            if reach(line.at(ply + 1), mv.landing()).contains(targets[0].square) =>
        {
            format!("attacks {front}, which is pinned to {back}")
        }
        (Kind::Pin, [front, back]) => format!("works because {front} is pinned to {back}"),
        (Kind::Skewer, [front, back]) => format!("drives {front} away from in front of {back}"),
        (Kind::DiscoveredAttack | Kind::DiscoveredCheck, [target]) => {
            format!("opens the line from {piece} to {target}")
        }
        (Kind::TrappedPiece, [prey]) => format!("leaves {prey} no safe square"),
        (Kind::RemovingTheDefender, [guard, ward]) => {
            let how = if targets[0].square == mv.to() { "takes" } else { "draws off" };
            format!("{how} {guard}, which guards {ward}")
        }
        (Kind::Promotion, _) => {
            format!("makes a new {}", mv.promotion().unwrap_or(PieceKind::Queen))
        }
        _ => format!("is the {}", kind.name()),
    };
    let earlier = (*ply > 0).then(|| format!("after {}, ", moves(line, 0..*ply)));
    format!("{}{} {deed}", earlier.unwrap_or_default(), moves(line, *ply..ply + 1))
}

/// As in "White loses a rook for a knight". `None` if the line does not bear that out.
pub fn haul(line: &Variation, side: Color, wins: bool) -> Option<String> {
    let [lost, won] = line.trade(side);
    let [more, less] = if wins { [won, lost] } else { [lost, won] };
    let worth = |men: &[PieceKind]| men.iter().copied().map(value).sum::<i32>();
    let list = |men: &[PieceKind]| {
        let groups = men.chunk_by(|one, next| one == next).map(|like| match like.len() {
            1 => format!("a {}", like[0]),
            count => counted(count as i32, &like[0].to_string()),
        });
        let groups: Vec<_> = groups.collect();
        groups.join(" and ").replacen(" and ", ", ", groups.len().saturating_sub(2))
    };
    let price = if less.is_empty() { String::new() } else { format!(" for {}", list(&less)) };
    let verb = if wins { "wins" } else { "loses" };
    (worth(&more) > worth(&less)).then(|| format!("{side} {verb} {}{price}", list(&more)))
}

fn number(count: i32) -> String {
    let words = ["none", "one", "two", "three", "four", "five"];
    words.get(count as usize).map_or(count.to_string(), |&word| word.to_owned())
}

fn counted(count: i32, noun: &str) -> String {
    match count {
        0 => format!("no {noun}"),
        1 => format!("one {noun}"),
        _ => format!("{} {noun}s", number(count)),
    }
}

fn name(man: &Man) -> String {
    if man.kind == King {
        "the king".to_owned()
    } else {
        format!("the {} on {}", man.kind, man.square)
    }
}

fn moves(line: &Variation, plies: std::ops::Range<usize>) -> String {
    plies.map(|ply| san(line.at(ply), line.moves[ply])).collect::<Vec<_>>().join(" ")
}

/// A legal move in standard notation.
pub fn san(position: &Position, mv: Move) -> String {
    position.san(mv).expect("the move is legal")
}

/// As in "12." for White and "12..." for Black.
pub fn move_number(position: &Position) -> String {
    format!("{}{}", position.fullmove_number(), [".", "..."][position.side_to_move().index()])
}

pub fn numbered(position: &Position, mv: Move) -> String {
    format!("{} {}", move_number(position), san(position, mv))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_cause_is_put_into_words_that_name_its_kind() {
        for (fen, played, better, lead, expected) in [
            (
                "4k3/8/4p3/8/4P3/2N5/8/4K3 w",
                "Nd5 exd5 exd5 Kd7",
                "Kd2 Kd7",
                -200,
                "It leaves a hanging piece: exd5 takes the knight on d5, and White loses a knight for a pawn.",
            ),
            (
                "4k3/8/4pn2/8/8/2N5/6B1/3RK3 b",
                "Nd5 Nxd5 exd5 Bxd5 Ke7 Ke2",
                "Ke7 Ke2",
                -200,
                "It allows a losing exchange: Nxd5 exd5 Bxd5, and Black loses a pawn.",
            ),
            (
                "4k3/8/4p3/3n4/8/8/8/3RK3 w",
                "Rxd5 exd5 Ke2",
                "Ke2 Ke7",
                -200,
                "It starts a losing exchange: after exd5, White loses a rook for a knight.",
            ),
            (
                "r3k3/7p/8/3N4/8/8/7P/4K3 w",
                "h3 Kd7 h4",
                "Nc7 Kd7 Nxa8 h6 h3",
                -200,
                "It misses a fork: Nc7+ attacks the king and the rook on a8, and White wins a rook.",
            ),
            (
                "4k3/pp3p2/8/7n/5P2/8/PP6/2R1K3 w",
                "a3 Nxf4 Rc7 Ne6 Rxb7 a5 a4",
                "f5 Nf6 a3 a6",
                -100,
                "It gives up material: Nxf4 takes the pawn on f4.",
            ),
            (
                "rn1qkb1r/ppp1pppp/5n2/8/3P4/2NQ1N2/PPP3PP/R1B1K2R b KQkq -",
                "Nc6 d5 Nb8 a3 a6",
                "c6 a3 a6 h3 h6",
                0,
                "It loses a tempo: d5 drives the knight on c6 away to b8.",
            ),
            (
                "r1bq1rk1/ppp2ppp/2np1n2/2b1p3/4P3/1BN2N2/PPPP1PPP/R1BQ1RK1 w",
                "Nh4 a6 Nf3 h6",
                "h3 a6 a3 h6",
                0,
                "It loses a tempo: after a6, the knight on h4 does best to go back to f3.",
            ),
            (
                "rnb1k1nr/pppp1ppp/1q6/2b1p3/4P3/P2P1P2/1PP3PP/RNBQKBNR w KQkq -",
                "Ne2 Bf2 Kd2 a6 c4 h6 Kc2 Bc5 h3",
                "Nh3 a6 c3 h6 a4",
                0,
                "It gives up castling: after Ne2 Bf2+ Kd2, White's king has had to move.",
            ),
            (
                "r3k1r1/1b1pnp2/pq3Bpp/2p1P3/8/5N2/PP3PPP/R2Q1RK1 w",
                "Bxe7 Kxe7 h3 a5",
                "h3 a5 a3 a4",
                0,
                "It leads to a poor trade: with Bxe7 Kxe7, White gives the bishop on f6 for the knight on e7.",
            ),
            (
                "6k1/R4ppp/8/8/7q/8/6P1/1Q4K1 w",
                "Qb7 Qe1 Kh2 Qh4 Kg1",
                "Qb8 Qd8",
                0,
                "It allows a draw by perpetual check: Qe1+ Kh2 Qh4+ Kg1.",
            ),
        ] {
            let mut review = Review::parse(fen, [(played, lead), (better, 200)]);
            review.reason = Reason::find(&review);
            assert_eq!(review.explanation().unwrap(), expected);
            assert_eq!(Kind::named_in(expected).len(), 1, "{expected}");
        }
    }
}
