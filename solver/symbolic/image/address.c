// Turns the addresses that instructions and relocations name into terms.
#include "solver/symbolic/image/address.h"

#include "semantics/spec/proof.h"
#include "solver/symbolic/image/globals.h"

static Term offset_by(Terms *terms, Term base, uint64_t offset) {
    return term_add(terms, base, term_constant(terms, 64, offset));
}

static uint32_t number_of(const Image *image, const Section *section) {
    return (uint32_t)(section - image->sections.items);
}

// How far the section is from where the image has it.
static Term shift_of(const SymbolicRun *run, uint32_t number) {
    return offset_by(run->terms, role_variable(run->terms, 64, ROLE_SECTION, number),
                     -run->given.image->sections.items[number].address);
}

Term image_section_base(SymbolicRun *run, uint32_t number) {
    Terms *terms = run->terms;
    const Image *image = run->given.image;
    const Section *section = &image->sections.items[number];
    Term base = role_variable(terms, 64, ROLE_SECTION, number);
    size_t i = 0;
    while (i < run->sections_used.count && run->sections_used.items[i] != number)
        i++;
    if (i < run->sections_used.count)
        return base;
    run->out_of_memory |= !ARRAY_PUSH(&run->sections_used, number);
    uint64_t alignment = MAXIMUM(section->alignment, 1);
    caller_memory_assume_aligned(run, offset_by(terms, base, -(section->address % alignment)),
                                 alignment);
    if (!image->fixed_distances || section->kind == SECTION_EXTERNAL)
        return base;
    // A linked file moves as a whole, if at all.
    for (i = 0; i < run->sections_used.count; i++) {
        uint32_t first = run->sections_used.items[i];
        if (image->sections.items[first].kind == SECTION_EXTERNAL)
            continue;
        Term shift = image->fixed_addresses ? term_constant(terms, 64, 0) : shift_of(run, first);
        run_assume(run, term_eq(terms, shift_of(run, number), shift));
        break;
    }
    return base;
}

Term image_address_of_code(SymbolicRun *run, uint64_t address) {
    // A call may be its section's last instruction.
    const Image *image = run->given.image;
    const Section *section = image_section_at(image, address - 1);
    section = section ? section : image_section_at(image, address);
    return offset_by(run->terms, image_section_base(run, number_of(image, section)),
                     address - section->address);
}

static bool refuse_section(const Section *section, Error *error) {
    if (section->is_unmodelled)
        return FAIL(error, ERROR_UNSUPPORTED, "it uses what is not modelled: %s", section->name);
    return FAIL(error, ERROR_UNSUPPORTED, "it uses a symbol that the code does not define: %s",
                section->name);
}

static bool rely_on(SymbolicRun *run, SymbolBinding binding, uint64_t address, Error *error) {
    const Image *image = run->given.image;
    if (binding == BINDING_INTERPOSABLE)
        run->image_facts.assumptions |= ASSUMED_NO_INTERPOSING;
    if (binding == BINDING_ONE_OF_COPIES)
        run->image_facts.assumptions |= ASSUMED_EQUAL_COPIES;
    if (binding != BINDING_WEAK)
        return true;
    const char *name = "a symbol";
    for (size_t i = 0; i < image->symbols.count; i++)
        name = image->symbols.items[i].address == address ? image->symbols.items[i].name : name;
    return FAIL(error, ERROR_UNSUPPORTED,
                "it uses %s, which is weak and may be replaced; verify the linked program", name);
}

bool image_address_enter(SymbolicRun *run, const Callee *callee, Error *error) {
    if (callee->import || callee->unmodelled)
        return refuse_section(
            &(Section){.name = (char *)(callee->import ? callee->import : callee->unmodelled),
                       .is_unmodelled = !callee->import},
            error);
    if (!callee->address)
        return FAIL(error, ERROR_UNSUPPORTED, "it goes to an address where no code is known to be");
    return rely_on(run, callee->binding, callee->address, error);
}

