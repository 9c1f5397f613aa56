# shellcheck shell=bash
# Every thread-* finding in the threaded code of GCC's source, to be read, and their number in zlib.
# Only files that name a start, an attribute object or a CPU mask can have any.

corpus=$("$TOP/scripts/corpus")
names='pthread_(create|join|attr_|set)|sched_set|thrd_create|\b(j?thread|async)\b *[a-z0-9_]*[({]'

# survey TITLE PATTERN FOLDER FLAG...
survey() {
    local file files=0 skipped=0
    : >findings
    while read -r file; do
        if with_plugin "$file" -fplugin-arg-paradvise-all '-fplugin-arg-paradvise-rules=thread-*' \
            -fdiagnostics-plain-output -pthread -S -o /dev/null "${@:4}" 2>output; then
            files=$((files + 1))
            grep -E '\[paradvise:|paradvise: (analysis failed|not analysed)' output >>findings || true
        else
            skipped=$((skipped + 1))
        fi
    done < <(grep -rlE --include='*.c' --include='*.cc' --include='*.C' "$2" "$3" | sort)
    echo "$1: $(wc -l <findings) findings in $files files; $skipped more do not compile here"
    sed "s|$corpus/|    |" findings
}

mkdir libgomp
(cd libgomp && "$corpus/libgomp/configure" --disable-multilib CC="$GCC" >/dev/null 2>&1)
survey libgomp "$names" "$corpus/libgomp" -fopenmp -fopenacc -Ilibgomp \
    -I"$corpus"/{include,libgomp,libgomp/config/{linux/x86,linux,posix}}
survey 30_threads "$names" "$corpus/libstdc++-v3/testsuite/30_threads" -std=gnu++20 \
    -I"$corpus/libstdc++-v3/testsuite/util"
survey zlib . "$corpus/zlib" -I"$corpus/zlib"
