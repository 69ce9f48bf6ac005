//! Which rule forbids a move.

use anyhow::{Result, anyhow, bail, ensure};
use cinto_movegen::{
    Bitboard, Castle, Color, Game, Move, MoveError, MovePattern, Piece, PieceKind, Position,
    Square, Wing, attacks,
};

use super::spoken::CASTLE;
use crate::review::san;

/// How far a move gets through the rules. Of several pieces that may be meant, the one that gets
/// furthest is the likeliest.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Stage {
    Shape,
    Path,
    Rights,
    KingSafety,
}

type Objection = (Stage, String);

/// The move that a person means by a text which has the form of one.
pub fn read_move(game: &Game, text: &str) -> Result<Move> {
    let position = game.position();
    if text == CASTLE {
        return castling(game);
    }
    let mv = position.parse_san(text).map_err(|error| match error {
        MoveError::Ambiguous(moves) => {
            anyhow!("{text} is ambiguous. Type one of {}", list(position, moves))
        }
        _ => anyhow!("{text} is illegal: {}", explain(game, text)),
    })?;
    // Whoever means to capture on an empty square has misread the board.
    ensure!(
        !text.contains(['x', 'X']) || position.captured(mv).is_some(),
        "There is nothing to capture on {}. To move there anyway, type {}",
        mv.landing(),
        san(position, mv)
    );
    Ok(mv)
}

/// For a person who has not said on which side.
fn castling(game: &Game) -> Result<Move> {
    let moves = game.position().legal_moves();
    match moves.into_iter().filter(|mv| mv.is_castling()).collect::<Vec<_>>()[..] {
        [mv] => Ok(mv),
        [] => {
            let [short, long] =
                [Wing::Kingside, Wing::Queenside].map(|wing| against_castling(game, wing));
            let long = (long != short).then(|| format!("; on the queen's side, {long}"));
            bail!("Castling is illegal: {short}{}", long.unwrap_or_default())
        }
        _ => bail!("You can castle on either side. Type 'castle kingside' or 'castle queenside'"),
    }
}

pub fn list(position: &Position, moves: impl IntoIterator<Item = Move>) -> String {
    let mut names: Vec<String> = moves.into_iter().map(|mv| san(position, mv)).collect();
    names.sort();
    names.join(", ")
}

/// Why no legal move fits the text.
fn explain(game: &Game, text: &str) -> String {
    let mut readings: Vec<MovePattern> = MovePattern::readings(text).collect();
    // In `be3`, the b is a bishop: no pawn could get there from the b-file by capturing.
    if let [MovePattern::Travel { kind: Some(PieceKind::Pawn), to, .. }, _] = readings[..]
        && to.file().abs_diff(1) != 1
    {
        readings.remove(0);
    }
    let objections = readings.into_iter().map(|pattern| match pattern {
        MovePattern::Castle(wing) => (Stage::Rights, against_castling(game, wing)),
        MovePattern::Travel { kind, from, to, promotion } => {
            let position = game.position();
            if let Some(advice) = unnamed_capturer(position, kind, from, to) {
                return (Stage::Rights, advice);
            }
            let ours = position.by_color(position.side_to_move());
            let mut movers: Vec<Square> =
                (from & ours & kind.map_or(ours, |kind| position.by_kind(kind)))
                    .into_iter()
                    .collect();
            movers.sort_by_key(|from| from.distance(to));
            furthest(movers.into_iter().map(|from| against_move(game, from, to, promotion)))
                .unwrap_or_else(|| (Stage::Shape, nobody_to_move(position, kind, from)))
        }
    });
    furthest(objections).map_or_else(|| "that is not a move".to_owned(), |(_, reason)| reason)
}

/// `d5` or `xd5`, where `exd5` is meant.
fn unnamed_capturer(
    position: &Position,
    kind: Option<PieceKind>,
    from: Bitboard,
    to: Square,
) -> Option<String> {
    let is_meant = |mv: &Move| mv.to() == to && position.moved(*mv).kind() == PieceKind::Pawn;
    let capture = position
        .noisy_moves()
        .into_iter()
        .filter(is_meant)
        .find(|mv| mv.from().file() != to.file())?;
    let example = position.san(capture).ok()?;
    (kind == Some(PieceKind::Pawn) && from == Bitboard::file(to.file()))
        .then(|| format!("a pawn's capture begins with the file that it leaves, as in {example}"))
}

/// The first wins ties.
fn furthest(objections: impl Iterator<Item = Objection>) -> Option<Objection> {
    objections.min_by_key(|&(stage, _)| std::cmp::Reverse(stage))
}

/// As in "the bishop on c1".
pub fn name(position: &Position, square: Square) -> String {
    let kind =
        position.piece_at(square).map_or("piece".to_owned(), |piece| piece.kind().to_string());
    format!("the {kind} on {square}")
}

