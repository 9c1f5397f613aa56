#include "analysis/symbolic/access.h"

#include "analysis/library/library.h"
#include "analysis/symbolic/descriptor.h"
#include "analysis/symbolic/effects.h"

#include <string.h>

enum { MOST_WRITES_COMPARED = 64 };

/* The one origin; or else the pointer at which the walk of a loop starts, or a merge. */
static struct value *base_of(struct nest *nest, struct value *pointer)
{
    struct origins origins = origins_of(pointer);
    if (origins.count == 1)
        return origins.items[0];
    for (pointer = pointer_of(pointer).base;
         pointer->op == OP_PHI && pointer->block == pointer->block->loop->header;) {
        const struct symbol *symbol = poly_as_symbol(nest_poly(nest, pointer));
        struct value *start = loop_initial_value(pointer->block->loop, pointer);
        if (!start || (symbol && symbol->value == pointer))
            break;
        pointer = pointer_of(start).base;
    }
    return pointer;
}

/* Whether the pointer is only ever named through a `restrict` variable. */
static bool is_restricted(const struct nest *nest, const struct value *pointer)
{
    if (pointer->op == OP_PARAMETER || pointer->op == OP_LOAD)
        if (pointer->type->is_restrict)
            return true;
    list_each (slot, pointer->users) {
        const struct value *user = *slot;
        if (user->op == OP_ASSIGN && user->variable->type->is_restrict &&
            !user->variable->is_parameter && pointer->users.count == 1 &&
            !loop_defines(nest->loop, user))
            return true;
    }
    return false;
}

static void describe_object(struct nest *nest, struct object *object)
{
    struct value *pointer = object->pointer;
    object->is_restrict = is_restricted(nest, pointer);
    if (pointer->op == OP_ADDRESS) {
        object->kind = OBJECT_VARIABLE;
        object->variable = pointer->variable;
        object->fresh = nest->loop->parent && loop_declares(nest->loop, pointer->variable);
    } else if (pointer->op == OP_PARAMETER) {
        object->kind = OBJECT_PARAMETER;
        object->variable = pointer->variable;
    } else if (value_is_allocation(pointer)) {
        object->kind = OBJECT_HEAP;
        object->fresh = nest->loop->parent && loop_defines(nest->loop, pointer);
    } else if (pointer->op == OP_LOAD) {
        const char *member = value_plain(pointer->operands[0])->name;
        struct address holder = nest_address(nest, pointer->operands[0], pointer->block);
        object->kind = OBJECT_POINTEE;
        object->holder = holder.object;
        object->holder_offset = holder.offset;
        object->owned = member && strcmp(member, "_M_start") == 0;
    }
}

static struct object *object_at(struct nest *nest, struct value *base, const struct poly *poly)
{
    struct symbol *symbol = poly_as_symbol(poly);
    if (!symbol)
        symbol = nest_symbol_for(nest, base);
    if (!symbol->object) {
        struct object *object = symbol->object = arena_new(nest->arena, struct object);
        *object = (struct object){.kind = OBJECT_UNKNOWN, .base = symbol, .pointer = base};
        describe_object(nest, object);
    }
    return symbol->object;
}

struct address nest_address(struct nest *nest, struct value *pointer, const struct block *at)
{
    struct value *base = base_of(nest, pointer);
    const struct poly *start = nest_poly_at(nest, base, at);
    return (struct address){object_at(nest, base, start),
                            poly_sub(nest->arena, nest_poly_at(nest, pointer, at), start)};
}

struct symbol *access_irregular_symbol(const struct access *access)
{
    const struct poly *offset = access->offset;
    for (const struct object *object = access->object;;
         offset = object->holder_offset, object = object->holder) {
        if (offset)
            for_each_symbol (symbol, offset)
                if (symbol->varies && symbol->kind != SYMBOL_COUNTER)
                    return symbol;
        if (!object->base->varies || object->fresh)
            return NULL;
        if (!object->holder || !object->base->operands[0])
            return object->base;
    }
}

