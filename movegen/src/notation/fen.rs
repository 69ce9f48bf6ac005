//! Forsyth-Edwards Notation.

use std::fmt::{self, Write};
use std::num::IntErrorKind;
use std::str::FromStr;

use crate::bitboard::Bitboard;
use crate::castling::{Castle, Variant, Wing};
use crate::piece::{Color, Piece, PieceKind};
use crate::position::{Position, PositionError, Setup};
use crate::square::{Square, file_from_letter};

/// Why a FEN was refused.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum FenError {
    /// It does not have two to six fields.
    #[error("a FEN has two to six fields, not {0}")]
    FieldCount(usize),
    /// The board does not have eight ranks.
    #[error("a FEN has eight ranks, not {0}")]
    RankCount(usize),
    /// The rank with this number, from 1 to 8, does not have eight squares.
    #[error("rank {0} does not have eight squares")]
    RankLength(u8),
    /// The board has a character that is neither a piece nor a count of empty squares.
    #[error("{0:?} is neither a piece nor a number from 1 to 8")]
    Piece(char),
    /// The second field is not `w` or `b`.
    #[error("the side to move must be w or b")]
    SideToMove,
    /// The third field has a character that is no castling right.
    #[error("{0:?} is not a castling right")]
    Castling(char),
    /// The fourth field is not a square or `-`.
    #[error("the en passant field must be a square or -")]
    EnPassant,
    /// The fifth field is not a whole number from 0 up.
    #[error("the halfmove clock must be a whole number from 0 up")]
    HalfmoveClock,
    /// The sixth field is not a whole number from 0 up.
    #[error("the move number must be a whole number from 0 up")]
    MoveNumber,
    /// The text is well formed, but the position cannot be played.
    #[error(transparent)]
    Position(#[from] PositionError),
}

impl Position {
    /// Reads a FEN of two to six fields, or a line of EPD. Castling rights are `KQkq` or file letters.
    ///
    /// Castling rights and an en passant square that the board does not support are dropped.
    /// As in X-FEN, `KQkq` mean the outermost rooks. `parse` does the same.
    ///
    /// ```
    /// use cinto_movegen::Position;
    ///
    /// let position = Position::from_fen("4k3/8/8/8/8/8/8/1R2K3 w KQ -")?;
    /// assert_eq!(position.to_string(), "4k3/8/8/8/8/8/8/1R2K3 w B - 0 1");
    /// # Ok::<(), cinto_movegen::FenError>(())
    /// ```
    ///
    /// # Errors
    ///
    /// If the text is malformed, or the position has one of the faults in [`PositionError`].
    pub fn from_fen(fen: &str) -> Result<Self, FenError> {
        let (fields, operations) = split_fields(fen);
        let (&[board, side], rest) = fields
            .split_first_chunk()
            .filter(|_| fields.len() <= 6)
            .ok_or(FenError::FieldCount(fields.len()))?;
        let [castling, en_passant] = [0, 1].map(|index| rest.get(index).copied().unwrap_or("-"));
        // Like any other operation, one that cannot be understood is passed over.
        let operation = |name| {
            let operands =
                operations.split(';').find_map(|operation| operation.trim().strip_prefix(name))?;
            let operand = operands.split_whitespace().next()?.trim_matches('"');
            read_counter(operand).map(|_| operand)
        };
        let clock = rest.get(2).copied().or_else(|| operation("hmvc "));
        let number = rest.get(3).copied().or_else(|| operation("fmvn "));

        let mut setup = Setup::EMPTY;
        read_board(board, &mut setup)?;
        setup.side_to_move = match side {
            "w" | "W" => Color::White,
            "b" | "B" => Color::Black,
            _ => return Err(FenError::SideToMove),
        };
        for letter in castling.chars().filter(|&letter| letter != '-') {
            setup.castling_rooks |= read_castling_right(letter, &setup)?;
        }
        if en_passant != "-" {
            setup.en_passant = Some(en_passant.parse().map_err(|_| FenError::EnPassant)?);
        }
        if let Some(clock) = clock {
            let clock = read_counter(clock).ok_or(FenError::HalfmoveClock)?;
            setup.halfmove_clock = clock.try_into().unwrap_or(u8::MAX);
        }
        if let Some(number) = number {
            setup.fullmove_number = read_counter(number).ok_or(FenError::MoveNumber)?;
        }
        Ok(setup.build()?)
    }

    /// Where the castling rights of a FEN are not taken at their word: each that is dropped, and
    /// each of `KQkq` that only Chess960 can give a meaning.
    pub fn castling_notes(fen: &str, variant: Variant) -> Vec<String> {
        let Ok(position) = Self::from_fen(fen) else { return Vec::new() };
        let (fields, mut setup) = (split_fields(fen).0, Setup::EMPTY);
        read_board(fields[0], &mut setup).expect("it has just been read");
        let note = |letter: char| {
            let rooks = read_castling_right(letter, &setup).ok()? & position.castling_rooks();
            let Some(rook) = rooks.first() else {
                return Some(format!(
                    "castling right {letter} is dropped, as no king and rook match it"
                ));
            };
            let king = position.king(position.piece_at(rook)?.color());
            let is_odd = "KQkq".contains(letter) && !Castle { king, rook }.is_standard();
            (is_odd && variant != Variant::Chess960)
                .then(|| format!("castling right {letter} is read as in Chess960, for the king on {king} and the rook on {rook}"))
        };
        let letters = fields.get(2).unwrap_or(&"").chars().filter(|&letter| letter != '-');
        letters.take(8).filter_map(note).collect()
    }

