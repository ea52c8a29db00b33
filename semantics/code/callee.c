// Follows a branch through relocations, the PLT and the GOT.
#include "semantics/code/callee.h"

#include "support/text.h"

enum { SLOT_BYTES = 8 };

static Callee callee_in(const Section *section, uint64_t address, SymbolBinding binding) {
    Callee callee = {.binding = binding};
    if (section && section->is_unmodelled)
        callee.unmodelled = section->name;
    else if (section && section->kind == SECTION_EXTERNAL && address == section->address)
        callee.import = section->name;
    else if (section && section->kind == SECTION_CODE && address - section->address < section->size)
        callee.address = address;
    return callee;
}

static const Section *target_of(const Image *image, const Relocation *relocation) {
    return relocation->target == NO_SECTION ? NULL : &image->sections.items[relocation->target];
}

// The section that `address` is in, which the instruction gives as a distance in a field.
static const Section *reached(const Image *image, const Instruction *instruction, unsigned offset,
                              unsigned bits, uint64_t address, SymbolBinding *binding) {
    const Section *own = image_section_at(image, instruction->address);
    const Relocation *relocation =
        image_relocation_in(image, instruction->address, instruction->decoded.length);
    *binding = relocation ? relocation->binding : BINDING_FIXED;
    if (!relocation)
        return image->fixed_distances ? image_section_at(image, address) : own;
    const Section *target = target_of(image, relocation);
    bool is_distance = relocation->address == instruction->address + offset &&
                       8 * relocation->size == bits &&
                       relocation->origin == (uint32_t)(own - image->sections.items);
    return is_distance || (target && target->is_unmodelled) ? target : NULL;
}

static bool through_slot(const Image *image, const Instruction *instruction, Callee *callee) {
    const ZydisDecodedOperand *operand = &instruction->operands[0];
    const ZydisDecodedInstruction *decoded = &instruction->decoded;
    if (operand->type != ZYDIS_OPERAND_TYPE_MEMORY || operand->mem.base != ZYDIS_REGISTER_RIP ||
        operand->size != 8 * SLOT_BYTES || operand->mem.segment == ZYDIS_REGISTER_FS ||
        operand->mem.segment == ZYDIS_REGISTER_GS)
        return false;
    uint64_t slot = instruction->address + decoded->length + (uint64_t)operand->mem.disp.value;
    SymbolBinding binding;
    const Section *table = reached(image, instruction, decoded->raw.disp.offset,
                                   decoded->raw.disp.size, slot, &binding);
    const Relocation *content = image_relocation_in(image, slot, SLOT_BYTES);
    if (!table || table != image_section_at(image, slot) || table->kind != SECTION_CONSTANT ||
        !table->bytes || binding != BINDING_FIXED || !content || content->address != slot ||
        content->size != SLOT_BYTES || content->origin != NO_SECTION)
        return false;
    uint64_t address;
    memcpy(&address, table->bytes + (slot - table->address), sizeof address);
    *callee = callee_in(target_of(image, content), address, content->binding);
    return true;
}

// An entry of the PLT is a jump through a slot, after an endbr64 if it was built for IBT.
static Callee past_stub(const Image *image, const Section *section, Callee callee) {
    if (!callee.address || !image->fixed_distances ||
        !(starts_with(section->name, ".plt") || starts_with(section->name, ".iplt")))
        return callee;
    Instruction stub = {.address = callee.address};
    Error ignored;
    for (int count = 0; count < 2; count++) {
        uint64_t offset = stub.address + stub.decoded.length - section->address;
        if (!instruction_decode(&stub, section->bytes + offset, section->size - offset,
                                section->address + offset, &ignored))
            break;
        if (stub.decoded.mnemonic == ZYDIS_MNEMONIC_JMP)
            through_slot(image, &stub, &callee);
        if (stub.decoded.mnemonic != ZYDIS_MNEMONIC_ENDBR64)
            break;
    }
    return callee;
}

Callee callee_at(const Image *image, uint64_t address) {
    const Section *section = image_section_at(image, address);
    return past_stub(image, section, callee_in(section, address, BINDING_FIXED));
}

bool callee_of(const Image *image, const Instruction *instruction, Callee *callee) {
    const ZydisDecodedInstruction *decoded = &instruction->decoded;
    if (!decoded->raw.imm[0].is_relative)
        return through_slot(image, instruction, callee);
    uint64_t address = instruction->address + decoded->length + decoded->raw.imm[0].value.u;
    SymbolBinding binding;
    const Section *section = reached(image, instruction, decoded->raw.imm[0].offset,
                                     decoded->raw.imm[0].size, address, &binding);
    *callee = past_stub(image, section, callee_in(section, address, binding));
    if (image_ends_at(image, address))
        callee->address = address;
    return true;
}
