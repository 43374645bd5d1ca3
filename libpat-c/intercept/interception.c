#include "libpat-c/intercept/interception.h"

#include "libpat-c/core/storage.h"
#include "libpat-c/intercept/fortran.h"

#include <dlfcn.h>
#include <errno.h>
#include <link.h>
#include <string.h>
#include <sys/auxv.h>
#include <sys/mman.h>
#include <unistd.h>

static bool is_live_without_page;
struct interception interception = {.is_live = &is_live_without_page};

static struct code_range program;
static bool has_mpi;
static pid_t own_pid;

static int match_object(struct dl_phdr_info *object, size_t size, void *wanted)
{
    (void)size;
    struct code_range *range = wanted;
    uintptr_t start = UINTPTR_MAX, end = 0;
    for (const ElfW(Phdr) *segment = object->dlpi_phdr; segment < object->dlpi_phdr + object->dlpi_phnum; segment++) {
        uintptr_t address = object->dlpi_addr + segment->p_vaddr;
        if (segment->p_type != PT_LOAD)
            continue;
        start = address < start ? address : start;
        end = address + segment->p_memsz > end ? address + segment->p_memsz : end;
    }
    if (range->start < start || range->start >= end)
        return 0;
    *range = (struct code_range){start, end - start};
    return 1;
}

struct code_range code_range_of(const void *address)
{
    struct code_range range = {(uintptr_t)address, 0};
    dl_iterate_phdr(match_object, &range);
    return range;
}

static int match_own_mpi(struct dl_phdr_info *object, size_t size, void *range)
{
    if (strstr(object->dlpi_name, "libpatmpi.") == NULL)
        return 0;
    *(struct code_range *)range = (struct code_range){(uintptr_t)object->dlpi_phdr, 0};
    return match_object(object, size, range);
}

/* Any call that succeeds does it. dlerror() would also ask the program's allocator for room for a message. */
void forget_loader_error(void)
{
    void *volatile found = dlsym(RTLD_DEFAULT, "exit");
    (void)found;
}

void *find_hidden(const char *name)
{
    int saved_errno = errno;
    void *found = dlsym(RTLD_NEXT, name);
    /* libc may come before PAT in the order of search. */
    if (found == NULL)
        found = dlsym(RTLD_DEFAULT, name);
    if (found == NULL)
        forget_loader_error();
    errno = saved_errno;
    return found;
}

/* MPI has threads of its own, which never run the program's code; and so has PAT. */
bool is_programs_thread(const void *caller)
{
    return !range_holds(&interception.earlier, caller) && (!has_mpi || range_holds(&program, caller));
}

bool is_own_process(void)
{
    return getpid() == own_pid;
}

/* A child that was made without fork()'s handlers still sees the parent's spool, but finds this page zeroed. */
static bool *flag_for_this_process(void)
{
    size_t size = (size_t)getpagesize();
    bool *page = storage_private(size);
    if (page == NULL)
        return &is_live_without_page;
    madvise(page, size, MADV_WIPEONFORK);
    return page;
}

void interception_start(void)
{
    own_pid = getpid();
    has_mpi = find_hidden("PMPI_Init") != NULL;
    program = code_range_of((const void *)getauxval(AT_ENTRY));
    interception.own = code_range_of(&interception);
    const void *first_write = dlsym(RTLD_DEFAULT, "write");
    if (!range_holds(&interception.own, first_write))
        interception.earlier = code_range_of(first_write);
    dl_iterate_phdr(match_own_mpi, &interception.own_mpi);
    fortran_start();
    bool *is_live = flag_for_this_process();
    *is_live = true;
    RELEASE(interception.is_live, is_live);
}

/* The destructors that follow are those of libraries that know nothing of PAT, such as MPI's. */
__attribute__((destructor)) static void stop(void)
{
    if (is_own_process())
        STORE(*interception.is_live, false);
}
