/* The advice for a whole program: what every report format prints. */
#ifndef PARADVISE_REPORT_H
#define PARADVISE_REPORT_H

#include "base/map.h"
#include "model/record.h"

struct run; /* model/run.h */

/* A source file, under however many names the units know it. */
struct source {
    const char *name;         /* as the first compile that used it was given it */
    const char *path;         /* absolute, without "." or ".." */
    uint64_t digest;          /* of what was compiled, or 0 if unknown */
    bool conflicting;         /* units were compiled from different contents of it */
    const char *binary;       /* a program or library whose debug information names it, or null */
    struct source_text *text; /* tool/report/source_text.h */
};

/* The path that a unit's file goes by. "." and ".." are resolved by text alone, since the files may
   be on another machine. A prefix map can leave the directory relative: it then counts from the
   root, and may already be a part of the file's name. */
const char *source_path(struct arena *arena, const char *directory, const char *file);

struct report {
    struct arena *arena;
    record_list records;
    struct map found_paths; /* where each source_path() really is, if that was searched for */
    struct run *run;        /* null without a profile */
    const char *profile;    /* its folder */

    finding_list findings;           /* best first; code from a header is counted once */
    LIST(struct loop_entry *) loops; /* every source loop once, by file and line */
    finding_list minor;              /* what report_select took out as not worthwhile */
    const char *rules;               /* the list that report_select was given */

    text_list gaps; /* what to rebuild, so that more loops can be decided */

    /* With a profile: the changes to make together, best first, and their joint gain. */
    struct plan {
        finding_list findings;
        double gain;
    } plan;

    struct map source_of_pointer, source_of_name, source_of_path, loops_by_line;
};

/* Learns the source files that the records and the run name. */
void report_add_sources(struct report *report);

/* Keeps the findings of the listed rules (see rule_list.h). Unless `all`, moves those that are not
   worth a programmer's time to `minor`. */
void report_select(struct report *report, const char *rules, bool all);

/* The file that a place names. Two units may give one name to different files, so a place copied
   from a record is known by its pointer, and any other by its text. Null only for a null file. */
struct source *report_source(struct report *report, const char *file);

/* Whether it is shown without --all. */
bool finding_is_worth_showing(const struct finding *finding);

/* Whether GCC vectorized any copy of the loop. */
bool loop_is_vectorized(const struct loop_entry *loop);

#endif
