// vshuf-emu list: prints the modelled forms one by one, or by family for the manual.
#include "cli/emu/emu.h"

static const char *family_of(const Definition *definition) {
    const Family *family;
    for (size_t i = 0; (family = family_at(i)); i++)
        for (size_t row = 0; row < family->count; row++)
            if (&family->rows[row] == definition)
                return family->name;
    return "";
}

// "avx512f+avx512vl", or "base" for none.
static void name_features(Isa isa, char names[ISA_NAME_SIZE]) {
    int length = 0;
    (void)snprintf(names, ISA_NAME_SIZE, "base");
    for (; isa; isa &= isa - 1)
        length += snprintf(names + length, ISA_NAME_SIZE - (size_t)length, "%s%s",
                           length ? "+" : "", isa_feature_name((IsaFeature)(isa & -isa)));
}

static bool print_form(const Form *form, bool json, Error *error) {
    char features[ISA_NAME_SIZE];
    name_features(form->isa, features);
    if (json)
        return cli_print_json(json_pack("{ss ss ss ss}", "form", form->name, "mnemonic",
                                        ZydisMnemonicGetString(form->key.mnemonic), "family",
                                        family_of(form->definition), "isa", features),
                              error);
    printf("%-63s %s\n", form->name, features);
    return true;
}

// The newest extension that a form needs, apart from the one for short EVEX vectors.
static Isa chief_feature(const Form *form) {
    Isa isa = form->isa & ~(Isa)ISA_AVX512VL;
    while (isa & (isa - 1))
        isa &= isa - 1;
    return isa;
}

static void print_family_row(const Forms *forms, const Family *family, Isa feature) {
    ZydisMnemonic last = ZYDIS_MNEMONIC_INVALID;
    for (size_t i = 0; i < forms->count; i++) {
        const Form *form = &forms->items[i];
        if (form->key.mnemonic == last || chief_feature(form) != feature ||
            (uintptr_t)form->definition - (uintptr_t)family->rows >=
                family->count * sizeof(Definition))
            continue;
        if (!last)
            printf("| %s |", feature ? isa_feature_name((IsaFeature)feature) : "base");
        last = form->key.mnemonic;
        printf(" %s", ZydisMnemonicGetString(last));
    }
    if (last)
        puts(" |");
}

static void print_manual(const Forms *forms) {
    size_t mnemonics = 0;
    for (size_t i = 0; i < forms->count; i++)
        mnemonics += i == 0 || forms->items[i].key.mnemonic != forms->items[i - 1].key.mnemonic;
    printf(
        "# Modelled instructions\n\n"
        "The model has %zu mnemonics in %zu forms. Anything else is `unsupported`, as are\n"
        "branches, calls, `lock`, `fs:` and `gs:` addresses, and embedded rounding. A mnemonic\n"
        "stands under each extension that adds forms to it; `vshuf-emu list MNEMONIC` prints "
        "them.\n\n"
        "This page is the output of `vshuf-emu list --markdown`; `make update-docs` rewrites it.\n",
        mnemonics, forms->count);
    const Family *family;
    for (size_t i = 0; (family = family_at(i)); i++) {
        printf("\n## %s\n\n| Extension | Mnemonics |\n|---|---|\n", family->name);
        for (Isa feature = 0; feature <= ISA_OTHER; feature = feature ? 2 * feature : 1)
            print_family_row(forms, family, feature);
    }
}

int emu_list(const EmuOptions *options, const Forms *forms) {
    Error error;
    if (options->markdown)
        print_manual(forms);
    for (size_t i = 0; i < forms->count && !options->markdown; i++)
        if (!print_form(&forms->items[i], options->json, &error))
            return cli_report(&error);
    return STATUS_DONE;
}
