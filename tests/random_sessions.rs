//! Random sessions of good and bad commands, written all at once.

use cinto_movegen::{Game, Position};
use proptest::prelude::{ProptestConfig, proptest};
use proptest::test_runner::RngSeed;
use rand::prelude::*;

use crate::harness::*;

const HARMLESS: [&str; 15] = [
    "stop",
    "ponderhit",
    "ucinewgame",
    "uci",
    "",
    "debug on",
    "setoption name Hash value 1",
    "setoption name Hash value 3",
    "setoption name Threads value 1",
    "setoption name Threads value 3",
    "setoption name MultiPV value 1",
    "setoption name MultiPV value 4",
    "setoption name UCI_ShowWDL value true",
    "setoption name Clear Hash",
    "setoption name Move Overhead value 5000",
];
const BAD: [&str; 6] = [
    "go perft 1000",
    "setoption name Hash value -1",
    "setoption name EvalFile value nowhere",
    "setoption value",
    "\u{0}\u{1b}é",
    "bestmove e2e4",
];
const CLAUSES: [&str; 12] = [
    "ponder",
    "infinite",
    "depth 4",
    "depth 999",
    "nodes 3000",
    "nodes -1",
    "mate 1",
    "movetime 4",
    "wtime 300 btime 300",
    "wtime -1 btime -1",
    "winc 5 binc 5",
    "movestogo 1",
];

const JUNK: [&str; 11] =
    ["searchmoves", "e2e5", "e2e4", "winc", "movestogo", "x", "-", "NaN", "é\u{0}", "0000", "O-O"];

/// A script, and what it must bring about.
#[derive(Default)]
struct Session {
    script: Vec<String>,
    /// For each `go`, its game, or `None` after a refused position.
    searches: Vec<Option<Game>>,
    errors: usize,
    pings: usize,
}

fn random_position(rng: &mut SmallRng) -> String {
    let shuffled = Position::chess960(rng.random_range(0..960)).unwrap().to_string();
    let start = *[START, KIWIPETE, BACK_RANK, &shuffled, "8/P6k/8/8/8/8/p7/7K w - - 97 1"]
        .choose(rng)
        .unwrap();
    let (mut text, mut position) = (format!("{start} moves"), *game(start).position());
    for _ in 0..*[0, 2, 9, 60, 300].choose(rng).unwrap() {
        let Some(&mv) = position.legal_moves().choose(rng) else { break };
        text += &format!(" {mv}");
        position = position.play_unchecked(mv);
    }
    text
}

fn random_session(rng: &mut SmallRng) -> Session {
    let mut session = Session::default();
    let mut current = Some(Game::default());
    for _ in 0..60 {
        let line = match rng.random_range(0..20) {
            0..5 => (*HARMLESS.choose(rng).unwrap()).to_owned(),
            5..7 => {
                session.errors += 1;
                (*BAD.choose(rng).unwrap()).to_owned()
            }
            7..9 => {
                session.pings += 1;
                "isready".to_owned()
            }
            9..13 => {
                let text = random_position(rng);
                current = Some(game(&text));
                format!("position fen {text}")
            }
            13 => {
                (current, session.errors) = (None, session.errors + 1);
                format!("position fen {} a1a1", random_position(rng))
            }
            _ => {
                session.errors += usize::from(current.is_none());
                session.searches.push(current.clone());
                let count = rng.random_range(0..4);
                let clauses: Vec<&str> = CLAUSES.sample(rng, count).copied().collect();
                format!("go nodes 8000 {}", clauses.join(" "))
            }
        };
        session.script.push(line);
    }
    session
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 40,
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        max_shrink_iters: 0,
        ..ProptestConfig::default()
    })]

    #[test]
    fn a_go_with_a_limit_gets_one_move_whatever_junk_is_in_it(seed: u64) {
        let mut rng = SmallRng::seed_from_u64(seed);
        let mut script = String::new();
        for _ in 0..25 {
            let mut words = [["nodes", "300"], ["depth", "2"], ["movetime", "3"], ["wtime", "50"]].choose(&mut rng).unwrap().to_vec();
            for junk in JUNK.sample(&mut rng, 3) {
                words.insert(rng.random_range(0..=words.len()), junk);
            }
            script += &format!("go {}\n", words.join(" "));
        }
        // The input stays open, so a search without end would never be answered.
        let mut cinto = Cinto::start();
        cinto.send(&script);
        (0..25).for_each(|_| drop(cinto.answer(START)));
        assert_eq!(cinto.finish(), [""; 0]);
    }

    #[test]
    fn every_command_gets_exactly_the_answer_that_it_is_due(seed: u64) {
        let mut rng = SmallRng::seed_from_u64(seed);
        let Session { script, searches, errors, pings } = random_session(&mut rng);
        let mut cinto = Cinto::with(&["UCI_Chess960 value true"]);
        for line in &script {
            cinto.send(line);
            // Pauses vary which commands find a search running.
            std::thread::sleep(std::time::Duration::from_micros(rng.random_range(0..3) * 700));
        }
        let mut lines = cinto.finish();

        let count = |prefix| lines.iter().filter(|line| line.starts_with(prefix)).count();
        assert_eq!([count("bestmove"), count(ERROR), count("readyok")], [searches.len(), errors, pings]);
        lines.retain(|line| line.starts_with("info depth") || line.starts_with("bestmove"));
        for (answer, game) in lines.split_inclusive(|line| line.starts_with("bestmove")).zip(searches) {
            match game {
                Some(game) => drop(Answer::check(answer, &game)),
                None => assert_eq!(answer, ["bestmove 0000"]),
            }
        }
    }
}
