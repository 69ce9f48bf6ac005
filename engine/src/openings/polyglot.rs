//! The Polyglot format: entries of 16 bytes, sorted by the position's key. It is searched on disk.

use std::fs::File;
use std::io::{Read, Seek, SeekFrom};
use std::path::Path;

use anyhow::{Result, anyhow, ensure};
use cinto_movegen::{Color, Game, Move, PieceKind, Position, Square, Wing, attacks};
use cinto_search::files::open_regular;

const ENTRY_BYTES: u64 = 16;
/// So many keys, spread over the file, must be in order for it to pass as a book.
const SAMPLES: u64 = 64;
/// No position has more moves than this, even with some listed twice.
const MOST_ENTRIES: usize = 1000;

pub struct Polyglot {
    file: File,
    entries: u64,
}

struct Entry {
    key: u64,
    mv: u16,
    weight: u16,
}

impl Polyglot {
    pub fn open(path: &Path) -> Result<Self> {
        let file = open_regular(path, File::options().read(true))?;
        let length = file.metadata()?.len();
        let refusal = "it is neither a whole Polyglot book, nor named .pgn";
        ensure!(length > 0 && length.is_multiple_of(ENTRY_BYTES), refusal);
        let book = Self { file, entries: length / ENTRY_BYTES };
        let keys = (0..SAMPLES).map(|sample| Ok(book.entry(book.entries * sample / SAMPLES)?.key));
        ensure!(keys.collect::<Result<Vec<_>>>()?.is_sorted(), refusal);
        Ok(book)
    }

    pub fn moves(&self, game: &Game) -> Result<Vec<(Move, u32)>> {
        let (key, mut low, mut high) = (key(game)?, 0, self.entries);
        while low < high {
            let middle = low.midpoint(high);
            if self.entry(middle)?.key < key { low = middle + 1 } else { high = middle }
        }
        let mut moves = Vec::new();
        for index in (low..self.entries).take(MOST_ENTRIES) {
            let entry = self.entry(index)?;
            if entry.key != key {
                break;
            }
            let mv = read_move(game.position(), entry.mv).filter(|_| entry.weight > 0);
            moves.extend(mv.map(|mv| (mv, entry.weight.into())));
        }
        Ok(moves)
    }

    fn entry(&self, index: u64) -> Result<Entry> {
        let mut bytes = [0; ENTRY_BYTES as usize];
        (&self.file).seek(SeekFrom::Start(index * ENTRY_BYTES))?;
        (&self.file).read_exact(&mut bytes)?;
        let fields = u128::from_be_bytes(bytes);
        Ok(Entry {
            key: (fields >> 64) as u64,
            mv: (fields >> 48) as u16,
            weight: (fields >> 32) as u16,
        })
    }
}

/// Castling is stored as the king taking its rook. `None` if the move is not legal.
fn read_move(position: &Position, bits: u16) -> Option<Move> {
    let [to, from] = [bits, bits >> 6].map(|bits| Square::from_index(usize::from(bits & 63)));
    let promotion = ["", "n", "b", "r", "q"].get(usize::from(bits >> 12 & 7))?;
    position.parse_uci(&format!("{from}{to}{promotion}")).ok()
}

/// Polyglot counts an en passant square whenever a pawn stands ready, even one that is pinned.
pub fn key(game: &Game) -> Result<u64> {
    let (position, us) = (game.position(), game.position().side_to_move());
    let pawns = position.pieces(us, PieceKind::Pawn);
    let en_passant = game.passed_square().filter(|&to| (attacks::pawn(!us, to) & pawns).any());

    let rights = [
        (Color::White, Wing::Kingside, 'K'),
        (Color::White, Wing::Queenside, 'Q'),
        (Color::Black, Wing::Kingside, 'k'),
        (Color::Black, Wing::Queenside, 'q'),
    ];
    let held = rights
        .into_iter()
        .filter_map(|(color, wing, letter)| position.castling_rook(color, wing).map(|_| letter));
    let castling = Some(held.collect::<String>()).filter(|letters| !letters.is_empty());
    let fen = position.to_string();
    let mut fields: Vec<String> = fen.split(' ').map(String::from).collect();
    fields[2] = castling.unwrap_or("-".into());
    fields[3] = en_passant.map_or("-".into(), |square| square.to_string());
    polyglot_book_rs::polyglot_hash_from_fen(&fields.join(" ")).map_err(|cause| anyhow!(cause))
}
