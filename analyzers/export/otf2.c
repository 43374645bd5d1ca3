/* An OTF2 archive, for Vampir and its like: opening it, and keeping the library's memory and errors in hand. */
#include "config.h"

#include "analyzers/export/otf2_parts.h"
#include "analyzers/export/viewers.h"
#include "rif/base/message.h"
#include "rif/base/progress.h"

#include <setjmp.h>

enum {
    RANK_LIMIT = 1 << 20, /* the list of all ranks must fit in a chunk */
    BYTES_A_RANK = 12
};

static jmp_buf way_out;
static const char *fault;

/* After a failed write the library goes on to use a buffer that it has freed, so it is never returned to. */
static OTF2_ErrorCode give_up(void *context, const char *file, uint64_t line, const char *function, OTF2_ErrorCode code,
                              const char *format, va_list arguments)
{
    (void)context, (void)file, (void)line, (void)function, (void)format, (void)arguments;
    if (code <= OTF2_SUCCESS)
        return code;
    fault = OTF2_Error_GetDescription(code);
    longjmp(way_out, 1);
}

static OTF2_FlushType always_flush(void *context, OTF2_FileType type, OTF2_LocationRef location, void *caller,
                                   bool final)
{
    (void)context, (void)type, (void)location, (void)caller, (void) final;
    return OTF2_FLUSH;
}

/* Refused a second chunk, the library writes the first. Left to itself it would hold 128 MB. */
static void *give_one_chunk(void *context, OTF2_FileType type, OTF2_LocationRef location, void **chunk, uint64_t size)
{
    (void)context, (void)type, (void)location;
    return *chunk == NULL ? *chunk = xreallocarray(NULL, size, 1) : NULL;
}

static void take_chunk(void *context, OTF2_FileType type, OTF2_LocationRef location, void **chunk, bool final)
{
    (void)context, (void)type, (void)location, (void) final;
    free(*chunk);
    *chunk = NULL;
}

static uint64_t count_pes(const struct model *model)
{
    uint64_t count = (uint64_t)ARRAY_LAST(model->nodes).pe + 1;
    ARRAY_FOR(process, model->run.processes)
        count = process->world_size > count ? process->world_size : count;
    return count;
}

static void list_locations(struct otf2_export *otf2)
{
    struct scope scope = otf2->job->scope;
    const struct model_thread *thread = scope.threads, *end = thread + scope.thread_count;
    for (uint32_t pe = 0; pe < otf2->pe_count; pe++) {
        if (thread == end || thread->pe != pe || thread->number != 0)
            ARRAY_PUSH(otf2->locations, (struct otf2_location){.pe = pe, .thread = RUN_NONE});
        for (; thread < end && thread->pe == pe; thread++)
            ARRAY_PUSH(otf2->locations, (struct otf2_location){pe, thread->number, thread->row, 0});
    }
}

static bool open_archive(struct otf2_export *otf2)
{
    static const OTF2_FlushCallbacks flushing = {.otf2_pre_flush = always_flush};
    static const OTF2_MemoryCallbacks memory = {.otf2_allocate = give_one_chunk, .otf2_free_all = take_chunk};
    uint64_t definition_chunk = OTF2_CHUNK_SIZE_MIN + (uint64_t)otf2->pe_count * BYTES_A_RANK;
    otf2->archive = OTF2_Archive_Open(otf2->job->folder, "traces", OTF2_FILEMODE_WRITE, OTF2_CHUNK_SIZE_MIN,
                                      definition_chunk, OTF2_SUBSTRATE_POSIX, OTF2_COMPRESSION_NONE);
    if (otf2->archive == NULL)
        return false;
    OTF2_Archive_SetFlushCallbacks(otf2->archive, &flushing, NULL);
    OTF2_Archive_SetMemoryCallbacks(otf2->archive, &memory, NULL);
    OTF2_Archive_SetSerialCollectiveCallbacks(otf2->archive);
    OTF2_Archive_SetCreator(otf2->archive, PACKAGE_STRING);
    return true;
}

static bool fill_archive(struct otf2_export *otf2)
{
    bool done = otf2_write_events(otf2);
    if (done)
        otf2_write_definitions(otf2);
    OTF2_Archive_Close(otf2->archive);
    return done;
}

static bool write_or_explain(struct otf2_export *otf2)
{
    OTF2_Error_RegisterCallback(give_up, NULL);
    fault = "the library gave no reason";
    if (setjmp(way_out) == 0) {
        if (open_archive(otf2))
            return fill_archive(otf2);
    }
    progress_clear();
    return report_error("cannot write %s: %s; make room, or name another folder with -o", otf2->job->output, fault);
}

bool export_otf2(const struct export_job *job)
{
    if (!export_has_events(job))
        return false;
    if (count_pes(job->model) > RANK_LIMIT)
        return report_error("%s: OTF2 cannot hold over %d ranks; use -f perfetto", job->model->path, RANK_LIMIT);
    struct otf2_export otf2 = {.job = job, .pe_count = (uint32_t)count_pes(job->model)};
    list_locations(&otf2);
    bool done = write_or_explain(&otf2);
    ARRAY_FREE(otf2.locations);
    return done;
}
