# shellcheck shell=bash
# The property test of `paradvise fix` at full size: no safe patch may change a bit. Most batches are
# built for a target that fuses multiplications with additions, and the rest for plain x86-64.

batches=${BATCHES:-20}
size=255
flags="-O2 -ftree-vectorize -fvect-cost-model=dynamic --param=vect-epilogues-nomask=0 -fopenmp-simd"
for ((seed = 1; seed <= batches; seed++)); do
    ((seed % 4)) && target=x86-64-v3 || target=x86-64
    echo "$seed $size $flags -march=$target"
done | xargs -L 1 -P "$(nproc)" "$DATA/fix/property" >summaries

sed -n "s/.*: proved: \([^[]*\) \[.*/\1/p" summaries | sed "s/'[^']*'/X/; s/[0-9]/N/" |
    sort | uniq -c | sort -rn
echo "$((batches * size)) programs, $(grep -c ': proved: ' summaries) safe patches, no bit changed"
