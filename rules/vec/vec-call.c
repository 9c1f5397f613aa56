/* A call that GCC neither inlined nor has a vector version of. */
#include "rules/analysis/library.h"
#include "rules/vec/evidence.h"
#include "rules/vec/scalar_loop.h"

#include <string.h>

static bool is_errno_only(const struct scalar_loop *loop, const struct value *call)
{
    const struct library_function *known = library_find(call->function);
    return known && known->is_instruction && (!known->sets_errno || loop->flags->errno_math);
}

/* The function that a late call names, if the facts have it: called here, or inlined from here. */
static const struct function *callee_named(const struct scalar_loop *loop,
                                           const struct late_call *late, struct value **call)
{
    for_each_value (value, loop->loop->blocks) {
        bool same_line = value->place.line == late->place.line;
        if (value->op == OP_CALL && value->function && late->name &&
            (strcmp(value->function->name, late->name) == 0 ||
             (same_line && strstr(late->name, "sincos") && library_find(value->function)))) {
            *call = value;
            return value->function;
        }
        for (const struct inlining *through = value->inlined; through && late->name;
             through = through->inner)
            if (strcmp(through->callee->name, late->name) == 0)
                return through->callee;
    }
    return NULL;
}

static bool computes_from_values(const struct value *call)
{
    for (int i = 0; call && i < call->operand_count; i++)
        if (call->operands[i]->type->kind == TYPE_POINTER &&
            value_plain(call->operands[i])->op != OP_ADDRESS)
            return false;
    return call && call->operand_count && type_is_floating(call->type);
}

static void report(struct scalar_loop *loop, const char *name, const struct function *callee,
                   struct value *call, struct place place)
{
    const struct library_function *known = library_find(callee);
    bool is_math = known && known->kind == LIBRARY_MATH,
         has_body = callee && callee->blocks.count && !callee->system;
    bool is_curable =
        is_math ? type_is_floating(callee->result)
                : !known && (has_body ? !loop->nest->opaque.count && !loop->loop->children.count
                                      : computes_from_values(call));
    struct finding *finding = name ? add_blocker(loop, "vec-call", WEIGHT_CALL, is_curable,
                                                 "it calls '%s' for one element at a time", name)
                                   : add_blocker(loop, "vec-call", WEIGHT_CALL, REMEDY_NONE,
                                                 "it calls a function through a pointer");
    if (!name) {
        finding_note(
            loop->arena, finding, place,
            "choose the function outside the loop, and give each choice a loop of its own");
    } else if (is_math && is_curable) {
        bool fast = loop->flags->associative_math;
        finding_note(loop->arena, finding, place,
                     fast ? "the C library has no vector version of '%s' for these options"
                          : "glibc offers vector versions of functions like '%s' only under "
                            "-ffast-math; their last digits may differ",
                     name);
        if (!fast)
            detail_add(loop->arena, &finding->details, "flag", "-ffast-math");
    } else if (known) {
        finding_note(loop->arena, finding, place,
                     "'%s' has no vector version: only moving the call out of this loop helps",
                     name);
    } else if (has_body) {
        finding_note(loop->arena, finding, place,
                     "GCC did not inline '%s': make it %s, or mark it '%s declare simd'", name,
                     loop->unit->language == LANGUAGE_FORTRAN ? "an internal procedure"
                                                              : "'static inline'",
                     loop->unit->language == LANGUAGE_FORTRAN ? "!$omp" : "#pragma omp");
    } else {
        finding_note(loop->arena, finding, place,
                     "the body of '%s' is not in this file: make it visible here, build with "
                     "-flto, or mark it '%s declare simd'",
                     name, loop->unit->language == LANGUAGE_FORTRAN ? "!$omp" : "#pragma omp");
    }
}

static void check(struct scalar_loop *loop)
{
    if (!gcc_shows(loop, HAS_CALLS))
        return;
    if (!loop->copy) {
        for_each_value (value, loop->loop->blocks) {
            if (value->op == OP_CALL && !is_errno_only(loop, value)) {
                report(loop, value->function ? value->function->title : NULL, value->function,
                       value, value->place);
                return;
            }
        }
        return;
    }
    list_each (late, loop->copy->calls) {
        struct value *call = NULL;
        const struct function *callee = callee_named(loop, late, &call);
        if ((call && is_errno_only(loop, call)) || (callee && callee->has_simd_clone))
            continue;
        bool is_io = late->name && strncmp(late->name, "_gfortran_", 10) == 0 &&
                     library_find(callee) && library_find(callee)->kind == LIBRARY_IO;
        report(loop,
               is_io    ? "the input and output library"
               : callee ? callee->title
                        : late->name,
               callee, call, late->place);
        return;
    }
}

const struct rule rule_vec_call = {
    .id = "vec-call", .summary = "a call keeps a loop scalar", .check_scalar_loop = check};
