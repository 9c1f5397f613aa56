/* A copy that the source does not show: gfortran's temporary arrays and repacked arguments, and
   the containers and records that C++ and C copy by value. */
#include "analysis/cost/work.h"
#include "analysis/ir/callers.h"
#include "analysis/library/library.h"
#include "analysis/profile/calls.h"
#include "analysis/symbolic/spelling.h"
#include "rules/mem/copies.h"
#include "rules/rule.h"
#include "rules/statement.h"

#include <string.h>

enum { HEAP_WORK = 100, LARGE_RECORD = 512, BYTES_PER_OPERATION = 16, DEEPEST_HOLDER = 3 };

/* Of the statement's own time: where all of it goes, and where the arithmetic stays. */
static const double COPY_SPEEDUP = 10, ARGUMENT_SPEEDUP = 4, EXPRESSION_SPEEDUP = 2;

/* What one Fortran statement does around its temporary. */
struct statement {
    const struct function *callee; /* a procedure of the user's */
    const char *intrinsic;         /* that the library computes into the temporary */
    bool computes;                 /* it is filled with more than copies */
    bool grows, joins_strings, transfers;
    double work;
};

static const char *intrinsic_of(const struct function *function)
{
    static const char *const names[] = {"cshift", "eoshift", "spread", "reshape",
                                        "unpack", "pack",    "matmul"};
    static const char prefix[] = "_gfortran_";
    for (int i = 0; i < COUNT_OF(names) && strncmp(function->name, prefix, strlen(prefix)) == 0;
         i++)
        if (strncmp(function->name + strlen(prefix), names[i], strlen(names[i])) == 0)
            return names[i];
    return NULL;
}

static struct statement read_statement(struct unit *unit, const struct value *first,
                                       const struct lifetime *lifetime)
{
    struct statement statement = {.work = HEAP_WORK};
    const struct function *host = callers_host(first);
    for (int i = first->block->id; i <= lifetime->release->block->id; i++)
        list_each (slot, host->blocks.items[i]->values) {
            struct value *value = *slot;
            if (!places_equal(value_outer_place(value), first->place))
                continue;
            const struct function *callee = value->inlined         ? value->inlined->callee
                                            : value->op == OP_CALL ? value->function
                                                                   : NULL;
            const struct library_function *row = library_row(callee);
            if (callee && !row && !callee->system && !callee->is_noreturn)
                statement.callee = callee;
            if (!row)
                continue;
            statement.intrinsic = statement.intrinsic ? statement.intrinsic : intrinsic_of(callee);
            statement.grows |= library_is(callee, "realloc");
            statement.joins_strings |=
                strstr(callee->name, "string") || strstr(callee->name, "adjust");
            statement.transfers |= row->kind == LIBRARY_IO;
        }
    list_each (slot, lifetime->writes) {
        const struct value *write = *slot;
        if (write->op != OP_STORE || write->inlined)
            continue;
        statement.computes |= value_plain(write->operands[1])->op != OP_LOAD;
        if (write->block->loop != first->block->loop)
            statement.work +=
                loop_total_work(unit, write->block->loop) / block_frequency(unit, first->block);
    }
    return statement;
}

/* gfortran tests whether a section is contiguous, and copies it only if it is not. */
static bool may_be_skipped(const struct value *allocation, const struct lifetime *lifetime)
{
    return library_is(allocation->function, "_gfortran_internal_pack") ||
           !block_dominates(allocation->block, lifetime->release->block);
}

static struct finding *report_argument(struct unit_check *check, const struct value *allocation,
                                       const struct statement *statement, bool conditional)
{
    const char *callee = statement->callee->title;
    struct finding *finding = check_report_value(
        check, "mem-temporary", allocation, statement->work,
        statement->computes ? "an argument of '%s' is computed into a temporary array for each call"
        : conditional       ? "an argument of '%s' is copied for each call, unless it is contiguous"
                            : "an argument of '%s' is copied into a temporary array for each call",
        callee);
    finding->speedup = statement->computes ? ARGUMENT_SPEEDUP : COPY_SPEEDUP;
    finding_note(check->arena, finding, finding->place, "%s",
                 statement->computes
                     ? "pass the array itself, and let the callee apply the operation to the "
                       "elements that it uses"
                     : "give the dummy argument an assumed shape, such as 'x(:)', or order the "
                       "subscripts so that the section is contiguous");
    return finding;
}

