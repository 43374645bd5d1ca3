#include "analyzers/diagnose/source_spot.h"

#include "rif/base/path.h"
#include "rif/base/text.h"
#include "rif/kind.h"

#include <ctype.h>
#include <string.h>
#include <strings.h>
#include <sys/stat.h>

uint32_t place_in_source(const struct places *places, uint32_t place)
{
    const struct place_facts *facts = place_at(places, place);
    return kind_is_library_call(facts->kind) && facts->parent != WHOLE_PROGRAM ? facts->parent : place;
}

/* Without lines unless it is the text that ran: by its digest or, if no sample fell in it, by its age. */
static struct source_text read_unchanged(const struct model *model, const char *file, const struct source_path *folders)
{
    ARRAY_FOR(source, model->run.sources) {
        if (source->digest != 0 && strcmp(path_base(source->path), path_base(file)) == 0 &&
            (ends_with(source->path, file) || strstr(file, "./") != NULL))
            return source_text_read(source, folders);
    }
    char *path = *file == '/' ? xstrdup(file) : xasprintf("%s/%s", model->run.processes.items[0].folder, file);
    struct stat status;
    struct source_text text = {0};
    if (stat(path, &status) == 0 &&
        (double)status.st_mtim.tv_sec * 1e9 + (double)status.st_mtim.tv_nsec <= (double)model->start)
        text = source_text_read(&(struct run_source){path, 0}, NULL);
    free(path);
    return text;
}

static bool is_in_name(char c)
{
    return isalnum((unsigned char)c) || c == '_' || c == '%';
}

static bool has_word(const char *line, const char *word)
{
    size_t length = strlen(word);
    char quote = '\0';
    for (const char *at = line; *at != '\0' && (quote != '\0' || *at != '!'); at++) {
        if (quote == '\0' && (*at == '"' || *at == '\''))
            quote = *at;
        else if (*at == quote)
            quote = '\0';
        else if (quote == '\0' && (at == line || !is_in_name(at[-1])) && strncasecmp(at, word, length) == 0 &&
                 !is_in_name(at[length]))
            return true;
    }
    return false;
}

static bool is_fixed_comment(const char *file, const char *line)
{
    const char *extension = strrchr(file, '.') ?: "";
    bool is_fixed = strcasecmp(extension, ".f") == 0 || strcasecmp(extension, ".for") == 0;
    return is_fixed && *line != '\0' && strchr("cC*", *line) != NULL;
}

static bool is_fortran(const char *file)
{
    return strncasecmp(strrchr(file, '.') ?: "", ".f", 2) == 0;
}

static bool ends_procedure(const char *line)
{
    line += strspn(line, " 0123456789");
    if (strncasecmp(line, "end", 3) != 0)
        return false;
    line += 3 + strspn(line + 3, " ");
    return *line == '\0' || *line == '!' || strncasecmp(line, "program", 7) == 0 ||
           strncasecmp(line, "subroutine", 10) == 0 || strncasecmp(line, "function", 8) == 0 ||
           strncasecmp(line, "procedure", 9) == 0;
}

/* A run that was cut short has no last line for a procedure that never returned. */
static int64_t last_line(const struct run_region *caller, const struct source_text *text)
{
    if (caller->line_stop > 0 || caller->kind != KIND_SUBPROGRAM || !is_fortran(caller->file))
        return caller->line_stop;
    int64_t number = caller->line_start, interfaces = 0;
    for (const char *line; (line = source_text_line(text, number)) != NULL; number++) {
        if (has_word(line, "interface") && !is_fixed_comment(caller->file, line))
            interfaces += has_word(line, "end") ? -1 : 1;
        if (interfaces <= 0 && ends_procedure(line))
            break;
    }
    return number;
}

/* A call on such a line has that inner region for its caller. */
static bool lies_in_inner_region(const struct run *run, const struct run_region *outer, int32_t line)
{
    ARRAY_FOR(inner, run->regions) {
        if (inner->line_start > outer->line_start && inner->line_start <= line && line <= inner->line_stop &&
            strcmp(inner->file, outer->file) == 0)
            return true;
    }
    return false;
}

static void find_calls(const struct model *model, const struct run_region *caller, const char *name,
                       const struct source_path *folders, struct source_spot *spot)
{
    struct source_text text = read_unchanged(model, caller->file, folders);
    struct source_spot found = {.file = spot->file};
    const char *line = NULL;
    for (int64_t number = caller->line_start, last = last_line(caller, &text);
         number <= last && found.line_count <= MOST_SPOT_LINES && (line = source_text_line(&text, number)) != NULL;
         number++) {
        if (is_fixed_comment(caller->file, line))
            continue;
        if (has_word(line, "contains"))
            break;
        bool calls = has_word(line, name) || (strcmp(name, "WRITE") == 0 && has_word(line, "print"));
        if (!calls || lies_in_inner_region(&model->run, caller, (int32_t)number))
            continue;
        if (found.line_count < MOST_SPOT_LINES)
            found.lines[found.line_count] = (int32_t)number;
        found.line_count++;
    }
    if (found.line_count > 0 && found.line_count <= MOST_SPOT_LINES)
        *spot = found;
    source_text_free(&text);
}

struct source_spot source_spot_of(const struct places *places, uint32_t place, const struct source_path *folders)
{
    const struct run *run = &places->model->run;
    uint32_t owner = place_in_source(places, place);
    const struct place_facts *facts = place_at(places, owner);
    if (facts->region == RUN_NONE) {
        const struct run_location *hottest =
            facts->location != RUN_NONE ? &run->locations.items[facts->location] : NULL;
        if (hottest == NULL || hottest->source == RUN_NONE)
            return (struct source_spot){.file = ""};
        return (struct source_spot){run->sources.items[hottest->source].path, {hottest->line}, hottest->line > 0};
    }
    const struct run_region *region = &run->regions.items[facts->region];
    struct source_spot spot = {region->file, {region->line_start}, region->line_start > 0};
    if (owner != place && spot.line_count > 0 && *region->file != '\0')
        find_calls(places->model, region, place_at(places, place)->name, folders, &spot);
    return spot;
}
