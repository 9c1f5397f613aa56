#include "rules/share/step.h"

#include "analysis/program/program.h"

#include <stdio.h>
#include <string.h>

static struct handed read_handed(const char *text)
{
    struct handed on = {.kind = HANDED_ON};
    if (!text)
        return (struct handed){0};
    if (sscanf(text, "argument %9d %9d", &on.position, &on.offset) == 2) /* format 1 */
        return on;
    return strcmp(text, "same") == 0 ? (struct handed){.kind = HANDED_SAME}
                                     : (struct handed){.kind = HANDED_SLOT, .slots = text};
}

struct step step_of_item(const struct summary_item *item)
{
    struct step step = {.callee = detail_get(&item->details, "callee"),
                        .place = item->place,
                        .starts = strcmp(item->kind, "threads-start") == 0,
                        .repeats = detail_number(&item->details, "repeats"),
                        .period = detail_number(&item->details, "period")};
    for (int i = 0; i < SUMMARY_ARGUMENTS; i++) {
        char key[24];
        snprintf(key, sizeof key, "argument%d", i);
        step.arguments[i] = read_handed(detail_get(&item->details, key));
    }
    return step;
}

struct step step_of_call(const struct summary_call *call)
{
    struct step step = {.callee = call->callee.symbol,
                        .place = call->place,
                        .repeats = call->repeats,
                        .period = call->period};
    for (int i = 0; i < SUMMARY_ARGUMENTS; i++) {
        const struct summary_argument *argument = call_argument(call, i);
        struct path path = path_at_call(&(struct path){.root = ROOT_PARAMETER, .number = i}, call);
        if (argument && argument->common)
            step.arguments[i].kind = HANDED_SAME;
        else if (path.root == ROOT_PARAMETER && !path.loads && path_offset(&path) != ANY_OFFSET)
            step.arguments[i] = (struct handed){HANDED_ON, path.number, path_offset(&path), NULL};
    }
    return step;
}
