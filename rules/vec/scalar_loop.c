#include "rules/vec/scalar_loop.h"

#include "analysis/cost/prominence.h"
#include "analysis/cost/speedup.h"
#include "analysis/cost/work.h"
#include "analysis/ir/evidence.h"

#include <stdlib.h>
#include <string.h>

enum { FEWEST_USEFUL_TRIPS = 16, SMALLEST_VECTOR = 16, LARGEST_KERNEL = 400, MOST_GATHERS = 4 };

struct finding *add_blocker(struct scalar_loop *loop, const char *rule, enum weight weight,
                            enum remedy remedy, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    const char *cause = arena_vformat(loop->arena, format, arguments);
    va_end(arguments);
    bool is_scalar = !loop->vectorized && weight != WEIGHT_ORDERED_SUM;
    finding_list unlisted = {0};
    struct finding *finding = finding_add(
        loop->arena, &unlisted, rule, loop->source->place, loop->source->function->title,
        is_scalar ? arena_format(loop->arena, "loop stays scalar: %s", cause) : cause);
    finding->keeps_scalar = is_scalar;
    if (loop->needs && loop->unit->pending)
        detail_add(loop->arena, &finding->details, "needs", "%s",
                   remarks_write(loop->arena, loop->needs));
    if (loop->unit->pending && weight >= WEIGHT_ORDERED_SUM)
        detail_add(loop->arena, &finding->details,
                   weight == WEIGHT_ORDERED_SUM ? "even_if_vectorized" : "last_resort", "yes");
    list_push(loop->arena, loop->blockers, (struct blocker){finding, weight, remedy});
    return finding;
}

bool gcc_shows(struct scalar_loop *loop, remark_set remarks)
{
    if (loop->copy)
        return loop->remarks & remarks;
    loop->needs = remarks;
    /* With the vectorizer off, only what the facts themselves can vouch for counts. */
    return loop->unit->pending || (remarks & STOPPED_EARLY);
}

int loop_lanes(const struct scalar_loop *loop)
{
    int64_t widest = 1;
    list_each (access, loop->nest->accesses)
        if ((*access)->type && !access_is_fixed(*access) && (*access)->type->size > widest)
            widest = (*access)->type->size;
    for_each_value (value, loop->loop->blocks)
        if (value->type->kind == TYPE_REAL && value->type->size > widest)
            widest = value->type->size;
    int bytes =
        loop->flags->vector_bytes > SMALLEST_VECTOR ? loop->flags->vector_bytes : SMALLEST_VECTOR;
    return bytes / widest > 2 ? (int)(bytes / widest) : 2;
}

bool access_is_fixed(const struct access *access)
{
    return access->offset && !poly_varies(access->offset) && !access->object->base->varies;
}

/* A counter that is only compared with its bound, plus or minus a constant, cannot wrap unseen. */
static struct value *wrapping_part(struct scalar_loop *loop, struct value *value, int depth)
{
    if (depth > 12 || !loop_defines(loop->loop, value) || !op_is_pure(value->op))
        return NULL;
    int64_t step;
    const struct poly *growth = nest_step(loop->nest, nest_poly(loop->nest, value), loop->loop);
    if (!growth || (poly_is_constant(growth, &step) && step == 0))
        return NULL;
    if (type_is_narrow_unsigned(value->type) &&
        (value->op == OP_MUL || ((value->op == OP_ADD || value->op == OP_SUB) &&
                                 !value_is_constant(value->operands[1], NULL))))
        return value;
    struct value *found = NULL;
    for (int i = 0; !found && i < value->operand_count; i++)
        found = wrapping_part(loop, value->operands[i], depth + 1);
    return found;
}

struct value *wrapping_index(struct scalar_loop *loop, const struct access *access)
{
    return access->pointer && access->pointer->type->size > 4
               ? wrapping_part(loop, access->pointer, 0)
               : NULL;
}

