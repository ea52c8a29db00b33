// Holds mnemonics and types against the rules.
#include "solver/search_rules.h"

#include "semantics/x86/definition.h"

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
