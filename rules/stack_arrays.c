#include "rules/stack_arrays.h"

#include "analysis/ir/body.h"

#include <string.h>

enum { MIB = 1 << 20 };

/* The main program's variables are saved, and a module's are global. */
static void *find_largest(struct unit_check *check)
{
    const struct variable **largest = arena_new(check->arena, const struct variable *);
    list_each (function, check->functions) {
        if (!(*function)->symbol || strcmp((*function)->symbol, "MAIN__") == 0)
            continue;
        for_each_value (value, (*function)->blocks)
            for (int i = 0; i < value->operand_count; i++) {
                const struct value *operand = value->operands[i];
                const struct variable *variable =
                    operand && operand->op == OP_ADDRESS ? operand->variable : NULL;
                if (variable && variable->storage == STORAGE_STATIC && variable->name &&
                    !variable->artificial && variable->place.line >= (*function)->place.line &&
                    variable->place.line <= (*function)->last_line &&
                    variable->type->size >= (*largest ? (*largest)->type->size : MIB))
                    *largest = variable;
            }
    }
    return largest;
}

void note_stack_arrays(struct unit_check *check, struct finding *finding)
{
    if (check->unit->language != LANGUAGE_FORTRAN || check->unit->openmp)
        return;
    const struct variable *array =
        *(const struct variable *const *)check_shared(check, find_largest);
    if (array)
        finding_note(check->arena, finding, array->place,
                     "-fopenmp moves local arrays such as '%s' (%lld MiB) to the stack, which they "
                     "can overflow: give them 'save' or 'allocatable', or run after "
                     "'ulimit -s unlimited'",
                     array->name, (long long)(array->type->size / MIB));
}
