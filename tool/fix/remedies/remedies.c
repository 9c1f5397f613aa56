/* The table of remedies. Those that come first gain most, or change least, and are tried first. */
#include "tool/fix/remedies/remedies.h"

#include "rules/driver/registry.h"

enum needs { NEEDS_PLACES, NEEDS_SYNTAX, NEEDS_LOOP };

/* One blocker can be named in several ways, so most rewrites answer several rules. */
#define CARRIED "vec-dependence,vec-stride,vec-control-flow,vec-fp-reduction,vec-other"

static const struct remedy {
    const char *rules;
    enum needs needs;
    void (*offer)(struct site *site);
} remedies[] = {
    {"mem-order", NEEDS_PLACES, offer_new_order},
    {"mem-tile", NEEDS_PLACES, offer_tiles},
    {"mem-alloc", NEEDS_SYNTAX, offer_early_allocation},
    {"op-power", NEEDS_PLACES, offer_products},
    {"op-divide", NEEDS_SYNTAX, offer_reciprocals},
    {"op-invariant", NEEDS_SYNTAX, offer_early_call},
    {"vec-*,mem-order", NEEDS_LOOP, offer_interchange},
    {"vec-fp-reduction", NEEDS_LOOP, offer_indexed_reduction},
    {"*", NEEDS_PLACES, offer_directive},
    {"par-imbalance", NEEDS_LOOP, offer_dynamic_schedule},
    {"share-false", NEEDS_SYNTAX, offer_alignment},
    {"share-false", NEEDS_SYNTAX, offer_thread_accumulator},
    {"share-false", NEEDS_SYNTAX, offer_padded_slots},
    {"vec-alias,vec-trip-count", NEEDS_LOOP, offer_hoisting},
    {"vec-alias", NEEDS_LOOP, offer_restrict},
    {"vec-index-type,vec-trip-count", NEEDS_LOOP, offer_wider_index},
    {"vec-call,vec-math-errno", NEEDS_LOOP, offer_vector_function},
    {"vec-*", NEEDS_LOOP, offer_reroll},

    {CARRIED, NEEDS_LOOP, offer_two_passes},
    {CARRIED, NEEDS_LOOP, offer_distribution},
    {CARRIED, NEEDS_LOOP, offer_substitution},
    {CARRIED, NEEDS_LOOP, offer_preload},
    {CARRIED, NEEDS_LOOP, offer_splitting},
    {CARRIED, NEEDS_LOOP, offer_expansion},
    {CARRIED, NEEDS_LOOP, offer_partial_distribution},
    {CARRIED ",vec-alias", NEEDS_LOOP, offer_simd_accumulator},
    {"vec-control-flow", NEEDS_LOOP, offer_selects},
    {"vec-control-flow", NEEDS_LOOP, offer_speculation},
    {"vec-alias", NEEDS_PLACES, offer_ivdep},
    {CARRIED, NEEDS_LOOP, offer_no_trapping}, /* last, as it also extends the offers so far */
};

const char *name_stem(const struct node *expression)
{
    for_each_node (node, expression)
        if (node->declared &&
            (node->kind == CXCursor_DeclRefExpr || node->kind == CXCursor_MemberRefExpr))
            return node->declared->name;
    return "value";
}

int above_comments(const struct site *site, int offset)
{
    const struct token *tokens = site->syntax->tokens.items;
    for (int i = syntax_token_index(site->syntax, offset) - 1;
         i >= 0 && tokens[i].is_comment && text_starts_line(site->text, tokens[i].range.begin) &&
         text_line(site->text, tokens[i].range.end) + 1 >= text_line(site->text, offset);
         i--)
        offset = tokens[i].range.begin;
    return offset;
}

static void find_loop(struct site *site)
{
    struct node *node = syntax_node_at(site->syntax, site->offset);
    if (node->range.begin == site->offset)
        site->loop = for_loop_read(site, node);
}

static void grade(struct site *site, struct patch *patch)
{
    if (patch->promise == PROMISE_VECTOR && site->loop) {
        patch->licences |= for_loop_licences(site, site->loop);
        if (fusion_may_change(site, syntax_node_at(site->syntax, patch->claim.begin)))
            patch->licences |= LICENCE_ROUNDING;
    }
    if (!patch_is_safe(patch))
        patch_add_comment(site, patch);
}

/* What a remedy reads in a template is true of one instance. A directive is for all of them. */
static void apply_remedy(struct site *site, const struct remedy *remedy)
{
    int first = site->offers.count;
    remedy->offer(site);
    if (!site->syntax || remedy->offer == offer_directive)
        return;
    for (const struct node *node = syntax_node_at(site->syntax, site->offset); node;
         node = node->parent)
        for (int i = first; node->instance && i < site->offers.count; i++)
            patch_oblige(site, site->offers.items[i], OBLIGATION_ONE_INSTANCE, node->instance);
}

void remedies_offer(struct site *site)
{
    if (site->syntax && syntax_node_at(site->syntax, site->offset)->in_macro) {
        if (site->finding->fixits.count ||
            rule_list_selects("vec-*,par-*,share-false", site->finding->rule))
            site_refuse(site, "its text comes from a macro");
        return;
    }
    if (site->syntax)
        find_loop(site);
    enum needs has = site->loop ? NEEDS_LOOP : (site->syntax ? NEEDS_SYNTAX : NEEDS_PLACES);
    for (int i = 0; i < COUNT_OF(remedies); i++)
        if (remedies[i].needs <= has && rule_list_selects(remedies[i].rules, site->finding->rule))
            apply_remedy(site, &remedies[i]);
    list_each (patch, site->offers)
        grade(site, *patch);
}
