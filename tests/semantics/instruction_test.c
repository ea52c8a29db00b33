// Instructions against values worked from Intel's and AMD's manuals, on any host.
#include "emu/model/emulate.h"
#include "formats/code/code.h"
#include "formats/text/lane_values.h"
#include "tests/helpers/harness.h"

#include <string.h>

// States are lists of NAME=TYPE:LANES, where a name is a register, or `mem` for the only bytes that
// rdi can reach. What `before` leaves out is zero; what `after` leaves out is not checked.
typedef struct {
    const char *code, *before, *after;
} InstructionCase;

typedef struct {
    char name[16];
    uint8_t bytes[VECTOR_MAX_BYTES];
    size_t size;
} OperandValue;

static bool next_value(const char **text, OperandValue *value) {
    char type[8], lanes[400];
    int used = 0;
    if (sscanf(*text, " %15[^=]=%7[^:]:%399s%n", value->name, type, lanes, &used) != 3)
        return false;
    *text += used;
    LaneFormat format;
    Error error;
    CU_ASSERT_FATAL(
        lane_format_parse(type, &format, &error) &&
        lanes_parse(lanes, format, value->bytes, sizeof value->bytes, &value->size, &error));
    return true;
}

static uint8_t *place_of(Registers *registers, const char *name) {
    ZydisRegister found = ZYDIS_REGISTER_MAX_VALUE;
    while (found > 0 && strcmp(ZydisRegisterGetString(found), name) != 0)
        found--;
    unsigned size;
    uint8_t *bytes = registers_find(registers, found, &size);
    CU_ASSERT_FATAL(bytes != NULL);
    return bytes;
}

static bool run(const char *code, const char *before, State *state, Error *error) {
    *state = (State){0};
    CU_ASSERT_FATAL(state_add_stack(state, 256));
    for (OperandValue value; next_value(&before, &value);) {
        uint8_t *place = strcmp(value.name, "mem") == 0
                             ? state_add_region(state, STATE_BUFFERS, value.size)
                             : place_of(&state->registers, value.name);
        memcpy(place, value.bytes, value.size);
    }
    memcpy(place_of(&state->registers, "rdi"), &(uint64_t){STATE_BUFFERS}, 8);
    Image image;
    if (!code_read_memory("case", code, strlen(code), &image, error))
        return false;
    bool ok = emulate(&image, code_function(&image, NULL, error)->address, state, NULL, error);
    image_free(&image);
    return ok;
}

static bool holds(State *state, const char *after) {
    static const uint8_t all_defined[VECTOR_MAX_BYTES];
    for (OperandValue value; next_value(&after, &value);) {
        bool in_memory = strcmp(value.name, "mem") == 0;
        const uint8_t *actual = in_memory ? state_memory(state, STATE_BUFFERS, value.size)
                                          : place_of(&state->registers, value.name);
        if (memcmp(actual, value.bytes, value.size) != 0 ||
            (!in_memory &&
             memcmp(place_of(&state->undefined, value.name), all_defined, value.size) != 0))
            return false;
    }
    return *after == '\0';
}

// A case whose `after` is NULL must fault.
static void check(const InstructionCase *cases, size_t count) {
    for (size_t i = 0; i < count; i++) {
        State state;
        Error error = {0};
        bool ran = run(cases[i].code, cases[i].before, &state, &error);
        bool right = cases[i].after ? ran && holds(&state, cases[i].after)
                                    : !ran && error.kind == ERROR_FAULT;
        if (!right)
            printf("\n%s: %s", cases[i].code, ran ? "wrong result" : error.message);
        CU_ASSERT(right);
        state_free(&state);
    }
}

#define CHECK(...)                                                                                 \
    static const InstructionCase cases[] = {__VA_ARGS__};                                          \
    check(cases, LENGTH(cases))

