/* Sorts a report's loops, findings and samples by source file, for the formats that show source. */
#ifndef PARADVISE_ANNOTATE_H
#define PARADVISE_ANNOTATE_H

#include "analysis/source/lexer.h"
#include "tool/report/source_text.h"

struct annotated_loop {
    const struct loop_entry *entry;
    int last_line; /* within its parent's lines */
    int level;     /* the loops around it in this file */
    struct annotated_loop *parent;
    double share; /* of the run's computing time, spent in it or in what it calls */
    bool blocked; /* a vec-* finding says why it stayed scalar */
    int last_sample;
};

struct annotated_file {
    int number; /* its position in annotations.files */
    struct source *source;
    const struct source_text *text;
    struct lexed lexed;                  /* once it has a loop */
    LIST(struct annotated_loop *) loops; /* by position */
    finding_list findings;               /* by line, then best first */
    double *line_share;                  /* for each line of the text; null if none was sampled */
};

struct annotations {
    LIST(struct annotated_file *) files; /* those with the best findings first */
    struct map file_of_source;
};

struct annotations annotate(struct report *report);

/* The file that a place names, or null if there is nothing to show in it. */
struct annotated_file *annotated_file_of(struct report *report, const struct annotations *all,
                                         const char *file);

/* The letters in the margin, such as "V32v". See loop_legend. */
const char *loop_marks(struct arena *arena, const struct annotated_loop *loop);

/* What the marks say, as a phrase. */
const char *loop_verdict(struct arena *arena, const struct annotated_loop *loop);

/* Ended by a null mark. */
extern const struct legend_entry {
    const char *mark, *meaning;
} loop_legend[];

#endif
