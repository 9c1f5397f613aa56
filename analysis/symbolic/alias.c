/* Which accesses can meet at all, going by the language's rules: types, members, `restrict`, and
   objects that are distinct by birth. */
#include "analysis/symbolic/access.h"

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

static bool in_different_members(struct nest *nest, const struct access *a, const struct access *b)
{
    struct value *left = outermost_member(a->pointer), *right = outermost_member(b->pointer);
    if (!a->type || !b->type || !left || !right || left->number == right->number || !left->name ||
        !right->name)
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
    /* Programs do reinterpret one buffer, so types part only the members of a record. */
    bool in_record = outermost_member(a->pointer) && outermost_member(b->pointer);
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
    if (a->is_restrict || (is_born_here(a) && b->kind != OBJECT_POINTEE))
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
