#!/usr/bin/env bash
# Plays the working tree against each of some UCI engines, and prints the Elo with its 95% margin.
#
# Usage: scripts/matches/gauntlet.sh --book FILE [OPTIONS] ENGINE... [-- FASTCHESS_ARGUMENTS]
#
#   ENGINE             a name on PATH, or a path
#   --clock TC         seconds and increment [default: 4+0.04]
#   --games N          against each engine [default: 200]
#   --concurrency N    games at a time [default: one a core]
#   --candidate PATH   play this engine instead of building the working tree

set -euo pipefail
clock=4+0.04 games=200
# shellcheck source=scripts/matches/play.sh
source "$(dirname "$0")/play.sh"
read_arguments "$@"

((${#operands[@]})) || fail "name at least one engine; see --help"
for engine in "${operands[@]}"; do
    command -v "$engine" >/dev/null || fail "$engine is not on PATH"
done
for engine in "${operands[@]}"; do
    play -engine "cmd=$candidate" name=Cinto \
        -engine "cmd=$(command -v "$engine")" "name=$(basename "$engine")"
done
