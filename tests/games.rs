//! Whole games, with every answer checked.

use cinto_movegen::{Color, Outcome, Position};

use crate::harness::*;

/// Plays to the end by the rules. `choose` gets the text for `position fen`.
pub fn play_out(start: &str, mut choose: impl FnMut(&str, Color) -> String) -> Outcome {
    let mut text = format!("{start} moves");
    loop {
        let game = game(&text);
        if let Some(outcome) = game.outcome() {
            return outcome;
        }
        let mv = choose(&text, game.position().side_to_move());
        text += &format!(" {mv}");
    }
}

#[test]
fn the_side_that_thinks_wins_in_chess_and_chess960() {
    let shuffled = Position::double_chess960(77, 902).unwrap().to_string();
    for (start, thinker) in [(START, Color::Black), (&shuffled, Color::White)] {
        let option = format!("UCI_Chess960 value {}", start != START);
        let mut players = [(); 2].map(|()| Cinto::with(&[&option]));
        let outcome = play_out(start, |position, mover| {
            let limits = if mover == thinker { "nodes 10000" } else { "depth 1" };
            players[mover.index()].search(position, limits).best
        });
        assert_eq!(outcome.winner(), Some(thinker), "{outcome} from {start}");
    }
}

#[test]
fn the_least_force_that_can_mates_a_bare_king() {
    for pieces in ["1Q2K3", "R3K3", "2B1KB2", "1NB1K3"] {
        let start = format!("8/8/8/4k3/8/8/8/{pieces} w - - 0 1");
        let mut cinto = Cinto::start();
        let outcome = play_out(&start, |position, _| cinto.search(position, "nodes 100000").best);
        assert_eq!(outcome.winner(), Some(Color::White), "{outcome} from {start}");
    }
}

#[test]
fn two_threads_play_a_game_on_the_clock() {
    let mut cinto = Cinto::with(&["Threads value 2"]);
    let mut plies = 0;
    play_out(START, |position, _| {
        plies += 1;
        let moves_to_go = 40 - plies / 2 % 40;
        cinto
            .search(position, &format!("wtime 400 btime 400 winc 2 binc 2 movestogo {moves_to_go}"))
            .best
    });
    assert!(plies > 10);
}
