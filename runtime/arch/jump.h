/* The assembly of runtime/front/front.c, whose functions forward calls of any type. A port defines
   these strings:

   JUMP(name, wrapper)   a function that jumps to the `target` of its `struct entry`, and that entry
   JUMP_TARGETS          front_first_call, which calls front_bind(entry) and jumps again,
   and front_pass_on, which sets binding_caller and jumps to the entry's `next` */
#ifndef PARADVISE_ARCH_JUMP_H
#define PARADVISE_ARCH_JUMP_H

#if defined __x86_64__
#include "runtime/arch/x86_64/jump.h"
#endif

#endif
