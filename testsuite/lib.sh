# shellcheck shell=bash
# shellcheck disable=SC2034 # the variables are for the scripts that source this file
# Paths, compilers and assertions shared by the tests and the benchmarks.

TOP=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)
BUILD=$(cd "$TOP" && realpath -m "${B:-build}")
PARADVISE=$BUILD/bin/paradvise
PLUGIN=$BUILD/lib/paradvise.so
TOOLS=$BUILD/testsuite/tools
DATA=$TOP/testsuite/data
CASE_FLAGS=(-O3 -march=x86-64-v3 -fopenmp -pthread)
export LC_ALL=C.UTF-8
# So that gains do not follow the computer, and nothing is measured or written to the cache.
export PARADVISE_MACHINE=$DATA/machine.json

# use_compiler GCC: that one, and the g++ and gfortran beside it.
use_compiler() {
    GCC=$1
    GXX=${GCC%gcc*}g++${GCC##*gcc}
    GFORTRAN=${GCC%gcc*}gfortran${GCC##*gcc}
}
use_compiler "${GCC:-gcc}"

fail() {
    echo "failed: $*" >&2
    exit 1
}

# skip REASON: for a test that cannot run on this machine. It is counted apart.
skip() {
    echo "$*"
    exit 77
}

# compiler_for FILE: prints the compiler for that file's language.
compiler_for() {
    case $1 in
    *.c) echo "$GCC" ;;
    *.cc | *.cpp | *.C) echo "$GXX" ;;
    *) echo "$GFORTRAN" ;;
    esac
}

# with_plugin FILE ARG...: compiles FILE with the plugin loaded.
with_plugin() {
    "$(compiler_for "$1")" -fplugin="$PLUGIN" "$@"
}

# analysed FILE ARG...: the same, and prints the compiler's messages. It fails unless the compile
# succeeded and the whole file was analysed, so that a finding that is missing means something.
analysed() {
    local output status=0
    output=$(with_plugin "$@" 2>&1) || status=$?
    [[ ! $output ]] || echo "$output"
    [[ $status == 0 && $output != *"paradvise: "@("analysis failed"|"not analysed"|"no advice")* ]]
}

# advise FILE ARG...: compiles FILE to out.o as the cases are, and prints every finding.
advise() {
    analysed "$1" "${CASE_FLAGS[@]}" -fplugin-arg-paradvise-all -fdiagnostics-plain-output \
        -c -o out.o "${@:2}"
}

# assert_has TEXT PART, assert_lacks TEXT PART, assert_equal GOT WANTED
assert_has() { [[ $1 == *"$2"* ]] || fail "no '$2' in: $1"; }
assert_lacks() { [[ $1 != *"$2"* ]] || fail "unwanted '$2' in: $1"; }
assert_equal() { [[ $1 == "$2" ]] || fail "got '$1', wanted '$2'"; }

# assert_json FILE FILTER: the jq filter is true of the file. "every" is "all" of at least one.
assert_json() {
    jq -e "def every(f): length > 0 and all(f); def every(g; f): [g] | every(f); $2" "$1" >/dev/null ||
        fail "$2 is false of: $(head -c 6000 "$1")"
}

# assert_status STATUS COMMAND...: runs it, and leaves what it printed in $OUTPUT.
assert_status() {
    local status=0
    OUTPUT=$("${@:2}" 2>&1) || status=$?
    ((status == $1)) || fail "${*:2} exited with $status, not $1: $OUTPUT"
}

# assert_silent PART COMMAND...: it succeeds, and does not print PART.
assert_silent() {
    assert_status 0 "${@:2}"
    assert_lacks "$OUTPUT" "$1"
}