// What the source says of a global holds for whichever definition the program gets.
static bool symbol_address(SymbolicRun *run, const Relocation *relocation, uint64_t address,
                           Term *term, Error *error) {
    if (relocation->target == NO_SECTION) {
        *term = term_constant(run->terms, 64, address);
        return rely_on(run, relocation->binding, relocation->symbol, error);
    }
    const Section *section = &run->given.image->sections.items[relocation->target];
    bool is_in_source;
    if (section->is_unmodelled)
        return refuse_section(section, error);
    return image_globals_address(run, relocation->target, relocation, address, term, &is_in_source,
                                 error) &&
           (is_in_source || rely_on(run, relocation->binding, relocation->symbol, error));
}

bool image_field_value(SymbolicRun *run, const Relocation *relocation, uint64_t value, Term *term,
                       Error *error) {
    if (relocation->origin == NO_SECTION)
        return symbol_address(run, relocation, value, term, error);
    const Section *origin = &run->given.image->sections.items[relocation->origin];
    if (origin->is_unmodelled)
        return refuse_section(origin, error);
    if (!symbol_address(run, relocation, value + origin->address, term, error))
        return false;
    *term = term_sub(run->terms, *term, image_section_base(run, relocation->origin));
    run->image_facts.has_distances = true;
    return true;
}

// An address that no relocation names. In an object it is reckoned from the instruction's section.
static bool unnamed_address(SymbolicRun *run, const Section *own, uint64_t address, Term *term,
                            Error *error) {
    const Image *image = run->given.image;
    const Section *section = image->fixed_distances ? image_section_at(image, address) : NULL;
    section = section && section->kind != SECTION_EXTERNAL ? section : own;
    return image_globals_address(run, number_of(image, section), NULL, address, term, &(bool){0},
                                 error);
}

static const Relocation *field_at(const SymbolicRun *run, unsigned offset, unsigned bits) {
    return image_relocation_in(run->given.image, run->instruction->address + offset, bits / 8);
}

// The machine has put the displacement into `*address` as a number.
static bool relocate_operand(SymbolicRun *run, Term *address, Error *error) {
    const Image *image = run->given.image;
    const Instruction *instruction = run->instruction;
    const ZydisDecodedInstruction *decoded = &instruction->decoded;
    const Relocation *relocation = field_at(run, decoded->raw.disp.offset, decoded->raw.disp.size);
    bool is_relative =
        decoded->attributes & ZYDIS_ATTRIB_IS_RELATIVE && !decoded->raw.imm[0].is_relative;
    if (!relocation && !is_relative)
        return true;
    if (decoded->address_width != decoded->stack_width)
        return FAIL(error, ERROR_UNSUPPORTED, "a symbol in a shortened address is not modelled");
    uint64_t number = (uint64_t)decoded->raw.disp.value;
    const Section *own = image_section_at(image, instruction->address);
    number += is_relative ? instruction->address + decoded->length : 0;
    if (relocation && is_relative && relocation->origin != number_of(image, own))
        return FAIL(error, ERROR_UNSUPPORTED, "this use of a symbol's address is not modelled");
    Term symbolic;
    if (!(!relocation   ? unnamed_address(run, own, number, &symbolic, error)
          : is_relative ? symbol_address(run, relocation, number, &symbolic, error)
                        : image_field_value(run, relocation, number, &symbolic, error)))
        return false;
    Term rest = term_sub(run->terms, *address, term_constant(run->terms, 64, number));
    *address = term_add(run->terms, rest, symbolic);
    return true;
}

