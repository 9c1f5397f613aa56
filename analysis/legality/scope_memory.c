/* Memory on which iterations depend. First each fixed place is tried on its own, as a scalar; then
   the object as a whole, as a reduction into an array or as a scratch array. */
#include "analysis/legality/scoping.h"

#include "analysis/dependence/reuse.h"
#include "analysis/dependence/scalars.h"
#include "analysis/legality/naming.h"
#include "analysis/library/library.h"
#include "analysis/symbolic/range.h"
#include "analysis/symbolic/spelling.h"

#include <string.h>

/* Each thread keeps its copy on its stack. */
enum { LARGEST_COPY = 512 << 10 };

/* Accesses that one clause is to cover. */
struct piece {
    struct parallel_loop *loop;
    struct object *object;
    access_list accesses;
    bool is_whole; /* the loop has no other access to the object */
};

static bool same_place(const struct access *a, const struct access *b)
{
    return a->object == b->object && a->offset && poly_equal(a->offset, b->offset) &&
           poly_equal(a->size, b->size);
}

/* The accesses to the object; only those to the place of `like`, unless that is null. */
static struct piece piece_of(struct parallel_loop *loop, struct object *object,
                             const struct access *like)
{
    struct piece piece = {loop, object, .is_whole = true};
    list_each (access, loop->nest->accesses) {
        if ((*access)->object != object)
            continue;
        if (!like || same_place(like, *access))
            list_push(loop->unit->arena, piece.accesses, *access);
        else
            piece.is_whole = false;
    }
    return piece;
}

static bool reached_as(const struct piece *piece, const char *name)
{
    list_each (access, piece->accesses)
        if (!name_reaches(piece->loop, name, *access))
            return false;
    return true;
}

/* A reduction without its item, if all accesses pair up as `x = x OP term`. Else `word` is null. */
static struct scoped as_reduction(const struct piece *piece)
{
    struct scoped scoped = {SCOPE_REDUCTION, .object = piece->object}, none = {0};
    const struct type *type = piece->accesses.items[0]->type;
    int stores = 0;
    list_each (at, piece->accesses) {
        const struct access *access = *at;
        if (!type || !access->type || access->type->kind != type->kind ||
            access->type->size != type->size ||
            (access->value->op != OP_LOAD && access->value->op != OP_STORE))
            return none;
        if (!access->writes)
            continue;
        enum op op;
        const struct value *load = store_accumulates(piece->loop->nest, access->value, &op);
        if (!load || at == piece->accesses.items || at[-1]->value != load)
            return none;
        const char *word = reduction_operator(piece->loop->unit, op, false, type);
        if (!word || (scoped.word && strcmp(word, scoped.word) != 0))
            return none;
        scoped.word = word;
        scoped.rounds = type_is_floating(type) && (op == OP_ADD || op == OP_MUL);
        stores++;
    }
    return 2 * stores == piece->accesses.count ? scoped : none;
}

static bool same_storage(const struct object *a, const struct object *b)
{
    return a->kind == b->kind &&
           (a->kind == OBJECT_VARIABLE ? a->variable == b->variable : a->pointer == b->pointer);
}

static bool is_handed_on(struct nest *root, const struct object *object)
{
    if (object->kind == OBJECT_VARIABLE)
        return object->variable->escapes;
    for_each_value (value, root->loop->blocks) {
        const struct library_function *library =
            value->op == OP_CALL ? library_find(value->function) : NULL;
        bool keeps = value->op == OP_STORE || value->op == OP_RETURN || value->op == OP_ASM ||
                     (value->op == OP_CALL && (!library || library->kind > LIBRARY_FREE));
        for (int i = value->op == OP_STORE; keeps && i < value->operand_count; i++)
            if (value->operands[i]->type->kind == TYPE_POINTER &&
                same_storage(nest_address(root, value->operands[i], value->block).object, object))
                return true;
    }
    return false;
}

/* Whether the read stands in another loop that fills the object before it reads it. */
static bool reads_its_own(const struct parallel_loop *loop, const struct access *read)
{
    struct loop *other = read->value->block->loop;
    if (loop_contains(other, loop->nest->loop->header))
        return false;
    while (!loop_contains(other->parent, loop->nest->loop->header))
        other = other->parent;
    struct nest *nest = nest_of(loop->unit, other);
    access_list accesses = {0};
    list_each (access, nest->accesses)
        if (same_storage((*access)->object, read->object))
            list_push(nest->arena, accesses, *access);
    return accesses.count > 0 && accesses_reuse(nest, &accesses) == REUSE_OWN;
}

