//! The command line.

use std::process::ExitCode;

use anyhow::{Result, ensure};
use cinto_movegen::cpu::{InstructionSet, OVERRIDE_VARIABLE};
use clap::Parser;

use crate::uci;

/// A UCI chess engine. Without arguments it talks to a GUI on standard input and output.
#[derive(Parser)]
#[command(name = "cinto", version, after_help = ENVIRONMENT)]
struct Arguments {
    /// UCI commands to run in turn, such as "position startpos" "go depth 12". "help" lists them
    #[arg(value_name = "UCI_COMMAND")]
    commands: Vec<String>,
}

const ENVIRONMENT: &str = "\
Environment:
  CINTO_CPU  Use a lower instruction set than the best: portable or avx2
  RUST_LOG   Set to debug for diagnostics on standard error";

pub fn main() -> ExitCode {
    env_logger::init();
    run(Arguments::parse()).unwrap_or_else(|error| {
        eprintln!("error: {error:#}");
        ExitCode::FAILURE
    })
}

fn run(arguments: Arguments) -> Result<ExitCode> {
    check_instruction_set()?;
    if arguments.commands.is_empty() {
        uci::converse()?;
        return Ok(ExitCode::SUCCESS);
    }
    let all_accepted = uci::run_commands(&arguments.commands)?;
    Ok(if all_accepted { ExitCode::SUCCESS } else { ExitCode::FAILURE })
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
