#include "rif/format.h"

#include <string.h>

bool rif_can_hold(const char *name)
{
    size_t length = strlen(name);
    return length > 0 && strpbrk(name, "\r\n") == NULL && strchr(" \t", name[0]) == NULL &&
           strchr(" \t", name[length - 1]) == NULL;
}

/* Every compilation prints the whole table while the others wait, and printf would take most of that time. */
static void add_number(struct text *out, const char *prefix, size_t number)
{
    char digits[24], *end = digits + sizeof digits, *first = end;
    do {
        *--first = (char)('0' + number % 10);
        number /= 10;
    } while (number > 0);
    text_add_string(out, prefix);
    text_add(out, first, (size_t)(end - first));
}

static void print_region(const struct rif_region *region, struct text *out)
{
    add_number(out, "Region: ", (size_t)region->id);
    add_number(out, ", file=", (size_t)region->file_id);
    add_number(out, ", lines=", (size_t)region->line_start);
    add_number(out, ":", (size_t)region->line_stop);
    text_add_string(out, ", ");
    text_add_string(out, region->name);
    add_number(out, " ", (size_t)region->kind);
    text_add_char(out, '\n');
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
