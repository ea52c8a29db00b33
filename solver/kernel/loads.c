// Fills a register from memory: the one load, broadcast or extension that supplies most, and an
// insert for each piece that it lacks.
#include "solver/kernel/access.h"

#include "support/bits.h"

#include <limits.h>

#define M(name) ZYDIS_MNEMONIC_##name

enum { IMPOSSIBLE = 1 << 16 };

// Remembers a look-up in the catalog, as pricing repeats it many times.
typedef struct {
    const CatalogForm *form;
    bool is_known;
} KnownForm;

// By the register's bytes / 32, the logarithm of the piece's, its being the lowest, and in memory.
typedef KnownForm KnownInserts[3][6][2][2];

// With no builder it only prices.
typedef struct {
    const KernelCutting *cutting;
    const SearchRules *rules;
    const StepBuilder *builder;
    const int16_t *label;
    unsigned width;
    uint64_t wanted;
    int value;
    KnownInserts *inserts;
} Loader;

// How a register is first filled: by a form, or else a plain load of `size` bytes, or else zeros.
typedef struct {
    const CatalogForm *form;
    int start, shift;
    unsigned size, price;
    uint64_t covered;
} FirstLoad;

static unsigned fill(Loader *loader);

static Loader loader_of(const Loader *outer, const int16_t *label, unsigned width) {
    Loader loader = {outer->cutting, outer->rules,  outer->builder, label, width, 0,
                     NO_STEP,        outer->inserts};
    for (unsigned i = 0; i < width; i++)
        loader.wanted |= (uint64_t)(label[i] != MASK_ANY) << i;
    return loader;
}

static int add_window(const Loader *loader, int start, unsigned size) {
    const Plane *plane = planes_find(&loader->cutting->kernel->inputs, (unsigned)start);
    Step step = step_of_kind(STEP_LOAD, size);
    step.value = (uint64_t)start;
    step.place = plane->start;
    step.place.offset += start - (int)plane->first;
    return build_step(loader->builder, &step);
}

// Where the piece starts in the inputs, or -1 if no one access has all that it must hold.
static int piece_start(const Loader *loader, unsigned from, unsigned size) {
    int start = -1;
    FOR_EACH_BIT(byte, loader->wanted & low_bits(size) << from) {
        int label = loader->label[byte], own = label - (int)(byte - from);
        if (label < 0 ||
            (start < 0 ? !can_load(loader->cutting, (unsigned)label, own, size) : own != start))
            return -1;
        start = own;
    }
    return start;
}

static const CatalogForm *insert_form(const Loader *loader, unsigned from, unsigned size,
                                      int slot) {
    KnownForm *known =
        &(*loader->inserts)[loader->width / 32][__builtin_ctz(size)][from == 0][slot == 1];
    if (known->is_known)
        return known->form;
    bool is_integer = loader->cutting->kernel->type.kind == ELEMENT_INTEGER &&
                      loader->cutting->isa & (size < BLOCK_BYTES ? ISA_SSE2 : ISA_AVX2);
    ZydisMnemonic name = size == 32            ? (is_integer ? M(VINSERTI64X4) : M(VINSERTF64X4))
                         : loader->width == 64 ? (is_integer ? M(VINSERTI32X4) : M(VINSERTF32X4))
                         : size == 16          ? (is_integer ? M(VINSERTI128) : M(VINSERTF128))
                         : size == 8           ? (from ? M(MOVHPS) : M(MOVLPS))
                         : size == 4           ? (is_integer ? M(PINSRD) : M(INSERTPS))
                         : size == 2           ? M(PINSRW)
                                               : M(PINSRB);
    *known = (KnownForm){find_form(loader->rules, name, loader->width, 2, slot), true};
    return known->form;
}

static void add_insert(Loader *loader, const CatalogForm *form, int piece, unsigned from,
                       unsigned size) {
    bool is_insertps = form->mnemonic == M(INSERTPS) || form->mnemonic == M(VINSERTPS);
    int immediate = size == 8 ? NO_IMMEDIATE : (int)(from / size) << (is_insertps ? 4 : 0);
    loader->value = build_form(loader->builder, form, loader->value, piece, immediate);
}

// Without pinsrb, a byte goes in as a word, by way of a general register.
static unsigned insert_lone_byte(Loader *loader, unsigned from) {
    const CatalogForm *form = insert_form(loader, from, 2, NO_SLOT);
    int start = piece_start(loader, from, 1);
    if (!form || start < 0 || loader->label[from + 1] > MASK_ANY ||
        loader->label[from + 1] < MASK_ZERO)
        return IMPOSSIBLE;
    if (loader->builder) {
        Step byte = step_of_kind(STEP_INSTRUCTION, GENERAL_WIDTH);
        byte.mnemonic = M(MOVZX);
        byte.source[byte.source_count++] =
            (StepSource){add_window(loader, start, 1), 1, .in_memory = true};
        add_insert(loader, form, build_step(loader->builder, &byte), from, 2);
    }
    return 2;
}

