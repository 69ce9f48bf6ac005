//! The arguments that decide which network a training run makes.

use std::num::NonZeroUsize;
use std::path::PathBuf;

use cinto_search::nnue::features::KingBuckets;
use cinto_search::nnue::{MAX_WIDTH, TILE};
use serde::Serialize;

use crate::record::SCORE_PER_LOGIT;

#[derive(clap::Args, Serialize)]
pub struct Settings {
    /// Neurons for each side, a multiple of 128
    #[arg(long, default_value_t = 512, value_parser = parse_width)]
    pub width: usize,
    /// How many of those also see threats and pawn pairs [default: all]
    #[arg(long, value_name = "WIDTH", value_parser = parse_relation_width)]
    pub relation_width: Option<usize>,
    /// Sets of input weights, chosen by where the king stands
    #[arg(long, value_enum, default_value_t = Layout::Four)]
    pub king_buckets: Layout,
    /// Millions of positions to learn from, counting repeats
    #[arg(long, default_value_t = 500.0, value_parser = parse_positive)]
    pub samples: f64,
    /// Positions in each step
    #[arg(long, default_value = "16384")]
    pub batch_size: NonZeroUsize,
    /// The highest learning rate, from which it falls to zero
    #[arg(long, default_value_t = 0.002, value_parser = parse_positive)]
    pub learning_rate: f64,
    /// The centipawns of a label that make one unit of the network's output
    #[arg(long, default_value_t = SCORE_PER_LOGIT, value_parser = parse_positive)]
    pub score_scale: f64,
    /// Start from this network, which may be narrower or have other king buckets
    #[arg(long)]
    pub from: Option<PathBuf>,
    /// Decides the first weights and the order of the positions
    #[arg(long, default_value_t = 1)]
    pub seed: u64,
}

impl Settings {
    pub fn steps(&self) -> u64 {
        (self.samples * 1e6 / self.batch_size.get() as f64).ceil() as u64
    }

    /// These and a command's own settings, as one object.
    pub fn with(&self, more: &impl Serialize) -> serde_json::Value {
        #[derive(Serialize)]
        struct Both<'a, T> {
            #[serde(flatten)]
            settings: &'a Settings,
            #[serde(flatten)]
            more: T,
        }
        serde_json::json!(Both { settings: self, more })
    }
}

#[derive(clap::ValueEnum, Clone, Copy, Serialize)]
pub enum Layout {
    #[value(name = "1")]
    One,
    #[value(name = "4")]
    Four,
    #[value(name = "8")]
    Eight,
    #[value(name = "16")]
    Sixteen,
}

impl Layout {
    /// Kings spend most of a game near home, so that is where the buckets are smallest.
    #[rustfmt::skip]
    pub fn buckets(self) -> KingBuckets {
        KingBuckets(match self {
            Self::One => [0; 32],
            Self::Four => [
                0, 0, 1, 1,
                2, 2, 2, 2,
                3, 3, 3, 3,
                3, 3, 3, 3,
                3, 3, 3, 3,
                3, 3, 3, 3,
                3, 3, 3, 3,
                3, 3, 3, 3,
            ],
            Self::Eight => [
                0, 1, 2, 3,
                4, 4, 5, 5,
                6, 6, 6, 6,
                6, 6, 6, 6,
                7, 7, 7, 7,
                7, 7, 7, 7,
                7, 7, 7, 7,
                7, 7, 7, 7,
            ],
            Self::Sixteen => [
                 0,  1,  2,  3,
                 4,  5,  6,  7,
                 8,  8,  9,  9,
                10, 10, 11, 11,
                12, 12, 13, 13,
                12, 12, 13, 13,
                14, 14, 15, 15,
                14, 14, 15, 15,
            ],
        })
    }
}

fn parse_width(text: &str) -> Result<usize, String> {
    let is_valid = |width: &usize| (TILE..=MAX_WIDTH).contains(width) && width.is_multiple_of(TILE);
    let refusal = || format!("not a multiple of {TILE} up to {MAX_WIDTH}");
    text.parse().ok().filter(is_valid).ok_or_else(refusal)
}

fn parse_relation_width(text: &str) -> Result<usize, String> {
    if text == "0" { Ok(0) } else { parse_width(text) }
}

fn parse_positive(text: &str) -> Result<f64, &'static str> {
    let is_valid = |number: &f64| number.is_finite() && *number > 0.0;
    text.parse().ok().filter(is_valid).ok_or("not a number above zero")
}
