# shellcheck shell=bash
# What a probe adds to one call of a tiny function in another unit, beside uftrace and
# -finstrument-functions. Each figure is the CPU time of many calls, less that of none and that of
# the plain program.

sources=("$DATA/probes/tiny.c" "$DATA/probes/tiny_caller.c")
"$GCC" -O2 "${sources[@]}" -o plain
"$GCC" -O2 -finstrument-functions "${sources[@]}" -o hooked
"$GCC" -O2 -pg "${sources[@]}" -o traced
with_plugin "${sources[@]}" -O2 -fplugin-arg-paradvise-quiet -fplugin-arg-paradvise-inst-functions \
    -o probed

# ns_per_call CALLS COMMAND...
ns_per_call() {
    calc "($(least_of 5 cpu_seconds "${@:2}" "$1") - $(least_of 3 cpu_seconds "${@:2}" 1)) * 1e9 / $1"
}

# row TITLE CALLS COMMAND...
row() {
    printf '%-52s %7s ns\n' "$1" "$(calc "$(ns_per_call "${@:2}") - $plain")"
}

plain=$(ns_per_call 200000000 ./plain)
echo "Added to a call that takes $plain ns:"
row "paradvise, without the runtime (at most 2)" 200000000 ./probed
row "paradvise, throttled (at most 5)" 200000000 "$PARADVISE" run --quiet -o profile -- ./probed
row "paradvise, timed (at most 40)" 20000000 \
    env PARADVISE_THROTTLE=no "$PARADVISE" run --quiet -o profile -- ./probed
row "-finstrument-functions, with libc's empty hooks" 200000000 ./hooked
row "uftrace record, -finstrument-functions" 3000000 uftrace record --no-libcall ./hooked
row "uftrace record, -pg" 3000000 uftrace record --no-libcall ./traced