static struct access describe(struct nest *nest, struct value *value, struct value *pointer,
                              const struct poly *size)
{
    struct address address = nest_address(nest, pointer, value->block);
    bool is_typed = (value->op == OP_LOAD || value->op == OP_STORE) && !value->any_type;
    return (struct access){.value = value,
                           .pointer = pointer,
                           .object = address.object,
                           .offset = size ? address.offset : NULL,
                           .size = address.offset ? size : NULL,
                           .type = is_typed ? value->type : NULL};
}

static const struct object *root_of(const struct object *object)
{
    while (object->holder)
        object = object->holder;
    return object;
}

static struct access *add_access(struct nest *nest, struct value *value, struct value *pointer,
                                 const struct poly *size, bool writes)
{
    struct access *access = arena_new(nest->arena, struct access);
    *access = describe(nest, value, pointer, size);
    access->writes = writes;
    list_push(nest->arena, nest->accesses, access);
    if (access->offset)
        for_each_symbol (symbol, access->offset)
            nest->walks |= symbol->kind == SYMBOL_COUNTER && symbol->loop == nest->loop;
    if (writes)
        list_push(nest->arena, access->object->writes, access);
    if (writes && access->object->holder && access->object->writes.count == 1)
        list_push(nest->arena, nest->written_pointees, access->object);
    return access;
}

/* The bytes behind an argument with that letter; null if they may be any of its object. */
static const struct poly *bytes_touched(struct nest *nest, const struct value *call,
                                        const struct library_function *known, char letter)
{
    int64_t fixed = letter == 'i'           ? (int64_t)sizeof(int)
                    : letter == 'x'         ? call->operands[0]->type->size
                    : strchr("ae", letter)  ? (int64_t)sizeof(void *)
                    : strchr("rwm", letter) ? known->bytes
                                            : 0;
    if (fixed || !strchr("rwm", letter))
        return fixed ? poly_constant(nest->arena, fixed) : NULL;
    const struct poly *size = poly_constant(nest->arena, 1);
    for (int i = 0; known->arguments[i]; i++)
        if (known->arguments[i] == 'n')
            size = poly_mul(nest->arena, size, nest_poly_at(nest, call->operands[i], call->block));
    return size;
}

/* A comparison for qsort may read the elements that it is given, and nothing else. */
static bool only_compares(struct nest *nest, struct value *callback)
{
    callback = value_unconverted(callback);
    const struct effects *effects =
        callback->op == OP_FUNCTION ? effects_of(nest->unit, callback->function) : NULL;
    return effects && !effects->unknown && !effects->writes && !effects->globals.count;
}

/* A section of unknown size is one element, with an unknown subscript in each of its dimensions. */
static void add_section(struct nest *nest, struct value *call, const struct described_array *array,
                        bool writes)
{
    struct arena *arena = nest->arena;
    int64_t bytes = array->bytes ? array->bytes : array->element_size;
    struct access *access =
        add_access(nest, call, array->first, bytes ? poly_constant(arena, bytes) : NULL, writes);
    for (int i = 0; !array->bytes && access->offset && i < array->rank; i++) {
        const struct poly *step =
            poly_scale(arena, nest_poly_at(nest, array->strides[i], call->block), bytes);
        access->offset =
            poly_add(arena, access->offset,
                     poly_mul(arena, step, poly_symbol(arena, nest_new_symbol(nest, call, true))));
        access->size = access->offset ? access->size : NULL;
    }
}

static bool add_described(struct nest *nest, struct value *call, struct value *descriptor,
                          bool writes)
{
    struct described_array array = described_array(call, descriptor);
    if (!array.first)
        return false;
    add_access(nest, call, descriptor, NULL, false);
    /* The gaps in an array keep what they held. */
    if (!writes || !array.contiguous)
        add_section(nest, call, &array, false);
    if (writes)
        add_section(nest, call, &array, true);
    return true;
}