/// Why the side to move has no such piece on any of these squares.
pub fn nobody_to_move(position: &Position, kind: Option<PieceKind>, from: Bitboard) -> String {
    let us = position.side_to_move();
    let wanted = kind.map_or("piece".to_owned(), |kind| kind.to_string());
    let (Some(first), Some(last)) = (from.first(), from.last()) else {
        unreachable!("text names a square")
    };
    match position.piece_at(first) {
        _ if from == Bitboard::ALL => format!("{us} has no {wanted}"),
        _ if first.rank() != last.rank() => {
            format!("{us} has no {wanted} on the {}-file", &first.to_string()[..1])
        }
        _ if first != last => format!("{us} has no {wanted} on rank {}", first.rank() + 1),
        None => format!("there is no piece on {first}"),
        Some(piece) if piece.color() == us => {
            format!("{} is not a {wanted}", name(position, first))
        }
        Some(_) => format!("{} is {}'s, and it is {us}'s turn", name(position, first), !us),
    }
}

fn against_move(game: &Game, from: Square, to: Square, promotion: Option<PieceKind>) -> Objection {
    let position = game.position();
    let piece = position.piece_at(from).expect("a mover stands there");
    let mover = name(position, from);
    if let Some(wing) = attempted_castling(game, piece, from, to) {
        return (Stage::Rights, against_castling(game, wing));
    }
    if from == to {
        return (Stage::Shape, format!("{mover} is there already"));
    }
    if let Some(rule) = against_shape(piece, from, to) {
        return (Stage::Shape, format!("{mover} cannot reach {to}: {rule}"));
    }
    let goes_straight = piece.kind() == PieceKind::Pawn && from.file() == to.file();
    let in_the_way = (attacks::between(from, to) & position.occupied()).into_iter();
    if let Some(blocker) = in_the_way.min_by_key(|&square| from.distance(square)) {
        return (Stage::Path, format!("{mover} is blocked by {}", name(position, blocker)));
    }
    match position.piece_at(to) {
        Some(other) if goes_straight => {
            let rule = if other.color() == piece.color() {
                ""
            } else {
                ", and a pawn captures only diagonally"
            };
            return (Stage::Path, format!("{mover} is blocked by {}{rule}", name(position, to)));
        }
        Some(other) if other.color() == piece.color() => {
            let reason =
                format!("{mover} cannot take {}, which is on its own side", name(position, to));
            return (Stage::Path, reason);
        }
        _ => {}
    }

    let slants_into_nothing =
        piece.kind() == PieceKind::Pawn && !goes_straight && position.piece_at(to).is_none();
    let passed_pawn = slants_into_nothing.then(|| Square::new(to.file(), from.rank()));
    let exposure = against_exposure(position, from, to, passed_pawn);
    // With no move to go by, the pawn may have just stepped: a FEN cannot say so if taking it is illegal.
    let may_be_fresh = game.moves().is_empty() && exposure.is_some();
    if let Some(reason) =
        passed_pawn.and_then(|beside| against_en_passant(game, to, beside, may_be_fresh))
    {
        return (Stage::Path, reason);
    }
    if let Some(reason) = promotion.and_then(|new| against_promotion(piece, to, new)) {
        return (Stage::Rights, reason.to_owned());
    }
    (Stage::KingSafety, exposure.unwrap_or_else(|| "the move is not legal".to_owned()))
}

fn against_shape(piece: Piece, from: Square, to: Square) -> Option<&'static str> {
    if attacks::of(piece, from, Bitboard::EMPTY).contains(to) {
        return None;
    }
    let [start, end] = [from, to].map(|square| square.relative_to(piece.color()).rank());
    Some(match piece.kind() {
        PieceKind::Pawn if end <= start => "a pawn moves only forward",
        PieceKind::Pawn if from.file() != to.file() => {
            "a pawn captures one square diagonally forward"
        }
        PieceKind::Pawn if end - start == 1 || (start, end) == (1, 3) => return None,
        PieceKind::Pawn => "a pawn moves one square, or two from its starting square",
        PieceKind::Knight => "a knight jumps two squares one way and one square across",
        PieceKind::Bishop => "a bishop moves only along diagonals",
        PieceKind::Rook => "a rook moves only along ranks and files",
        PieceKind::Queen => "a queen moves only along ranks, files and diagonals",
        PieceKind::King => "a king moves only one square",
    })
}

/// For a pawn that moves diagonally to an empty square.
fn against_en_passant(
    game: &Game,
    to: Square,
    beside: Square,
    may_be_fresh: bool,
) -> Option<String> {
    let position = game.position();
    let us = position.side_to_move();
    let has_victim = position.pieces(!us, PieceKind::Pawn).contains(beside)
        && beside.relative_to(us).rank() == 4;
    // The position forgets an en passant square on which the capture would expose the king.
    let just_passed =
        game.moves().last().is_some_and(|mv| mv.to() == beside && mv.from().distance(beside) == 2);
    match (has_victim, just_passed || may_be_fresh || position.en_passant() == Some(to)) {
        (false, _) => Some(format!("a pawn moves diagonally only to capture, and {to} is empty")),
        (true, false) => Some(format!(
            "{} could be taken en passant only straight after a step of two squares",
            name(position, beside)
        )),
        (true, true) => None,
    }
}