    fn write_rank(&self, rank: u8, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let squares = [0, 1, 2, 3, 4, 5, 6, 7].map(|file| self.piece_at(Square::new(file, rank)));
        for run in squares.chunk_by(|left, right| left.is_none() && right.is_none()) {
            match run[0] {
                Some(piece) => f.write_char(piece.letter())?,
                None => write!(f, "{}", run.len())?,
            }
        }
        Ok(())
    }

    fn write_castling(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if self.castling_rooks().is_empty() {
            return f.write_char('-');
        }
        for color in Color::ALL {
            for (wing, wing_letter) in [(Wing::Kingside, 'k'), (Wing::Queenside, 'q')] {
                let Some(rook) = self.castling_rook(color, wing) else { continue };
                let letter = if self.needs_chess960() { rook.file_letter() } else { wing_letter };
                f.write_char(match color {
                    Color::White => letter.to_ascii_uppercase(),
                    Color::Black => letter,
                })?;
            }
        }
        Ok(())
    }
}

/// The fields, and any operations of EPD after them, of which each ends in a semicolon.
pub(super) fn split_fields(text: &str) -> (Vec<&str>, &str) {
    let head = text.split(';').next().unwrap_or_default();
    let has_semicolon = head.len() < text.len();
    let (mut fields, mut rest) = (Vec::new(), head.trim_start());
    while let Some(word) = rest.split_whitespace().next() {
        let is_name = word.starts_with(char::is_alphabetic);
        let is_opcode = is_name && word.len() > 1;
        // The fourth field may be a square, and the third has file letters, but `bm` is neither.
        let is_operation = match fields.len() {
            0 | 1 => false,
            2 => is_opcode && matches!(word, "bm" | "am" | "id" | "dm"),
            3 => is_opcode && !word.ends_with(|last: char| last.is_ascii_digit()),
            _ => is_opcode || is_name && has_semicolon,
        };
        // An operation has an operand, or at least its semicolon.
        if is_operation && (rest.trim_end() != word || has_semicolon) {
            break;
        }
        fields.push(word);
        rest = rest[word.len()..].trim_start();
    }
    (fields, &text[head.len() - rest.len()..])
}

fn read_board(text: &str, setup: &mut Setup) -> Result<(), FenError> {
    let rank_count = text.split('/').count();
    if rank_count != 8 {
        return Err(FenError::RankCount(rank_count));
    }
    for (rank, row) in (0..8).rev().zip(text.split('/')) {
        let mut file = 0;
        for symbol in row.chars() {
            if file >= 8 {
                return Err(FenError::RankLength(rank + 1));
            }
            if let '1'..='8' = symbol {
                file += symbol as u8 - b'0';
            } else {
                let piece = Piece::from_letter(symbol).ok_or(FenError::Piece(symbol))?;
                setup.board.put(piece, Square::new(file, rank));
                file += 1;
            }
        }
        if file != 8 {
            return Err(FenError::RankLength(rank + 1));
        }
    }
    Ok(())
}

/// The rook that a letter names, or no square if there is none.
fn read_castling_right(letter: char, setup: &Setup) -> Result<Bitboard, FenError> {
    let color = if letter.is_ascii_uppercase() { Color::White } else { Color::Black };
    let back_rank = Bitboard::relative_rank(color, 0) & setup.board.by_color(color);
    let rooks = back_rank & setup.board.by_kind(PieceKind::Rook);
    let (wing, outermost) = match letter.to_ascii_lowercase() {
        'k' => (Wing::Kingside, rooks.last()),
        'q' => (Wing::Queenside, rooks.first()),
        _ => {
            let file = u8::try_from(letter).ok().and_then(file_from_letter);
            return Ok(rooks & Bitboard::file(file.ok_or(FenError::Castling(letter))?));
        }
    };
    let king = (back_rank & setup.board.by_kind(PieceKind::King)).first();
    let castle = king.zip(outermost).map(|(king, rook)| Castle { king, rook });
    Ok(castle
        .filter(|castle| castle.wing() == wing)
        .map_or(Bitboard::EMPTY, |castle| Bitboard::of(castle.rook)))
}

fn read_counter(text: &str) -> Option<u32> {
    match text.trim().parse() {
        Ok(count) => Some(count),
        Err(error) => (*error.kind() == IntErrorKind::PosOverflow).then_some(u32::MAX),
    }
}

impl FromStr for Position {
    type Err = FenError;

    fn from_str(fen: &str) -> Result<Self, FenError> {
        Self::from_fen(fen)
    }
}

/// The FEN. Castling rights are `KQkq`, or file letters if the position
/// [needs Chess960](Position::needs_chess960).
impl fmt::Display for Position {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        for rank in (0..8).rev() {
            self.write_rank(rank, f)?;
            f.write_char(if rank == 0 { ' ' } else { '/' })?;
        }
        f.write_str(["w ", "b "][self.side_to_move().index()])?;
        self.write_castling(f)?;
        match self.en_passant() {
            Some(square) => write!(f, " {square}")?,
            None => f.write_str(" -")?,
        }
        write!(f, " {} {}", self.halfmove_clock(), self.fullmove_number())
    }
}

impl fmt::Debug for Position {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}
