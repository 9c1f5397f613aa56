/* See runtime/arch/machine.h. */
#ifndef PARADVISE_X86_64_MACHINE_H
#define PARADVISE_X86_64_MACHINE_H

#include <elf.h>
#include <stdbool.h>
#include <stdint.h>
#include <string.h>
#include <sys/ucontext.h>

enum { REGISTERS = 17, STACK_POINTER = 7 };

#define OLDEST_LIBC_VERSION "GLIBC_2.2.5"
#define CONDITION_VERSION "GLIBC_2.3.2"

enum {
    RELOCATES_CALL = R_X86_64_JUMP_SLOT,
    RELOCATES_ADDRESS = R_X86_64_GLOB_DAT,
    RELOCATES_DATA = R_X86_64_64
};

static inline long kernel_call(long number, long a, long b, long c, long d)
{
    register long fourth __asm__("r10") = d;
    __asm__ volatile("syscall"
                     : "+a"(number)
                     : "D"(a), "S"(b), "d"(c), "r"(fourth)
                     : "rcx", "r11", "memory");
    return number;
}

static inline uint64_t cycles_now(void)
{
    return __builtin_ia32_rdtsc();
}

static inline void spin_pause(void)
{
    __builtin_ia32_pause();
}

static inline uint64_t floating_point_hold(void)
{
    enum { NO_TRAPS_TO_NEAREST = 0x1f80 };
    uint64_t state = __builtin_ia32_stmxcsr();
    __builtin_ia32_ldmxcsr(NO_TRAPS_TO_NEAREST);
    return state;
}

static inline void floating_point_restore(uint64_t state)
{
    __builtin_ia32_ldmxcsr(state);
}

static inline void registers_read(uint64_t registers[REGISTERS], const ucontext_t *context)
{
    static const int order[REGISTERS] = {REG_RAX, REG_RDX, REG_RCX, REG_RBX, REG_RSI, REG_RDI,
                                         REG_RBP, REG_RSP, REG_R8,  REG_R9,  REG_R10, REG_R11,
                                         REG_R12, REG_R13, REG_R14, REG_R15, REG_RIP};
    for (int i = 0; i < REGISTERS; i++)
        registers[i] = context->uc_mcontext.gregs[order[i]];
}

static inline void bytes_copy(void *to, uintptr_t from, size_t size)
{
    __asm__ volatile("rep movsb" : "+D"(to), "+S"(from), "+c"(size) : : "memory");
}

static inline bool is_unoptimized_shim(const void *caller)
{
    static const unsigned char tail[] = {0xeb, 0x05, 0xb8, 0, 0, 0, 0}; /* jmp +5; mov $0, %eax */
    return (uintptr_t)caller % 4096 <= 4096 - sizeof tail && memcmp(caller, tail, sizeof tail) == 0;
}

#endif
