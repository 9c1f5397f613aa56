# shellcheck shell=bash
# shellcheck disable=SC2034 # the variables are for the scripts that source this file
# Shared by the tests and the benchmarks of `paradvise run`.

PLANTED=(nbody.c correlate.c mandelbrot.c ledger.c histogram.c packets.c darts.c archive.c pinned.c
    routes.c tiles.cpp potential.F90)

# build NAME [FLAG...]: builds testsuite/data/run/NAME.* as ./NAME.
build() {
    local source
    source=$(echo "$DATA/run/$1".*)
    "$(compiler_for "$source")" -O2 -g -pthread "$source" -o "$1" "${@:2}"
}

# build_example FILE OUTPUT [FLAG...]: with the plugin, as a user would.
build_example() {
    with_plugin "$TOP/examples/$1" "${CASE_FLAGS[@]}" -g -fplugin-arg-paradvise-quiet -o "$2" \
        "${@:3}" -lm -lz
}

# line_of NAME TEXT: the line of testsuite/data/run/NAME.* that has the comment /* TEXT */.
line_of() { grep -nF "/* $2 */" "$DATA/run/$1".* | cut -d: -f1; }

# record ARG...: runs `paradvise run ARG...`, and leaves the profile p and its report r.json.
record() {
    local status=0
    "$PARADVISE" run --quiet -o p "$@" || status=$?
    "$PARADVISE" report --all --format=json -o r.json p
    return "$status"
}

# Prints the samplers that this machine allows.
samplers() {
    "$PARADVISE" run --quiet --sampler=perf -o probe.profile true 2>/dev/null && echo perf
    echo timer
}

needs_two_cpus() { (($(nproc) >= 2)) || skip "it needs two CPUs"; }

# The first N of the CPUs that we may use, as taskset takes them.
first_cpus() {
    taskset -cp $$ | sed 's/.*: //' | tr , '\n' | while IFS=- read -r low high; do
        seq "$low" "${high:-$low}"
    done | head -n "$1" | paste -sd,
}

# planted_ranks_first FILE: r.json's first finding has a rule that the example marks on its line.
planted_ranks_first() {
    local rule line
    read -r rule line < <(jq -r '.findings[0] | "\(.rule) \(.line)"' r.json)
    sed -n "${line}p" "$TOP/examples/$1" | grep -q "bottleneck:.* $rule"
}
