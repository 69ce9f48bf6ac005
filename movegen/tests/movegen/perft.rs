//! Perft, against published counts and against itself.

use cinto_movegen::cpu::InstructionSet;
use cinto_movegen::{Position, perft};
use proptest::prelude::*;

use crate::position;
use crate::random::{config, positions};

#[test]
fn the_well_known_counts() {
    for (fen, depth, nodes) in [
        ("rnbqkbnr/pppppppp/8/8/8/8/PPPPPPPP/RNBQKBNR w KQkq -", 5, 4_865_609),
        ("r3k2r/p1ppqpb1/bn2pnp1/3PN3/1p2P3/2N2Q1p/PPPBBPPP/R3K2R w KQkq -", 4, 4_085_603),
        ("8/2p5/3p4/KP5r/1R3p1k/8/4P1P1/8 w - -", 6, 11_030_083),
        ("r3k2r/Pppp1ppp/1b3nbN/nP6/BBP1P3/q4N2/Pp1P2PP/R2Q1RK1 w kq -", 5, 15_833_292),
        ("rnbq1k1r/pp1Pbppp/2p5/8/2B5/8/PPP1NnPP/RNBQK2R w KQ -", 4, 2_103_487),
        ("r4rk1/1pp1qppp/p1np1n2/2b1p1B1/2B1P1b1/P1NP1N2/1PP1QPPP/R4RK1 w - -", 4, 3_894_594),
        ("3Q4/1Q4Q1/4Q3/2Q4R/Q4Q2/3Q4/1Q4Rp/1K1BBNNk w - -", 1, 218),
    ] {
        assert_eq!(perft::count(&position(fen), depth), nodes, "{fen}");
    }
}

#[test]
fn the_published_statistics() {
    let kiwipete = "r3k2r/p1ppqpb1/bn2pnp1/3PN3/1p2P3/2N2Q1p/PPPBBPPP/R3K2R w KQkq -";
    for (position, depth, row) in [
        (Default::default(), 5, [4_865_609, 82_719, 258, 0, 0, 27_351, 6, 0, 347]),
        (position(kiwipete), 4, [4_085_603, 757_163, 1929, 128_013, 15_172, 25_523, 42, 6, 43]),
    ] {
        let found = perft::stats(&position, depth);
        let moves =
            [found.nodes, found.captures, found.en_passant, found.castles, found.promotions];
        let checks = [found.checks, found.discovered_checks, found.double_checks, found.checkmates];
        assert_eq!([&moves[..], &checks].concat(), row);
    }
}

#[test]
fn fifteen_knights_or_queens_do_not_overflow_a_tally() {
    for fen in [
        "k7/pp6/8/8/1NNNNN2/1NNNNN2/1NNNNN2/7K b - -",
        "knq5/ppQ4Q/2Q2Q2/Q6Q/3Q4/1Q4Q1/Q3Q2Q/2Q2Q1K b - -",
    ] {
        assert_eq!(perft::count(&position(fen), 4), perft::count_plain(&position(fen), 4));
    }
}

proptest! {
    #![proptest_config(config(3000))]

    #[test]
    fn the_fast_count_matches_the_plain_one_on_every_instruction_set(position in positions()) {
        for depth in 0..=3 {
            let expected = perft::count_plain(&position, depth);
            for set in InstructionSet::available() {
                prop_assert_eq!(set.perft(&position, depth), expected, "{:?}", set);
            }
        }
    }
}

proptest! {
    #![proptest_config(config(300))]

    #[test]
    fn positions_counted_together_each_get_their_own_count(ancestor in positions()) {
        let children = |parent: Position| parent.legal_moves().into_iter().map(move |mv| parent.play_unchecked(mv));
        let positions: Vec<_> = children(ancestor).flat_map(children).take(300).collect();
        let expected: Vec<_> = positions.iter().map(|position| perft::count_plain(position, 2) as u64).collect();
        for set in InstructionSet::available() {
            prop_assert_eq!(&set.perft_each(&ancestor, &positions), &expected, "{:?}", set);
        }
    }
}
