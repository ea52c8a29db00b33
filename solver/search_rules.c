// Holds mnemonics and types against the rules.
#include "solver/search_rules.h"

#include "semantics/x86/definition.h"

#include <string.h>
#include <strings.h>

static bool is_named(ZydisMnemonic mnemonic, const char *text, size_t length) {
    const char *name = ZydisMnemonicGetString(mnemonic);
    return strncasecmp(text, name, length) == 0 && name[length] == '\0';
}

bool rules_parse_excluded(const char *list, Mnemonics *excluded, Error *error) {
    for (size_t length; *(list += strspn(list, ", ")); list += length) {
        ZydisMnemonic mnemonic = ZYDIS_MNEMONIC_MAX_VALUE;
        length = strcspn(list, ", ");
        while (mnemonic && !is_named(mnemonic, list, length))
            mnemonic--;
        if (!mnemonic)
            return FAIL(error, ERROR_INPUT,
                        "--exclude: '%.*s' is no instruction; `vshuf-emu list` names them",
                        (int)length, list);
        if (!ARRAY_PUSH(excluded, mnemonic))
            return FAIL_OUT_OF_MEMORY(error);
    }
    return true;
}

// The two spellings of a name share a row of the table.
bool rules_exclude(const SearchRules *rules, ZydisMnemonic mnemonic) {
    const Definition *row = rules && rules->excluded_count ? definition_find(mnemonic) : NULL;
    for (size_t i = 0; row && i < rules->excluded_count; i++)
        if (rules->excluded[i] == row->mnemonic || rules->excluded[i] == row->vex_mnemonic)
            return true;
    return false;
}

bool rules_admit_type(const SearchRules *rules, VectorType type, Error *error) {
    return type_bytes(type) <= isa_vector_bytes(rules->isa) ||
           FAIL(error, ERROR_INPUT,
                "the type has %u bits, but the level's registers have %u; raise --isa",
                type_bytes(type) * 8, isa_vector_bytes(rules->isa) * 8);
}
