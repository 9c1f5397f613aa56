/* The rules that this build has. */
#ifndef PARADVISE_REGISTRY_H
#define PARADVISE_REGISTRY_H

#include "model/rule_list.h"
#include "rules/rule.h"

/* By id, ended by null. */
extern const struct rule *const all_rules[];

const struct rule *rule_find(const char *id);

/* Null, or a message naming the pattern of the list that matches no rule. */
const char *rule_list_error(struct arena *arena, const char *list);

#endif
