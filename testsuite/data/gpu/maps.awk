# Turns each target directive into a loop that runs its statement once, with the sections declared.
!/#pragma omp target/ { print; next }
{
    test = match($0, /if\((target: )?.*\)$/) ? substr($0, RSTART + 3, RLENGTH - 4) : "1"
    sub(/^target: /, "", test)
    calls = "0"
    rest = $0
    while (match(rest, /map\([a-z]+: [^)]*\)/)) {
        clause = substr(rest, RSTART + 4, RLENGTH - 5)
        rest = substr(rest, RSTART + RLENGTH)
        direction = toupper(substr(clause, 1, index(clause, ":") - 1))
        count = split(substr(clause, index(clause, ":") + 2), items, ", ")
        for (i = 1; i <= count; i++) {
            split(items[i], part, /\[|\]|:/)
            calls = sprintf("%s, map_section(%s, &%s[%s], &%s[%s + (%s)])", calls, direction,
                            part[1], part[2], part[1], part[2], part[3])
        }
    }
    printf "for (int once = 1, on = (%s) && (map_open(), %s, 1); once; once = 0, on ? map_close() : (void)0)\n",
           test, calls
}
