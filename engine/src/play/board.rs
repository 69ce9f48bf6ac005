//! The board as a player sees it.

use anstyle::{Ansi256Color, Style};
use cinto_movegen::{Bitboard, Color, Game, Move, Piece, Square};

/// Why a square stands out.
#[derive(Clone, Copy, PartialEq)]
enum Mark {
    None,
    LastMove,
    Check,
    Target,
}

pub struct View {
    /// The side whose men start at the bottom.
    pub bottom: Color,
    pub in_color: bool,
}

impl View {
    /// `targets` are the squares that a piece can go to.
    pub fn draw(&self, game: &Game, targets: Bitboard) -> String {
        let position = game.position();
        let last = game.moves().last().map_or(Bitboard::EMPTY, |&mv| touched_by(mv));
        let checked = position.in_check().then(|| position.king(position.side_to_move()));
        let mark = |square| match square {
            _ if targets.contains(square) => Mark::Target,
            _ if checked == Some(square) => Mark::Check,
            _ if last.contains(square) => Mark::LastMove,
            _ => Mark::None,
        };
        let from_left = |index: u8| if self.bottom == Color::White { index } else { 7 - index };
        let mut text = String::from("\n");
        for rank in (0..8).rev().map(from_left) {
            text += &format!(" {} ", rank + 1);
            for square in (0..8).map(|file| Square::new(from_left(file), rank)) {
                let (piece, mark) = (position.piece_at(square), mark(square));
                text +=
                    &if self.in_color { painted(square, piece, mark) } else { plain(piece, mark) };
            }
            text = format!("{}\n", text.trim_end());
        }
        let files = (0..8).map(|file| format!("  {}", char::from(b'a' + from_left(file))));
        format!("{text}  {}\n", files.collect::<String>())
    }
}

fn touched_by(mv: Move) -> Bitboard {
    let landed = mv.castle().map_or(Bitboard::EMPTY, |castle| castle.destination().squares());
    Bitboard::of(mv.from()) | Bitboard::of(mv.to()) | landed
}

fn plain(piece: Option<Piece>, mark: Mark) -> String {
    let [left, right] = match mark {
        Mark::None => [' ', ' '],
        Mark::LastMove => ['[', ']'],
        Mark::Check => ['!', '!'],
        Mark::Target => ['(', ')'],
    };
    format!("{left}{}{right}", piece.map_or('.', Piece::letter))
}

fn painted(square: Square, piece: Option<Piece>, mark: Mark) -> String {
    // For light squares and dark. All are middling, so that white and black men both show on them.
    let shades = match mark {
        Mark::None => [180, 137],
        Mark::LastMove => [143, 100],
        Mark::Check => [167, 167],
        Mark::Target => [74, 32],
    };
    let ground = Ansi256Color(shades[usize::from(Bitboard::DARK.contains(square))]);
    let ink = Ansi256Color(piece.map_or(0, |piece| [231, 16][piece.color().index()]));
    // The selector after the pawn keeps terminals from drawing it as an emoji.
    let figure =
        piece.map_or(" ", |piece| ["♟\u{fe0e}", "♞", "♝", "♜", "♛", "♚"][piece.kind().index()]);
    let style = Style::new().bg_color(Some(ground.into())).fg_color(Some(ink.into()));
    format!("{style} {figure} {style:#}")
}
