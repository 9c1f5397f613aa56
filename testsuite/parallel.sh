# shellcheck shell=bash
# What the tests and the benchmarks of parallel loops share. They work in the current folder.

# shellcheck source=testsuite/fixits.sh
. "$TOP/testsuite/fixits.sh"

export OMP_WAIT_POLICY=passive

# loop_table OBJECT: one line for each loop, as "LINE<tab>PARALLEL<tab>CLAUSES". What must be given
# to each thread by hand counts as a clause "hand(NAME)", and a value that is lost as "lost(NAME)".
loop_table() {
    "$PARADVISE" report --all --format=json "$1" |
        jq -r 'def marked(kind; words):
                .assumes[]? | capture(words + " .(?<name>\\w+)") | "\(kind)(\(.name))";
            .loops[] | [.line, .parallel,
                ([.clauses // "", marked("hand"; "is given its own"), marked("lost"; "leaves in")]
                    | join(" "))] | @tsv'
}

# paste_advice SOURCE FLAG...: prints the source with the fix-its of its par-* findings applied.
paste_advice() {
    advise "$@" -fplugin-arg-paradvise-rules='par-loop,par-reduction' \
        -fdiagnostics-parseable-fixits >advice.txt || fail "$(cat advice.txt)"
    apply_fixits "$1" par- <advice.txt
}

# same_results FILE FILE: lines of a name and a number agree, within rounding.
same_results() {
    paste "$1" "$2" | awk '
        $1 != $3 || $2 ~ /nan|inf/ || $4 ~ /nan|inf/ || ($2 - $4) ^ 2 > 1e-22 * $2 ^ 2 {
            print "differs: " $0
            bad = 1
        }
        END { exit bad || NR == 0 }'
}

# shellcheck disable=SC2034 # for the scripts that source this file
KERNELS=("$DATA"/kernels/{algebra.c,grids.c,particles.cpp,fields.f90})

# outermost_lines SOURCE: the loops of a file of kernels that should be found.
outermost_lines() { grep -nE '(/\*|//|!) outermost' "$1" | cut -d: -f1; }

# advised_lines SOURCE FLAG...
advised_lines() {
    advise "$@" | awk -F: '/\[paradvise:par-(loop|reduction)\]$/ { print $2 }' | sort -un
}

# judge_nests SEED COUNT FLAG...: prints "LOOPS DEPENDENT WRONG INDEPENDENT FOUND", where the last
# two count the loops of affine nests. It lists wrong and missed loops in verdicts.txt.
judge_nests() {
    "$TOOLS/random_nests" "$1" "$2" plain >plain.c
    "$TOOLS/random_nests" "$1" "$2" traced >traced.c
    [[ -f main.o ]] || "$GCC" -O2 -c "$DATA/nests/main.c"
    "$GCC" -I"$DATA/nests" traced.c main.o -o traced
    ./traced >trace.txt
    with_plugin plain.c "${@:3}" -fplugin-arg-paradvise-quiet -c plain.c
    loop_table plain.o >table.txt
    awk -f "$DATA/nests/judge.awk" table.txt trace.txt plain.c
}

# run_pasted_nests: after judge_nests, gives every loop that was called parallel its directive, and
# checks that three threads compute what the traced program did. A conditional lastprivate does not
# see into a nested region, so nothing is pasted below one.
run_pasted_nests() {
    awk -F'\t' 'FILENAME == ARGV[1] {
            if (!seen[$1]++ && $2 ~ /yes|assuming/ && $3 !~ /hand\(|lost\(/)
                directive[$1] = "#pragma omp parallel for " $3
            next
        }
        /^static/ { closed = 0 }
        FNR in directive && /^for \((int )?[ijk] / && !closed {
            print directive[FNR]
            closed = directive[FNR] ~ /conditional/
        }
        { print }' table.txt plain.c >pasted.c
    "$GCC" -fopenmp pasted.c main.o -o pasted
    OMP_NUM_THREADS=3 ./pasted | diff <(grep ^nest trace.txt) - || fail "threads change a result"
}

# judge_split_nests SEED COUNT: the same counts for programs that are spread over three files. Their
# callers break assumptions on purpose, so only "yes" is a claim.
judge_split_nests() {
    local file
    "$TOOLS/split_nests" "$1" "$2"
    printf '#include "%s"\n' trace.h kernels.c helpers.c callers.c |
        "$GCC" -w -DTRACED -I. -I"$DATA/nests" -xc - -o traced
    ./traced >trace.txt
    for file in kernels helpers callers; do
        with_plugin "$file.c" -w -fplugin-arg-paradvise-quiet -c
    done
    "$PARADVISE" report --all --format=json kernels.o helpers.o callers.o |
        jq -r '.loops[] | select(.file == "kernels.c") | [.line, .parallel, .clauses // ""] | @tsv' |
        sed 's/\tassuming\t/\topen\t/' >table.txt
    sed '1s/.*/static unsigned nest: affine/' kernels.c >numbered.txt
    awk -f "$DATA/nests/judge.awk" table.txt trace.txt numbered.txt
}
