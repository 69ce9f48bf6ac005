//! The command line.

use std::io::{self, IsTerminal};
use std::process::ExitCode;

use anyhow::{Result, ensure};
use cinto_files::{run_program, warn};
use cinto_movegen::cpu::{InstructionSet, OVERRIDE_VARIABLE};
use clap::Parser;

use crate::{annotate, perft, uci};

/// A UCI chess engine. Without arguments it talks to a GUI on standard input and output.
#[derive(Parser)]
#[command(name = "cinto", version, after_help = ENVIRONMENT)]
#[command(args_conflicts_with_subcommands = true, disable_help_subcommand = true)]
struct Arguments {
    #[command(subcommand)]
    tool: Option<Tool>,
    /// UCI commands to run in turn, such as "position startpos" "go depth 12". "help" lists them
    #[arg(value_name = "UCI_COMMAND")]
    commands: Vec<String>,
}

#[derive(clap::Subcommand)]
enum Tool {
    /// Marks and explains the mistakes in a PGN file's games
    Annotate(annotate::Arguments),
    /// Opens a board in your browser, to learn, play, review and drill
    #[cfg(feature = "board")]
    Board(crate::board::Arguments),
    /// Counts move sequences, checks a suite of counts, or finds another engine's bug
    Perft(perft::Arguments),
    /// Plays, coaches and drills in the terminal
    #[cfg(feature = "play")]
    Play(crate::play::Arguments),
    /// Prints the search parameters as the input of an OpenBench SPSA tune
    #[cfg(feature = "tune")]
    Spsa,
}

/// The exit status when all was written, but some games could not be read.
const GAMES_SKIPPED: u8 = 3;

const GREETING: &str =
    "Cinto is a chess engine for GUIs. Type 'help' or 'quit'; to play, run 'cinto board'.";

const ENVIRONMENT: &str = "\
Environment:
  CINTO_CPU   Use this instruction set instead of the best: portable, avx2, avx512 or neon
  CINTO_DATA  The folder for the board's games, and for what drills remember
  RUST_LOG    Set to debug for diagnostics on standard error";

pub fn main() -> ExitCode {
    env_logger::init();
    run_program(run)
}

fn run(arguments: Arguments) -> Result<ExitCode> {
    check_instruction_set()?;
    let all_is_well = match arguments.tool {
        Some(Tool::Annotate(arguments)) => {
            return Ok(if annotate::run(arguments)? { 0 } else { GAMES_SKIPPED }.into());
        }
        #[cfg(feature = "board")]
        Some(Tool::Board(arguments)) => crate::board::run(&arguments).map(|()| true)?,
        Some(Tool::Perft(arguments)) => perft::run(&arguments)?,
        #[cfg(feature = "play")]
        Some(Tool::Play(arguments)) => crate::play::run(&arguments).map(|()| true)?,
        #[cfg(feature = "tune")]
        Some(Tool::Spsa) => uci::print_spsa_input().map(|()| true)?,
        None if arguments.commands.is_empty() => {
            if io::stdin().is_terminal() {
                warn(GREETING);
            }
            uci::converse().map(|()| true)?
        }
        None => run_commands(&arguments.commands)?,
    };
    Ok(if all_is_well { ExitCode::SUCCESS } else { ExitCode::FAILURE })
}

fn run_commands(commands: &[String]) -> Result<bool> {
    let all_is_well = uci::run_commands(commands)?;
    if !all_is_well && commands.len() > 1 && !commands.iter().any(|text| text.contains(' ')) {
        warn("Each argument is a command of its own, so quote them: cinto \"go depth 12\"");
    }
    Ok(all_is_well)
}

/// A benchmark must not quietly measure another instruction set than it asked for.
fn check_instruction_set() -> Result<()> {
    let chosen = InstructionSet::chosen().name();
    log::debug!("instruction set: {chosen}");
    let wanted = std::env::var(OVERRIDE_VARIABLE).unwrap_or_default();
    let available: Vec<_> = InstructionSet::available().iter().map(|set| set.name()).collect();
    ensure!(
        wanted.trim().is_empty() || wanted.trim().eq_ignore_ascii_case(chosen),
        "{OVERRIDE_VARIABLE} is {wanted:?}, but this processor has only {}",
        available.join(", ")
    );
    Ok(())
}
