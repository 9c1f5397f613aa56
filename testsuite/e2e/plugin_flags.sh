# shellcheck shell=bash
# The flags and modes of real builds. With the plugin, each leaves the same files as without it.

# compile_in FOLDER FILE FLAG...: the source is also the standard input, for a "-" among the flags.
compile_in() {
    local input=$2 compiler
    compiler=$(compiler_for "$2")
    [[ " ${*:3} " != *" - "* ]] || input=-w
    mkdir -p "$1"
    mv "$1" here # some flags put the folder's name into the object
    (cd here && "$compiler" -O2 -frandom-seed=1 -c "${@:3}" "$input" <"$2" >stdout 2>../log) ||
        fail "${*:2}: $(<log)"
    mv here "$1"
}

# The command line, with the plugin in it, is also in debug information and beside bytecode.
normalize() {
    case $1 in
    *.o) objcopy -g -R .paradvise -R .GCC.command.line -R '.gnu.lto_*' -R '.gnu.debuglto_*' "$1" ;;
    *.s) "$GCC" -c "$1" -o "$1.o" && normalize "$1.o" && mv "$1.o" "$1" ;;
    *.dwo | *.gcm) : >"$1" ;;
    *.gcno) tail -c +13 "$1" >"$1.rest" && mv "$1.rest" "$1" ;; # after a time stamp
    esac
}

# same FILE "FLAG..."...: compiles the sample with each set of flags.
same() {
    local source=$DATA/plugin/$1 set flags file
    for set in "${@:2}"; do
        read -ra flags <<<"$set"
        rm -rf with without
        compile_in without "$source" "${flags[@]}"
        compile_in with "$source" "${flags[@]}" -fplugin="$PLUGIN" -fplugin-arg-paradvise-all
        ! grep -E 'analysis failed|not analysed|no advice' log || fail "$1 $set"
        for file in with/*.o; do
            [[ ! -f $file || $set == *-flto* || $set == -M ]] || grep -qF 'depth="1"' "$file" || fail "$1 $set: no loop in the record"
        done
        for file in with{,out}/{*,*/*}; do normalize "$file"; done
        diff -r with without || fail "$1 $set: the outputs differ"
    done
}

every_language=(-O0 "-Og -g" "-Os -g1" "-O3 -g3" "-Ofast -ggdb3 -gdwarf-4" "-g -gsplit-dwarf" -E -S
    -fsyntax-only "-MD -MP" "-save-temps -g" -pipe "-fPIC -fopenmp" "-fsanitize=address,undefined" -fsanitize=thread
    -fprofile-generate "-fprofile-use -Wno-missing-profile" "-O0 --coverage" "-flto -g" "-flto -ffat-lto-objects"
    "-g -fcompare-debug" "-Wall -Wextra -pedantic -Werror" -fdiagnostics-format=json)

test_c() {
    same sample.c "${every_language[@]}" -M "-E -g3" "-E -fdirectives-only" "-x c -" "-g -gz" \
        "-std=c90 -pedantic-errors" -std=c2x -ffreestanding -fanalyzer "-pg -finstrument-functions" \
        "-ffunction-sections -fdata-sections -fcommon" "-fno-toplevel-reorder -fkeep-inline-functions" \
        "-fstack-protector-all -D_FORTIFY_SOURCE=2 -fexceptions" "-ftrapv -frounding-math -fno-builtin" \
        "-frecord-gcc-switches -fstack-usage" -ftree-parallelize-loops=2 "-fopenacc -fopenmp-simd" \
        "--param ggc-min-expand=0 --param ggc-min-heapsize=0"
}

test_cxx() {
    same sample.cpp "${every_language[@]}" -MM "-x c++ -" -std=c++{98,11,14,20,23} "-fno-rtti -fvisibility=hidden" \
        "-fnon-call-exceptions -fno-elide-constructors" "-g -fdebug-types-section" "-fno-weak -fno-inline" -Wabi=2
    same coroutine.cpp "-std=c++20 -g3" "-std=c++20 -O0"
}

test_cxx_modules() {
    local flags=(-std=c++20 -fmodules-ts) maker
    same module.cpp "${flags[*]}"
    for maker in -w -fplugin="$PLUGIN"; do
        "$GXX" "${flags[@]}" "$maker" -O2 -c "$DATA/plugin/module.cpp"
        echo "filters $PWD/gcm.cache/filters.gcm" >modules
        same importer.cpp "${flags[*]} -fmodule-mapper=$PWD/modules"
    done
}

test_fortran() {
    same sample.F90 "${every_language[@]}" -M "-x f95-cpp-input -ffree-form -" -std=f{2003,2018} -std=legacy \
        "-fdefault-real-8 -fdefault-integer-8" -freal-4-real-16 "-fcheck=all -g" "-fno-automatic" \
        "-frecursive -fstack-arrays -finit-real=snan" "-ff2c -fno-underscoring" "-frepack-arrays -fno-frontend-optimize"
    same coarray.f90 -fcoarray={single,lib}
}

test_other_x86_targets() {
    [[ $("$GCC" -dumpmachine) == x86_64-* ]] || skip "the compiler is not for x86-64"
    same sample.cpp -m32 "-m32 -O3 -msse2 -g3" "-O3 -march=x86-64-v4" -masm=intel "-mcmodel=large -fcf-protection"
    same sample.F90 -m32
}
