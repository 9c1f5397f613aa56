/* What one compile leaves in the section .paradvise: its findings, its loop table and its function
   summaries. It holds names and positions, but no source text. Linkers concatenate the sections,
   so a section is a sequence of XML documents, each ended by a NUL byte. */
#ifndef PARADVISE_RECORD_H
#define PARADVISE_RECORD_H

#include "model/finding.h"
#include "model/loop_evidence.h"
#include "model/summary.h"
#include "model/thread_state.h"

#define RECORD_SECTION ".paradvise"
enum { RECORD_FORMAT = 2 };

enum language { LANGUAGE_C, LANGUAGE_CXX, LANGUAGE_FORTRAN };

enum loop_fate {
    FATE_SCALAR,
    FATE_VECTOR,
    FATE_MIXED, /* some copies were vectorized and some were not */
    FATE_UNROLLED,
    FATE_LIBRARY_CALL,
    FATE_REMOVED,
    FATE_PENDING /* -flto left the vectorizer for the link */
};

enum parallelism {
    PARALLEL_UNKNOWN,
    PARALLEL_YES,
    PARALLEL_ASSUMING,
    PARALLEL_NO,
    PARALLEL_ALREADY
};

/* A row of the loop table: one source loop, however many copies GCC made of it. */
struct loop_entry {
    struct place place; /* the keyword */
    int last_line;
    const char *function;
    int depth; /* 1 for an outermost loop */
    enum loop_fate fate;
    int vector_bytes; /* the widest vector used, or 0 */
    bool versioned;   /* the vector code sits behind a run-time check */
    enum parallelism parallel;
    const char *clauses; /* or null */
    const char *reason;  /* why it is "no" or "unknown", or null */
    text_list obstacles; /* the further reasons */
    obligation_list obligations;
    int clashes; /* see thread_state.h */
    /* If there are any, `clauses` and `obligations` are those that it has once they hold. */
    supposition_list suppositions;
    double work;          /* estimated operations per call of the function */
    struct loop_run *run; /* model/run_loops.h; null unless a profile shows that it ran */
    detail_list details;
    LIST(struct loop_evidence) evidence; /* one, or none */
};

/* Something a function does that matters beyond its unit, such as a call or a thread's start. */
struct summary_item {
    const char *kind;
    struct place place;
    detail_list details;
};

struct function_summary {
    const char *name;   /* as in the source */
    const char *symbol; /* as the linker knows it */
    bool external;      /* other units can call it */
    struct place place;
    int last_line;
    LIST(struct summary_item) items;

    /* The rest only in a record that is `summarized`. */
    bool replaceable; /* weak */
    bool repeatable;  /* inline, or a template: other units may define it too */
    bool inlined;     /* the summaries of some callers hold its code, in place of a call */
    int parameters;
    enum hazard hazard;
    const char *cause;  /* the function whose call is the hazard, or null */
    touch_list touches; /* none if the hazard is worse than HAZARD_STOPS */
    call_list calls;
    LIST(struct summary_copy) copies;
    flow_list flows;
};

/* Another symbol for a function. */
struct symbol_alias {
    const char *symbol, *target;
};

/* A file that places refer to, so that a report can tell whether it has changed since. */
struct source_file {
    const char *path;
    uint64_t digest; /* hash_bytes() of its contents */
};

struct record {
    const char *source;    /* the unit's main file */
    const char *directory; /* that relative paths start from */
    const char *compiler;  /* GCC's version */
    enum language language;
    bool unoptimized;   /* it has functions, and all were compiled at -O0 */
    bool link_time;     /* written by the link step of -flto: its loops settle pending ones */
    uint64_t identity;  /* set on reading: equal for copies of one record */
    const char *binary; /* set on reading: the file that held it, or null */
    LIST(struct source_file) files;
    finding_list findings;
    LIST(struct loop_entry) loops;
    LIST(struct function_summary) functions;
    state_notes state;
    bool notes_state; /* false in format 1, and from a link */

    bool summarized; /* `functions` has every function that can run, and the following is there */
    flow_list flows; /* of the static initializers */
    LIST(struct symbol_alias) aliases;
    text_list variables; /* the symbols of those that it defines for other units */

    /* Not stored. */
    bool stale;           /* its source has changed since, so its summaries prove nothing */
    text_list unrecorded; /* the units in the same binary that have no record */
};
typedef LIST(struct record *) record_list;

const char *loop_fate_name(enum loop_fate fate);
const char *parallelism_name(enum parallelism parallel);

/* The fate of a source loop of which there are two sets of copies. */
enum loop_fate fates_join(enum loop_fate a, enum loop_fate b);
/* Two units, or two instances of a template, can disagree. The more cautious verdict stands. */
void loop_entries_join(struct loop_entry *kept, const struct loop_entry *other);

/* One XML document, without the ending NUL counted in *size. */
char *record_write(struct arena *arena, const struct record *record, size_t *size);

/* Appends every record of a section. Returns null, or why the section cannot be read. */
const char *records_read(struct arena *arena, const char *section, size_t size,
                         record_list *records);

#endif
