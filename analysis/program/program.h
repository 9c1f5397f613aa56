/* The functions of all the records, by symbol, and who calls whom. */
#ifndef PARADVISE_PROGRAM_H
#define PARADVISE_PROGRAM_H

#include "base/map.h"
#include "model/record.h"

/* One unit's body for a function. An inline function or a template has one in many units. */
struct definition {
    struct record *record;
    struct function_summary *summary;
    struct routine *routine;
    LIST(struct activation *) activations; /* from points_to.h */
};

struct call_site {
    struct definition *caller;
    const struct summary_call *call;
};

struct routine {
    LIST(struct definition *) definitions;
    bool disputed; /* it has two definitions where one is allowed, or one that may be replaced */
    /* The calls through pointers are there, and `open` is known, only after points_to_solve(). */
    LIST(struct call_site) callers;
    bool open; /* code without a record may call it */

    /* Private to the analyses beside this one. */
    struct activation *common;
    int copy_size;
    struct reach *reach;
};
typedef LIST(struct routine *) routine_list;

struct program {
    struct arena *arena;
    const record_list *records;
    /* No code without a record can name any of its functions or variables. */
    bool closed;
    LIST(struct definition *) definitions;
    struct map by_symbol, externals;
    struct points_to *points_to;
    struct map symbols; /* of reach.h */
    LIST(struct factor *) factors;
};

/* `whole` says that these are all the records that there are. */
struct program *program_index(struct arena *arena, const record_list *records, bool whole);

/* The same, with the functions of records that are not `summarized`. It proves nothing. */
struct program *program_index_all(struct arena *arena, const record_list *records);

/* The record's own function of that symbol, or null. */
struct definition *program_definition(const struct program *program, const struct record *record,
                                      const char *symbol);
/* The function that the record means by that symbol, or null if no record defines it. */
struct routine *program_routine(const struct program *program, const struct record *record,
                                const char *symbol);

/* Null if the call has none of that sort there. */
const struct summary_argument *call_argument(const struct summary_call *call, int position);

/* A path that is rooted at a parameter, as the caller has it. An offset that is not fixed becomes
   ANY_OFFSET, and a path that would be too long becomes unknown. Other paths stay as they are. */
struct path path_at_call(const struct path *path, const struct summary_call *call);

#endif
