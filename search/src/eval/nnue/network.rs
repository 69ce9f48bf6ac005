//! The network's weights, laid out for speed.

use std::fs::File;
use std::io::{ErrorKind, Read};
use std::path::Path;
use std::sync::{Arc, LazyLock};

use super::features::{INPUTS, KingBuckets};
use super::file::{MAGIC, MAX_FILE_BYTES, NetworkError, Parts};
use super::head::Head;
use super::kernels::{TileWeights, regroup};
use super::tile::{PAIRS, TILE, Tile};
use crate::system::{Pages, open_regular};

/// The weights of an evaluation network. Cloning shares them. The default is the built-in network.
#[derive(Clone)]
pub struct Network {
    /// Laid out as [`Parts::rows`].
    rows: Arc<Pages<Tile>>,
    /// That of its file.
    pub(crate) checksum: u32,
    tiles_per_row: usize,
    bias_row: usize,
    pub(super) king_buckets: KingBuckets,
    /// For each output bucket, in the order of the products.
    hidden_weights: Arc<[TileWeights]>,
    pub(super) heads: Arc<[Head]>,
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
        let Parts { width, king_buckets, rows, hidden_weights, heads } = Parts::from_bytes(bytes)?;
        let mut tiles = Pages::zeroed(rows.len() / TILE)?;
        bytemuck::cast_slice_mut(&mut tiles).copy_from_slice(&rows);
        Ok(Self {
            rows: Arc::new(tiles),
            checksum: bytes.last_chunk().map_or(0, |&last| u32::from_le_bytes(last)),
            tiles_per_row: width / TILE,
            bias_row: king_buckets.count() * INPUTS,
            king_buckets,
            hidden_weights: hidden_weights.chunks(PAIRS).map(regroup).collect(),
            heads: heads.into(),
        })
    }

    pub(crate) fn is(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.rows, &other.rows)
    }

    #[inline(always)]
    pub(super) fn tiles_per_row(&self) -> usize {
        self.tiles_per_row
    }

    /// The weights of one input.
    #[inline(always)]
    pub(super) fn row(&self, input: usize) -> &[Tile] {
        &self.rows[input * self.tiles_per_row..][..self.tiles_per_row]
    }

    pub(super) fn biases(&self) -> &[Tile] {
        self.row(self.bias_row)
    }

    #[inline(always)]
    pub(super) fn hidden_weights(&self, bucket: usize) -> &[TileWeights] {
        let length = 2 * self.tiles_per_row;
        &self.hidden_weights[bucket * length..][..length]
    }
}

impl Default for Network {
    fn default() -> Self {
        static BUILT_IN: LazyLock<Network> = LazyLock::new(|| {
            Network::from_bytes(include_bytes!(env!("CINTO_NETWORK")))
                .expect("the built-in network is valid")
        });
        BUILT_IN.clone()
    }
}
