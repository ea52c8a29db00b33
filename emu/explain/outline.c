// Decodes in a line. From an arbitrary byte, that falls into step within a few instructions.
#include "emu/explain/outline.h"

enum { REACH_BYTES = 1 << 15, FUNCTION_MAX_BYTES = 1 << 20 };

static int compare_with_address(const void *address, const void *item) {
    uint64_t left = *(const uint64_t *)address,
             right = ((const OutlinedInstruction *)item)->address;
    return (left > right) - (left < right);
}

size_t code_outline_find(const CodeOutline *outline, uint64_t address) {
    const OutlinedInstruction *found =
        outline->count
            ? bsearch(&address, outline->items, outline->count, sizeof *found, compare_with_address)
            : NULL;
    return found ? (size_t)(found - outline->items) : NO_INSTRUCTION;
}

static ByteRange surroundings(const Image *image, const Section *section, uint64_t address) {
    const Symbol *function = image_function_at(image, address);
    uint64_t start = address - MINIMUM(address - section->address, REACH_BYTES);
    uint64_t end = address + REACH_BYTES;
    if (function && address - function->address < FUNCTION_MAX_BYTES) {
        start = function->address;
        end = MINIMUM(start + function->size, address + FUNCTION_MAX_BYTES);
    }
    for (size_t i = 0; i < image->symbols.count; i++) {
        const Symbol *other = &image->symbols.items[i];
        if (other->is_function && other->address > address)
            end = MINIMUM(end, other->address);
    }
    return (ByteRange){start, MINIMUM(end, section->address + section->size) - start};
}

bool code_outline_around(CodeOutline *outline, const Image *image, uint64_t address, Error *error) {
    Stepper stepper = {.image = image, .pc = address};
    if (stepper_at_end(&stepper))
        return FAIL(error, ERROR_INPUT, "there is no code there");
    ByteRange range = surroundings(image, image_section_at(image, address), address);
    for (stepper.pc = range.address; stepper.pc - range.address < range.size;) {
        OutlinedInstruction item = {stepper.pc, stepper.pc + 1, 0, TRANSFER_TRAP, true};
        uint64_t target = 0;
        if (stepper_fetch(&stepper, &(Error){0})) {
            if (stepper.transfer != TRANSFER_NONE && stepper.transfer != TRANSFER_RETURN)
                transfer_direct_target(&stepper.instruction, &target);
            item =
                (OutlinedInstruction){item.address, stepper.pc, target, stepper.transfer,
                                      stepper.instruction.decoded.mnemonic == ZYDIS_MNEMONIC_NOP};
        }
        stepper.pc = item.next;
        if (!ARRAY_PUSH(outline, item))
            return FAIL_OUT_OF_MEMORY(error);
    }
    for (size_t i = 0; i < outline->count; i++)
        outline->items[i].target = code_outline_find(outline, outline->items[i].target);
    return code_outline_find(outline, address) != NO_INSTRUCTION ||
           FAIL(error, ERROR_INPUT, "no instruction starts there");
}

// A jump back is no loop if control cannot come from its target to it.
static bool is_innermost_loop(const CodeOutline *outline, size_t last) {
    size_t first = outline->items[last].target, reached = first;
    if (first > last || outline->items[last].transfer == TRANSFER_CALL)
        return false;
    for (size_t i = first; i < last; i++) {
        const OutlinedInstruction *item = &outline->items[i];
        bool jumps = item->transfer == TRANSFER_JUMP || item->transfer == TRANSFER_BRANCH;
        if (jumps && item->target >= first && item->target <= i)
            return false;
        if (jumps && item->target <= last)
            reached = MAXIMUM(reached, item->target);
        bool stops = item->transfer == TRANSFER_JUMP || item->transfer == TRANSFER_RETURN ||
                     item->transfer == TRANSFER_TRAP;
        if (stops && reached <= i)
            return false;
    }
    return true;
}

bool code_outline_loops(const CodeOutline *outline, CodeLoops *loops) {
    for (size_t i = 0; i < outline->count; i++) {
        if (!is_innermost_loop(outline, i))
            continue;
        uint64_t start = outline->items[outline->items[i].target].address;
        if (!ARRAY_PUSH(loops, (ByteRange){start, outline->items[i].next - start}))
            return false;
    }
    return true;
}

static bool steer(Stepper *stepper, ByteRange range, Error *error) {
    uint64_t target = 0;
    if (stepper->transfer == TRANSFER_NONE)
        return true;
    if ((stepper->transfer != TRANSFER_JUMP && stepper->transfer != TRANSFER_BRANCH) ||
        !transfer_direct_target(&stepper->instruction, &target))
        return FAIL(error, ERROR_UNSUPPORTED, "%s is not followed; choose a --range without it",
                    instruction_name(&stepper->instruction));
    bool stays = target > range.address && target - range.address < range.size;
    if (stays && (stepper->transfer == TRANSFER_BRANCH || target < stepper->pc))
        return FAIL(error, ERROR_UNSUPPORTED,
                    "%s branches within this code; choose a --range on one side of it",
                    instruction_name(&stepper->instruction));
    if (stepper->transfer == TRANSFER_JUMP)
        stepper->pc = stays ? target : range.address + range.size;
    return true;
}

bool walk_range(const Image *image, ByteRange range, InstructionVisitor *visit, void *context,
                Error *error) {
    Stepper stepper = {.image = image, .pc = range.address};
    while (stepper.pc - range.address < range.size && !stepper_at_end(&stepper)) {
        uint64_t address = stepper.pc;
        bool fetched = stepper_fetch(&stepper, error);
        if (fetched && stepper.transfer == TRANSFER_RETURN)
            break;
        if (!fetched || !steer(&stepper, range, error) ||
            (stepper.transfer == TRANSFER_NONE && !visit(context, &stepper.instruction, error))) {
            error_locate_code(error, image, address);
            return false;
        }
    }
    return true;
}