/* Whether anything may read what the loop leaves in the object. */
static bool is_read_afterwards(const struct parallel_loop *loop, const struct object *object)
{
    const struct loop *whole = loop->nest->loop, *top = whole;
    bool local = object->kind == OBJECT_HEAP ||
                 (object->kind == OBJECT_VARIABLE && object->variable->storage == STORAGE_LOCAL);
    struct nest *root = local ? nest_of(loop->unit, whole->function->root) : NULL;
    if (!local || is_handed_on(root, object))
        return true;
    while (top->parent->parent)
        top = top->parent;
    list_each (at, root->accesses) {
        const struct access *access = *at;
        if (access->writes || loop_defines(whole, access->value) ||
            access->value->block->id < top->header->id)
            continue;
        if (access->object->kind == OBJECT_UNKNOWN ||
            (same_storage(access->object, object) && !reads_its_own(loop, access)))
            return true;
    }
    return false;
}

static bool add(const struct piece *piece, struct scoped scoped, const char *item)
{
    scoped.item = item;
    list_push(piece->loop->unit->arena, piece->loop->scoped, scoped);
    return true;
}

/* Whether the first access is a store that every iteration makes before all the others. */
static bool starts_with_store(const struct piece *piece)
{
    const struct value *first = piece->accesses.items[0]->value;
    list_each (access, piece->accesses)
        if (!block_dominates(first->block, (*access)->value->block))
            return false;
    /* A call has an access with a type only where it surely sets a number, as frexp does. */
    bool sets = first->op == OP_STORE || (first->op == OP_CALL && piece->accesses.items[0]->type);
    return sets && loop_always_runs(piece->loop->nest->loop, first->block);
}

/* The conditional form of lastprivate sees only plain assignments to a plain variable. */
static bool is_plainly_assigned(const struct piece *piece)
{
    list_each (at, piece->accesses) {
        const struct access *access = *at;
        if (access->pointer->op != OP_ADDRESS || access->value->op == OP_CALL ||
            access->value->inlined || access->value->sets_result ||
            access->value->block->construct != piece->loop->nest->loop->header->construct)
            return false;
    }
    return true;
}

static bool privatize(const struct piece *piece, const char *name, bool is_array)
{
    struct parallel_loop *loop = piece->loop;
    struct scoped scoped = {SCOPE_PRIVATE, .object = piece->object, .is_array = is_array};
    if (!is_array && starts_with_store(piece)) {
        scoped.scope =
            is_read_afterwards(loop, piece->object) ? scoping_last_value(loop) : SCOPE_PRIVATE;
        return add(piece, scoped, name);
    }
    enum reuse reuse = accesses_reuse(loop->nest, &piece->accesses);
    if (reuse == REUSE_CARRIED)
        return false;
    bool starts_again = reuse == REUSE_INITIAL && loop->nest->loop->parent->parent;
    if (starts_again || is_read_afterwards(loop, piece->object))
        scoped.scope = SCOPE_FIRST_AND_LAST;
    else if (reuse == REUSE_INITIAL)
        scoped.scope = SCOPE_FIRSTPRIVATE;
    if (scoped.scope == SCOPE_FIRST_AND_LAST &&
        !accesses_write_alike(loop->nest, &piece->accesses)) {
        if (is_array || !is_plainly_assigned(piece))
            return false;
        scoped.scope = SCOPE_LAST_ASSIGNED;
    }
    return add(piece, scoped, name);
}

/* gfortran marks as restrict all but what a POINTER leads to, whose copy would be the pointer. */
static bool clause_copies_data(const struct piece *piece)
{
    return piece->loop->unit->language != LANGUAGE_FORTRAN || piece->object->is_restrict ||
           piece->object->kind == OBJECT_VARIABLE || piece->object->kind == OBJECT_HEAP;
}

/* "y[i]" as the section "y[i:1]", and "*sum" as "sum[:1]"; null for anything else. */
static const char *one_element(const struct piece *piece, const char *text)
{
    struct arena *arena = piece->loop->unit->arena;
    if (*text == '*' && name_is_plain(text + 1))
        return arena_format(arena, "%s[:1]", text + 1);
    const struct object *object = piece->object;
    size_t length = strlen(text);
    bool direct = object->kind != OBJECT_POINTEE ||
                  (object->holder->kind == OBJECT_VARIABLE && !object->owned &&
                   object->holder->variable->type->kind == TYPE_POINTER);
    if (!direct || text[length - 1] != ']' || strpbrk(text, ".>(*") ||
        !name_is_steady(piece->loop, piece->accesses.items[0]))
        return NULL;
    return arena_format(arena, "%.*s:1]", (int)length - 1, text);
}

