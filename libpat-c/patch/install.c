/* Patches the program in memory, before any of its own code runs. */
#include "libpat-c/core/build_id.h"
#include "libpat-c/patch/gates.h"
#include "libpat-c/patch/hooks.h"
#include "libpat-c/patch/open_calls.h"
#include "libpat-c/patch/planner.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>

static int take_first(struct dl_phdr_info *object, size_t size, void *program)
{
    (void)size;
    *(struct dl_phdr_info *)program = *object;
    return 1;
}

static bool is_code(const ElfW(Phdr) * part)
{
    return part->p_type == PT_LOAD && (part->p_flags & PF_X);
}

/* A debugger's breakpoint or another tool may have changed the code. */
static bool is_as_planned(const struct dl_phdr_info *program, const struct plan_entry *entry)
{
    for (const ElfW(Phdr) *part = program->dlpi_phdr; part < program->dlpi_phdr + program->dlpi_phnum; part++) {
        uint64_t offset = entry->function - program->dlpi_addr - part->p_vaddr;
        if (is_code(part) && offset < part->p_memsz && part->p_memsz - offset >= JUMP_SIZE)
            return memcmp((const void *)entry->function, entry->before, JUMP_SIZE) == 0;
    }
    return false;
}

static bool protect_code(const struct dl_phdr_info *program, bool is_writable)
{
    bool done = true;
    for (const ElfW(Phdr) *part = program->dlpi_phdr; part < program->dlpi_phdr + program->dlpi_phnum; part++) {
        uintptr_t start = program->dlpi_addr + part->p_vaddr, before = start % PLAN_PAGE;
        int protection = PROT_READ | PROT_EXEC | (is_writable || (part->p_flags & PF_W) ? PROT_WRITE : 0);
        if (is_code(part) && mprotect((void *)(start - before), before + part->p_memsz, protection) != 0)
            done = false;
    }
    return done;
}

static bool place_area(void *place, const void *bytes, size_t size)
{
    void *area = mmap(place, size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (area == place) {
        memcpy(area, bytes, size);
        *(const char **)area = patch_entry;
        return mprotect(area, size, PROT_READ | PROT_EXEC) == 0;
    }
    if (area != MAP_FAILED)
        munmap(area, size);
    return false;
}

/* NULL, or why nothing is patched. */
static const char *apply(const struct dl_phdr_info *program, struct plan_head *head)
{
    struct plan_entry *entries = (struct plan_entry *)(head + 1), *end = entries + head->entry_count;
    for (struct plan_entry *entry = entries; entry < end; entry++) {
        entry->function += program->dlpi_addr;
        entry->resume += program->dlpi_addr;
        if (!is_as_planned(program, entry))
            return "the code in memory differs from the program's file; remove any breakpoint at a function's start";
    }
    if (!open_calls_start(entries))
        return "PAT cannot save all registers of this processor";
    if (!place_area((void *)(program->dlpi_addr + head->area), end, head->area_size))
        return "no code can be placed just below the program; link it with -pie, or instrument it with fadapt";
    bool is_writable = protect_code(program, true);
    for (const struct plan_entry *entry = entries; entry < end && is_writable; entry++)
        memcpy((void *)entry->function, entry->after, JUMP_SIZE);
    protect_code(program, false);
    return is_writable ? NULL : "this system forbids changing code in memory; instrument the program with fadapt";
}

static void patch_program(const struct patch_services *services)
{
    struct dl_phdr_info program;
    char build_id[BUILD_ID_TEXT_SIZE], count[24];
    const char *noting = getenv("PAT_RT_ARGUMENTS");
    if (noting != NULL && !open_calls_choose_noting(noting))
        services->notice("warning: PAT_RT_ARGUMENTS=%s is ignored; set it to all or to 0", noting);
    dl_iterate_phdr(take_first, &program);
    build_id_of(&program, build_id);
    struct plan_head *head = planner_ask(build_id, !services->is_news("skipped functions"));
    const char *fault = "pat_patch_plan failed or is missing; check PAT's installation";
    if (head != NULL)
        fault = head->entry_count > 0 ? apply(&program, head) : NULL;
    if (fault != NULL) {
        services->notice("warning: no function is traced, and all else is still measured: %s", fault);
        services->add_fact("skipped_functions", fault);
        return;
    }
    snprintf(count, sizeof count, "%lu", (unsigned long)head->entry_count);
    services->add_fact("traced_functions", count);
    services->add_fact("skipped_functions",
                       (const char *)(head + 1) + head->entry_count * sizeof(struct plan_entry) + head->area_size);
}

__attribute__((constructor)) static void start_with_program(void)
{
    const char *words = getenv("PAT_RT_TRACE_FUNCTIONS");
    if (words != NULL && *words != '\0')
        pat_patch_set_up(patch_program);
}
