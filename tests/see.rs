//! Static exchange evaluation, against a public suite.

use cinto_movegen::{MoveError, Position};
use cinto_search::exchange::wins_at_least;

use crate::harness::*;

#[test]
#[ignore = "needs CINTO_TEST_DATA"]
fn each_exchange_wins_exactly_what_the_suite_says() {
    let suite = std::fs::read_to_string(test_data("suites/see.epd")).unwrap();
    let is_wrong = |line: &&str| {
        let fields: Vec<&str> = line.split(';').map(str::trim).collect();
        let position: Position = fields[0].parse().unwrap();
        let moves = match position.parse_san(fields[1]) {
            Err(MoveError::Ambiguous(moves)) => moves,
            mv => vec![mv.unwrap()],
        };
        let value = fields[2].parse().unwrap();
        !moves.iter().any(|&mv| {
            wins_at_least(&position, mv, value) && !wins_at_least(&position, mv, value + 1)
        })
    };
    assert!(suite.lines().count() > 50);
    // In this line the suite takes back with the bishop, and overlooks the pawn that would promote.
    let suite = suite.replace("2p3K1/3n4 w - -; Nxd1; 0;", "2p3K1/3n4 w - -; Nxd1; -800;");
    assert_eq!(suite.lines().filter(is_wrong).collect::<Vec<_>>(), [""; 0]);
}
