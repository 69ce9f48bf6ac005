#!/usr/bin/env bash
# Builds a release archive in dist/, with licences and a checksum.
#
# Usage: scripts/release.sh [TARGET] [-- CARGO_FLAGS]
#
#   TARGET    a Rust target that `rustup target add` has installed [default: this machine's]
#
# It needs `cargo install --locked --features cli cargo-about`, which writes the licence notices.
# The build is profile-guided if TARGET is this machine's and `llvm-profdata` is at hand, which
# `rustup component add llvm-tools` provides.

set -euo pipefail
cd "$(dirname "$0")/.."
[[ ${1-} != -h && ${1-} != --help ]] || { sed -n '2,/^$/s/^# \{0,1\}//p' scripts/release.sh && exit; }

host=$(rustc --print host-tuple)
target=$host
if (($#)) && [[ $1 != -- ]]; then
    target=$1
    shift
fi
[[ ${1-} != -- ]] || shift
cargo_flags=("$@")

version=$(cargo pkgid --package cinto | sed 's/.*[@#]//')
name=cinto-$version-$target
program=cinto
[[ $target != *windows* ]] || program=cinto.exe
built=target/$target/release/$program
scratch=$PWD/target/$name
rm -rf "$scratch"
mkdir -p "$scratch/$name/licences" dist

cargo fetch --locked
cargo about generate --frozen --fail --target "$target" --manifest-path engine/Cargo.toml \
    --config scripts/licences/about.toml --output-file "$scratch/$name/licences/README.txt" \
    scripts/licences/notices.hbs
cp "$(rustc --print sysroot)/share/doc/rust/COPYRIGHT-library.html" \
    "$scratch/$name/licences/rust-library.html"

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
                "go perft 5" >/dev/null
        fi
    done
    llvm-profdata merge -o "$scratch/merged.profdata" "$scratch/profiles"
}

# Static linking frees the program from the system's C library, but Apple does not allow it.
linkage=-Ctarget-feature=+crt-static
[[ $target != *apple* ]] || linkage=-Ctarget-feature=-crt-static

PATH=$(rustc --print target-libdir)/../bin:$PATH
if [[ $target == "$host" ]] && command -v llvm-profdata >/dev/null; then
    # Not static: the counters keep unused calls alive, some of which only a shared glibc has.
    build "-Cprofile-generate=$scratch/profiles"
    profile
    build "$linkage" "-Cprofile-use=$scratch/merged.profdata"
else
    echo "This build is not profile-guided." >&2
    build "$linkage"
fi

cp -R "$built" README.md LICENSE docs "$scratch/$name"

if [[ $target == *windows* ]]; then
    archive=$name.zip
    (cd "$scratch" && zip -qr - "$name") >"dist/$archive"
else
    archive=$name.tar.gz
    tar -czf "dist/$archive" -C "$scratch" "$name"
fi
(cd dist && shasum -a 256 "$archive" | tee "$archive.sha256")