// The section that an access is meant for. With an index, the number may fall short of it, as for
// k[n - 1]; then that of the source's next constant is the best guess.
static const Section *section_meant(const SymbolicRun *run, uint64_t target, Term index) {
    enum { BIAS_LIMIT = 256 };
    const Section *reached = image_section_at(run->given.image, target);
    if (index == NO_TERM)
        return reached;
    Interval range = term_range(run->terms, index, true);
    if (reached && range.low >= 0 && range.high < reached->address + reached->size - target)
        return reached;
    uint64_t nearest = target + BIAS_LIMIT;
    PlacedGlobal global;
    for (uint32_t i = 0; i < run->spec->objects.count; i++) {
        if (image_globals_find(run, i, &global) && global.section->kind == SECTION_CONSTANT &&
            global.start + global.object->size > target && global.start <= nearest) {
            nearest = global.start;
            reached = global.section;
        }
    }
    return reached;
}

// Where a linker has fixed the addresses, or the distances between sections, a plain number can
// lead into a section.
static bool follow_number(SymbolicRun *run, Access *access, Location *location, Error *error) {
    const Image *image = run->given.image;
    const Section *own = NULL;
    uint32_t number;
    if (image->fixed_distances && role_of(run->terms, location->base, &number) == ROLE_SECTION)
        own = &image->sections.items[number];
    else if (!image->fixed_addresses || location->base != NO_TERM)
        return true;
    uint64_t target = (own ? own->address : 0) + location->offset;
    const Section *reached = section_meant(run, target, location->index);
    if (!reached || (own && own->kind == SECTION_EXTERNAL) ||
        (reached == own && reached->kind != SECTION_WRITABLE))
        return true;
    if (reached->kind == SECTION_EXTERNAL)
        return refuse_section(reached, error);
    if (!image_globals_address(run, number_of(image, reached), NULL, target, &access->address,
                               &(bool){0}, error))
        return false;
    if (location->index != NO_TERM)
        access->address = term_add(run->terms, access->address, location->index);
    *location = location_of(run->terms, access->address);
    return true;
}

// Whether the address is a large number, or a distance from the code that leaves it.
static bool leaves_excerpt(const SymbolicRun *run, Location location) {
    enum { LOWEST_ADDRESS = 1 << 16 };
    const Image *image = run->given.image;
    uint32_t number;
    if (role_of(run->terms, location.base, &number) != ROLE_SECTION)
        return !location.base && location.offset + LOWEST_ADDRESS >= 2 * (uint64_t)LOWEST_ADDRESS;
    const Section *section = &image->sections.items[number];
    return section->kind == SECTION_CODE && location.offset >= section->size;
}

bool image_address_locate(SymbolicRun *run, Access *access, Location *location, Error *error) {
    // The stack accesses of push and pop are not the ones that their operands name.
    *location = location_of(run->terms, access->address);
    if (role_of(run->terms, location->base, NULL) == ROLE_STACK &&
        (run->instruction->decoded.attributes & ZYDIS_ATTRIB_IS_RELATIVE ||
         run->instruction->decoded.meta.category == ZYDIS_CATEGORY_PUSH ||
         run->instruction->decoded.meta.category == ZYDIS_CATEGORY_POP ||
         run->instruction->decoded.meta.category == ZYDIS_CATEGORY_RET ||
         run->instruction->decoded.meta.category == ZYDIS_CATEGORY_CALL))
        return true;
    Term named = access->address;
    if (!run->is_in_library && !relocate_operand(run, &access->address, error))
        return false;
    access->address = image_address_settle(run, access->address);
    if (access->address != named)
        *location = location_of(run->terms, access->address);
    uint32_t number;
    if (image_neighbours_rebase(run, access, location))
        return true;
    if (run->given.image->is_excerpt && leaves_excerpt(run, *location))
        return FAIL(error, ERROR_UNSUPPORTED,
                    "it uses memory that the listing does not show; give the object file itself");
    if (!follow_number(run, access, location, error))
        return false;
    if (role_of(run->terms, location->base, &number) != ROLE_SECTION)
        return true;
    const Section *section = &run->given.image->sections.items[number];
    return section->kind != SECTION_EXTERNAL || refuse_section(section, error);
}

