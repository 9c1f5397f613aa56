/* A call that GCC neither inlined nor has a vector version of. */
#include "analysis/ir/evidence.h"
#include "analysis/library/library.h"
#include "rules/vec/scalar_loop.h"

#include <string.h>

#define WIDER_TARGET "-march=x86-64-v3"
#define MVEC_PRICE "glibc then offers a vector version, whose last digits may differ"

/* The calls that flags replace. */
static const struct cure {
    const char *flag, *price;
    bool needs_instruction; /* which the first processors of x86-64 lack */
} cures[] = {
    [VECTOR_COMPLEX] = {"-fcx-fortran-rules", "an infinite result may then come out as a NaN",
                        false},
    [VECTOR_FUSED] = {NULL, NULL, true},
    [VECTOR_ROUNDING] = {NULL, NULL, true},
    [VECTOR_QUIET_ROUNDING] = {"-fno-trapping-math", "results do not change", true},
    [VECTOR_FAST_ROUNDING] = {"-ffast-math", "other results may then change too", true},
    [VECTOR_EXTREME] = {"-ffast-math",
                        "or write a conditional expression, which treats a NaN differently", false},
    [VECTOR_LIBMVEC] = {"-ffast-math", MVEC_PRICE, false},
    [VECTOR_NEWER_LIBMVEC] = {"-ffast-math", MVEC_PRICE, false},
    [VECTOR_SINE_COSINE] = {NULL, NULL, false},
};

/* A call as the user would know it. */
struct call {
    const char *name;              /* null if it is through a pointer */
    const struct function *callee; /* null if the facts do not have it */
    struct value *value;           /* null if the facts have it inlined, or not at all */
    struct place place;
};

/* GCC makes up calls of its own, which the facts do not have. */
static enum vector_form form_of(const struct call *call)
{
    return !call->name || (call->callee && !library_row(call->callee))
               ? VECTOR_NONE
               : library_vector_form(call->name);
}

static bool target_is_old(const struct scalar_loop *loop)
{
#ifdef __x86_64__
    return loop->flags->vector_bytes < 32;
#else
    return loop->flags->vector_bytes == 0;
#endif
}

static bool is_instruction(const struct scalar_loop *loop, enum vector_form form)
{
    return form == VECTOR_INSTRUCTION ||
           ((form == VECTOR_FUSED || form == VECTOR_ROUNDING) && !target_is_old(loop));
}

/* The flag of the cure, unless the function has it already. */
static const char *missing_flag(const struct scalar_loop *loop, enum vector_form form)
{
    bool given = form == VECTOR_QUIET_ROUNDING
                     ? !loop->flags->trapping_math
                     : form != VECTOR_COMPLEX && loop->flags->associative_math;
    return given ? NULL : cures[form].flag;
}

/* gfortran turns these intrinsics into functions of GCC's own. */
static const char *name_in_source(const struct scalar_loop *loop, const struct call *call)
{
    const struct library_function *row = library_row(call->callee);
    return loop->unit->language == LANGUAGE_FORTRAN && row && row->in_fortran ? row->in_fortran
                                                                              : call->name;
}

static bool is_errno_only(const struct scalar_loop *loop, const struct value *call)
{
    const struct library_function *known = library_find(call->function);
    return known && is_instruction(loop, library_vector_form(call->function->name)) &&
           (!(known->state & USE_SETS_ERRNO) || loop->flags->errno_math);
}

/* In a loop that seems rare, GCC keeps as calls what it would otherwise make instructions. */
static bool is_call_for_size(const struct scalar_loop *loop, const struct call *call)
{
    return loop->copy->seems_rare &&
           (is_instruction(loop, form_of(call)) ||
            (!loop->flags->trapping_math && form_of(call) == VECTOR_QUIET_ROUNDING));
}

/* What a library does inside goes by the name that the user called. */
static struct call call_from(struct value *value, const struct function *callee, struct place place)
{
    const struct library_function *known = library_find(callee);
    bool is_internal = known && known->kind != LIBRARY_MATH && known->kind != LIBRARY_IO;
    is_internal |= callee && callee->system && *callee->scope;
    for (const struct inlining *through = value->inlined; through && is_internal;
         through = through->inner)
        if (through->callee->system)
            return (struct call){through->callee->title, through->callee, NULL, place};
    return (struct call){callee ? callee->title : NULL, callee,
                         value->op == OP_CALL && value->function == callee ? value : NULL, place};
}

static struct call find_in_facts(const struct scalar_loop *loop, const struct late_call *late)
{
    for_each_value (value, loop->loop->blocks) {
        if (late->name && value->op == OP_CALL && value->function &&
            strcmp(value->function->name, late->name) == 0)
            return call_from(value, value->function, late->place);
        for (const struct inlining *through = value->inlined; through && late->name;
             through = through->inner)
            if (strcmp(through->callee->name, late->name) == 0)
                return call_from(value, through->callee, late->place);
    }
    return (struct call){.name = late->name, .place = late->place};
}

static bool computes_from_values(const struct value *call)
{
    for (int i = 0; call && i < call->operand_count; i++)
        if (call->operands[i]->type->kind == TYPE_POINTER &&
            value_plain(call->operands[i])->op != OP_ADDRESS)
            return false;
    return call && call->operand_count && type_is_floating(call->type);
}

