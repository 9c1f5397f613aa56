# shellcheck shell=bash
# `paradvise build` on unmodified projects: zlib through CMake and libiberty through configure. Each
# is configured with and without it, and the results must not differ.

corpus=$("$TOP/scripts/corpus")
export CC=$GCC

# summary NAME
summary() {
    echo "$1: $(jq length compile_commands.json) compiles;" \
        "$("$PARADVISE" report compile_commands.json | grep ' loops in ')"
}

# GCC's copy of zlib has no test/ folder, so the library alone is built.
cp -r "$corpus/zlib" zlib
mkdir -p zlib/test
touch zlib/test/{example,minigzip}.c
cmake -S zlib -B zlib-out -DCMAKE_BUILD_TYPE=Release >/dev/null 2>&1
cp zlib-out/zconf.h plain.h
rm -r zlib-out
"$PARADVISE" build -- sh -c 'cmake -S zlib -B zlib-out -DCMAKE_BUILD_TYPE=Release &&
    cmake --build zlib-out -j2 --target zlibstatic' >/dev/null 2>&1
cmp plain.h zlib-out/zconf.h
summary "zlib, through CMake"

mkdir plain caught
(cd plain && "$corpus/libiberty/configure" >../plain.log 2>&1)
cd caught || exit
"$PARADVISE" build -- "$corpus/libiberty/configure" >../caught.log 2>/dev/null
cmp config.h ../plain/config.h
cmp ../plain.log ../caught.log
"$PARADVISE" build -- make -j2 >/dev/null 2>&1
summary "libiberty, through configure"
