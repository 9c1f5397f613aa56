/* Which accesses can meet at all, going by the language's rules: types, members, `restrict`, and
   objects that are distinct by birth. */
#include "analysis/library/library.h"
#include "analysis/symbolic/access.h"
#include "analysis/symbolic/origin.h"

#include <string.h>

static bool types_may_alias(const struct nest *nest, const struct type *a, const struct type *b)
{
    if (!a || !b || !nest->unit->strict_aliasing || a->kind == TYPE_VECTOR ||
        b->kind == TYPE_VECTOR)
        return true;
    if ((a->size == 1 && a->kind != TYPE_BOOL) || (b->size == 1 && b->kind != TYPE_BOOL))
        return true;
    if (a->kind == TYPE_COMPLEX || b->kind == TYPE_COMPLEX)
        return type_is_floating(a) == type_is_floating(b);
    return a->size == b->size && (a->kind == b->kind || (type_is_integer(a) && type_is_integer(b)));
}

/* The outermost member that the pointer leads into, or null. */
static struct value *outermost_member(struct value *pointer)
{
    struct value *member = NULL;
    for (; pointer && (pointer->op == OP_FIELD || pointer->op == OP_ELEMENT);
         pointer = pointer->operands[0])
        if (pointer->op == OP_FIELD)
            member = pointer;
    return member;
}

static bool ends_before(const struct value *member, const struct value *other)
{
    const struct type *type = member->type->target;
    return member->number < other->number && member->number + type->size <= other->number;
}

static bool is_common_block(const struct nest *nest, const struct object *object)
{
    return nest->unit->language == LANGUAGE_FORTRAN && object->kind == OBJECT_VARIABLE &&
           object->variable->artificial && object->variable->storage != STORAGE_LOCAL;
}

static bool in_different_members(struct nest *nest, const struct access *a, const struct access *b)
{
    struct value *left = outermost_member(a->pointer), *right = outermost_member(b->pointer);
    if (!a->type || !b->type || !left || !right || !left->name || !right->name ||
        !(ends_before(left, right) || ends_before(right, left)))
        return false;
    const struct poly *whole = nest_poly(nest, left->operands[0]);
    return !poly_varies(whole) && poly_equal(whole, nest_poly(nest, right->operands[0]));
}

bool accesses_plainly_apart(struct nest *nest, const struct access *a, const struct access *b)
{
    int64_t left, right, left_size, right_size;
    if (poly_is_constant(a->offset, &left) && poly_is_constant(b->offset, &right) &&
        poly_is_constant(a->size, &left_size) && poly_is_constant(b->size, &right_size))
        return left + left_size <= right || right + right_size <= left;
    /* Programs do reinterpret one buffer, so types part only the members of a record. Each
       procedure may lay a common block out in its own way. */
    bool in_record = outermost_member(a->pointer) && outermost_member(b->pointer) &&
                     !is_common_block(nest, a->object) &&
                     !(a->object->variable && a->object->variable->has_aliases);
    return (in_record && !types_may_alias(nest, a->type, b->type)) ||
           in_different_members(nest, a, b);
}

static bool is_born_here(const struct object *object)
{
    return object->kind == OBJECT_HEAP ||
           (object->kind == OBJECT_VARIABLE && object->variable->storage == STORAGE_LOCAL);
}

static bool objects_may_alias(struct nest *nest, const struct object *a, const struct object *b,
                              int depth);

static bool may_keep_arguments(const struct value *call)
{
    const struct library_function *row = library_row(call->function);
    return !row || library_argument(row, 'e') >= 0 ||
           !(row->traits & (TRAIT_CONTAINED | TRAIT_RETURNS_FIRST | TRAIT_COPIES));
}

/* Whether the pointer, or one that is derived from it, may come to be stored anywhere. */
static bool reaches_memory(const struct value *pointer, struct map *seen, struct arena *arena)
{
    void **mark = map_at(arena, seen, (uintptr_t)pointer);
    if (*mark)
        return false;
    *mark = seen;
    list_each (slot, pointer->users) {
        const struct value *user = *slot;
        bool passes = user->op == OP_PHI || user->op == OP_CALL ||
                      (op_is_pure(user->op) && !op_is_comparison(user->op) && user->op != OP_SUB);
        if ((user->op == OP_STORE && user->operands[1] == pointer) || user->op == OP_ASM ||
            (user->op == OP_CALL && may_keep_arguments(user)) ||
            (passes && (user->op != OP_CALL || user->type->kind == TYPE_POINTER) &&
             reaches_memory(user, seen, arena)))
            return true;
    }
    return false;
}

/* Such a pointer cannot be among those that are loaded from memory. */
static bool is_never_stored(const struct object *object)
{
    struct object *cache = (struct object *)object;
    if (!object->storing_known) {
        struct arena *scratch = arena_create();
        cache->is_stored = reaches_memory(object->pointer, &(struct map){0}, scratch);
        cache->storing_known = true;
        arena_destroy(scratch);
    }
    return !object->is_stored;
}

static bool is_same_member(const struct value *a, const struct value *b)
{
    const char *left = value_plain(a->operands[0])->name,
               *right = value_plain(b->operands[0])->name;
    return left && left == right;
}

