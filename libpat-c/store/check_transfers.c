/* The rules of the messages and of the I/O. */
#include "libpat-c/store/check.h"

/* The share by which rounding may take a sum of times past the profile's. */
#define TIME_TOLERANCE 1e-6

/* What the rows so far have taken of one row of the profile. */
struct tally {
    const struct run_profile *profile;
    uint64_t calls, all_bytes;
    double time;
};

/* Both tables have one order, so it mostly lies just after the one for the row before. */
static const struct run_profile *profile_of(const struct run *run, const struct run_message *row,
                                            const struct run_profile *near)
{
    const struct run_profile *end = run->profile.items + run->profile.count;
    for (; near != NULL && near < end && near->thread == row->thread && near->path <= row->path; near++) {
        if (near->path == row->path)
            return near;
    }
    return run_profile_row(run, row->thread, row->path);
}

static const char *fault_in_row(const struct run *run, const struct run_message *row, struct tally *tally)
{
    const struct run_profile *profile = profile_of(run, row, tally->profile);
    if (profile == NULL)
        return "has no row of /profile";
    if (tally->profile != NULL && profile < tally->profile)
        return "is out of order";
    if (profile != tally->profile)
        *tally = (struct tally){.profile = profile, .all_bytes = tally->all_bytes};
    if (row->direction > TRANSFER_GET || row->bin > 64 ||
        __builtin_add_overflow(tally->all_bytes, row->bytes, &tally->all_bytes))
        return "is out of range";
    tally->time += row->time;
    if (row->calls > profile->calls - tally->calls || tally->time > profile->time * (1 + TIME_TOLERANCE))
        return "has more calls or time than its row of /profile";
    tally->calls += row->calls;
    return NULL;
}

static char *fault_in_messages(const struct run *run, bool *has_messages)
{
    struct tally tally = {0};
    for (size_t i = 0; i < run->messages.count; i++) {
        const char *fault = fault_in_row(run, &run->messages.items[i], &tally);
        if (fault != NULL)
            return xasprintf("row %zu of /messages %s", i, fault);
        has_messages[run->messages.items[i].path] = true;
    }
    return NULL;
}

static char *fault_in_io(const struct run *run, const bool *has_messages)
{
    struct tally tally = {0};
    for (size_t i = 0; i < run->io.count; i++) {
        const struct run_io *io = &run->io.items[i];
        struct run_message row = {io->thread, io->path, RUN_NONE,   io->direction, io->bin,
                                  io->calls,  0,        io->errors, io->bytes,     io->time};
        const char *fault = has_messages[io->path] ? "has a path of /messages" : fault_in_row(run, &row, &tally);
        if (fault != NULL)
            return xasprintf("row %zu of /io %s", i, fault);
    }
    return NULL;
}

char *run_find_transfer_fault(const struct run *run)
{
    bool *has_messages = xcalloc(run->paths.count, sizeof *has_messages);
    char *fault = fault_in_messages(run, has_messages);
    if (fault == NULL)
        fault = fault_in_io(run, has_messages);
    free(has_messages);
    return fault;
}
