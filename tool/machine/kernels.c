/* An empty asm that may change a value keeps the compiler from folding or vectorizing its chain. */
#include "tool/machine/kernels.h"

typedef double pair __attribute__((vector_size(16)));
typedef double quad __attribute__((vector_size(32)));

enum { CHAINS = 8 };

#define KEEP(value, where) __asm__ volatile("" : "+" where(value))

#define REPEAT(type, where, chains, operator)                                                      \
    do {                                                                                           \
        type values[chains], operand = (type){0} + 1;                                              \
        KEEP(operand, where);                                                                      \
        _Pragma("GCC unroll 8") for (int i = 0; i < (chains); i++) values[i] = operand + 2;        \
        for (size_t done = 0; done < count; done += 4 * CHAINS) {                                  \
            _Pragma("GCC unroll 32") for (int i = 0; i < 4 * CHAINS; i++)                          \
            {                                                                                      \
                values[i % (chains)] = values[i % (chains)] operator operand;                      \
                KEEP(values[i % (chains)], where);                                                 \
            }                                                                                      \
        }                                                                                          \
    } while (0)

/* Defines the kernel for both widths, and the function that chooses. */
#define FOR_VECTORS(name, parameters, arguments, body)                                             \
    __attribute__((target("avx"))) static void name##_wide parameters                              \
    {                                                                                              \
        typedef quad vector;                                                                       \
        body;                                                                                      \
    }                                                                                              \
    void name parameters                                                                           \
    {                                                                                              \
        typedef pair vector;                                                                       \
        if (kernel_vector_bytes() == sizeof(quad))                                                 \
            name##_wide arguments;                                                                 \
        else                                                                                       \
            body;                                                                                  \
    }

#define PASS(statement)                                                                            \
    _Pragma("GCC unroll 4") for (vector *at = (vector *)data; at < (vector *)(data + bytes); at++) \
    {                                                                                              \
        vector value = *at;                                                                        \
        KEEP(value, "x");                                                                          \
        statement;                                                                                 \
    }

int kernel_vector_bytes(void)
{
    return __builtin_cpu_supports("avx") ? sizeof(quad) : sizeof(pair);
}

void kernel_integer_chain(size_t count)
{
    REPEAT(long, "r", 1, +);
}

void kernel_add_chain(size_t count)
{
    REPEAT(double, "x", 1, +);
}

void kernel_integers(size_t count)
{
    REPEAT(long, "r", CHAINS, +);
}

void kernel_scalars(size_t count)
{
    REPEAT(double, "x", CHAINS, *);
}

void kernel_divisions(size_t count)
{
    REPEAT(double, "x", CHAINS, /);
}

FOR_VECTORS(kernel_vectors, (size_t count), (count), REPEAT(vector, "x", CHAINS, *))
FOR_VECTORS(kernel_vector_divisions, (size_t count), (count), REPEAT(vector, "x", CHAINS, /))
FOR_VECTORS(kernel_read, (char *data, size_t bytes), (data, bytes), PASS())
FOR_VECTORS(kernel_update, (char *data, size_t bytes), (data, bytes), PASS(*at = value))