static void check_fortran(struct unit_check *check, struct value *allocation, struct map *seen)
{
    struct lifetime lifetime = allocation_lifetime(check->arena, allocation);
    if (!is_fortran_temporary(check->unit, allocation, &lifetime))
        return;
    void **slot = map_at_text(check->arena, seen, place_key(check->arena, allocation->place));
    if (*slot)
        return;
    *slot = allocation;
    struct statement statement = read_statement(check->unit, allocation, &lifetime);
    if (statement.joins_strings || statement.transfers)
        return;
    bool conditional = may_be_skipped(allocation, &lifetime);
    struct finding *finding;
    if (statement.callee && !statement.intrinsic && !statement.grows) {
        finding = report_argument(check, allocation, &statement, conditional);
    } else {
        finding = check_report_value(
            check, "mem-temporary", allocation, statement.work, "%s a temporary array",
            statement.intrinsic ? arena_format(check->arena, "'%s' builds", statement.intrinsic)
            : statement.grows   ? "the array constructor grows"
                                : "this statement goes through");
        finding->speedup = EXPRESSION_SPEEDUP;
        finding_note(check->arena, finding, finding->place, "%s",
                     statement.grows ? "allocate the array once at its final size, and fill it"
                     : statement.intrinsic && strcmp(statement.intrinsic, "matmul") == 0
                         ? "assign the product to an array of your own that is allocated once"
                         : "write it as a loop that takes the elements where they are; if the two "
                           "sides overlap, choose its direction to suit");
    }
    finding->worthwhile = !conditional && statement_matters(check, allocation, statement.work);
}

/* A container's copy, in the variable that holds it. */
struct copy {
    const struct value *first;
    const struct variable *variable;
    const struct function *taker; /* that is given it, and is not inlined */
    bool changed;
};

static bool is_part_of(const struct copy *copy, const struct value *value)
{
    return value->block && places_equal(value_outer_place(value), value_outer_place(copy->first)) &&
           container_copier(value);
}

static const struct variable *destination_of(const struct copy *copy)
{
    if (!copy->first->inlined) {
        const struct value *base = pointer_of(copy->first->operands[0]).base;
        return base->op == OP_ADDRESS ? base->variable : NULL;
    }
    for_each_value (value, callers_host(copy->first)->blocks) {
        if ((value->op != OP_STORE && value->op != OP_ASSIGN) || !is_part_of(copy, value))
            continue;
        const struct value *base =
            value->op == OP_STORE ? pointer_of(value->operands[0]).base : value;
        if ((base->op == OP_ADDRESS || base->op == OP_ASSIGN) &&
            base->variable->type->kind == TYPE_RECORD &&
            !(base->variable->name && strncmp(base->variable->name, "__", 2) == 0) &&
            (base->op == OP_ADDRESS || base->type->kind == TYPE_POINTER))
            return base->variable;
    }
    return NULL;
}

static bool leads_into(const struct copy *copy, struct value *pointer, int depth)
{
    struct origins origins = origins_of(pointer);
    for (int i = 0; i < origins.count; i++) {
        struct value *base = origins.items[i];
        if (base->op == OP_ADDRESS ? base->variable == copy->variable
            : base->op == OP_LOAD
                ? depth < DEEPEST_HOLDER && leads_into(copy, base->operands[0], depth + 1)
                : base->op == OP_CALL && is_part_of(copy, base))
            return true;
    }
    return false;
}

static bool is_destruction(const struct value *value)
{
    const struct function *callee = value->inlined ? value->inlined->callee : value->function;
    return callee && *callee->name == '~';
}

static void find_changes(struct copy *copy)
{
    for_each_value (value, callers_host(copy->first)->blocks) {
        if (value->op < OP_STORE || value->op == OP_BRANCH || is_part_of(copy, value) ||
            is_destruction(value))
            continue;
        const struct library_function *row = library_row(value->function);
        const char *uses = value->op != OP_CALL ? NULL
                           : row                ? row->arguments
                           : value->function    ? value->function->argument_use
                                                : NULL;
        for (int i = 0; i < value->operand_count; i++) {
            if (value->operands[i]->type->kind != TYPE_POINTER ||
                (uses && i < (int)strlen(uses) && strchr("rR", uses[i])) ||
                !leads_into(copy, value->operands[i], 0))
                continue;
            copy->changed = true;
            if (value->op == OP_CALL && value->function && !value->function->system)
                copy->taker = value->function;
        }
    }
}

static bool is_short_lived(struct arena *arena, struct value *value)
{
    struct lifetime lifetime =
        value_takes_heap(value) ? allocation_lifetime(arena, value) : (struct lifetime){0};
    return lifetime.release && !lifetime.stored && !lifetime.returned;
}

