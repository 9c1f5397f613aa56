/* Copies that an offloaded region need not make: of data that could stay on the device while a host
   loop repeats the region, or in a direction that nothing uses. Each clause is held against the
   accesses of its whole function. */
#include "analysis/cost/work.h"
#include "analysis/library/library.h"
#include "analysis/profile/weigh.h"
#include "analysis/symbolic/range.h"
#include "analysis/symbolic/spelling.h"
#include "rules/check.h"
#include "rules/gpu/transfer_run.h"
#include "rules/rule.h"

#include <string.h>

static const char RULE[] = "gpu-transfer";

enum { SMALLEST_COPY = 4096, OPERATIONS_PER_BYTE = 4, ASSUMED_BYTES = 8 << 20 };

enum role_of_region { COMPUTES, HOLDS, UPDATES, ENTERS, NO_DEVICE };

static enum role_of_region role_of(const struct construct *construct)
{
    switch (construct->kind) {
    case CONSTRUCT_TARGET:
    case CONSTRUCT_ACC_PARALLEL:
    case CONSTRUCT_ACC_KERNELS:
    case CONSTRUCT_ACC_SERIAL:
        return COMPUTES;
    case CONSTRUCT_TARGET_DATA:
    case CONSTRUCT_ACC_DATA:
        return HOLDS;
    case CONSTRUCT_TARGET_UPDATE:
    case CONSTRUCT_ACC_UPDATE:
        return UPDATES;
    case CONSTRUCT_TARGET_ENTER_DATA:
    case CONSTRUCT_ACC_OTHER:
        return ENTERS;
    default:
        return NO_DEVICE;
    }
}

/* One item of a clause that moves data. */
struct copy {
    struct unit_check *check;
    struct nest *nest; /* of the whole function */
    struct construct *region;
    const struct clause *clause;
    struct value *address, *size;
    struct object *object;
    const char *name;
    bool goes_in, comes_back;
};

static bool is_inside(const struct value *value, const struct construct *region)
{
    const struct construct *around = value->block->construct;
    while (around && around != region)
        around = around->parent;
    return around;
}

static bool is_on_device(const struct value *value)
{
    const struct construct *around = value->block->construct;
    while (around && role_of(around) != COMPUTES)
        around = around->parent;
    return around;
}

static struct object *mapped_object(struct nest *nest, const struct construct *region,
                                    const struct clause *clause)
{
    if (clause->operand < 0 || clause->size_operand < 0 || !region->begin || !region->begin->block)
        return NULL;
    return nest_address(nest, region->begin->operands[clause->operand], region->begin->block)
        .object;
}

static bool maps(struct nest *nest, const struct construct *region, const struct object *object)
{
    list_each (clause, region->clauses)
        if (mapped_object(nest, region, clause) == object)
            return true;
    return false;
}

/* A map copies nothing if the data is there already, as a caller in this unit may see to. */
static bool may_be_present(const struct copy *copy)
{
    const struct function *own = copy->nest->loop->function;
    list_each (function, copy->check->functions)
        list_each (construct, (*function)->constructs) {
            enum role_of_region role = role_of(*construct);
            if (*function != own ? role == HOLDS || role == ENTERS
                : *construct == copy->region
                    ? false
                    : (role == ENTERS ||
                       (role == HOLDS && is_inside(copy->region->begin, *construct))) &&
                          (maps(copy->nest, *construct, copy->object) ||
                           copy->object->kind == OBJECT_UNKNOWN))
                return true;
        }
    return false;
}

struct use {
    bool device_reads, device_writes, host_reads, host_writes;
    bool unknown; /* a call, or another pointer, may reach it as well */
};

static bool is_harmless(const struct copy *copy, struct value *call)
{
    const struct library_function *library =
        call->op == OP_CALL ? library_find(call->function) : NULL;
    for (int i = 0; library && i < call->operand_count; i++)
        if (call->operands[i]->type->kind == TYPE_POINTER &&
            nest_address(copy->nest, call->operands[i], call->block).object == copy->object)
            return false;
    return library && library->kind == LIBRARY_IO;
}

