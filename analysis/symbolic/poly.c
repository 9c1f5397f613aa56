#include "analysis/symbolic/poly.h"

#include <stdlib.h>
#include <string.h>

int term_degree(const struct term *term)
{
    int degree = 0;
    while (degree < POLY_MAX_DEGREE && term->factors[degree])
        degree++;
    return degree;
}

static int compare_factors(const struct term *a, const struct term *b)
{
    for (int i = 0; i < POLY_MAX_DEGREE; i++) {
        int left = a->factors[i] ? a->factors[i]->id : -1,
            right = b->factors[i] ? b->factors[i]->id : -1;
        if (left != right)
            return left - right;
    }
    return 0;
}

static struct poly *allocate(struct arena *arena, int count)
{
    return arena_alloc(arena, sizeof(struct poly) + count * sizeof(struct term));
}

const struct poly *poly_term(struct arena *arena, const struct term *term)
{
    struct poly *poly = allocate(arena, 1);
    poly->terms[0] = *term;
    poly->count = term->coefficient != 0;
    return poly;
}

const struct poly *poly_constant(struct arena *arena, int64_t number)
{
    return number == INT64_MIN ? NULL : poly_term(arena, &(struct term){number, {NULL}});
}

const struct poly *poly_symbol(struct arena *arena, struct symbol *symbol)
{
    return poly_term(arena, &(struct term){1, {symbol}});
}

/* a + factor * b */
static const struct poly *combine(struct arena *arena, const struct poly *a, const struct poly *b,
                                  int64_t factor)
{
    if (!a || !b)
        return NULL;
    if (!b->count)
        return a;
    struct poly *sum = allocate(arena, a->count + b->count);
    for (int i = 0, j = 0; i < a->count || j < b->count;) {
        int order = i == a->count   ? 1
                    : j == b->count ? -1
                                    : compare_factors(&a->terms[i], &b->terms[j]);
        struct term term = order <= 0 ? a->terms[i] : b->terms[j];
        int64_t left = order <= 0 ? a->terms[i++].coefficient : 0,
                right = order >= 0 ? b->terms[j++].coefficient : 0;
        if (__builtin_mul_overflow(right, factor, &right) ||
            __builtin_add_overflow(left, right, &term.coefficient) || term.coefficient == INT64_MIN)
            return NULL;
        if (term.coefficient)
            sum->terms[sum->count++] = term;
    }
    return sum->count <= POLY_MAX_TERMS ? sum : NULL;
}

static const struct poly zero;

const struct poly *poly_add(struct arena *arena, const struct poly *a, const struct poly *b)
{
    return combine(arena, a, b, 1);
}

const struct poly *poly_sub(struct arena *arena, const struct poly *a, const struct poly *b)
{
    return combine(arena, a, b, -1);
}

const struct poly *poly_scale(struct arena *arena, const struct poly *a, int64_t factor)
{
    return factor == 1 ? a : combine(arena, &zero, a, factor);
}

const struct poly *poly_offset(struct arena *arena, const struct poly *a, int64_t number)
{
    return number ? poly_add(arena, a, poly_constant(arena, number)) : a;
}

static bool multiply_terms(const struct term *a, const struct term *b, struct term *product)
{
    int left = term_degree(a), right = term_degree(b);
    *product = (struct term){0};
    if (left + right > POLY_MAX_DEGREE)
        return false;
    for (int i = 0, j = 0; i + j < left + right;) {
        int at = i + j;
        bool from_left = j == right || (i < left && a->factors[i]->id < b->factors[j]->id);
        product->factors[at] = from_left ? a->factors[i++] : b->factors[j++];
    }
    return !__builtin_mul_overflow(a->coefficient, b->coefficient, &product->coefficient);
}

const struct poly *poly_mul(struct arena *arena, const struct poly *a, const struct poly *b)
{
    int64_t number;
    if (poly_is_constant(b, &number))
        return poly_scale(arena, a, number);
    if (poly_is_constant(a, &number))
        return poly_scale(arena, b, number);
    if (!a || !b || a->count * b->count > 4 * POLY_MAX_TERMS)
        return NULL;
    const struct poly *product = &zero;
    for (int i = 0; i < a->count * b->count; i++) {
        struct term term;
        if (!multiply_terms(&a->terms[i / b->count], &b->terms[i % b->count], &term))
            return NULL;
        product = poly_add(arena, product, poly_term(arena, &term));
    }
    return product;
}

