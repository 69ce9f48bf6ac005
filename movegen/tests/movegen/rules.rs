//! One test for each rule of the game.

use std::collections::HashSet;

use cinto_movegen::{Color, Outcome, PieceKind, Position, Square, Wing};

use crate::{play, position};

/// Where the piece on `from` may go, in alphabetical order. Castling shows as the rook's square.
fn targets(fen: &str, from: Square) -> String {
    let moves = position(fen).legal_moves().into_iter().filter(|mv| mv.from() == from);
    let mut names: Vec<String> = moves.map(|mv| mv.to().to_string()).collect();
    names.sort();
    names.join(" ")
}

fn all_moves(fen: &str) -> String {
    let position = position(fen);
    let mut names: Vec<_> =
        position.legal_moves().iter().map(|&mv| position.san(mv).unwrap()).collect();
    names.sort();
    names.join(" ")
}

fn castlings(position: &Position) -> String {
    let legal = ["O-O", "O-O-O"].into_iter().filter(|text| position.parse_san(text).is_ok());
    legal.collect::<Vec<_>>().join(" ")
}

fn after(fen: &str, moves: &str) -> String {
    play(position(fen), moves).position().to_string()
}

fn outcome(fen: &str, moves: &str) -> Option<Outcome> {
    play(position(fen), moves).outcome()
}

const START: &str = "rnbqkbnr/pppppppp/8/8/8/8/PPPPPPPP/RNBQKBNR w KQkq - 0 1";
const CASTLING: &str = "r3k2r/8/8/8/8/8/8/R3K2R w KQkq - 0 1";

#[test]
fn the_set_up() {
    assert_eq!(Position::default().to_string(), START);
    assert_eq!(Position::default().legal_moves().len(), 20);
}

#[test]
fn the_chess960_set_ups() {
    let starts: HashSet<Position> = (0..960).filter_map(Position::chess960).collect();
    assert_eq!(starts.len(), 960);
    for start in starts {
        assert_eq!(start.castling_rooks().len(), 4, "the king stands between the rooks");
        let bishops = start.pieces(Color::White, PieceKind::Bishop);
        assert_eq!(bishops.into_iter().map(|square| square.file() % 2).sum::<u8>(), 1);
    }
    assert!(Position::chess960(0).unwrap().to_string().starts_with("bbqnnrkr/"));
    assert!(Position::chess960(959).unwrap().to_string().starts_with("rkrnnqbb/"));
}

#[test]
fn the_king_steps_one_square_but_never_into_attack() {
    assert_eq!(targets("7k/8/8/8/3K4/8/8/8 w - -", Square::D4), "c3 c4 c5 d3 d5 e3 e4 e5");
    assert_eq!(targets("8/8/3k4/8/3K4/2Pn4/8/8 w - -", Square::D4), "c4 d3 e3 e4");
}

#[test]
fn the_rook_slides_straight_until_it_is_blocked_or_captures() {
    assert_eq!(targets("7k/8/3p4/8/1P1R1n2/8/3P4/K7 w - -", Square::D4), "c4 d3 d5 d6 e4 f4");
}

#[test]
fn the_bishop_slides_diagonally_until_it_is_blocked_or_captures() {
    assert_eq!(targets("k7/8/5p2/2P5/3B4/8/1P3p2/7K w - -", Square::D4), "c3 e3 e5 f2 f6");
}

#[test]
fn the_queen_slides_both_ways_until_it_is_blocked_or_captures() {
    assert_eq!(targets("7k/8/8/8/p7/2P5/8/Q2K4 w - -", Square::A1), "a2 a3 a4 b1 b2 c1");
}

#[test]
fn the_knight_jumps_over_pieces_but_not_onto_its_own() {
    assert_eq!(targets("7k/8/8/8/8/p7/PPPP4/RNB4K w - -", Square::B1), "a3 c3");
}

#[test]
fn a_pawn_steps_forward_and_captures_diagonally() {
    assert_eq!(targets("7k/8/8/2p1P3/3P4/8/8/K7 w - -", Square::D4), "c5 d5");
    assert_eq!(targets("7k/8/8/3p4/3P4/8/8/K7 w - -", Square::D4), "");
    assert_eq!(targets("7k/8/8/p7/7P/8/8/K7 b - -", Square::A5), "a4");
}

#[test]
fn a_pawns_double_step_needs_its_first_square_and_two_free_ones() {
    assert_eq!(targets(START, Square::E2), "e3 e4");
    assert_eq!(targets("7k/8/8/8/8/4P3/8/K7 w - -", Square::E3), "e4");
    assert_eq!(targets("7k/8/8/8/4n3/8/4P3/K7 w - -", Square::E2), "e3");
    assert_eq!(targets("7k/8/8/8/8/4n3/4P3/K7 w - -", Square::E2), "");
}

