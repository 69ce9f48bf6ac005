//! The table as a file, to go on with an analysis another day. `docs/guis.md` gives the format.

use std::io::{self, Read, Write};
use std::sync::atomic::Ordering::Relaxed;

use super::{Bucket, GENERATIONS, TranspositionTable, WAYS};
use crate::system::{MIB, OutOfMemory, ensure_room};

const MAGIC: [u8; 8] = *b"CINTOHSH";
const FORMAT_VERSION: u32 = 1;
const BUCKET_BYTES: usize = 10 * WAYS;
/// Buckets that are read or written at a time. Every table has a whole number of these.
const PIECE: usize = 4096;

/// Why a saved transposition table was refused.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum HashFileError {
    /// The file cannot be read.
    #[error(transparent)]
    Io(io::Error),
    /// It is some other kind of file.
    #[error("not a Cinto hash file")]
    NotAHashFile,
    /// It has a format that this version does not know.
    #[error("hash file format {0} is unknown to this version, which reads format {FORMAT_VERSION}")]
    UnknownVersion(u32),
    /// Its values came from a network other than the one in use.
    #[error("the hash file was made with another network")]
    OtherNetwork,
    /// It has been altered or cut short.
    #[error("the hash file is damaged: {0}")]
    Damaged(&'static str),
    /// It does not fit in memory beside the table that it would replace.
    #[error(transparent)]
    OutOfMemory(#[from] OutOfMemory),
}

impl From<io::Error> for HashFileError {
    fn from(cause: io::Error) -> Self {
        let is_short = cause.kind() == io::ErrorKind::UnexpectedEof;
        if is_short { Self::Damaged("it ends too soon") } else { Self::Io(cause) }
    }
}

impl TranspositionTable {
    /// `network` is the checksum of the network whose values it holds.
    pub fn save(&self, network: u32, mut file: impl Write) -> io::Result<()> {
        let generation = self.generation.load(Relaxed).into();
        let words = [FORMAT_VERSION, network, (self.bytes() / MIB) as u32, generation];
        let header = [&MAGIC, words.map(u32::to_le_bytes).as_flattened()].concat();
        file.write_all(&header)?;
        file.write_all(&crc32fast::hash(&header).to_le_bytes())?;
        let mut checksum = crc32fast::Hasher::new();
        for buckets in self.buckets.chunks(PIECE) {
            let bytes: Vec<_> = buckets.iter().map(Bucket::to_bytes).collect();
            checksum.update(bytes.as_flattened());
            file.write_all(bytes.as_flattened())?;
        }
        file.write_all(&checksum.finalize().to_le_bytes())
    }

    /// A table of the size that the file's had.
    pub fn load(network: u32, mut file: impl Read) -> Result<Self, HashFileError> {
        let (mebibytes, generation) = read_header(network, &mut file)?;
        ensure_room(mebibytes.saturating_mul(MIB), 0)?;
        let (table, mut checksum) = (Self::new(mebibytes)?, crc32fast::Hasher::new());
        let mut bytes = vec![[0; BUCKET_BYTES]; PIECE];
        for buckets in table.buckets.chunks(PIECE) {
            file.read_exact(bytes.as_flattened_mut())?;
            checksum.update(bytes.as_flattened());
            buckets.iter().zip(&bytes).for_each(|(bucket, bytes)| bucket.fill(bytes));
        }
        let mut rest = Vec::new();
        file.take(5).read_to_end(&mut rest)?;
        if rest != checksum.finalize().to_le_bytes() {
            return Err(HashFileError::Damaged("its checksum is wrong"));
        }
        // The next search then counts as the one that was saved, and respects its deep entries.
        table.generation.store(generation.wrapping_sub(1) % GENERATIONS, Relaxed);
        table.is_restored.store(true, Relaxed);
        Ok(table)
    }
}

/// The size in MiB, and the generation.
fn read_header(network: u32, file: &mut impl Read) -> Result<(usize, u8), HashFileError> {
    let mut header = Vec::new();
    file.take(28).read_to_end(&mut header)?;
    let words = header.strip_prefix(&MAGIC).ok_or(HashFileError::NotAHashFile)?.as_chunks().0;
    match words.iter().map(|&word| u32::from_le_bytes(word)).collect::<Vec<_>>()[..] {
        [version, ..] if version != FORMAT_VERSION => Err(HashFileError::UnknownVersion(version)),
        [_, made_with, mebibytes, generation, sum] if sum == crc32fast::hash(&header[..24]) => {
            let contents = (mebibytes as usize, generation as u8);
            (made_with == network).then_some(contents).ok_or(HashFileError::OtherNetwork)
        }
        _ => Err(HashFileError::Damaged("its header is wrong")),
    }
}

impl Bucket {
    fn to_bytes(&self) -> [u8; BUCKET_BYTES] {
        let mut bytes = [0; BUCKET_BYTES];
        for (way, bytes) in bytes.chunks_mut(10).enumerate() {
            bytes[..2].copy_from_slice(&self.keys[way].load(Relaxed).to_le_bytes());
            bytes[2..].copy_from_slice(&self.data[way].load(Relaxed).to_le_bytes());
        }
        bytes
    }

    fn fill(&self, bytes: &[u8; BUCKET_BYTES]) {
        for (way, &[low, high, data @ ..]) in bytes.as_chunks::<10>().0.iter().enumerate() {
            self.keys[way].store(u16::from_le_bytes([low, high]), Relaxed);
            self.data[way].store(u64::from_le_bytes(data), Relaxed);
        }
    }
}

#[cfg(test)]
mod tests {
    use cinto_movegen::Position;

    /// Saved tables rest on both. Changing either needs a new format version.
    #[test]
    fn keys_and_moves_are_encoded_as_in_version_1() {
        let position = Position::default();
        let mv = position.parse_uci("e2e4").unwrap();
        assert_eq!(
            (position.play_unchecked(mv).key(), mv.to_bits()),
            (57_971_491_243_185_706, 0x870c)
        );
    }
}
