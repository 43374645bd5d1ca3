#include "fadapt/use/judge.h"
#include "libpat-c/store/load.h"
#include "rif/base/message.h"
#include "rif/base/options.h"
#include "rif/base/path.h"
#include "rif/base/text.h"
#include "rif/filter.h"

#include <ctype.h>
#include <stdio.h>
#include <string.h>

#define COMMENT_COLUMN 48

static const struct command_spec command = {
    .name = "pat_filter",
    .summary = "print filter rules that leave out tiny and hot routines",
    .usage = "RESULT...",
    .description = "Prints the rules that fadapt -use=RESULT applies. Save them, edit them if you like, and give them "
                   "to fadapt -filter=FILE. A RESULT may also be a spool.\n\n"
                   "A routine is left out if it was tiny and hot in one of the runs, unless one of them spent real "
                   "time in long calls of it.",
};

static bool is_left_out(const struct routine *routine)
{
    return routine->costly && !routine->needed;
}

/* Any byte that could mean something in a rule is matched by a wildcard. */
static void add_file_pattern(struct text *pattern, const char *file)
{
    for (; *file != '\0'; file++)
        text_add_char(pattern, (char)(isalnum((unsigned char)*file) || strchr("._-+/", *file) ? *file : '?'));
}

static void spell(struct text *pattern, const struct routine *routine, bool with_folder)
{
    text_truncate(pattern, 0);
    text_add_string(pattern, routine->name);
    if (*path_base(routine->file) == '\0')
        return;
    text_add_char(pattern, '@');
    add_file_pattern(pattern, with_folder ? routine->file : path_base(routine->file));
}

static int most_called_first(const void *first, const void *second)
{
    const struct routine *one = first, *other = second;
    if (one->calls > other->calls || one->calls < other->calls)
        return one->calls > other->calls ? -1 : 1;
    int by_name = strcmp(one->name, other->name);
    return by_name != 0 ? by_name : strcmp(one->file, other->file);
}

/* Folders are named only where they tell a routine from one that stays, so that the sources can move. */
static void print_rules(struct routines *routines)
{
    struct text pattern = {0};
    struct intern staying = {0};
    ARRAY_SORT(routines->all, most_called_first);
    ARRAY_FOR(routine, routines->all) {
        spell(&pattern, routine, false);
        if (!is_left_out(routine))
            intern_add(&staying, pattern.bytes, pattern.length);
    }
    printf("# Routines that were tiny and hot, for fadapt -filter=FILE.\nversion %d\n", FILTER_VERSION);
    ARRAY_FOR(routine, routines->all) {
        if (!is_left_out(routine))
            continue;
        spell(&pattern, routine, false);
        spell(&pattern, routine, intern_find(&staying, pattern.bytes, pattern.length) != INTERN_NONE);
        printf("exclude %-*s # %.0f calls of %.0f ns\n", COMMENT_COLUMN, pattern.bytes, routine->calls,
               routine->calls > 0 ? routine->seconds / routine->calls * 1e9 : 0);
    }
    intern_free(&staying);
    text_free(&pattern);
}

static bool judge_path(const char *path, struct routines *routines)
{
    struct run run = {0};
    bool loaded = run_load(path, &run, NULL);
    if (loaded)
        judge_run(&run, routines);
    run_free(&run);
    return loaded;
}

int main(int argc, char **argv)
{
    (void)argc;
    ARRAY(const char *) paths = {0};
    struct option_parser parser = options_start(&command, argv + 1);
    while (options_next(&parser) == OPTIONS_OPERAND)
        ARRAY_PUSH(paths, parser.value);
    if (paths.count == 0)
        die_usage("no result was named; try pat_filter exprof.prx");

    struct routines routines = {0};
    bool done = true;
    ARRAY_FOR(path, paths)
        done = done && judge_path(*path, &routines);
    if (done)
        print_rules(&routines);
    routines_free(&routines);
    ARRAY_FREE(paths);
    return finish_output(done ? STATUS_DONE : STATUS_FAILED);
}
