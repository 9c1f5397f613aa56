/* Heavy loops or calls that follow one another, have no parallelism of their own, and do not
   touch each other's data. A piece is a range of lines; the light code before a piece belongs to
   its section. */
#include "analysis/cost/entry.h"
#include "analysis/cost/work.h"
#include "analysis/ir/callers.h"
#include "analysis/legality/apart.h"
#include "analysis/legality/blockers.h"
#include "analysis/legality/directive.h"
#include "analysis/legality/lines.h"
#include "analysis/legality/thread_state.h"
#include "analysis/source/loop_text.h"
#include "analysis/symbolic/spelling.h"
#include "analysis/threads/threads.h"
#include "rules/check.h"
#include "rules/par/advice.h"
#include "rules/rule.h"

#include <math.h>
#include <stdlib.h>

enum { MOST_SECTIONS = 8, MOST_ACCESSES = 256 };
static const double LEAST_GAIN = 1.25;
struct piece {
    struct place place;
    int first_line, last_line; /* of its section */
    struct block *entry;
    double work;
    bool is_call, has_side_exit;
    bool serial; /* none of its loops is worth a directive, or has one */
};
typedef LIST(struct piece) piece_list;

/* The pieces that may run side by side so far, and on what terms. */
struct group {
    struct unit_check *check;
    struct loop *around;
    const line_entries *code; /* of `around` */
    piece_list pieces;
    obligation_list obligations;
    text_list private;
};

static bool in_section(const struct piece *piece, const struct value *value)
{
    int line = line_of(value);
    return line >= piece->first_line && line <= piece->last_line;
}

static line_entries code_of(const struct group *group, const struct piece *piece)
{
    return lines_between(group->code, piece->first_line, piece->last_line);
}

static bool holds_parallelism(struct unit_check *check, const struct loop *loop)
{
    const struct parallel_loop *parallel = parallel_of(check, loop->source);
    bool known;
    if (parallel &&
        (parallel->verdict == PARALLEL_ALREADY ||
         (parallel_is_legal(parallel) &&
          loop_entry_work(check, (struct loop *)loop, &known) >= (known ? TEAM_WORK : 0))))
        return true;
    list_each (child, loop->children)
        if (holds_parallelism(check, *child))
            return true;
    return false;
}

/* `lines` leads from a line to the position of its piece, plus one. */
static void add_work(struct unit_check *check, piece_list *pieces, struct map *lines,
                     struct piece piece, const struct loop *loop)
{
    piece.serial = !holds_parallelism(check, loop);
    void **position = map_at(check->arena, lines, piece.place.line);
    if (*position) {
        struct piece *same = &pieces->items[(uintptr_t)*position - 1];
        same->work += piece.work;
        same->serial &= piece.serial;
    } else {
        list_push(check->arena, *pieces, piece);
        *position = (void *)(uintptr_t)pieces->count;
    }
}

static int by_line(const void *a, const void *b)
{
    return ((const struct piece *)a)->place.line - ((const struct piece *)b)->place.line;
}

static struct piece call_piece(struct place place, struct block *entry, double work)
{
    return (struct piece){place, place.line, place.line, entry, work, .is_call = true};
}

/* Work from a guessed trip count is enough to try a piece, but not to recommend it. */
static piece_list heavy_pieces(struct unit_check *check, struct loop *around)
{
    struct unit *unit = check->unit;
    piece_list pieces = {0};
    struct map lines = {0};
    list_each (at, around->children) {
        struct loop *loop = *at;
        bool known;
        double work = loop->source ? loop_entry_work(check, loop, &known) : 0;
        if (work <= 0 || work < (known ? TEAM_WORK : ASSUMED_TRIPS))
            continue;
        const struct source_loop *source = loop->source;
        struct piece piece = {source->place,     source->place.line,
                              source->last_line, loop->header,
                              .work = work,      .has_side_exit = loop->exits.count != 1};
        if (loop->inlined && loop->header->inlined)
            piece = call_piece(loop->header->inlined->place, loop->header, work);
        add_work(check, &pieces, &lines, piece, loop);
    }
    for_each_value (value, around->blocks) {
        struct function *callee = value->op == OP_CALL ? value->function : NULL;
        if (!callee || value->block->loop != around || callee->system ||
            !body_prepare(unit, callee))
            continue;
        double work = loop_iteration_work(unit, callee->root);
        if (work >= TEAM_WORK)
            add_work(check, &pieces, &lines,
                     call_piece(value_outer_place(value), value->block, work), callee->root);
    }
    list_sort(pieces, by_line);
    return pieces;
}

