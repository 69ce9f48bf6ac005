#!/usr/bin/env bash
# Trains the built-in network again from that of the first release, round by round.
#
# Usage: scripts/train_network.sh TEACHER FOLDER
#
#   TEACHER   Stockfish 17.1's large network, nn-1c0000000000.nnue
#   FOLDER    where each round's network goes. Run the same command again after an interruption
#
# $CINTO_TEST_DATA names the folder of public data.

set -euo pipefail
usage() { sed -n '2,/^$/s/^# \{0,1\}//p' "$0"; }
[[ ${1-} != -h && ${1-} != --help ]] || { usage && exit; }
(($# == 2)) || { usage >&2 && exit 2; }
teacher=$1 folder=$2 data=${CINTO_TEST_DATA:?it must name the folder of public data}
root=$(dirname "$0")/..

RUSTFLAGS=-Ctarget-cpu=native cargo build --release --locked --package cinto-trainer \
    --manifest-path "$root/Cargo.toml" --target-dir "$root/target/native"
mkdir -p "$folder"
git -C "$root" show cc6c4ac:search/nets/evaluation.nnue >"$folder/round0.nnue"

# Each round has its own seed, and so its own games.
round() {
    local number=$1 output=$folder/round$1.nnue
    shift
    [[ -f $output ]] || "$root/target/native/release/cinto-trainer" stream --output "$output" \
        --from "$folder/round$((number - 1)).nnue" --seed $((100 + number)) --teacher "$teacher" \
        --syzygy "$data/syzygy/tables" --openings "$data/games/lichess_rated.pgn" \
        --book "$data/books/unbalanced.epd" --width 768 --king-buckets 8 \
        --learning-rate 0.0012 --interval 240 "$@"
}

round 1 --samples 360 --batch-size 32768 --decay-percent 50
round 2 --samples 560 --batch-size 65536 --decay-percent 85 --candidates 8 --walk 5
