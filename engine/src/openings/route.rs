//! The way into an opening that a person has asked for, by its name or its ECO code.

use std::fmt;

use anyhow::{Result, ensure};
use cinto_files::quoted;
use cinto_movegen::{Game, Move, Position};

use super::names::{Named, TABLE};

const LONGEST_REQUEST: usize = 100;
/// Other spellings, and those of the table.
const SYNONYMS: [(&str, &str); 7] = [
    ("centre", "center"),
    ("defence", "defense"),
    ("gruenfeld", "grunfeld"),
    ("petroff", "petrov"),
    ("russian", "petrov"),
    ("saemisch", "samisch"),
    ("spanish", "lopez"),
];
/// People add and swap these freely.
const VAGUE: [&str; 5] = ["attack", "defense", "opening", "system", "variation"];

#[derive(Clone)]
pub struct Route {
    /// What was asked for, on one line.
    pub request: String,
    /// The shortest first. Never empty.
    lines: Vec<&'static Named>,
}

impl Route {
    pub fn find(request: &str) -> Result<Self> {
        ensure!(
            request.len() <= LONGEST_REQUEST,
            "no opening's name has over {LONGEST_REQUEST} bytes"
        );
        let (mut wanted, request) =
            (words(request), Vec::from_iter(cinto_files::words(request)).join(" "));
        let mut lines =
            by_code(&wanted.concat().to_uppercase()).unwrap_or_else(|| by_name(&wanted));
        wanted.retain(|word| !VAGUE.contains(&word.as_str()));
        if lines.is_empty() || wanted.is_empty() {
            lines = by_name(&wanted);
        }
        ensure!(
            !lines.is_empty(),
            "Cinto knows no opening {}; try a name such as Sicilian, or a code such as B90",
            quoted(&request)
        );
        lines.sort_by_key(|line| line.keys.len());
        Ok(Self { request, lines })
    }

    /// The moves that lead there soonest. There are none once the game has arrived.
    pub fn moves(&self, game: &Game) -> Vec<Move> {
        let position = game.position();
        let is_behind = |(earlier, _): (Position, Move)| self.plies_from(&earlier) == Some(0);
        if self.plies_from(position) == Some(0) || game.history().any(is_behind) {
            return Vec::new();
        }
        let plies = |&mv: &Move| self.plies_from(&position.play_unchecked(mv));
        let mut moves = position.legal_moves().to_vec();
        let fewest = moves.iter().filter_map(plies).min();
        moves.retain(|mv| fewest.is_some() && plies(mv) == fewest);
        moves
    }

    /// Whether the last move has turned off the way, with no way back.
    pub fn has_just_been_left(&self, game: &Game) -> bool {
        let mut before = game.clone();
        before.undo().is_some()
            && !self.moves(&before).is_empty()
            && self.plies_from(game.position()).is_none()
            && self.moves(game).is_empty()
    }

    fn plies_from(&self, position: &Position) -> Option<usize> {
        let plies = |line: &&Named| line.keys.iter().rev().position(|&key| key == position.key());
        self.lines.iter().filter_map(plies).min()
    }
}

/// The shortest line, as in "B20 Sicilian Defense, 1. e4 c5".
impl fmt::Display for Route {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Named { opening, moves, .. } = self.lines[0];
        write!(f, "{} {},", opening.code, opening.name)?;
        for (ply, mv) in moves.split(' ').enumerate() {
            let number = (ply % 2 == 0).then(|| format!(" {}.", ply / 2 + 1));
            write!(f, "{} {mv}", number.unwrap_or_default())?;
        }
        Ok(())
    }
}

/// With no accents, capitals or possessives, which people type as they please.
fn words(text: &str) -> Vec<String> {
    let text = deunicode::deunicode(text).to_lowercase().replace('\'', "");
    let usual = |word: &str| {
        let word = word.strip_suffix('s').unwrap_or(word);
        SYNONYMS
            .iter()
            .find(|(other, _)| *other == word)
            .map_or(word, |(_, usual)| usual)
            .to_owned()
    };
    let words = text.split(|symbol: char| !symbol.is_alphanumeric());
    words.filter(|word| !["", "game", "the"].contains(word)).map(usual).collect()
}

/// A code that the table lacks gets the one before it, from which it usually branches.
fn by_code(code: &str) -> Option<Vec<&'static Named>> {
    let [b'A'..=b'E', b'0'..=b'9', b'0'..=b'9'] = code.as_bytes() else { return None };
    let nearest = TABLE.iter().rfind(|row| row.opening.code <= code)?.opening.code;
    Some(TABLE.iter().filter(|row| row.opening.code == nearest).collect())
}

/// "Sicilian" is the family, and not every variation that is named after it.
fn by_name(wanted: &[String]) -> Vec<&'static Named> {
    let fits = |name: &str| {
        let own = words(name);
        !wanted.is_empty() && wanted.iter().all(|word| own.contains(word))
    };
    let mut lines: Vec<_> = TABLE.iter().filter(|row| fits(row.opening.name)).collect();
    let families: Vec<_> =
        lines.iter().map(|row| row.opening.family()).filter(|it| fits(it)).collect();
    lines.retain(|row| {
        families.is_empty() || families.iter().any(|it| row.opening.name.contains(it))
    });
    lines
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_opening_is_found_as_people_type_it() {
        for (request, expected) in [
            ("sicilian", "B20 Sicilian Defense, 1. e4 c5"),
            ("  The SICILIAN   defence ", "B20"),
            ("Najdorf", "B90"),
            ("b90", "B90"),
            ("B97", "B90"),
            ("Kings Gambit", "C30"),
            ("King’s Indian Defence", "E61"),
            ("Gruenfeld", "D80"),
            ("reti", "A09"),
            ("Spanish Game", "C60"),
            ("caro kann", "B10"),
            ("English", "A10"),
            ("London", "D00"),
        ] {
            let found = Route::find(request).unwrap().to_string();
            assert!(found.starts_with(expected), "{request}: {found}");
        }
        for request in ["", "the", "F00", "Sicilian Slav", &"a ".repeat(99)] {
            assert!(Route::find(request).is_err(), "{request}");
        }
    }

    #[test]
    fn each_name_of_the_table_finds_its_own_line() {
        for row in TABLE.iter() {
            let route = Route::find(row.opening.name).unwrap();
            assert!(route.lines.iter().any(|it| it.goal() == row.goal()), "{}", row.opening.name);
        }
    }

    #[test]
    fn the_way_is_followed_in_any_order_until_it_ends_or_is_left() {
        for (request, played, expected, is_left) in [
            ("Sicilian", "", "e4", false),
            ("Sicilian", "e4", "c5", false),
            ("Sicilian", "e4 c5", "", false),
            ("Sicilian", "e4 c5 a3", "", false),
            ("Sicilian", "d4", "", true),
            ("Sicilian", "d4 d5 c4", "", false),
            ("Nimzo-Indian", "c4 e6 d4", "Nf6", false),
        ] {
            let (route, mut game) = (Route::find(request).unwrap(), Game::default());
            for text in played.split_whitespace() {
                game.play(game.position().parse_san(text).unwrap()).unwrap();
            }
            let moves = route.moves(&game).into_iter().map(|mv| game.position().san(mv).unwrap());
            let found = (String::from_iter(moves), route.has_just_been_left(&game));
            assert_eq!(found, (expected.to_owned(), is_left), "{played}");
        }
    }
}