/* Whether control enters the section only at its start, and leaves it only at its end. */
static bool is_straight(const struct group *group, const struct piece *piece)
{
    line_entries code = code_of(group, piece);
    list_each (entry, code) {
        const struct value *value = entry->value;
        bool decides = value->op == OP_BRANCH || value->op == OP_SWITCH;
        if (entry->opaque || value->block->construct ||
            (decides && !value->inlined && value->block->loop == group->around))
            return false;
    }
    return !piece->has_side_exit;
}

/* Whether `later` runs whenever `earlier` has. */
static bool follows(const struct group *group, const struct piece *earlier,
                    const struct piece *later)
{
    struct block *start = earlier->entry;
    while (start->inlined && start->dominator)
        start = start->dominator;
    return later->first_line <= later->place.line && block_dominates(start, later->entry) &&
           is_straight(group, later);
}

static bool section_assigns(const struct group *group, const struct piece *piece,
                            const struct variable *variable)
{
    line_entries code = code_of(group, piece);
    list_each (entry, code)
        if (entry->value->op == OP_ASSIGN && entry->value->variable == variable)
            return true;
    return false;
}

/* Whether `other` can do without what `piece` does to variables, given a private copy of those
   that both set before they read them. */
static bool variables_allow(struct group *group, const struct piece *piece,
                            const struct piece *other)
{
    struct unit *unit = group->check->unit;
    line_entries code = code_of(group, piece);
    list_each (entry, code) {
        const struct value *value = entry->value;
        bool leaves = false;
        list_each (user, value->users) {
            if (in_section(other, *user))
                return false;
            leaves |= !in_section(piece, *user);
        }
        const struct variable *variable = value->variable;
        if ((value->op != OP_ASSIGN && value->op != OP_PHI) || !variable || !variable->name ||
            variable->artificial)
            continue;
        bool both_set = section_assigns(group, other, variable);
        bool outside = variable->place.line < piece->first_line && !variable->is_parameter;
        if (both_set && (leaves || !outside))
            return false;
        if (both_set)
            text_list_add(unit->arena, &group->private, variable->name);
        else if ((outside || variable->is_parameter) && !value->inlined &&
                 lines_use_name(unit, other->place.file, other->first_line, other->last_line,
                                variable->name))
            return false;
    }
    return true;
}

static bool accesses_allow(struct group *group, struct nest *nest, struct access *a,
                           struct access *b)
{
    if (a->object == b->object)
        return accesses_meet_in_iteration(nest, a, b) == ANSWER_NO;
    if (!accesses_may_alias(nest, a, b))
        return true;
    /* Inlined calls are not followed, so they might contradict any assumption. */
    struct function *function = group->around->function;
    struct ruling ruling = objects_are_apart(group->check, a->object, b->object, false);
    if (ruling.standing > STANDING_OPEN || callers_inline(group->check, function))
        return false;
    if (ruling.standing == STANDING_OPEN)
        oblige_apart(nest, &group->obligations, a->writes ? a->object : b->object,
                     a->writes ? b->object : a->object);
    return true;
}

