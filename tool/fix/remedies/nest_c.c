/* Writes a nest of C or C++ in a new order. A variable that passes from one part of it to another
   is defined again there if that is only arithmetic, and otherwise becomes an array for a strip of
   the outer loop. */
#include "tool/fix/remedies/nest_plan.h"
#include "tool/fix/remedies/remedies.h"
#include "tool/fix/remedies/writer.h"

#include <string.h>

/* Statements that stand side by side, inside the first `depth` loops. */
struct part {
    int depth;
    node_list statements;
};

struct rewrite {
    struct site *site;
    const struct nest_plan *plan;
    struct for_loop *loops[DEEPEST_BAND];
    const char *headers[DEEPEST_BAND];
    struct part parts[2 * DEEPEST_BAND - 1]; /* the last loop's body is in the middle */
    int part_count;
    node_list repeated; /* definitions */
    variable_list expanded;
    change_list changes;
    struct writer writer;
};

static bool read_loops(struct rewrite *rewrite, struct patch *patch)
{
    struct site *site = rewrite->site;
    int count = rewrite->plan->count;
    for (int i = 0; i < count; i++) {
        int offset = text_offset(site->text, rewrite->plan->places[i]);
        struct node *node = syntax_node_at(site->syntax, offset);
        struct for_loop *loop = node->range.begin == offset ? for_loop_read(site, node) : NULL;
        if (!loop || !for_loop_is_rewritable(site, loop, patch))
            return false;
        rewrite->loops[i] = loop;
        rewrite->headers[i] = for_loop_header(site, loop, NULL, NULL);
        if (!for_loop_keeps(rewrite->loops[0], loop->lower) ||
            !for_loop_keeps(rewrite->loops[0], loop->upper) ||
            variable_outlives(loop->index, rewrite->loops[0]->node))
            return site_refuse(site, "its bounds change, or its counters are read afterwards");
    }
    rewrite->part_count = 2 * count - 1;
    for (int i = 0; i < count; i++) {
        struct part *part = &rewrite->parts[i], *after = &rewrite->parts[2 * count - 2 - i];
        part->depth = after->depth = i + 1;
        list_each (statement, rewrite->loops[i]->statements)
            if (i + 1 < count && node_bare(*statement) == rewrite->loops[i + 1]->node)
                part = after;
            else
                list_push(site->arena, part->statements, *statement);
        if (part != after)
            return site_refuse(site, "its inner loop stands inside another statement");
    }
    return true;
}

static bool part_mentions(const struct part *part, const struct declared *variable)
{
    list_each (statement, part->statements)
        if (node_mentions(*statement, variable))
            return true;
    return false;
}

/* Between the loops, an inner counter has the value that its loop left. */
static bool uses_finished_counter(const struct rewrite *rewrite)
{
    for (int i = 0; i < rewrite->part_count; i++)
        for (int inner = rewrite->parts[i].depth; inner < rewrite->plan->count; inner++)
            if (part_mentions(&rewrite->parts[i], rewrite->loops[inner]->index))
                return true;
    return false;
}

static bool is_shared(const struct rewrite *rewrite, const struct declared *variable)
{
    int parts = 0;
    for (int i = 0; i < rewrite->part_count; i++)
        parts += part_mentions(&rewrite->parts[i], variable);
    bool is_declared_inside =
        variable->node && node_within(variable->node, rewrite->loops[0]->node);
    return text_list_has(&rewrite->plan->expanded, variable->name) ||
           (parts > 1 && is_declared_inside);
}

static struct declared *defined_by(const struct node *statement)
{
    struct node *value;
    return node_definition(statement, &value);
}

static bool is_index(const struct rewrite *rewrite, const struct declared *variable, int depth)
{
    for (int i = 0; i < depth; i++)
        if (rewrite->loops[i]->index == variable)
            return true;
    return false;
}

/* Whether the statement alone sets its variable, from what is the same wherever it is repeated. */
static bool can_repeat(const struct rewrite *rewrite, const struct node *statement, int depth)
{
    const struct for_loop *top = rewrite->loops[0];
    struct node *value;
    const struct declared *variable = node_definition(statement, &value);
    if (!variable || !variable->is_local_scalar || !node_is_plain(value, false))
        return false;
    for_each_node (node, top->body)
        if (node_variable(node) == variable && node_update(node) && !node_within(node, statement))
            return false;
    for_each_node (node, value) {
        bool is_steady = !node->declared || is_index(rewrite, node->declared, depth) ||
                         for_loop_keeps(top, node);
        list_each (earlier, rewrite->repeated)
            is_steady |= defined_by(*earlier) == node->declared;
        if (!is_steady)
            return false;
    }
    return true;
}

