//! Standard Algebraic Notation.

use arrayvec::ArrayVec;

use super::pattern::{MoveError, MovePattern};
use crate::attacks;
use crate::bitboard::Bitboard;
use crate::castling::Wing;
use crate::moves::Move;
use crate::piece::PieceKind;
use crate::position::{IllegalMove, Position};
use crate::square::{file_from_letter, rank_from_digit, square_from_name};

impl Position {
    /// Writes a move in SAN, with `+` or `#` where due.
    ///
    /// # Errors
    ///
    /// If the move is not legal here.
    pub fn san(&self, mv: Move) -> Result<String, IllegalMove> {
        let after = self.play(mv)?;
        let mut text = match mv.castle().map(|castle| castle.wing()) {
            Some(Wing::Kingside) => "O-O".to_owned(),
            Some(Wing::Queenside) => "O-O-O".to_owned(),
            None => {
                let capture = if self.captured(mv).is_some() { "x" } else { "" };
                format!("{}{capture}{}", self.name_mover(mv), mv.to())
            }
        };
        if let Some(piece) = mv.promotion() {
            text.extend(['=', piece.letter()]);
        }
        if after.in_check() {
            text.push(if after.is_checkmate() { '#' } else { '+' });
        }
        Ok(text)
    }

    /// Reads a move in SAN, or as people type it: in any letter case, with or without `x`, `=`,
    /// `+` and `!?`, with zeros for castling, or with both squares. `Ff4` and `Dxe4` are refused,
    /// as such a capital is a piece in another language.
    ///
    /// ```
    /// use cinto_movegen::Position;
    ///
    /// let start = Position::default();
    /// for text in ["Nf3", "nf3", "Ng1-f3", "g1f3"] {
    ///     assert_eq!(start.san(start.parse_san(text)?)?, "Nf3");
    /// }
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    ///
    /// # Errors
    ///
    /// If the text does not name exactly one legal move.
    pub fn parse_san(&self, text: &str) -> Result<Move, MoveError> {
        let mut result = Err(MoveError::Malformed);
        for pattern in MovePattern::readings(text) {
            result = pattern.resolve(self);
            if result != Err(MoveError::Illegal) || self.is_pawn_capture(pattern) {
                break;
            }
        }
        result
    }

    /// Whether a pawn stands ready to make this capture, even if it is pinned.
    fn is_pawn_capture(&self, pattern: MovePattern) -> bool {
        let us = self.side_to_move();
        matches!(pattern, MovePattern::Travel { kind: Some(PieceKind::Pawn), from, to, .. }
            if self.by_color(!us).contains(to)
                && (attacks::pawn(!us, to) & from & self.pieces(us, PieceKind::Pawn)).any())
    }

    /// The piece's letter, and as much of its square as tells it from its rivals.
    fn name_mover(&self, mv: Move) -> String {
        let (piece, from) = (self.moved(mv), mv.from());
        if piece.kind() == PieceKind::Pawn {
            return self.captured(mv).map(|_| from.file_letter()).into_iter().collect();
        }
        let rivals: Bitboard = (self.pieces(piece.color(), piece.kind()) ^ Bitboard::of(from))
            .into_iter()
            .filter(|&rival| self.is_legal(Move::plain(rival, mv.to())))
            .collect();
        let letter = piece.kind().letter();
        if rivals.is_empty() {
            letter.into()
        } else if (rivals & Bitboard::file(from.file())).is_empty() {
            format!("{letter}{}", from.file_letter())
        } else if (rivals & Bitboard::rank(from.rank())).is_empty() {
            format!("{letter}{}", from.rank_digit())
        } else {
            format!("{letter}{from}")
        }
    }
}

impl MovePattern {
    /// What the text may mean, likeliest first. A leading `b` is a file and a leading `B` a bishop,
    /// unless all the text is in one case and no such move is legal.
    pub fn readings(text: &str) -> impl Iterator<Item = Self> + use<> {
        let text = text.trim().trim_end_matches("e.p.").trim_end_matches(['+', '#', '!', '?', ' ']);
        // No move is as long as there is room for.
        let symbols = text.bytes().filter(|symbol| !b"xX:-=".contains(symbol));
        let symbols: ArrayVec<u8, 8> =
            symbols.map(|symbol| symbol.to_ascii_lowercase()).take(8).collect();
        let mut readings = match &symbols[..] {
            b"oo" | b"00" => [Some(Self::Castle(Wing::Kingside)), None],
            b"ooo" | b"000" => [Some(Self::Castle(Wing::Queenside)), None],
            [] => [None, None],
            all @ [letter, rest @ ..] => [
                Self::travel(None, all),
                PieceKind::from_letter(char::from(*letter))
                    .and_then(|kind| Self::travel(Some(kind), rest)),
            ],
        };
        let is_deliberate = text.contains(|symbol: char| symbol.is_ascii_lowercase());
        match readings {
            [_, Some(bishop)] if text.starts_with('B') => {
                readings = [Some(bishop), readings[0].filter(|_| !is_deliberate)];
            }
            _ if is_deliberate
                && matches!(
                    text.as_bytes(),
                    [b'A' | b'C' | b'D' | b'F', b'a'..=b'h' | b'x' | b':', ..]
                ) =>
            {
                readings = [None, None];
            }
            // `b1a3` names two squares, and is never a bishop's move from the first rank.
            [Some(Self::Travel { kind: None, .. }), _] => readings[1] = None,
            _ => {}
        }
        readings.into_iter().flatten()
    }

    fn travel(mut kind: Option<PieceKind>, symbols: &[u8]) -> Option<Self> {
        let (symbols, promotion) = match symbols {
            [rest @ .., letter] if letter.is_ascii_alphabetic() => {
                (rest, Some(PieceKind::from_letter(char::from(*letter))?))
            }
            _ => (symbols, None),
        };
        let (origin, &[file, rank]) = symbols.split_last_chunk()?;
        let to = square_from_name(file, rank)?;
        if origin.len() < 2 {
            kind = kind.or(Some(PieceKind::Pawn));
        }
        let from = match *origin {
            [] if kind == Some(PieceKind::Pawn) => Bitboard::file(to.file()),
            [] => Bitboard::ALL,
            [digit @ b'0'..=b'9'] => Bitboard::rank(rank_from_digit(digit)?),
            // No pawn's move names its file twice, so `bb5` is a bishop's.
            [letter] if letter == file && kind == Some(PieceKind::Pawn) => return None,
            [letter] => Bitboard::file(file_from_letter(letter)?),
            [file, rank] => Bitboard::of(square_from_name(file, rank)?),
            _ => return None,
        };
        Some(Self::Travel { kind, from, to, promotion })
    }
}
