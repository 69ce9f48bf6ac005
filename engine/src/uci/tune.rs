//! The search parameters, as a tuner wants them.

use std::io::{self, Write};

use cinto_search::params::{ALL, Parameter};

/// The learning rate at the end of a tune, as is usual on OpenBench.
const LAST_RATE: f64 = 0.002;

/// A line for each parameter: name, type, value, least, most, last step and last learning rate.
pub fn print_spsa_input() -> io::Result<()> {
    let mut output = io::stdout().lock();
    ALL.iter().try_for_each(|Parameter { name, default, range, step, .. }| {
        let (least, most) = (range.start(), range.end());
        writeln!(output, "{name}, int, {default}, {least}, {most}, {step}, {LAST_RATE}")
    })
}
