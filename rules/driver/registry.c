#include "rules/rule.h"

#include <fnmatch.h>
#include <stdio.h>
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

struct pattern {
    char text[64];
    bool excludes;
};

/* Reads the next pattern and moves *list past it. */
static bool next_pattern(const char **list, struct pattern *pattern)
{
    const char *at = *list + strspn(*list, ", ");
    if (!*at)
        return false;
    pattern->excludes = *at == '-';
    at += pattern->excludes;
    size_t length = strcspn(at, ", ");
    snprintf(pattern->text, sizeof pattern->text, "%.*s", (int)length, at);
    *list = at + length;
    return true;
}

bool rule_list_selects(const char *list, const char *id)
{
    if (!list)
        return true;
    bool selected = list[strspn(list, ", ")] == '-';
    for (struct pattern pattern; next_pattern(&list, &pattern);)
        if (fnmatch(pattern.text, id, 0) == 0)
            selected = !pattern.excludes;
    return selected;
}

const char *rule_list_error(struct arena *arena, const char *list)
{
    if (list && !list[strspn(list, ", ")])
        return "the list of rules is empty";
    for (struct pattern pattern; list && next_pattern(&list, &pattern);) {
        const struct rule *const *rule = all_rules;
        while (*rule && fnmatch(pattern.text, (*rule)->id, 0) != 0)
            rule++;
        if (!*rule)
            return arena_format(arena, "no rule matches '%s'; 'paradvise explain' lists the rules",
                                pattern.text);
    }
    return NULL;
}
