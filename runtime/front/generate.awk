# Turns a table of calls into an adapter's wrappers or, with -v list=names, the front's entries.
# A table has these lines, and comments. A line that starts with a space continues the one above.
#
#   type C-TYPE: NAME...      parameters with these names have this type
#   each LIST: A B=TYPE...    a list of variants; without "=", the type is the name
#   cause CAUSE               what the calls below wait for
#   guard CONDITION           their AFTER runs only if this holds; "always" lifts it
#   NAME[=TYPE] PARAMETER... | BEFORE | AFTER
#
# A NAME with {LIST} in it stands for one call for each variant, and T in its row for the type of
# the first list. A lone "=" is the empty variant, and "-" in a type a space. {ctx} adds the call
# that takes a context. An MPI call whose counts are all scalars gets its large-count twin.

function trim(text) {
    gsub(/^ +| +$/, "", text)
    return text
}

function with_type(text, type) {
    text = " " text " "
    while (match(text, /[^A-Za-z0-9_]T[^A-Za-z0-9_]/))
        text = substr(text, 1, RSTART) type substr(text, RSTART + 2)
    return trim(text)
}

function print_names(name, large,    binding) {
    printf "ENTRY(%s, %s)\n", name, name
    if (name !~ /^MPI_/)
        return
    printf "ENTRY(P%s, %s)\n", name, name
    binding = tolower(name)
    if (large)
        printf "BINDING(%s_f08ts_large_)\n", substr(binding, 1, length(binding) - 2)
    else
        printf "BINDING(%s_)\nBINDING(%s_f08_)\nBINDING(%s_f08ts_)\n", binding, binding, binding
}

function print_wrapper(name, names, variant, large,    count, word, i, type, declared, passed) {
    if (list == "names")
        return print_names(name, large)
    count = split(names, word, " ")
    for (i = 1; i <= count; i++) {
        if (!(word[i] in type_of)) {
            print FILENAME ": " name ": no type for '" word[i] "'" >"/dev/stderr"
            exit 1
        }
        type = large && word[i] ~ /count$/ ? "MPI_Count" : type_of[word[i]]
        declared = declared (i > 1 ? ", " : "") type " " word[i]
        passed = passed (i > 1 ? ", " : "") word[i]
    }
    if (large)
        print "#if MPI_VERSION >= 4"
    print with_type(sprintf("%s(%s, %s, %s, (%s), (%s), %s, %s)",
                            returns == "void" ? "WRAP_VOID" : "WRAP", name, returns, cause,
                            count ? declared : "void", passed, before, after), variant)
    if (large)
        print "#endif"
}

function expand(name, names, variant,    head, tail, key, count, item, pair, i) {
    if (!match(name, /\{[a-z]+\}/)) {
        print_wrapper(name, names, variant, 0)
        if (name ~ /^MPI_/ && names ~ /count( |$)/ && names !~ /counts/)
            print_wrapper(name "_c", names, variant, 1)
        return
    }
    head = substr(name, 1, RSTART - 1)
    key = substr(name, RSTART + 1, RLENGTH - 2)
    tail = substr(name, RSTART + RLENGTH)
    if (key == "ctx") {
        expand(head tail, names, variant)
        expand(head "ctx_" tail, "ctx " names, variant)
        return
    }
    count = split(variants[key], item, " ")
    for (i = 1; i <= count; i++) {
        if (split(item[i], pair, "=") == 1)
            pair[2] = pair[1]
        gsub(/-/, " ", pair[2])
        expand(head pair[1] tail, names, variant == "" ? pair[2] : variant)
    }
}

function take(line,    keyword, rest, part, word, count, i) {
    keyword = line
    sub(/ .*/, "", keyword)
    rest = trim(substr(line, length(keyword) + 1))
    split(rest, part, keyword ~ /^(type|each)$/ ? ":" : "|")
    if (keyword == "type") {
        count = split(part[2], word, " ")
        for (i = 1; i <= count; i++)
            type_of[word[i]] = part[1]
    } else if (keyword == "each") {
        variants[part[1]] = part[2]
    } else if (keyword == "cause") {
        cause = rest
    } else if (keyword == "guard") {
        guard = rest == "always" ? "" : "if (" rest ") "
    } else if (keyword != "") {
        returns = split(keyword, word, "=") > 1 ? word[2] : "int"
        before = trim(part[2])
        after = trim(part[3]) == "" ? "" : guard "{ " trim(part[3]) "; }"
        expand(word[1], trim(part[1]), "")
    }
}

/^#/ { next }
/^ / { pending = pending " " trim($0); next }
{ take(pending); pending = $0 }
END { take(pending) }
