#!/usr/bin/env bash
# Runs `bench` on each instruction set, and on a build for this processor alone, taking turns.
# Prints each one's node count, and its best speed as a share of that build's.

set -euo pipefail
cd "$(dirname "$0")/../.."
cargo build --release
RUSTFLAGS="-C target-cpu=native" cargo build --release --target-dir target/native

for _ in 1 2 3 4 5; do
    echo "native $(target/native/release/cinto bench | tail -n 1)"
    for set in avx512 avx2 portable; do
        if CINTO_CPU=$set target/release/cinto quit 2>/dev/null; then
            echo "$set $(CINTO_CPU=$set target/release/cinto bench | tail -n 1)"
        fi
    done
done | awk '
    $4 > best[$1, $2] { best[$1, $2] = $4 }
    $1 == "native" && $4 > native { native = $4 }
    END {
        for (key in best) {
            split(key, part, SUBSEP)
            printf "%-8s %d nodes %8d nps %4.0f%%\n", part[1], part[2], best[key], 100 * best[key] / native
        }
    }' | sort
