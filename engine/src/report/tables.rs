//! The report's tables, which the terminal and the page both show.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use super::tally::{Mistake, Outing, Place, TIME_PRESSURE, Tally, WON};
use crate::review::{Kind, Mark, Phase};

/// Time is cut into days, months or years, whichever first makes no more rows than this.
const MOST_PERIODS: usize = 24;
const RESULT_COLUMNS: [&str; 4] = ["Games", "Won, drawn, lost", "Score", "Accuracy"];

pub struct Table {
    pub title: String,
    pub columns: Vec<&'static str>,
    pub rows: Vec<Row>,
}

pub struct Row {
    pub cells: Vec<String>,
    /// The accuracy that it is about, in percent.
    pub bar: Option<f64>,
    pub places: Vec<Place>,
}

impl Row {
    pub fn of(cells: Vec<String>) -> Self {
        Self { cells, bar: None, places: Vec::new() }
    }

    fn with<'a>(cells: Vec<String>, places: impl IntoIterator<Item = &'a Place>) -> Self {
        Self { places: places.into_iter().cloned().collect(), ..Self::of(cells) }
    }
}

/// Those that have a row.
pub fn all(tally: &Tally) -> Vec<Table> {
    let colours = grouped(&tally.games, |game| Some(game.side.index()));
    let colours = colours.into_values().map(|games| (games[0].side.to_string(), games));
    let openings = grouped(&tally.games, |game| Some((game.opening?.family(), game.side.index())));
    let mut openings: Vec<_> = openings
        .into_iter()
        .map(|((name, _), games)| (format!("{name}, as {}", games[0].side), games))
        .collect();
    openings.sort_by_key(|(_, games)| Reverse(games.len()));
    let tables = [
        advice(tally),
        results("By colour", "Colour", colours),
        phases(tally),
        results("Over time", "When", periods(&tally.games)),
        results("By opening", "Opening", openings),
        kinds(tally),
        time_pressure(tally),
        unconverted(tally),
    ];
    tables.into_iter().filter(|table| !table.rows.is_empty()).collect()
}

