//! The letters that stand for the pieces, in the languages that games are usually written in.

/// A way to write the pieces.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Language {
    pub name: &'static str,
    /// For king, queen, rook, bishop and knight.
    letters: &'static str,
}

/// What the standard asks for.
pub const ENGLISH: Language = Language { name: "English", letters: "KQRBN" };
/// With a `P` before a pawn's move, or with a capital for its file.
pub const LOOSE_ENGLISH: Language = Language { name: "English", letters: "" };
/// Those that are tried when a game is not in [`ENGLISH`].
pub const OTHERS: [Language; 5] = [
    LOOSE_ENGLISH,
    Language { name: "German", letters: "KDTLS" },
    Language { name: "French", letters: "RDTFC" },
    Language { name: "Spanish or Italian", letters: "RDTAC" },
    Language { name: "Dutch", letters: "KDTLP" },
];

impl Language {
    /// Rewrites a move with the English letters. `None` if it has a piece that this language lacks.
    pub fn translate(self, word: &mut [u8]) -> Option<()> {
        let english = |letter: u8| {
            self.letters
                .bytes()
                .position(|own| own == letter)
                .map(|at| ENGLISH.letters.as_bytes()[at])
        };
        let has_small_letter = word.iter().any(u8::is_ascii_lowercase);
        match word {
            // That is a knight in Dutch.
            [b'P', ..] if self == ENGLISH => return None,
            [b'O', ..] | [b'A'..=b'H', b'1'..=b'8'] => {}
            [file @ (b'A' | b'C' | b'D' | b'F'), ..] if self == LOOSE_ENGLISH => {
                file.make_ascii_lowercase()
            }
            _ if self.name == ENGLISH.name => {}
            [letter @ b'A'..=b'Z', ..] if has_small_letter => *letter = english(*letter)?,
            // Where all are capitals, nothing tells a file from a piece.
            [b'A'..=b'Z', ..] => return None,
            _ => {}
        }
        if let [.., b'1' | b'8' | b'=', promotion @ b'A'..=b'Z'] = word
            && self != LOOSE_ENGLISH
        {
            *promotion = english(*promotion)?;
        }
        Some(())
    }
}