#[test]
fn castling_on_both_wings() {
    assert_eq!(after(CASTLING, "O-O O-O-O"), "2kr3r/8/8/8/8/8/8/R4RK1 w - - 2 2");
    assert_eq!(after(CASTLING, "O-O-O O-O"), "r4rk1/8/8/8/8/8/8/2KR3R w - - 2 2");
}

#[test]
fn castling_is_forbidden_once_the_king_has_moved() {
    assert_eq!(castlings(play(position(CASTLING), "Ke2 Kd8 Ke1 Ke8").position()), "");
}

#[test]
fn castling_is_forbidden_with_a_rook_that_has_moved_or_been_captured() {
    assert_eq!(castlings(play(position(CASTLING), "Rh2 Rh7 Rh1 Rh8").position()), "O-O-O");
    let captured = *play(position(CASTLING), "Rxa8+").position();
    assert_eq!(captured.castling_rook(Color::Black, Wing::Queenside), None);
    assert_eq!(captured.castling_rook(Color::Black, Wing::Kingside), Some(Square::H8));
}

#[test]
fn castling_is_forbidden_past_a_piece() {
    assert_eq!(castlings(&position("4k3/8/8/8/8/8/8/RN2K2R w KQ -")), "O-O");
    assert_eq!(castlings(&position("4k3/8/8/8/8/8/8/R3K1nR w KQ -")), "O-O-O");
}

#[test]
fn castling_is_forbidden_out_of_through_and_into_check() {
    assert_eq!(castlings(&position("1k2r3/8/8/8/8/8/8/R3K2R w KQ -")), "");
    assert_eq!(castlings(&position("1k3r2/8/8/8/8/8/8/R3K2R w KQ -")), "O-O-O");
    assert_eq!(castlings(&position("1kr5/8/8/8/8/8/8/R3K2R w KQ -")), "O-O");
}

#[test]
fn castling_is_allowed_when_only_the_rook_is_or_would_pass_under_attack() {
    assert_eq!(castlings(&position("1r2k2r/8/8/8/8/8/8/R3K2R w KQ -")), "O-O O-O-O");
}

#[test]
fn castling_in_chess960_ends_on_the_usual_squares() {
    assert_eq!(after("4k3/8/8/8/8/8/8/6KR w H -", "O-O"), "4k3/8/8/8/8/8/8/5RK1 b - - 1 1");
    assert_eq!(after("4k3/8/8/8/8/8/8/5KR1 w G -", "O-O"), "4k3/8/8/8/8/8/8/5RK1 b - - 1 1");
    assert_eq!(after("4k3/8/8/8/8/8/8/RK6 w A -", "O-O-O"), "4k3/8/8/8/8/8/8/2KR4 b - - 1 1");
    assert_eq!(castlings(&position("4k3/8/8/8/8/8/8/rRK5 w B -")), "", "the rook is a shield");
}

#[test]
fn en_passant_is_allowed_only_at_once() {
    let fen = "4k3/3p4/8/4P3/8/8/8/4K3 b - -";
    assert_eq!(after(fen, "d5 exd6"), "4k3/8/3P4/8/8/8/8/4K3 b - - 0 2");
    assert_eq!(targets(&after(fen, "d5 Kd1 Kd8"), Square::E5), "e6");
}

#[test]
fn en_passant_may_answer_a_check_but_not_expose_the_king() {
    assert_eq!(targets("7k/8/8/3pP3/4K3/8/8/8 w - d6", Square::E5), "d6");
    assert_eq!(targets("8/8/8/K2pP2r/8/8/8/7k w - d6", Square::E5), "e6");
}

#[test]
fn promotion_to_any_of_four_pieces() {
    let moves = all_moves("1r5k/P7/8/8/8/8/7r/K7 w - -");
    assert_eq!(moves, "a8=B a8=N a8=Q a8=R axb8=B axb8=N axb8=Q+ axb8=R+");
    assert_eq!(after("7k/8/8/8/8/8/p7/7K b - -", "a1=N"), "7k/8/8/8/8/8/8/n6K w - - 0 2");
}

#[test]
fn check_has_three_ways_out() {
    let (capture, flee, block) = ("Bxe8", "Kd1 Kd2 Kf1 Kf2", "Ne2");
    assert_eq!(all_moves("k3r3/8/8/8/B7/8/8/4K1N1 w - -"), format!("{capture} {flee} {block}"));
}

