# shellcheck shell=bash
# Verdicts on 10,000 random nests, against the dependences that running them shows.
# shellcheck source=testsuite/parallel.sh
. "$TOP/testsuite/parallel.sh"

for seed in {1..40}; do
    judge_nests "$seed" 250 -O0 >>counts.txt
    sed -n "s/^wrong/seed $seed: &/p" verdicts.txt
    ((seed % 4)) || run_pasted_nests
done
awk '{ for (i = 1; i <= NF; i++) sum[i] += $i }
    END {
        printf "%d nests, with %d loops that ran\n", NR * 250, sum[1]
        printf "dependent loops: %d, called parallel without the clause they need: %d\n", sum[2], sum[3]
        printf "independent affine loops: %d, found: %d (%.1f%%)\n", sum[4], sum[5], 100 * sum[5] / sum[4]
        print "a quarter of the nests also ran on 3 threads, with the directives, to the same results"
        exit sum[3] > 0
    }' counts.txt

for seed in {1..100}; do
    judge_split_nests "$seed" 100 >>split.txt
    sed -n "s/^wrong/split, seed $seed: &/p" verdicts.txt
done
awk '{ for (i = 1; i <= NF; i++) sum[i] += $i }
    END {
        printf "%d programs in three files each: %d dependent loops, of which \"yes\": %d\n", sum[1], sum[2], sum[3]
        printf "independent loops: %d, proved: %d (%.1f%%)\n", sum[4], sum[5], 100 * sum[5] / sum[4]
        exit sum[3] > 0
    }' split.txt
