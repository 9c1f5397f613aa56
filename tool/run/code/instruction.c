#include "tool/run/code/instruction.h"

bool instruction_decode(const struct image *image, uint64_t address, struct instruction *to)
{
    ZydisDecoder decoder;
    ZydisDecoderInit(&decoder, ZYDIS_MACHINE_MODE_LONG_64, ZYDIS_STACK_WIDTH_64);
    size_t size;
    const unsigned char *bytes = elf_bytes_at(image->elf, address, &size);
    to->address = address;
    return bytes &&
           ZYAN_SUCCESS(ZydisDecoderDecodeFull(&decoder, bytes, size, &to->code, to->operands));
}

int register_number(ZydisRegister name)
{
    static const int numbers[] = {0, 2, 1, 3, 7, 6, 4, 5, 8, 9, 10, 11, 12, 13, 14, 15};
    name = ZydisRegisterGetLargestEnclosing(ZYDIS_MACHINE_MODE_LONG_64, name);
    bool general = name >= ZYDIS_REGISTER_RAX && name <= ZYDIS_REGISTER_R15;
    return general ? numbers[name - ZYDIS_REGISTER_RAX] : NO_REGISTER;
}

unsigned register_bit(ZydisRegister name)
{
    int number = register_number(name);
    return number == NO_REGISTER ? 0 : 1U << number;
}

unsigned registers_written(const struct instruction *instruction)
{
    unsigned written = 0;
    for (int i = 0; i < instruction->code.operand_count; i++) {
        const ZydisDecodedOperand *operand = &instruction->operands[i];
        if (operand->type == ZYDIS_OPERAND_TYPE_REGISTER &&
            operand->actions & ZYDIS_OPERAND_ACTION_MASK_WRITE)
            written |= register_bit(operand->reg.value);
    }
    return written;
}

const ZydisDecodedOperand *memory_operand(const struct instruction *instruction, unsigned actions)
{
    for (int i = 0; i < instruction->code.operand_count_visible; i++) {
        const ZydisDecodedOperand *operand = &instruction->operands[i];
        if (operand->type == ZYDIS_OPERAND_TYPE_MEMORY &&
            operand->mem.type == ZYDIS_MEMOP_TYPE_MEM && operand->actions & actions &&
            instruction->code.mnemonic != ZYDIS_MNEMONIC_NOP)
            return operand;
    }
    return NULL;
}

uint64_t jump_target(const struct instruction *instruction)
{
    ZydisInstructionCategory category = instruction->code.meta.category;
    ZyanU64 target = 0;
    if ((category == ZYDIS_CATEGORY_COND_BR || category == ZYDIS_CATEGORY_UNCOND_BR) &&
        instruction->operands[0].type == ZYDIS_OPERAND_TYPE_IMMEDIATE)
        ZydisCalcAbsoluteAddress(&instruction->code, instruction->operands, instruction->address,
                                 &target);
    return target;
}
