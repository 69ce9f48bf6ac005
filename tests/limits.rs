//! The limits on a `go` line.

use crate::harness::*;

/// More nodes than this is not "at once".
const AT_ONCE: u64 = 4096;

#[test]
fn depth_and_nodes_are_kept_to() {
    let mut cinto = Cinto::start();
    assert_eq!(cinto.search(START, "depth 7").last().depth, 7);
    assert_eq!(cinto.search(KIWIPETE, "nodes 20000").last().nodes, 20_000);
}

#[test]
fn all_limits_apply_together_in_any_order() {
    let mut cinto = Cinto::start();
    for limits in [
        "depth 3 nodes 99999999 movetime 9999999 wtime 9999999 btime 9999999 mate 99",
        "wtime 9999999 depth 3 btime 9999999",
        "movestogo 999 DEPTH 3 nodes 99999999999999999999999 ",
        "depth 9 depth 3 winc 1e3 wtime 9999999.5",
    ] {
        assert_eq!(cinto.search(START, limits).last().depth, 3, "{limits}");
    }
    for limits in
        ["depth 300 nodes 7000", "nodes 7000 wtime 9999999", "movetime 9999999 nodes 7000"]
    {
        assert_eq!(cinto.search(START, limits).last().nodes, 7000, "{limits}");
    }
    // A time that has run out is first noticed when the first depth ends, on any machine.
    for limits in ["depth 300 movetime 0", "movetime 0 wtime 9999999", "depth 99999 wtime 0"] {
        assert_eq!(cinto.search(START, limits).last().depth, 1, "{limits}");
    }
}

#[test]
fn zero_or_less_means_a_move_at_once() {
    let mut cinto = Cinto::start();
    for limits in [
        "wtime -50 btime 1000",
        "wtime 0 btime 0 winc 9999 binc 9999",
        "wtime -99999999999999999999 movestogo 1",
        "movetime 0",
        "movetime -1",
        "depth 0",
        "depth -3",
        "nodes 1",
        "nodes 0",
        "nodes -1",
        "mate 0",
        "btime 0",
    ] {
        assert!(cinto.search(KIWIPETE, limits).last().nodes <= AT_ONCE, "{limits}");
        assert_eq!(cinto.search(BACK_RANK, limits).verdict(), "a1a8 mate 1", "{limits}");
    }
}

#[test]
fn a_limit_also_ends_a_first_depth_full_of_captures() {
    let melee = "kn6/pp6/8/qQqQqQqQ/QqQqQqQq/qQqQqQqQ/6PP/6NK w - - 0 1";
    let mut cinto = Cinto::with(&["MultiPV value 5"]);
    assert!(cinto.search(melee, "movetime 0").last().nodes <= AT_ONCE);
}

#[test]
fn an_increment_or_movestogo_of_zero_or_less_is_absent() {
    let mut cinto = Cinto::start();
    for extra in ["winc -900000", "movestogo 0", "movestogo -4", "btime -50"] {
        let limits = format!("wtime 600000 depth 8 {extra}");
        assert_eq!(cinto.search(START, &limits).last().depth, 8, "{limits}");
    }
}

/// How long it may take is tested where the time is shared out, in `worker/time.rs`.
#[test]
fn an_increment_is_not_spent_before_it_is_earned() {
    let limits = "wtime 10 btime 10 winc 5000000 binc 5000000 movestogo 1";
    assert_eq!(Cinto::start().search(START, limits).last().depth, 1);
}

#[test]
fn bestmove_waits_under_ponder_and_infinite_even_after_the_search_has_ended() {
    let mut cinto = Cinto::start();
    for (limits, signal) in [
        ("ponder wtime 1000 btime 1000", "ponderhit"),
        ("wtime -1 btime -1 ponder", "ponderhit"),
        ("ponder movetime 0", "ponderhit"),
        ("ponder depth 1", "stop"),
        ("ponder", "ponderhit"),
        ("", "stop"),
        ("infinite", "stop"),
        ("infinite depth 2 wtime 1", "stop"),
        ("searchmoves a1a8", "stop"),
        ("ponder infinite\nponderhit", "stop"),
    ] {
        cinto.send(&format!("position fen {BACK_RANK}\ngo {limits}"));
        assert_eq!(cinto.hold_until(signal, BACK_RANK).verdict(), "a1a8 mate 1", "{limits}");
    }
    let mated = format!("{BACK_RANK} moves a1a8");
    cinto.send(&format!("position fen {mated}\ngo infinite"));
    assert_eq!(cinto.hold_until("stop", &mated).verdict(), "0000 mate 0");
}

#[test]
fn go_mate_ends_by_itself() {
    let mut cinto = Cinto::start();
    let mated_in_two = "8/8/3K1p1p/2N2pbr/2B1k2p/2P2p1P/2P2P2/8 b - -";
    assert_eq!(cinto.search(mated_in_two, "mate 2").last().score, "mate -2");
    let sacrifice = "kbK5/pp6/1P6/8/8/8/8/R7 w - -";
    assert_eq!(cinto.search(sacrifice, "mate 2").verdict(), "a1a6 mate 2");
    assert_eq!(cinto.search(BACK_RANK, "mate 300").last().depth, 1);
    assert_eq!(cinto.search("4k3/4p3/8/8/8/8/4P3/4K3 w - -", "mate 1").last().mate(), None);
}

#[test]
fn searchmoves_narrows_the_choice() {
    let mut cinto = Cinto::start();
    assert_eq!(cinto.search(BACK_RANK, "searchmoves e1e2 depth 4").best, "e1e2");
    assert_eq!(cinto.search(BACK_RANK, "depth 4 searchmoves E1E2 a1a8 a1a8").best, "a1a8");
    assert_eq!(cinto.search(BACK_RANK, "searchmoves depth 4").best, "a1a8");
    assert_eq!(cinto.search(KIWIPETE, "depth 4 searchmoves e1h1").best, "e1g1");
}

#[test]
fn the_deepest_search_ends_without_overflow() {
    let blocked = "8/8/k7/p1p1p1p1/P1P1P1P1/8/8/K7 w - - 90 1";
    assert_eq!(Cinto::start().search(blocked, "depth 300").last().depth, 245);
}

#[test]
fn a_new_game_repeats_a_search_exactly() {
    let mut cinto = Cinto::start();
    for limits in ["depth 9", "nodes 30000"] {
        let fresh = Cinto::start().search(KIWIPETE, limits);
        for forget in ["ucinewgame", "setoption name Clear Hash"] {
            cinto.search(KIWIPETE, "depth 6");
            cinto.accept(forget);
            assert_eq!(cinto.search(KIWIPETE, limits), fresh, "{forget}");
        }
    }
}
