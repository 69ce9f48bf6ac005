//! The file that holds a network. `docs/training.md` gives the format.

use std::io;

use bytemuck::{cast_slice, pod_collect_to_vec};

use super::features::{INPUTS, KingBuckets, OUTPUT_BUCKETS, RELATION_INPUTS};
use super::head::{HIDDEN, Head};
use super::tile::TILE;
use crate::system::OutOfMemory;

/// What stands for 1 in the weights that lead to the hidden neurons.
pub const HIDDEN_WEIGHT_ONE: i16 = 128;
/// The most neurons that a side may have.
pub const MAX_WIDTH: usize = 4096;

/// How every version of the file begins.
pub const MAGIC: [u8; 8] = *b"CINTONET";
const FORMAT_VERSION: u32 = 2;
const MAX_KING_BUCKETS: usize = 32;
/// More than any valid file holds, so that a huge one is not read to its end.
pub const MAX_FILE_BYTES: usize =
    ((MAX_KING_BUCKETS + 1) * INPUTS * 2 + RELATION_INPUTS) * MAX_WIDTH;
/// Small enough that no sum in a head can reach infinity.
const MAX_HEAD_WEIGHT: f32 = 1000.0;

/// Why a network file was refused.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum NetworkError {
    /// The file cannot be read.
    #[error(transparent)]
    Io(#[from] io::Error),
    /// It is some other kind of file.
    #[error("not a Cinto network")]
    NotANetwork,
    /// It has a format that this version does not know.
    #[error("network format {0} is unknown to this version, which reads up to {FORMAT_VERSION}")]
    UnknownVersion(u32),
    /// It ends too soon.
    #[error("the network is truncated")]
    Truncated,
    /// It has been altered, or holds impossible values.
    #[error("the network is damaged: {0}")]
    Damaged(&'static str),
    /// It does not fit in memory.
    #[error(transparent)]
    OutOfMemory(#[from] OutOfMemory),
}

/// A network's numbers, in the order of its file.
pub struct Parts {
    /// Neurons for each side: a multiple of [`TILE`].
    pub width: usize,
    /// Which input weights each placement of the king uses.
    pub king_buckets: KingBuckets,
    /// Rows of `width`: one for each input of each king bucket, then the accumulator's biases.
    pub rows: Vec<i16>,
    /// A row for each threat and pawn pair. It may reach only the first neurons, or none.
    pub relation_rows: Vec<i8>,
    /// For each output bucket: from each pair of the side to move, then of the other side.
    pub hidden_weights: Vec<[i8; HIDDEN]>,
    /// For each output bucket.
    pub heads: Vec<Head>,
}

impl Parts {
    /// How many of the neurons see threats and pawn pairs: a multiple of [`TILE`].
    pub fn relation_width(&self) -> usize {
        self.relation_rows.len() / RELATION_INPUTS
    }

    /// The file's content.
    pub fn to_bytes(&self) -> Vec<u8> {
        let mut bytes = MAGIC.to_vec();
        bytes.extend(FORMAT_VERSION.to_le_bytes());
        bytes.extend((self.width as u32).to_le_bytes());
        bytes.extend(self.king_buckets.0);
        bytes.extend((self.relation_width() as u32).to_le_bytes());
        // Most weights fit their low byte. With the high bytes apart, a package is a fifth smaller.
        bytes.extend(self.rows.iter().map(|&weight| weight as u8));
        bytes.extend(self.rows.iter().map(|weight| (weight.wrapping_add(128) >> 8) as u8));
        bytes.extend(cast_slice::<_, u8>(&self.relation_rows));
        bytes.extend(cast_slice::<_, u8>(&self.hidden_weights));
        bytes.extend(cast_slice(&self.heads).iter().flat_map(|weight: &f32| weight.to_le_bytes()));
        bytes.extend(crc32fast::hash(&bytes).to_le_bytes());
        bytes
    }

    /// Reads and checks a file's content.
    pub fn from_bytes(bytes: &[u8]) -> Result<Self, NetworkError> {
        let mut rest = bytes.strip_prefix(&MAGIC).ok_or(NetworkError::NotANetwork)?;
        let version = u32::from_le_bytes(take(&mut rest, 1)?[0]);
        if !(1..=FORMAT_VERSION).contains(&version) {
            return Err(NetworkError::UnknownVersion(version));
        }
        let width = u32::from_le_bytes(take(&mut rest, 1)?[0]) as usize;
        let king_buckets = KingBuckets(take(&mut rest, 1)?[0]);
        let relation_width =
            if version == 1 { 0 } else { u32::from_le_bytes(take(&mut rest, 1)?[0]) as usize };
        let valid_widths = (TILE..=MAX_WIDTH).contains(&width)
            && relation_width <= width
            && [width, relation_width].iter().all(|width| width.is_multiple_of(TILE));
        if !valid_widths || king_buckets.count() > MAX_KING_BUCKETS {
            return Err(NetworkError::Damaged("its shape is impossible"));
        }

        let rows = take::<2>(&mut rest, (king_buckets.count() * INPUTS + 1) * width)?;
        let relation_rows = take::<1>(&mut rest, RELATION_INPUTS * relation_width)?;
        let hidden_weights = take::<HIDDEN>(&mut rest, OUTPUT_BUCKETS * width)?;
        let heads = take(&mut rest, OUTPUT_BUCKETS * size_of::<Head>() / size_of::<f32>())?;
        let checksum = u32::from_le_bytes(take(&mut rest, 1)?[0]);
        if !rest.is_empty() || checksum != crc32fast::hash(&bytes[..bytes.len() - 4]) {
            return Err(NetworkError::Damaged("its checksum is wrong"));
        }
        let heads: Vec<f32> = heads.iter().map(|&weight| f32::from_le_bytes(weight)).collect();
        if !heads.iter().all(|weight| weight.abs() <= MAX_HEAD_WEIGHT) {
            return Err(NetworkError::Damaged("a weight is out of range"));
        }
        let rows = if version == 1 {
            rows.iter().map(|&weight| i16::from_le_bytes(weight)).collect()
        } else {
            let (low, high) = cast_slice::<_, i8>(rows).split_at(rows.len());
            let weight = |(&low, &high)| (i16::from(high) << 8).wrapping_add(i16::from(low));
            low.iter().zip(high).map(weight).collect()
        };
        Ok(Self {
            width,
            king_buckets,
            rows,
            relation_rows: pod_collect_to_vec(relation_rows),
            hidden_weights: pod_collect_to_vec(hidden_weights),
            heads: pod_collect_to_vec(&heads),
        })
    }
}

/// Takes `count` items of `N` bytes from the front.
fn take<'a, const N: usize>(
    bytes: &mut &'a [u8],
    count: usize,
) -> Result<&'a [[u8; N]], NetworkError> {
    Ok(bytes.split_off(..count * N).ok_or(NetworkError::Truncated)?.as_chunks().0)
}
