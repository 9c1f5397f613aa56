/* Fixing one file: from its text to a text with proved patches, and an account of them. */
#ifndef PARADVISE_FIX_JOB_H
#define PARADVISE_FIX_JOB_H

#include "base/map.h"
#include "tool/fix/project/profile.h"
#include "tool/fix/search/proof.h"
#include "tool/fix/search/trial.h"

struct request {
    bool apply, unsafe;
    const char *rules;       /* or null */
    struct trial *trial;     /* or null */
    struct profile *profile; /* empty without one */
    /* For `tune`, which times all that it takes: the findings that count are those with this share
       of the profile, and threads may cost a loop its vectors. Otherwise 0. */
    double least_share;
    bool is_serial; /* no patch may add threads */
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
    struct map tried;   /* the candidates that failed, each with the text of its function */
    struct map refused; /* those that job_refuse has ruled out */
};

/* Sets the result and the remarks. Returns null, or why the file cannot be fixed. */
const char *job_run(struct job *job);

/* The steps of that, for a search that chooses and times the patches itself. */

/* Compiles the text. If that fails, or its loops cannot be found, returns null and sets *error. */
struct version *job_version(struct job *job, const struct text *text, const char **error);
/* The candidates that have not failed yet, in the order of preference. */
patch_list job_candidates(struct job *job, struct version *version);
/* Those that hold together. The ones that fail get remarks. */
struct proof job_prove(struct job *job, const struct version *version, patch_list candidates);
void job_remark(struct job *job, enum verdict verdict, const struct version *version,
                const struct finding *finding, const char *text);
/* For when the flags have changed, so that what failed its proof may now hold. */
void job_forget_failures(struct job *job);
/* The same patch of the same loop is not offered again, whatever else changes. */
void job_refuse(struct job *job, const struct patch *patch, bool was_slower);

/* What a finding is about and what a patch claims, in the user's own lines. */
struct lines finding_lines(const struct version *version, const struct finding *finding);
struct lines patch_lines(const struct patch *patch);

#endif
