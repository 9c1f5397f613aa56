/* A maximum or minimum with its place, in two passes: a reduction finds the value, and a search
   finds where it is. The first pass skips NaNs as the original does, and the second takes the value
   from the element itself, so that even the sign of a zero is kept. */
#include "tool/fix/remedies/remedies.h"

#include <string.h>

/* `if (term > best) updates`, perhaps after definitions that the term uses. The best so far is a
   variable that an update sets to the term, or the term at an index that an update sets. */
struct search {
    struct node *term, *best;
    const char *op; /* with the term on the left */
    node_list updates;
};

/* Whether `best` is written like the term, with `place` wherever that has the index. */
static bool is_term_at(const struct site *site, const struct node *term, const struct node *best,
                       const struct declared *place)
{
    if (node_variable(term) == site->loop->index)
        return node_variable(best) == place && !term->in_macro && !best->in_macro;
    if (!node_mentions(term, site->loop->index))
        return nodes_alike(site->syntax, term, best) && for_loop_keeps(site->loop, term);
    if (term->kind != best->kind || term->in_macro || term->tangled || best->tangled ||
        strcmp(term->op, best->op) != 0 || term->declared != best->declared ||
        term->children.count != best->children.count || !clang_equalTypes(term->type, best->type))
        return false;
    for (int i = 0; i < term->children.count; i++)
        if (!is_term_at(site, child(term, i), child(best, i), place))
            return false;
    return true;
}

/* Nothing but `best` may read what the updates set, so that only their last run counts. */
static bool updates_follow(const struct site *site, const struct search *search)
{
    const struct for_loop *loop = site->loop;
    bool tracks = false;
    list_each (update, search->updates) {
        struct node *value;
        const struct declared *variable = node_definition(*update, &value);
        if (!variable || !variable->is_local_scalar || variable->escapes ||
            node_within(variable->node, loop->node) || node_has_effects(value))
            return false;
        for_each_node (use, loop->body)
            if (use->declared == variable && use != node_bare(child(*update, 0)) &&
                !node_within(use, search->best))
                return false;
        if (variable == node_variable(search->best))
            tracks = nodes_alike(site->syntax, value, search->term) && search->updates.count > 1;
        else if (node_mentions(search->best, variable))
            tracks = node_variable(value) == loop->index &&
                     types_alike(variable->type, loop->index->type) &&
                     is_term_at(site, search->term, search->best, variable);
    }
    return tracks;
}

static bool read_search(const struct site *site, struct search *search)
{
    const struct for_loop *loop = site->loop;
    struct node *branch = list_last(loop->statements), *value;
    if (branch->kind != CXCursor_IfStmt || branch->children.count != 2)
        return false;
    struct node *test = node_bare(child(branch, 0)), *then = child(branch, 1);
    if (test->kind != CXCursor_BinaryOperator || !*test->op || !strstr(" < <= > >= ", test->op) ||
        *test->op == '=' || node_has_effects(test) ||
        !types_alike(child(test, 0)->type, child(test, 1)->type))
        return false;
    for (int i = 0; i < loop->statements.count - 1; i++) {
        const struct declared *variable = node_definition(loop->statements.items[i], &value);
        if (!variable || !variable->is_local_scalar || node_has_effects(value) ||
            node_reads_incoming(loop->body, variable) || variable_outlives(variable, loop->node))
            return false;
    }
    node_list updates = then->children;
    if (then->kind != CXCursor_CompoundStmt)
        updates = (node_list){&branch->children.items[1], 1, 1};
    *search = (struct search){child(test, 0), child(test, 1), test->op, updates};
    if (updates_follow(site, search))
        return true;
    const char *turned =
        arena_format(site->arena, "%c%s", *test->op == '<' ? '>' : '<', test->op + 1);
    *search = (struct search){child(test, 1), child(test, 0), turned, updates};
    return updates_follow(site, search);
}

static void write_passes(struct writer *writer, const struct search *search)
{
    struct site *site = writer->site;
    const struct for_loop *loop = site->loop;
    bool largest = *search->op == '>';
    const char *extreme = site_new_name(site, largest ? "largest" : "smallest");
    const char *term = spell_operand(site->syntax, search->term);
    const char *best = spell_operand(site->syntax, search->best);
    const char *header = for_loop_header(site, loop, NULL, NULL);
    statement_set definitions = statement_bit(loop->statements.count - 1) - 1;
    if (!node_variable(search->best))
        write_open(writer, for_loop_runs(site, loop, spell_node(site, loop->upper)), false);
    write_line(writer, "%s %s = %s;", type_name(site->syntax, search->best->type), extreme, best);
    if (type_is_real(search->best->type))
        write_line(writer, "#pragma omp simd reduction(%s:%s)", largest ? "max" : "min", extreme);
    write_open(writer, header, true);
    write_statements(writer, definitions, NULL);
    write_line(writer, "%s = %s %c %s ? %s : %s;", extreme, term, *search->op, extreme, term,
               extreme);
    write_close(writer);

    write_open(writer, arena_format(site->arena, "if (%s %s %s)", extreme, search->op, best),
               false);
    write_open(writer, header, false);
    write_statements(writer, definitions, NULL);
    write_open(writer, arena_format(site->arena, "if (%s == %s)", term, extreme), false);
    list_each (update, search->updates)
        write_statement(writer, *update, NULL);
    if (!search->op[1]) /* with `>=`, the last of equals wins */
        write_line(writer, "break;");
}

void offer_two_passes(struct site *site)
{
    const struct for_loop *loop = site->loop;
    struct patch *patch =
        patch_create(site, PROMISE_VECTOR, "find the extreme value first, and then its place");
    struct search search;
    if (!loop->index || loop->statements.count == 0 || !read_search(site, &search) ||
        !for_loop_is_rewritable(site, loop, patch) || variable_outlives(loop->index, loop->node))
        return;
    list_each (touch, loop->evidence.touches)
        if (touch->writes)
            return;
    if (type_is_real(search.best->type) && !site->version->recipe->openmp_simd) {
        site_refuse(site, "it needs the flag -fopenmp-simd");
        return;
    }
    if (type_is_real(search.best->type) && !for_loop_suits_openmp(loop))
        patch_oblige(site, patch, OBLIGATION_BOUND_FITS, loop->index->name);
    struct writer writer = writer_start(site, loop);
    write_passes(&writer, &search);
    writer_offer(&writer, patch);
}