const struct poly *poly_divide_exactly(struct arena *arena, const struct poly *a, int64_t divisor)
{
    if (!a || !divisor || poly_content(a) % divisor != 0)
        return NULL;
    struct poly *quotient = allocate(arena, a->count);
    for (; quotient->count < a->count; quotient->count++) {
        quotient->terms[quotient->count] = a->terms[quotient->count];
        quotient->terms[quotient->count].coefficient /= divisor;
    }
    return quotient;
}

const struct poly *poly_lowest_terms(struct arena *arena, const struct poly *a)
{
    int64_t start = a ? poly_constant_term(a) : 0;
    const struct poly *rest = poly_offset(arena, a, -start);
    int64_t divisor = rest ? poly_content(rest) : 0;
    return divisor > 1 ? poly_offset(arena, poly_divide_exactly(arena, rest, divisor),
                                     start / divisor + (start % divisor > 0))
                       : a;
}

static int position_in(const struct term *term, const struct symbol *symbol)
{
    for (int i = 0; i < POLY_MAX_DEGREE; i++)
        if (term->factors[i] == symbol)
            return i;
    return -1;
}

const struct poly *poly_coefficient(struct arena *arena, const struct poly *a,
                                    const struct symbol *symbol)
{
    const struct poly *coefficient = a ? &zero : NULL;
    for (int i = 0; a && i < a->count; i++) {
        struct term term = a->terms[i];
        int at = position_in(&term, symbol);
        if (at < 0)
            continue;
        memmove(&term.factors[at], &term.factors[at + 1],
                (POLY_MAX_DEGREE - 1 - at) * sizeof symbol);
        term.factors[POLY_MAX_DEGREE - 1] = NULL;
        coefficient = poly_add(arena, coefficient, poly_term(arena, &term));
    }
    return coefficient;
}

const struct poly *poly_without(struct arena *arena, const struct poly *a,
                                const struct symbol *symbol)
{
    if (!poly_has(a, symbol))
        return a;
    struct poly *rest = allocate(arena, a->count);
    for (int i = 0; i < a->count; i++)
        if (position_in(&a->terms[i], symbol) < 0)
            rest->terms[rest->count++] = a->terms[i];
    return rest;
}

const struct poly *poly_varying_part(struct arena *arena, const struct poly *a)
{
    struct poly *part = a ? allocate(arena, a->count) : NULL;
    for (int i = 0; a && i < a->count; i++) {
        bool varies = false;
        for (int j = 0; j < term_degree(&a->terms[i]); j++)
            varies |= a->terms[i].factors[j]->varies;
        if (varies)
            part->terms[part->count++] = a->terms[i];
    }
    return part;
}

const struct poly *poly_substitute(struct arena *arena, const struct poly *a,
                                   const struct symbol *symbol, const struct poly *replacement)
{
    if (!poly_has(a, symbol))
        return a;
    const struct poly *coefficient =
        poly_substitute(arena, poly_coefficient(arena, a, symbol), symbol, replacement);
    return poly_add(arena, poly_without(arena, a, symbol),
                    poly_mul(arena, coefficient, replacement));
}

int64_t poly_constant_term(const struct poly *a)
{
    return a->count && !a->terms[0].factors[0] ? a->terms[0].coefficient : 0;
}

bool poly_is_constant(const struct poly *a, int64_t *number)
{
    if (!a || a->count > 1 || (a->count && a->terms[0].factors[0]))
        return false;
    if (number)
        *number = poly_constant_term(a);
    return true;
}

int64_t poly_content(const struct poly *a)
{
    int64_t divisor = 0;
    for (int i = 0; i < a->count; i++) {
        for (int64_t other = llabs(a->terms[i].coefficient); other;) {
            int64_t remainder = divisor % other;
            divisor = other;
            other = remainder;
        }
    }
    return divisor;
}

bool poly_equal(const struct poly *a, const struct poly *b)
{
    return a && b && a->count == b->count &&
           memcmp(a->terms, b->terms, a->count * sizeof *a->terms) == 0;
}

bool poly_has(const struct poly *a, const struct symbol *symbol)
{
    for (int i = 0; a && i < a->count; i++)
        if (position_in(&a->terms[i], symbol) >= 0)
            return true;
    return false;
}

bool poly_varies(const struct poly *a)
{
    if (a)
        for_each_symbol (symbol, a)
            if (symbol->varies)
                return true;
    return false;
}

struct symbol *poly_as_symbol(const struct poly *a)
{
    bool is_symbol =
        a && a->count == 1 && a->terms[0].coefficient == 1 && term_degree(a->terms) == 1;
    return is_symbol ? a->terms[0].factors[0] : NULL;
}
