/* A loop that makes a system call for each small item. */
#include "analysis/cost/chance.h"
#include "analysis/cost/work.h"
#include "analysis/library/library.h"
#include "analysis/profile/calls.h"
#include "analysis/symbolic/origin.h"
#include "rules/rule.h"
#include "rules/statement.h"

#include <string.h>

enum { SYSTEM_CALL_WORK = 3000, SMALL_BYTES = 256, BUFFERED_SPEEDUP = 8, LONGEST_CHAIN = 32 };

/* The name under which the user asked for a flush, or null. */
static const char *flush_name(const struct value *call)
{
    const struct function *callee = call->function;
    for (int i = 0; i < call->operand_count; i++) {
        const struct value *operand = value_unconverted(call->operands[i]);
        if (operand->op == OP_FUNCTION && function_is(callee, "std::basic_ostream", "operator<<"))
            callee = operand->function;
    }
    return function_is(callee, "std", "endl")    ? "std::endl"
           : function_is(callee, "std", "flush") ? "std::flush"
           : function_is(callee, "std::basic_ostream", "flush") ||
                   function_is(callee, "", "_gfortran_st_flush") ||
                   function_is(callee, "", "_gfortran_flush_i4")
               ? "flush"
           : library_is(callee, "fflush") ? "fflush"
                                          : NULL;
}

/* What goes to a standard stream is often meant to be seen at once. */
static bool may_be_watched(const struct unit *unit, const struct value *call)
{
    if (unit->language == LANGUAGE_FORTRAN || !call->operand_count)
        return true;
    struct value *stream = pointer_of(call->operands[0]).base;
    for (int i = 0; i < LONGEST_CHAIN && stream->operand_count &&
                    (stream->op == OP_CALL || stream->op == OP_PHI) && stream->type->is_reference;
         i++)
        stream = pointer_of(stream->operands[0]).base;
    if (stream->op == OP_LOAD)
        stream = pointer_of(stream->operands[0]).base;
    return stream->op == OP_ADDRESS ? stream->variable->storage == STORAGE_GLOBAL
                                    : stream->op != OP_CALL;
}

static void check_call(struct unit_check *check, struct value *call)
{
    const char *flush = flush_name(call);
    bool reads = library_is(call->function, "read");
    int64_t bytes = 0;
    if (!flush && !((reads || library_is(call->function, "write")) && call->operand_count == 3 &&
                    value_is_constant(call->operands[2], &bytes) && bytes <= SMALL_BYTES))
        return;
    struct loop *loop = call->block->loop;
    if (!block_heat(check, call->block).repeats ||
        block_chance(check, call->block, loop) < CHANCE_OFTEN)
        return;
    struct finding *finding =
        flush ? check_report_value(check, "io-small", call, SYSTEM_CALL_WORK,
                                   "'%s' makes a system call for each item", flush)
              : check_report_value(check, "io-small", call, SYSTEM_CALL_WORK,
                                   "'%s' makes a system call for %d %s", call->function->name,
                                   (int)bytes, bytes == 1 ? "byte" : "bytes");
    finding->speedup = BUFFERED_SPEEDUP;
    finding_note(check->arena, finding, call->place, "%s",
                 !flush ? reads ? "read large pieces into a buffer, as 'fread' does"
                                : "gather the items in a buffer, as 'fwrite' does"
                 : strcmp(flush, "std::endl") == 0 ? "write '\\n' instead, and let the buffer fill"
                                                   : "flush once, after the loop");
    list_push(check->arena, finding->premises, "nothing waits for each single item");
    detail_add(check->arena, &finding->details, "callee", "%s",
               flush ? flush : call->function->name);
    finding->worthwhile =
        statement_matters(check, call, SYSTEM_CALL_WORK) &&
        (flush ? !may_be_watched(check->unit, call) : block_heat(check, call->block).known > 1);
}

static void check_unit(struct unit_check *check)
{
    for_each_own_value (call, check)
        if (call->op == OP_CALL && call->function)
            check_call(check, call);
}

static void weigh(struct claim *claim)
{
    const char *callee = detail_get(&claim->finding->details, "callee");
    list_each (hit, claim->hits) {
        struct sampled_call call = sample_call(hit->sample);
        if (call.frame && frame_in_finding(claim->report, call.frame, claim->finding) &&
            ((call.spending && call.spending->kind == SPENT_ON_FLUSHING) ||
             (callee && strcmp(call.callee, callee) == 0)))
            claim_as_promised(claim, hit->sample);
    }
    claim_settle(claim);
}

static void check_run(struct report *report)
{
    report_calls(report, "io-small", SPENT_ON_FLUSHING);
}

const struct rule rule_io_small = {.id = "io-small",
                                   .summary = "a system call for each small item",
                                   .check_unit = check_unit,
                                   .weigh = weigh,
                                   .check_run = check_run};
