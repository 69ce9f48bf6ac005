# What the match scripts share. Source it; do not run it.
# shellcheck shell=bash

root=$(cd "$(dirname "${BASH_SOURCE[0]}")/../.." && pwd)
book=
candidate=
concurrency=$(getconf _NPROCESSORS_ONLN)

fail() {
    echo "error: $*" >&2
    exit 2
}

# Reads the options, and leaves the other arguments in `operands` and those after -- in `extra`.
read_arguments() {
    operands=() extra=()
    while (($#)); do
        case $1 in
            -h | --help) sed -n '2,/^$/s/^# \{0,1\}//p' "$0" && exit ;;
            --) extra=("${@:2}") && break ;;
            --book | --clock | --games | --concurrency | --candidate)
                (($# >= 2)) || fail "$1 needs a value"
                printf -v "${1#--}" %s "$2"
                shift
                ;;
            -*) fail "unknown option $1; see --help" ;;
            *) operands+=("$1") ;;
        esac
        shift
    done
    command -v fastchess >/dev/null ||
        fail "fastchess is not on PATH; get it from https://github.com/Disservin/fastchess/releases"
    [[ -f $book ]] || fail "--book must name an EPD or PGN file of openings"
    [[ ${games-} =~ ^[1-9][0-9]*$ ]] || fail "--games must be a number above zero"

    scratch=$(mktemp -d)
    trap 'rm -rf "$scratch"' EXIT
    if [[ -z $candidate ]]; then
        candidate=$scratch/candidate
        build "$root" "$root/target" "$candidate"
    fi
}

# Builds the engine in folder $1, with target folder $2, and copies it to $3.
build() {
    cargo build --release --manifest-path "$1/Cargo.toml" --target-dir "$2"
    cp "$2/release/cinto" "$3"
}

# Plays each opening with both colours, and ends games whose result is plain.
play() {
    local format=epd
    [[ $book == *.[pP][gG][nN] ]] && format=pgn
    fastchess "$@" \
        -each "tc=${clock-}" option.Hash=16 \
        -openings "file=$book" "format=$format" order=random \
        -repeat -rounds $(((games + 1) / 2)) -concurrency "$concurrency" \
        -resign movecount=3 score=500 twosided=true -draw movenumber=40 movecount=8 score=8 \
        -ratinginterval 50 -recover -config "outname=$scratch/state.json" ${extra[@]+"${extra[@]}"}
}