/* Within the loop; or within the region, if the loop is null. What the region maps by another name
   is taken to be other data. */
static struct use use_of(const struct copy *copy, const struct loop *loop)
{
    struct nest *nest = copy->nest;
    const struct access any = {copy->region->begin, copy->address, .object = copy->object};
    struct use use = {0};
    list_each (call, nest->opaque)
        use.unknown |= (loop ? loop_defines(loop, *call) : is_inside(*call, copy->region)) &&
                       !is_harmless(copy, *call);
    list_each (entry, nest->accesses) {
        const struct access *access = *entry;
        if (!(loop ? loop_defines(loop, access->value) : is_inside(access->value, copy->region)))
            continue;
        bool on_device = is_on_device(access->value);
        if (access->object == copy->object)
            *(on_device ? (access->writes ? &use.device_writes : &use.device_reads)
                        : (access->writes ? &use.host_writes : &use.host_reads)) = true;
        else if (!maps(nest, copy->region, access->object))
            use.unknown |= (access->writes || access->object->kind >= OBJECT_POINTEE) &&
                           accesses_may_alias(nest, access, &any);
    }
    return use;
}

static struct finding *add_finding(const struct copy *copy, const char *message)
{
    struct unit_check *check = copy->check;
    struct block *block = copy->region->begin->block;
    struct finding *finding =
        check_report(check, RULE, copy->region->place, block->loop->function, "%s", message);
    int64_t bytes = ASSUMED_BYTES;
    value_is_constant(copy->size, &bytes);
    finding->work = block_frequency(check->unit, block) * (double)bytes * OPERATIONS_PER_BYTE;
    finding->speedup = 2;
    finding->worthwhile = true;
    return finding;
}

/* Whether every pass maps the same bytes. */
static bool is_steady(const struct copy *copy, struct loop *loop)
{
    struct nest *nest = nest_of(copy->check->unit, loop);
    return !poly_varies(nest_poly(nest, copy->address)) &&
           !poly_varies(nest_poly(nest, copy->size));
}

static bool is_needlessly_repeated(const struct copy *copy, struct loop *loop)
{
    if (!loop->parent || !loop->source || loop->source->construct || !is_steady(copy, loop))
        return false;
    struct use use = use_of(copy, loop);
    if (use.unknown)
        return false;
    if (role_of(copy->region) == UPDATES)
        return !use.host_writes && !use.device_writes;
    return !use.host_writes && !(use.host_reads && use.device_writes) && !may_be_present(copy);
}

static bool is_overwritten(const struct copy *copy)
{
    struct nest *nest = copy->nest;
    struct block *begin = copy->region->begin->block;
    const struct poly *size = poly_unclamped(nest, nest_poly(nest, copy->size));
    list_each (entry, nest->accesses) {
        const struct access *store = *entry;
        struct loop *outermost = store->value->block->loop;
        if (!store->writes || store->object != copy->object || outermost == begin->loop ||
            !is_inside(store->value, copy->region))
            continue;
        while (outermost->parent != begin->loop)
            outermost = outermost->parent;
        bool covers = outermost->source && outermost->source->construct &&
                      outermost->source->construct->place.line == copy->region->place.line &&
                      poly_equal(range_filled(nest, store, outermost), size);
        list_each (read, nest->accesses)
            covers &= (*read)->writes || (*read)->object != copy->object ||
                      !is_inside((*read)->value, copy->region) || range_reads_back(*read, store);
        if (covers)
            return true;
    }
    return false;
}

