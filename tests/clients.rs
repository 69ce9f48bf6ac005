//! The habits of real clients. python-chess itself drives the tests in `python/`.

use cinto_movegen::{Color, Position, Wing};

use crate::games::play_out;
use crate::harness::*;

/// Sends back every option that `uci` declares, with its default, as Arena does.
fn send_every_option(cinto: &mut Cinto) {
    cinto.send("uci");
    for line in cinto.until("uciok") {
        let Some((name, rest)) =
            line.strip_prefix("option ").and_then(|line| line.split_once(" type "))
        else {
            continue;
        };
        let default = rest.split(' ').nth(2).map(|default| format!(" value {default}"));
        cinto.accept(&format!("setoption {name}{}", default.unwrap_or_default()));
    }
}

#[test]
fn arena_sends_every_option_and_that_changes_nothing() {
    let mut cinto = Cinto::start();
    send_every_option(&mut cinto);
    assert_eq!(cinto.search(KIWIPETE, "depth 7"), Cinto::start().search(KIWIPETE, "depth 7"));
}

#[test]
fn arena_plays_chess960_with_kqkq_and_o_o_and_ponders_with_movetime() {
    let mut cinto = Cinto::start();
    send_every_option(&mut cinto);
    cinto.accept("setoption name UCI_Chess960 value true\r\nsetoption name Ponder value true\r");
    let start = "1r3kr1/pppppppp/2nn4/8/8/2NN4/PPPPPPPP/1R3KR1 w KQkq - 0 1";
    let mut as_arena_writes = format!("position fen {start} moves");
    play_out(start, |text, mover| {
        let position = *game(text).position();
        let wing = if mover == Color::White { Wing::Kingside } else { Wing::Queenside };
        let castle = position
            .castling_rook(mover, wing)
            .map(|rook| format!("{}{rook}", position.king(mover)));
        let forced = castle.map(|mv| format!(" searchmoves {mv}")).unwrap_or_default();
        cinto.send(&format!("{as_arena_writes}\r\ngo ponder movetime 3{forced}\r"));
        cinto.send("ponderhit\r");
        let best = cinto.answer(text).best;

        let mv = position.parse_uci(&best).unwrap();
        let written = if mv.is_castling() { position.san(mv).unwrap() } else { best.clone() };
        as_arena_writes += &format!(" {written}");
        best
    });
    assert!(as_arena_writes.contains(" moves O-O O-O-O "), "{as_arena_writes}");
}

#[test]
fn cute_chess_sends_shredder_fen_and_negative_clocks_and_ends_pondering_at_once() {
    let mut cinto = Cinto::with(&["UCI_Chess960 value true", "Ponder value true"]);
    let start = Position::chess960(100).unwrap().to_string();
    assert!(start.contains(" HEhe "), "{start}");
    for signal in ["ponderhit", "stop"] {
        cinto.search(&start, &format!("ponder wtime -7 btime -12 winc 10 binc 10\n{signal}"));
    }
}

#[test]
fn python_chess_writes_the_usual_start_with_file_letters_and_stops_twice() {
    let mut cinto = Cinto::with(&["UCI_Chess960 value true"]);
    let start = START.replace("KQkq", "HAha");
    let castled = format!("{start} moves e2e4 e7e5 g1f3 g8f6 f1c4 f8c5 e1h1");
    cinto
        .search(&castled, "wtime 9000 btime 9000 depth 40 nodes 9999999 movetime 9000\nstop\nstop");
    assert_eq!(cinto.search(KIWIPETE, "depth 1 searchmoves e1g1").best, "e1h1");
}

#[test]
fn polyglot_puts_ponder_last_and_gives_a_time_with_a_depth() {
    let mut cinto = Cinto::start();
    cinto.send("position startpos\ngo wtime 100 btime 100 ponder");
    cinto.hold_until("ponderhit", START);
    assert_eq!(cinto.search(START, "movetime 98000 depth 3").last().depth, 3);
}

#[test]
fn nibbler_turns_chess960_on_for_ordinary_games() {
    let mut cinto = Cinto::with(&["UCI_Chess960 value true"]);
    cinto.send(&format!("position fen {KIWIPETE}\ngo infinite searchmoves e1h1 e1a1"));
    assert!(["e1h1", "e1a1"].contains(&cinto.hold_until("stop", KIWIPETE).best.as_str()));
}

#[test]
fn en_croissant_gets_complete_sets_of_one_depth_whenever_it_stops() {
    let mut cinto = Cinto::with(&["MultiPV value 3", "Threads value 2"]);
    for nodes in (3000..30_000).step_by(1700) {
        assert_eq!(cinto.search(KIWIPETE, &format!("nodes {nodes}")).last_set().len(), 3);
    }
}

#[test]
fn fastchess_gets_no_line_that_runs_past_a_draw() {
    let mut cinto = Cinto::with(&["MultiPV value 8"]);
    let shuffled = format!("{START} moves g1f3 g8f6 f3g1 f6g8 g1f3 g8f6 f3g1");
    assert_eq!(cinto.search(&shuffled, "depth 8 searchmoves f6g8").last().pv, ["f6g8"]);
    for clock in 95..=101 {
        cinto.search(&KIWIPETE.replace(" 0 1", &format!(" {clock} 90")), "depth 6");
    }
}
