/* Fixing one file: from its text to a text with proved patches, and an account of them. */
#ifndef PARADVISE_FIX_JOB_H
#define PARADVISE_FIX_JOB_H

#include "base/map.h"
#include "tool/fix/project/profile.h"
#include "tool/fix/project/recipe.h"
#include "tool/fix/search/trial.h"

struct request {
    bool apply, unsafe;
    const char *rules;       /* or null */
    struct trial *trial;     /* or null */
    struct profile *profile; /* empty without one */
};

enum verdict {
    VERDICT_PROVED,
    VERDICT_FLAG,     /* a compiler flag cures it */
    VERDICT_DROPPED,  /* tried, and failed */
    VERDICT_WITHHELD, /* not tried, as it is unsafe */
    VERDICT_LEFT      /* no patch can be made */
};

struct remark {
    enum verdict verdict;
    int line; /* in the user's file */
    const char *rule, *text;
};

struct job {
    const struct request *request;
    struct recipe recipe;
    const struct text *original, *result;
    LIST(struct remark) remarks;
    struct map tried; /* the candidates that failed, each with the text of its function */
};

/* Sets the result and the remarks. Returns null, or why the file cannot be fixed. */
const char *job_run(struct job *job);

#endif
