#!/usr/bin/env bash
# Builds a release archive in dist/, with licences and a checksum.
#
# Usage: scripts/release/archive.sh [TARGET] [-- CARGO_FLAGS]
#
#   TARGET    a Rust target that `rustup target add` has installed [default: this machine's]
#
# It needs `cargo install --locked --features cli cargo-about`, which writes the licence notices.
# The program is built by scripts/build.sh.

set -euo pipefail
cd "$(dirname "$0")/../.."
[[ ${1-} != -h && ${1-} != --help ]] || { sed -n '2,/^$/s/^# \{0,1\}//p' scripts/release/archive.sh && exit; }

target=$(rustc --print host-tuple)
if (($#)) && [[ $1 != -- ]]; then
    target=$1
    shift
fi
[[ ${1-} != -- ]] || shift

version=$(cargo pkgid --package cinto | sed 's/.*[@#]//')
name=cinto-$version-$target
scratch=$PWD/target/$name
rm -rf "$scratch"
mkdir -p "$scratch/$name/licences" dist

cargo fetch --locked
cargo about generate --frozen --fail --target "$target" --manifest-path engine/Cargo.toml \
    --config scripts/release/licences/about.toml --output-file "$scratch/$name/licences/README.txt" \
    scripts/release/licences/notices.hbs
cp "$(rustc --print sysroot)/share/doc/rust/COPYRIGHT-library.html" \
    "$scratch/$name/licences/rust-library.html"

built=$(scripts/build.sh "$target" -- "$@")
cp -R "$built" README.md CHANGELOG.md LICENSE docs "$scratch/$name"

if [[ $target == *windows* ]]; then
    archive=$name.zip
    (cd "$scratch" && zip -qr - "$name") >"dist/$archive"
else
    archive=$name.tar.gz
    tar -czf "dist/$archive" -C "$scratch" "$name"
fi
(cd dist && shasum -a 256 "$archive" | tee "$archive.sha256")
