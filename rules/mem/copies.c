#include "rules/mem/copies.h"

#include "analysis/symbolic/spelling.h"

#include <fnmatch.h>
#include <string.h>

enum { DEEPEST_NAME = 6 };

static bool is_copy_constructor(const struct function *function)
{
    const char *colon = strrchr(function->scope, ':');
    if (!function->system || !colon || strcmp(colon + 1, function->name) != 0 ||
        fnmatch("@(vector|basic_string|deque|list|valarray|?(unordered_)?(multi)@(map|set))",
                function->name, FNM_EXTMATCH) != 0 ||
        !function->blocks.count)
        return false;
    const struct type *parameters[2] = {0};
    list_each (value, function->blocks.items[0]->values)
        if ((*value)->op == OP_PARAMETER) {
            if ((*value)->number >= COUNT_OF(parameters))
                return false;
            parameters[(*value)->number] = (*value)->type;
        }
    const struct type *own = parameters[0] ? parameters[0]->target : NULL,
                      *other = parameters[1] ? parameters[1]->target : NULL;
    return own && other && other->is_const && own->name && other->name &&
           strcmp(own->name, other->name) == 0;
}

const struct function *container_copier(const struct value *value)
{
    /* The constructor that the compiler writes for a class copies its members. */
    const struct inlining *call = value->inlined;
    while (call && call->callee->artificial && !call->callee->system)
        call = call->inner;
    const struct function *callee = call ? call->callee : value->function;
    return callee && is_copy_constructor(callee) ? callee : NULL;
}

static const char *name_after(struct unit *unit, const struct value *pointer, int depth)
{
    list_each (slot, pointer->users) {
        struct value *user = *slot;
        const char *name = NULL;
        if (user->op == OP_STORE && user->operands[1] == pointer)
            name = spell_memory(unit, user->operands[0]);
        else if (user->op == OP_ASSIGN && value_has_users_name(user))
            name = user->variable->name;
        else if (depth < DEEPEST_NAME && (value_renamed(user) || user->op == OP_PHI))
            name = name_after(unit, user, depth + 1);
        if (name && spelling_is_whole(name))
            return name;
    }
    return NULL;
}

const char *allocation_name(struct unit *unit, const struct value *allocation)
{
    return name_after(unit, allocation, 0);
}

bool is_fortran_temporary(struct unit *unit, const struct value *allocation,
                          const struct lifetime *lifetime)
{
    return unit->language == LANGUAGE_FORTRAN && lifetime->release &&
           places_equal(allocation->place, lifetime->release->place) &&
           !allocation_name(unit, allocation);
}
