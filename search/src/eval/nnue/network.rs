//! The network's weights, laid out for speed.

use std::fs::File;
use std::io::{ErrorKind, Read};
use std::path::Path;
use std::sync::{Arc, Mutex, PoisonError};

use crossbeam_utils::CachePadded;

use super::features::{INPUTS, KingBuckets, RELATION_INPUTS, View};
use super::file::{MAGIC, MAX_FILE_BYTES, NetworkError, Parts};
use super::head::Head;
use super::kernels::{TileWeights, regroup};
use super::tile::{ByteTile, PAIRS, TILE, Tile};
use crate::system::{OutOfMemory, Pages, open_regular};

/// The weights of an evaluation network. Cloning shares them. The default is the built-in network.
#[derive(Clone)]
pub struct Network {
    /// Laid out as [`Parts::rows`].
    rows: Arc<Pages<Tile>>,
    /// Laid out as [`Parts::relation_rows`].
    relation_rows: Arc<Pages<ByteTile>>,
    /// In each of those rows.
    relation_tiles: usize,
    /// That of its file.
    pub(crate) checksum: u32,
    tiles_per_row: usize,
    pub(super) king_buckets: KingBuckets,
    /// For each output bucket, in the order of the products.
    hidden_weights: Arc<[TileWeights]>,
    /// Aligned, so that no vector of their weights straddles two cache lines.
    pub(super) heads: Arc<[CachePadded<Head>]>,
}

/// The weights of some inputs, row after row.
pub struct Rows<'a, T> {
    tiles: &'a [T],
    pub tiles_per_row: usize,
}

impl<T> Rows<'_, T> {
    #[inline(always)]
    pub fn tiles_from<const N: usize>(&self, row: usize, first: usize) -> &[T; N] {
        let start = row * self.tiles_per_row + first;
        self.tiles[start..start + N].try_into().expect("there are N")
    }
}

impl Network {
    /// Reads a network file.
    ///
    /// # Errors
    ///
    /// If the file cannot be read, or is not a whole network of a known format.
    pub fn open(path: &Path) -> Result<Self, NetworkError> {
        let mut file = match open_regular(path, File::options().read(true)) {
            Err(cause) if cause.kind() == ErrorKind::InvalidInput => {
                Err(NetworkError::NotANetwork)?
            }
            file => file?,
        };
        let mut bytes = Vec::new();
        file.by_ref().take(MAGIC.len() as u64).read_to_end(&mut bytes)?;
        if bytes == MAGIC {
            file.take(MAX_FILE_BYTES as u64).read_to_end(&mut bytes)?;
        }
        Self::from_bytes(&bytes)
    }

    /// Reads the content of a network file.
    ///
    /// # Errors
    ///
    /// If it is not a whole network of a known format.
    pub fn from_bytes(bytes: &[u8]) -> Result<Self, NetworkError> {
        let Parts { width, king_buckets, rows, relation_rows, hidden_weights, heads } =
            Parts::from_bytes(bytes)?;
        let mut byte_tiles = Pages::zeroed(relation_rows.len() / TILE)?;
        for (tile, weights) in byte_tiles.iter_mut().zip(relation_rows.as_chunks().0) {
            *tile = ByteTile::new(weights);
        }
        let mut tiles = Pages::zeroed(rows.len() / TILE)?;
        bytemuck::cast_slice_mut(&mut tiles).copy_from_slice(&rows);
        Ok(Self {
            rows: Arc::new(tiles),
            relation_tiles: byte_tiles.len() / RELATION_INPUTS,
            relation_rows: Arc::new(byte_tiles),
            checksum: bytes.last_chunk().map_or(0, |&last| u32::from_le_bytes(last)),
            tiles_per_row: width / TILE,
            king_buckets,
            hidden_weights: hidden_weights.chunks(PAIRS).map(regroup).collect(),
            heads: heads.into_iter().map(CachePadded::new).collect(),
        })
    }

    /// It is unpacked once. A lack of memory is not remembered.
    pub(crate) fn built_in() -> Result<Self, OutOfMemory> {
        static UNPACKED: Mutex<Option<Network>> = Mutex::new(None);
        let mut unpacked = UNPACKED.lock().unwrap_or_else(PoisonError::into_inner);
        let network = match unpacked.take() {
            Some(network) => network,
            None => match Self::from_bytes(include_bytes!(env!("CINTO_NETWORK"))) {
                Err(NetworkError::OutOfMemory(cause)) => return Err(cause),
                read => read.expect("the built-in network is valid"),
            },
        };
        Ok(unpacked.insert(network).clone())
    }

    pub(crate) fn is(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.rows, &other.rows)
    }

    #[inline(always)]
    pub(super) fn tiles_per_row(&self) -> usize {
        self.tiles_per_row
    }

    /// The weights of the men, in a view's king bucket.
    #[inline(always)]
    pub(super) fn men(&self, view: View) -> Rows<'_, Tile> {
        let tiles = &self.rows[view.bucket() * INPUTS * self.tiles_per_row..];
        Rows { tiles, tiles_per_row: self.tiles_per_row }
    }

    /// The weights of the threats and pawn pairs. Their rows may be shorter, or empty.
    #[inline(always)]
    pub(super) fn relations(&self) -> Rows<'_, ByteTile> {
        Rows { tiles: &self.relation_rows, tiles_per_row: self.relation_tiles }
    }

    pub(super) fn biases(&self) -> &[Tile] {
        &self.rows[self.rows.len() - self.tiles_per_row..]
    }

    #[inline(always)]
    pub(super) fn hidden_weights(&self, bucket: usize) -> &[TileWeights] {
        let length = 2 * self.tiles_per_row;
        &self.hidden_weights[bucket * length..][..length]
    }
}

impl Default for Network {
    /// # Panics
    ///
    /// If it is the first use, and there is no memory for the weights.
    fn default() -> Self {
        Self::built_in().expect("there is room for the built-in network")
    }
}
