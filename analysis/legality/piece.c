#include "analysis/legality/piece.h"

#include "analysis/legality/counting.h"
#include "analysis/library/library.h"
#include "analysis/symbolic/origin.h"
#include "analysis/symbolic/range.h"

#include <string.h>

enum { MOST_DOMINATORS = 64 };

static bool same_place(const struct access *a, const struct access *b)
{
    return a->object == b->object && a->offset && poly_equal(a->offset, b->offset) &&
           poly_equal(a->size, b->size);
}

/* The innermost member that the access reaches before any subscript; or null. */
static struct value *member_of(const struct access *access)
{
    struct value *member = NULL;
    for (struct value *at = access->pointer; at; at = pointer_previous(at))
        if (at->op == OP_ELEMENT || at->op == OP_ADD)
            member = NULL;
        else if (at->op == OP_FIELD && !member)
            member = at;
    return member && member->name && pointer_of(member).exact ? member : NULL;
}

struct piece piece_of(struct parallel_loop *loop, struct object *object, const struct access *like)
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
    piece.member = like ? member_of(like) : NULL;
    return piece;
}

static bool members_are_apart(struct value *a, struct value *b)
{
    int64_t first = pointer_of(a).offset, second = pointer_of(b).offset;
    int64_t size = (first < second ? a : b)->type->target->size;
    return size > 0 && (first < second ? first + size <= second : second + size <= first);
}

piece_list pieces_by_member(struct parallel_loop *loop, struct object *object)
{
    struct arena *arena = loop->unit->arena;
    piece_list pieces = {0}, none = {0};
    list_each (access, loop->nest->accesses) {
        if ((*access)->object != object)
            continue;
        struct value *member = member_of(*access);
        struct piece *own = NULL;
        if (!member || !(*access)->offset)
            return none;
        list_each (piece, pieces)
            if (pointer_of(piece->member).offset == pointer_of(member).offset &&
                piece->member->type->target->size == member->type->target->size)
                own = piece;
            else if (!members_are_apart(piece->member, member))
                return none;
        if (!own) {
            list_push(arena, pieces, (struct piece){loop, object, .member = member});
            own = &list_last(pieces);
        }
        list_push(arena, own->accesses, *access);
    }
    return pieces;
}

