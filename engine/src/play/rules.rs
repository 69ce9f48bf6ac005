//! The rules of chess in the terminal, one short topic at a time.

use cinto_files::{quoted, words};

use super::console::{say, say_safely};
use crate::practice::lessons::{LESSONS, Lesson};

const COLUMNS: usize = 79;

/// Without a topic, it says the least that a player needs, and lists the topics.
pub fn explain(topic: Option<&str>) {
    let is_named = |it: &&Lesson| Some(it.topic) == topic;
    let is_meant =
        |it: &&Lesson| topic.is_some_and(|topic| it.title.to_lowercase().contains(topic));
    match (LESSONS.iter().find(is_named).or_else(|| LESSONS.iter().find(is_meant)), topic) {
        (Some(lesson), _) => return say(&format!("{}\n{}", lesson.title, wrapped(lesson.text))),
        (None, Some(topic)) => say_safely(&format!("There is no topic {}.", quoted(topic))),
        (None, None) => {
            say("White moves first, and then the players take turns. The aim is to checkmate.")
        }
    }
    let topics: Vec<_> = LESSONS.iter().map(|lesson| lesson.topic).collect();
    say(&wrapped(&format!(
        "Type 'rules' and a topic, as in 'rules knight': {}.",
        topics.join(", ")
    )));
}

fn wrapped(text: &str) -> String {
    let mut lines = Vec::<String>::new();
    for word in words(text) {
        match lines.last_mut().filter(|line| line.len() + word.len() < COLUMNS) {
            Some(line) => *line += &format!(" {word}"),
            None => lines.push(word.to_owned()),
        }
    }
    lines.join("\n")
}