/* Null, or what is wrong with the clause's direction. */
static const char *misdirection(const struct copy *copy)
{
    struct arena *arena = copy->check->arena;
    bool openacc = construct_is_openacc(copy->region);
    struct use use = use_of(copy, NULL);
    if (role_of(copy->region) == UPDATES || use.unknown || use.host_writes || use.host_reads ||
        may_be_present(copy))
        return NULL;
    if (copy->comes_back && use.device_reads && !use.device_writes)
        return arena_format(arena,
                            "'%s' is copied back although the device never writes it: use '%s'",
                            copy->name, openacc ? "copyin" : "map(to:)");
    if (copy->goes_in && copy->comes_back && is_overwritten(copy))
        return arena_format(arena,
                            "'%s' is copied in although the device overwrites all of it: use '%s'",
                            copy->name, openacc ? "copyout" : "map(from:)");
    return NULL;
}

static bool describe(struct copy *copy)
{
    const struct clause *clause = copy->clause;
    copy->object = mapped_object(copy->nest, copy->region, clause);
    if (!copy->object)
        return false;
    copy->address = copy->region->begin->operands[clause->operand];
    copy->size = copy->region->begin->operands[clause->size_operand];
    copy->name = spell_object(copy->check->unit, copy->object);
    copy->goes_in = clause->goes_in;
    copy->comes_back = clause->comes_back;
    int64_t bytes;
    return (copy->goes_in || copy->comes_back) && strcmp(copy->name, "...") != 0 &&
           !(poly_is_constant(nest_poly(copy->nest, copy->size), &bytes) && bytes < SMALLEST_COPY);
}

static struct finding *report_repeats(const struct copy *copy, const text_list *names)
{
    struct arena *arena = copy->check->arena;
    const struct source_loop *loop = copy->region->begin->block->loop->source;
    struct finding *finding = add_finding(
        copy, arena_format(arena,
                           "'%s' %s copied in every pass of the loop at line %d, although "
                           "the host does not change %s",
                           text_list_join(arena, names, "', '"), names->count > 1 ? "are" : "is",
                           loop->place.line, names->count > 1 ? "them" : "it"));
    if (role_of(copy->region) == UPDATES) {
        finding_note(arena, finding, loop->place, "update once, above this loop");
        return finding;
    }
    finding_note(arena, finding, loop->place, "map once, in a '%s' region around this loop",
                 construct_is_openacc(copy->region) ? "acc data" : "target data");
    if (loop->function->external && strcmp(loop->function->name, "main") != 0)
        text_list_add(arena, &finding->premises, "no caller has mapped the data already");
    return finding;
}

static void check_region(struct unit_check *check, struct function *function,
                         struct construct *region)
{
    struct copy repeated = {0}, misdirected = {0};
    text_list names = {0}, problems = {0};
    list_each (clause, region->clauses) {
        struct copy copy = {check, nest_of(check->unit, function->root), region, .clause = clause};
        if (!describe(&copy))
            continue;
        if (is_needlessly_repeated(&copy, region->begin->block->loop)) {
            text_list_add(check->arena, &names, copy.name);
            repeated = copy;
        }
        const char *problem = misdirection(&copy);
        if (problem) {
            text_list_add(check->arena, &problems, problem);
            misdirected = copy;
        }
    }
    struct finding *finding = names.count ? report_repeats(&repeated, &names) : NULL;
    list_each (problem, problems)
        if (finding)
            finding_note(check->arena, finding, finding->place, "%s", *problem);
        else
            finding = add_finding(&misdirected, *problem);
}

static void check_regions(struct unit_check *check)
{
    list_each (function, check->functions)
        list_each (region, (*function)->constructs)
            if ((*function)->root && !(*function)->irregular && role_of(*region) < ENTERS)
                check_region(check, *function, *region);
}

const struct rule rule_gpu_transfer = {
    .id = "gpu-transfer",
    .summary = "copies or blocking calls keep a GPU waiting",
    .check_unit = check_regions,
    .check_run = transfers_check_run,
    .weigh = weigh_nothing,
};
