#!/usr/bin/env bash
# Tests whether the working tree is stronger than a git revision: an SPRT of 0 against 10 Elo.
#
# Usage: scripts/matches/sprt.sh --book FILE [OPTIONS] [BASE] [-- FASTCHESS_ARGUMENTS]
#
#   BASE               a git revision or an engine's path [default: HEAD]
#   --clock TC         seconds and increment [default: 1+0.01]
#   --games N          give up after this many [default: 20000]
#   --concurrency N    games at a time [default: one a core]
#   --candidate PATH   play this engine instead of building the working tree

set -euo pipefail
clock=1+0.01 games=20000
# shellcheck source=scripts/matches/play.sh
source "$(dirname "$0")/play.sh"
read_arguments "$@"

base=${operands[0]:-HEAD}
if [[ ! -f $base ]]; then
    revision=$(git -C "$root" rev-parse --quiet --verify "$base^{commit}") ||
        fail "$base is neither a git revision nor a file"
    mkdir "$scratch/source"
    # Fresh file times make cargo rebuild our crates, while the others stay cached.
    git -C "$root" archive "$revision" | tar -xmC "$scratch/source"
    base=$scratch/base
    build "$scratch/source" "$root/target/base" "$base"
fi

play -engine "cmd=$candidate" name=candidate -engine "cmd=$base" name=base \
    -sprt elo0=0 elo1=10 alpha=0.05 beta=0.05 model=logistic