bool scalar_is_narrow_counter(const struct scalar *scalar)
{
    if (scalar->kind != SCALAR_RUNNING || scalar->op != OP_ADD || !scalar->fixed_terms ||
        scalar->conditional || !type_is_integer(scalar->phi->type) || scalar->phi->type->size >= 4)
        return false;
    struct value *branch = block_terminator(scalar->phi->block);
    const struct value *test = branch ? value_plain(branch->operands[0]) : NULL;
    return test && op_is_comparison(test->op) &&
           (value_unconverted(test->operands[0]) == scalar->phi ||
            value_unconverted(test->operands[1]) == scalar->phi);
}

bool gcc_fears_overlap(struct scalar_loop *loop, const struct access *a, const struct access *b)
{
    struct object plain[] = {*a->object, *b->object};
    struct access accesses[] = {*a, *b};
    for (int i = 0; i < 2; i++) {
        plain[i].owned = false;
        accesses[i].type = accesses[i].value->op == OP_CALL ? NULL : accesses[i].value->type;
        accesses[i].object = accesses[i].object->owned ? &plain[i] : accesses[i].object;
    }
    return a->object != b->object && accesses_may_alias(loop->nest, &accesses[0], &accesses[1]);
}

static struct access *feared_store(struct scalar_loop *loop, const struct access *read)
{
    list_each (write, loop->nest->accesses)
        if ((*write)->writes && (*write)->value->op == OP_STORE &&
            gcc_fears_overlap(loop, *write, read))
            return *write;
    return NULL;
}

struct access *reloaded_input(struct scalar_loop *loop, struct value *value, struct access **store)
{
    list_each (slot, loop->nest->accesses) {
        struct access *read = *slot;
        if (read->value->op == OP_LOAD && access_is_fixed(read) &&
            !type_is_floating(read->value->type) &&
            !poly_varies(nest_poly(loop->nest, read->value)) &&
            (*store = feared_store(loop, read)) && value_depends_on(loop->nest, value, read->value))
            return read;
    }
    return NULL;
}

static int by_weight(const void *left, const void *right)
{
    const struct blocker *a = left, *b = right;
    return a->weight != b->weight ? (int)a->weight - (int)b->weight
                                  : strcmp(a->finding->rule, b->finding->rule);
}

/* Once an index is widened, GCC can test for the overlap at run time. */
static void drop_consequences(struct scalar_loop *loop)
{
    int kept = 0;
    list_each (blocker, loop->blockers)
        if (!loop->index_wraps || blocker->weight != WEIGHT_UNCHECKED || loop->unit->pending)
            loop->blockers.items[kept++] = *blocker;
    loop->blockers.count = kept;
}

static void find_blockers(struct scalar_loop *loop, const struct rule *const *rules)
{
    for (const struct rule *const *rule = rules; *rule; rule++) {
        loop->needs = 0;
        void (*stage)(struct scalar_loop *) =
            loop->vectorized ? (*rule)->check_vector_loop : (*rule)->check_scalar_loop;
        if (stage)
            stage(loop);
    }
    list_sort(loop->blockers, by_weight);
    drop_consequences(loop);
    while (loop->blockers.count > 1 && list_last(loop->blockers).weight >= WEIGHT_GATHER &&
           !loop->unit->pending)
        loop->blockers.count--;
}

static bool is_numeric(struct scalar_loop *loop)
{
    list_each (access, loop->nest->accesses)
        if ((*access)->type && !access_is_fixed(*access) && !(*access)->object->fresh &&
            type_is_floating((*access)->type))
            return true;
    list_each (scalar, nest_scalars(loop->nest)->list)
        if (scalar->kind == SCALAR_REDUCTION && type_is_floating(scalar->phi->type))
            return true;
    return false;
}

static bool feeds_arithmetic(const struct value *value)
{
    list_each (slot, value->users) {
        const struct value *user = *slot;
        bool passes = user->op == OP_ASSIGN || user->op == OP_CONVERT;
        if (passes
                ? feeds_arithmetic(user)
                : user->type->kind != TYPE_POINTER && ((user->op >= OP_ADD && user->op <= OP_SHR) ||
                                                       (user->op >= OP_NEG && user->op <= OP_ABS)))
            return true;
    }
    return false;
}

