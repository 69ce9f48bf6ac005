//! Endings without tables.

use cinto_movegen::{Game, PieceKind};

use crate::harness::*;

#[test]
fn textbook_draws_read_level_and_wins_read_won() {
    let mut cinto = Cinto::start();
    for (position, is_won) in [
        ("7k/8/6KP/8/8/8/4B3/8 w - -", false),
        ("6k1/8/8/7P/7P/5K2/4B3/8 w - -", false),
        ("8/4k3/8/4K3/4P3/8/8/8 w - -", false),
        ("4k3/8/4b3/8/8/8/8/R2K4 w - -", false),
        ("4k3/8/4n3/8/8/8/8/R2K4 w - -", false),
        ("4k3/8/8/8/8/8/8/NN2K3 w - -", false),
        ("4k3/4r3/8/8/8/8/8/RN1K4 w - -", false),
        ("R7/6k1/P4r2/8/8/8/8/6K1 w - -", false),
        ("4Q3/8/4K3/8/8/2k5/p7/8 b - -", false),
        ("3kb3/8/8/1p1p1p1p/pPpPpPpP/P1P1P1P1/8/2BQK3 w - -", false),
        ("R7/P4k2/8/8/8/8/r7/6K1 w - -", true),
        ("7k/8/6KP/8/8/8/3B4/8 w - -", true),
        ("4k3/8/4K3/4P3/8/8/8/8 w - -", true),
        ("4k3/4r3/8/8/8/8/8/Q2K4 w - -", true),
        ("1K1k4/1P6/8/8/8/8/r7/2R5 w - -", true),
    ] {
        let score = cinto.search(position, "nodes 300000").last().worth();
        assert!(if is_won { score > 150 } else { score.abs() < 50 }, "{position}: {score}");
    }
}

#[test]
fn a_rook_beats_a_knight_that_is_cut_off_from_its_king() {
    let score = Cinto::start().search("8/7n/8/8/RK6/8/2k5/8 w - -", "nodes 300000").last().worth();
    assert!(score > 80, "{score}");
}

#[test]
fn a_sacrifice_breaks_through_a_wall() {
    let answer =
        Cinto::start().search("4k3/8/8/1p1p1p1p/pPpPpPpP/P1P1P1P1/8/RR1QK3 w - -", "depth 16");
    assert!(answer.last().worth() > 300, "{}", answer.verdict());
}

#[test]
fn a_queen_beats_a_rook() {
    let (mut cinto, start) = (Cinto::start(), "5r2/8/5k2/7Q/8/8/K7/8 w - - 0 1");
    let mut game = Game::new(start.parse().unwrap());
    while game.outcome().is_none() && game.position().occupied().len() == 4 {
        let moves: Vec<_> = game.moves().iter().map(ToString::to_string).collect();
        let limit = ["nodes 100000", "nodes 20000"][moves.len() % 2];
        let answer = cinto.search(&format!("{start} moves {}", moves.join(" ")), limit);
        game.play(game.position().parse_uci(&answer.last().pv[0]).unwrap()).unwrap();
    }
    let is_mate = game.position().is_checkmate();
    assert!(is_mate || game.position().by_kind(PieceKind::Rook).is_empty(), "{}", game.position());
}

#[test]
fn a_dead_position_is_searched_deep_at_little_cost() {
    for position in [
        "7k/3B4/7K/7P/8/8/8/8 w - -",
        "7k/3B4/7K/7P/p7/P7/8/8 w - -",
        "8/8/k7/p1p1p1p1/P1P1P1P1/8/8/K7 w - -",
        "8/3k4/2b1p3/3pPp2/3P1P2/4B3/3K4/8 w - -",
    ] {
        let answer = Cinto::start().search(position, "depth 16 nodes 1000000");
        assert_eq!(answer.last().depth, 16, "{position}");
    }
}

#[test]
fn a_mate_once_found_is_kept_by_a_shallower_search() {
    for position in [
        "8/8/8/8/8/k2K4/8/1R6 w - -",
        "3k4/8/8/8/3K4/8/8/R7 w - -",
        "8/k7/8/2K5/8/8/4B3/4B3 w - -",
        "8/8/8/8/6B1/2K5/k6B/8 w - -",
    ] {
        let mut cinto = Cinto::start();
        let deep = cinto.search(position, "depth 18");
        let later = format!("{position} moves {}", deep.last().pv[..2].join(" "));
        let mates = (deep.last().mate(), cinto.search(&later, "depth 4").last().mate());
        assert!(matches!(mates, (Some(first), Some(then)) if then < first), "{later}: {mates:?}");
    }
}

#[test]
fn a_lead_fades_as_the_fifty_move_count_rises() {
    let mut cinto = Cinto::start();
    let scores = [0, 40, 70, 99].map(|clock| {
        let lines =
            cinto.ask(&format!("position fen 4k3/pp6/8/8/8/8/PPP5/3RK3 w - - {clock} 99\neval"));
        lines.last().unwrap().split(' ').nth(2).unwrap().parse::<i32>().unwrap()
    });
    assert!(
        scores.is_sorted_by(|earlier, later| earlier > later) && 6 * scores[3] < scores[0],
        "{scores:?}"
    );
}

#[test]
fn eval_shows_what_the_score_rests_on() {
    let lines = Cinto::start().ask("position fen 7k/8/6KP/8/8/8/4B3/8 w - -\neval");
    assert_eq!(
        lines[lines.len() - 3..],
        [
            "Ending: rook's pawns cannot drive the king from the corner",
            "Chances for White: win 0.0%, draw 100.0%, loss 0.0%",
            "Evaluation: cp 0 for White",
        ]
    );
    let lines = Cinto::start().ask("eval");
    let worth = |line: usize, file: usize| {
        lines[line].split_whitespace().nth(1 + file).unwrap()[1..].parse::<f64>().unwrap()
    };
    let ([queen, knight, pawn], black_queen) =
        ([worth(8, 3), worth(8, 1), worth(7, 0)], worth(1, 3));
    assert!(queen > knight && knight > pawn && pawn > 0.0 && black_queen > knight, "{lines:#?}");
}

#[test]
fn past_fifty_moves_only_a_mate_at_once_is_a_win() {
    let mut cinto = Cinto::start();
    for fen in ["8/8/8/4k3/8/8/8/1Q2K3 w - - 100 90", "8/8/8/4k3/8/8/P7/Q3K3 b - - 140 90"] {
        let answer = cinto.search(fen, "depth 8");
        assert!(answer.sets.iter().flatten().all(|info| info.score == "cp 0"), "{fen}");
        assert!(cinto.ask("eval").concat().contains("the fifty-move rule"));
    }
    assert_eq!(
        cinto.search("6k1/5ppp/8/8/8/8/8/R3K3 w - - 100 90", "depth 4").verdict(),
        "a1a8 mate 1"
    );
}
