/* What the plugin tells the rules about one unit: each function as a small control-flow graph of
   values, and what the optimizer later made of the loops.

   The plugin takes a function just after gimplification, so it still has the source's shape: its
   variables, scopes and OpenMP constructs. Every variable is memory then, reached by loads and
   stores through byte addresses. analysis/ir/body.h inlines calls and turns locals into SSA
   values, and fills in the fields marked "from body.h". */
#ifndef PARADVISE_FACTS_H
#define PARADVISE_FACTS_H

#include "model/dialect.h"
#include "model/record.h"

/* Declared first, so that in the plugin they do not mean GCC's types of the same names. */
struct block;
struct function;
struct loop;

enum type_kind {
    TYPE_VOID,
    TYPE_BOOL,
    TYPE_SIGNED,
    TYPE_UNSIGNED,
    TYPE_REAL,
    TYPE_COMPLEX,
    TYPE_POINTER,
    TYPE_VECTOR,
    TYPE_ARRAY,
    TYPE_RECORD
};

/* How a Fortran array without a descriptor is flattened: offset + the sum of subscript * stride. */
struct shape {
    int rank;
    int64_t offset;      /* 0 unless it is a constant */
    int64_t strides[15]; /* in elements; 0 where not a constant */
    bool assumed_size;   /* declared as a(*) */
};

struct type {
    enum type_kind kind;
    int64_t size; /* in bytes; 0 if variable or incomplete */
    int align;
    const char *name;          /* "pthread_attr_t", "std::thread", "double"; or null */
    const struct type *target; /* of a pointer, or the element of an array */
    const struct shape *shape; /* or null */
    bool is_enum;
    bool is_restrict, is_reference, is_const;
    /* A copy is more than its bytes: it runs the class's own code, or takes components along. */
    bool copies_deeply;
    bool needs_constructing;
};

enum storage {
    STORAGE_LOCAL,
    STORAGE_STATIC, /* one for the program, and only this unit can name it */
    STORAGE_GLOBAL,
    STORAGE_THREAD /* thread-local or threadprivate */
};

struct variable {
    const char *name;   /* null for a temporary */
    const char *symbol; /* for the linker; null for a local */
    const char *text;   /* of a string constant */
    const struct type *type;
    struct place place;
    enum storage storage;
    int align;
    bool artificial; /* the compiler made it, even if it has a name */
    bool is_parameter, is_volatile, read_only;
    bool defined;          /* its storage is in this unit */
    bool address_taken;    /* as the front end saw it */
    bool has_aliases;      /* the unit also calls it by another name */
    bool initialized;      /* static, and declared with a value */
    struct function *host; /* of a static variable of a Fortran procedure */
    struct block *scope;   /* where a local's lifetime begins */
    bool escapes;          /* from body.h: a local's address is stored, or passed to a call */
    bool promoted;         /* from body.h: it lives in SSA values, not in memory */
    bool lasts;            /* from body.h: some function may read what an earlier call left there */
    bool captured;         /* from body.h: a nested procedure names it too */
    LIST(struct place) callee_uses; /* from body.h: the calls in which that procedure does */
    int number;            /* tells apart the statics of one name; for a local, see origin.h */
    struct loop *home;     /* cache for body.h */
    text_list targets;     /* the variables, by name, that its static initializer points into */
    LIST(int64_t) numbers; /* the first elements of that initializer, for an array of integers */
    /* Of C++: a structured binding; and special members that its class does not offer. */
    bool is_binding, lacks_default, lacks_copy, lacks_assignment;
};

enum op {
    /* These four have no block. */
    OP_CONSTANT,  /* `number`, or `real` for a real type; a null pointer is 0 */
    OP_UNDEFINED, /* a variable read before it is set */
    OP_ADDRESS,   /* of `variable` */
    OP_FUNCTION,  /* the address of `function` */

    OP_PARAMETER, /* argument `number`; an aggregate arrives, and is returned, by its address */
    OP_PHI,       /* one operand for each of the block's predecessors, in order */
    OP_ASSIGN,    /* its operand, stored to the promoted, named `variable` at byte `number` */

    /* Arithmetic. Adding to a pointer, which is the first operand, counts bytes. */
    OP_ADD,
    OP_SUB,
    OP_MUL,
    OP_DIV,
    OP_MOD,
    OP_MIN,
    OP_MAX,
    OP_AND,
    OP_OR,
    OP_XOR,
    OP_SHL,
    OP_SHR,
    OP_LT,
    OP_LE,
    OP_GT,
    OP_GE,
    OP_EQ,
    OP_NE,
    OP_NEG,
    OP_NOT,
    OP_ABS,
    OP_CONVERT,
    OP_SELECT,  /* condition, value if true, value if false */
    OP_OPAQUE,  /* any other function of its operands, told apart by `name` and `number` */
    OP_FIELD,   /* the address of member `name`, `number` bytes after the operand */
    OP_ELEMENT, /* array address, index, element size[, number of elements]; `array` is its type */

