#include "analysis/ir/evidence.h"

#include <string.h>

const char *copy_evidence(struct arena *arena, const struct loop_copy *copy)
{
    return arena_format(arena, "%s%s%s\n%s", copy->calls.count ? HAS_CALLS : "",
                        copy->has_branches ? HAS_BRANCHES : "",
                        copy->exit_count > 1 ? HAS_EXITS : "",
                        text_list_join(arena, &copy->messages, "\n"));
}

bool evidence_has(const char *evidence, const char *texts)
{
    for (size_t length; *texts; texts += length + (texts[length] == '|')) {
        length = strcspn(texts, "|");
        if (memmem(evidence, strlen(evidence), texts, length))
            return true;
    }
    return false;
}

/* GCC tries one vector size after another, so the first remark is about the preferred one. */
const char *evidence_reason(struct arena *arena, const char *evidence)
{
    static const char lead[] = "not vectorized: ";
    const char *remark = strstr(evidence, lead);
    remark = remark ? remark + strlen(lead)
                    : evidence + strcspn(evidence, "\n") + (strchr(evidence, '\n') != NULL);
    char *reason = arena_copy_n(arena, remark, strcspn(remark, ":\n"));
    char *internal = strpbrk(reason, "_=*<");
    if (internal) {
        while (internal > reason && *internal != ' ')
            internal--;
        *internal = '\0';
    }
    size_t length = strlen(reason);
    while (length && strchr(". ", reason[length - 1]))
        reason[--length] = '\0';
    return length ? arena_format(arena, "GCC says \"%s\"", reason)
                  : "GCC gave no reason; it passes over code that it expects to run rarely";
}
