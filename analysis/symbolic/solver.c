#include "analysis/symbolic/solver.h"

#include "analysis/ir/body.h"
#include "analysis/ir/budget.h"
#include "analysis/symbolic/elimination.h"
#include "base/map.h"

#include <isl/aff.h>
#include <isl/constraint.h>
#include <isl/ilp.h>
#include <isl/options.h>
#include <isl/set.h>
#include <isl/space.h>
#include <isl/val.h>
#include <stdlib.h>
#include <string.h>

enum {
    MOST_UNKNOWNS = 64,
    MOST_CASES = 128,
    MOST_CASES_TO_PROJECT = 12, /* with more, isl is slow, and the answer is no single condition */
    OPERATIONS_PER_QUESTION = 200000,
    ISL_WEIGHT = 8 /* an operation of isl costs as much as that many rows of elimination */
};

struct formula {
    enum { NOT_NEGATIVE, ZERO, BOTH, EITHER } kind;
    const struct poly *poly;
    const struct formula *left, *right;
};

struct solver {
    isl_ctx *context;
    struct map avoidances; /* by the shape of the question */
};

/* The unknowns of one question. Parameters come first. */
struct question {
    struct unit *unit;
    const struct function *function; /* whose budget pays; null if the unknowns do not tell */
    int rows;
    isl_ctx *context;
    struct term unknowns[MOST_UNKNOWNS];
    int count, parameter_count;
    bool too_large;
};

static const struct formula *make(struct arena *arena, struct formula formula)
{
    return memcpy(arena_new(arena, struct formula), &formula, sizeof formula);
}

static const struct formula *compare(struct arena *arena, int kind, const struct poly *poly)
{
    int64_t number;
    if (!poly || (poly_is_constant(poly, &number) && (kind == ZERO ? number == 0 : number >= 0)))
        return NULL;
    return make(arena, (struct formula){.kind = kind, .poly = poly});
}

const struct formula *formula_at_least(struct arena *arena, const struct poly *a,
                                       const struct poly *b)
{
    return compare(arena, NOT_NEGATIVE, poly_sub(arena, a, b));
}

const struct formula *formula_above(struct arena *arena, const struct poly *a, const struct poly *b)
{
    return formula_at_least(arena, a, poly_offset(arena, b, 1));
}

const struct formula *formula_equal(struct arena *arena, const struct poly *a, const struct poly *b)
{
    return compare(arena, ZERO, poly_sub(arena, a, b));
}

const struct formula *formula_and(struct arena *arena, const struct formula *a,
                                  const struct formula *b)
{
    return a && b ? make(arena, (struct formula){BOTH, NULL, a, b}) : a ? a : b;
}

const struct formula *formula_or(struct arena *arena, const struct formula *a,
                                 const struct formula *b)
{
    return a && b ? make(arena, (struct formula){EITHER, NULL, a, b}) : NULL;
}

static int find_unknown(const struct question *question, const struct term *term)
{
    for (int i = 0; i < question->count; i++)
        if (memcmp(question->unknowns[i].factors, term->factors, sizeof term->factors) == 0)
            return i;
    return -1;
}

static bool is_parameter(const struct term *term)
{
    for (int i = 0; i < term_degree(term); i++)
        if (term->factors[i]->varies || term->factors[i]->kind == SYMBOL_COUNTER)
            return false;
    return true;
}

static const struct function *function_of(const struct symbol *symbol)
{
    const struct loop *loop = symbol->loop;
    if (!loop && symbol->value && symbol->value->block)
        loop = symbol->value->block->loop;
    return loop ? loop->function : NULL;
}

static void add_unknowns(struct question *question, const struct poly *poly)
{
    for (const struct term *term = poly->terms; term < poly->terms + poly->count; term++) {
        if (!term->factors[0] || find_unknown(question, term) >= 0)
            continue;
        question->too_large |= question->count == MOST_UNKNOWNS;
        if (question->too_large)
            return;
        int at = is_parameter(term) ? question->parameter_count++ : question->count;
        question->unknowns[question->count++] = question->unknowns[at];
        question->unknowns[at] = *term;
        question->function =
            question->function ? question->function : function_of(term->factors[0]);
    }
}

