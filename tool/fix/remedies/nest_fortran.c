/* Writes a nest of DO loops in a new order. Statements keep their lines, and their depth unless
   tiles or a BLOCK come around them. */
#include "tool/fix/remedies/nest_plan.h"
#include "tool/fix/remedies/writer.h"
#include "tool/fix/syntax/fortran.h"

#include <glib.h>
#include <string.h>

struct rewrite {
    struct site *site;
    const struct nest_plan *plan;
    const struct fortran *fortran;
    struct do_loop loops[DEEPEST_BAND];
    const char *controls[DEEPEST_BAND];
    text_list arrays; /* the names of the expanded variables */
    text_list lines;
    const char *extra, *unit; /* the indentation that is added, and one level of it */
    bool capitals;
};

static const char *slice(const struct rewrite *rewrite, struct range range)
{
    return text_slice(rewrite->site->text, range);
}

static struct range before(const struct rewrite *rewrite, int level)
{
    return (struct range){rewrite->loops[level].body.begin, rewrite->loops[level + 1].lines.begin};
}

/* Loops may share their last statement. */
static struct range after(const struct rewrite *rewrite, int level)
{
    int begin = rewrite->loops[level + 1].lines.end;
    return (struct range){begin, MAX(begin, rewrite->loops[level].body.end)};
}

static bool read_loops(struct rewrite *rewrite)
{
    struct site *site = rewrite->site;
    const struct do_loop *top = rewrite->loops;
    for (int i = 0; i < rewrite->plan->count; i++) {
        struct do_loop *loop = &rewrite->loops[i];
        if (!fortran_loop_at(rewrite->fortran, rewrite->plan->places[i], loop))
            return site_refuse(site, "its DO statements do not have their lines to themselves");
        struct range bounds = {loop->lower.begin, loop->control.end};
        if ((i && !loop->is_harmless) || fortran_changes(rewrite->fortran, top->lines, bounds))
            return site_refuse(site, "its bounds cannot be evaluated further out");
        rewrite->controls[i] = slice(rewrite, loop->control);
    }
    if (fortran_has_directive(rewrite->fortran, top->lines) ||
        fortran_follows_directive(rewrite->fortran, top->keyword))
        return site_refuse(site, "it holds a directive, or stands under one");
    return true;
}

static bool is_perfect(const struct rewrite *rewrite)
{
    for (int i = 0; i + 1 < rewrite->plan->count; i++)
        if (fortran_has_code(rewrite->fortran, before(rewrite, i)) ||
            fortran_has_code(rewrite->fortran, after(rewrite, i)))
            return false;
    return true;
}

static bool swap_controls(struct rewrite *rewrite, struct patch *patch)
{
    struct site *site = rewrite->site;
    for (int i = 0; i < rewrite->plan->count; i++) {
        const struct do_loop *loop = &rewrite->loops[i];
        const char *control = rewrite->controls[rewrite->plan->order[i]];
        if (!fortran_lines_fit(
                site->text,
                arena_format(site->arena, "%s%s%s",
                             slice(rewrite, (struct range){loop->lines.begin, loop->control.begin}),
                             control,
                             slice(rewrite, (struct range){loop->control.end, loop->body.begin}))))
            return site_refuse(site, "a line would be too long");
        patch_replace(site, patch, loop->control, control);
    }
    patch_insert(site, patch, rewrite->loops[rewrite->plan->count - 1].keyword, MARK);
    return true;
}

static const char *word(const struct rewrite *rewrite, const char *text)
{
    g_autofree char *capitals = g_ascii_strup(text, -1);
    return rewrite->capitals ? arena_copy(rewrite->site->arena, capitals) : text;
}

static void add_line(struct rewrite *rewrite, int level, const char *format, ...)
    __attribute__((format(printf, 3, 4)));

static void add_line(struct rewrite *rewrite, int level, const char *format, ...)
{
    struct arena *arena = rewrite->site->arena;
    va_list arguments;
    va_start(arguments, format);
    const char *text = arena_vformat(arena, format, arguments);
    va_end(arguments);
    list_push(arena, rewrite->lines,
              arena_format(arena, "%s%s%s\n",
                           text_indent(rewrite->site->text, rewrite->loops[level].keyword),
                           rewrite->extra, text));
}

/* In fixed form, columns have meanings. */
static void indent(struct rewrite *rewrite, bool deeper)
{
    struct arena *arena = rewrite->site->arena;
    if (!rewrite->site->text->dialect.fixed_form)
        rewrite->extra = deeper ? arena_format(arena, "%s%s", rewrite->unit, rewrite->extra)
                                : rewrite->extra + strlen(rewrite->unit);
}

