#!/usr/bin/env bash
# Trains a network for one more round, with the settings of the built-in network's last.
#
# Usage: scripts/trainer/round.sh TEACHER GAMES START OUTPUT SEED [MILLIONS]
#
#   TEACHER   Stockfish 17.1's large network, nn-1c0000000000.nnue
#   GAMES     a folder of PGN files
#   START     the network to go on from
#   OUTPUT    the network to write. Run the same command again after an interruption
#   SEED      a number that no earlier round has had, so that the positions are new
#   MILLIONS  how many positions to learn from [default: 1450]
#
# $CINTO_TEST_DATA names the folder of public data.

set -euo pipefail
usage() { sed -n '2,/^$/s/^# \{0,1\}//p' "$0"; }
[[ ${1-} != -h && ${1-} != --help ]] || { usage && exit; }
(($# == 5 || $# == 6)) || { usage >&2 && exit 2; }
data=${CINTO_TEST_DATA:?it must name the folder of public data}
root=$(dirname "$0")/../..

RUSTFLAGS=-Ctarget-cpu=native cargo build --release --locked --package cinto-trainer \
    --manifest-path "$root/Cargo.toml" --target-dir "$root/target/native"
exec "$root/target/native/release/cinto-trainer" stream --teacher "$1" --games "$2" --from "$3" \
    --output "$4" --seed "$5" --samples "${6-1450}" --syzygy "$data/syzygy/tables" \
    --openings "$data/games/lichess_rated.pgn" --book "$data/books/unbalanced.epd" \
    --width 768 --sparsity 10 --learning-rate 0.0006 --decay-percent 85 --batch-size 65536 \
    --candidates 8 --walk 6 --unsettled-percent 15 --interval 240