static void add_formula(struct question *question, const struct formula *formula)
{
    if (formula && formula->poly) {
        question->rows++;
        add_unknowns(question, formula->poly);
    } else if (formula) {
        add_formula(question, formula->left);
        add_formula(question, formula->right);
    }
}

/* Pays for going through the question's coefficients that many times. */
static bool afford(const struct question *question, int64_t times)
{
    return budget_spend(question->unit, question->function, EXPENSE_SOLVING,
                        times * question->rows * (1 + question->count));
}

static int64_t price_of_operation(const struct question *question)
{
    return ISL_WEIGHT * (int64_t)(1 + question->count);
}

/* Lets isl do a third of what the function can pay for, so that one hard question leaves something
   for the others. False if that is nothing. */
static bool open_isl(const struct question *question)
{
    if (!afford(question, ISL_WEIGHT))
        return false;
    int64_t most = 1 + budget_left(question->unit, question->function, EXPENSE_SOLVING) /
                           (3 * price_of_operation(question));
    isl_ctx_set_max_operations(question->context,
                               most < OPERATIONS_PER_QUESTION ? most : OPERATIONS_PER_QUESTION);
    isl_ctx_reset_operations(question->context);
    isl_ctx_reset_error(question->context);
    return true;
}

/* isl does not tell its count, but an allocation fails once the count has reached the limit. */
static int64_t operations_done(isl_ctx *context)
{
    unsigned long low = 0, high = isl_ctx_get_max_operations(context) + 1;
    while (high - low > 1) {
        unsigned long middle = (low + high) / 2;
        isl_ctx_set_max_operations(context, middle);
        void *probe = isl_malloc_or_die(context, 1);
        *(probe ? &high : &low) = middle;
        free(probe);
    }
    return (int64_t)low;
}

/* Pays for what isl did. False if that was more than the function had. */
static bool close_isl(const struct question *question)
{
    int64_t cost = operations_done(question->context) * price_of_operation(question);
    int64_t left = budget_left(question->unit, question->function, EXPENSE_SOLVING);
    if (cost > left)
        budget_spend(question->unit, question->function, EXPENSE_SOLVING, left);
    return budget_spend(question->unit, question->function, EXPENSE_SOLVING, cost);
}

static bool begin(struct question *question, struct unit *unit, const struct formula *a,
                  const struct formula *b)
{
    if (!unit->solver) {
        unit->solver = arena_new(unit->arena, struct solver);
        unit->solver->context = isl_ctx_alloc();
        isl_options_set_on_error(unit->solver->context, ISL_ON_ERROR_CONTINUE);
    }
    question->context = unit->solver->context;
    question->unit = unit;
    question->function = NULL;
    question->count = question->parameter_count = question->rows = 0;
    question->too_large = false;
    add_formula(question, a);
    add_formula(question, b);
    return !question->too_large && afford(question, 1);
}

static isl_space *space_of(const struct question *question)
{
    return isl_space_set_alloc(question->context, 0, question->count);
}

/* The polynomial as a row: its constant, then a coefficient for each unknown. */
static isl_mat *add_row(const struct question *question, isl_mat *matrix, const struct poly *poly)
{
    int row = isl_mat_rows(matrix);
    matrix = isl_mat_add_zero_rows(matrix, 1);
    for (const struct term *term = poly->terms; term < poly->terms + poly->count; term++) {
        int column = term->factors[0] ? 1 + find_unknown(question, term) : 0;
        matrix = term->coefficient == (int)term->coefficient
                     ? isl_mat_set_element_si(matrix, row, column, (int)term->coefficient)
                     : isl_mat_set_element_val(
                           matrix, row, column,
                           isl_val_int_from_si(question->context, term->coefficient));
    }
    return matrix;
}

struct conjunction {
    isl_mat *equalities, *inequalities;
    isl_set *choices; /* the intersection of its disjunctions, or null */
    bool has_choices;
};

static isl_set *set_of(const struct question *question, const struct formula *formula);

