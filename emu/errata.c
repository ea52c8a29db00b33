// Where Bochs 2.7 departs from the vendors' manuals. Each entry covers only the inputs affected.
#include "emu/oracle.h"

static uint64_t write_mask(const Instruction *instruction, const Trial *trial) {
    ZydisRegister name = instruction->decoded.avx.mask.reg;
    return name > ZYDIS_REGISTER_K0 ? trial->registers.mask[name - ZYDIS_REGISTER_K0] : UINT64_MAX;
}

const char *oracle_erratum(Oracle oracle, const Instruction *instruction, const Trial *trial) {
    if (oracle == ORACLE_NATIVE)
        return NULL;
    (void)write_mask(instruction, trial);
    return NULL;
}
