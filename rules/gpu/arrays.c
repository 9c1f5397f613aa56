/* Each access is followed back to the name that it goes through. Its subscript is then its distance
   from that name, in slices: the elements of a vector, the rows of a C matrix, the columns of a
   Fortran one. */
#include "rules/gpu/arrays.h"

#include "analysis/legality/form.h"
#include "analysis/legality/naming.h"
#include "analysis/source/loop_text.h"
#include "analysis/source/mentions.h"
#include "analysis/symbolic/spelling.h"

#include <string.h>

/* The way from a name to an access. */
struct route {
    struct value *root;
    const char *name;
    struct value *selectors[2]; /* the members or elements nearest to the root, nearest first */
};

static bool is_users(const struct variable *variable)
{
    return variable && variable->name && !variable->artificial;
}

static bool obstruct(struct arrays *arrays, const struct access *access, const char *problem,
                     const char *remedy)
{
    struct unit *unit = arrays->ranging.nest->unit;
    if (!arrays->obstacle) {
        arrays->obstacle =
            arena_format(unit->arena, "'%s' %s", spell_access(unit, access), problem);
        arrays->remedy = remedy;
        arrays->place = value_outer_place(access->value);
    }
    return false;
}

/* The name that the pointer has above the loop, or null. */
static const char *name_above(const struct nest *nest, struct value *pointer)
{
    bool carried = pointer->op == OP_PHI && pointer->block == nest->loop->header;
    bool held = pointer->op == OP_ASSIGN || pointer->op == OP_PHI;
    if (pointer->op == OP_LOAD && pointer->operands[0]->op == OP_ADDRESS && !pointer->inlined)
        pointer = pointer->operands[0];
    else if (held && (pointer->inlined || (loop_defines(nest->loop, pointer) && !carried)))
        return NULL;
    else if (!held && pointer->op != OP_ADDRESS)
        return pointer->op == OP_CALL && !loop_defines(nest->loop, pointer) ? pointer->name : NULL;
    return is_users(pointer->variable) &&
                   (pointer->op == OP_ADDRESS || pointer->variable->type->kind == TYPE_POINTER)
               ? pointer->variable->name
               : NULL;
}

static struct route route_of(struct nest *nest, const struct access *access)
{
    struct route route = {.root = access->pointer};
    for (; !(route.name = name_above(nest, route.root)); route.root = route.root->operands[0]) {
        enum op op = route.root->op;
        if (op == OP_FIELD || op == OP_ELEMENT) {
            route.selectors[1] = route.selectors[0];
            route.selectors[0] = route.root;
        } else if (!pointer_previous(route.root)) {
            break;
        }
    }
    return route;
}

/* The declared array that the name is, or null if it is a pointer or a structure. */
static const struct type *declared_array(const struct nest *nest, const struct route *route)
{
    const struct value *nearest = route->selectors[0];
    if (route->root->op == OP_ADDRESS)
        return route->root->variable->type->kind == TYPE_ARRAY ? route->root->variable->type : NULL;
    bool is_array = nest->unit->language == LANGUAGE_FORTRAN || route->root->op == OP_CALL;
    return is_array && nearest && nearest->op == OP_ELEMENT ? nearest->array : NULL;
}

/* Null unless the divisor is one term, which divides every term. */
static const struct poly *divide(struct arena *arena, const struct poly *poly,
                                 const struct poly *divisor)
{
    if (!poly || !divisor || divisor->count != 1)
        return NULL;
    const struct poly *quotient = poly_divide_exactly(arena, poly, divisor->terms[0].coefficient);
    for_each_symbol (symbol, divisor)
        quotient = poly_coefficient(arena, quotient, symbol);
    return poly_equal(poly_mul(arena, quotient, divisor), poly) ? quotient : NULL;
}

static const struct poly *c_subscript(struct nest *nest, struct array *array,
                                      const struct access *access, const struct route *route)
{
    struct arena *arena = nest->arena;
    const struct block *block = access->value->block;
    struct value *within = route->selectors[0];
    if (array->type && within && within->op == OP_ELEMENT &&
        value_unconverted(within->operands[0]) == route->root)
        within = route->selectors[1];
    const struct type *element = (array->type ? array->type : route->root->type)->target;
    if (element && element->size)
        array->slice = poly_constant(arena, element->size);
    else if (element && element->kind == TYPE_ARRAY && within && within->operand_count == 4)
        array->slice = poly_mul(arena, nest_poly(nest, within->operands[2]),
                                nest_poly(nest, within->operands[3]));
    int64_t size;
    if (!element || !poly_is_constant(access->size, &size) ||
        (element->size && size > element->size))
        return NULL;
    const struct poly *start =
        nest_poly_at(nest, within ? within->operands[0] : access->pointer, block);
    return divide(arena, poly_sub(arena, start, nest_poly_at(nest, route->root, block)),
                  array->slice);
}

