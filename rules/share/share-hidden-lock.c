/* Threads queue inside a library call that their hot loop makes. */
#include "analysis/library/library.h"
#include "analysis/library/thread_calls.h"
#include "analysis/profile/weigh.h"
#include "rules/share/hidden_lock_run.h"
#include "rules/share/site.h"

#include <string.h>

/* Operations that a call loses to contention. */
enum { LOST = 400 };

static const struct share_rule hidden_lock;

static const struct locking_call *locking_of(const struct library_function *row)
{
    return row ? row->locking : NULL;
}

/* `std::cout << a << b` passes the result of each call to the next. */
static struct value *first_of_chain(struct value *stream)
{
    for (int links = 0; links < 64; links++) {
        stream = value_unconverted(stream);
        if (stream->op == OP_PHI || stream->op == OP_FIELD ||
            (stream->op == OP_CALL && stream->function && stream->operand_count &&
             locking_of(library_row(stream->function))))
            stream = stream->operands[0];
        else
            break;
    }
    return stream;
}

static bool is_standard_stream(struct datum stream)
{
    const struct origin *origin = stream.origin;
    const char *symbol =
        origin && origin->kind == ORIGIN_VARIABLE ? origin->value->variable->symbol : NULL;
    return symbol && strncmp(symbol, "_ZSt4c", 6) == 0; /* cout, cerr and clog */
}

static bool find_lock(struct site *site, const struct locking_call *locking)
{
    struct value *call = site->value;
    if (locking->stream < 0) {
        site->resource = locking->problem;
        return true;
    }
    if (locking->stream >= call->operand_count)
        return false;
    struct value *stream = call->operands[locking->stream];
    bool is_iostream = *call->function->scope;
    site->target = datum_of(site->frame, is_iostream ? first_of_chain(stream) : stream);
    return datum_is_fixed(site->target) && (!is_iostream || is_standard_stream(site->target));
}

static bool match(struct site *site)
{
    const struct function *callee = site->value->op == OP_CALL ? site->value->function : NULL;
    const struct locking_call *locking = locking_of(library_row(callee));
    /* Output behind any condition is likely to be a report of something unusual. */
    if (!locking ||
        !site_is_hot(site, &hidden_lock,
                     locking->kind == LOCKING_GENERATOR ? CHANCE_OFTEN : CHANCE_ALWAYS) ||
        !find_lock(site, locking))
        return false;
    site_detail(site, "call", callee->name);
    site_detail(site, "scope", *callee->scope ? callee->scope : NULL);
    return true;
}

static bool word(struct arena *arena, struct finding *finding)
{
    const char *name = detail_get(&finding->details, "call"),
               *scope = detail_get(&finding->details, "scope");
    const struct locking_call *locking =
        name ? locking_of(library_named(scope ? scope : "", name)) : NULL;
    if (!locking)
        return false;
    finding->message = arena_format(arena, "threads queue in '%s', which %s",
                                    locking->title ? locking->title : name, locking->problem);
    finding_note(arena, finding, finding->place, "%s", locking->remedy);
    finding->speedup =
        contention_speedup(finding, locking->kind == LOCKING_GENERATOR ? LOST : LOST / 8.0);
    return true;
}

static const struct share_rule hidden_lock = {"share-hidden-lock", 2000, match, NULL, word};

SHARE_RULE(rule_share_hidden_lock, hidden_lock, "share-hidden-lock",
           "a library call in the threads' hot loop takes a lock that they all need",
           .weigh = weigh_nothing, .check_run = hidden_lock_check_run);
