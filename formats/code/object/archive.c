// Steps through the members of a static library.
#include "formats/code/object/archive.h"

#include "formats/code/object/object.h"

#include <ar.h>
#include <string.h>

#define THIN_MAGIC "!<thin>\n"
#define BSD_LONG_NAME "#1/"

enum { MEMBER_NAME_LIMIT = 200 };

bool archive_has_magic(const uint8_t *bytes, size_t size) {
    return size >= SARMAG &&
           (memcmp(bytes, ARMAG, SARMAG) == 0 || memcmp(bytes, THIN_MAGIC, SARMAG) == 0);
}

// Digits, padded with spaces.
static bool read_decimal(const char *field, size_t width, uint64_t *value) {
    size_t i = 0;
    for (*value = 0; i < width && field[i] >= '0' && field[i] <= '9'; i++)
        *value = 10 * *value + (uint64_t)(field[i] - '0');
    return i > 0 && (i == width || field[i] == ' ');
}

static bool is_named(const ArchiveMember *member, const char *prefix) {
    return member->name_length >= strlen(prefix) &&
           memcmp(member->name, prefix, strlen(prefix)) == 0;
}

// Replaces the header's name field with the name that it stands for.
static bool find_name(ArchiveMember *member, const ArchiveMember *long_names) {
    uint64_t number;
    if (is_named(member, BSD_LONG_NAME)) { // the content starts with it
        size_t skipped = strlen(BSD_LONG_NAME);
        if (!read_decimal(member->name + skipped, member->name_length - skipped, &number) ||
            number > member->size)
            return false;
        *member = (ArchiveMember){(const char *)member->bytes, number, member->bytes + number,
                                  member->size - number};
    } else if (is_named(member, "/") &&
               read_decimal(member->name + 1, member->name_length - 1, &number)) {
        if (number >= long_names->size)
            return false;
        member->name = (const char *)long_names->bytes + number;
        member->name_length = long_names->size - number;
    }
    size_t length = 0;
    while (length < MINIMUM(member->name_length, MEMBER_NAME_LIMIT) && member->name[length] &&
           member->name[length] != '\n')
        length++;
    while (length > 0 && strchr("/ ", member->name[length - 1]))
        length--;
    member->name_length = length;
    return true;
}

bool archive_walk(const uint8_t *bytes, size_t size, MemberVisitor *visit, void *context,
                  Error *error) {
    if (memcmp(bytes, THIN_MAGIC, SARMAG) == 0)
        return FAIL(error, ERROR_INPUT,
                    "this is a thin archive, which only names its members; give the object file");
    ArchiveMember long_names = {0};
    for (size_t offset = SARMAG; offset < size;) {
        const struct ar_hdr *header = (const struct ar_hdr *)(bytes + offset);
        uint64_t length = 0;
        if (!table_fits(size, offset, 1, sizeof *header) ||
            memcmp(header->ar_fmag, ARFMAG, sizeof header->ar_fmag) != 0 ||
            !read_decimal(header->ar_size, sizeof header->ar_size, &length) ||
            !table_fits(size, offset + sizeof *header, length, 1))
            return FAIL_DAMAGED(error, "archive", "a member's header");
        ArchiveMember member = {header->ar_name, sizeof header->ar_name,
                                bytes + offset + sizeof *header, length};
        offset += sizeof *header + length + length % 2;
        if (is_named(&member, "// "))
            long_names = member;
        // The indices only repeat what the members' own symbol tables say.
        if (is_named(&member, "// ") || is_named(&member, "/ ") || is_named(&member, "/SYM64/") ||
            is_named(&member, "/<"))
            continue;
        if (!find_name(&member, &long_names))
            return FAIL_DAMAGED(error, "archive", "a member's name");
        if (!is_named(&member, "__.SYMDEF") && !visit(context, &member, error))
            return false;
    }
    return true;
}
