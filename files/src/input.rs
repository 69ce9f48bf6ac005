//! Opening users' text, as it was downloaded or saved: plain or packed, in UTF-8 or UTF-16.

use std::fs::File;
use std::io::{self, BufRead, BufReader, Read};
use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};
use cinto_search::files::open_regular;
use encoding_rs::Encoding;
use encoding_rs_io::DecodeReaderBytesBuilder;
use ruzstd::decoding::errors::{FrameDecoderError, ReadFrameHeaderError};
use ruzstd::decoding::{BlockDecodingStrategy, FrameDecoder};

/// A path as people paste it: perhaps in the quotation marks that a file manager has added.
pub fn unquoted(text: &str) -> &str {
    let inside = |mark| text.strip_prefix(mark)?.strip_suffix(mark).filter(|it| !it.contains(mark));
    inside('"').or(inside('\'')).filter(|_| !Path::new(text).exists()).unwrap_or(text)
}

/// The same for a command line, whose shell may have left the marks in.
pub fn path_argument() -> impl clap::builder::TypedValueParser<Value = PathBuf> {
    use clap::builder::{PathBufValueParser, TypedValueParser};
    PathBufValueParser::new()
        .map(|path| path.to_str().map(unquoted).map_or(path.clone(), PathBuf::from))
}

fn has_extension(path: &Path, extensions: &[&str]) -> bool {
    path.extension().is_some_and(|own| extensions.iter().any(|it| own.eq_ignore_ascii_case(it)))
}

/// Whether the name says that the file is compressed.
pub fn is_packed(path: &Path) -> bool {
    has_extension(path, &["gz", "zst", "zip"])
}

/// Whether the name says that the file holds games. An archive that says no more is taken to.
pub fn is_pgn(path: &Path) -> bool {
    let inner = if is_packed(path) { &path.with_extension("") } else { path };
    has_extension(inner, &["pgn"]) || is_packed(path) && !has_extension(inner, &["epd", "bin"])
}

/// Hands over the text in a file, or each of those in a zip archive. The name says how it is packed.
/// Without an encoding or the mark of UTF-16, the text keeps its bytes.
pub fn read_texts(
    name: &Path,
    file: &File,
    encoding: Option<&'static Encoding>,
    mut visit: impl FnMut(&mut dyn BufRead) -> Result<()>,
) -> Result<()> {
    let mut decode = |bytes: &mut dyn Read| {
        let mut decoder = DecodeReaderBytesBuilder::new();
        decoder.encoding(encoding).bom_override(true).utf8_passthru(true);
        visit(&mut BufReader::new(decoder.build(bytes)))
    };
    let mut file = BufReader::new(file);
    if has_extension(name, &["gz"]) {
        decode(&mut flate2::bufread::MultiGzDecoder::new(file))
    } else if has_extension(name, &["zst"]) {
        decode(&mut ZstdFrames { file, decoder: FrameDecoder::new() })
    } else if has_extension(name, &["zip"]) {
        let kind = if is_pgn(name) { "pgn" } else { "epd" };
        let (mut archive, mut texts) = (zip::ZipArchive::new(file)?, 0);
        for index in 0..archive.len() {
            let mut member = archive.by_index(index)?;
            let name = member.enclosed_name().unwrap_or_default();
            if has_extension(&name, &[kind]) && !name.starts_with("__MACOSX") {
                texts += 1;
                decode(&mut member)?;
            }
        }
        ensure!(
            texts > 0,
            "it holds no .{kind} file; name an archive .pgn.zip or .epd.zip, for what it holds"
        );
        Ok(())
    } else {
        decode(&mut file)
    }
}

/// All the text in a regular file, unless there is more than this.
pub fn text_up_to(path: &Path, mebibytes: usize) -> Result<Vec<u8>> {
    let (file, limit) = (open_regular(path, File::options().read(true))?, mebibytes << 20);
    let (size, mut text) = (file.metadata()?.len(), Vec::new());
    ensure!(size <= limit as u64, "it is larger than {mebibytes} MiB");
    text.try_reserve_exact(size as usize)?;
    read_texts(path, &file, None, |part| {
        text.extend(if text.is_empty() { &b""[..] } else { b"\n\n" });
        part.take((limit + 1).saturating_sub(text.len()) as u64).read_to_end(&mut text)?;
        ensure!(text.len() <= limit, "its text is larger than {mebibytes} MiB");
        Ok(())
    })?;
    Ok(text)
}

/// The library reads one frame. Lichess's files have many, with others between them to be skipped.
struct ZstdFrames<R> {
    file: R,
    decoder: FrameDecoder,
}

impl<R: BufRead> Read for ZstdFrames<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let Self { file, decoder } = self;
        while decoder.can_collect() == 0 {
            if !decoder.is_finished() {
                let one = BlockDecodingStrategy::UptoBlocks(1);
                decoder.decode_blocks(&mut *file, one).map_err(io::Error::other)?;
                continue;
            }
            let stored = decoder.get_checksum_from_data();
            if stored.is_some() && stored != decoder.get_calculated_checksum() {
                return Err(io::Error::other("it is damaged: its checksum is wrong"));
            }
            if file.fill_buf()?.is_empty() {
                return Ok(0);
            }
            match decoder.reset(&mut *file) {
                Err(FrameDecoderError::ReadFrameHeaderError(ReadFrameHeaderError::SkipFrame {
                    length,
                    ..
                })) => {
                    io::copy(&mut file.take(length.into()), &mut io::sink())?;
                }
                started => started.map_err(io::Error::other)?,
            }
        }
        decoder.read(buffer)
    }
}
