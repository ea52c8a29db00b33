// Turns a valuation into registers and memory to run the real code on.
#include "solver/prove/evidence/test_input.h"

enum { RANGE_MAX_BYTES = 1 << 21 };

static void fill_registers(TestInput *test_input, Valuation *valuation) {
    Machine entry = valuation->run->entry;
    for (unsigned i = 0; i < VECTOR_REGISTERS; i++) {
        Vector content = machine_read(&entry, (ZydisRegister)(ZYDIS_REGISTER_ZMM0 + i));
        for (unsigned byte = 0; byte < VECTOR_MAX_BYTES; byte++)
            test_input->vector[i][byte] = (uint8_t)valuation_or_zero(valuation, content.byte[byte]);
    }
    for (unsigned i = 0; i < GENERAL_REGISTERS; i++)
        test_input->general[i] = valuation_or_zero(
            valuation, machine_get(&entry, (ZydisRegister)(ZYDIS_REGISTER_RAX + i)));
    for (unsigned i = 0; i < MASK_REGISTERS; i++)
        test_input->mask[i] = valuation_or_zero(
            valuation, machine_get(&entry, (ZydisRegister)(ZYDIS_REGISTER_K0 + i)));
    for (unsigned i = 0; i < MMX_REGISTERS; i++)
        test_input->mmx[i] = valuation_or_zero(
            valuation, machine_get(&entry, (ZydisRegister)(ZYDIS_REGISTER_MM0 + i)));
    for (Flag flag = 0; flag < FLAG_COUNT; flag++)
        test_input->flag[flag] = valuation_or_zero(valuation, machine_flag(&entry, flag));
}

static bool add_span(TestInput *test_input, uint64_t start, uint64_t end) {
    return start >= end || ARRAY_PUSH(&test_input->memory, (Span){start, end - start, NULL});
}

// Whole pages, except among the image's sections, which may share one.
static bool add_touched(TestInput *test_input, const Image *image, uint64_t start, uint64_t size) {
    const Section *section = image_section_at(image, start);
    if (section && section->kind != SECTION_EXTERNAL)
        return add_span(test_input, start, MAXIMUM(start + size, section->address + section->size));
    uint64_t end = start + size + PAGE_BYTES - 1;
    return add_span(test_input, start - start % PAGE_BYTES, end - end % PAGE_BYTES);
}

static bool add_ranges(TestInput *test_input, Valuation *valuation, const Range *ranges,
                       size_t count) {
    const SymbolicRun *run = valuation->run;
    bool added = true;
    for (const Range *range = ranges; count-- > 0; range++) {
        uint64_t start =
            valuation_or_zero(valuation, location_address(run->terms, range->start, 0));
        if (valuation_holds(valuation, range->enabled))
            added &= add_touched(test_input, run->given.image, start,
                                 MINIMUM(range->size, RANGE_MAX_BYTES));
    }
    return added;
}

static int compare_spans(const void *a, const void *b) {
    const Span *left = a, *right = b;
    return (left->address > right->address) - (left->address < right->address);
}

static void merge_spans(TestInput *test_input) {
    Span *spans = test_input->memory.items;
    qsort(spans, test_input->memory.count, sizeof *spans, compare_spans);
    size_t last = 0;
    for (size_t i = 1; i < test_input->memory.count; i++) {
        uint64_t gap = spans[i].address - spans[last].address;
        if (gap <= spans[last].size)
            spans[last].size = MAXIMUM(spans[last].size, gap + spans[i].size);
        else
            spans[++last] = spans[i];
    }
    test_input->memory.count = last + 1;
}

static bool leave_out(TestInput *test_input, uint64_t address) {
    for (size_t i = 0; i < test_input->memory.count; i++) {
        Span span = test_input->memory.items[i];
        if (address - span.address >= span.size)
            continue;
        test_input->memory.items[i] = test_input->memory.items[--test_input->memory.count];
        if (!add_span(test_input, span.address, address) ||
            !add_span(test_input, address + 1, span.address + span.size))
            return false;
        merge_spans(test_input);
        break;
    }
    return true;
}

static void fill_buffers(TestInput *test_input, Valuation *valuation) {
    const Stores *passed = &valuation->run->passed;
    for (size_t i = 0; i < passed->count; i++) {
        const StoreGroup *group = &passed->items[i];
        uint64_t start = valuation_or_zero(valuation, group->origin.base);
        for (size_t j = 0; j < group->bytes.count; j++) {
            const StoredByte *stored = &group->bytes.items[j];
            for (size_t k = 0; k < test_input->memory.count; k++) {
                Span *span = &test_input->memory.items[k];
                uint64_t offset = start + stored->offset - span->address;
                if (offset < span->size)
                    span->bytes[offset] = (uint8_t)valuation_or_zero(valuation, stored->byte.value);
            }
        }
    }
}

static bool fill_memory(TestInput *test_input, Valuation *valuation, const Obligation *failed) {
    const SymbolicRun *run = valuation->run;
    uint64_t stack = test_input->general[RSP];
    uint64_t bottom = stack + (uint64_t)run->lowest_stack_pointer - run->convention->red_zone;
    uint64_t top = stack + (uint64_t)run->stack_top;
    if (!add_span(test_input, bottom, top) ||
        !add_ranges(test_input, valuation, run->ranges.items, run->ranges.count) ||
        !add_ranges(test_input, valuation, run->borrowed.items, run->borrowed.count))
        return false;
    merge_spans(test_input);
    bool forbids = failed && (failed->kind == MUST_BE_READABLE || failed->kind == MUST_BE_WRITABLE);
    if (forbids && !leave_out(test_input, valuation_or_zero(valuation, failed->address)))
        return false;
    for (size_t i = 0; i < test_input->memory.count; i++) {
        Span *span = &test_input->memory.items[i];
        if (!(span->bytes = malloc(span->size)))
            return false;
        for (uint64_t byte = 0, at = span->address; byte < span->size; byte++, at++)
            span->bytes[byte] =
                at >= bottom && at < top
                    ? (uint8_t)valuation_or_zero(
                          valuation, stack_memory_initial_byte(run, (int64_t)(at - stack)))
                    : valuation_memory(valuation, at);
    }
    fill_buffers(test_input, valuation);
    return true;
}

static bool expect(TestInput *test_input, Valuation *valuation, const Obligation *obligation) {
    uint64_t wanted, care, position = obligation->byte;
    if (obligation->kind < MUST_RETURN ||
        !valuation_value(valuation, obligation->wanted, &wanted) ||
        !valuation_value(valuation, obligation->care, &care) ||
        (!obligation->name && !valuation_value(valuation, obligation->address, &position)))
        return true;
    for (; care; care >>= 8, wanted >>= 8, position++)
        if (!ARRAY_PUSH(&test_input->expected,
                        (Expectation){obligation->name, position, (uint8_t)wanted, (uint8_t)care}))
            return false;
    return true;
}

bool test_input_build(TestInput *test_input, Valuation *valuation, const Obligation *failed) {
    const Obligations *obligations = &valuation->run->obligations;
    *test_input = (TestInput){0};
    fill_registers(test_input, valuation);
    bool built = fill_memory(test_input, valuation, failed);
    // A counterexample is confirmed only by the failure that is reported.
    for (size_t i = 0; i < obligations->count && built; i++)
        if (!failed || failed == &obligations->items[i])
            built = expect(test_input, valuation, &obligations->items[i]);
    return built && !valuation->done.failed;
}