static void conjoin(const struct question *question, struct conjunction *all,
                    const struct formula *formula)
{
    if (!formula)
        return;
    if (formula->kind == BOTH) {
        conjoin(question, all, formula->left);
        conjoin(question, all, formula->right);
    } else if (formula->kind == EITHER) {
        isl_set *either =
            isl_set_union(set_of(question, formula->left), set_of(question, formula->right));
        all->choices = all->has_choices ? isl_set_intersect(all->choices, either) : either;
        all->has_choices = true;
    } else if (formula->kind == ZERO) {
        all->equalities = add_row(question, all->equalities, formula->poly);
    } else {
        all->inequalities = add_row(question, all->inequalities, formula->poly);
    }
}

/* Null if isl ran out of operations. */
static isl_set *set_of(const struct question *question, const struct formula *formula)
{
    struct conjunction all = {
        .equalities = isl_mat_alloc(question->context, 0, 1 + question->count),
        .inequalities = isl_mat_alloc(question->context, 0, 1 + question->count)};
    conjoin(question, &all, formula);
    isl_set *set = isl_set_from_basic_set(isl_basic_set_from_constraint_matrices(
        space_of(question), all.equalities, all.inequalities, isl_dim_cst, isl_dim_set,
        isl_dim_param, isl_dim_div));
    return all.has_choices ? isl_set_intersect(set, all.choices) : set;
}

static enum answer has_points(isl_set *set)
{
    isl_bool empty = isl_set_is_empty(set);
    return empty == isl_bool_error ? ANSWER_UNKNOWN : empty ? ANSWER_NO : ANSWER_YES;
}

/* Formulas that a case must still meet. */
struct agenda {
    const struct formula *formula;
    const struct agenda *rest;
};

struct cases {
    const struct question *question;
    struct system chosen, scratch;
    int left;
};

static enum answer solve_chosen(struct cases *cases)
{
    memcpy(&cases->scratch, &cases->chosen,
           offsetof(struct system, rows) + cases->chosen.count * sizeof *cases->chosen.rows);
    return cases->left-- > 0 && afford(cases->question, 1) ? system_solve(&cases->scratch)
                                                           : ANSWER_UNKNOWN;
}

static enum answer try_cases(struct cases *cases, const struct agenda *agenda,
                             const struct agenda *choices);

/* If the first side fails, the cause is often what was chosen before, which settles both. */
static enum answer try_choice(struct cases *cases, const struct agenda *choices)
{
    const struct formula *choice = choices->formula;
    enum answer first = try_cases(cases, &(struct agenda){choice->left, NULL}, choices->rest);
    if (first == ANSWER_YES)
        return first;
    if (solve_chosen(cases) == ANSWER_NO)
        return ANSWER_NO;
    enum answer second =
        cases->left > 0 ? try_cases(cases, &(struct agenda){choice->right, NULL}, choices->rest)
                        : ANSWER_UNKNOWN;
    return second == ANSWER_NO ? first : second;
}

/* Tries the disjunctions case by case, without isl. They wait in `choices` until all else is
   chosen, and the last comes first, since that is the question and the others are its setting. */
static enum answer try_cases(struct cases *cases, const struct agenda *agenda,
                             const struct agenda *choices)
{
    if (!agenda)
        return choices ? try_choice(cases, choices) : solve_chosen(cases);
    const struct formula *formula = agenda->formula;
    const struct agenda right = {formula->right, agenda->rest};
    if (formula->kind == BOTH)
        return try_cases(cases, &(struct agenda){formula->left, &right}, choices);
    if (formula->kind == EITHER)
        return try_cases(cases, agenda->rest, &(struct agenda){formula, choices});
    struct system *chosen = &cases->chosen;
    if (chosen->count == SYSTEM_ROWS)
        return ANSWER_UNKNOWN;
    struct row *row = &chosen->rows[chosen->count++];
    *row = (struct row){.is_equation = formula->kind == ZERO};
    for (const struct term *term = formula->poly->terms;
         term < formula->poly->terms + formula->poly->count; term++)
        row->columns[term->factors[0] ? 1 + find_unknown(cases->question, term) : 0] =
            term->coefficient;
    enum answer answer = try_cases(cases, agenda->rest, choices);
    chosen->count--;
    return answer;
}

