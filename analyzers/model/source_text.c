#include "analyzers/model/source_text.h"

#include "libpat-c/symbols/source_digest.h"

#include <errno.h>
#include <string.h>

enum {
    TAB_WIDTH = 8
};

struct search {
    uint64_t digest;
    enum source_state state;
    char *found;
    struct text contents;
};

static void try_file(struct search *search, const char *path)
{
    if (search->state >= SOURCE_UNCHECKED)
        return;
    struct text contents = {0};
    uint64_t digest = source_digest(path, &contents);
    enum source_state state = digest == 0                ? SOURCE_MISSING
                              : search->digest == 0      ? SOURCE_UNCHECKED
                              : digest == search->digest ? SOURCE_SAME
                                                         : SOURCE_CHANGED;
    if (state <= search->state) {
        text_free(&contents);
        return;
    }
    free(search->found);
    text_free(&search->contents);
    *search = (struct search){search->digest, state, xstrdup(path), contents};
}

static void try_folder(struct search *search, const char *folder, const char *tail)
{
    for (; tail != NULL; tail = strchr(tail, '/')) {
        tail += strspn(tail, "/");
        char *path = xasprintf("%s/%s", folder, tail);
        try_file(search, path);
        free(path);
    }
}

static void split_lines(struct source_text *text, const struct text *contents)
{
    struct text plain = {0};
    size_t column = 0, first = byte_order_mark_length(text_string(contents));
    for (size_t i = first; i < contents->length; i++) {
        char c = contents->bytes[i];
        if (c == '\0' || (c == '\r' && contents->bytes[i + 1] == '\n'))
            continue;
        size_t width = c == '\t' ? TAB_WIDTH - column % TAB_WIDTH : 1;
        text_add(&plain, c == '\t' ? "        " : &c, width);
        column = c == '\n' ? 0 : column + width;
    }
    text->bytes = text_take(&plain);
    for (char *rest = text->bytes; rest != NULL && *rest != '\0';)
        ARRAY_PUSH(text->lines, strsep(&rest, "\n"));
}

static char *remark_on(const struct search *search, const char *path, int cause)
{
    switch (search->state) {
    case SOURCE_MISSING:
        return xasprintf("Cannot read %s (%s); name its folder with -I.", path, strerror(cause));
    case SOURCE_CHANGED:
        return xasprintf("%s has changed since the run; name a folder with the old text with -I, or run again.",
                         search->found);
    case SOURCE_UNCHECKED:
        return xasprintf("%s was missing or newer than the program at the run, so its lines may have moved.",
                         search->found);
    default:
        return NULL;
    }
}

struct source_text source_text_read(const struct run_source *source, const struct source_path *path)
{
    struct search search = {.digest = source->digest};
    try_file(&search, source->path);
    int cause = errno;
    for (size_t i = 0; path != NULL && i < path->folders.count; i++)
        try_folder(&search, path->folders.items[i], source->path);
    try_folder(&search, ".", source->path);
    struct source_text text = {.state = search.state, .remark = remark_on(&search, source->path, cause)};
    if (search.state >= SOURCE_UNCHECKED)
        split_lines(&text, &search.contents);
    free(search.found);
    text_free(&search.contents);
    return text;
}

const char *source_text_line(const struct source_text *text, int64_t number)
{
    return number >= 1 && (uint64_t)number <= text->lines.count ? text->lines.items[number - 1] : NULL;
}

void source_text_free(struct source_text *text)
{
    free(text->remark);
    free(text->bytes);
    ARRAY_FREE(text->lines);
}
