#include "rules/driver/registry.h"

#include <fnmatch.h>
#include <string.h>

#define RULE(name, id) extern const struct rule rule_##name;
#include "rule_list.def"
#undef RULE

const struct rule *const all_rules[] = {
#define RULE(name, id) &rule_##name,
#include "rule_list.def"
#undef RULE
    NULL};

const struct rule *rule_find(const char *id)
{
    for (const struct rule *const *rule = all_rules; *rule; rule++)
        if (strcmp((*rule)->id, id) == 0)
            return *rule;
    return NULL;
}

const char *rule_list_error(struct arena *arena, const char *list)
{
    if (list && !list[strspn(list, ", ")])
        return "the list of rules is empty";
    for (struct rule_pattern pattern; list && rule_list_next(&list, &pattern);) {
        const struct rule *const *rule = all_rules;
        while (*rule && fnmatch(pattern.text, (*rule)->id, 0) != 0)
            rule++;
        if (!*rule)
            return arena_format(arena, "no rule matches '%s'; 'paradvise explain' lists the rules",
                                pattern.text);
    }
    return NULL;
}
