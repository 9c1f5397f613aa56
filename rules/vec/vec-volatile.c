/* A volatile access happens once for each time the source says, and in that order. */
#include "analysis/ir/evidence.h"
#include "rules/vec/scalar_loop.h"

static void check(struct scalar_loop *loop)
{
    for_each_value (effect, loop->nest->loop->blocks) {
        if (effect->op == OP_ASM && effect->type->kind == TYPE_VOID &&
            gcc_shows(loop, OPAQUE_ACCESS | STOPPED_EARLY)) {
            finding_note(loop->arena,
                         add_blocker(loop, "vec-volatile", WEIGHT_VOLATILE, REMEDY_NONE,
                                     "an 'asm' statement must run once in every iteration"),
                         effect->place,
                         "GCC cannot see into it; only moving it out of the loop helps");
            return;
        }
    }
    list_each (slot, loop->nest->accesses) {
        const struct access *access = *slot;
        if (!access->value->is_volatile)
            continue;
        const char *name = spell_access(loop->unit, access);
        bool can_be_copied =
            !access->writes && access_is_fixed(access) && !access->object->writes.count;
        struct finding *finding = add_blocker(
            loop, "vec-volatile", WEIGHT_VOLATILE, can_be_copied ? REMEDY_KNOWN : REMEDY_NONE,
            "'%s' is volatile, so it must be %s once in every iteration", name,
            access->writes ? "written" : "read");
        finding_note(
            loop->arena, finding, access->value->place,
            can_be_copied
                ? "if one value will do for the whole loop, copy '%s' to a local variable before it"
                : "unless '%s' is a device's memory, work on a copy that is not volatile",
            name);
        return;
    }
}

const struct rule rule_vec_volatile = {.id = "vec-volatile",
                                       .summary = "a volatile access keeps a loop scalar",
                                       .check_scalar_loop = check};
