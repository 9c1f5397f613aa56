# shellcheck shell=bash
# A report over 2,000 units with 100,000 loops, and over parts of them to show the growth. One unit is
# compiled, and the others are copies with its name replaced, each with a source file of its own.
# A further unit has main, an allocator and a callee, so there are proofs to make over all of them.
# The formats perfetto and otf2 are left out: they hold a run's events, and no units.
# The peer is xmllint, merely parsing the same records.

loops=(
    'for (int i = 0; i < n; i++)\n        a[i] = 2 * b[i] + c[i];'
    'for (int i = 1; i < n; i++)\n        a[i] = a[i - 1] * b[i] + c[i];'
    'for (int i = 0; i < n; i++)\n        a[i] = lookup(b[i]);'
    'for (int i = 0; i < n; i++)\n        total += a[i] * b[i];'
    'for (int i = 0; i < n; i++)\n        a[i] += b[i] * c[i];'
)
{
    printf '#define JOIN(a, b) a##b\n#define NAME(unit, n) JOIN(unit, _##n)\nfloat lookup(float);\n'
    for ((i = 0; i < 50; i++)); do
        printf 'float NAME(UNIT, %d)(float *restrict a, float *b, float *c, int n)\n' "$i"
        printf '{\n    float total = %d;\n    %b\n    return total;\n}\n' "$i" "${loops[i % 5]}"
    done
    printf 'float *grab(int);\nvoid NAME(UNIT, run)(int n)\n{\n    float *a = grab(n), *b = grab(n);\n'
    printf '    NAME(UNIT, %d)(a, b, b, n);\n' {0..49}
    printf '}\n'
} >unit0000.c
{
    printf '#include <stdlib.h>\nfloat lookup(float x) { return x * x; }\n'
    printf 'float *grab(int n) { return calloc(n, sizeof(float)); }\n'
    printf 'void unit%s_run(int);\n' {0001..2000}
    echo 'int main(int count, char **words) {'
    printf 'unit%s_run(count);\n' {0001..2000}
    echo '}'
} >main.c
with_plugin main.c -c
advise unit0000.c -DUNIT=unit0000 >/dev/null
objects=(main.o)
for number in {0001..2000}; do
    cp unit0000.c "unit$number.c"
    LC_ALL=C sed "s/unit0000/unit$number/g" out.o >"unit$number.o"
    objects+=("unit$number.o")
done

# usage_of COMMAND...: wall, user and system seconds, and kilobytes.
usage_of() { { /usr/bin/time -f '%e %U %S %M' "$@" >/dev/null; } 2>&1; }

# row LABEL COMMAND...
row() {
    least_of 4 usage_of "${@:2}" | awk -v label="$1" \
        '{ printf "%-42s %5.2f s %5.2f s of CPU %4d MB\n", label, $1, $2 + $3, $4 / 1024 }'
}

"$PARADVISE" report --all --format=json -o all.json "${objects[@]}"
jq -r '"\(.loops | length) loops and \(.findings | length) findings in 2000 units; \([.loops[] | select(.parallel == "yes")] | length) loops are parallel"' all.json
for format in text json listing xml sarif html; do
    for units in 500 1000 2000; do
        row "$format, $units units" "$PARADVISE" report --format=$format "${objects[@]:0:units+1}"
    done
done
row "json with --all, 2000 units" "$PARADVISE" report --all --format=json "${objects[@]}"

objcopy --dump-section .paradvise=section out.o
record=$(tr -d '\0' <section)
{
    echo '<all>'
    for number in {0001..2000}; do echo "$record"; done
    echo '</all>'
} >all.xml
row "peer: xmllint --stream on those $(du -m all.xml | cut -f1) MB" xmllint --stream --noout all.xml