static void integer_arithmetic(void) {
    CHECK(
        {"paddsb xmm0, xmm1", "xmm0=i8:100,-100,5 xmm1=i8:100,-100,-7", "xmm0=i8:127,-128,-2"},
        {"psubusw xmm0, xmm1", "xmm0=u16:5,65535 xmm1=u16:6,1", "xmm0=u16:0,65534"},
        {"pavgb xmm0, xmm1", "xmm0=u8:255,1 xmm1=u8:255,2", "xmm0=u8:255,2"},
        {"vpabsq xmm0, xmm1", "xmm1=x64:fffffffffffffffb,8000000000000000",
         "xmm0=x64:5,8000000000000000"},
        {"vpminsq xmm0, xmm1, xmm2\nvpminuq xmm3, xmm1, xmm2", "xmm1=i64:-1,3 xmm2=i64:1,2",
         "xmm0=i64:-1,2 xmm3=i64:1,2"},
        {"vpmullq xmm0, xmm1, xmm2", "xmm1=x64:100000001 xmm2=x64:100000003", "xmm0=x64:400000003"},
        {"pmaddwd xmm0, xmm0", "xmm0=i16:-32768,-32768,3,-4", "xmm0=x32:80000000,19"},
        {"pmaddubsw xmm0, xmm1", "xmm0=u8:255,255,200,1 xmm1=i8:127,127,-1,5",
         "xmm0=i16:32767,-195"},
        {"vphaddd ymm0, ymm1, ymm2", "ymm1=u32:1,2,3,4,5,6,7,8 ymm2=u32:10,20,30,40,50,60,70,80",
         "ymm0=u32:3,7,30,70,11,15,110,150"},
        {"vplzcntd xmm0, xmm1\nvpopcntd xmm2, xmm1", "xmm1=x32:0,1,80000000,ff00",
         "xmm0=u32:32,31,0,16 xmm2=u32:0,1,1,8"},
        {"vpconflictd xmm0, xmm1", "xmm1=u32:7,8,7,7", "xmm0=u32:0,0,1,5"},
        {"vdbpsadbw xmm0, xmm1, xmm2, 0xe4", "xmm2=u8:1,2,3,4,5,6,7,8", "xmm0=u16:10,14,18,22"});
}

static void write_masks(void) {
    CHECK(
        {"vpaddd xmm0{k1}, xmm1, xmm1", "ymm0=u32:9,9,9,9,9 xmm1=u32:1,2,3,4 k1=x64:f5",
         "ymm0=u32:2,9,6,9,0"},
        {"vpaddd xmm0{k1}{z}, xmm1, dword ptr [rdi]{1to4}",
         "xmm0=u32:9,9,9,9 xmm1=u32:1,2,3,4 mem=u32:10 k1=x64:6", "xmm0=u32:0,12,13,0"},
        {"vaddss xmm0{k1}, xmm1, xmm2", "xmm0=f32:9,9 xmm1=f32:1,2 xmm2=f32:5,5", "xmm0=f32:9,2"},
        {"vpmovqd xmm0{k1}, xmm1", "xmm0=u32:9,9,9,9 xmm1=u64:1,2 k1=x64:2", "xmm0=u32:9,2,0,0"},
        {"vcvtpd2ps xmm0{k1}, xmm1", "xmm0=f32:9,9,9,9 xmm1=f64:1,2 k1=x64:1", "xmm0=f32:1,9,0,0"},
        {"vpcompressd xmm0{k1}, xmm1", "xmm0=u32:9,9,9,9 xmm1=u32:1,2,3,4 k1=x64:a",
         "xmm0=u32:2,4,9,9"},
        {"vpexpandd xmm0{k1}{z}, [rdi]", "mem=u32:1,2 k1=x64:a", "xmm0=u32:0,1,0,2"});
}

