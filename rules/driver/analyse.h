/* The one entry into rules.so: the plugin loads it in a forked child, hands over the facts, and
   gets back what to print and what to embed. */
#ifndef PARADVISE_ANALYSE_H
#define PARADVISE_ANALYSE_H

#include "model/facts.h"

struct analysis_request {
    struct unit *unit;
    const char *rules; /* a list as rule.h describes it, or null */
    bool all, quiet;
    /* The unit is the link step of -flto, or follows a pending record: it has only the optimizer's
       facts, and `earlier` holds the records at hand whose pending findings they settle. */
    bool link_time;
    const char *earlier;
    size_t earlier_size;
};

struct analysis_result {
    finding_list findings; /* to print, in order */
    int hidden;            /* how many more there are */
    const char *bad_option, *not_analysed;
    const char *record; /* null if there is nothing to embed */
};

#define ANALYSE_SYMBOL "paradvise_analyse"
typedef void analyse_function(const struct analysis_request *request,
                              struct analysis_result *result);

#endif
