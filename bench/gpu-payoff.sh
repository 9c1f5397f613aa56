# shellcheck shell=bash
# Kernels that gpu-offload advises and rejects, each under its own directives on a GPU and on all the
# host's cores. KEEP=FOLDER keeps the two programs, to run them on a machine that has a GPU.

kernels=$TOP/bench/data/gpu
flags=(-O3 -march=x86-64-v3 -fopenmp -fno-math-errno)

# build NAME RULE FLAG...: a program whose kernels have that rule's patches.
build() {
    cp "$kernels/kernels.c" "$1.c"
    "$PARADVISE" fix --apply --unsafe --rules="$2" "$1.c" -- "${flags[@]}" "${@:3}" &>"$1.log"
    "$GCC" "${flags[@]}" "$1.c" "$kernels/main.c" -foffload=nvptx-none \
        -foffload-options='-lm -misa=sm_80' -no-pie -lm -o "$1"
}

with_plugin "$kernels/kernels.c" "${flags[@]}" -fplugin-arg-paradvise-{gpu,quiet} -c
"$PARADVISE" report --format=json kernels.o |
    jq -r '[.findings[] | select(.rule == "gpu-offload").function] | "advised: \(unique | join(" "))"'
# For the host, 'fix' would withhold a directive that costs a loop its vectors.
build host par-loop -fno-tree-vectorize
# If transfers were free, every kernel would get directives.
build device gpu-offload -fplugin-arg-paradvise-gpu-link-gbs=1e6
[[ -z ${KEEP-} ]] || { mkdir -p "$KEEP" && cp ./* "$KEEP"; }

if ! ./device count; then
    echo "not timed, since libgomp finds no GPU"
    exit 0
fi
./device >device.txt

./host | paste - device.txt | awk '{
    printf "%-10s host %7.3f s  GPU %7.3f s  %6.2f times as fast, %s\n", $1, $2, $5, $2 / $5,
        $3 == $6 ? "same digest" : "digests " $3 " and " $6 }'
