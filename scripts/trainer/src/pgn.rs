//! Reading people's games.

use std::fs::File;
use std::ops::ControlFlow::{self, Break, Continue};
use std::path::Path;

use anyhow::{Context, Result, ensure};
use cinto_movegen::Game;
use pgn_reader::{RawTag, Reader, SanPlus, Visitor};

/// The games in a file. One that cannot be read is named on standard error and left out.
pub fn read_games(path: &Path) -> Result<Vec<Game>> {
    let cannot_read = || format!("cannot read {}", path.display());
    let mut reader = Reader::new(File::open(path).with_context(cannot_read)?);
    let mut games = Vec::new();
    for (number, game) in (1..).zip(reader.read_games(&mut Replay)) {
        match game.with_context(cannot_read)? {
            Ok(game) if game.moves().is_empty() => {}
            Ok(game) => games.push(game),
            Err(cause) => eprintln!("{}: game {number} is left out: {cause}", path.display()),
        }
    }
    ensure!(!games.is_empty(), "{} holds no game", path.display());
    Ok(games)
}

struct Replay;

impl Visitor for Replay {
    type Tags = Game;
    type Movetext = Game;
    type Output = Result<Game, String>;

    fn begin_tags(&mut self) -> ControlFlow<Self::Output, Game> {
        Continue(Game::default())
    }

    fn tag(&mut self, game: &mut Game, name: &[u8], value: RawTag) -> ControlFlow<Self::Output> {
        if name.eq_ignore_ascii_case(b"FEN") {
            match value.decode_utf8_lossy().parse() {
                Ok(start) => *game = Game::new(start),
                Err(cause) => return Break(Err(format!("FEN: {cause}"))),
            }
        }
        Continue(())
    }

    fn begin_movetext(&mut self, game: Game) -> ControlFlow<Self::Output, Game> {
        Continue(game)
    }

    fn san(&mut self, game: &mut Game, san: SanPlus) -> ControlFlow<Self::Output> {
        let number = game.position().fullmove_number();
        match game.position().parse_san(&san.to_string()).map(|mv| game.play(mv)) {
            Ok(_) => Continue(()),
            Err(cause) => Break(Err(format!("move {number}, {san}: {cause}"))),
        }
    }

    fn end_game(&mut self, game: Game) -> Self::Output {
        Ok(game)
    }
}