static bool does_floating_arithmetic(const struct loop *loop)
{
    for_each_value (value, loop->blocks) {
        bool operates = (value->op >= OP_ADD && value->op <= OP_OPAQUE) || value->op == OP_CALL;
        for (int i = 0; operates && i < value->operand_count; i++)
            if (type_is_floating(value->type) || type_is_floating(value->operands[i]->type))
                return true;
    }
    return false;
}

bool loop_computes(struct scalar_loop *loop)
{
    if (is_numeric(loop))
        return does_floating_arithmetic(loop->loop);
    list_each (slot, loop->nest->accesses) {
        const struct access *read = *slot;
        bool is_element = read->value->op == OP_LOAD && read->offset && poly_varies(read->offset) &&
                          !access_irregular_symbol(read);
        if (is_element && read->pointer->op != OP_FIELD && type_is_integer(read->value->type) &&
            feeds_arithmetic(read->value))
            return true;
    }
    return false;
}

static bool fits_vectors(const struct loop *loop)
{
    for_each_value (value, loop->blocks)
        if (type_is_wide_real(value->type))
            return false;
    return true;
}

/* Straight code over floating-point arrays, which its author may well expect to vectorize. */
static bool looks_vectorizable(struct scalar_loop *loop)
{
    bool reads_array = false;
    list_each (access, loop->nest->accesses)
        reads_array = reads_array ||
                      (!(*access)->writes && (*access)->type && type_is_floating((*access)->type) &&
                       !access_is_fixed(*access) && !(*access)->object->fresh);
    list_each (block, loop->loop->blocks)
        if (!loop_always_runs(loop->loop, *block))
            return false;
    return reads_array && !loop->nest->opaque.count && !loop->source->implicit;
}

/* A counted loop over arrays, long enough for vectors to pay. */
static bool is_kernel(struct scalar_loop *loop)
{
    bool walks = is_numeric(loop);
    list_each (access, loop->nest->accesses)
        walks |= (*access)->type && !access_is_fixed(*access) && !(*access)->object->fresh;
    return walks && fits_vectors(loop->loop) && nest_bound(loop->nest, loop->loop) &&
           loop_trips(loop->unit, loop->loop, NULL) >= FEWEST_USEFUL_TRIPS &&
           loop_iteration_work(loop->unit, loop->loop) <= LARGEST_KERNEL;
}

/* Only AVX-512 converts between 64-bit integers and floating point in vectors. */
static bool converts_wide_integer(struct scalar_loop *loop)
{
    for_each_value (value, loop->loop->blocks) {
        if (value->op != OP_CONVERT || loop->vectorized || loop->flags->vector_bytes >= 64)
            continue;
        struct value *from = value->operands[0];
        const struct value *integer = type_is_floating(value->type)  ? value_unconverted(from)
                                      : type_is_floating(from->type) ? value
                                                                     : NULL;
        if (integer && type_is_integer(integer->type) && integer->type->size == 8 &&
            poly_varies(nest_poly(loop->nest, from)))
            return true;
    }
    return false;
}

/* Whether something that no blocker names may keep it scalar all the same: an address that is not
   regular, many gathers, a possible dependence, a second call, or numbers too wide for vectors. */
static bool has_unnamed_obstacle(struct scalar_loop *loop)
{
    int gathers = 0;
    if (!fits_vectors(loop->loop) || converts_wide_integer(loop))
        return true;
    list_each (access, loop->nest->accesses)
        if (access_irregular_symbol(*access) &&
            ((*access)->writes || ++gathers > MOST_GATHERS ||
             !loop_always_runs(loop->loop, (*access)->value->block)))
            return true;
    list_each (call, loop->nest->opaque)
        if ((*call)->op != OP_CALL || !(*call)->function ||
            (loop->copy && loop->copy->calls.count > 1))
            return true;
    if (loop->vectorized || loop->nest->accesses.count > MOST_COMPARED_ACCESSES)
        return false;
    list_each (dependence, nest_dependences(loop->nest)->list)
        if (dependence->certainty == DEPENDENCE_POSSIBLE && dependence->kind == DEPENDENCE_FLOW &&
            !access_is_fixed(dependence->source))
            return true;
    return false;
}

