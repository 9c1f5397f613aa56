#include "model/rule_list.h"

#include <fnmatch.h>
#include <stdio.h>
#include <string.h>

bool rule_list_next(const char **list, struct rule_pattern *pattern)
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
    for (struct rule_pattern pattern; rule_list_next(&list, &pattern);)
        if (fnmatch(pattern.text, id, 0) == 0)
            selected = !pattern.excludes;
    return selected;
}
