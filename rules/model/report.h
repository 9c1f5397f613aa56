/* The advice for a whole program: what every report format prints. */
#ifndef PARADVISE_REPORT_H
#define PARADVISE_REPORT_H

#include "rules/model/record.h"

struct run; /* rules/model/run.h */

struct report {
    struct arena *arena;
    record_list records;
    struct run *run; /* null without a profile */

    finding_list findings;           /* best first; code from a header is counted once */
    LIST(struct loop_entry *) loops; /* every source loop once, by file and line */
};

#endif