static enum answer try_without_isl(const struct question *question, const struct formula *formula)
{
    struct cases cases;
    cases.question = question;
    cases.left = MOST_CASES;
    cases.chosen.count = 0;
    cases.chosen.width = 1 + question->count;
    return cases.chosen.width <= SYSTEM_COLUMNS
               ? try_cases(&cases, &(struct agenda){formula, NULL}, NULL)
               : ANSWER_UNKNOWN;
}

enum answer solver_satisfiable(struct unit *unit, const struct formula *formula)
{
    struct question question;
    if (!formula || !begin(&question, unit, formula, NULL))
        return formula ? ANSWER_UNKNOWN : ANSWER_YES;
    enum answer answer = try_without_isl(&question, formula);
    if (answer != ANSWER_UNKNOWN || !open_isl(&question))
        return answer;
    isl_set *set = set_of(&question, formula);
    answer = has_points(set);
    isl_set_free(set);
    close_isl(&question);
    return answer;
}

static bool take_integer(isl_val *value, int64_t *number)
{
    bool fits = isl_val_is_int(value) == isl_bool_true && isl_val_n_abs_num_chunks(value, 4) <= 1;
    *number = fits ? isl_val_get_num_si(value) : 0;
    isl_val_free(value);
    return fits;
}

enum answer solver_minimum(struct unit *unit, const struct formula *formula,
                           const struct poly *poly, int64_t *least, bool *only)
{
    struct question question;
    if (!begin(&question, unit, formula, &(struct formula){.poly = poly}) || !open_isl(&question))
        return ANSWER_UNKNOWN;
    isl_set *set = set_of(&question, formula);
    enum answer answer = has_points(set);
    if (answer == ANSWER_YES) {
        isl_aff *goal = isl_aff_zero_on_domain(isl_local_space_from_space(space_of(&question)));
        for (const struct term *term = poly->terms; term < poly->terms + poly->count; term++) {
            isl_val *factor = isl_val_int_from_si(question.context, term->coefficient);
            goal = term->factors[0] ? isl_aff_set_coefficient_val(
                                          goal, isl_dim_in, find_unknown(&question, term), factor)
                                    : isl_aff_set_constant_val(goal, factor);
        }
        int64_t greatest;
        answer = take_integer(isl_set_min_val(set, goal), least) ? ANSWER_YES : ANSWER_UNKNOWN;
        *only = take_integer(isl_set_max_val(set, goal), &greatest) && greatest == *least;
        isl_aff_free(goal);
    }
    isl_set_free(set);
    close_isl(&question);
    return answer;
}

/* What solver_avoidable() found, in columns, so that it serves any question of the same shape. */
struct avoidance {
    enum answer answer;
    const int64_t *condition; /* a constant, then a coefficient for each parameter; or null */
};

/* The one inequality that the set consists of, or null. */
static const int64_t *sole_condition(struct arena *arena, const struct question *question,
                                     isl_set *set)
{
    if (isl_set_n_basic_set(set) != 1)
        return NULL;
    isl_basic_set_list *pieces = isl_set_get_basic_set_list(set);
    isl_basic_set *piece = isl_basic_set_list_get_at(pieces, 0);
    isl_mat *rows = isl_basic_set_inequalities_matrix(piece, isl_dim_cst, isl_dim_set,
                                                      isl_dim_param, isl_dim_div);
    bool is_sole = isl_basic_set_n_constraint(piece) == 1 && isl_mat_rows(rows) == 1 &&
                   isl_basic_set_dim(piece, isl_dim_div) == 0;
    int64_t *condition = arena_array(arena, int64_t, 1 + question->parameter_count);
    for (int column = 0; is_sole && column <= question->parameter_count; column++)
        is_sole = take_integer(isl_mat_get_element_val(rows, 0, column), &condition[column]);
    isl_mat_free(rows);
    isl_basic_set_free(piece);
    isl_basic_set_list_free(pieces);
    return is_sole ? condition : NULL;
}

