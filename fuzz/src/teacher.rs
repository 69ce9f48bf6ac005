//! A teacher's file is refused, or read to its last byte.

// The trainer is a program, with no library to link.
#[allow(dead_code)]
#[path = "../../scripts/trainer/src/teacher/file.rs"]
mod file;

use file::{ARCHITECTURE, PACKED, STACKS, VERSION, WIDTH, Weights};

/// The real file has over 22,000, which take a second to read.
const ROWS: usize = 2;
/// A hash, and the biases and weights of three layers.
const STACK_BYTES: usize = 4 + 16 * (4 + WIDTH) + 33 * (4 + 32);

/// Returns how many files were read.
pub fn check(bytes: &[u8]) -> usize {
    let number = |number: usize| (number as u32).to_le_bytes().to_vec();
    let mut parts = vec![[VERSION, ARCHITECTURE, 0, 0].map(u32::to_le_bytes).concat()];
    for length in [WIDTH, ROWS * WIDTH, ROWS * STACKS] {
        parts.extend([PACKED.to_vec(), number(length), vec![0; length]]);
    }
    parts.push(vec![0; STACKS * STACK_BYTES]);

    // So long a file cannot be guessed, so the bytes also replace the start of a sound one's part.
    if let Some((&[index, length, is_counted], patch)) = bytes.split_first_chunk() {
        let index = usize::from(index) % parts.len();
        let end = parts[index].len().min(length.into());
        parts[index].splice(..end, patch.iter().copied());
        if index > 0 && index % 3 == 0 && is_counted % 2 == 1 {
            parts[index - 1] = number(parts[index].len());
        }
    }
    let is_read = |file: &[u8]| {
        let Ok(weights) = Weights::with_rows(file, ROWS) else { return false };
        assert_eq!((weights.material.len(), weights.stacks.len()), (ROWS, STACKS));
        assert!(Weights::with_rows(&file[..file.len() - 1], ROWS).is_err());
        true
    };
    usize::from(is_read(bytes)) + usize::from(is_read(&parts.concat()))
}
