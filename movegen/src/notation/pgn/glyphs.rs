//! The symbols that annotators write, as numeric annotation glyphs.

/// The glyph that a word or the end of a move stands for.
pub fn glyph(symbol: &str) -> Option<u16> {
    Some(match symbol {
        "!" => 1,
        "?" => 2,
        "!!" | "‼" => 3,
        "??" | "⁇" => 4,
        "!?" | "⁉" => 5,
        "?!" | "⁈" => 6,
        "□" => 7,
        "=" => 10,
        "∞" | "~" => 13,
        "+=" | "+/=" | "⩲" => 14,
        "=+" | "=/+" | "⩱" => 15,
        "+/-" | "±" => 16,
        "-/+" | "∓" => 17,
        "+-" => 18,
        "-+" => 19,
        "N" => 146,
        "D" => 201,
        other => return other.strip_prefix('$')?.parse().ok(),
    })
}

/// Whether a word is made of signs alone, and so cannot be meant as a move.
pub fn is_sign(word: &str) -> bool {
    word.chars().all(|symbol| !symbol.is_alphanumeric() && symbol != char::REPLACEMENT_CHARACTER)
}
