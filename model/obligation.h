/* What advice rests on, other than proof. The three sorts are kept apart:

   - An obligation is about safety: if it fails, following the advice breaks the program. It is a
     typed value, so that the whole program's records, a guard or a checking run can settle it.
   - A licence is a change in results that the user must permit, such as in rounding.
   - A premise is about profit: if it fails, the advice is only useless. It is a sentence.

   A patch is safe only if it leaves no obligation open and takes no licence. */
#ifndef PARADVISE_OBLIGATION_H
#define PARADVISE_OBLIGATION_H

#include "model/path.h"
#include "model/place.h"

enum obligation_kind {
#define OBLIGATION(name, stored, wording) OBLIGATION_##name,
#include "model/obligations.def"
#undef OBLIGATION
};

/* From best to worst. */
enum standing {
    STANDING_HOLDS,   /* in every use that there can be */
    STANDING_OPEN,    /* nothing in sight speaks against it */
    STANDING_DOUBTED, /* some code may break it */
    STANDING_BROKEN
};

struct ruling {
    enum standing standing;
    struct place witness; /* the code that speaks against it, where there is one place to blame */
};

static inline struct ruling ruling_worse(struct ruling a, struct ruling b)
{
    return b.standing > a.standing ? b : a;
}

struct operand {
    struct path path;
    const char *name; /* in the user's words; it decides nothing */
    bool rows;        /* it stands for all that the pointers in `name` lead to */
};

/* Only open ones are kept: a proved one is dropped, and a doubted or refuted one takes the advice
   with it. analysis/symbolic/oblige.h makes them. */
struct obligation {
    enum obligation_kind kind;
    uint64_t id;          /* from the kind, function, paths and condition; never from a line */
    const char *function; /* the symbol of the function in which the paths are rooted */
    LIST(struct operand) operands;
    const struct quantity *condition; /* or null */
    struct place place;               /* of the code that raised it, where the wording names that */
    /* Null, or an expression in the unit's language that can be evaluated just above the loop, and
       is true only if the obligation holds. A directive with it in an `if` clause is safe. */
    const char *guard;
    bool may_coincide; /* OBLIGATION_APART also holds if the two pointers are equal */
    /* It is that of a copy of the loop, where a call was inlined. It is not worded: the loop's own
       stand for it, and stay open while it does. */
    bool of_copy;
    const char *text; /* of OBLIGATION_STATED */
};
typedef LIST(struct obligation) obligation_list;

/* Appends it with its id, unless one with that id is there. */
void obligation_add(struct arena *arena, obligation_list *list, struct obligation obligation);
void obligations_add(struct arena *arena, obligation_list *list, const obligation_list *more);

const char *obligation_text(struct arena *arena, const struct obligation *obligation);
/* Sentences that complete "this assumes that". Many of one kind share a sentence. */
text_list obligations_texts(struct arena *arena, const obligation_list *list);

/* Bits. */
enum licence {
    LICENCE_REORDER = 1,     /* terms are combined in another order: rounding, NaNs, signed zeros */
    LICENCE_ERRNO = 2,       /* mathematical functions may leave another value in errno */
    LICENCE_ROUNDING = 4,    /* GCC may round the same operations differently */
    LICENCE_LIBMVEC = 8,     /* the vector forms of mathematical functions are used */
    LICENCE_EXCEPTIONS = 16, /* floating-point exceptions are raised in branches not taken */
    LICENCE_REPAIR = 32,     /* a defect is repaired, so the program does something else */
    LICENCE_FORMULA = 64     /* another formula computes the same quantity */
};

#endif