    OP_LOAD,  /* address */
    OP_STORE, /* address, value; the type is that of the memory */
    OP_COPY,  /* to, from: an aggregate of `number` bytes, too large to go member by member */
    OP_CLEAR, /* address: the same, set to zero */
    OP_CALL,  /* arguments; if `function` is null, the pointer called comes last */
    OP_ASM,
    OP_CONSTRUCT, /* where `block->construct` begins; the operands belong to its clauses */

    /* A block that has none of these last falls to its one successor, or never returns. */
    OP_BRANCH, /* condition: the first successor if it is true, else the second */
    OP_SWITCH, /* index */
    OP_RETURN  /* [value] */
};

/* A call that body.h replaced by the callee's body. */
struct inlining {
    struct function *callee;
    struct place place;           /* of the call */
    const struct inlining *inner; /* the call within the callee that the code came through */
};

struct value {
    enum op op;
    int id; /* from body.h: unique in the function, and rising in the order of its blocks */
    const struct type *type;
    struct place place; /* code from a system header has the place of the user's call */
    struct block *block;
    struct value **operands;
    int operand_count;
    bool is_volatile, is_atomic;
    bool sets_result; /* a store or assignment that is part of a call statement */
    bool any_type;    /* an access through a union or the like, which may alias any type */
    union {
        int64_t number;
        double real;
    };
    const char *name;
    struct variable *variable; /* also what a phi merges, and what a parameter is called */
    union {
        struct function *function;
        const struct type *array;
    };
    const struct inlining *inlined; /* from body.h: the outermost call that it came through */
    LIST(struct value *) users;     /* from body.h */
    struct value *replacement;      /* scratch for body.h */
};
typedef LIST(struct value *) value_list;

enum clause_kind {
    CLAUSE_OTHER,
    CLAUSE_SHARED,
    /* These six give a thread a copy of its own. */
    CLAUSE_PRIVATE,
    CLAUSE_FIRSTPRIVATE,
    CLAUSE_LASTPRIVATE,
    CLAUSE_REDUCTION,
    CLAUSE_IN_REDUCTION,
    CLAUSE_LINEAR,

    CLAUSE_MAP, /* also the `to` and `from` of an update */
    CLAUSE_SCHEDULE,
    CLAUSE_NUM_THREADS,
    CLAUSE_IF,
    CLAUSE_COLLAPSE,
    CLAUSE_ORDERED,
    CLAUSE_NOWAIT,
    CLAUSE_DEPEND
};

enum schedule { SCHEDULE_STATIC, SCHEDULE_DYNAMIC, SCHEDULE_GUIDED, SCHEDULE_OTHER };

/* A clause of an OpenMP or OpenACC construct, implicit ones included. */
struct clause {
    enum clause_kind kind;
    enum schedule schedule;
    bool goes_in, comes_back;  /* what a map copies */
    struct variable *variable; /* that it names, or null */
    /* Indexes into the operands of the OP_CONSTRUCT, or -1: the clause's expression (threads,
       chunk, condition, mapped address), and the bytes that a map moves. */
    int operand, size_operand;
};

enum construct_kind {
#define CONSTRUCT(kind, name) CONSTRUCT_##kind,
#include "model/constructs.def"
#undef CONSTRUCT
};

/* A combined directive is a nest of these. */
struct construct {
    enum construct_kind kind;
    const char *name; /* of a critical section, or null */
    struct place place;
    struct construct *parent;
    LIST(struct clause) clauses;
    struct value *begin; /* its OP_CONSTRUCT */
};

/* A loop as the source has it. Each instantiation of a template has its own. */
struct source_loop {
    struct place place; /* the keyword */
    int last_line;
    struct function *function;
    struct source_loop *parent;
    struct construct *construct; /* the innermost directive that this is a loop of, or null */
    int collapsed;               /* its position among the loops of that directive, from 0 */
    bool implicit;  /* a Fortran array expression, or a loop of a system header: not in the table */
    unsigned label; /* GCC's number for the label that it jumps back to; 0 under a directive */

    struct loop *loop;                     /* from body.h; null if it can never repeat */
    LIST(const struct loop_copy *) copies; /* from verdict.h */
    struct loop_entry entry;               /* its row in the loop table */
};

struct block {
    int id; /* from body.h: its index in the function's blocks */
    value_list values;
    LIST(struct block *) successors;
    struct construct *construct; /* the innermost one around it, or null */
    struct source_loop *opens;   /* the loop whose text begins here, or null */

