/* One x86-64 instruction of an image. */
#ifndef PARADVISE_INSTRUCTION_H
#define PARADVISE_INSTRUCTION_H

#include "tool/run/code/image.h"

#include <Zydis/Zydis.h>

/* Registers go by DWARF's numbers. */
enum { NO_REGISTER = -1, SAMPLED_IP = 16, GENERAL_REGISTERS = 16 };

struct instruction {
    uint64_t address;
    ZydisDecodedInstruction code;
    ZydisDecodedOperand operands[ZYDIS_MAX_OPERAND_COUNT];
};

bool instruction_decode(const struct image *image, uint64_t address, struct instruction *to);

/* Of the general register that holds this one; NO_REGISTER or 0 for any other. */
int register_number(ZydisRegister name);
unsigned register_bit(ZydisRegister name);
unsigned registers_written(const struct instruction *instruction);

/* The visible operand in memory to which it does one of those actions, or null. */
const ZydisDecodedOperand *memory_operand(const struct instruction *instruction, unsigned actions);

/* Where a direct jump leads; 0 for any other instruction. */
uint64_t jump_target(const struct instruction *instruction);

#endif
