#include "analysis/legality/form.h"

#include "analysis/library/library.h"
#include "analysis/source/loop_text.h"
#include "analysis/source/mentions.h"
#include "analysis/source/operands.h"
#include "analysis/source/statement.h"

#include <string.h>

/* Headers. */

static bool is_tested(struct nest *nest, const struct scalar *scalar)
{
    return scalar->kind == SCALAR_INDUCTION &&
           value_depends_on(nest, nest_bound(nest, nest->loop)->test, scalar->phi);
}

/* Whether the other side of the loop's test stays put, as OpenMP evaluates it only once. */
static bool limit_is_fixed(struct nest *nest, const struct scalar *counter)
{
    list_each (scalar, nest_scalars(nest)->list)
        if (scalar != counter && scalar->phi->variable && is_tested(nest, scalar))
            return false;
    return is_tested(nest, counter);
}

static int assignment_count(const struct loop *loop, const struct variable *variable)
{
    int count = 0;
    for_each_value (value, loop->blocks)
        count += value->op == OP_ASSIGN && value->variable == variable;
    return count;
}

static bool is_plain_integer(const struct type *type)
{
    return (type->kind == TYPE_SIGNED || type->kind == TYPE_UNSIGNED) && !type->is_enum &&
           type->size <= (int64_t)sizeof(int64_t);
}

static bool gives_real(struct unit *unit, const struct token *token)
{
    const struct library_function *row = token->kind == TOKEN_NAME && token_is(token + 1, "(")
                                             ? library_named("", token_text(unit->arena, token))
                                             : NULL;
    return (row && (row->traits & TRAIT_FLOATING)) || operand_is_real(unit, token);
}

static bool is_integer_text(struct unit *unit, struct span operand, const char *counter)
{
    struct span text = operand_expand(unit, operand);
    return span_is_empty(operand) ||
           (!span_is_empty(text) && !span_uses_name(text, counter) &&
            loop_text_binds_tightly(unit, text) && !operand_find(unit, text, gives_real));
}

static bool is_literal_one(struct span step)
{
    step.begin += !span_is_empty(step) && token_is(step.begin, "-");
    return span_is_empty(step) || (step.begin + 1 == step.end && token_is(step.begin, "1"));
}

/* The test and the step of a counted `for`. */
static bool has_plain_operands(struct nest *nest, const struct scalar *counter,
                               struct loop_header header)
{
    struct unit *unit = nest->unit;
    struct value *test = nest_bound(nest, nest->loop)->test;
    for (int i = 0; i < test->operand_count; i++)
        if (type_is_floating(test->operands[i]->type))
            return false;
    bool is_sum = !span_is_empty(header.step) && !token_is_any(header.step.begin - 1, "+= -=") &&
                  span_find(operand_expand(unit, header.step), "+ -");
    return is_integer_text(unit, header.limit, header.counter) &&
           is_integer_text(unit, header.step, header.counter) &&
           !span_uses_name(operand_expand(unit, header.start), header.counter) &&
           (!header.until_equal || is_literal_one(header.step)) &&
           (!is_sum || is_plain_integer(counter->phi->variable->type));
}

static bool is_canonical(struct nest *nest, const struct scalar *counter, struct loop_header header)
{
    if (header.syntax == SYNTAX_OTHER || !counter)
        return false;
    const struct variable *variable = counter->phi->variable;
    if (header.counter && (!variable->name || strcmp(variable->name, header.counter) != 0))
        return false;
    const struct type *type = variable->type;
    if (nest->unit->language == LANGUAGE_FORTRAN)
        return is_plain_integer(type);
    bool is_iterator =
        type->kind == TYPE_RECORD && type->name && strstr(type->name, "__normal_iterator");
    if (!is_iterator && !is_plain_integer(type) &&
        (type->kind != TYPE_POINTER || type->is_reference))
        return false;
    if (header.syntax == SYNTAX_RANGE)
        return !is_iterator || limit_is_fixed(nest, counter);
    int assignments = assignment_count(nest->loop, variable);
    return (assignments == 1 || (is_iterator && !assignments)) && !variable->is_binding &&
           limit_is_fixed(nest, counter) && has_plain_operands(nest, counter, header);
}

/* The words of a pragma are open to the preprocessor. */
static const char *macro_obstacle(struct unit *unit, const char *words)
{
    char *rest = arena_copy(unit->arena, words);
    for (const char *word; (word = strsep(&rest, " "));)
        if (operand_is_macro(unit, word))
            return arena_format(unit->arena, "rename the macro '%s'", word);
    return NULL;
}