    /* From body.h. */
    LIST(struct block *) predecessors;
    struct block *dominator;
    int enter, leave;  /* its interval in the dominator tree */
    struct loop *loop; /* the innermost one around it; the function's root if there is none */
    const struct inlining *inlined;
    struct block *replacement;
};
typedef LIST(struct block *) block_list;

enum cost_model { COST_VERY_CHEAP, COST_CHEAP, COST_DYNAMIC };

/* The options that a function is compiled with, attributes included. */
struct flags {
    int level; /* the number after -O */
    bool for_size, for_debug;
    bool vectorize;
    bool vectorize_refused; /* by an explicit -fno- option */
    bool versions_strides;  /* GCC copies a loop for the case that a stride is 1 */
    enum cost_model cost_model;
    bool trapping_math, errno_math, associative_math, finite_math;
    bool wraps;          /* signed integers do, as with -fwrapv */
    bool traps_overflow; /* of signed integers */
    int vector_bytes;    /* that the target prefers; 0 if it has no vectors */

    bool has_popcount, has_fma; /* the target's instructions */
    bool contracts;             /* GCC may fuse a product with a sum, if it has the instruction */
};

struct function {
    const char *name;   /* without scope or "__builtin_": "sqrt", "lock", "thread", "~thread" */
    const char *scope;  /* "std::mutex", without template arguments; "" if there is none */
    const char *title;  /* what a finding calls it: "Grid::step"; a lambda has its host's */
    const char *symbol; /* for the linker; may be null for a function from a system header */
    const char *header; /* the system header that declares it; null if it is built in */
    struct place place;
    int last_line;
    const struct type *result;
    const struct type *owner; /* the class of a method, or null */
    /* For each argument, 'r' if the callee only reads through it, else '.'; or null. */
    const char *argument_use;
    bool system;     /* declared in a system header, or built in */
    bool artificial; /* written by the compiler */
    bool external;   /* other units can call it */
    bool is_lambda, is_const, is_pure, is_noreturn, is_allocator, has_simd_clone, address_taken;
    bool is_constexpr, is_coroutine, is_acc_routine, is_declare_target;
    bool resumes;       /* the body of a coroutine, which is entered again after each suspension */
    bool replaceable;   /* weak: the linker may choose another body */
    bool is_repeatable; /* inline, or a template: other units may have the same body */

    /* Only where the unit has the body. */
    bool irregular; /* computed gotos or setjmp: the graph is not the whole truth */
    bool too_large; /* past the limit: it has loops but no blocks */
    bool crashed;   /* its analysis did; it then counts as too large */
    struct flags flags;
    block_list blocks;        /* the entry first; from body.h, in reverse postorder */
    value_list dropped_calls; /* of a function that is too large */
    LIST(struct variable *) locals;
    LIST(struct source_loop *) source_loops; /* outer before inner, in the order of the text */
    bool loops_located;                      /* by source.h */
    LIST(struct construct *) constructs;

    /* From body.h. */
    enum { BODY_RAW, BODY_BUILDING, BODY_READY } state;
    int value_count, inlined_depth;
    struct loop *root;                      /* stands for the whole body, at depth 0 */
    LIST(struct loop *) loops;              /* outer before inner; without the root */
    struct effects *effects;                /* cache for effects.h */
    const struct library_function *library; /* cache for library.h */
    bool library_searched;
};

struct late_call {
    const char *name; /* null for a call through a pointer */
    struct place place;
};

/* One loop of the optimized code, which may be any copy of a source loop. */
struct loop_copy {
    LIST(struct place) exits; /* the tests that leave it */
    LIST(struct place) body;  /* a few of its own statements, in case the tests have no place */
    bool from_system;         /* its text is in a system header, and the places are the calls */
    bool innermost;
    bool tried; /* the vectorizer looked at it; otherwise this is only a loop in the final code */

    /* What the vectorizer was given. */
    int exit_count;
    bool has_branches;
    bool seems_rare; /* GCC guesses that it seldom runs, and so passes over it */
    LIST(struct late_call) calls;

    /* What it did. */
    bool vectorized, versioned;
    bool outer_vectorized; /* as part of the loop around it */
    int vector_bytes;
    text_list messages; /* its "missed" remarks, in order */
};

/* A statement that is still there in the final code. */
struct remnant {
    struct place place;
    bool is_store;
    bool is_block_call; /* memset, memcpy or the like */
    bool in_loop;
};

/* A pragma that GCC itself did not know. */
struct pragma {
    struct place place;
    const char *family, *word; /* "paradvise" and "off"; "omp" and "parallel"; word may be "" */
};

/* What the command line says about a GPU. A figure that was not given is 0. */
struct gpu_options {
    bool present; /* it shows that the user has one */
    bool openacc; /* advice is wanted in OpenACC */
    double gops, host_gops, link_gbs, launch_us;
};

