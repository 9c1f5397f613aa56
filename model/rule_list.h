/* A choice of rules: patterns with commas, such as "vec-*,par-*,-vec-cost-model". The last pattern
   that matches decides. A null list, or one that starts with an exclusion, starts from every rule.
 */
#ifndef PARADVISE_RULE_LIST_H
#define PARADVISE_RULE_LIST_H

#include <stdbool.h>

struct rule_pattern {
    char text[64];
    bool excludes;
};

/* Reads the next pattern and moves *list past it. */
bool rule_list_next(const char **list, struct rule_pattern *pattern);

bool rule_list_selects(const char *list, const char *id);

#endif
