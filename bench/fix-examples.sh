# shellcheck shell=bash
# The examples that a patch can cure, through `paradvise fix` alone: it builds, runs and times them.

flags=(-O3 -march=x86-64-v3 -fopenmp -pthread)
for example in ${EXAMPLES:-nbody.c potential.F90 mandelbrot.c correlate.c packets.c}; do
    mkdir "$example.d"
    (
        cd "$example.d" || exit
        cp "$TOP/examples/$example" .
        with_plugin "$example" -fplugin-arg-paradvise-quiet "${flags[@]}" -g -o program -lm
        "$PARADVISE" run --quiet -o "../$example.profile" -- ./program >/dev/null
        "$PARADVISE" fix --apply --unsafe --profile="../$example.profile" --run=./program \
            --build="$(compiler_for "$example") ${flags[*]} $example -o program -lm" \
            "$example" -- "${flags[@]}" 2>&1 | grep -v ': left alone: \|: flag: '
    )
done
