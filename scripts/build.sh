#!/usr/bin/env bash
# Builds Cinto as it is released, and prints its path.
#
# Usage: scripts/build.sh [TARGET] [-- CARGO_FLAGS]
#
#   TARGET    a Rust target that `rustup target add` has installed [default: this machine's]

set -euo pipefail
cd "$(dirname "$0")/.."
[[ ${1-} != -h && ${1-} != --help ]] || { sed -n '2,/^$/s/^# \{0,1\}//p' scripts/build.sh && exit; }

target=$(rustc --print host-tuple)
if (($#)) && [[ $1 != -- ]]; then
    target=$1
    shift
fi
[[ ${1-} != -- ]] || shift

built=target/$target/release/cinto
[[ $target != *windows* ]] || built=$built.exe

# Static linking frees the program from the system's C library, but Apple does not allow it.
linkage=-Ctarget-feature=+crt-static
[[ $target != *apple* ]] || linkage=-Ctarget-feature=-crt-static

# No profile guides the build: the hot code is inlined by hand, and one makes the search slower.
flags=(-Cstrip=symbols "--remap-path-prefix=${CARGO_HOME:-$HOME/.cargo}=cargo" "$linkage")
# Unit separators let a flag hold spaces.
CARGO_ENCODED_RUSTFLAGS=$(IFS=$'\x1f' && echo "${flags[*]}") \
    cargo build --release --locked --target "$target" --target-dir target "$@"

echo "$built"
