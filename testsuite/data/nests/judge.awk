# Usage: awk -f judge.awk TABLE TRACE SOURCE
# Compares the loop table with the dependences that a run showed. Iterations may meet in a variable
# only if a clause names it, and pass a value on only through a reduction or a linear variable.

function names(clauses, kinds, name) {
    return clauses ~ ("(^| )(" kinds ")\\(([^)]*[:, ])?" name "[][),:]")
}

FILENAME == ARGV[1] {
    split($0, field, "\t")
    if (!(field[1] in verdict)) {
        verdict[field[1]] = field[2]
        clauses[field[1]] = field[3]
    }
    next
}

FILENAME == ARGV[2] {
    if ($2 == "ran")
        ran[$1] = 1
    if ($2 == "flow" || ($2 == "conflict" && $3 !~ /^[gijkst]$/))
        dependent[$1] = 1
    kinds = $2 == "flow" ? "reduction|linear" : "[a-z]+"
    if ($2 ~ /flow|conflict/ && ($3 == "*" || !names(clauses[$1], kinds, $3)))
        races[$1] = $2 " on " $3
    next
}

/^static unsigned nest/ { affine = /affine/ }

FNR in ran {
    loops++
    claimed = verdict[FNR] ~ /yes|assuming/
    dependents += FNR in dependent
    if (claimed && FNR in races) {
        wrong++
        print "wrong: line " FNR " has a " races[FNR] >"verdicts.txt"
    }
    if (affine && !(FNR in dependent)) {
        independent++
        found += claimed
        if (!claimed)
            print "missed: line " FNR >"verdicts.txt"
    }
}

END {
    printf "" >"verdicts.txt"
    print loops + 0, dependents + 0, wrong + 0, independent + 0, found + 0
}
