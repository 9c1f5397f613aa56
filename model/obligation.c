#include "model/obligation.h"

#include "base/map.h"

#include <string.h>

/* With more pairs than this, the arrays are listed instead. */
enum { MOST_PAIRS_WORDED = 2 };

static uint64_t mixed(uint64_t hash, uint64_t more)
{
    return hash_bytes((uint64_t[]){hash, more}, 2 * sizeof hash);
}

static uint64_t text_hash(const char *text)
{
    return text ? hash_bytes(text, strlen(text)) : 0;
}

static uint64_t id_of(const struct obligation *obligation)
{
    static const char *const stored_names[] = {
#define OBLIGATION(name, stored, wording) stored,
#include "model/obligations.def"
#undef OBLIGATION
    };
    uint64_t id = mixed(text_hash(stored_names[obligation->kind]), text_hash(obligation->function));
    uint64_t operands = text_hash(obligation->text);
    /* The two sides of a pair may come in either order. */
    list_each (operand, obligation->operands)
        operands = obligation->kind == OBLIGATION_APART
                       ? operands + path_hash(&operand->path)
                       : mixed(operands, path_hash(&operand->path));
    if (obligation->condition)
        list_each (term, obligation->condition->terms) {
            uint64_t product = 0;
            list_each (factor, term->factors)
                product += path_hash(factor);
            operands += mixed(product, term->coefficient);
        }
    return mixed(id, operands);
}

void obligation_add(struct arena *arena, obligation_list *list, struct obligation obligation)
{
    obligation.id = obligation.id ? obligation.id : id_of(&obligation);
    list_each (known, *list)
        if (known->id == obligation.id) {
            known->may_coincide &= obligation.may_coincide;
            return;
        }
    list_push(arena, *list, obligation);
}

void obligations_add(struct arena *arena, obligation_list *list, const obligation_list *more)
{
    list_each (obligation, *more)
        obligation_add(arena, list, *obligation);
}

static const char *operand_text(struct arena *arena, const struct obligation *obligation, int index,
                                bool quoted)
{
    if (index >= obligation->operands.count)
        return "?";
    const struct operand *operand = &obligation->operands.items[index];
    if (!quoted)
        return operand->name;
    bool repeats = obligation->kind == OBLIGATION_APART && index > 0 &&
                   operand->rows == operand[-1].rows &&
                   strcmp(operand->name, operand[-1].name) == 0;
    return arena_format(arena, "%s%s'%s'", operand->rows ? "the rows of " : "",
                        repeats ? "another " : "", operand->name);
}

const char *obligation_text(struct arena *arena, const struct obligation *obligation)
{
    static const char *const wordings[] = {
#define OBLIGATION(name, stored, wording) wording,
#include "model/obligations.def"
#undef OBLIGATION
    };
    if (obligation->text)
        return obligation->text;
    text_list parts = {0};
    for (const char *at = wordings[obligation->kind]; *at;) {
        size_t length = strcspn(at, "$#");
        list_push(arena, parts,
                  length         ? arena_copy_n(arena, at, length)
                  : at[1] == 'L' ? arena_format(arena, "%d", obligation->place.line)
                                 : operand_text(arena, obligation, at[1] - '1', *at == '$'));
        at += length ? length : 2;
    }
    return text_list_join(arena, &parts, "");
}

static const char *enumeration(struct arena *arena, text_list items, const char *last_word)
{
    const char *last = items.items[--items.count];
    return items.count ? arena_format(arena, "%s %s %s", text_list_join(arena, &items, ", "),
                                      last_word, last)
                       : last;
}

/* The first of each pair is the one that is written. The sentence may ask for a little more than
   the pairs do. */
static const char *pairs_text(struct arena *arena, const obligation_list *list)
{
    text_list written = {0}, others = {0};
    bool among_themselves = false;
    for (int side = 0; side < 2; side++)
        list_each (obligation, *list) {
            if (obligation->kind != OBLIGATION_APART)
                continue;
            const char *name = operand_text(arena, obligation, side, true);
            bool is_written = !side || text_list_has(&written, name);
            among_themselves |= side && is_written;
            text_list_add(arena, is_written ? &written : &others, name);
        }
    const char *subject = enumeration(arena, written, "and");
    if (!others.count)
        return arena_format(arena, "%s do not overlap", subject);
    return arena_format(arena, "%s %s %s", subject,
                        among_themselves    ? "overlap neither each other nor"
                        : written.count > 1 ? "do not overlap"
                                            : "does not overlap",
                        enumeration(arena, others, "or"));
}

text_list obligations_texts(struct arena *arena, const obligation_list *all)
{
    obligation_list own = {0}, *list = &own;
    list_each (obligation, *all)
        if (!obligation->of_copy)
            list_push(arena, own, *obligation);
    text_list texts = {0};
    int pairs = 0;
    list_each (obligation, *list)
        pairs += obligation->kind == OBLIGATION_APART;
    if (pairs > MOST_PAIRS_WORDED)
        list_push(arena, texts, pairs_text(arena, list));
    list_each (obligation, *list)
        if (obligation->kind != OBLIGATION_APART || pairs <= MOST_PAIRS_WORDED)
            text_list_add(arena, &texts, obligation_text(arena, obligation));
    return texts;
}