static bool memory_allows(struct group *group, const struct piece *earlier,
                          const struct piece *later)
{
    struct nest *nest = nest_of(group->check->unit, group->around);
    LIST(struct access *) sides[2] = {0};
    for (int side = 0; side < 2; side++) {
        line_entries code = code_of(group, side ? later : earlier);
        list_each (entry, code) {
            if (!entry->access)
                continue;
            if (access_thread_hazard(nest->unit, entry->access) ||
                sides[side].count == MOST_ACCESSES)
                return false;
            list_push(nest->arena, sides[side], entry->access);
        }
    }
    list_each (a, sides[0])
        list_each (b, sides[1])
            if (((*a)->writes || (*b)->writes) && !accesses_allow(group, nest, *a, *b))
                return false;
    return true;
}

static bool try_to_add(struct group *group, struct piece piece)
{
    const struct piece *last = &list_last(group->pieces);
    piece.first_line = last->last_line + 1;
    if (!piece.serial || group->pieces.count == MOST_SECTIONS || !follows(group, last, &piece))
        return false;
    struct group trial = *group;
    list_each (earlier, group->pieces)
        if (!variables_allow(&trial, earlier, &piece) ||
            !variables_allow(&trial, &piece, earlier) || !memory_allows(&trial, earlier, &piece))
            return false;
    list_push(group->check->arena, trial.pieces, piece);
    *group = trial;
    return true;
}

static void report(const struct group *group)
{
    struct unit_check *check = group->check;
    struct arena *arena = check->arena;
    double total = 0, most = 0, second = 0;
    list_each (piece, group->pieces) {
        total += piece->work;
        second = fmax(second, fmin(most, piece->work));
        most = fmax(most, piece->work);
    }
    const struct piece *first = &group->pieces.items[0];
    if (total < LEAST_GAIN * most ||
        block_runs_in_threads(check, group->around->function, first->entry))
        return;
    struct finding *finding = check_report(
        check, "par-sections", first->place, group->around->function,
        "%d long pieces of work run one after another, but none needs another's results",
        group->pieces.count);
    finding->first_line = first->first_line;
    finding->last_line = list_last(group->pieces).last_line;
    finding->work = total * block_frequency(check->unit, group->around->header);
    finding->speedup = total / most;
    finding->scales = true;
    finding->worthwhile = second >= WORTHWHILE_WORK;
    finding->obligations = group->obligations;
    finding->clashes = thread_state_clashes(check, group->around);
    list_each (piece, group->pieces)
        finding_note(arena, finding, piece->place, "this %s is one section: lines %d to %d",
                     piece->is_call ? "call" : "loop", piece->first_line, piece->last_line);
    advice_note_folding(check, finding, group->around);
    const char *clauses =
        group->private.count
            ? arena_format(arena, "private(%s)", text_list_join(arena, &group->private, ", "))
            : "";
    const char *directive = directive_text(check->unit, "parallel sections", clauses);
    finding_note(arena, finding, first->place, "enclose them in '%s', each under its own '%s'",
                 directive, directive_text(check->unit, "section", ""));
}

static void check_sequence(struct unit_check *check, struct loop *around)
{
    piece_list pieces = heavy_pieces(check, around);
    line_entries code = {0};
    for (int next = 0; next + 1 < pieces.count;) {
        struct group group = {.check = check, .around = around, .code = &code};
        struct piece first = pieces.items[next++];
        if (!first.serial || !pieces.items[next].serial)
            continue;
        if (!code.count)
            code = lines_index(nest_of(check->unit, around));
        if (!is_straight(&group, &first))
            continue;
        list_push(check->arena, group.pieces, first);
        while (next < pieces.count && try_to_add(&group, pieces.items[next]))
            next++;
        report(&group);
    }
    list_each (child, around->children) {
        const struct parallel_loop *parallel = parallel_of(check, (*child)->source);
        if (!(*child)->inlined && parallel && !parallel_is_legal(parallel))
            check_sequence(check, *child);
    }
}

static void check_functions(struct unit_check *check)
{
    list_each (function, check->functions)
        if ((*function)->root && !(*function)->irregular)
            check_sequence(check, (*function)->root);
}

const struct rule rule_par_sections = {
    .id = "par-sections",
    .summary = "independent loops or calls run one after another",
    .check_unit = check_functions,
};