static void ask(struct parallel_loop *loop, const char *obstacle)
{
    if (obstacle)
        parallel_needs_rewrite(loop, "%s", obstacle);
}

void form_check_counter(struct parallel_loop *loop, const struct scalar *counter)
{
    struct unit *unit = loop->unit;
    struct loop_header header = loop_text_header(unit, loop->source);
    if (!is_canonical(loop->nest, counter, header))
        ask(loop, unit->language == LANGUAGE_FORTRAN
                      ? "write it as a counted 'do' loop, with an integer counter"
                      : "write it out as 'for (i = start; i < end; i += step)', "
                        "with one counter and integer limits");
    else if (header.counter && (mentions_of(unit, loop->source->function, NULL, header.counter) &
                                MENTION_THREADPRIVATE))
        ask(loop, "count it with a local variable");
}

/* GCC refuses `simd` on a loop whose variable is an iterator of class type. */
bool form_suits_simd(struct nest *nest)
{
    struct loop_header header = loop_text_header(nest->unit, nest->loop->source);
    bool found = false;
    list_each (scalar, nest_scalars(nest)->list) {
        const struct variable *variable = scalar->phi->variable;
        if (scalar->kind != SCALAR_INDUCTION || !variable)
            continue;
        if (variable->type->kind == TYPE_RECORD)
            return false;
        found = found || is_canonical(nest, scalar, header);
    }
    return found && !macro_obstacle(nest->unit, "simd reduction linear");
}

/* Clauses. */

static bool is_called(const struct variable *variable, const char *name)
{
    return variable && variable->name && strcmp(variable->name, name) == 0;
}

/* Null for a member of `this` or of a common block, and for what a lambda captures. */
static const struct variable *variable_called(const struct loop *loop, const char *name)
{
    for_each_value (value, loop->blocks) {
        if (is_called(value->variable, name) && !value->inlined)
            return value->variable;
        for (int i = 0; i < value->operand_count; i++)
            for (const struct value *at = value->operands[i]; at && !loop_defines(loop, at);
                 at = at->operand_count && at->op != OP_PHI ? at->operands[0] : NULL)
                if (is_called(at->variable, name))
                    return at->variable;
    }
    return NULL;
}

static const char *hidden_intrinsic(struct unit *unit, const struct function *function,
                                    const struct scoped *scoped)
{
    const char *name = scoped->scope == SCOPE_REDUCTION               ? scoped->word
                       : scoped->word && strstr(scoped->word, "max(") ? "max"
                                                                      : NULL;
    return name && (mentions_of(unit, function, NULL, name) & MENTION_HIDES_INTRINSIC)
               ? arena_format(unit->arena, "rename '%s', which hides the intrinsic", name)
               : NULL;
}

/* Whether the class lacks a member that the clause calls. */
static bool resists_copying(const struct variable *variable, enum scope scope)
{
    bool first = scope == SCOPE_FIRSTPRIVATE || scope == SCOPE_FIRST_AND_LAST;
    bool last = scope == SCOPE_LASTPRIVATE || scope == SCOPE_FIRST_AND_LAST;
    return (first ? variable->lacks_copy : variable->lacks_default) ||
           (last && variable->lacks_assignment);
}

/* C++ has no reduction for an enumeration, nor a step. */
static bool computes_with_enum(const struct nest *nest, const struct scoped *scoped,
                               const struct variable *variable)
{
    if (nest->unit->language != LANGUAGE_CXX || !scoped->word)
        return false;
    list_each (access, nest->accesses)
        if ((*access)->object == scoped->object && (*access)->writes && (*access)->type &&
            (*access)->type->is_enum)
            return true;
    return variable && variable->type->is_enum;
}

bool form_sees_name(struct unit *unit, const struct source_loop *loop, const char *name,
                    const struct variable *variable)
{
    struct span text = loop_text_span(unit, loop);
    if (span_is_empty(text))
        return true;
    bool fortran = unit->language == LANGUAGE_FORTRAN;
    struct place declared = variable ? variable->place : (struct place){0};
    /* A Fortran variable without a declaration has the place of its first use. */
    const struct token *token =
        declared.file && !fortran && !strcmp(declared.file, loop->place.file)
            ? source_token(unit, declared)
            : NULL;
    if (token && token >= text.begin && token < text.end)
        return false;
    return (variable && variable->storage == STORAGE_LOCAL && !fortran) ||
           span_uses_name(text, name) || span_uses_name(operand_expand(unit, text), name);
}

