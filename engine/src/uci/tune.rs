//! The search parameters, as a tuner wants them.

use std::io::{self, IsTerminal, Write};

use cinto_search::params::{ALL, Parameter};

/// The learning rate at the end of a tune, as is usual on OpenBench.
const LAST_RATE: f64 = 0.002;

/// A line for each parameter: name, type, value, least, most, last step and last learning rate.
pub fn print_spsa_input() -> io::Result<()> {
    let line = |Parameter { name, default, range, step, .. }: &Parameter| {
        let (least, most) = (range.start(), range.end());
        format!("{name}, int, {default}, {least}, {most}, {step}, {LAST_RATE}")
    };
    // OpenBench refuses a list that ends in an empty line.
    let mut output = io::stdout().lock();
    let ending = if output.is_terminal() { "\n" } else { "" };
    write!(output, "{}{ending}", ALL.iter().map(line).collect::<Vec<_>>().join("\n"))?;
    output.flush()
}
