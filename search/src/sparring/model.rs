//! All that has been fitted to people's games, and its file. `docs/training.md` gives the format.

use std::sync::LazyLock;

use super::book::Book;
use super::policy::Policy;

/// How every version of the file begins.
pub const MAGIC: &[u8] = b"CINTOSPA";
const VERSION: u32 = 2;
/// What stands for 1 in the file.
const ONE: f32 = 4096.0;
/// Version 1 has fewer inputs and neurons in the first layer. The weights of the others are zero.
const VERSION_1_SHAPE: [usize; 2] = [2432, 64];

/// How people choose their moves.
pub struct Model {
    /// For any position.
    pub policy: Box<Policy>,
    /// For those that many games have reached.
    pub book: Book,
}

impl Model {
    /// The one that Cinto plays with.
    pub fn built_in() -> &'static Self {
        static BUILT_IN: LazyLock<Model> = LazyLock::new(|| {
            Model::from_bytes(include_bytes!("../../nets/sparring.model"))
                .expect("the built-in model is valid")
        });
        &BUILT_IN
    }

    /// The file's content.
    pub fn to_bytes(&self) -> Vec<u8> {
        let weights: &[f32] = bytemuck::cast_slice(std::slice::from_ref(&*self.policy));
        let rounded =
            weights.iter().flat_map(|weight| ((weight * ONE).round() as i16).to_le_bytes());
        let header = MAGIC.iter().copied().chain(VERSION.to_le_bytes());
        header.chain(rounded).chain(self.book.to_bytes()).collect()
    }

    /// `None` unless the bytes are a whole model of a known version.
    pub fn from_bytes(bytes: &[u8]) -> Option<Self> {
        let (version, mut rest) = bytes.strip_prefix(MAGIC)?.split_first_chunk()?;
        let (mut policy, version): (Box<Policy>, _) =
            (bytemuck::zeroed_box(), u32::from_le_bytes(*version));
        let [inputs, neurons] = match version {
            1 => VERSION_1_SHAPE,
            VERSION => [policy.rows.len(), policy.second_weights.len()],
            _ => return None,
        };
        let mut read = |weights: &mut [f32]| {
            let bytes = rest.split_off(..2 * weights.len())?;
            for (weight, &bytes) in weights.iter_mut().zip(bytes.as_chunks().0) {
                *weight = f32::from(i16::from_le_bytes(bytes)) / ONE;
            }
            Some(())
        };
        for row in &mut policy.rows[..inputs] {
            read(&mut row.first[..neurons])?;
            read(&mut row.matched)?;
        }
        read(policy.second_weights[..neurons].as_flattened_mut())?;
        read(&mut policy.second_biases)?;
        read(&mut policy.output_weights)?;
        let book = match version {
            1 => rest.is_empty().then(Book::default),
            _ => Book::from_bytes(rest),
        };
        Some(Self { policy, book: book? })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_whole_model_of_a_known_version_is_read() {
        let mut bytes = Model::built_in().to_bytes();
        assert!(bytes == include_bytes!("../../nets/sparring.model"));
        assert!(Model::from_bytes(&bytes[..bytes.len() - 1]).is_none());
        bytes[8] += 1;
        assert!(Model::from_bytes(&bytes).is_none());
    }
}