static const char *mentioned_as(unsigned said)
{
    return said & MENTION_THREADPRIVATE        ? "is threadprivate"
           : said & MENTION_NAMELIST           ? "is in a namelist"
           : said & MENTION_POINTER            ? "is a pointer"
           : said & MENTION_ASSOCIATE          ? "is an associate name"
           : said & MENTION_STATEMENT_FUNCTION ? "is used by a statement function"
                                               : NULL;
}

/* Why a clause cannot take the name, as the rest of a sentence about it; or null. */
static const char *why_unnameable(struct nest *nest, const struct scoped *scoped, const char *name,
                                  const struct variable *variable)
{
    struct unit *unit = nest->unit;
    const struct source_loop *source = nest->loop->source;
    const char *reason = mentioned_as(
        mentions_of(unit, source->function, variable ? variable->place.file : NULL, name));
    if (reason)
        return reason;
    bool fortran = unit->language == LANGUAGE_FORTRAN;
    if (!form_sees_name(unit, source, name, variable))
        return "has no such name above the loop";
    /* Another file's module does not tell. */
    if (fortran)
        return variable && !variable->defined ? "may be in a namelist of its module" : NULL;
    if (computes_with_enum(nest, scoped, variable))
        return "is an enumeration";
    if (!variable)
        return source->function->is_lambda ? "is captured" : NULL;
    return variable->is_binding ? "is a structured binding" : NULL;
}

static const char *name_in(struct nest *nest, const struct scoped *scoped)
{
    return arena_copy_n(nest->arena, scoped->item, strcspn(scoped->item, "[(.-%"));
}

static const char *needs_local(struct unit *unit, const char *name, const char *reason)
{
    return arena_format(
        unit->arena, "'%s' %s: use a plain local variable in the loop, and name that in the clause",
        name, reason);
}

const char *form_item_obstacle(struct nest *nest, const struct scoped *scoped)
{
    struct unit *unit = nest->unit;
    const struct source_loop *source = nest->loop->source;
    const char *name = name_in(nest, scoped);
    struct loop_header header = loop_text_header(unit, source);
    /* The limits would be computed from a thread's own copy. */
    if (!(header.counter && strcmp(name, header.counter) == 0) &&
        (span_uses_name(header.whole, name) ||
         span_uses_name(operand_expand(unit, header.whole), name)))
        return arena_format(unit->arena, "take '%s' out of the loop's header", name);
    const struct variable *variable = variable_called(nest->loop, name);
    if (variable && resists_copying(variable, scoped->scope))
        return arena_format(
            unit->arena, "declare '%s' inside the loop, as its class lacks what the clause calls",
            name);
    const char *reason = why_unnameable(nest, scoped, name, variable);
    if (reason)
        return needs_local(unit, name, reason);
    return unit->language == LANGUAGE_FORTRAN ? hidden_intrinsic(unit, source->function, scoped)
                                              : NULL;
}

void form_check_clauses(struct parallel_loop *loop)
{
    list_each (scoped, loop->scoped)
        ask(loop, loop->rewrite ? NULL : form_item_obstacle(loop->nest, scoped));
    ask(loop, macro_obstacle(loop->unit, "parallel private firstprivate lastprivate conditional "
                                         "linear reduction schedule dynamic min max"));
}

/* Devices. */

const char *form_device_obstacle(const struct parallel_loop *loop, enum form form)
{
    struct unit *unit = loop->unit;
    struct loop_header header = loop_text_header(unit, loop->source);
    if (header.syntax != SYNTAX_COUNTED || !loop->counter ||
        loop->counter->type->kind == TYPE_RECORD)
        return "count the loop with a plain index";
    if (form == FORM_ACC_LOOP && header.until_equal)
        return "test the counter with '<' or '>', as OpenACC has no '!='";
    /* Only OpenMP takes a member of `this`. */
    list_each (scoped, loop->scoped)
        if (form == FORM_ACC_LOOP && unit->language == LANGUAGE_CXX &&
            !variable_called(loop->nest->loop, name_in(loop->nest, scoped)))
            return needs_local(unit, name_in(loop->nest, scoped), "is a member");
    const char *obstacle = placement_obstacle(unit, loop->source, form);
    return obstacle ? obstacle
                    : macro_obstacle(
                          unit, form == FORM_ACC_LOOP
                                    ? "loop data collapse copy copyin copyout"
                                    : "target teams distribute data collapse map to from tofrom");
}