/* An address in the initializer of a static variable: that of a variable or of a function. */
struct initial_pointer {
    struct variable *holder, *variable;
    struct function *function;
};

struct function_alias {
    const char *symbol;
    struct function *function;
};

struct unit {
    struct arena *arena; /* owns the facts, and all that is derived from them */
    const char *source, *directory, *compiler;
    enum language language;
    struct dialect dialect;
    /* Of C and C++, else null. The first gives "NAME BODY" or "NAME(PARAMETERS) BODY" for a macro
       that is defined where the unit ends; the second has the names of floating constants. */
    const char *(*macro_definition)(const char *name);
    const struct map *real_constants;
    bool openmp, openmp_simd, openacc;
    bool strict_aliasing; /* unless the user turned it off */
    bool pending;         /* -flto: nothing has been optimized yet */
    bool details;         /* the loop table should carry what 'paradvise fix' needs */
    int cache_line;
    struct gpu_options gpu;
    LIST(struct function *) functions; /* those with a body */
    LIST(struct initial_pointer) initial_pointers;
    LIST(struct function_alias) aliases;
    LIST(struct variable *) thread_variables; /* that it defines */
    text_list exported_variables;             /* the symbols of those that it defines */
    LIST(struct pragma) pragmas;
    LIST(struct loop_copy *) copies;
    LIST(struct remnant) remnants;
    LIST(struct place) interchanged; /* a test of each nest whose loops GCC itself exchanged */
    struct map *real_paths;          /* by the names that a prefix map gave them; or null */
    enum { TRANSIENTS_UNSOUGHT, TRANSIENTS_KNOWN, TRANSIENTS_HIDDEN } transients; /* for body.h */
    int call_depth;          /* scratch for body.h */
    struct map *sources;     /* cache for source.h */
    struct map *small_cases; /* cache for shortness.h */
    struct budget *budget;   /* the state of budget.h */
    struct solver *solver;   /* the state of dependence.h */
};

/* Appends a value with that many operands, still null, to the block if there is one. */
struct value *value_add(struct arena *arena, struct block *block, enum op op,
                        const struct type *type, int operand_count);
struct value *value_constant(struct arena *arena, const struct type *type, int64_t number);
struct block *block_add(struct arena *arena, struct function *function);

/* The value that this one only renames or converts; or null. */
struct value *value_renamed(const struct value *value);
/* The value behind any assignments. */
struct value *value_plain(struct value *value);
/* The same, also behind conversions that keep an integer or a pointer intact. */
struct value *value_unconverted(struct value *value);
bool value_is_constant(struct value *value, int64_t *number);
/* Whether the two are the same expression. Loads of one address count as the same. */
bool values_match(struct value *a, struct value *b);
/* Whether it is the "stride", "offset" or "span" of a Fortran array: a variable of gfortran's, or a
   member of a descriptor. */
bool value_has_role(const struct value *value, const char *role);
/* Its place in the function's own text: for inlined code, the call. */
struct place value_outer_place(const struct value *value);
/* The branch, switch or return that ends the block, or null. */
struct value *block_terminator(const struct block *block);

static inline bool type_is_integer(const struct type *type)
{
    return type->kind == TYPE_BOOL || type->kind == TYPE_SIGNED || type->kind == TYPE_UNSIGNED;
}

static inline bool type_is_floating(const struct type *type)
{
    return type->kind == TYPE_REAL || type->kind == TYPE_COMPLEX;
}

static inline bool type_is_narrow_unsigned(const struct type *type)
{
    return type->kind == TYPE_UNSIGNED && type->size == 4;
}

/* A long double or a __float128, which neither vectors nor GPUs hold. */
static inline bool type_is_wide_real(const struct type *type)
{
    return type->kind == TYPE_REAL && type->size > (int64_t)sizeof(double);
}

static inline bool op_is_comparison(enum op op)
{
    return op >= OP_LT && op <= OP_NE;
}

/* Its result depends on its operands alone. */
static inline bool op_is_pure(enum op op)
{
    return op >= OP_ASSIGN && op <= OP_ELEMENT;
}

/* Whether this is `scope::name`. */
bool function_is(const struct function *function, const char *scope, const char *name);

/* As a directive spells it: "target data". */
const char *construct_name(enum construct_kind kind);

static inline bool construct_is_openacc(const struct construct *construct)
{
    return construct->kind >= CONSTRUCT_ACC_PARALLEL;
}

/* The innermost construct of that kind, from this one outwards; or null. */
struct construct *construct_find(struct construct *construct, enum construct_kind kind);
/* The first clause of that kind, on that variable unless it is null; or null. */
const struct clause *construct_clause(const struct construct *construct, enum clause_kind kind,
                                      const struct variable *variable);

#endif
