/* See runtime/arch/jump.h. */
#ifndef PARADVISE_X86_64_JUMP_H
#define PARADVISE_X86_64_JUMP_H

#define JUMP(name, wrapper)                                                                        \
    ".pushsection .rodata; 2: .asciz \"" #name "\"; 3: .asciz \"" wrapper "\"\n"                   \
    ".section paradvise_entries, \"aw\"; .balign 8; 1: .quad 0, 0, 2b, 3b, " #name "\n"            \
    ".text; .type " #name ", @function\n" #name ": .cfi_startproc\n"                               \
    "lea 1b(%rip), %r11; jmp *(%r11)\n"                                                            \
    ".cfi_endproc; .size " #name ", . - " #name "; .popsection\n"

/* Both take the entry in r11, and keep every register that can hold an argument. */
#define JUMP_TARGETS                                                                               \
    ".pushsection .text\n"                                                                         \
    "front_pass_on: .cfi_startproc\n"                                                              \
    "    mov paradvise_binding_caller@gottpoff(%rip), %r10\n"                                      \
    "    pushq (%rsp); .cfi_adjust_cfa_offset 8\n"                                                 \
    "    popq %fs:(%r10); .cfi_adjust_cfa_offset -8\n"                                             \
    "    jmp *8(%r11)\n"                                                                           \
    "front_first_call:\n"                                                                          \
    "    .irp r, rax, rdi, rsi, rdx, rcx, r8, r9, r11\n"                                           \
    "    push %\\r; .cfi_adjust_cfa_offset 8\n"                                                    \
    "    .endr\n"                                                                                  \
    "    sub $24, %rsp; .cfi_adjust_cfa_offset 24\n"                                               \
    "    movaps %xmm0, (%rsp)\n"                                                                   \
    "    mov %r11, %rdi\n"                                                                         \
    "    call front_bind\n"                                                                        \
    "    movaps (%rsp), %xmm0\n"                                                                   \
    "    add $24, %rsp; .cfi_adjust_cfa_offset -24\n"                                              \
    "    .irp r, r11, r9, r8, rcx, rdx, rsi, rdi, rax\n"                                           \
    "    pop %\\r; .cfi_adjust_cfa_offset -8\n"                                                    \
    "    .endr\n"                                                                                  \
    "    jmp *(%r11)\n"                                                                            \
    ".cfi_endproc; .popsection"

#endif