#[test]
fn double_check_leaves_only_the_king_to_move() {
    assert_eq!(all_moves("k3r3/3B4/8/8/8/5n2/8/4K1N1 w - -"), "Kd1 Kf1 Kf2");
}

#[test]
fn a_pinned_piece_stays_on_its_line() {
    assert_eq!(targets("k7/8/8/8/4r3/8/4R3/4K3 w - -", Square::E2), "e3 e4");
    assert_eq!(targets("k7/8/8/8/4r3/8/4N3/4K3 w - -", Square::E2), "");
}

#[test]
fn checkmate() {
    assert_eq!(outcome(START, "f3 e5 g4"), None);
    assert_eq!(outcome(START, "f3 e5 g4 Qh4"), Some(Outcome::Checkmate { winner: Color::Black }));
}

#[test]
fn stalemate() {
    assert_eq!(outcome("7k/8/5K2/8/8/8/6Q1/8 w - -", "Qg6"), Some(Outcome::Stalemate));
}

#[test]
fn threefold_repetition() {
    assert_eq!(outcome(START, "Nf3 Nf6 Ng1 Ng8 Nf3 Nf6 Ng1"), None);
    assert_eq!(outcome(START, "Nf3 Nf6 Ng1 Ng8 Nf3 Nf6 Ng1 Ng8"), Some(Outcome::Repetition));
}

#[test]
fn repetition_compares_the_rights_that_could_be_used() {
    let twice = "Kd1 Kd8 Ke1 Ke8 Kd1 Kd8 Ke1 Ke8";
    assert_eq!(outcome(CASTLING, twice), None);
    assert_eq!(outcome("4k3/3p4/8/4P3/8/8/8/4K3 b - -", &format!("d5 {twice}")), None);
    let pinned = "4k3/3pr3/8/4P3/8/8/8/4K3 b - -";
    assert_eq!(outcome(pinned, &format!("d5 {twice}")), Some(Outcome::Repetition));
}

#[test]
fn fifty_moves() {
    let fen = "6k1/5ppp/8/8/8/8/7P/R3K3 w - - 99 80";
    assert_eq!(outcome(fen, ""), None);
    assert_eq!(outcome(fen, "Ra2"), Some(Outcome::FiftyMoves));
    assert_eq!(outcome(fen, "h3"), None);
    assert_eq!(outcome(fen, "Ra8"), Some(Outcome::Checkmate { winner: Color::White }));
}

#[test]
fn too_little_material_to_mate() {
    let with = |rank| outcome(&format!("7k/8/8/8/{rank}/8/8/7K w - -"), "");
    for dead in ["8", "N7", "b7", "B1b5", "B1B1b3"] {
        assert_eq!(with(dead), Some(Outcome::InsufficientMaterial), "{dead}");
    }
    for alive in ["P7", "R7", "Q7", "NN6", "Nn6", "Bn6", "Bb6"] {
        assert_eq!(with(alive), None, "{alive}");
    }
}

#[test]
fn a_move_can_be_taken_back_and_an_illegal_one_changes_nothing() {
    let mut game = play(Position::default(), "e4 d5 exd5");
    let capture = game.undo().unwrap();
    assert_eq!(game, play(Position::default(), "e4 d5"));
    game.undo();
    assert!(game.play(capture).is_err());
    assert_eq!(game, play(Position::default(), "e4"));
}

#[test]
fn a_side_cannot_mate_just_where_shakmaty_says_so() {
    use shakmaty::Position as _;
    let armies = ["", "N", "B", "1B", "NN", "BB", "B1B", "BN", "R", "Q", "P", "QQ", "BR", "BQ"];
    for (white, black) in armies.into_iter().flat_map(|white| armies.map(|black| (white, black))) {
        let rank =
            |army: &str| format!("2{army}{}", 6 - army.len()).replace("21", "3").replace("26", "8");
        let fen = format!("k7/8/8/{}/{}/8/8/1K6 w - -", rank(black).to_lowercase(), rank(white));
        let (Ok(ours), Ok(theirs)) = (
            fen.parse::<cinto_movegen::Position>(),
            fen.parse::<shakmaty::fen::Fen>()
                .unwrap()
                .into_position::<shakmaty::Chess>(shakmaty::CastlingMode::Standard),
        ) else {
            continue;
        };
        let expected = [shakmaty::Color::White, shakmaty::Color::Black]
            .map(|it| theirs.has_insufficient_material(it));
        assert_eq!(
            cinto_movegen::Color::ALL.map(|color| ours.cannot_mate(color)),
            expected,
            "{fen}"
        );
    }
    assert!(position("8/6k1/3b4/8/2R5/5K2/8/8 w").cannot_mate(cinto_movegen::Color::Black));
}
