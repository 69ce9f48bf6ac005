//! Commands that arrive while something else is going on.

use crate::harness::*;

fn count(lines: &[String], prefix: &str) -> usize {
    lines.iter().filter(|line| line.starts_with(prefix)).count()
}

#[test]
fn isready_is_answered_during_a_search_even_behind_waiting_commands() {
    let mut cinto = Cinto::start();
    cinto.send(
        "go infinite\nsetoption name Hash value 32\nsetoption name Threads value 2\nucinewgame",
    );
    cinto.hold_until("stop", START);
    cinto.search(KIWIPETE, "depth 4");
    assert_eq!(count(&cinto.ask("go depth 200"), "bestmove"), 0);
}

#[test]
fn isready_after_stop_follows_the_move() {
    assert_eq!(count(&Cinto::start().ask("go infinite\nstop"), "bestmove"), 1);
}

#[test]
fn isready_does_not_wait_for_a_search_that_was_itself_waiting() {
    let lines = Cinto::start().ask("go infinite\nstop\ngo infinite");
    assert_eq!(count(&lines, "bestmove"), 1);
}

#[test]
fn a_position_or_option_sent_during_a_search_takes_effect_after_it() {
    let mut cinto = Cinto::start();
    cinto.send(&format!("go infinite\nposition fen {BACK_RANK}\nsetoption name MultiPV value 2"));
    assert_eq!(cinto.hold_until("stop", START).last_set().len(), 1);
    cinto.send("go depth 3");
    assert_eq!(cinto.answer(BACK_RANK).last_set().len(), 2);
}

#[test]
fn searches_sent_in_one_write_are_answered_in_order() {
    let mut cinto = Cinto::start();
    cinto.send(&format!(
        "go ponder wtime 900 btime 900\nstop\nposition fen {BACK_RANK}\ngo depth 3\n\
         position fen {KIWIPETE}\ngo depth 5"
    ));
    cinto.answer(START);
    assert_eq!(cinto.answer(BACK_RANK).best, "a1a8");
    assert_eq!(cinto.answer(KIWIPETE).last().depth, 5);
}

#[test]
fn stop_and_ponderhit_do_not_reach_a_later_search() {
    let mut cinto = Cinto::start();
    assert_eq!(cinto.ask("stop\nstop\nponderhit"), [""; 0]);
    cinto.send("go ponder depth 2");
    cinto.hold_until("ponderhit", START);
}

fn interrupt_at_once(threads: usize, rounds: usize) {
    let mut cinto = Cinto::with(&[&format!("Threads value {threads}")]);
    let ways = [
        ("infinite", "stop"),
        ("ponder wtime 20 btime 20", "ponderhit"),
        ("ponder wtime 9999 btime 9999", "stop"),
        ("ponder movetime 0", "ponderhit\nstop"),
        ("wtime 99999 btime 99999", "stop\nstop"),
    ];
    for (round, (limits, signal)) in ways.into_iter().cycle().take(rounds).enumerate() {
        let position = [START, KIWIPETE, BACK_RANK][round % 3];
        if round % 2 == 0 {
            cinto.send(&format!("position fen {position}\ngo {limits}\n{signal}"));
        } else {
            cinto.send(&format!("position fen {position}\ngo {limits}"));
            cinto.send(signal);
        }
        cinto.answer(position);
    }
    assert_eq!(cinto.finish(), [""; 0]);
}

#[test]
fn a_search_that_is_interrupted_at_once_gives_one_move() {
    interrupt_at_once(1, 300);
    interrupt_at_once(8, 300);
}

#[test]
#[ignore = "slow"]
fn slow_ten_thousand_interrupted_searches_give_one_move_each() {
    interrupt_at_once(1, 10_000);
    interrupt_at_once(8, 10_000);
}

#[test]
fn quit_ends_any_search_and_the_process() {
    for limits in ["infinite", "ponder", "depth 200", "depth 200\ngo infinite\ngo movetime 999999"]
    {
        let mut cinto = Cinto::start();
        cinto.send(&format!("go {limits}\nquit\nuci"));
        let lines = cinto.read_to_exit();
        assert_eq!(count(&lines, "bestmove"), 1 + limits.matches("go").count(), "{limits}");
        assert_eq!(count(&lines, "uciok"), 0);
    }
}

#[test]
fn the_end_of_input_ends_an_endless_search_and_lets_a_bounded_one_finish() {
    for limits in ["", "infinite", "ponder wtime 999999 btime 999999"] {
        Answer::check(&run_script(format!("go {limits}\n")), &game(START));
    }
    for script in ["go depth 10", "go ponder depth 10\nponderhit\n"] {
        assert_eq!(Answer::check(&run_script(script), &game(START)).last().depth, 10);
    }
}

#[test]
fn everything_waits_behind_a_perft_even_quit() {
    let script = format!("go perft 5\nisready\nposition fen {KIWIPETE}\ngo perft 3\nquit\n");
    let mut lines = run_script(script);
    lines.retain(|line| line.starts_with(['N', 'r']));
    assert_eq!(lines, ["Nodes searched: 4865609", "readyok", "Nodes searched: 97862"]);
}

#[test]
fn stop_interrupts_a_perft_or_a_bench_which_then_gives_no_total() {
    for task in ["go perft 20", "bench 200"] {
        let mut cinto = Cinto::start();
        let lines = cinto.ask(&format!("{task}\nstop"));
        assert!(!lines.iter().any(|line| line.to_lowercase().contains("nodes")), "{lines:#?}");
        assert_eq!(cinto.perft(START, 2), 400);
    }
}