/* GCC joins the sine and the cosine of one angle into a call that has no vector version. */
static bool report_sine_with_cosine(struct scalar_loop *loop, const struct call *call)
{
    if (form_of(call) != VECTOR_SINE_COSINE)
        return false;
    finding_note(loop->arena,
                 add_blocker(loop, "vec-call", WEIGHT_CALL, REMEDY_KNOWN,
                             "it takes a sine and a cosine in one call, for one element at a time"),
                 call->place,
                 "take them in two loops%s; glibc has a vector version of each, whose last digits "
                 "may differ",
                 loop->flags->associative_math ? "" : ", and compile with -ffast-math");
    return true;
}

static bool report_library_call(struct scalar_loop *loop, const struct call *call)
{
    const struct library_function *known = library_find(call->callee);
    if (call->callee && !call->callee->system && !known)
        return false;
    enum vector_form form = form_of(call);
    const char *name = name_in_source(loop, call), *flag = missing_flag(loop, form);
    bool needs_target = cures[form].needs_instruction && target_is_old(loop);
    if (flag || needs_target) {
        struct finding *finding =
            form == VECTOR_COMPLEX
                ? add_blocker(loop, "vec-call", WEIGHT_CALL, REMEDY_KNOWN,
                              "complex arithmetic calls the library to treat infinities and NaNs")
                : add_blocker(loop, "vec-call", WEIGHT_CALL, REMEDY_KNOWN,
                              "it calls '%s' for one element at a time", name);
        const char *flags = !needs_target ? flag
                            : flag        ? arena_format(loop->arena, "%s " WIDER_TARGET, flag)
                                          : WIDER_TARGET;
        finding_note(loop->arena, finding, call->place, "compile with %s; %s%s%s", flags,
                     flag ? cures[form].price : "", flag && needs_target ? ", and " : "",
                     needs_target ? "the program then needs a processor with AVX2" : "");
        detail_add(loop->arena, &finding->details, "flag", "%s", flags);
        return true;
    }
    struct finding *finding =
        known && known->kind == LIBRARY_IO
            ? add_blocker(loop, "vec-call", WEIGHT_CALL, REMEDY_NONE, "it does input or output")
            : add_blocker(loop, "vec-call", WEIGHT_CALL, REMEDY_NONE,
                          "it calls '%s' for one element at a time", name);
    finding_note(loop->arena, finding, call->place,
                 "there is no vector version of this; only moving it out of the loop helps");
    return true;
}

static void report(struct scalar_loop *loop, const struct call *call)
{
    if (!call->name) {
        finding_note(
            loop->arena,
            add_blocker(loop, "vec-call", WEIGHT_CALL, REMEDY_NONE,
                        "it calls a function through a pointer"),
            call->place,
            "choose the function outside the loop, and give each choice a loop of its own");
        return;
    }
    if (report_sine_with_cosine(loop, call) || report_library_call(loop, call))
        return;
    bool has_body = call->callee->blocks.count,
         is_fortran = loop->unit->language == LANGUAGE_FORTRAN;
    bool has_loops = call->callee->loops.count;
    bool is_curable = has_body
                          ? !loop->nest->opaque.count && !loop->loop->children.count && !has_loops
                          : computes_from_values(call->value);
    struct finding *finding = add_blocker(loop, "vec-call", WEIGHT_CALL, is_curable,
                                          "it calls '%s' for one element at a time", call->name);
    const char *sentinel = is_fortran ? "!$omp" : "#pragma omp";
    if (has_loops)
        finding_note(loop->arena, finding, call->place,
                     "'%s' has loops of its own: those are the ones to vectorize", call->name);
    else if (has_body)
        finding_note(loop->arena, finding, call->place,
                     "GCC did not inline '%s': make it %s, or mark it '%s declare simd'",
                     call->name, is_fortran ? "an internal procedure" : "'static inline'",
                     sentinel);
    else
        finding_note(loop->arena, finding, call->place,
                     "the body of '%s' is not in this file: make it visible here, build with "
                     "-flto, or mark it '%s declare simd'",
                     call->name, sentinel);
}

static void check(struct scalar_loop *loop)
{
    if (!gcc_shows(loop, HAS_CALLS))
        return;
    if (!loop->copy) {
        for_each_value (value, loop->loop->blocks) {
            if (value->op == OP_CALL && !is_errno_only(loop, value)) {
                struct call call = call_from(value, value->function, value->place);
                report(loop, &call);
                return;
            }
        }
        return;
    }
    list_each (late, loop->copy->calls) {
        struct call call = find_in_facts(loop, late);
        /* Nobody expects vectors of a loop that frees its blocks: see mem-alloc. */
        if (call.value && !call.value->inlined && library_is(call.callee, "free"))
            return;
        if (!(call.value && is_errno_only(loop, call.value)) && !is_call_for_size(loop, &call) &&
            !(call.callee && call.callee->has_simd_clone)) {
            report(loop, &call);
            return;
        }
    }
}

const struct rule rule_vec_call = {
    .id = "vec-call", .summary = "a call keeps a loop scalar", .check_scalar_loop = check};