static unsigned insert_pieces(Loader *loader, uint64_t lacking, unsigned from, unsigned size) {
    if (!(lacking & low_bits(size) << from))
        return 0;
    int start = size < loader->width ? piece_start(loader, from, size) : -1;
    const CatalogForm *form = start >= 0 ? insert_form(loader, from, size, 1) : NULL;
    if (form && loader->builder)
        add_insert(loader, form, add_window(loader, start, size), from, size);
    if (form)
        return 1;
    if (size == BLOCK_BYTES && loader->width > BLOCK_BYTES) {
        Loader block = loader_of(loader, loader->label + from, size);
        unsigned price = fill(&block);
        form = insert_form(loader, from, size, NO_SLOT);
        if (form && loader->builder)
            add_insert(loader, form, block.value, from, size);
        return form ? price + 1 : IMPOSSIBLE;
    }
    if (size == 2 && !(loader->cutting->isa & ISA_SSE41))
        return insert_lone_byte(loader, from);
    if (size == 1)
        return IMPOSSIBLE;
    unsigned price = insert_pieces(loader, lacking, from, size / 2);
    return price + insert_pieces(loader, lacking, from + size / 2, size / 2);
}

// The label that a first load puts in a byte. Whatever is narrower than the register clears the
// rest.
static int loaded_label(const FirstLoad *load, unsigned byte) {
    if (byte >= (load->form ? load->form->width : load->size) ||
        (unsigned)((int)(byte % BLOCK_BYTES) + load->shift) >= BLOCK_BYTES)
        return MASK_ZERO;
    int source = load->form ? catalog_maps[catalog_variants[load->form->first_variant].map][byte]
                            : (int)byte + load->shift;
    return source == BYTE_ZERO ? MASK_ZERO : source == BYTE_JUNK ? MASK_ANY : load->start + source;
}

static void consider(const Loader *loader, FirstLoad load, FirstLoad *best) {
    FOR_EACH_BIT(byte, loader->wanted) {
        load.covered |= (uint64_t)(loaded_label(&load, byte) == loader->label[byte]) << byte;
    }
    if (load.price + (load.covered != loader->wanted) >= best->price)
        return;
    Loader pricing = *loader;
    pricing.builder = NULL;
    load.price += insert_pieces(&pricing, loader->wanted & ~load.covered, 0, loader->width);
    if (load.price < best->price)
        *best = load;
}

static void consider_plain(const Loader *loader, unsigned byte, FirstLoad *best) {
    const KernelCutting *cutting = loader->cutting;
    unsigned label = (unsigned)loader->label[byte];
    int start = (int)label - (int)byte;
    for (unsigned size = loader->width; size >= BLOCK_BYTES && size > byte; size /= 2)
        if (can_load(cutting, label, start, size))
            consider(loader,
                     (FirstLoad){.start = start,
                                 .size = size,
                                 .price = !is_free_access(cutting, &cutting->kernel->inputs,
                                                          (unsigned)start, size)},
                     best);
    // A window that sticks out of its plane may be had by shifting the nearest that does not.
    const Plane *plane = planes_find(&cutting->kernel->inputs, label);
    int inside = MINIMUM(MAXIMUM(start, (int)plane->first),
                         (int)(plane->first + plane->size) - (int)loader->width);
    if (inside != start && can_load(cutting, label, inside, loader->width) &&
        find_form(loader->rules, M(PSRLDQ), loader->width, 1, NO_SLOT))
        consider(loader,
                 (FirstLoad){NULL, inside, start - inside, loader->width,
                             .price = 1 + !is_free_access(cutting, &cutting->kernel->inputs,
                                                          (unsigned)inside, loader->width)},
                 best);
}

static void consider_forms(const Loader *loader, unsigned byte, FirstLoad *best) {
    Domain domain = type_domain(loader->cutting->kernel->type);
    for (int is_foreign = 0; is_foreign < 2; is_foreign++) {
        for (const CatalogForm *form = catalog_forms; form < catalog_forms + catalog_form_count;
             form++) {
            if (form->memory_slot != 0 || form->slot_count != 1 || form->immediates ||
                form->control != CONTROL_IMMEDIATE || form->slot[0].width >= form->width ||
                form->width > loader->width || (form->domain != domain) != is_foreign ||
                mnemonic_role(form->mnemonic) != ROLE_LOAD || !form_is_usable(loader->rules, form))
                continue;
            FirstLoad load = {form, .size = form->slot[0].width, .price = 1};
            int source = loaded_label(&load, byte);
            load.start = loader->label[byte] - source;
            if (source >= 0 &&
                can_load(loader->cutting, (unsigned)loader->label[byte], load.start, load.size))
                consider(loader, load, best);
        }
    }
}

