/* One piece of advice. It stays data until the plugin or a report format prints it. */
#ifndef PARADVISE_FINDING_H
#define PARADVISE_FINDING_H

#include "model/obligation.h"

struct note {
    struct place place;
    const char *message;
};
typedef LIST(struct note) note_list;

/* Text to insert, as whole lines, above the line of `place`. */
struct fixit {
    struct place place;
    const char *text;
};

/* A value that a rule hands to a later stage: the run, a report format or a patch. */
struct detail {
    const char *key, *value;
};
typedef LIST(struct detail) detail_list;

/* One of the loops that a single change, such as a flag, acts on. */
struct loop_span {
    struct place place;
    int lanes; /* if the change vectorizes the loop; 0 if it shares it out among threads */
};

enum finding_status { STATUS_STATIC, STATUS_CONFIRMED, STATUS_COLD, STATUS_MEASURED };

struct finding {
    const char *rule;
    struct place place;
    const char *function, *message;
    const char *proved_message; /* takes its place once no obligation is left; or null */
    note_list notes;            /* the evidence, then the remedy */
    obligation_list obligations;
    text_list premises;
    int licences; /* enum licence */
    int clashes;  /* of the code that it gives to a team: see thread_state.h */
    LIST(struct fixit) fixits;
    detail_list details;

    /* The lines of place.file whose time the finding is about, such as its whole loop. */
    int first_line, last_line;
    LIST(struct loop_span) spans; /* if it is about several loops */
    double work;                  /* estimated operations spent there, per call of the function */
    double speedup;    /* of that code once the advice is followed; 1 if nothing can be done */
    int lanes;         /* the iterations in a vector, if the remedy vectorizes its loop; or 0 */
    bool partial;      /* the speed-up needs the remedies of the other findings of its loop too */
    bool scales;       /* the remedy spreads work over threads, so the CPUs bound the speed-up */
    bool defect;       /* the program is wrong, not just slow: it ranks first and is never cold */
    bool worthwhile;   /* shown without the option "all" */
    int order;         /* among the blockers of one loop; 0 is the decisive one */
    bool keeps_scalar; /* it is why its loop was not vectorized */
    bool quotes_gcc;   /* its message ends with GCC's reason, which under -flto the link adds */
    bool waits;        /* it holds only if the suppositions of its loop do */
    bool pending;      /* under -flto: it holds only if the link leaves its loop scalar */

    enum finding_status status;
    /* The predicted speed-up of the whole program; 0 without a profile. Where the model cannot
       tell, it is the low end of a range that reaches up to `gain_at_most`. */
    double gain, gain_at_most;
    bool futile; /* its code is hot, but it has no remedy, or one that would not pay */
    bool folded; /* another finding makes the same change, and has the gain */
    const struct saving *saving; /* analysis/profile/gain.h; or null */
};
typedef LIST(struct finding *) finding_list;

/* Appends a finding that covers its own line and promises nothing yet. */
struct finding *finding_add(struct arena *arena, finding_list *list, const char *rule,
                            struct place place, const char *function, const char *message);
void finding_note(struct arena *arena, struct finding *finding, struct place place,
                  const char *format, ...) __attribute__((format(printf, 4, 5)));

/* The obligations, then the premises, as sentences that complete "this assumes that". */
text_list finding_assumptions(struct arena *arena, const struct finding *finding);
/* The same as notes. */
note_list finding_assumption_notes(struct arena *arena, const struct finding *finding);

void detail_add(struct arena *arena, detail_list *details, const char *key, const char *format, ...)
    __attribute__((format(printf, 4, 5)));
/* The first value under the key, or null. */
const char *detail_get(const detail_list *details, const char *key);

/* A text that is the same for equal places, as a key for a map. */
const char *place_key(struct arena *arena, struct place place);

const char *finding_status_name(enum finding_status status);

/* Sorts best first, the same way on every run. The blockers of one loop keep their order. */
void findings_rank(finding_list *findings);

/* Whether the gain is known only as a range. */
static inline bool finding_has_range(const struct finding *finding)
{
    return finding->gain_at_most > 1.1 * finding->gain;
}

#endif
