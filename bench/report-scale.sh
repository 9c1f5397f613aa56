# shellcheck shell=bash
# A report over 2,000 units with 100,000 loops, and over parts of them to show the growth. One unit is
# compiled, and the others are copies with its name replaced, each with a source file of its own.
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
} >unit0000.c
advise unit0000.c -DUNIT=unit0000 >/dev/null
objects=()
for number in {0001..2000}; do
    cp unit0000.c "unit$number.c"
    LC_ALL=C sed "s/unit0000/unit$number/g" out.o >"unit$number.o"
    objects+=("unit$number.o")
done

# row LABEL COMMAND...
row() {
    local kilobytes
    kilobytes=$(/usr/bin/time -f %M "${@:2}" 2>&1 >/dev/null)
    printf '%-42s %6s s %5d MB\n' "$1" "$(least_of 3 wall_seconds "${@:2}")" $((kilobytes / 1024))
}

"$PARADVISE" report --all --format=json -o all.json "${objects[@]}"
jq -r '"\(.loops | length) loops and \(.findings | length) findings in 2000 units"' all.json
for units in 500 1000 2000; do
    row "text, $units units" "$PARADVISE" report "${objects[@]:0:units}"
done
for format in json listing xml sarif html; do
    row "$format, 2000 units" "$PARADVISE" report --format=$format "${objects[@]}"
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