static const char *with_arrays(const struct rewrite *rewrite, struct range range)
{
    struct site *site = rewrite->site;
    change_list changes = {0};
    for (int i = 0; i < rewrite->arrays.count; i++) {
        range_list uses = fortran_uses(rewrite->fortran, range, rewrite->plan->expanded.items[i]);
        list_each (use, uses)
            list_push(
                site->arena, changes,
                (struct change){*use, arena_format(site->arena, "%s(%s)", rewrite->arrays.items[i],
                                                   slice(rewrite, rewrite->loops[0].index))});
    }
    return spell_changed(site, range, &changes);
}

static void add_statements(struct rewrite *rewrite, struct range range)
{
    struct arena *arena = rewrite->site->arena;
    g_auto(GStrv) lines = g_strsplit(with_arrays(rewrite, range), "\n", 0);
    for (char **line = lines; line[0] && line[1]; line++)
        list_push(arena, rewrite->lines,
                  arena_format(arena, "%s%s\n", **line ? rewrite->extra : "", *line));
}

/* A comment at the end of a DO statement stays at its depth in the main nest. */
static const char *comment_on(const struct rewrite *rewrite, int level)
{
    const struct do_loop *loop = &rewrite->loops[level];
    const char *rest =
        slice(rewrite, (struct range){loop->control.end,
                                      text_line_stop(rewrite->site->text, loop->keyword)});
    return strchr(rest, '!') ? rest : "";
}

static void add_part(struct rewrite *rewrite, struct range range, int depth)
{
    bool is_core = depth == rewrite->plan->count,
         has_code = fortran_has_code(rewrite->fortran, range);
    for (int i = 0; has_code && i < depth; i++)
        add_line(rewrite, i, "%s%s %s%s", is_core && i + 1 == depth ? MARK : "",
                 word(rewrite, "do"), rewrite->controls[is_core ? rewrite->plan->order[i] : i],
                 is_core ? comment_on(rewrite, i) : "");
    add_statements(rewrite, range);
    for (int i = depth - 1; has_code && i >= 0; i--)
        add_line(rewrite, i, "%s", word(rewrite, "end do"));
}

static const char *new_name(const struct rewrite *rewrite, const char *stem, const char *ending)
{
    struct site *site = rewrite->site;
    g_autofree char *lower = g_ascii_strdown(stem, -1);
    const char *name = arena_format(site->arena, "%s%s", lower, ending);
    for (int number = 2;
         fortran_uses(rewrite->fortran, (struct range){0, site->text->size}, name).count; number++)
        name = arena_format(site->arena, "%s%s%d", lower, ending, number);
    return word(rewrite, name);
}

static void add_tiled(struct rewrite *rewrite)
{
    struct arena *arena = rewrite->site->arena;
    int last = rewrite->plan->count - 1, side = rewrite->plan->side;
    const char *starts[2], *stops[2], *controls[2];
    for (int i = 0; i < 2; i++) {
        starts[i] = new_name(rewrite, slice(rewrite, rewrite->loops[last - 1 + i].index), "0");
        stops[i] = new_name(rewrite, slice(rewrite, rewrite->loops[last - 1 + i].index), "_end");
    }
    add_line(rewrite, 0, "%s", word(rewrite, "block"));
    indent(rewrite, true);
    /* The step past the last tile must fit too. */
    for (int i = 0; i < 2; i++)
        add_line(rewrite, 0, "%s(8) :: %s, %s", word(rewrite, "integer"), starts[i], stops[i]);
    for (int i = 0; i < 2; i++) {
        const struct do_loop *loop = &rewrite->loops[last - 1 + i];
        const char *upper = slice(rewrite, loop->upper);
        add_line(rewrite, 0, "%s %s = %s, %s, %d", word(rewrite, "do"), starts[i],
                 slice(rewrite, loop->lower), upper, side);
        indent(rewrite, true);
        controls[i] = rewrite->controls[last - 1 + i];
        /* The program may have a `min` of its own, and the sum must not overflow. */
        add_line(rewrite, 0, "%s = %s", stops[i], upper);
        add_line(rewrite, 0, "%s (%s - %s > %d) %s = %s + %d", word(rewrite, "if"), stops[i],
                 starts[i], side - 1, stops[i], starts[i], side - 1);
        rewrite->controls[last - 1 + i] =
            arena_format(arena, "%s = %s, %s", slice(rewrite, loop->index), starts[i], stops[i]);
    }
    add_part(rewrite, rewrite->loops[last].body, last + 1);
    for (int i = 0; i < 2; i++) {
        rewrite->controls[last - 1 + i] = controls[i];
        indent(rewrite, false);
        add_line(rewrite, 0, "%s", word(rewrite, "end do"));
    }
    indent(rewrite, false);
    add_line(rewrite, 0, "%s", word(rewrite, "end block"));
}

