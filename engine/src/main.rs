//! Cinto, a UCI chess engine.

fn main() -> std::process::ExitCode {
    cinto::main()
}