static bool same_storage(const struct object *a, const struct object *b)
{
    return a->kind == b->kind &&
           (a->kind == OBJECT_VARIABLE
                ? a->variable == b->variable
                : a->pointer == b->pointer ||
                      (a->kind == OBJECT_POINTEE && values_match(a->pointer, b->pointer)));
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

static bool may_touch(const struct piece *piece, const struct access *access)
{
    struct value *own = piece->member;
    struct value *other = own && access->offset ? member_of(access) : NULL;
    return same_storage(access->object, piece->object) &&
           (!other || !members_are_apart(own, other));
}

/* Whether the read stands in another loop that fills the piece before it reads it. */
static bool reads_its_own(const struct piece *piece, const struct access *read)
{
    const struct block *header = piece->loop->nest->loop->header;
    struct loop *other = read->value->block->loop;
    if (loop_contains(other, header))
        return false;
    while (!loop_contains(other->parent, header))
        other = other->parent;
    struct nest *nest = nest_of(piece->loop->unit, other);
    access_list accesses = {0};
    list_each (access, nest->accesses)
        if (may_touch(piece, *access))
            list_push(nest->arena, accesses, *access);
    return accesses.count > 0 && accesses_reuse(nest, &accesses) == REUSE_OWN;
}

enum answer piece_is_read_afterwards(const struct piece *piece)
{
    const struct object *object = piece->object;
    const struct loop *whole = piece->loop->nest->loop, *top = whole;
    struct nest *root = nest_of(piece->loop->unit, whole->function->root);
    bool local = object->kind == OBJECT_HEAP ||
                 (object->kind == OBJECT_VARIABLE && object->variable->storage == STORAGE_LOCAL);
    bool may_be = !local || is_handed_on(root, object);
    while (top->parent->parent)
        top = top->parent;
    list_each (at, root->accesses) {
        const struct access *access = *at;
        if (access->writes || loop_defines(whole, access->value) ||
            access->value->block->id < top->header->id)
            continue;
        if (may_touch(piece, access) && !reads_its_own(piece, access))
            return access->offset ? ANSWER_YES : ANSWER_UNKNOWN;
        may_be |= access->object->kind == OBJECT_UNKNOWN;
    }
    return may_be ? ANSWER_UNKNOWN : ANSWER_NO;
}

static const struct object *object_behind(struct nest *nest, struct value *user, int operand)
{
    struct value *pointer = user->operands[operand];
    return pointer->type->kind == TYPE_POINTER ? nest_address(nest, pointer, user->block).object
                                               : NULL;
}

/* Whether the use of a pointer, which is that operand, lets its number out of the iteration. */
static bool lets_out(struct nest *nest, struct value *user, int operand)
{
    if (user->op == OP_STORE)
        return operand == 1 && !object_behind(nest, user, 0)->fresh;
    if (user->op == OP_PHI)
        return user->block == nest->loop->header;
    if (op_is_comparison(user->op) || user->op == OP_SUB)
        return !pointer_is_null(user->operands[!operand]) &&
               object_behind(nest, user, 0) != object_behind(nest, user, 1);
    return user->op == OP_CONVERT && user->type->kind != TYPE_POINTER;
}

bool piece_shows_address(const struct piece *piece)
{
    struct nest *nest = piece->loop->nest;
    for_each_value (value, nest->loop->blocks)
        for (int i = 0; i < value->operand_count; i++)
            if (value->operands[i]->type->kind == TYPE_POINTER && lets_out(nest, value, i) &&
                object_behind(nest, value, i) == piece->object)
                return true;
    return false;
}

/* On every way to the loop. For one element, it must be that element. */
static bool is_touched_before(const struct piece *piece, bool anywhere)
{
    struct nest *nest = piece->loop->nest;
    const struct block *block = nest->loop->header->dominator;
    for (int steps = 0; block && steps < MOST_DOMINATORS; block = block->dominator, steps++)
        list_each (value, block->values) {
            if ((*value)->op < OP_LOAD || (*value)->op > OP_CLEAR)
                continue;
            struct address address =
                nest_address(nest, (*value)->operands[0], nest->loop->header->dominator);
            if (same_storage(address.object, piece->object) &&
                (anywhere || poly_equal(address.offset, piece->accesses.items[0]->offset)))
                return true;
        }
    return false;
}

/* A reference, a dummy argument that is not optional, `this`, or a host's variables. */
static bool cannot_be_null(const struct value *pointer)
{
    const struct variable *variable = pointer->variable;
    return pointer->type->is_reference ||
           (pointer->op == OP_PARAMETER && variable && variable->name &&
            (variable->artificial || strcmp(variable->name, "this") == 0));
}

/* As by present(). */
static bool is_tested(const struct value *pointer)
{
    list_each (user, pointer->users)
        if (op_is_comparison((*user)->op) || ((*user)->op == OP_ASSIGN && is_tested(*user)))
            return true;
    return false;
}

bool piece_exists(const struct piece *piece, bool is_section)
{
    const struct object *object = piece->object;
    struct nest *nest = piece->loop->nest;
    const struct access *first = piece->accesses.items[0];
    bool is_there = object->kind == OBJECT_VARIABLE || cannot_be_null(object->pointer) ||
                    (object->kind == OBJECT_HEAP &&
                     block_dominates(object->pointer->block, nest->loop->header));
    bool always = true;
    list_each (access, piece->accesses)
        always &= range_always_runs(nest, (*access)->value->block);
    if (nest->unit->language == LANGUAGE_FORTRAN && object->kind == OBJECT_PARAMETER && always &&
        !is_tested(object->pointer))
        return true;
    if (is_there && (!is_section || poly_is_constant(first->offset, NULL)))
        return true;
    bool is_element = first->offset && !poly_varies(first->offset);
    if (is_element || !is_section)
        return is_touched_before(piece, !is_element) ||
               (always && first->value->block->loop == nest->loop &&
                counting_surely_runs(piece->loop));
    return always &&
           (is_there || is_touched_before(piece, true) || counting_surely_runs(piece->loop));
}