/* An EQUIVALENCE gives one place two names. */
static bool has_one_spelling(const struct piece *piece)
{
    struct unit *unit = piece->loop->unit;
    const char *first = spell_access(unit, piece->accesses.items[0]);
    list_each (access, piece->accesses)
        if (unit->language == LANGUAGE_FORTRAN && strcmp(spell_access(unit, *access), first) != 0)
            return false;
    return true;
}

static bool scope_place(const struct piece *piece)
{
    struct parallel_loop *loop = piece->loop;
    const struct access *first = piece->accesses.items[0];
    if (!first->pointer || !first->type)
        return false;
    const char *text = spell_access(loop->unit, first);
    if (strncmp(text, "this->", 6) == 0 && name_is_plain(text + 6))
        text += 6;
    struct scoped reduction = as_reduction(piece);
    bool named = name_is_plain(text) && clause_copies_data(piece) && reached_as(piece, text) &&
                 has_one_spelling(piece);
    if (!reduction.word)
        return named && privatize(piece, text, false);
    if (named)
        return add(piece, reduction, text);
    const char *section = piece->is_whole ? one_element(piece, text) : NULL;
    if (section && reached_as(piece, section))
        return add(piece, reduction, section);
    list_each (access, piece->accesses)
        if ((*access)->value->inlined || value_unconverted((*access)->pointer)->op != OP_FIELD)
            return false;
    scoping_needs_local(loop, text);
    return add(piece, reduction, text);
}

static bool blocks(const struct dependence *dependence, const struct object *object)
{
    return dependence->carried && dependence->certainty != DEPENDENCE_ASSUMED &&
           dependence->source->object == object;
}

static bool scope_places(struct parallel_loop *loop, struct object *object)
{
    const struct dependences *dependences = nest_dependences(loop->nest);
    list_each (dependence, dependences->list)
        if (blocks(dependence, object) && !dependence_is_at_one_place(dependence))
            return false;
    struct map done = {0};
    list_each (dependence, dependences->list) {
        if (!blocks(dependence, object))
            continue;
        struct piece piece = piece_of(loop, object, dependence->source);
        void **seen = map_at(loop->unit->arena, &done, (uintptr_t)piece.accesses.items[0]);
        if (!*seen && !scope_place(&piece))
            return false;
        *seen = loop;
    }
    return true;
}

/* The type of the array that the object is, if a clause can take it whole; or null. */
static const struct type *array_type(const struct piece *piece)
{
    const struct object *object = piece->object;
    if (object->kind == OBJECT_VARIABLE)
        return object->variable->type->kind == TYPE_ARRAY ? object->variable->type : NULL;
    bool on_stack = object->kind == OBJECT_HEAP && object->pointer->name;
    struct value *pointer = piece->accesses.items[0]->pointer;
    const struct type *type = NULL;
    for (; pointer && pointer->op == OP_ELEMENT; pointer = pointer->operands[0])
        type = pointer->array;
    if (piece->loop->unit->language != LANGUAGE_FORTRAN)
        return on_stack ? type : NULL;
    /* Old code declares an argument of any length as a(1). */
    bool any_length =
        type && (type->size == type->target->size || (type->shape && type->shape->assumed_size));
    return any_length || !clause_copies_data(piece) ? NULL : type;
}

/* How many elements the accesses reach, from the pointer on; null unless that is a plain length. */
static const struct poly *section_length(const struct piece *piece)
{
    struct nest *nest = piece->loop->nest;
    struct ranging ranging = {.nest = nest};
    const struct poly *end = NULL;
    list_each (at, piece->accesses) {
        const struct access *access = *at;
        const struct block *block = access->value->block;
        const struct poly *last = range_limit(&ranging, access->offset, block, true);
        int64_t number;
        bool starts_within =
            access_irregular_symbol(access) ||
            (poly_is_constant(range_limit(&ranging, access->offset, block, false), &number) &&
             number >= 0);
        if (!last || !starts_within ||
            (end && !poly_is_constant(poly_sub(nest->arena, last, end), &number)))
            return NULL;
        end = !end || number > 0 ? last : end;
    }
    for (int i = 0; i < end->count; i++)
        if (term_degree(&end->terms[i]) > 1)
            return NULL;
    int64_t size = piece->accesses.items[0]->type->size, length;
    end = poly_offset(nest->arena, poly_divide_exactly(nest->arena, end, size), 1);
    /* Only that the length is positive is ever stated. */
    list_each (positive, ranging.positive)
        if (!poly_equal(*positive, end))
            return NULL;
    return poly_is_constant(end, &length) && length > LARGEST_COPY / size ? NULL : end;
}