fn against_promotion(piece: Piece, to: Square, new: PieceKind) -> Option<&'static str> {
    if piece.kind() != PieceKind::Pawn {
        Some("only a pawn is promoted")
    } else if to.relative_to(piece.color()).rank() != 7 {
        Some("a pawn is promoted only on the last rank")
    } else if matches!(new, PieceKind::Pawn | PieceKind::King) {
        Some("a pawn is promoted to a queen, rook, bishop or knight")
    } else {
        None
    }
}

/// How a move leaves its king in check, if it does. `passed_pawn` is what it takes en passant.
fn against_exposure(
    position: &Position,
    from: Square,
    to: Square,
    passed_pawn: Option<Square>,
) -> Option<String> {
    let us = position.side_to_move();
    let taken = Bitboard::of(passed_pawn.unwrap_or(to));
    let occupied = position.occupied() & !Bitboard::of(from) & !taken | Bitboard::of(to);
    let king_moves = from == position.king(us);
    let king = if king_moves { to } else { position.king(us) };
    let attackers = position.attackers(king, occupied) & position.by_color(!us) & !taken;
    let checkers = attackers & position.checkers();
    let attacker = checkers.first().or(attackers.first())?;
    let enemy = name(position, attacker);
    Some(if king_moves && position.piece_at(to).is_some() {
        format!("the king cannot take {}, which {enemy} protects", name(position, to))
    } else if king_moves && attacker == position.king(!us) {
        format!("the king may not stand next to {enemy}")
    } else if king_moves {
        format!("the king would be in check on {to} from {enemy}")
    } else if checkers.any() {
        format!("the king would still be in check from {enemy}")
    } else if passed_pawn.is_some() {
        format!("taking en passant would leave the king in check from {enemy}")
    } else {
        format!("{} is pinned: the king would be in check from {enemy}", name(position, from))
    })
}

/// Castling may be typed as the king's move, or as the king taking its rook.
fn attempted_castling(game: &Game, piece: Piece, from: Square, to: Square) -> Option<Wing> {
    let (position, start) = (game.position(), game.start());
    let could_castle = (start.castling_rooks() & start.by_color(piece.color())).any();
    if from.file() != 4 && !(could_castle && from == start.king(piece.color())) {
        return None;
    }
    let is_home = |square: Square| square.relative_to(piece.color()).rank() == 0;
    let is_leap = from.distance(to) > 1 && matches!(to.file(), 2 | 6);
    let is_onto_rook = position.pieces(piece.color(), PieceKind::Rook).contains(to)
        && (from.distance(to) > 1 || position.castling_rooks().contains(to));
    (piece.kind() == PieceKind::King && is_home(from) && is_home(to) && (is_leap || is_onto_rook))
        .then_some(if to > from { Wing::Kingside } else { Wing::Queenside })
}

fn against_castling(game: &Game, wing: Wing) -> String {
    let position = game.position();
    let us = position.side_to_move();
    let Some(rook) = position.castling_rook(us, wing) else { return lost_right(game, us, wing) };
    let castle = Castle { king: position.king(us), rook };
    let nearest = |squares: Bitboard| {
        let mut squares: Vec<Square> = squares.into_iter().collect();
        squares.sort_by_key(|square| square.distance(castle.king));
        squares
    };
    if let Some(&blocker) = nearest(castle.room() & position.occupied()).first() {
        return format!("castling is blocked by {}", name(position, blocker));
    }
    if let Some(checker) = position.checkers().first() {
        return format!("the king may not castle while in check from {}", name(position, checker));
    }
    let occupied = position.occupied() ^ castle.squares();
    for square in nearest(castle.king_path()) {
        if let Some(enemy) = (position.attackers(square, occupied) & position.by_color(!us)).first()
        {
            let goes = if square == castle.destination().king { "land on" } else { "pass through" };
            return format!(
                "the king would {goes} {square}, which {} attacks",
                name(position, enemy)
            );
        }
    }
    format!("to castle, type {}", if wing == Wing::Kingside { "O-O" } else { "O-O-O" })
}

fn lost_right(game: &Game, us: Color, wing: Wing) -> String {
    let with_right =
        |(position, mv): (Position, _)| Some((position, mv, position.castling_rook(us, wing)?));
    match game.history().filter_map(with_right).last() {
        Some((position, mv, _)) if mv.from() == position.king(us) => {
            "the king has moved, so it may no longer castle".to_owned()
        }
        Some((_, mv, rook)) if mv.from() == rook => {
            format!("the rook from {rook} has moved, so the king may no longer castle with it")
        }
        Some((.., rook)) => {
            format!("the rook on {rook} was captured, so the king cannot castle with it")
        }
        None => format!("{us} has no right to castle on that side: the king or the rook has moved"),
    }
}
