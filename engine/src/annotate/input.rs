//! The file to annotate, and the text in it that is no game.

use std::fs::File;
use std::io::{self, BufRead, BufReader, Read};
use std::path::Path;

use anyhow::{Result, ensure};
use encoding_rs::Encoding;
use encoding_rs_io::DecodeReaderBytesBuilder;

pub fn parse_encoding(label: &str) -> Result<&'static Encoding, &'static str> {
    Encoding::for_label_no_replacement(label.as_bytes()).ok_or("not an encoding, as latin1 is")
}

/// The text, and its size if that is known. A pipe is welcome here, as this is no game to stall.
pub fn open(
    path: &Path,
    encoding: Option<&'static Encoding>,
) -> Result<(impl BufRead + use<>, Option<u64>)> {
    let (source, size): (Box<dyn Read>, _) = if path == "-" {
        (Box::new(io::stdin()), None)
    } else {
        let metadata = path.metadata()?;
        ensure!(!metadata.is_dir(), "it is a folder");
        (Box::new(File::open(path)?), metadata.is_file().then_some(metadata.len()))
    };
    let decoder = DecodeReaderBytesBuilder::new()
        .encoding(encoding)
        .bom_override(true)
        .utf8_passthru(true)
        .build(source);
    Ok((BufReader::new(decoder), size))
}

pub fn without_mark(text: &[u8]) -> &[u8] {
    text.strip_prefix("\u{feff}".as_bytes()).unwrap_or(text)
}

/// A title or a footer, as lines that every reader of PGN passes over.
pub fn as_escaped_lines(text: &[u8]) -> Vec<u8> {
    let lines =
        without_mark(text).split(|symbol| b"\r\n\x1a".contains(symbol)).map(<[u8]>::trim_ascii);
    let escape =
        |line: &[u8]| [if line.starts_with(b"%") { &b""[..] } else { b"% " }, line, b"\n"].concat();
    lines.filter(|line| !line.is_empty()).flat_map(escape).collect()
}
