#!/usr/bin/env bash
# Checks that crates.io would take each package, and that no GPL crate is needed.

set -euo pipefail
cd "$(dirname "$0")/../.."
limit=10000000

rm -f target/package/*.crate
cargo package --quiet --locked --allow-dirty --no-verify --workspace
for package in target/package/*.crate; do
    size=$(wc -c <"$package")
    echo "$package: $size bytes"
    ((size < limit)) || { echo "error: that is over $limit" >&2 && exit 1; }
done

gpl_crates() {
    cargo tree --locked --package cinto --target all --edges normal,build --prefix none \
        --format '{p}: {l}' "$@" | { grep GPL || true; }
}
[[ -n $(gpl_crates) ]] || { echo "error: the default build's GPL crates were not found" >&2 && exit 1; }
# A crate that also offers another licence is no GPL crate.
found=$(gpl_crates --no-default-features --features board,play | { grep -v ' OR ' || true; })
[[ -z $found ]] || { echo "error: a build without syzygy needs $found" >&2 && exit 1; }