/* What gfortran adds to a flat index for the lower bounds, if that is not a constant. */
static struct value *bounds_offset(struct value *index)
{
    if (index->op == OP_ASSIGN)
        return index->variable->artificial && index->variable->name &&
                       strncmp(index->variable->name, "offset.", strlen("offset.")) == 0
                   ? index
                   : NULL;
    if (index->op != OP_ADD)
        return NULL;
    struct value *left = bounds_offset(index->operands[0]);
    return left ? left : bounds_offset(index->operands[1]);
}

static const struct poly *fortran_subscript(struct nest *nest, struct array *array,
                                            const struct access *access, const struct route *route)
{
    struct arena *arena = nest->arena;
    const struct shape *shape = array->type ? array->type->shape : NULL;
    const struct value *element = route->selectors[0];
    if (!shape || !element || element->op != OP_ELEMENT)
        return NULL;
    struct value *added = bounds_offset(element->operands[1]);
    const struct poly *offset =
        added ? nest_poly(nest, added) : poly_constant(arena, shape->offset);
    const struct poly *flat =
        poly_sub(arena, nest_poly_at(nest, element->operands[1], access->value->block), offset);
    array->slice = nest_poly(nest, element->operands[2]);
    if (shape->rank == 1)
        return flat;
    struct symbol *slowest = NULL;
    struct map strides = {0};
    for (int i = 0; flat && i < flat->count; i++)
        for (int k = 0; k < term_degree(&flat->terms[i]); k++) {
            struct symbol *symbol = flat->terms[i].factors[k];
            if (!symbol->is_stride)
                continue;
            *map_at(arena, &strides, (uintptr_t)symbol) = symbol;
            slowest = !slowest || symbol->value->id > slowest->value->id ? symbol : slowest;
        }
    if (!slowest || (int)strides.count != shape->rank - 1)
        return NULL;
    array->slice = poly_mul(arena, array->slice, poly_symbol(arena, slowest));
    return poly_coefficient(arena, flat, slowest);
}

/* Whether the test may be what keeps a subscript in bounds, as `i > 0` does for `a[i - 1]`. One on
   data, or such as `i != j`, is taken not to be. */
static bool may_guard(struct nest *nest, struct value *condition)
{
    struct test test = test_of(condition, true);
    struct value *value = test.value;
    if (value->op == OP_AND || value->op == OP_OR)
        return may_guard(nest, value->operands[0]) || may_guard(nest, value->operands[1]);
    if (test.op == OP_OPAQUE)
        return value->op != OP_LOAD || !poly_varies(nest_poly(nest, value));
    if (type_is_floating(value->operands[0]->type))
        return false;
    const struct poly *sides[] = {nest_poly(nest, value->operands[0]),
                                  nest_poly(nest, value->operands[1])};
    bool on_data = false;
    for (int i = 0; i < COUNT_OF(sides); i++)
        for_each_symbol (symbol, sides[i])
            on_data |= symbol->varies && symbol->value && symbol->value->op == OP_LOAD;
    return !on_data && (test.op < OP_EQ || !poly_varies(sides[0]) || !poly_varies(sides[1]));
}

static bool only_ends_loop(struct nest *nest, const struct block *block)
{
    list_each (exit, nest->loop->exits)
        if (exit->from == block)
            return true;
    const struct bound *bound = nest_bound(nest, block->loop);
    return bound && bound->exit->from == block;
}

static bool is_guarded(struct nest *nest, const struct access *access)
{
    if (range_always_runs(nest, access->value->block))
        return false;
    list_each (slot, nest->loop->blocks) {
        const struct block *block = *slot;
        struct value *last = block_terminator(block);
        if (last && last->id < access->value->id && !only_ends_loop(nest, block) &&
            (last->op != OP_BRANCH || may_guard(nest, last->operands[0])))
            return true;
    }
    return false;
}

/* A guarded access counts only if it stays within what the others touch anyway. */
static const struct access *find_section(struct arrays *arrays, struct array *array)
{
    struct ranging *ranging = &arrays->ranging;
    struct nest *nest = ranging->nest;
    bool fortran = nest->unit->language == LANGUAGE_FORTRAN;
    for (int guarded = 0; guarded < 2; guarded++)
        list_each (access, array->accesses) {
            if (is_guarded(nest, *access) != guarded)
                continue;
            struct route route = route_of(nest, *access);
            struct range known = array->section;
            struct range own = range_of(
                ranging, (fortran ? fortran_subscript : c_subscript)(nest, array, *access, &route));
            array->section = known.first ? range_join(ranging, known, own) : own;
            if (!array->section.first ||
                (guarded && !(poly_equal(known.first, array->section.first) &&
                              poly_equal(known.last, array->section.last))))
                return *access;
        }
    return NULL;
}

