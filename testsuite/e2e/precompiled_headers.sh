# shellcheck shell=bash
# A precompiled header serves compiles with and without the plugin, whichever made it.

write_sources() {
    cat >sum.h <<'C'
#ifdef __PARADVISE__
#pragma paradvise off
#endif
static inline void silent(float *a, int n) { for (int i = 1; i < n; i++) a[i] *= a[i - 1]; }
#ifdef __PARADVISE__
#pragma paradvise on
#endif
static inline void loud(float *a, int n) { for (int i = 1; i < n; i++) a[i] *= a[i - 1]; }
C
    cat >use.c <<'C'
#include "sum.h"
#if defined __PARADVISE__ != WITH_PLUGIN
#error the macro is wrong
#endif
void use(float *a, float *b, int n) { silent(a, n); loud(b, n); }
C
}

test_header_serves_both_kinds_of_compile() {
    local language maker flags=(-O3 -g3 -Wall -Winvalid-pch -Werror -fdiagnostics-plain-output)
    write_sources
    for language in c c++; do
        for maker in -w -fplugin="$PLUGIN"; do
            "$GCC" "$maker" "${flags[@]}" -x $language-header sum.h -o sum.h.gch
            assert_status 0 "$GCC" "${flags[@]}" -H -DWITH_PLUGIN=0 -x $language -c use.c
            assert_has "$OUTPUT" "! sum.h.gch"
            assert_status 0 "$GCC" -fplugin="$PLUGIN" "${flags[@]}" -H -DWITH_PLUGIN=1 -x $language -c use.c
            assert_has "$OUTPUT" "! sum.h.gch"
            assert_equal "$(grep warning: <<<"$OUTPUT" | cut -d: -f1,2)" sum.h:8
        done
    done
}

test_header_works_through_separate_preprocessing() {
    write_sources
    "$GCC" -O3 -x c-header sum.h -o sum.h.gch
    assert_status 0 with_plugin use.c -O3 -Winvalid-pch -Werror -DWITH_PLUGIN=1 -save-temps -c
    assert_has "$(<use.i)" pch_preprocess
    assert_equal "$(grep warning: <<<"$OUTPUT" | cut -d: -f1,2)" sum.h:8
}

test_plain_build_follows_paradvise_build() {
    write_sources
    local compile=("$GCC" -O2 -Wall -Winvalid-pch -Werror)
    "$PARADVISE" build -- "${compile[@]}" -x c-header sum.h -o sum.h.gch 2>log
    assert_status 0 "${compile[@]}" -H -DWITH_PLUGIN=0 -c use.c
    assert_has "$OUTPUT" "! sum.h.gch"
}
