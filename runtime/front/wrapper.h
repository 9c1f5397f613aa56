/* What the front, which is preloaded into every process, shares with the adapters that it loads.
   An adapter includes the file that generate.awk makes from its table, and so has a wrapper for
   each row. */
#ifndef PARADVISE_WRAPPER_H
#define PARADVISE_WRAPPER_H

#include "runtime/ranks/ranks.h"

/* An adapter exports one of these as "paradvise_NAME" for each function that it wraps. */
struct wrapper {
    void *function;
    void *real; /* set by the front */
};

/* `before` and `after` are statements over the parameters, `result`, and the exchange `x`. */
#define WRAP_WITH(name, type, cause, parameters, arguments, before, invoke, after, leave)          \
    static type wrap_##name parameters;                                                            \
    EXPORT struct wrapper paradvise_##name = {.function = (void *)wrap_##name};                    \
    static type wrap_##name parameters                                                             \
    {                                                                                              \
        static const struct call call = {#name, cause, .listed = true};                            \
        __typeof__(&wrap_##name) real = (__typeof__(real))paradvise_##name.real;                   \
        struct exchange exchange, *x = &exchange;                                                  \
        if (!exchange_begin(x, &call, CALLER))                                                     \
            return real arguments;                                                                 \
        before;                                                                                    \
        invoke arguments;                                                                          \
        after;                                                                                     \
        exchange_end(x);                                                                           \
        leave;                                                                                     \
    }

#define WRAP(name, type, cause, parameters, arguments, before, after)                              \
    WRAP_WITH(name, type, cause, parameters, arguments, before, type result = real, after,         \
              return result)

#define WRAP_VOID(name, type, cause, parameters, arguments, before, after)                         \
    WRAP_WITH(name, type, cause, parameters, arguments, before, real, after, return )

#endif
