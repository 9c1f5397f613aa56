/* The arguments of gcc, g++ or gfortran, grouped into options and sorted by what they do. */
#ifndef PARADVISE_GCC_OPTIONS_H
#define PARADVISE_GCC_OPTIONS_H

#include "base/arena.h"

enum option_role {
    OPTION_INPUT,       /* a file, and no option */
    OPTION_OUTPUT,      /* -o */
    OPTION_STAGE,       /* -c and -S */
    OPTION_NO_CODE,     /* the call only preprocesses, checks, or answers a question */
    OPTION_SIDE_OUTPUT, /* it asks for another file or listing, and leaves the code as it is */
    OPTION_MODULES,     /* -J: where Fortran modules are written, and also looked for */
    OPTION_LANGUAGE,    /* -x */
    OPTION_SOURCE,      /* it decides what the source means, also for another compiler */
    OPTION_LINK,        /* it is for the link alone */
    OPTION_OTHER
};

struct gcc_option {
    enum option_role role;
    const char *word;
    const char *next;  /* the word after it, if that belongs to it; else null */
    const char *value; /* of an option that takes one, joined or not; else null */
};
typedef LIST(struct gcc_option) option_list;

/* The words do not include the compiler's name. Each @FILE is replaced by the words in that file,
   which is looked for in `directory`, or in the current one if that is null. The lists after -Wp,
   and -Wa, give one option for each of their own. */
option_list gcc_options_read(struct arena *arena, const char *directory, text_list words);

/* Appends the one or two words of the option. */
void gcc_option_spell(struct arena *arena, const struct gcc_option *option, text_list *words);

#endif
