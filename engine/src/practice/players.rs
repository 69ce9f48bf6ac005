//! Who plays, and how a saved game remembers that.

use cinto_movegen::Color;
use cinto_movegen::pgn::Record;
use cinto_search::Sparring;

/// The event of every game that Cinto begins.
pub const EVENT: &str = "Casual game";
const CINTO: &str = "Cinto";
const PLAYER: &str = "Player";
/// The tag for Cinto's rating where it has taken over from a player, whose own tags stay.
const CINTOS_RATING: &str = "CintoElo";

#[derive(Clone, Copy)]
pub enum Players {
    TwoPeople,
    AgainstCinto { cinto: Color, sparring: Sparring },
}

impl Players {
    /// The players of a game that Cinto has saved.
    pub fn of(record: &Record) -> Option<Self> {
        let tag = |color: Color, name| record.tag(&format!("{color}{name}"));
        let cinto =
            match Color::ALL.map(|color| tag(color, "Type")).each_ref().map(Option::as_deref) {
                [Some("human"), Some("human")] => return Some(Self::TwoPeople),
                [Some("program"), Some("human")] => Color::White,
                [Some("human"), Some("program")] => Color::Black,
                _ => return None,
            };
        // Other programs write those tags too.
        let is_named = tag(cinto, "").is_some_and(|name| name == CINTO)
            || record.tag("Event").is_some_and(|event| event == EVENT);
        let rating =
            record.tag(CINTOS_RATING).or_else(|| tag(cinto, "Elo").filter(|_| is_named))?;
        let rating = rating.parse().ok().filter(|rating| Sparring::RATINGS.contains(rating))?;
        Some(Self::AgainstCinto { cinto, sparring: Sparring::new(rating) })
    }

    /// Writes who plays from here on. Only the names and the rating that Cinto gave are changed.
    pub fn sign(self, record: &mut Record) {
        let had_side =
            Self::of(record).and_then(Self::cinto).filter(|_| record.tag(CINTOS_RATING).is_none());
        record.remove_tag(CINTOS_RATING);
        for color in Color::ALL {
            let (is_person, name, elo) =
                (self.is_person(color), color.to_string(), format!("{color}Elo"));
            if had_side == Some(color) && record.tag(&name).is_some_and(|name| name == CINTO) {
                record.remove_tag(&elo);
            }
            let is_nameless =
                record.tag(&name).is_none_or(|name| ["?", PLAYER, CINTO].contains(&&*name));
            let is_free = is_nameless && record.tag(&elo).is_none();
            if is_free {
                record.set_tag(&name, if is_person { PLAYER } else { CINTO });
            }
            record.set_tag(&format!("{color}Type"), if is_person { "human" } else { "program" });
            if let (false, Self::AgainstCinto { sparring, .. }) = (is_person, self)
                && let rating = sparring.rating.to_string()
                && record.tag(&elo).is_none_or(|old| old != rating)
            {
                record.set_tag(if is_free { &elo } else { CINTOS_RATING }, &rating);
            }
        }
    }

    /// The side that Cinto plays.
    pub fn cinto(self) -> Option<Color> {
        match self {
            Self::TwoPeople => None,
            Self::AgainstCinto { cinto, .. } => Some(cinto),
        }
    }

    pub fn is_person(self, color: Color) -> bool {
        self.cinto() != Some(color)
    }
}