/* On the heap, since the loop may be of any length. */
static bool open_arrays(struct rewrite *rewrite)
{
    const struct nest_plan *plan = rewrite->plan;
    const struct do_loop *top = rewrite->loops;
    if (plan->count > 2 || top->has_step || plan->types.count != plan->expanded.count ||
        text_list_has(&plan->types, ""))
        return site_refuse(rewrite->site, "a variable lives across its inner loop");
    add_line(rewrite, 0, "%s", word(rewrite, "block"));
    indent(rewrite, true);
    for (int i = 0; i < plan->expanded.count; i++) {
        if (!fortran_uses(rewrite->fortran, top->lines, plan->expanded.items[i]).count)
            return site_refuse(rewrite->site, "a variable of a callee lives across its inner loop");
        if (fortran_has_other_name(rewrite->fortran, top->keyword, plan->expanded.items[i]))
            return site_refuse(rewrite->site,
                               "a variable that lives across its inner loop has a second name");
        list_push(rewrite->site->arena, rewrite->arrays,
                  new_name(rewrite, plan->expanded.items[i], "_of"));
        add_line(rewrite, 0, "%s, %s :: %s(:)", word(rewrite, plan->types.items[i]),
                 word(rewrite, "allocatable"), list_last(rewrite->arrays));
    }
    list_each (array, rewrite->arrays)
        add_line(rewrite, 0, "%s(%s(%s:%s))", word(rewrite, "allocate"), *array,
                 slice(rewrite, top->lower), slice(rewrite, top->upper));
    return true;
}

/* Between the loops, an inner counter has the value that its loop left. */
static bool uses_finished_counter(const struct rewrite *rewrite)
{
    const struct fortran *fortran = rewrite->fortran;
    for (int inner = 1; inner < rewrite->plan->count; inner++) {
        const struct do_loop *loop = &rewrite->loops[inner];
        g_autofree char *name = g_ascii_strdown(slice(rewrite, loop->index), -1);
        if (fortran_uses(fortran, rewrite->loops[0].lines, name).count >
                fortran_uses(fortran, loop->lines, name).count ||
            fortran_has_other_name(fortran, rewrite->loops[0].keyword, name))
            return true;
    }
    return false;
}

static bool write_anew(struct rewrite *rewrite, struct patch *patch)
{
    struct site *site = rewrite->site;
    const struct nest_plan *plan = rewrite->plan;
    int last = plan->count - 1;
    for (int i = 0; i <= last; i++)
        if (rewrite->loops[i].ends_in_action || !rewrite->loops[i].is_harmless ||
            (plan->side && i >= last - 1 && rewrite->loops[i].has_step))
            return site_refuse(
                site, "its loops end in a labelled statement, or their bounds cannot be repeated");
    if (fortran_has_word(rewrite->fortran, rewrite->loops[0].lines, "goto go block associate"))
        return site_refuse(site, "it has jumps or names of its own");
    if (uses_finished_counter(rewrite))
        return site_refuse(site, "a counter is used outside its loop");
    if (plan->expanded.count && !open_arrays(rewrite))
        return false;
    for (int i = 0; i < last; i++)
        add_part(rewrite, before(rewrite, i), i + 1);
    if (plan->side)
        add_tiled(rewrite);
    else
        add_part(rewrite, rewrite->loops[last].body, last + 1);
    for (int i = last - 1; i >= 0; i--)
        add_part(rewrite, after(rewrite, i), i + 1);
    if (plan->expanded.count) {
        indent(rewrite, false);
        add_line(rewrite, 0, "%s", word(rewrite, "end block"));
    }
    const char *lines = text_list_join(site->arena, &rewrite->lines, "");
    if (!fortran_lines_fit(site->text, lines))
        return site_refuse(site, "a line would be too long");
    patch_replace(site, patch, rewrite->loops[0].lines, lines);
    return true;
}

void rewrite_fortran_nest(struct site *site, const struct nest_plan *plan, struct patch *patch)
{
    struct rewrite rewrite = {
        .site = site, .plan = plan, .fortran = fortran_read(site->text), .extra = ""};
    if (!read_loops(&rewrite))
        return;
    const char *outer = text_indent(site->text, rewrite.loops[0].keyword),
               *inner = text_indent(site->text, rewrite.loops[1].keyword);
    rewrite.unit = strlen(inner) > strlen(outer) ? inner + strlen(outer) : "  ";
    rewrite.capitals = site->text->bytes[rewrite.loops[0].keyword] == 'D';
    bool is_swap = !plan->side && !plan->expanded.count && is_perfect(&rewrite);
    if (is_swap ? !swap_controls(&rewrite, patch) : !write_anew(&rewrite, patch))
        return;
    patch->licences |=
        evidence_read(site->text, version_loop_at(site->version, rewrite.loops[0].keyword))
            .licences;
    patch->claim = rewrite.loops[0].lines;
    patch->comment_at = text_offset(site->text, (struct place){.line = plan->places[0].line});
    patch_offer(site, patch);
}