static void faults(void) {
    CHECK({"vpaddd xmm0{k1}, xmm0, [rdi]", "mem=u32:1,2 k1=x64:3", "xmm0=u32:1,2,0,0"},
          {"vpaddd xmm0{k1}, xmm0, [rdi]", "mem=u32:1,2 k1=x64:7", NULL},
          {"vpermilps xmm0{k1}, [rdi], 0", "mem=u32:1,2 k1=x64:1", NULL},
          {"vmovups [rdi]{k1}, xmm0", "xmm0=u32:5,6 mem=u32:1,2 k1=x64:2", "mem=u32:1,6"},
          {"vextractf32x4 [rdi]{k1}, zmm0, 0", "xmm0=u32:5,6 mem=u32:1,2,3,4 k1=x64:2",
           "mem=u32:1,6,3,4"},
          {"vextractf32x4 [rdi]{k1}, zmm0, 0", "mem=u32:1,2 k1=x64:2", NULL},
          {"vdbpsadbw xmm0{k1}, xmm1, [rdi], 0", "mem=u32:1,2 k1=x64:1", NULL},
          {"vdbpsadbw xmm0{k1}, xmm1, [rdi], 3", "mem=u32:0,0,0,0x01020304 k1=x64:1",
           "xmm0=u16:10,0"},
          {"vgf2p8affineqb xmm0{k1}, xmm1, [rdi], 0", "mem=u32:1,2 k1=x64:1", NULL},
          {"vgf2p8affineqb xmm0{k1}, xmm1, [rdi], 0",
           "xmm1=u8:0xa7,0xa7 mem=x64:0102040810204080,0 k1=x64:1", "xmm0=u8:0xa7,0"},
          {"vpsllw xmm0{k1}, [rdi], 1", "mem=u32:1,2 k1=x64:1", NULL},
          {"vbroadcastf32x4 ymm0{k1}, [rdi]", "mem=u32:1,2 k1=x64:1", NULL},
          {"vbroadcastf32x4 ymm0{k1}, [rdi]", "k1=x64:100", "xmm0=u32:0,0,0,0"},
          {"vcvtpd2ps xmm0{k1}, qword ptr [rdi]{1to2}", "k1=x64:c", "xmm0=u32:0,0,0,0"},
          {"vcvtpd2ps xmm0{k1}, qword ptr [rdi]{1to2}", "k1=x64:2", NULL},
          {"vcvtpd2ps xmm0{k1}, xmmword ptr [rdi]", "mem=f64:3 k1=x64:1", "xmm0=f32:3,0"},
          {"paddd xmm0, [rdi+4]", "mem=u32:1,2,3,4,5", NULL}, {"cmovz eax, [rdi]", "", NULL});
}

static void compares_and_masks(void) {
    CHECK(
        {"vpcmpd k1, xmm0, xmm1, 1\nvpcmpud k2, xmm0, xmm1, 1\nvpcmpd k3{k4}, xmm0, xmm1, 5",
         "xmm0=i32:-1,1,2,3 xmm1=i32:0,2,2,2 k4=x64:f7", "k1=x64:3 k2=x64:2 k3=x64:4"},
        {"vptestmb k1, xmm0, xmm1\nvptestnmb k2, xmm0, xmm1", "xmm0=u8:1,2,3 xmm1=u8:1,1,1",
         "k1=x64:5 k2=x64:fffa"},
        {"vcmpps k1, xmm0, xmm1, 0x1d\nvcmpps k2, xmm0, xmm1, 5\nvcmpps k3, xmm0, xmm1, 12",
         "xmm0=f32:1,nan,-0,-2 xmm1=f32:0,0,0,-1", "k1=x64:5 k2=x64:7 k3=x64:9"},
        {"kxnorb k1, k0, k0\nknotw k2, k0\nkandnd k3, k1, k2", "",
         "k1=x64:ff k2=x64:ffff k3=x64:ff00"},
        {"kshiftlw k1, k2, 15\nkshiftrw k3, k2, 15\nkshiftlb k4, k2, 8", "k2=x64:f8001 k4=x64:1",
         "k1=x64:8000 k3=x64:1 k4=x64:0"},
        {"kunpckbw k1, k2, k3\nkaddb k4, k2, k3", "k2=x64:1f2 k3=x64:134", "k1=x64:f234 k4=x64:26"},
        {"kortestb k1, k2\nsetc al\nsetz bl\nktestb k1, k2\nsetz cl", "k1=x64:f0 k2=x64:10f",
         "al=u8:1 bl=u8:0 cl=u8:1"},
        {"kmovw eax, k1\nkmovb k2, ecx\nkmovw [rdi], k1",
         "rax=i64:-1 k1=x64:12345 ecx=x32:abc mem=x16:0", "rax=x64:2345 k2=x64:bc mem=x16:2345"},
        {"vpmovm2d xmm0, k1\nvpmovw2m k2, xmm0\nvpbroadcastmb2q xmm1, k1", "k1=x64:119",
         "xmm0=i32:-1,0,0,-1 k2=x64:c3 xmm1=x64:19,19"});
}