/* A row of a sparse matrix, whose ends the loop around looks up. */
static bool is_ragged(struct scalar_loop *loop)
{
    const struct bound *bound =
        loop->loop->depth > 1 ? nest_bound(nest_of(loop->unit, loop->loop->parent), loop->loop)
                              : NULL;
    if (bound)
        for_each_symbol (symbol, bound->span)
            if (symbol->varies && symbol->kind == SYMBOL_VALUE)
                return true;
    return false;
}

static bool carries_real_variable(struct scalar_loop *loop)
{
    list_each (scalar, nest_scalars(loop->nest)->list)
        if (scalar->kind >= SCALAR_RUNNING && type_is_floating(scalar->phi->type))
            return true;
    return false;
}

/* Being told that a plain numerical loop cannot be helped saves a search, unless its author knows:
   a variable hands each result on, or the loop scatters a sparse row. */
static bool is_instructive(struct scalar_loop *loop, enum weight decisive)
{
    return looks_vectorizable(loop) &&
           (decisive == WEIGHT_RECURRENCE ? !carries_real_variable(loop)
                                          : decisive == WEIGHT_SCATTER && !is_ragged(loop));
}

static bool can_matter(struct scalar_loop *loop, bool reorders)
{
    return !loop->may_not_pay && is_kernel(loop) &&
           ((loop_computes(loop) && !loop_only_generates(loop->unit, loop->loop)) ||
            (reorders && is_numeric(loop))) &&
           !loop_is_overshadowed(loop->check, loop->loop);
}

static void note_other_blockers(struct scalar_loop *loop, struct finding *finding)
{
    text_list others = {0};
    list_each (other, loop->blockers)
        if (other->weight < WEIGHT_STRIDE && strcmp(other->finding->rule, finding->rule) != 0)
            text_list_add(loop->arena, &others, other->finding->rule);
    finding->partial = others.count > 0;
    if (others.count)
        finding_note(loop->arena, finding, finding->place,
                     "this is not the only obstacle: see also %s",
                     text_list_join(loop->arena, &others, " and "));
}

/* The cheapest cost model allows no run-time check, and before GCC 15 no leftover iterations. */
static bool needs_cost_model(struct scalar_loop *loop)
{
    const struct bound *bound = nest_bound(loop->nest, loop->loop);
    return loop->flags->cost_model == COST_VERY_CHEAP && !loop->source->construct && bound &&
           !poly_is_constant(bound->span, NULL) && !loop->advises_simd;
}

static void note_rarity(struct scalar_loop *loop, struct finding *finding)
{
    if (loop->copy && loop->copy->seems_rare && !loop->flags->for_size && !loop->advises_simd)
        finding_note(loop->arena, finding, finding->place,
                     "GCC guesses that this loop seldom runs, and will not vectorize it where it "
                     "is: move it into %s",
                     loop->unit->language == LANGUAGE_FORTRAN
                         ? "a procedure in another file"
                         : "a function with '__attribute__((hot, noinline))'");
}

/* A loop vectorizes only once every blocker is gone, so its findings share one promise. */
static void report_blockers(struct unit_check *check, struct scalar_loop *loop)
{
    enum weight decisive = loop->blockers.items[0].weight;
    bool reorders =
        decisive == WEIGHT_INTERCHANGE && loop->blockers.items[0].remedy == REMEDY_KNOWN;
    bool curable = true, matters = can_matter(loop, reorders);
    list_each (blocker, loop->blockers)
        if (blocker == loop->blockers.items || blocker->weight < WEIGHT_GATHER)
            curable &= blocker->remedy == REMEDY_KNOWN;
    curable = reorders || (curable && !has_unnamed_obstacle(loop));
    list_each (blocker, loop->blockers) {
        struct finding *finding = blocker->finding;
        finding->order = (int)(blocker - loop->blockers.items);
        finding->last_line = loop->source->last_line;
        finding->work = loop_total_work(loop->unit, loop->loop);
        finding->speedup = curable ? lanes_speedup(loop_lanes(loop)) : 1;
        finding->lanes = curable ? loop_lanes(loop) : 0;
        finding->worthwhile =
            matters && (curable || (!finding->order && is_instructive(loop, decisive)));
        finding->pending = loop->unit->pending;
        if (curable && !reorders && !finding->pending)
            note_other_blockers(loop, finding);
        if ((curable || decisive == WEIGHT_UNEXPLAINED) && !finding->order)
            note_rarity(loop, finding);
        if (curable && !finding->order && needs_cost_model(loop))
            finding_note(loop->arena, finding, finding->place,
                         "the cost model of -O%d may then still refuse it: add "
                         "-fvect-cost-model=dynamic, or use -O3",
                         loop->flags->level);
        list_push(check->arena, check->record->findings, finding);
    }
}

