//! Which moves at the root the tables allow, with the fifty-move rule and repetitions in mind.

use cinto_movegen::{Game, Move, Outcome};
use shakmaty_syzygy::{Dtz, MaybeRounded};

use super::{Ranking, Tablebases};
use crate::base::{Ply, Value};

/// While the fifty-move clock is reset before it shows this, one loss is as good as another, and
/// the search may choose. Past it, the slowest is played.
const COMFORTABLE_CLOCK: i32 = 80;
/// Above any distance to zeroing.
const WIN_RANK: i32 = 1 << 20;
/// Keeps a shown win among the tablebase scores.
const LONGEST_SHOWN: i32 = 900;

impl Tablebases {
    /// A ranking for each move, unless a table of results is missing.
    pub(crate) fn rank_moves(
        &self,
        game: &Game,
        moves: &[Move],
        fifty_moves: bool,
    ) -> Option<Vec<Ranking>> {
        self.audit_root(game.position());
        let all = |rank: fn(&Self, &Game, Move, bool) -> Option<Ranking>| {
            moves.iter().map(|&mv| rank(self, game, mv, fifty_moves)).collect::<Option<_>>()
        };
        all(Self::rank_by_distance).or_else(|| all(Self::rank_by_result))
    }

    fn rank_by_distance(&self, game: &Game, mv: Move, fifty_moves: bool) -> Option<Ranking> {
        let distance = self.distance_to_zeroing(game, mv)?;
        let (sign, plies) = (distance.signum(), distance.abs());
        let clock_at_zeroing = game.position().halfmove_clock() as i32 + plies;
        let zeroes = game.position().play_unchecked(mv).halfmove_clock() == 0;
        let in_time = clock_at_zeroing <= 100 || zeroes && plies == 1 || !fifty_moves;
        let at_leisure = sign < 0 && clock_at_zeroing <= COMFORTABLE_CLOCK;
        let rank = if at_leisure { WIN_RANK } else { WIN_RANK - plies };
        let win = Value::tablebase_win_at(plies.min(LONGEST_SHOWN) as Ply);
        let value = Value(if in_time { sign * win.0 } else { 0 });
        Some(Ranking { rank: sign * rank, value, has_distance: true })
    }

    fn rank_by_result(&self, game: &Game, mv: Move, fifty_moves: bool) -> Option<Ranking> {
        let game = after(game, mv)?;
        let rank = match game.outcome() {
            Some(outcome) => outcome.winner().is_some().into(),
            None => -(self.probe(game.position(), fifty_moves)? as i32),
        };
        Some(Ranking {
            rank,
            value: Value(rank * Value::tablebase_win_at(0).0),
            has_distance: false,
        })
    }

    /// The plies, with this move, until a capture, pawn move or mate: negative if the mover loses,
    /// zero for a draw, and beyond a hundred if the fifty-move rule spoils the win later.
    fn distance_to_zeroing(&self, game: &Game, mv: Move) -> Option<i32> {
        let game = after(game, mv)?;
        match game.outcome() {
            Some(Outcome::Checkmate { .. }) => return Some(1),
            Some(Outcome::FiftyMoves) | None => {}
            Some(_) => return Some(0),
        }
        let (position, clock) = (game.position(), game.position().halfmove_clock() as i32);
        if clock == 0 {
            return Some(Dtz::before_zeroing(-self.wdl(position)?).0);
        }
        let distance = match self.dtz(position)? {
            // A stored distance may be one ply short. Where that ply decides, the line is played out.
            MaybeRounded::Rounded(Dtz(stored)) if stored != 0 && clock + stored.abs() == 100 => {
                Dtz(stored.signum() * self.length_of_line(position)?.max(stored.abs()))
            }
            stored => stored.ignore_rounding(),
        };
        Some((-distance).add_plies(1).0)
    }
}

fn after(game: &Game, mv: Move) -> Option<Game> {
    let mut game = game.continuation();
    game.play(mv).ok().map(|()| game)
}
