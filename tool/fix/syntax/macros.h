/* What a piece of text may hold once its macros are expanded. libclang shows no expansion's tokens,
   so the answers come from every definition that the text can reach. */
#ifndef PARADVISE_FIX_MACROS_H
#define PARADVISE_FIX_MACROS_H

#include "tool/fix/syntax/syntax.h"

/* Bits. */
enum trait {
    TRAIT_DIVIDES = 1,
    TRAIT_COUNTS = 2,    /* __COUNTER__, which a copy of the text changes */
    TRAIT_DEDUCES = 4,   /* a type that comes from an initializer */
    TRAIT_PRAGMA = 8,    /* _Pragma */
    TRAIT_RETARGETS = 16 /* an attribute or pragma that chooses another instruction set */
};

void macros_note_definition(struct syntax *syntax, CXCursor definition);

int syntax_traits(const struct syntax *syntax, struct range range);

/* The whole expansion that holds the offset, or null. */
const struct range *syntax_macro_at(const struct syntax *syntax, int offset);

#endif
