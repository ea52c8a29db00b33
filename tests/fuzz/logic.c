// Fuzzes the reader of bitwise expressions: whatever it accepts must be a well-formed function.
#include "formats/text/logic_text.h"
#include "tests/fuzz/target.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    char *text = fuzz_string(data, size);
    unsigned bits = 8U << (size % 4);
    LogicFunction function;
    Error error;
    if (logic_parse(text, (VectorType){ELEMENT_INTEGER, bits, 128 / bits}, &function, &error)) {
        assert(function.node_count > 0 && function.node_count <= LOGIC_MAX_NODES);
        for (unsigned i = 0; i < function.node_count; i++) {
            const LogicNode *node = &function.node[i];
            assert(node->kind != LOGIC_VARIABLE || node->value < function.variable_count);
            assert(node->kind != LOGIC_CONSTANT || node->value >> (bits - 1) <= 1);
            assert(node->kind < LOGIC_NOT || (node->left < i && node->right < i));
        }
    }
    free(text);
    return 0;
}