static bool fills(const Relocation *relocation, uint64_t address, unsigned bits) {
    return relocation->address == address && 8 * relocation->size == bits;
}

// Each relocation must be a whole displacement or immediate.
static bool check_relocations(const SymbolicRun *run, Error *error) {
    const Image *image = run->given.image;
    const ZydisDecodedInstructionRaw *raw = &run->instruction->decoded.raw;
    uint64_t start = run->instruction->address, end = start + run->instruction->decoded.length;
    const Relocation *relocation;
    for (uint64_t at = start; at < end && (relocation = image_relocation_in(image, at, end - at));
         at = relocation->address + relocation->size) {
        if (relocation->target != NO_SECTION &&
            image->sections.items[relocation->target].is_unmodelled)
            return refuse_section(&image->sections.items[relocation->target], error);
        if (!fills(relocation, start + raw->disp.offset, raw->disp.size) &&
            !fills(relocation, start + raw->imm[0].offset, raw->imm[0].size))
            return FAIL(error, ERROR_UNSUPPORTED, "a relocation changes more than its operands");
    }
    return true;
}

static bool relocate_immediate(SymbolicRun *run, Term *result, Error *error) {
    const ZydisDecodedInstruction *decoded = &run->instruction->decoded;
    const ZydisDecodedOperand *first = &run->instruction->operands[0];
    const Relocation *relocation =
        field_at(run, decoded->raw.imm[0].offset, decoded->raw.imm[0].size);
    if (!relocation || decoded->raw.imm[0].is_relative)
        return true;
    ZydisMnemonic name = decoded->mnemonic;
    if (name != ZYDIS_MNEMONIC_MOV && name != ZYDIS_MNEMONIC_ADD && name != ZYDIS_MNEMONIC_SUB &&
        name != ZYDIS_MNEMONIC_CMP && name != ZYDIS_MNEMONIC_PUSH)
        return FAIL(error, ERROR_UNSUPPORTED, "this use of a symbol's address is not modelled");
    uint64_t value = decoded->raw.imm[0].value.u;
    value = relocation->size == 4 ? (uint64_t)(int32_t)value : value;
    if (!image_field_value(run, relocation, value, &run->machine.immediate, error))
        return false;
    // The small code model keeps symbols below 2 GiB, so 32 bits hold the whole address.
    if (name == ZYDIS_MNEMONIC_MOV && first->type == ZYDIS_OPERAND_TYPE_REGISTER &&
        relocation->origin == NO_SECTION && value <= INT32_MAX)
        *result = run->machine.immediate;
    return true;
}

bool image_address_result(SymbolicRun *run, Term *result, Error *error) {
    const Instruction *instruction = run->instruction;
    const Image *image = run->given.image;
    *result = run->machine.immediate = NO_TERM;
    if (image->link_assumed)
        run->image_facts.assumptions |= ASSUMED_LINKED_DUMP;
    if (image->fixed_addresses && !run->image_facts.has_fixed_globals) {
        run->image_facts.has_fixed_globals = true;
        if (!image_globals_fix(run, error))
            return false;
    }
    if (image_relocation_in(image, instruction->address, instruction->decoded.length) &&
        !(check_relocations(run, error) && relocate_immediate(run, result, error)))
        return false;
    if (instruction->decoded.mnemonic != ZYDIS_MNEMONIC_LEA)
        return true;
    Term named = machine_address(&run->machine, instruction, &instruction->operands[1]);
    Term address = named;
    if (!relocate_operand(run, &address, error))
        return false;
    *result = address == named ? NO_TERM : image_address_settle(run, address);
    return *result == NO_TERM ||
           instruction->operands[0].size == instruction->decoded.stack_width ||
           FAIL(error, ERROR_UNSUPPORTED, "this use of a symbol's address is not modelled");
}
