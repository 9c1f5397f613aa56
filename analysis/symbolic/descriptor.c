#include "analysis/symbolic/descriptor.h"

/* libgfortran's layout, in bytes. Each dimension has a stride, a lower and an upper bound. */
enum {
    WORD = sizeof(void *),
    AT_DATA = 0,
    AT_ELEMENT_SIZE = 2 * WORD,
    AT_RANK = 3 * WORD + sizeof(int),
    AT_DIMENSIONS = 4 * WORD + 2 * sizeof(int),
    HIGHEST_RANK = 15,
    LARGEST = 1 << 30
};

/* The offset into the variable; or -1 for another one, and -2 if it cannot be told. */
static int64_t offset_in(const struct variable *variable, struct value *address)
{
    int64_t offset = 0, index, size;
    bool known = true;
    for (; address->op == OP_FIELD || address->op == OP_ELEMENT; address = address->operands[0]) {
        if (address->op == OP_FIELD)
            offset += address->number;
        else if (value_is_constant(address->operands[1], &index) &&
                 value_is_constant(address->operands[2], &size) && index < HIGHEST_RANK &&
                 index >= 0)
            offset += index * size;
        else
            known = false;
    }
    return address->op != OP_ADDRESS || address->variable != variable ? -1 : known ? offset : -2;
}

/* What the call's own block last stored there, or null. Only the compiler names the variable. */
static struct value *member(const struct value *call, const struct variable *variable,
                            int64_t offset)
{
    struct value *stored = NULL;
    for (struct value **at = call->block->values.items; *at != call; at++)
        for (int i = 0; (*at)->op > OP_LOAD && i < (*at)->operand_count; i++) {
            int64_t touched = offset_in(variable, (*at)->operands[i]);
            if (touched == offset && (*at)->op == OP_STORE && i == 0)
                stored = (*at)->operands[1];
            else if (touched == -2 || (touched >= 0 && ((*at)->op != OP_STORE || i > 0)))
                stored = NULL;
        }
    return stored;
}

static bool number_at(const struct value *call, const struct variable *variable, int64_t offset,
                      int64_t *number)
{
    struct value *stored = member(call, variable, offset);
    return stored && value_is_constant(stored, number) && *number > -LARGEST && *number < LARGEST;
}

struct described_array described_array(const struct value *call, struct value *descriptor)
{
    const struct variable *variable = descriptor->op == OP_ADDRESS ? descriptor->variable : NULL;
    struct value *first = variable && variable->artificial && variable->storage == STORAGE_LOCAL
                              ? member(call, variable, AT_DATA)
                              : NULL;
    /* Given a null pointer, the library allocates. */
    if (!first || first->type->kind != TYPE_POINTER || value_unconverted(first)->op == OP_CONSTANT)
        return (struct described_array){0};
    struct described_array anywhere = {.first = first};
    int64_t size, rank, reach = 1;
    if (!number_at(call, variable, AT_ELEMENT_SIZE, &size) ||
        !number_at(call, variable, AT_RANK, &rank) || rank > HIGHEST_RANK)
        return anywhere;
    anywhere.element_size = size;
    for (; anywhere.rank < rank; anywhere.rank++) {
        anywhere.strides[anywhere.rank] =
            member(call, variable, AT_DIMENSIONS + 3 * anywhere.rank * WORD);
        anywhere.element_size = anywhere.strides[anywhere.rank] ? anywhere.element_size : 0;
    }
    bool contiguous = true;
    for (int64_t i = 0; i < rank; i++) {
        int64_t at = AT_DIMENSIONS + 3 * i * WORD, stride, lower, upper;
        if (!number_at(call, variable, at, &stride) ||
            !number_at(call, variable, at + WORD, &lower) ||
            !number_at(call, variable, at + WORD + WORD, &upper) || stride < 1 || upper < lower)
            return anywhere;
        contiguous &= stride == reach;
        reach += (upper - lower) * stride;
        if (reach > LARGEST)
            return anywhere;
    }
    return (struct described_array){
        .first = first, .bytes = reach * size, .contiguous = contiguous};
}
