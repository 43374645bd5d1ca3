#include "fadapt/source/source.h"

#include "fadapt/source/card.h"
#include "fadapt/source/include.h"
#include "fadapt/source/macros.h"
#include "fadapt/source/marker.h"
#include "fadapt/source/preprocess.h"
#include "fadapt/source/suffix.h"
#include "rif/base/file.h"

#include <errno.h>
#include <string.h>

struct loader {
    struct source *source;
    unsigned depth, includes;
    struct intern marked_files; /* those that line markers name */
};

/* A file that is being read. */
struct reading {
    uint32_t file, number;
    bool conditional; /* included from behind !$ */
};

static bool add_lines(struct loader *loader, struct text *contents, struct reading reading);

static uint32_t file_number(struct source *source, const char *name)
{
    return intern_add(&source->files, name, strlen(name));
}

static struct place reading_place(const struct source *source, const struct reading *reading)
{
    return (struct place){intern_key(&source->files, reading->file), reading->number, 1};
}

static bool has_only_carriage_returns(const struct text *contents)
{
    const char *bytes = text_string(contents);
    return memchr(bytes, '\n', contents->length) == NULL && strcspn(bytes, "\r") + 1 < strlen(bytes);
}

static bool read_text(const char *path, struct text *contents)
{
    if (file_read(path, SOURCE_BYTES_LIMIT, contents))
        return !has_only_carriage_returns(contents) ||
               report_error_at((struct place){path, 1, 1},
                               "lines end in CR alone, so the compiler sees just one; save the file with LF or CRLF");
    if (errno == EFBIG)
        return report_error("%s is over the limit of %u MB; split it", path, SOURCE_BYTES_LIMIT >> 20);
    return report_error("cannot read %s: %s; check its name and permissions", path, strerror(errno));
}

/* The compiler skips these bytes wherever they stand. */
static void drop_ignored_bytes(struct text *contents)
{
    if (contents->length > 0 && (memchr(contents->bytes, '\r', contents->length) != NULL ||
                                 memchr(contents->bytes, '\0', contents->length) != NULL)) {
        size_t kept = 0;
        for (size_t i = 0; i < contents->length; i++)
            if (contents->bytes[i] != '\r' && contents->bytes[i] != '\0')
                contents->bytes[kept++] = contents->bytes[i];
        text_truncate(contents, kept);
    }
    if (contents->length == 0 || contents->bytes[contents->length - 1] != '\n')
        text_add_char(contents, '\n');
}

/* With its NULs gone, plain text in UTF-16 reads like ASCII, as it does to the compiler. */
static const char *skip_byte_order_mark(const char *line)
{
    static const char *const marks[] = {BYTE_ORDER_MARKS};
    for (size_t i = 0; i < COUNT_OF(marks); i++)
        if (*line == *marks[i] && starts_with(line, marks[i]))
            return line + strlen(marks[i]);
    return line;
}

/* False if LINE is no marker. */
static bool follow_marker(struct source *source, const char *line, struct reading *reading)
{
    char *file = NULL;
    bool is_marker = marker_read(line, &reading->number, &file);
    if (file != NULL)
        reading->file = file_number(source, file);
    free(file);
    return is_marker;
}

static bool include(struct loader *loader, const char *path, struct place place, bool conditional)
{
    if (loader->depth == INCLUDE_DEPTH_LIMIT)
        return report_error_at(place, "INCLUDE files nest over the limit of %d deep; does %s include itself?",
                               INCLUDE_DEPTH_LIMIT, path);
    if (++loader->includes > INCLUDE_COUNT_LIMIT)
        return report_error_at(place, "over the limit of %d INCLUDE lines; split the file", INCLUDE_COUNT_LIMIT);
    struct text contents = {0};
    loader->depth++;
    bool added = read_text(path, &contents) &&
                 add_lines(loader, &contents, (struct reading){file_number(loader->source, path), 1, conditional});
    loader->depth--;
    text_free(&contents);
    return added;
}

/* Put a line of code behind the !$ of the INCLUDE line that brought it. False if there is no room for that. */
static bool add_conditional_line(struct source *source, const char *line, const char *end)
{
    if (!source->fixed_form) {
        text_add_string(&source->text, "!$ ");
    } else if (*line == '\t' || starts_with(line, "  ")) {
        text_add_string(&source->text, "!$");
        line += *line == '\t' ? 0 : 2;
    } else {
        return false;
    }
    text_add(&source->text, line, (size_t)(end + 1 - line));
    return true;
}

