//! The lessons. The page holds the position, so a task needs no state here.

use anyhow::{Context, Result};
use cinto_movegen::Game;
use serde_json::{Value, json};

use super::analysis::{Analyst, typed_move};
use super::store::Store;
use crate::page::view;
use crate::practice::Progress;
use crate::practice::lessons::{Goal, LESSONS, Lesson};
use crate::practice::task::{Attempt, Standing};
use crate::review::Watch;

pub fn list(store: &Store) -> Result<Value> {
    let done = Progress::read(&store.folder)?.lessons;
    let describe = |&Lesson { topic, title, text, task, goal, .. }| {
        json!({
            "topic": topic, "title": title, "text": text, "task": task,
            "isDone": done.contains(topic),
            "isPointing": matches!(goal, Goal::Find(_)),
            "hasHints": matches!(goal, Goal::Mate | Goal::Win),
            "star": if let Goal::Reach(square) = goal { Some(square.to_string()) } else { None },
        })
    };
    Ok(LESSONS.iter().map(describe).collect())
}

/// Without a text, the position is only shown. Without a FEN, it is the lesson's first.
pub fn attempt(
    store: &Store,
    analyst: &Analyst,
    topic: &str,
    fen: Option<&str>,
    text: Option<&str>,
) -> Result<Value> {
    let lesson = LESSONS.iter().find(|it| it.topic == topic).context("There is no such lesson")?;
    let game = Game::from_fen(fen.unwrap_or(lesson.fen))?;
    let (mut position, mut last, mut is_done, mut fault) = (*game.position(), None, false, None);
    match (lesson.goal, text) {
        (_, None) => {}
        (Goal::Find(square), Some(text)) => {
            is_done = text.trim().eq_ignore_ascii_case(&square.to_string());
            anyhow::ensure!(
                is_done,
                "That is {text}. Go along the letters at the bottom, and up the numbers"
            );
        }
        (goal, Some(text)) => {
            let mv = typed_move(&game, text)?;
            let Attempt { reply, position: after, standing } =
                analyst.lend(&Watch::default(), |judge| goal.attempt(&position, mv, judge));
            (position, last, is_done) =
                (after, Some(reply.unwrap_or(mv)), standing == Standing::Done);
            fault = if let Standing::Failed(cause) = standing { Some(cause) } else { None };
        }
    }
    if is_done {
        Progress::update(&store.folder, |progress| _ = progress.lessons.insert(topic.to_owned()))?;
    }
    Ok(json!({
        "position": view::position(&position),
        "moves": view::legal_moves(&position),
        "last": last.map(view::arrow),
        "isDone": is_done,
        "fault": fault,
    }))
}
