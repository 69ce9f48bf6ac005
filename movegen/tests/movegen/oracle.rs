//! The generator against an independent one, and against itself.

use cinto_movegen::{Move, Position, Variant};
use proptest::prelude::*;

use crate::random::{config, positions};

/// `None` for a position that no game can reach, which cozy-chess refuses.
fn oracle(position: &Position) -> Option<cozy_chess::Board> {
    cozy_chess::Board::from_fen(&position.to_string(), position.needs_chess960()).ok()
}

fn sorted(moves: impl IntoIterator<Item = impl ToString>) -> Vec<String> {
    let mut texts: Vec<String> = moves.into_iter().map(|mv| mv.to_string()).collect();
    texts.sort();
    texts
}

proptest! {
    #![proptest_config(config(4000))]

    #[test]
    fn moves_and_their_results_match_cozy_chess(
        (position, board) in positions().prop_filter_map("unreachable", |p| Some((p, oracle(&p)?)))
    ) {
        let mut expected = Vec::new();
        board.generate_moves(|moves| {
            expected.extend(moves);
            false
        });
        prop_assert_eq!(sorted(position.legal_moves()), sorted(&expected));
        prop_assert_eq!(position.checkers().0, board.checkers().0);

        for mv in expected {
            let mut after = board.clone();
            after.play(mv);
            // Reading a FEN computes the key, checks and pins afresh.
            let after: Position = format!("{after:#}").parse().unwrap();
            prop_assert_eq!(position.play(position.parse_uci(&mv.to_string())?)?, after);
        }
    }

    #[test]
    fn the_stages_share_out_the_legal_moves(position in positions()) {
        let (noisy, quiet) = (position.noisy_moves(), position.quiet_moves());
        prop_assert!(noisy.iter().all(|&mv| position.is_noisy(mv)));
        prop_assert!(!quiet.iter().any(|&mv| position.is_noisy(mv)));
        prop_assert_eq!(position.count_legal_moves(), noisy.len() + quiet.len());
        prop_assert_eq!(sorted(noisy.iter().chain(&quiet)), sorted(position.legal_moves()));
    }

    #[test]
    fn what_is_written_reads_back(position in positions()) {
        prop_assert_eq!(Position::from_fen(&position.to_string())?, position);
        for variant in [Variant::Standard, Variant::Chess960] {
            for mv in position.legal_moves() {
                prop_assert_eq!(position.parse_uci(&mv.uci(variant).to_string())?, mv);
                prop_assert_eq!(position.parse_san(&position.san(mv)?)?, mv);
            }
        }
    }
}

proptest! {
    #![proptest_config(config(1000))]

    #[test]
    fn of_all_16_bit_numbers_exactly_the_generated_moves_are_legal(position in positions()) {
        let legal = (0..=u16::MAX).filter_map(Move::from_bits).filter(|&mv| position.is_legal(mv));
        prop_assert_eq!(sorted(legal), sorted(position.legal_moves()));
    }
}
