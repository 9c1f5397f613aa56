# shellcheck shell=bash
# Applies the plugin's fix-its and compiles the result. It works in the current folder.

# With these, and PARADVISE_ANY_WORK, the smallest loop earns its directives.
EAGER=(-fplugin-arg-paradvise-{all,gpu-gops=1e9,gpu-host-gops=1e-3,gpu-link-gbs=1e9,gpu-launch-us=1e-3})

# fixits_of SOURCE PREFIX <DIAGNOSTICS: "LINE<tab>TEXT" for each fix-it in SOURCE from a rule with
# that prefix.
fixits_of() {
    SOURCE=$1 awk -v rule="[paradvise:$2" '
        /\[paradvise:[a-z-]*\]$/ { wanted = index($NF, rule) == 1 }
        wanted && index($0, start = "fix-it:\"" ENVIRON["SOURCE"] "\":{") == 1 {
            line = substr($0, length(start) + 1) + 0
            sub(/^.*\}:"/, "")
            sub(/"$/, "")
            print line "\t" $0
        }'
}

# apply_fixits SOURCE PREFIX <DIAGNOSTICS: prints the source with those fix-its.
apply_fixits() {
    fixits_of "$1" "$2" | awk -F'\t' 'FILENAME == "-" {
            gsub(/\\n/, "\n", $2)
            gsub(/\\t/, "\t", $2)
            above[$1] = above[$1] $2
            next
        }
        { print above[FNR] $0 }
        END { printf "%s", above[FNR + 1] }' - "$1"
}

# eager_advice SOURCE FLAG...
eager_advice() {
    PARADVISE_ANY_WORK=1 with_plugin "$@" "${EAGER[@]}" -S -o /dev/null -foffload=disable \
        -fdiagnostics-plain-output -fdiagnostics-parseable-fixits 2>&1
}

# try_family NAME PREFIX OPTION SOURCE FLAG... <DIAGNOSTICS: prints "applied NAME COUNT", and then
# "broken NAME OPTION: ERRORS" if the result fails with the option, or without, where SOURCE does not.
try_family() {
    local advice count option errors fixed=fixed.${4##*.}
    local compile=("$(compiler_for "$4")" "${@:5}" -I"$(dirname "$4")" -O0 -w -S -o /dev/null
        -foffload=disable -fdiagnostics-plain-output)
    advice=$(cat)
    count=$(fixits_of "$4" "$2" <<<"$advice" | cut -f1 | sort -u | wc -l)
    ((count)) || return 0
    echo "applied $1 $count"
    apply_fixits "$4" "$2" <<<"$advice" >"$fixed"
    for option in "$3" "-fno-${3#-f}"; do
        errors=$("${compile[@]}" "$option" "$fixed" 2>&1) ||
            ! "${compile[@]}" "$option" "$4" 2>/dev/null ||
            echo "broken $1 $option: $(grep -i 'error' <<<"$errors" | tr '\n' ' ')"
    done
}

# try_fixits SOURCE FLAG...: each family by itself, since two may want the same loop. It leaves the
# advice in omp.txt and acc.txt, and fails if SOURCE does not compile.
try_fixits() {
    : >acc.txt
    eager_advice "$@" >omp.txt || return
    try_family parallel par- -fopenmp "$@" <omp.txt
    try_family simd vec- -fopenmp "$@" <omp.txt
    try_family thread thread- -fopenmp "$@" <omp.txt
    if grep -q '^fix-it:.*[ $]acc ' omp.txt; then
        cp omp.txt acc.txt
    else
        try_family target gpu- -fopenmp "$@" <omp.txt
        ! grep -q 'paradvise:gpu-offload' omp.txt ||
            eager_advice "$@" -fplugin-arg-paradvise-gpu=acc >acc.txt || return
    fi
    try_family openacc gpu- -fopenacc "$@" <acc.txt
}