static bool add_library_call(struct nest *nest, struct value *call,
                             const struct library_function *known)
{
    int count = (int)strlen(known->arguments);
    bool complete = known->kind < LIBRARY_IO;
    if (count > call->operand_count && known->kind != LIBRARY_ALLOCATE)
        return false;
    for (int i = 0; i < count && i < call->operand_count; i++) {
        char use = known->arguments[i];
        struct value *pointer = call->operands[i];
        if (strchr("-nks", use) || (use != 'f' && value_unconverted(pointer)->op == OP_CONSTANT &&
                                    !value_unconverted(pointer)->number))
            continue;
        if (pointer->type->kind != TYPE_POINTER) {
            complete = false;
            continue;
        }
        if (use == 'd' || use == 'D') {
            complete &= add_described(nest, call, pointer, use == 'D');
            continue;
        }
        if (use == 'c') {
            complete &= only_compares(nest, pointer);
            continue;
        }
        const struct poly *size = bytes_touched(nest, call, known, use);
        int64_t bytes;
        if (poly_is_constant(size, &bytes) && bytes == 0)
            continue;
        if (strchr("rRmMa", use))
            add_access(nest, call, pointer, size, false);
        if (strchr("rR", use))
            continue;
        struct access *write = add_access(nest, call, pointer, size, true);
        const struct type *target = pointer->type->target;
        if (strchr("ix", use) && poly_is_constant(size, &bytes) && target &&
            target->size == bytes && target->kind == (use == 'i' ? TYPE_SIGNED : TYPE_REAL))
            write->type = target;
    }
    return complete;
}

/* False if the call may do more than was added. */
static bool add_call(struct nest *nest, struct value *call)
{
    struct function *callee = call->function;
    const struct library_function *known = library_find(callee);
    if (known)
        return add_library_call(nest, call, known);
    if (nest->without_calls && call_needs_summary(call))
        return false;
    const struct effects *effects = callee ? effects_of(nest->unit, callee) : NULL;
    if (!effects)
        return callee && callee->is_const;
    for (int i = 0; i < call->operand_count && i < 64; i++) {
        if (effects->reads >> i & 1)
            add_access(nest, call, call->operands[i], NULL, false);
        if (effects->writes >> i & 1)
            add_access(nest, call, call->operands[i], NULL, true);
    }
    list_each (global, effects->globals)
        add_access(nest, call, global->address, NULL, global->writes)->pointer = NULL;
    return !effects->unknown;
}

/* An asm statement with no instruction holds the compiler back, but does nothing. */
static bool is_only_a_barrier(const struct value *statement)
{
    return statement->name && !statement->name[strspn(statement->name, " \t\n")];
}

void nest_collect_accesses(struct nest *nest)
{
    for_each_value (value, nest->loop->blocks) {
        if ((value->op == OP_ASM && !is_only_a_barrier(value)) ||
            (value->op == OP_CALL && !add_call(nest, value)))
            list_push(nest->arena, nest->opaque, value);
        if (value->op < OP_LOAD || value->op > OP_CLEAR)
            continue;
        const struct poly *size =
            value->type->size ? poly_constant(nest->arena, value->type->size) : NULL;
        if (value->op == OP_COPY)
            add_access(nest, value, value->operands[1], size, false);
        add_access(nest, value, value->operands[0], size, value->op != OP_LOAD);
    }
}

bool objects_are_kin(const struct object *a, const struct object *b)
{
    for (; a != b && a->holder && b->holder; a = a->holder, b = b->holder) {
        int64_t left, right;
        if (poly_is_constant(a->holder_offset, &left) &&
            poly_is_constant(b->holder_offset, &right) && left != right)
            return false;
    }
    return a == b;
}

static bool is_overwritten_by(struct nest *nest, const struct access *read,
                              const struct object *object)
{
    if (object->writes.count > MOST_WRITES_COMPARED)
        return true;
    list_each (write, object->writes)
        if (!accesses_plainly_apart(nest, read, *write))
            return true;
    return false;
}

bool nest_overwrites(struct nest *nest, struct value *load)
{
    struct access read =
        describe(nest, load, load->operands[0], poly_constant(nest->arena, load->type->size));
    if (read.object->holder)
        list_each (written, nest->written_pointees)
            if (*written != read.object && root_of(*written) == root_of(read.object) &&
                objects_are_kin(*written, read.object) && is_overwritten_by(nest, &read, *written))
                return true;
    /* An opaque call may set any local whose address it is given. */
    const struct variable *variable =
        read.object->kind == OBJECT_VARIABLE ? read.object->variable : NULL;
    return is_overwritten_by(nest, &read, read.object) ||
           (variable && variable->escapes &&
            (read.object->fresh || (nest->without_calls && loop_alone_uses(nest->loop, variable))));
}