/* The copy to explain: a vectorized one if there is any, else one that the vectorizer refused,
   and only then one that it passed over as rare. */
static const struct loop_copy *telling_copy(const struct source_loop *source)
{
    const struct loop_copy *vectorized = NULL, *refused = NULL, *rare = NULL;
    list_each (slot, source->copies) {
        const struct loop_copy *copy = *slot, **first = copy->seems_rare ? &rare : &refused;
        if (copy->vectorized || copy->outer_vectorized)
            vectorized = copy;
        else if (copy->tried && copy->innermost && !*first)
            *first = copy;
    }
    return vectorized ? vectorized : refused ? refused : rare;
}

static bool held_by_flags(struct scalar_loop *loop)
{
    if (loop->vectorized ||
        (loop->blockers.count && loop->blockers.items[0].weight < WEIGHT_COST) || !is_kernel(loop))
        return false;
    return loop->copy
               ? loop->flags->cost_model != COST_DYNAMIC && (loop->remarks & HELD_BY_COST_MODEL)
               : !loop->flags->vectorize;
}

/* GCC sees only a call of its runtime there, and the loop is not one that vectors are for. */
static bool holds_directive(const struct source_loop *source)
{
    const struct loop *loop = source->loop;
    list_each (copy, source->copies)
        list_each (call, (*copy)->calls)
            if (call->name && strncmp(call->name, "GOMP_", strlen("GOMP_")) == 0 &&
                !source->construct)
                return true;
    list_each (block, loop->blocks)
        if ((*block)->construct != loop->header->construct &&
            !construct_find((*block)->construct, CONSTRUCT_SIMD))
            return true;
    return false;
}

static void survey_loop(struct unit_check *check, const struct rule *const *rules,
                        struct source_loop *source)
{
    const struct loop_copy *copy = telling_copy(source);
    const struct flags *flags = &source->function->flags;
    enum loop_fate fate = source->entry.fate;
    bool awaits = fate == FATE_PENDING || (fate == FATE_SCALAR && !flags->vectorize);
    if (copy ? copy->outer_vectorized || !copy->innermost : !awaits || source->loop->children.count)
        return;
    struct scalar_loop *loop = arena_new(check->arena, struct scalar_loop);
    *loop = (struct scalar_loop){.check = check,
                                 .unit = check->unit,
                                 .arena = check->arena,
                                 .source = source,
                                 .loop = source->loop,
                                 .nest = nest_of(check->unit, source->loop),
                                 .flags = flags,
                                 .copy = copy,
                                 .remarks =
                                     copy ? evidence_remarks(copy_evidence(check->arena, copy)) : 0,
                                 .vectorized = copy && copy->vectorized};
    find_blockers(loop, rules);
    if (held_by_flags(loop))
        list_push(check->arena, *check_held_loops(check),
                  (struct held_loop){source, loop_computes(loop), loop_lanes(loop)});
    else if (loop->blockers.count && (copy || flags->vectorize))
        report_blockers(check, loop);
}

void vec_survey(struct unit_check *check, const struct rule *const *rules)
{
    list_each (function, check->functions)
        list_each (source, (*function)->source_loops)
            if ((*source)->loop && (*source)->place.file && !(*function)->irregular &&
                !holds_directive(*source) && !loop_is_vectorized_by_hand((*source)->loop))
                survey_loop(check, rules, *source);
}
