#include "rif/format.h"

#include <string.h>

bool rif_can_hold(const char *name)
{
    size_t length = strlen(name);
    return length > 0 && strpbrk(name, "\r\n") == NULL && strchr(" \t", name[0]) == NULL &&
           strchr(" \t", name[length - 1]) == NULL;
}

/* Every compilation prints the whole table while the others wait, and printf would take most of that time. */
static inline char *put_number(char *next, const char *prefix, int number)
{
    char digits[16], *end = digits + sizeof digits, *first = end;
    unsigned rest = (unsigned)number;
    do {
        *--first = (char)('0' + rest % 10);
        rest /= 10;
    } while (rest > 0);
    next = stpcpy(next, prefix);
    while (first < end)
        *next++ = *first++;
    return next;
}

static void print_region(const struct rif_region *region, struct text *out)
{
    char piece[96];
    char *next = put_number(piece, "Region: ", region->id);
    next = put_number(next, ", file=", region->file_id);
    next = put_number(next, ", lines=", region->line_start);
    next = stpcpy(put_number(next, ":", region->line_stop), ", ");
    text_add(out, piece, (size_t)(next - piece));
    text_add_string(out, region->name);
    next = stpcpy(put_number(piece, " ", region->kind), "\n");
    text_add(out, piece, (size_t)(next - piece));
}

void rif_print(const struct rif_table *table, struct text *out)
{
    text_printf(out, "#Files: %zu\n", table->files.count);
    for (size_t id = 0; id < table->files.count; id++)
        text_printf(out, "File: %zu %s\n", id, table->files.items[id].path);
    text_printf(out, "#Regions: %zu\n", table->regions.count);
    ARRAY_FOR(region, table->regions)
        print_region(region, out);
    for (size_t id = 0; id < table->files.count; id++)
        if ((size_t)table->files.items[id].source != id)
            text_printf(out, "#Included: %zu by %d\n", id, table->files.items[id].source);
}