static bool add_line(struct loader *loader, const char *line, const char *end, const struct reading *reading)
{
    struct source *source = loader->source;
    struct place place = reading_place(source, reading);
    if (end - line > LINE_BYTES_LIMIT)
        return report_error_at(place, "this line is over the limit of %d bytes; continue it", LINE_BYTES_LIMIT);
    if (source->text.length > SOURCE_BYTES_LIMIT)
        return report_error_at(place, "with its INCLUDE files the source is over the limit of %u MB; split it",
                               SOURCE_BYTES_LIMIT >> 20);
    source->instrumented |= *line == '!' && starts_with(line, INSTRUMENTED_MARK);

    struct card card = card_read(source, line, end);
    char *name = card_included_name(source, &card);
    char *path = name ? find_include(source, name) : NULL;
    free(name);
    if (path != NULL) {
        bool included = include(loader, path, place, card.conditional || reading->conditional);
        free(path);
        return included;
    }
    ARRAY_PUSH(source->lines, (struct line){(uint32_t)source->text.length, reading->file, reading->number});
    if (reading->conditional && card.channel == CHANNEL_CODE && !card.conditional)
        return add_conditional_line(source, line, end) ||
               report_error_at(place, "this file is included behind !$, so its labels must begin in column 3 or later");
    text_add(&source->text, line, (size_t)(end + 1 - line));
    return true;
}

static bool add_lines(struct loader *loader, struct text *contents, struct reading reading)
{
    drop_ignored_bytes(contents);
    const char *limit = contents->bytes + contents->length;
    for (const char *line = contents->bytes, *end; line < limit; line = end + 1) {
        bool first = line == contents->bytes && loader->depth == 0;
        line = skip_byte_order_mark(line);
        end = rawmemchr(line, '\n');
        if (follow_marker(loader->source, line, &reading)) {
            intern_string(&loader->marked_files, intern_key(&loader->source->files, reading.file));
            if (first)
                loader->source->main_file = reading.file;
            continue;
        }
        if (!add_line(loader, line, end, &reading))
            return false;
        reading.number++;
    }
    return true;
}

static bool is_chosen(enum choice choice, bool by_suffix)
{
    return choice == BY_SUFFIX ? by_suffix : choice == CHOSEN_ON;
}

bool source_load(struct source *source, const char *path, const struct dialect *dialect)
{
    const struct suffix *suffix = suffix_of(path);
    bool cpp = is_chosen(dialect->cpp, suffix && suffix->cpp) && !dialect->preprocessed;
    *source = (struct source){
        .path = path, .dialect = dialect, .fixed_form = is_chosen(dialect->fixed_form, suffix && suffix->fixed_form)};
    source->main_file = file_number(source, path);

    struct text contents = {0};
    struct loader loader = {.source = source};
    bool loaded = read_text(path, &contents) && (!cpp || preprocess(path, dialect, &contents)) &&
                  add_lines(&loader, &contents, (struct reading){.file = source->main_file, .number = 1});
    if (loaded && cpp && !dialect->quiet_macros)
        warn_of_unknown_macros(&loader.marked_files, dialect);
    text_free(&contents);

    intern_free(&loader.marked_files);
    struct line last = source->lines.count ? ARRAY_LAST(source->lines) : (struct line){.file = source->main_file};
    ARRAY_PUSH(source->lines, (struct line){(uint32_t)source->text.length, last.file, last.number + 1});
    return loaded;
}

void source_free(struct source *source)
{
    text_free(&source->text);
    ARRAY_FREE(source->lines);
    intern_free(&source->files);
}

size_t source_line_at(const struct source *source, uint32_t offset)
{
    size_t low = 0, high = source->lines.count;
    while (high - low > 1) {
        size_t middle = (low + high) / 2;
        if (source->lines.items[middle].offset <= offset)
            low = middle;
        else
            high = middle;
    }
    return low;
}

struct place source_place(const struct source *source, uint32_t offset)
{
    const struct line *line = &source->lines.items[source_line_at(source, offset)];
    return (struct place){intern_key(&source->files, line->file), line->number, offset - line->offset + 1};
}
