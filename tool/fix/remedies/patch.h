/* A candidate patch, and the site that it is made for: one finding in one version of a file. */
#ifndef PARADVISE_FIX_PATCH_H
#define PARADVISE_FIX_PATCH_H

#include "tool/fix/project/recipe.h"
#include "tool/fix/syntax/node.h"

/* What must be true at each MARK of a patch once it is compiled. */
enum promise {
    PROMISE_VECTOR,   /* the loop is vectorized, and a sum in it no longer adds one by one */
    PROMISE_PARALLEL, /* the loop runs in parallel, or the finding's code has changed places */
    PROMISE_SILENCE   /* the finding is gone */
};

struct patch {
    const struct version *version; /* that it applies to */
    const struct finding *finding;
    const char *title; /* "split the loop into 2 loops" */
    const char *key;   /* its line and first title, by which a search knows it again */
    enum promise promise;
    edit_list edits;
    struct range claim;    /* patches whose claims overlap are alternatives */
    struct range function; /* whose other loops it may affect */

    /* Either makes it unsafe. It then says them, and its premises, in a comment above `comment_at`.
     */
    obligation_list obligations;
    int licences;        /* enum licence */
    text_list premises;  /* of its profit */
    const char *caution; /* a sentence about where it may be slower, or null */
    int comment_at;

    const char *failure; /* why it was dropped, or null */
    double gain;         /* as measured, or 0 */
    int partners;        /* how many more were measured with it */
};
typedef LIST(struct patch *) patch_list;

/* One compiled version of a file. */
struct version {
    const struct recipe *recipe;
    const struct text *text;
    const struct record *record;
    struct syntax *syntax; /* null for Fortran */
    bool fuses;            /* as for the recipe, or because some function has a target of its own */
    struct map names;      /* that patches have introduced, each with its finding's offset */
};

struct site {
    struct arena *arena;
    struct version *version;
    const struct syntax *syntax;
    const struct text *text;
    const struct finding *finding;
    int offset;            /* of the finding */
    struct for_loop *loop; /* that the finding is about, in C or C++; or null */
    patch_list offers;     /* best first */
    const char *obstacle;  /* the first reason that a remedy gave for making no offer */
};

/* A patch without edits, which claims the site's loop or else its line. */
struct patch *patch_create(struct site *site, enum promise promise, const char *format, ...)
    __attribute__((format(printf, 3, 4)));
void patch_replace(struct site *site, struct patch *patch, struct range range, const char *text);
void patch_insert(struct site *site, struct patch *patch, int offset, const char *text);
/* Puts whole lines above the offset, indented like its line. */
void patch_insert_lines(struct site *site, struct patch *patch, int offset, const char *lines);
/* Makes the promise about the finding's own loop or statement, which no edit replaces. */
void patch_mark(struct site *site, struct patch *patch);
void patch_offer(struct site *site, struct patch *patch);

/* Notes the obstacle, and returns false. */
bool site_refuse(struct site *site, const char *reason);
/* A name for a new variable that means nothing else in the function. */
const char *site_new_name(struct site *site, const char *wish);
/* The row of the loop table at that offset, or null. */
const struct loop_entry *version_loop_at(const struct version *version, int offset);

/* Whether some edit writes that text. */
bool patch_writes(const struct patch *patch, const char *text);
/* Whether it starts a team of threads, or changes how one shares out its work. */
bool patch_adds_threads(const struct patch *patch);

bool patches_clash(const struct patch *a, const struct patch *b);

#endif