/* Whether every access is `name[...]`, for a pointer to numbers that is where the object starts. */
static bool indexes_pointer(const struct piece *piece, const char *name)
{
    struct nest *nest = piece->loop->nest;
    list_each (access, piece->accesses) {
        struct value *sum = (*access)->pointer, *base = sum->op == OP_ADD ? sum->operands[0] : NULL;
        int64_t start;
        if (!base || piece->object->owned || base->type->target->size != (*access)->type->size ||
            strcmp(spell_value(nest->unit, base), name) != 0 ||
            !poly_is_constant(nest_address(nest, base, sum->block).offset, &start) || start != 0)
            return false;
    }
    return true;
}

static bool reduce_section(const struct piece *piece, struct scoped reduction, const char *name)
{
    struct parallel_loop *loop = piece->loop;
    struct arena *arena = loop->unit->arena;
    if (loop->unit->language == LANGUAGE_FORTRAN || !indexes_pointer(piece, name))
        return false;
    const struct poly *elements = section_length(piece);
    const char *length = name_poly(loop, elements);
    if (!length)
        return false;
    struct operand section[] = {operand_of_object(loop->nest, piece->object),
                                operand_named(length)};
    section[0].name = name;
    /* GCC's code for an empty section crashes. */
    if (!poly_is_constant(elements, NULL))
        oblige(loop->nest, &loop->obligations, OBLIGATION_SECTION_FITS,
               OPERANDS(section[0], section[1]));
    list_each (access, piece->accesses)
        if (access_irregular_symbol(*access))
            oblige(loop->nest, &loop->obligations, OBLIGATION_ARRAY_START,
                   OPERANDS(section[0], section[1]));
    return add(piece, reduction, arena_format(arena, "%s[:%s]", name, length));
}

/* Whether an iteration adds into many elements, or into one that data chooses. A reduction over
   neighbours, or into a single element, would copy the whole array for nothing. */
static bool scatters(const struct piece *piece)
{
    struct nest *nest = piece->loop->nest;
    list_each (access, piece->accesses) {
        if (!(*access)->offset)
            return false;
        for_each_symbol (symbol, (*access)->offset)
            if (symbol->varies && symbol != nest_counter(nest, nest->loop))
                return true;
    }
    return false;
}

static bool has_read(const struct piece *piece)
{
    list_each (access, piece->accesses)
        if (!(*access)->writes)
            return true;
    return false;
}

/* The type of the variable of that name through which the first access goes, or null. */
static const struct type *named_type(const struct piece *piece, const char *name)
{
    for (struct value *at = piece->accesses.items[0]->pointer;; at = at->operands[0]) {
        const struct variable *variable = at->variable;
        if (variable && !variable->artificial && variable->name &&
            strcmp(variable->name, name) == 0)
            return variable->type;
        if (!at->operand_count || at->op == OP_PHI)
            return NULL;
    }
}

/* A thread's std::vector has the right length only if it starts as a copy. */
static bool privatize_container(const struct piece *piece, const char *name)
{
    const struct type *type = named_type(piece, name);
    if (!type || !type->name || type->size > LARGEST_COPY)
        return false;
    bool is_vector = strcmp(type->name, "std::vector") == 0;
    if ((!is_vector && strcmp(type->name, "std::array") != 0) || !privatize(piece, name, true))
        return false;
    struct scoped *scoped = &list_last(piece->loop->scoped);
    scoped->scope =
        is_vector && scoped->scope == SCOPE_PRIVATE ? SCOPE_FIRSTPRIVATE : scoped->scope;
    return true;
}

static bool scope_array(const struct piece *piece)
{
    struct unit *unit = piece->loop->unit;
    const char *name = spell_object(unit, piece->object);
    const struct type *array = array_type(piece);
    if (!has_read(piece) || (array && array->size > LARGEST_COPY) || !name_is_plain(name) ||
        !reached_as(piece, name))
        return false;
    struct scoped reduction = as_reduction(piece);
    if (!reduction.word)
        return array ? privatize(piece, name, true) : privatize_container(piece, name);
    reduction.is_array = true;
    if (!scatters(piece))
        return false;
    if (!array)
        return reduce_section(piece, reduction, name);
    const struct type *element = array;
    while (element->kind == TYPE_ARRAY)
        element = element->target;
    if (element->kind != piece->accesses.items[0]->type->kind ||
        element->size != piece->accesses.items[0]->type->size)
        return false;
    if (unit->language != LANGUAGE_FORTRAN && array->size && array->target == element)
        name = arena_format(unit->arena, "%s[:%d]", name, (int)(array->size / element->size));
    return add(piece, reduction, name);
}

bool scope_object(struct parallel_loop *loop, struct object *object)
{
    struct parallel_loop before = *loop;
    if (scope_places(loop, object))
        return true;
    *loop = before;
    struct piece whole = piece_of(loop, object, NULL);
    return scope_array(&whole);
}