static int add_first(const Loader *loader, const FirstLoad *load) {
    Step zero = step_of_kind(STEP_ZERO, loader->width);
    if (load->size == 0)
        return build_step(loader->builder, &zero);
    int window = add_window(loader, load->start, load->size);
    return load->form ? build_form(loader->builder, load->form, window, NO_STEP, NO_IMMEDIATE)
                      : build_byte_shift(loader->builder, loader->width, window, load->shift);
}

static unsigned fill(Loader *loader) {
    FirstLoad best = {.price = IMPOSSIBLE};
    int last = INT_MIN, first = -1;
    FOR_EACH_BIT(byte, loader->wanted) {
        if (loader->label[byte] < 0 || loader->label[byte] - (int)byte == last)
            continue;
        first = first < 0 ? (int)byte : first;
        last = loader->label[byte] - (int)byte;
        consider_plain(loader, byte, &best);
    }
    if (first >= 0 && best.price > 1)
        consider_forms(loader, (unsigned)first, &best);
    consider(loader, (FirstLoad){.price = 1}, &best);

    // The lowest block need not be inserted into anything.
    Loader low = loader_of(loader, loader->label, BLOCK_BYTES), pricing = *loader;
    uint64_t above = loader->wanted & ~low_bits(BLOCK_BYTES);
    low.builder = pricing.builder = NULL;
    if (loader->width > BLOCK_BYTES && best.price > 2) {
        unsigned price = fill(&low) + insert_pieces(&pricing, above, 0, loader->width);
        if (price < best.price && loader->builder) {
            low.builder = loader->builder;
            fill(&low);
            loader->value = low.value;
            insert_pieces(loader, above, 0, loader->width);
        }
        if (price < best.price)
            return price;
    }
    if (loader->builder && best.price < IMPOSSIBLE) {
        loader->value = add_first(loader, &best);
        insert_pieces(loader, loader->wanted & ~best.covered, 0, loader->width);
    }
    return best.price;
}

static int add_constant_view(const Loader *loader) {
    uint8_t bytes[VECTOR_MAX_BYTES] = {0};
    bool is_zero = true, is_ones = true;
    FOR_EACH_BIT(byte, loader->wanted) {
        bytes[byte] = label_constant(loader->label[byte]);
        is_zero &= bytes[byte] == 0;
        is_ones &= bytes[byte] == UINT8_MAX;
    }
    Step step = step_of_kind(is_zero ? STEP_ZERO : STEP_ONES, loader->width);
    return is_zero || is_ones
               ? build_step(loader->builder, &step)
               : build_constant(loader->builder, bytes, loader->wanted, loader->width);
}

int load_view(const KernelCutting *cutting, const StepBuilder *builder, const Content *view,
              unsigned *price) {
    KnownInserts inserts = {0};
    Loader loader =
        loader_of(&(Loader){cutting, builder->rules, .builder = builder, .inserts = &inserts},
                  view->label, cutting->width);
    int highest = MASK_ANY;
    for (unsigned i = 0; i < cutting->width; i++)
        highest = MAXIMUM(highest, view->label[i]);
    if (highest < 0)
        return add_constant_view(&loader);
    const Planes *inputs = &cutting->kernel->inputs;
    const Plane *plane = planes_find(inputs, (unsigned)highest);
    if (plane->in_register)
        return (int)(plane - inputs->plane);
    *price += fill(&loader);
    return loader.value;
}

static void fold_into(const SearchRules *rules, Program *program, Step *user) {
    int slot = user->source_count - 1;
    for (int k = 0; k <= slot; k++)
        if (user->source[k].in_memory)
            return;
    StepSource *source = &user->source[slot];
    const Step *load = &program->steps.items[source->step];
    if (load->kind == STEP_LOAD && load->width == source->width &&
        mnemonic_role(user->mnemonic) != ROLE_COPY && program_uses(program, source->step) == 1) {
        const CatalogForm *form =
            find_form(rules, user->mnemonic, user->width, user->source_count, slot);
        source->in_memory = form && form->slot[slot].width == source->width &&
                            form->encoding == user->encoding &&
                            (form->immediates > 0) == user->has_immediate;
    }
}

void fold_loads(const SearchRules *rules, Program *program) {
    for (size_t i = 0; program->isa & ISA_AVX && i < program->steps.count; i++)
        if (program->steps.items[i].kind == STEP_INSTRUCTION)
            fold_into(rules, program, &program->steps.items[i]);
}
