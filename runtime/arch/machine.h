/* All that the runtime knows of one kind of processor. A port adds a folder with these two headers,
   and a branch here and in jump.h. Its machine.h defines:

   REGISTERS, STACK_POINTER   how many registers a sample holds, in DWARF's order, and which is that
   OLDEST_LIBC_VERSION        of glibc's symbols
   CONDITION_VERSION          that of today's pthread_cond_t; null if there never was another
   RELOCATES_CALL, _ADDRESS, _DATA   the types of relocation that give a word a function's address
   kernel_call()              a system call, giving minus the error number on failure
   cycles_now()               a counter that is cheap to read and rises at a steady rate
   spin_pause()               for each turn of a loop that polls
   floating_point_hold()      turns traps off, and gives the flags and modes to ..._restore()
   registers_read()           from a signal's context
   bytes_copy()               memcpy, out of the sight of sanitizers
   is_unoptimized_shim()      whether a return address lies in libstdc++'s __gthread_mutex_lock,
                              compiled without optimization; false is always safe */
#ifndef PARADVISE_ARCH_MACHINE_H
#define PARADVISE_ARCH_MACHINE_H

#if defined __x86_64__
#include "runtime/arch/x86_64/machine.h"
#else
#error "the runtime has not been ported to this processor"
#endif

#endif