fn table(title: &str, columns: &[&'static str], rows: impl IntoIterator<Item = Row>) -> Table {
    Table { title: title.to_owned(), columns: columns.to_vec(), rows: rows.into_iter().collect() }
}

fn grouped<K: Ord>(
    games: &[Outing],
    key: impl Fn(&Outing) -> Option<K>,
) -> BTreeMap<K, Vec<&Outing>> {
    let mut groups = BTreeMap::<K, Vec<_>>::new();
    for (key, game) in games.iter().filter_map(|game| Some((key(game)?, game))) {
        groups.entry(key).or_default().push(game);
    }
    groups
}

fn mean(values: impl Iterator<Item = f64>) -> Option<f64> {
    let values: Vec<_> = values.collect();
    (!values.is_empty()).then(|| values.iter().sum::<f64>() / values.len() as f64)
}

fn percent(value: Option<f64>) -> String {
    value.map_or("-".to_owned(), |value| format!("{value:.0}%"))
}

fn results<'a>(
    title: &str,
    heading: &'static str,
    groups: impl IntoIterator<Item = (String, Vec<&'a Outing>)>,
) -> Table {
    let row = |(name, games): (String, Vec<&Outing>)| {
        let [won, drawn, lost] = [1.0, 0.5, 0.0]
            .map(|points| games.iter().filter(|game| game.points == Some(points)).count());
        let score = mean(games.iter().filter_map(|game| Some(100.0 * game.points?)));
        let bar = mean(games.iter().filter_map(|game| game.accuracy));
        let record = format!("{won}, {drawn}, {lost}");
        Row {
            bar,
            ..Row::of(vec![name, games.len().to_string(), record, percent(score), percent(bar)])
        }
    };
    table(title, &[&[heading][..], &RESULT_COLUMNS].concat(), groups.into_iter().map(row))
}

/// Games with no dates, or all of one day, are taken in the order of the file.
fn periods(games: &[Outing]) -> Vec<(String, Vec<&Outing>)> {
    let by = |parts: usize| grouped(games, |game| Some(game.date.get(..parts)?.to_vec()));
    let dated =
        [3, 2, 1].map(by).into_iter().find(|groups| (1..=MOST_PERIODS).contains(&groups.len()));
    if let Some(groups) = dated.filter(|groups| groups.len() > 1) {
        let name = |date: Vec<u16>| {
            date.iter().map(|part| format!("{part:02}")).collect::<Vec<_>>().join("-")
        };
        return groups.into_iter().map(|(date, games)| (name(date), games)).collect();
    }
    let size = games.len().div_ceil(10).max(5);
    let runs = (1..).step_by(size).zip(games.chunks(size)).filter(|_| games.len() > size);
    runs.map(|(first, run)| {
        (format!("Your games {first} to {}", first + run.len() - 1), run.iter().collect())
    })
    .collect()
}

fn phases(tally: &Tally) -> Table {
    let row = |phase: Phase| {
        let accuracy = tally.phases[phase as usize];
        let bar = Some(accuracy.percent()?);
        Some(Row {
            bar,
            ..Row::of(vec![phase.name().to_owned(), accuracy.moves.to_string(), percent(bar)])
        })
    };
    table("By phase", &["Phase", "Moves", "Accuracy"], Phase::ALL.into_iter().filter_map(row))
}

/// The commonest first. `None` is for those with no reason.
fn by_kind(tally: &Tally) -> Vec<(Option<Kind>, Vec<&Mistake>)> {
    let mut groups = BTreeMap::<_, Vec<_>>::new();
    for mistake in &tally.mistakes {
        let unexplained = mistake.kinds.is_empty().then_some(None);
        for kind in mistake.kinds.iter().copied().map(Some).chain(unexplained) {
            groups.entry(kind).or_default().push(mistake);
        }
    }
    let mut groups = Vec::from_iter(groups);
    groups.sort_by_key(|(kind, mistakes)| (kind.is_none(), Reverse(mistakes.len())));
    groups
}

fn kinds(tally: &Tally) -> Table {
    let row = |(kind, mistakes): (Option<Kind>, Vec<&Mistake>)| {
        let count = |mark| mistakes.iter().filter(|it| it.mark == mark).count().to_string();
        let name = kind.map_or("no reason found", Kind::name).to_owned();
        Row::with(
            vec![name, count(Mark::Blunder), count(Mark::Mistake)],
            mistakes.iter().map(|it| &it.place),
        )
    };
    table(
        "Mistakes by kind",
        &["Kind", "Blunders", "Mistakes"],
        by_kind(tally).into_iter().map(row),
    )
}

fn hurried(tally: &Tally, is_hurried: bool) -> Vec<&Place> {
    let mistakes = tally.mistakes.iter().filter(|it| it.is_hurried == Some(is_hurried));
    mistakes.map(|it| &it.place).collect()
}

fn time_pressure(tally: &Tally) -> Table {
    let row = |is_hurried: bool| {
        let (moves, places) =
            (tally.clocked_moves[usize::from(is_hurried)], hurried(tally, is_hurried));
        let name = format!(
            "{} 1/{TIME_PRESSURE} of the time left",
            if is_hurried { "Under" } else { "Over" }
        );
        let share = percent((moves > 0).then(|| 100.0 * places.len() as f64 / moves as f64));
        let cells = vec![name, moves.to_string(), places.len().to_string(), share];
        Row::with(cells, places.into_iter().filter(|_| is_hurried))
    };
    let rows = [false, true].map(row).into_iter().filter(|_| tally.clocked_moves != [0, 0]);
    table("Time pressure", &["Clock", "Moves", "Mistakes and blunders", "Share"], rows)
}

fn thrown_away(tally: &Tally, points: &[f64]) -> Vec<Place> {
    let games =
        tally.games.iter().filter(|game| game.points.is_some_and(|it| points.contains(&it)));
    games.filter_map(|game| game.last_won.clone()).collect()
}

fn unconverted(tally: &Tally) -> Table {
    let row = |(name, points): (&str, f64)| {
        let places = thrown_away(tally, &[points]);
        let cells = vec![name.to_owned(), places.len().to_string()];
        (!places.is_empty()).then(|| Row::with(cells, places.iter().filter(|_| points < 1.0)))
    };
    let title = format!("Games in which you were {} pawns ahead by the score", WON / 100);
    let ends = [("Won", 1.0), ("Not converted: drawn", 0.5), ("Not converted: lost", 0.0)];
    table(&title, &["Result", "Games"], ends.into_iter().filter_map(row))
}

/// What has gone wrong most often, with a blunder counted twice.
fn advice(tally: &Tally) -> Table {
    let mut topics = Vec::new();
    for (kind, mut mistakes) in by_kind(tally) {
        // A tactic that only helps another is not what went wrong.
        mistakes
            .retain(|it| it.kinds.first() == kind.as_ref() || kind == Some(Kind::IgnoredThreat));
        let weight = mistakes.len() + mistakes.iter().filter(|it| it.mark == Mark::Blunder).count();
        // "Material" is what is left when nothing more can be said, and no lesson of its own.
        let lesson = kind.filter(|&kind| kind != Kind::Material && weight > 0);
        topics.extend(lesson.map(|kind| (weight, kind.name(), mistakes.len(), kind.advice())));
    }
    let ([calm, short], late) = (tally.clocked_moves, hurried(tally, true).len());
    if late * calm > 2 * hurried(tally, false).len() * short {
        topics.push((
            2 * late,
            "time pressure",
            late,
            "Move faster early on, and keep time for the end",
        ));
    }
    let wasted = thrown_away(tally, &[0.0, 0.5]).len();
    if wasted > 0 {
        topics.push((
            2 * wasted,
            "won positions",
            wasted,
            "When ahead, trade pieces and take no risks",
        ));
    }
    topics.sort_by_key(|topic| Reverse(topic.0));
    let row = |(_, name, times, advice): (usize, &str, usize, &str)| {
        Row::of(vec![name.to_owned(), times.to_string(), advice.to_owned()])
    };
    table(
        "Practise these first",
        &["Topic", "Times", "What to do"],
        topics.into_iter().take(3).map(row),
    )
}
