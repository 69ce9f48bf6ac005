//! The arguments that decide which network a training run makes.

use std::num::NonZeroUsize;
use std::path::PathBuf;

use cinto_search::nnue::features::KingBuckets;
use cinto_search::nnue::{MAX_WIDTH, Parts, TILE};
use clap::ValueEnum;
use serde::Serialize;

use crate::record::SCORE_PER_LOGIT;

const DEFAULT_WIDTH: usize = 512;

#[derive(clap::Args, Serialize)]
pub struct Settings {
    /// Neurons for each side, a multiple of 128 [default: as in --from, or 512]
    #[arg(long, value_parser = parse_width)]
    width: Option<usize>,
    /// How many of those also see threats and pawn pairs [default: as in --from, or all]
    #[arg(long, value_name = "WIDTH", value_parser = parse_relation_width)]
    relation_width: Option<usize>,
    /// Sets of input weights, chosen by where the king stands [default: as in --from, or 4]
    #[arg(long, value_enum)]
    king_buckets: Option<Layout>,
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
    /// What an active neuron adds to the loss, in millionths. The engine skips the silent ones
    #[arg(long, default_value_t = 0)]
    pub sparsity: u16,
    /// Start from this network, which may have another width or other king buckets
    #[arg(long)]
    pub from: Option<PathBuf>,
    /// Decides the first weights and the order of the positions
    #[arg(long, default_value_t = 1)]
    pub seed: u64,
}

/// The size of a network.
#[derive(Clone, Copy)]
pub struct Shape {
    pub width: usize,
    pub relation_width: usize,
    pub king_buckets: KingBuckets,
}

impl Shape {
    pub fn of(network: &Parts) -> Self {
        let Parts { width, king_buckets, .. } = *network;
        Self { width, relation_width: network.relation_width(), king_buckets }
    }
}

impl Settings {
    /// Takes from the network to start from what the arguments leave open.
    pub fn complete(&mut self, start: Option<Shape>) {
        if let Some(Shape { width, relation_width, king_buckets }) = start {
            let mut layouts = Layout::value_variants().iter().copied();
            let layout = layouts.find(|layout| layout.buckets().0 == king_buckets.0);
            let is_partial = (1..width).contains(&relation_width);
            self.width = self.width.or(Some(width));
            self.relation_width = self.relation_width.or(is_partial.then_some(relation_width));
            self.king_buckets = self.king_buckets.or(layout);
        }
        // A checkpoint holds the settings, and must not depend on which were typed.
        self.width.get_or_insert(DEFAULT_WIDTH);
        self.king_buckets.get_or_insert_default();
    }

    pub fn shape(&self) -> Shape {
        let width = self.width.unwrap_or(DEFAULT_WIDTH);
        Shape {
            width,
            relation_width: self.relation_width.unwrap_or(width).min(width),
            king_buckets: self.king_buckets.unwrap_or_default().buckets(),
        }
    }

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

#[derive(ValueEnum, Clone, Copy, Default, Serialize)]
enum Layout {
    #[value(name = "1")]
    One,
    #[default]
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
    fn buckets(self) -> KingBuckets {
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