/* `restrict` says nothing against a pointer that is based on the restricted one, nor against that
   very pointer when it is reached by another way. */
static bool is_restricted_against(struct nest *nest, const struct object *a, const struct object *b,
                                  int depth)
{
    if (!a->is_restrict || b->kind != OBJECT_POINTEE)
        return a->is_restrict;
    if (a->holder && a->holder != b->holder && is_same_member(a->pointer, b->pointer) &&
        objects_may_alias(nest, a->holder, b->holder, depth + 1))
        return false;
    return nest->unit->language == LANGUAGE_FORTRAN || b->is_restrict || b->owned ||
           is_never_stored(a);
}

/* Whether something about `a` rules out that `b` leads into it. */
static bool excludes(struct nest *nest, const struct object *a, const struct object *b, int depth)
{
    if (a->kind == OBJECT_UNKNOWN) {
        struct origins origins = origins_of(a->pointer);
        for (int i = 0; origins.count > 1 && i < origins.count; i++)
            if (objects_may_alias(nest, nest_address(nest, origins.items[i], NULL).object, b,
                                  depth + 1))
                return false;
        return origins.count > 1;
    }
    if (b->kind == OBJECT_UNKNOWN)
        return a->kind == OBJECT_VARIABLE && is_born_here(a) && !a->variable->escapes;
    if (is_restricted_against(nest, a, b, depth) || (is_born_here(a) && b->kind != OBJECT_POINTEE))
        return true;
    if (a->kind == OBJECT_HEAP && is_never_stored(a))
        return true;
    if (a->kind == OBJECT_VARIABLE)
        return b->kind == OBJECT_VARIABLE || b->owned || a->variable->read_only ||
               (is_born_here(a)
                    ? !a->variable->escapes
                    : a->variable->storage == STORAGE_STATIC && !a->variable->address_taken);
    if (a->owned && b->owned)
        return a->holder == b->holder || !objects_may_alias(nest, a->holder, b->holder, depth + 1);
    return a->owned && a->holder == b;
}

static bool objects_may_alias(struct nest *nest, const struct object *a, const struct object *b,
                              int depth)
{
    return depth > 4 || objects_are_kin(a, b) ||
           !(excludes(nest, a, b, depth) || excludes(nest, b, a, depth));
}

bool accesses_may_alias(struct nest *nest, const struct access *a, const struct access *b)
{
    return types_may_alias(nest, a->type, b->type) &&
           objects_may_alias(nest, a->object, b->object, 0);
}

/* The pointer to which the subscripts of the access are added. */
static struct value *view_of(const struct access *access)
{
    struct value *view = access->pointer;
    while (view->op == OP_ELEMENT || view->op == OP_FIELD || view->op == OP_ADD)
        view = view->operands[0];
    return view;
}

static bool has_own_stride(const struct poly *poly, const struct poly *other)
{
    if (poly && other)
        for_each_symbol (symbol, poly)
            if (symbol->is_stride && !poly_has(other, symbol))
                return true;
    return false;
}

/* Where the function sets the descriptor through which the access goes; or null. */
static const struct value *association_of(const struct access *access)
{
    const struct value *pointer = access->pointer;
    while (pointer &&
           !(pointer->op == OP_ASSIGN && pointer->name && strcmp(pointer->name, "data") == 0))
        pointer = pointer_previous(pointer);
    return pointer;
}

static bool has_span(const struct poly *offset)
{
    for_each_symbol (symbol, offset)
        if (symbol->is_stride && value_has_role(symbol->value, "span"))
            return true;
    return false;
}

/* The offset in a descriptor is a multiple of the strides, but need not be written in their terms.
   So it has to cancel. Nor is a span known to be the size by which the data were shifted. */
static bool offsets_cancel(struct nest *nest, const struct access *a, const struct access *b)
{
    const struct poly *difference = poly_sub(nest->arena, a->offset, b->offset);
    if (!difference || !difference->count || association_of(a) == association_of(b))
        return true;
    for_each_symbol (symbol, difference)
        if (!symbol->is_stride && !symbol->varies && symbol->kind != SYMBOL_COUNTER)
            return false;
    return !has_span(a->offset) && !has_span(b->offset);
}

bool accesses_share_strides(struct nest *nest, const struct access *a, const struct access *b)
{
    if (nest->unit->language != LANGUAGE_FORTRAN || !a->pointer || !b->pointer)
        return true;
    if (!offsets_cancel(nest, a, b))
        return false;
    const struct value *left = view_of(a), *right = view_of(b);
    if (left == right || (left->op == OP_LOAD && right->op == OP_LOAD))
        return true;
    /* A callee's array is taken to stay within the part that it was given. */
    struct symbol *counter = nest_counter(nest, nest->loop);
    bool in_callee = a->value->inlined || b->value->inlined;
    const struct poly *first =
        in_callee ? poly_coefficient(nest->arena, a->offset, counter) : a->offset;
    const struct poly *second =
        in_callee ? poly_coefficient(nest->arena, b->offset, counter) : b->offset;
    return !has_own_stride(first, second) && !has_own_stride(second, first);
}
