//! The clocks. What each side has left is kept in the game itself, as `[%clk]` after each move.

use std::time::Duration;

use cinto_movegen::Color;
use cinto_movegen::pgn::{Record, Text};

use crate::notes::clock_after;

const LONGEST: Duration = Duration::from_secs(24 * 3600);

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct TimeControl {
    base: Duration,
    pub increment: Duration,
}

impl TimeControl {
    /// Minutes and seconds, as in `5+3`.
    pub fn parse(text: &str) -> Result<Self, &'static str> {
        Self::read(text, 60.0)
            .ok_or("not minutes and seconds of increment, as 5+3 is, of up to a day")
    }

    /// That of a game which Cinto has kept the clocks of.
    pub fn of(record: &Record) -> Option<Self> {
        Self::read(&record.tag("TimeControl")?, 1.0)
    }

    fn read(text: &str, unit: f64) -> Option<Self> {
        let (base, increment) = text.split_once(['+', '|']).unwrap_or((text, "0"));
        let time = |text: &str, unit: f64| {
            let time = Duration::try_from_secs_f64(text.trim().parse::<f64>().ok()? * unit).ok()?;
            (time <= LONGEST).then_some(time)
        };
        // The tag holds whole seconds.
        let whole = |time: Duration| Duration::from_secs(time.as_secs_f64().round() as u64);
        let (base, increment) = (whole(time(base, unit)?), whole(time(increment, 1.0)?));
        (!base.is_zero()).then_some(Self { base, increment })
    }

    pub fn sign(self, record: &mut Record) {
        record.set_tag(
            "TimeControl",
            &format!("{}+{}", self.base.as_secs(), self.increment.as_secs()),
        );
    }

    /// What a side had left after its last move among the first `plies`.
    pub fn remaining(self, record: &Record, plies: usize, color: Color) -> Duration {
        let own = record
            .line
            .walk(record.start)
            .take(plies)
            .filter(|(position, _)| position.side_to_move() == color);
        own.filter_map(|(_, step)| clock_after(step)).last().unwrap_or(self.base)
    }
}

pub fn comment(remaining: Duration) -> Text {
    let tenths = remaining.as_millis() / 100;
    let (hours, minutes) = (tenths / 36_000, tenths / 600 % 60);
    format!("[%clk {hours}:{minutes:02}:{:02}.{}]", tenths / 10 % 60, tenths % 10).into()
}

/// As in "4:07".
pub fn face(remaining: Duration) -> String {
    format!("{}:{:02}", remaining.as_secs() / 60, remaining.as_secs() % 60)
}