static void bit_fields(void) {
    CHECK(
        {"extrq xmm0, 12, 8", "xmm0=x64:fedcba9876543210", "xmm0=x64:432"},
        {"extrq xmm0, xmm1", "xmm0=x64:fedcba9876543210 xmm1=u8:0,0", "xmm0=x64:fedcba9876543210"},
        {"insertq xmm0, xmm1, 16, 12", "xmm0=i64:-1 xmm1=x64:fedcba9876543210",
         "xmm0=x64:fffffffff3210fff"},
        {"insertq xmm0, xmm1", "xmm0=i64:-1 xmm1=x64:fedcba9876543210,c10",
         "xmm0=x64:fffffffff3210fff"},
        {"gf2p8affineqb xmm0, xmm1, 1", "xmm0=x8:01,c4 xmm1=x64:8040201008040201", "xmm0=x8:81,22"},
        {"gf2p8mulb xmm0, xmm1", "xmm0=x8:57,53 xmm1=x8:83,ca", "xmm0=x8:c1,01"},
        {"vpshufbitqmb k1, xmm0, xmm1", "xmm0=x64:8000000000000002 xmm1=u8:1,2,63,65", "k1=x64:d"},
        {"vpmultishiftqb xmm0, xmm1, xmm2", "xmm1=u8:4,60 xmm2=x64:fedcba9876543215",
         "xmm0=x8:21,5f"},
        {"vpshldw xmm0, xmm1, xmm2, 4\nvpshrdw xmm3, xmm1, xmm2, 4", "xmm1=x16:1234 xmm2=x16:abcd",
         "xmm0=x16:234a xmm3=x16:d123"});
}

static void floats(void) {
    CHECK({"addsubps xmm0, xmm1", "xmm0=f32:1,1,inf xmm1=f32:0.25,0.25,inf",
           "xmm0=f32:0.75,1.25,0xffc00000"},
          {"minps xmm0, xmm1", "xmm0=f32:nan,1,0,-3 xmm1=f32:1,0x7fa00000,-0,2",
           "xmm0=f32:1,0x7fa00000,-0,-3"},
          {"vfnmadd231ss xmm0, xmm1, xmm2", "xmm0=f32:10,7 xmm1=f32:2,1 xmm2=f32:3,1",
           "xmm0=f32:4,7"},
          {"vfmsubss xmm0, xmm1, xmm2, xmm3", "xmm1=f32:2,7 xmm2=f32:3,1 xmm3=f32:1,1",
           "xmm0=f32:5,0"},
          {"cvtps2dq xmm1, xmm0\ncvttps2dq xmm2, xmm0", "xmm0=f32:2.5,-3.5,3e9,nan",
           "xmm1=i32:2,-4,-2147483648,-2147483648 xmm2=i32:2,-3,-2147483648,-2147483648"},
          {"vcvttps2udq xmm1, xmm0", "xmm0=f32:3e9,-0.5,-1,5e9",
           "xmm1=u32:3000000000,0,4294967295,4294967295"},
          {"vcvtuqq2ps xmm1, xmm0", "xmm0=x64:ffffffffffffffff,1000001",
           "xmm1=x32:5f800000,4b800000,0,0"},
          {"vcvtps2ph xmm1, xmm0, 0\nvcvtps2ph xmm2, xmm0, 3", "xmm0=f32:1,65520,5e-8,-2.001953125",
           "xmm1=x16:3c00,7c00,1,c001 xmm2=x16:3c00,7bff,0,c001"});
}