static struct avoidance find_avoidance(struct arena *arena, const struct question *question,
                                       const struct formula *context, const struct formula *trouble)
{
    int first = question->parameter_count, others = question->count - first;
    isl_set *runs = set_of(question, context);
    isl_set *fails = isl_set_intersect(isl_set_copy(runs), set_of(question, trouble));
    runs = isl_set_project_out(runs, isl_dim_set, first, others);
    isl_set *safe = isl_set_subtract(isl_set_copy(runs),
                                     isl_set_project_out(fails, isl_dim_set, first, others));
    struct avoidance found = {has_points(safe), NULL};
    if (found.answer == ANSWER_YES) {
        safe = isl_set_coalesce(isl_set_gist(isl_set_coalesce(safe), isl_set_copy(runs)));
        found.condition = sole_condition(arena, question, safe);
    }
    isl_set_free(safe);
    isl_set_free(runs);
    return found;
}

static double count_cases(const struct formula *formula)
{
    if (!formula || formula->poly)
        return 1;
    double left = count_cases(formula->left), right = count_cases(formula->right);
    return formula->kind == BOTH ? left * right : left + right;
}

typedef LIST(int64_t) shape;

/* Appends the formula with its unknowns by number. */
static void add_shape(struct arena *arena, shape *key, const struct question *question,
                      const struct formula *formula)
{
    list_push(arena, *key, formula ? (int)formula->kind : -1);
    if (formula && formula->poly) {
        const struct poly *poly = formula->poly;
        list_push(arena, *key, poly->count);
        for (const struct term *term = poly->terms; term < poly->terms + poly->count; term++) {
            list_push(arena, *key, find_unknown(question, term));
            list_push(arena, *key, term->coefficient);
        }
    } else if (formula) {
        add_shape(arena, key, question, formula->left);
        add_shape(arena, key, question, formula->right);
    }
}

/* This is the dearest question, and unrolled code, inlined copies and instantiations repeat it. */
enum answer solver_avoidable(struct unit *unit, const struct formula *context,
                             const struct formula *trouble, const struct poly **condition)
{
    struct question question;
    *condition = NULL;
    if (count_cases(context) > MOST_CASES_TO_PROJECT || !begin(&question, unit, context, trouble))
        return ANSWER_UNKNOWN;
    struct arena *arena = unit->arena, *scratch = arena_create();
    shape key = {0};
    list_push(scratch, key, question.parameter_count);
    add_shape(scratch, &key, &question, context);
    add_shape(scratch, &key, &question, trouble);
    struct avoidance **known = (struct avoidance **)map_at_bytes(
        arena, &unit->solver->avoidances, key.items, key.count * sizeof *key.items);
    arena_destroy(scratch);
    if (!*known) {
        if (!open_isl(&question))
            return ANSWER_UNKNOWN;
        struct avoidance found = find_avoidance(arena, &question, context, trouble);
        if (!close_isl(&question))
            return ANSWER_UNKNOWN;
        *known = arena_new(arena, struct avoidance);
        **known = found;
    }
    const int64_t *columns = (*known)->condition;
    *condition = columns ? poly_constant(arena, columns[0]) : NULL;
    for (int i = 0; columns && i < question.parameter_count; i++) {
        struct term term = question.unknowns[i];
        term.coefficient = columns[1 + i];
        *condition = poly_add(arena, *condition, poly_term(arena, &term));
    }
    return (*known)->answer;
}

bool solver_covers(struct unit *unit, const struct formula *cover, const struct poly *hidden,
                   const struct formula *formula)
{
    struct question question;
    if (!cover)
        return solver_satisfiable(unit, formula) == ANSWER_NO;
    if (!begin(&question, unit, formula, cover) || !open_isl(&question))
        return false;
    isl_set *covered = set_of(&question, cover), *all = set_of(&question, formula);
    for (int i = 0; i < question.count; i++)
        if (poly_has(hidden, question.unknowns[i].factors[0]))
            covered = isl_set_eliminate(covered, isl_dim_set, i, 1);
    bool covers = isl_set_is_subset(all, covered) == isl_bool_true;
    isl_set_free(all);
    isl_set_free(covered);
    close_isl(&question);
    return covers;
}
