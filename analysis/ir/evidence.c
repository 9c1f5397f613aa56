#include "analysis/ir/evidence.h"

#include <string.h>

#define CALLS_MARK "[calls]"
#define BRANCHES_MARK "[branches]"
#define EXITS_MARK "[exits]"

/* Records name a remark by any of its phrases, so none may be taken out. */
static const struct phrase {
    enum remark remark;
    const char *text;
} phrases[] = {
    {HAS_CALLS, CALLS_MARK},
    {HAS_BRANCHES, BRANCHES_MARK},
    {HAS_EXITS, EXITS_MARK},
    {NOT_PROFITABLE, "not profitable"},
    {NOT_PROFITABLE, "cost model"},
    {NOT_PROFITABLE, "worthwhile"},
    {NOT_PROFITABLE, "iteration count too small"},
    {NOT_PROFITABLE, "iteration count smaller"},
    {HELD_BY_COST_MODEL, "would need to be peeled"},
    {HELD_BY_COST_MODEL, "would need a runtime"},
    {HELD_BY_COST_MODEL, "one iteration of the vector loop would be more"},
    {TOO_MANY_CHECKS, "run-time tests exceeds"},
    {WANTS_ALIAS_CHECK, "versioning for alias required"},
    {CANNOT_CHECK_ALIAS, "can't determine dependence"},
    {CANNOT_CHECK_ALIAS, "runtime alias check not supported"},
    {MAY_ALIAS, "possible alias"},
    {MAY_DEPEND, "dependence"},
    {OPAQUE_ACCESS, "cannot be analyzed"},
    {OPAQUE_ACCESS, "clobbers memory"},
    {OPAQUE_ACCESS, "volatile"},
    {GROUPED_ACCESS, "access pattern"},
    {GROUPED_ACCESS, "interleav"},
    {GROUPED_ACCESS, "group"},
    {STRIDED_ACCESS, "strided"},
    {IRREGULAR_ACCESS, "data ref"},
    {IRREGULAR_ACCESS, "not affine"},
    {IRREGULAR_ACCESS, "gather"},
    {IRREGULAR_ACCESS, "scatter"},
    {UNCOUNTED, "number of iterations cannot"},
    {BREAKS_EARLY, "early breaks not supported"},
    {UNSUPPORTED_USE, "unsupported use in stmt"},
};

const char *copy_evidence(struct arena *arena, const struct loop_copy *copy)
{
    return arena_format(arena, "%s%s%s\n%s", copy->calls.count ? CALLS_MARK : "",
                        copy->has_branches ? BRANCHES_MARK : "",
                        copy->exit_count > 1 ? EXITS_MARK : "",
                        text_list_join(arena, &copy->messages, "\n"));
}

remark_set evidence_remarks(const char *evidence)
{
    remark_set remarks = 0;
    for (int i = 0; i < COUNT_OF(phrases); i++)
        remarks |= strstr(evidence, phrases[i].text) ? phrases[i].remark : 0;
    return remarks;
}

const char *remarks_write(struct arena *arena, remark_set remarks)
{
    text_list texts = {0};
    for (int i = 0; i < COUNT_OF(phrases); i++) {
        if (remarks & phrases[i].remark)
            list_push(arena, texts, phrases[i].text);
        remarks &= ~phrases[i].remark;
    }
    return text_list_join(arena, &texts, "|");
}

remark_set remarks_read(const char *stored)
{
    remark_set remarks = 0;
    for (size_t length; *stored; stored += length + (stored[length] == '|')) {
        length = strcspn(stored, "|");
        for (int i = 0; i < COUNT_OF(phrases); i++)
            if (strlen(phrases[i].text) == length && strncmp(stored, phrases[i].text, length) == 0)
                remarks |= phrases[i].remark;
    }
    return remarks;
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