static void take_out_repeated(struct rewrite *rewrite)
{
    for (struct part *part = rewrite->parts; part < rewrite->parts + rewrite->plan->count - 1;
         part++) {
        node_list kept = {0};
        list_each (statement, part->statements)
            if (can_repeat(rewrite, *statement, part->depth) &&
                is_shared(rewrite, defined_by(*statement)))
                list_push(rewrite->site->arena, rewrite->repeated, *statement);
            else
                list_push(rewrite->site->arena, kept, *statement);
        part->statements = kept;
    }
}

static bool is_repeated(const struct rewrite *rewrite, const struct declared *variable)
{
    list_each (statement, rewrite->repeated)
        if (defined_by(*statement) == variable)
            return true;
    return false;
}

static bool find_expanded(struct rewrite *rewrite)
{
    struct site *site = rewrite->site;
    const struct for_loop *top = rewrite->loops[0];
    list_each (slot, top->written) {
        struct declared *variable = *slot;
        if (is_index(rewrite, variable, rewrite->plan->count) || is_repeated(rewrite, variable) ||
            !is_shared(rewrite, variable))
            continue;
        if (rewrite->plan->count > 2 || rewrite->plan->side || variable->escapes ||
            type_is_pointer(variable->type) || variable_outlives(variable, top->node))
            return site_refuse(site, "a variable lives across its inner loop");
        list_push(site->arena, rewrite->expanded, variable);
    }
    list_each (name, rewrite->plan->expanded) {
        bool is_known = false;
        list_each (variable, top->written)
            is_known |= strcmp((*variable)->name, *name) == 0;
        if (!is_known)
            return site_refuse(site, "an object lives across its inner loop");
    }
    return true;
}

/* Opens a loop over strips of that one, and gives it the bounds of a strip. Returns the name of the
   strip's start. It is wider than an int, or else stops at the limit, so it cannot overflow. */
static const char *open_strips(struct rewrite *rewrite, int level, int length)
{
    struct site *site = rewrite->site;
    struct arena *arena = site->arena;
    const struct for_loop *loop = rewrite->loops[level];
    struct linear end;
    int64_t bound;
    for_loop_end(site, loop, &end);
    const char *limit = linear_spell(site->syntax, end),
               *type = type_name(site->syntax, loop->index->type),
               *start = site_new_name(site, arena_format(arena, "%s0", loop->index->name)),
               *stop = site_new_name(site, arena_format(arena, "%s_end", loop->index->name));
    bool fits = clang_Type_getSizeOf(loop->index->type) >= (int)sizeof(int32_t) &&
                linear_value(end, &bound) && bound >= 0 && bound < INT32_MAX - length;
    bool is_wide = clang_Type_getSizeOf(loop->index->type) >= (int)sizeof(int64_t);
    const char *step = fits || !is_wide ? arena_format(arena, "%d", length)
                                        : arena_format(arena, "(%s - %s > %d ? %d : %s - %s)",
                                                       limit, start, length, length, limit, start);
    write_open(&rewrite->writer,
               arena_format(arena, "for (%s %s = %s; %s < %s; %s += %s)",
                            fits || is_wide ? type : "long", start, spell_node(site, loop->lower),
                            start, limit, start, step),
               false);
    if (fits || !is_wide)
        write_line(&rewrite->writer, "const %s %s = %s + %d < %s ? %s + %d : %s;", type, stop,
                   start, length, limit, start, length, limit);
    else
        write_line(&rewrite->writer, "const %s %s = %s + %s;", type, stop, start, step);
    rewrite->headers[level] = for_loop_header(site, loop, start, stop);
    return start;
}

static bool can_cut(struct site *site, const struct for_loop *loop)
{
    struct linear end;
    return (loop->step == 1 && !loop->lead && for_loop_end(site, loop, &end)) ||
           site_refuse(site, "its loops do not count up by one");
}

static bool expand(struct rewrite *rewrite, struct declared *variable, const char *start)
{
    struct site *site = rewrite->site;
    const struct for_loop *top = rewrite->loops[0];
    const char *name =
        node_within(variable->node, top->node)
            ? variable->name
            : site_new_name(site, arena_format(site->arena, "%s_of", variable->name));
    const char *element = arena_format(site->arena, "%s[%s - %s]", name, top->index->name, start);
    write_line(&rewrite->writer, "%s %s[%d];", type_name(site->syntax, variable->type), name,
               STRIP_LENGTH);
    for_each_node (node, top->body) {
        struct node *value;
        if (node->declared != variable)
            continue;
        if (node->in_macro || node->tangled)
            return site_refuse(site, "its text comes from a macro");
        if (node->kind == CXCursor_DeclRefExpr) {
            list_push(site->arena, rewrite->changes, (struct change){node->range, element});
        } else if (node_definition(node->parent, &value) == variable &&
                   strcmp(syntax_token_before(site->syntax, value->range.begin).spelling, "=") ==
                       0) {
            struct range head = {node->parent->range.begin, value->range.begin};
            list_push(site->arena, rewrite->changes,
                      (struct change){head, arena_format(site->arena, "%s = ", element)});
        } else {
            return site_refuse(
                site, "a variable that lives across its inner loop is declared in another form");
        }
    }
    return true;
}