static bool may_go_whole(const struct nest *nest, const struct array *array)
{
    const struct type *type = array->type;
    if (array->root->op == OP_ADDRESS || array->root->op == OP_CALL)
        return !type || type->size || nest->unit->language == LANGUAGE_FORTRAN ||
               array->root->op == OP_CALL;
    /* Old code declares an argument of any length as a(1). */
    return nest->unit->language == LANGUAGE_FORTRAN &&
           !(type &&
             (type->size == type->target->size || (type->shape && type->shape->assumed_size)));
}

static bool is_overwritten(struct nest *nest, const struct array *array, const struct access *store)
{
    list_each (read, array->accesses)
        if (!(*read)->writes && !range_reads_back(*read, store))
            return false;
    const struct poly *bytes =
        array->section.first
            ? poly_mul(nest->arena, range_length(nest->arena, array->section), array->slice)
        : array->type && array->type->size ? poly_constant(nest->arena, array->type->size)
                                           : NULL;
    return bytes && poly_equal(range_filled(nest, store, nest->loop), poly_unclamped(nest, bytes));
}

static void measure(struct arrays *arrays, struct array *array)
{
    struct nest *nest = arrays->ranging.nest;
    int relied = arrays->ranging.positive.count;
    const struct access *unknown = find_section(arrays, array);
    if (unknown) {
        array->section = (struct range){0};
        arrays->ranging.positive.count = relied;
        if (!may_go_whole(nest, array))
            obstruct(arrays, unknown, "is in an array whose extent could not be worked out",
                     "if you know the array's length, write its 'map' clause by hand");
    }
    if (array->section.first && array->root->op == OP_ADDRESS && !array->type)
        obstruct(arrays, array->accesses.items[0], "is in a structure, which has no sections",
                 "point to the array from a local variable, and use that in the loop");
    list_each (access, array->accesses)
        if ((*access)->writes && array->direction != MAP_FROM)
            array->direction = is_overwritten(nest, array, *access) ? MAP_FROM : MAP_TOFROM;
}

/* A Fortran array with a descriptor goes whole, and its name takes the descriptor along. */
static const char *described_name(struct nest *nest, const struct access *access)
{
    const struct object *object = access->object;
    const char *name = spell_object(nest->unit, object);
    return nest->unit->language == LANGUAGE_FORTRAN && !object->base->varies &&
                   !access->value->inlined && name_is_plain(name)
               ? name
               : NULL;
}

/* A device gets its own copy of such a variable without a clause. */
static bool is_read_scalar(struct nest *nest, const struct access *access,
                           const struct route *route)
{
    if (access->writes || !route->name || access->value->op != OP_LOAD)
        return false;
    if (route->root->op == OP_ADDRESS)
        return route->root->variable->type->kind < TYPE_ARRAY;
    return !route->selectors[0] &&
           value_unconverted(access->pointer) == value_unconverted(route->root) &&
           (nest->unit->language == LANGUAGE_FORTRAN || route->root->type->is_reference);
}

static bool is_descriptor(const struct nest *nest, const struct route *route)
{
    static const char *const members[] = {"data", "offset", "dim", "span"};
    const struct value *field = route->selectors[0];
    for (int i = 0; field && field->op == OP_FIELD && field->name && i < COUNT_OF(members); i++)
        if (nest->unit->language == LANGUAGE_FORTRAN && strcmp(field->name, members[i]) == 0)
            list_each (access, nest->accesses)
                if ((*access)->object->holder &&
                    (*access)->object->holder->pointer == origins_of(route->root).items[0])
                    return true;
    return false;
}

static bool refuse_unnamed(struct arrays *arrays, const struct access *access)
{
    const struct object *object = access->object;
    if (object->owned)
        return obstruct(arrays, access, "is in a container, which a 'map' clause cannot take",
                        "put its data() in a pointer above the loop, and index that");
    if (object->holder && object->base->varies)
        return obstruct(arrays, access, "goes through a pointer to pointers",
                        "keep the rows in one block of memory, and index it with one pointer");
    return obstruct(arrays, access, "is not reached through a plain name",
                    "put the array's address in a local pointer above the loop, and index that");
}

