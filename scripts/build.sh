#!/usr/bin/env bash
# Builds the fastest Cinto there is, guided by a profile of its own work, and prints its path.
#
# Usage: scripts/build.sh [TARGET] [-- CARGO_FLAGS]
#
#   TARGET    a Rust target that `rustup target add` has installed [default: this machine's]
#
# A profile needs TARGET to be this machine's, and the `llvm-profdata` that
# `rustup component add llvm-tools` provides. Otherwise the build goes without, and says so.

set -euo pipefail
cd "$(dirname "$0")/.."
[[ ${1-} != -h && ${1-} != --help ]] || { sed -n '2,/^$/s/^# \{0,1\}//p' scripts/build.sh && exit; }

host=$(rustc --print host-tuple)
target=$host
if (($#)) && [[ $1 != -- ]]; then
    target=$1
    shift
fi
[[ ${1-} != -- ]] || shift
cargo_flags=("$@")

built=target/$target/release/cinto
[[ $target != *windows* ]] || built=$built.exe
scratch=$PWD/target/$target/profile
rm -rf "$scratch"

# Builds with these flags for rustc. Unit separators let a flag hold spaces.
build() {
    local IFS=$'\x1f' flags=(-Cstrip=symbols "--remap-path-prefix=${CARGO_HOME:-$HOME/.cargo}=cargo" "$@")
    CARGO_ENCODED_RUSTFLAGS="${flags[*]}" cargo build --release --locked --target "$target" \
        --target-dir target ${cargo_flags[@]+"${cargo_flags[@]}"}
}

# Code that the profile never saw is built for size, so it covers perft and every instruction set.
profile() {
    export LLVM_PROFILE_FILE=$scratch/profiles/%p.profraw
    for set in portable avx2 avx512 neon; do
        if CINTO_CPU=$set "$built" quit 2>/dev/null; then
            CINTO_CPU=$set "$built" bench "position startpos" "go perft 6" \
                "position fen r3k2r/p1ppqpb1/bn2pnp1/3PN3/1p2P3/2N2Q1p/PPPBBPPP/R3K2R w KQkq -" \
                "go perft 5" "position fen 8/2p5/3p4/KP5r/1R3p1k/8/4P1P1/8 w - -" "go perft 6" \
                "setoption name PerftHash value 16" "position startpos" "go perft 6" >/dev/null
        fi
    done
    llvm-profdata merge -o "$scratch/merged.profdata" "$scratch/profiles"
}

# Static linking frees the program from the system's C library, but Apple does not allow it.
linkage=-Ctarget-feature=+crt-static
[[ $target != *apple* ]] || linkage=-Ctarget-feature=-crt-static

PATH=$(rustc --print target-libdir)/../bin:$PATH
# The tool of another LLVM cannot read the profile.
llvm=$(rustc -vV | sed -n 's/^LLVM version: \([0-9]*\).*/\1/p')
if [[ $target == "$host" && $(llvm-profdata --version 2>&1) == *"version $llvm."* ]]; then
    # Not static: the counters keep unused calls alive, some of which only a shared glibc has.
    build "-Cprofile-generate=$scratch/profiles"
    profile
    build "$linkage" "-Cprofile-use=$scratch/merged.profdata"
else
    echo "This build is not profile-guided." >&2
    build "$linkage"
fi

echo "$built"
