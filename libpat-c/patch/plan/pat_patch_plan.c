/* pat_patch_plan PROGRAM BUILD-ID [quiet]: libpatpatch starts this, and reads the plan from its standard output. */
#include "libpat-c/patch/plan/choice.h"
#include "libpat-c/patch/plan/survey.h"
#include "libpat-c/patch/plan/trampoline.h"
#include "rif/base/message.h"
#include "rif/base/text.h"

#include <signal.h>
#include <stdio.h>
#include <string.h>

struct plan {
    struct plan_head head;
    ARRAY(struct plan_entry) entries;
    uint8_t *area;
};

/* Below the program, since the heap grows above it. */
static struct plan plan_with_room(const struct program *program, size_t functions)
{
    uint64_t size = ((functions + 1) * TRAMPOLINE_SIZE + PLAN_PAGE - 1) / PLAN_PAGE * PLAN_PAGE;
    uint64_t area = program->lowest_address / PLAN_PAGE * PLAN_PAGE - size;
    return (struct plan){.head = {.magic = PLAN_MAGIC, .area = area, .area_size = size}, .area = xcalloc(size, 1)};
}

static const char *add_function(struct plan *plan, struct program *program, const struct candidate *candidate)
{
    const struct object_symbol *function = candidate->function;
    size_t offset = (plan->entries.count + 1) * TRAMPOLINE_SIZE;
    struct trampoline trampoline = {plan->head.area + offset, plan->head.area, .number = plan->entries.count};
    struct plan_entry entry;
    const char *reason = survey_function(program, function);
    if (reason == NULL)
        reason = trampoline_build(program, function, &trampoline, &entry);
    if (reason != NULL)
        return reason;
    memcpy(plan->area + offset, trampoline.bytes, trampoline.size);
    entry.is_by_reference = candidate->is_fortran;
    ARRAY_PUSH(plan->entries, entry);
    return NULL;
}

/* A pattern that matches everything should not bring warnings about these. */
static bool is_startup_code(const char *symbol)
{
    static const char *const names[] = {"_start",
                                        "_init",
                                        "_fini",
                                        "frame_dummy",
                                        "register_tm_clones",
                                        "deregister_tm_clones",
                                        "__do_global_dtors_aux",
                                        "_dl_relocate_static_pie"};
    for (size_t i = 0; i < COUNT_OF(names); i++) {
        if (strcmp(symbol, names[i]) == 0)
            return true;
    }
    return false;
}

static bool is_named_in(const char *words, const char *symbol)
{
    char *lines = xasprintf("\n%s\n", words), *line = xasprintf("\n%s\n", symbol);
    bool found = strstr(lines, line) != NULL;
    free(lines);
    free(line);
    return found;
}

static bool write_plan(struct plan *plan, const char *notes)
{
    plan->head.entry_count = plan->entries.count;
    plan->head.notes_size = strlen(notes) + 1;
    fwrite(&plan->head, sizeof plan->head, 1, stdout);
    ARRAY_FOR(entry, plan->entries)
        fwrite(entry, sizeof *entry, 1, stdout);
    fwrite(plan->area, 1, plan->head.area_size, stdout);
    fwrite(notes, 1, plan->head.notes_size, stdout);
    return fflush(stdout) == 0 && !ferror(stdout);
}

int main(int count, char **arguments)
{
    static struct program program;
    const char *words = getenv("PAT_RT_TRACE_FUNCTIONS");
    if (count < 3 || words == NULL) {
        report_error("this is a part of PAT's runtime; use pat_run -T FUNCTION");
        return STATUS_USAGE;
    }
    signal(SIGPIPE, SIG_IGN);
    if (!program_open(&program, arguments[1], arguments[2]))
        die("%s: cannot be read, or is not the x86-64 program that runs", arguments[1]);
    struct choice choice = choice_make(&program, words);
    struct plan plan = plan_with_room(&program, choice.candidates.count);
    ARRAY_FOR(candidate, choice.candidates) {
        const char *symbol = candidate->function->name;
        if (is_startup_code(symbol) && !is_named_in(words, symbol))
            continue;
        const char *reason = add_function(&plan, &program, candidate);
        if (reason != NULL)
            ARRAY_PUSH(choice.skipped, (struct skipped){candidate->title, reason});
    }
    struct text notes = {0};
    ARRAY_FOR(skipped, choice.skipped) {
        text_printf(&notes, "%s: %s\n", skipped->title, skipped->reason);
        if (count == 3)
            fprintf(stderr, "PAT: warning: %s is not traced: %s\n", skipped->title, skipped->reason);
    }
    return write_plan(&plan, text_string(&notes)) ? STATUS_DONE : STATUS_FAILED;
}
