#!/usr/bin/env bash
# Builds a release archive in dist/, with licences and a checksum.
#
# Usage: scripts/release.sh [TARGET] [-- CARGO_FLAGS]
#
#   TARGET    a Rust target that `rustup target add` has installed [default: this machine's]
#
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
cargo vendor --quiet --locked --versioned-dirs "$scratch/crates" >/dev/null
{
    echo "Cinto's own source is MIT. This program links crates that are GPL-3.0-or-later, so it is"
    echo "under that licence as a whole. Its source is release $version of Cinto and these crates:"
    echo
    cargo tree --locked --target "$target" --edges normal,no-proc-macro --prefix none \
        --format '{p}: {l}' | grep -v '^cinto\|(\*)' | sort -u
} >"$scratch/$name/licences/README.txt"
sed -n 's/^\([^ ]*\) v\([^ :]*\): .*/\1-\2/p' "$scratch/$name/licences/README.txt" | while read -r crate; do
    mkdir "$scratch/$name/licences/$crate"
    find "$scratch/crates/$crate" -maxdepth 1 \( -iname '*licen[cs]e*' -o -iname 'copying*' \) \
        -exec cp -R {} "$scratch/$name/licences/$crate" \;
done

if [[ $target == *windows* ]]; then
    archive=$name.zip
    (cd "$scratch" && zip -qr - "$name") >"dist/$archive"
else
    archive=$name.tar.gz
    tar -czf "dist/$archive" -C "$scratch" "$name"
fi
(cd dist && shasum -a 256 "$archive" | tee "$archive.sha256")
