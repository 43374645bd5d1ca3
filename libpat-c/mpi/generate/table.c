#include "libpat-c/mpi/generate/table.h"

#include "rif/base/file.h"
#include "rif/base/message.h"

#include <ctype.h>
#include <errno.h>
#include <stdint.h>
#include <string.h>

static struct row variant_of(const struct row *row, const char *name)
{
    struct row variant = {.name = name, .kind = row->kind, .handler = row->handler};
    ARRAY_FOR(argument, row->arguments)
        ARRAY_PUSH(variant.arguments, *argument);
    return variant;
}

/* Open MPI 4 has the persistent ones as extensions. */
static void add_collective_forms(row_list *rows, struct row blocking)
{
    const char *stem = blocking.name + strlen("MPI_");
    struct row nonblocking = variant_of(&blocking, xasprintf("MPI_I%c%s", tolower(stem[0]), stem + 1));
    ARRAY_PUSH(nonblocking.arguments, "request");
    ARRAY_PUSH(*rows, nonblocking);
    struct row persistent = variant_of(&blocking, xasprintf("MPI_%s_init", stem));
    ARRAY_PUSH(persistent.arguments, "_");
    ARRAY_PUSH(persistent.arguments, "persistent");
    ARRAY_PUSH(*rows, persistent);
    ARRAY_PUSH(*rows, variant_of(&persistent, xasprintf("MPIX_%s_init", stem)));
}

static void add_line(row_list *rows, char *line, const char **section, struct place place)
{
    char *rest = NULL, *first = strtok_r(line, " ", &rest);
    if (first == NULL || first[0] == '#')
        return;
    if (first[0] == '[') {
        *section = strtok_r(first, "[]", &rest);
        return;
    }
    struct row row = {.name = first, .kind = *section, .handler = strtok_r(NULL, " ", &rest)};
    if (row.kind == NULL || row.handler == NULL || !starts_with(row.name, "MPI_")) {
        report_error_at(place, "expected a [section], and in it a routine's name, its handler and its arguments");
        exit(STATUS_FAILED);
    }
    for (const char *argument; (argument = strtok_r(NULL, " ", &rest)) != NULL;)
        ARRAY_PUSH(row.arguments, argument);
    bool is_collective = strcmp(row.kind, "collective") == 0;
    row.kind = is_collective ? "mpi" : row.kind;
    ARRAY_PUSH(*rows, row);
    if (is_collective)
        add_collective_forms(rows, row);
}

row_list table_read(const char *path)
{
    static struct text text;
    if (!file_read(path, SIZE_MAX, &text))
        die("cannot read %s: %s", path, strerror(errno));
    row_list rows = {0};
    const char *section = NULL;
    struct place place = {.file = path, .line = 1};
    for (char *rest = text.bytes; rest != NULL; place.line++)
        add_line(&rows, strsep(&rest, "\n"), &section, place);
    return rows;
}
