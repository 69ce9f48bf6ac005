//! Who plays, and how a saved game remembers that.

use cinto_movegen::Color;
use cinto_movegen::pgn::Record;
use cinto_search::Sparring;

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
        let rating =
            tag(cinto, "Elo")?.parse().ok().filter(|rating| Sparring::RATINGS.contains(rating))?;
        Some(Self::AgainstCinto { cinto, sparring: Sparring::new(rating) })
    }

    /// Writes who plays from here on. A side keeps its name unless it changes hands.
    pub fn sign(self, record: &mut Record) {
        for color in Color::ALL {
            let is_person = self.is_person(color);
            let was_person =
                record.tag(&format!("{color}Type")).is_none_or(|kind| kind != "program");
            if was_person != is_person {
                record.remove_tag(&format!("{color}Elo"));
            }
            if was_person != is_person
                || record.tag(&color.to_string()).is_none_or(|name| name == "?")
            {
                record.set_tag(&color.to_string(), if is_person { "Player" } else { "Cinto" });
            }
            record.set_tag(&format!("{color}Type"), if is_person { "human" } else { "program" });
        }
        if let Self::AgainstCinto { cinto, sparring } = self {
            record.set_tag(&format!("{cinto}Elo"), &sparring.rating.to_string());
        }
    }

    /// The side that Cinto plays.
    pub fn cinto(self) -> Option<Color> {
        match self {
            Self::TwoPeople => None,
            Self::AgainstCinto { cinto, .. } => Some(cinto),
        }
    }

    /// The rating at which the person is taken to play.
    pub fn rating(self) -> u32 {
        match self {
            Self::TwoPeople => 1500,
            Self::AgainstCinto { sparring, .. } => sparring.rating,
        }
    }

    pub fn is_person(self, color: Color) -> bool {
        self.cinto() != Some(color)
    }
}
