# shellcheck shell=bash
# Whole programs in three languages, before and after their safe patches: none may change. There are
# 200 in each of $BATCHES files, and one file in ten is optimized fully.

languages=(c cpp f90)
for ((seed = 1; seed <= ${BATCHES:-100}; seed++)); do
    ((seed % 10)) && level=-O1 || level=-O3
    echo "${languages[seed % 3]} $seed 200 $level"
done | xargs -L 1 -P "$(nproc)" "$DATA/fix/programs/property" >counts

awk '{ programs += $1; patched += $2; changed += $3 }
    $3 { $1 = $2 = $3 = ""; print "changed:" $0 }
    END {
        printf "%d programs, %d with safe patches, %d changed\n", programs, patched, changed
        exit changed > 0 || patched < programs / 10
    }' counts