static void scalar_code(void) {
    CHECK({"mov ah, 1\nmov ecx, ecx\nmovsx edx, cl", "rax=i64:-1 rcx=i64:-2",
           "rax=x64:ffffffffffff01ff rcx=x64:fffffffe rdx=x64:fffffffe"},
          {"cmp eax, ecx\nsetl dl\nsetb bl\nsbb esi, esi", "eax=i32:1 ecx=i32:-1",
           "dl=u8:0 bl=u8:1 rsi=x64:ffffffff"},
          {"test eax, eax\ncmovnz ecx, edx", "rcx=i64:-1", "rcx=x64:ffffffff"},
          {"push -2\npush rsp\npop rax\npop rcx\nsub rax, rsp", "", "rcx=i64:-2 rax=i64:-8"},
          {"shld eax, ecx, 36\nrcr dl, 1", "eax=x32:12345678 ecx=x32:abcdef01 dl=x8:2",
           "eax=x32:2345678a dl=x8:81"},
          {"mul rcx", "rax=i64:-1 rcx=i64:-1", "rax=x64:1 rdx=x64:fffffffffffffffe"},
          {"pext eax, ecx, edx\npdep ebx, ecx, edx", "ecx=x32:12345678 edx=x32:ff00fff0",
           "eax=x32:12567 ebx=x32:45006780"},
          {"bts [rdi], eax", "eax=u32:33 mem=u32:0,0", "mem=u32:0,2"},
          // mov eax, [eax + 0x70000000], with a REX.B that does not count
          {"f: .byte 0x67, 0x41, 0x8b, 0x04, 0x05, 0, 0, 0, 0x70\nret", "r13=u64:99 mem=u32:7",
           "eax=u32:7"},
          {"vzeroupper", "ymm15=u64:1,2,3,4 ymm16=u64:1,2,3,4",
           "ymm15=u64:1,2,0,0 ymm16=u64:1,2,3,4"});
}

static void undefined_results_have_no_value(void) {
    State state;
    Error error;
    CU_ASSERT(
        run("extrq xmm0, 8, 8\nextrq xmm1, 60, 8\nimul eax, eax\nsetz cl", "", &state, &error));
    CU_ASSERT(state.undefined.vector[0][0] == 0 && state.undefined.vector[0][8] == 0xFF);
    CU_ASSERT(state.undefined.vector[1][0] == 0xFF);
    CU_ASSERT(*place_of(&state.undefined, "cl") != 0);
    state_free(&state);
}

static void each_mnemonic_has_one_row(void) {
    for (size_t i = 0; family_at(i); i++) {
        for (const Definition *row = family_at(i)->rows;
             row < family_at(i)->rows + family_at(i)->count; row++) {
            CU_ASSERT(definition_find(row->mnemonic) == row);
            CU_ASSERT(!row->vex_mnemonic || definition_find(row->vex_mnemonic) == row);
        }
    }
}

static void exotic_encodings_are_refused(void) {
    static const uint8_t encodings[][5] = {
        {0x66, 0xC9},             // leave, in 16 bits
        {0x66, 0x63, 0x07},       // movsxd ax, [rdi]
        {0xC5, 0xFA, 0xB8, 0xC0}, // popcnt on Knights Corner
        {0xA5},                   // the string instruction movsd
    };
    for (size_t i = 0; i < LENGTH(encodings); i++) {
        Instruction instruction;
        Error error;
        CU_ASSERT(!instruction_decode(&instruction, encodings[i], sizeof *encodings, 0, &error) ||
                  !instruction.definition);
    }
}

RUN_TESTS(TEST(exotic_encodings_are_refused), TEST(integer_arithmetic), TEST(write_masks),
          TEST(faults), TEST(compares_and_masks), TEST(bit_fields), TEST(floats), TEST(scalar_code),
          TEST(undefined_results_have_no_value), TEST(each_mnemonic_has_one_row))