static void check_container(struct unit_check *check, struct value *first, struct map *seen)
{
    struct arena *arena = check->arena;
    void **slot = map_at_text(arena, seen, place_key(arena, first->place));
    if (*slot)
        return;
    *slot = first;
    struct copy copy = {first, NULL, NULL, false};
    copy.variable = destination_of(&copy);
    if (copy.variable ? copy.variable->storage != STORAGE_LOCAL : !is_short_lived(arena, first))
        return;
    find_changes(&copy);
    bool is_named = copy.variable && copy.variable->name && !copy.variable->artificial;
    if (copy.changed && (is_named || !copy.taker))
        return;
    const char *kind = container_copier(first)->name;
    kind = strcmp(kind, "basic_string") == 0 ? "string" : kind;
    struct finding *finding =
        is_named ? check_report_value(check, "mem-temporary", first, HEAP_WORK,
                                      "'%s' copies a whole 'std::%s', and is only read",
                                      copy.variable->name, kind)
                 : check_report_value(check, "mem-temporary", first, HEAP_WORK,
                                      "a whole 'std::%s' is copied to pass it by value", kind);
    finding->speedup = COPY_SPEEDUP;
    finding_note(arena, finding, copy.taker ? copy.taker->place : finding->place, "%s",
                 is_named       ? "make it a const reference"
                 : copy.changed ? "if the callee only reads it, take it by const reference"
                                : "take it by const reference");
    list_push(arena, finding->premises, "the original does not change while the copy is in use");
    /* A short string is copied without the heap. */
    finding->worthwhile = !copy.changed && strcmp(kind, "string") != 0 &&
                          statement_matters(check, first, HEAP_WORK + ASSUMED_TRIPS);
}

static void check_record(struct unit_check *check, struct value *copy)
{
    const struct value *to = copy->operands[0];
    if (to->op != OP_ADDRESS || to->variable->name)
        return;
    for (int i = 0; i < copy->block->values.count; i++) {
        const struct value *call = copy->block->values.items[i];
        for (int j = 0; call->op == OP_CALL && call->id > copy->id && j < call->operand_count;
             j++) {
            if (call->operands[j]->op != OP_ADDRESS ||
                call->operands[j]->variable != to->variable || !call->function ||
                call->function->system)
                continue;
            double work = (double)copy->number / BYTES_PER_OPERATION;
            struct finding *finding = check_report_value(
                check, "mem-temporary", copy, work, "%lld bytes are copied to pass '%s' by value",
                (long long)copy->number, spell_memory(check->unit, copy->operands[1]));
            finding->speedup = ARGUMENT_SPEEDUP;
            finding_note(check->arena, finding, call->function->place, "let '%s' take a %s",
                         call->function->title,
                         check->unit->language == LANGUAGE_CXX ? "const reference"
                                                               : "pointer to const");
            finding->worthwhile = statement_matters(check, copy, work);
            return;
        }
    }
}

static void check_unit(struct unit_check *check)
{
    struct map seen = {0};
    bool is_fortran = check->unit->language == LANGUAGE_FORTRAN;
    for_each_own_value (value, check) {
        if (is_fortran && value->op == OP_CALL) {
            if ((value_takes_heap(value) ||
                 library_is(value->function, "_gfortran_internal_pack")) &&
                statement_may_repeat(check, value))
                check_fortran(check, value, &seen);
        } else if (value->op == OP_CALL && container_copier(value)) {
            if (statement_may_repeat(check, value))
                check_container(check, value, &seen);
        } else if (!is_fortran && value->op == OP_COPY && value->number >= LARGE_RECORD &&
                   value_heat(check, value).repeats) {
            check_record(check, value);
        }
    }
}

/* The statement's own time, without that of the procedure which it calls. */
static void weigh(struct claim *claim)
{
    list_each (hit, claim->hits) {
        struct run_sample *sample = hit->sample;
        const struct run_frame *frame = sample_frame(sample);
        bool is_foreign =
            sample->entry && sample->entry->module && !module_is_runtime(sample->entry->module);
        if (sample->state == STATE_RUNNING && !is_foreign &&
            frame_in_finding(claim->report, frame, claim->finding) &&
            (!frame_lacks_lines(frame) || sample_call(sample).frame))
            claim_as_promised(claim, sample);
    }
    claim_settle(claim);
}

static void check_run(struct report *report)
{
    report_calls(report, "mem-temporary", SPENT_ON_COPYING);
}

const struct rule rule_mem_temporary = {.id = "mem-temporary",
                                        .summary = "a statement makes a copy that it does not show",
                                        .check_unit = check_unit,
                                        .weigh = weigh,
                                        .check_run = check_run};