static bool needs(const struct rewrite *rewrite, const struct part *part, int definition)
{
    const struct declared *variable = defined_by(rewrite->repeated.items[definition]);
    for (int later = definition + 1; later < rewrite->repeated.count; later++)
        if (node_mentions(rewrite->repeated.items[later], variable) && needs(rewrite, part, later))
            return true;
    return part_mentions(part, variable);
}

static void write_part(struct rewrite *rewrite, const struct part *part)
{
    struct writer *writer = &rewrite->writer;
    bool is_core = part->depth == rewrite->plan->count;
    for (int i = 0; i < part->depth; i++)
        write_open(writer, rewrite->headers[is_core ? rewrite->plan->order[i] : i],
                   is_core && i + 1 == part->depth);
    for (int i = 0; i < rewrite->repeated.count; i++)
        if (needs(rewrite, part, i))
            write_statement(writer, rewrite->repeated.items[i], NULL);
    list_each (statement, part->statements)
        write_statement(writer, *statement, &rewrite->changes);
}

/* A header that moves outwards must not run where the loops that were around it do not. */
static void open_tests(struct rewrite *rewrite)
{
    struct site *site = rewrite->site;
    for (int outer = 0; outer < rewrite->plan->count; outer++) {
        const struct for_loop *loop = rewrite->loops[outer];
        bool is_needed = false;
        for (int inner = outer + 1; inner < rewrite->plan->count; inner++)
            is_needed |= needs_outer_test(site, loop, rewrite->loops[inner]);
        if (is_needed)
            write_open(&rewrite->writer, for_loop_runs(site, loop, spell_node(site, loop->upper)),
                       false);
    }
}

/* With nothing between the loops, the headers can just change places. */
static void swap_headers(struct rewrite *rewrite, struct patch *patch)
{
    const struct nest_plan *plan = rewrite->plan;
    for (int i = 0; i < plan->count; i++)
        patch_replace(rewrite->site, patch, rewrite->loops[i]->header,
                      arena_format(rewrite->site->arena, "%s%s", i + 1 == plan->count ? MARK : "",
                                   rewrite->headers[plan->order[i]]));
    patch->claim = rewrite->loops[0]->range;
    patch->comment_at = patch->claim.begin;
    patch_offer(rewrite->site, patch);
}

static bool is_perfect(struct rewrite *rewrite)
{
    for (int outer = 0; outer + 1 < rewrite->plan->count; outer++)
        for (int inner = outer + 1; inner < rewrite->plan->count; inner++)
            if (rewrite->loops[outer]->statements.count > 1 ||
                needs_outer_test(rewrite->site, rewrite->loops[outer], rewrite->loops[inner]))
                return false;
    return true;
}

void rewrite_c_nest(struct site *site, const struct nest_plan *plan, struct patch *patch)
{
    struct rewrite rewrite = {.site = site, .plan = plan};
    if (!read_loops(&rewrite, patch))
        return;
    if (uses_finished_counter(&rewrite)) {
        site_refuse(site, "a counter is used outside its loop");
        return;
    }
    take_out_repeated(&rewrite);
    int last = plan->count - 1;
    if (!find_expanded(&rewrite) || (rewrite.expanded.count && !can_cut(site, rewrite.loops[0])) ||
        (plan->side &&
         !(can_cut(site, rewrite.loops[last - 1]) && can_cut(site, rewrite.loops[last]))))
        return;
    if (fusion_may_change(site, rewrite.loops[0]->node))
        patch->licences |= LICENCE_ROUNDING;
    if (!plan->side && !rewrite.expanded.count && is_perfect(&rewrite)) {
        swap_headers(&rewrite, patch);
        return;
    }
    struct writer *writer = &rewrite.writer;
    *writer = writer_start(site, rewrite.loops[0]);
    const char *start = rewrite.expanded.count ? open_strips(&rewrite, 0, STRIP_LENGTH) : NULL;
    list_each (variable, rewrite.expanded)
        if (!expand(&rewrite, *variable, start))
            return;
    for (int i = 0, depth = writer->depth; i < rewrite.part_count; i++) {
        if (!rewrite.parts[i].statements.count)
            continue;
        if (i == last && !start)
            open_tests(&rewrite);
        for (int level = last - 1; i == last && plan->side && level <= last; level++)
            open_strips(&rewrite, level, plan->side);
        write_part(&rewrite, &rewrite.parts[i]);
        for (int level = 0; i == last && plan->side && level <= last; level++)
            rewrite.headers[level] = for_loop_header(site, rewrite.loops[level], NULL, NULL);
        while (writer->depth > depth)
            write_close(writer);
    }
    writer_offer(writer, patch);
}