static bool add_access(struct arrays *arrays, struct access *access)
{
    struct nest *nest = arrays->ranging.nest;
    if (!access->pointer)
        return refuse_unnamed(arrays, access);
    struct route route = route_of(nest, access);
    if (access->value->inlined && route.root->op == OP_ADDRESS &&
        route.root->variable->storage != STORAGE_LOCAL)
        return obstruct(arrays, access, "is used inside a function that the loop calls",
                        "pass it as an argument");
    if (is_read_scalar(nest, access, &route) || is_descriptor(nest, &route))
        return true;
    const char *name = route.name ? route.name : described_name(nest, access);
    if (!name || strcmp(name, "this") == 0 ||
        (route.root->type->is_reference && nest->unit->language == LANGUAGE_CXX &&
         route.root->op != OP_ADDRESS))
        return refuse_unnamed(arrays, access);
    list_each (array, arrays->list) {
        bool same_name = strcmp((*array)->name, name) == 0;
        if (same_name != ((*array)->accesses.items[0]->object == access->object))
            return obstruct(arrays, access, "is in an array that the loop knows by two names",
                            "reach it through one pointer");
        if (same_name) {
            list_push(nest->arena, (*array)->accesses, access);
            return true;
        }
    }
    struct array *array = arena_new(nest->arena, struct array);
    *array =
        (struct array){name, route.root, .type = route.name ? declared_array(nest, &route) : NULL};
    list_push(nest->arena, array->accesses, access);
    list_push(nest->arena, arrays->list, array);
    return true;
}

/* A pointer that counts the loop is no name above it. gfortran maps no allocatable components. */
static void check_name(struct arrays *arrays, const struct array *array)
{
    struct nest *nest = arrays->ranging.nest;
    const struct source_loop *source = nest->loop->source;
    const char *counter = loop_text_header(nest->unit, source).counter;
    const struct variable *variable =
        (array->root->op == OP_LOAD ? array->root->operands[0] : array->root)->variable;
    const struct type *element = array->type;
    while (element && element->kind == TYPE_ARRAY)
        element = element->target;
    if (counter && strcmp(counter, array->name) == 0)
        obstruct(arrays, array->accesses.items[0], "is reached through the loop's counter",
                 "count with an index, so that the array has a name above the loop");
    else if (!form_sees_name(nest->unit, source, array->name, variable))
        obstruct(arrays, array->accesses.items[0], "has no such name above the loop",
                 "use the array in the loop's own text, by a plain name that is declared above it");
    else if (nest->unit->language == LANGUAGE_FORTRAN && element && element->copies_deeply)
        obstruct(arrays, array->accesses.items[0],
                 "is of a derived type, which a map may not take whole",
                 "keep the numbers that the loop uses in a plain array");
    else if (mentions_of(nest->unit, source->function, NULL, array->name) & MENTION_THREADPRIVATE)
        obstruct(arrays, array->accesses.items[0], "is threadprivate", "use a shared array");
}

struct arrays arrays_find(struct nest *nest, const access_list *accesses)
{
    struct arrays arrays = {.ranging.nest = nest};
    /* The pointers that lead to an array come before it, and would get the blame. */
    list_each (access, *accesses)
        if (nest->unit->language != LANGUAGE_FORTRAN && (*access)->object->holder &&
            (*access)->pointer && !route_of(nest, *access).name)
            refuse_unnamed(&arrays, *access);
    list_each (access, *accesses)
        if (!arrays.obstacle)
            add_access(&arrays, *access);
    list_each (array, arrays.list)
        check_name(&arrays, *array);
    list_each (array, arrays.list)
        if (!arrays.obstacle)
            measure(&arrays, *array);
    return arrays;
}

static bool is_swapped(const struct arrays *arrays, const struct array *array)
{
    return array->root->op == OP_PHI && array->root->block == arrays->ranging.nest->loop->header;
}

bool arrays_follow_swaps(struct arrays *arrays)
{
    const struct loop *loop = arrays->ranging.nest->loop;
    struct range all = {0};
    list_each (array, arrays->list) {
        if (!is_swapped(arrays, *array)) {
            if ((*array)->accesses.items[0]->object->base->varies)
                return false;
            continue;
        }
        struct value *next = loop_next_value(loop, (*array)->root);
        bool among = false;
        list_each (other, arrays->list)
            among |= next && (*other)->root == value_plain(next) && is_swapped(arrays, *other);
        all = all.first ? range_join(&arrays->ranging, all, (*array)->section) : (*array)->section;
        if (!among || !all.first)
            return false;
    }
    list_each (array, arrays->list)
        if (is_swapped(arrays, *array)) {
            (*array)->section = all;
            (*array)->direction = MAP_TOFROM;
        }
    return true;
}
