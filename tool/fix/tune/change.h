/* One thing that `tune` may keep: a patch, compiler flags, or a variable of the environment. A list
   of them, in the order in which they were made, describes a version of the whole project. */
#ifndef PARADVISE_TUNE_CHANGE_H
#define PARADVISE_TUNE_CHANGE_H

#include "tool/fix/search/job.h"

/* A source file or header of the user's. The path in its job's recipe is that in the copy. */
struct project_file {
    const char *name; /* from the current folder */
    const char *path; /* the user's own */
    struct job job;
    const char *barred;  /* why it must not be edited, or null */
    const char *trouble; /* why its last compile was of no use, or null */

    struct version *version;   /* the last that was compiled, or null */
    const char *version_flags; /* that were added for it */
};
typedef LIST(struct project_file *) file_list;

struct change {
    const char *rule, *title;
    struct project_file *file; /* with `patch` and `lines`; or null */
    struct patch *patch;
    struct lines lines;
    const char *flags;   /* between spaces; or null */
    const char *setting; /* "NAME=value"; or null */
    const char *cost;    /* of flags or a setting, in portability or safety; or null */

    bool kept;
    const char *reason; /* why it is kept, or why not; null until that is known */
};
typedef LIST(struct change *) change_list;

change_list changes_join(struct arena *arena, change_list first, change_list second);
change_list changes_without(struct arena *arena, change_list all, change_list unwanted);
bool changes_have(change_list changes, const struct change *change);

/* The file with their patches. Of those made for an earlier version, none may be left out. */
const struct text *changes_text(change_list changes, const struct project_file *file);
/* Their own, without those that their patches need. */
text_list changes_flags(struct arena *arena, change_list changes);
text_list changes_settings(struct arena *arena, change_list changes);
bool changes_add_threads(change_list changes);

/* "-O3", "solve.c:12: add '#pragma omp simd'" or "5 patches, -O3". */
const char *changes_name(struct arena *arena, change_list changes);

#endif
