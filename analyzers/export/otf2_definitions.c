/* The definitions of an OTF2 archive. Each must follow all that it refers to, and they are numbered without gaps. */
#include "analyzers/export/otf2_names.h"
#include "analyzers/export/otf2_parts.h"
#include "analyzers/export/viewers.h"
#include "analyzers/text/print.h"

#include <inttypes.h>
#include <string.h>

enum {
    LONGEST_STRING = 1 << 16 /* a definition must fit in a chunk */
};

struct defining {
    const struct otf2_export *otf2;
    const struct model *model;
    OTF2_GlobalDefWriter *writer;
    struct intern strings;
    OTF2_GroupRef group_count;
};

static OTF2_StringRef string(struct defining *defining, const char *raw)
{
    char *start = xmemdup0(raw, strnlen(raw, LONGEST_STRING / sizeof "\\xNN"));
    char *text = printable(start);
    uint32_t known = intern_count(&defining->strings), number = intern_add(&defining->strings, text, strlen(text));
    if (number == known)
        OTF2_GlobalDefWriter_WriteString(defining->writer, number, text);
    free(text);
    free(start);
    return number;
}

static OTF2_StringRef numbered(struct defining *defining, const char *noun, uint32_t number)
{
    char text[32];
    snprintf(text, sizeof text, "%s %" PRIu32, noun, number);
    return string(defining, text);
}

static void define_processes(struct defining *defining)
{
    const char **host_of_pe = xcalloc(defining->otf2->pe_count, sizeof *host_of_pe);
    ARRAY_FOR(process, defining->model->run.processes)
        host_of_pe[process->pe] = process->host;
    OTF2_StringRef machine = string(defining, "machine");
    OTF2_GlobalDefWriter_WriteSystemTreeNode(defining->writer, 0, machine, machine, OTF2_UNDEFINED_SYSTEM_TREE_NODE);
    struct intern hosts = {0};
    for (uint32_t pe = 0; pe < defining->otf2->pe_count; pe++) {
        const char *host = host_of_pe[pe] ? host_of_pe[pe] : "unknown";
        uint32_t known = intern_count(&hosts), node = intern_add(&hosts, host, strlen(host)) + 1;
        if (node > known)
            OTF2_GlobalDefWriter_WriteSystemTreeNode(defining->writer, node, string(defining, host),
                                                     string(defining, "node"), 0);
        OTF2_GlobalDefWriter_WriteLocationGroup(defining->writer, pe, numbered(defining, "rank", pe),
                                                OTF2_LOCATION_GROUP_TYPE_PROCESS, node, OTF2_UNDEFINED_LOCATION_GROUP);
    }
    intern_free(&hosts);
    free(host_of_pe);
    ARRAY_FOR(location, defining->otf2->locations) {
        OTF2_GlobalDefWriter_WriteLocation(defining->writer, otf2_location_id(location),
                                           numbered(defining, "thread", location->number),
                                           OTF2_LOCATION_TYPE_CPU_THREAD, location->event_count, location->pe);
    }
}

static void define_regions(struct defining *defining)
{
    const struct labels *labels = &defining->model->labels;
    for (uint32_t label = 0; label < intern_count(&labels->texts); label++) {
        const struct run_region *region = &defining->model->run.regions.items[labels->first_region[label]];
        OTF2_StringRef name = string(defining, intern_key(&labels->texts, label));
        OTF2_GlobalDefWriter_WriteRegion(defining->writer, label, name, name, string(defining, ""), otf2_role(region),
                                         otf2_paradigm(region), OTF2_REGION_FLAG_NONE, string(defining, region->file),
                                         (uint32_t)region->line_start, (uint32_t)region->line_stop);
    }
}

static void define_parameters(struct defining *defining)
{
    const struct run *run = &defining->model->run;
    for (uint32_t type = 0; type < run->event_types.count; type++) {
        char *name = export_event_name(&run->event_types.items[type]);
        OTF2_GlobalDefWriter_WriteParameter(defining->writer, type, string(defining, name), OTF2_PARAMETER_TYPE_INT64);
        free(name);
    }
}

/* Without MEMBERS it holds the first COUNT ranks, whose numbers are also those of their first threads' locations. */
static OTF2_GroupRef define_group(struct defining *defining, OTF2_GroupType type, const struct run_member *members,
                                  uint32_t count)
{
    uint64_t *pes = xcalloc(count, sizeof *pes);
    for (uint32_t i = 0; i < count; i++)
        pes[i] = members ? members[i].pe : i;
    OTF2_GlobalDefWriter_WriteGroup(defining->writer, defining->group_count, string(defining, ""), type,
                                    OTF2_PARADIGM_MPI, OTF2_GROUP_FLAG_NONE, count, pes);
    free(pes);
    return defining->group_count++;
}

static void define_communicator(struct defining *defining, uint32_t row)
{
    const struct run_communicator *each = &defining->model->run.communicators.items[row];
    const struct run_member *members = defining->model->run.members.items + each->first_member;
    OTF2_StringRef name = *each->name ? string(defining, each->name) : numbered(defining, "communicator", row);
    OTF2_GroupRef first = define_group(defining, OTF2_GROUP_TYPE_COMM_GROUP, members, each->first_group);
    if (each->first_group == each->size) {
        OTF2_GlobalDefWriter_WriteComm(defining->writer, row, name, first, OTF2_UNDEFINED_COMM, OTF2_COMM_FLAG_NONE);
        return;
    }
    OTF2_GroupRef second =
        define_group(defining, OTF2_GROUP_TYPE_COMM_GROUP, members + each->first_group, each->size - each->first_group);
    OTF2_GlobalDefWriter_WriteInterComm(defining->writer, row, name, first, second, OTF2_UNDEFINED_COMM,
                                        OTF2_COMM_FLAG_NONE);
}

static void define_communicators(struct defining *defining)
{
    uint32_t count = (uint32_t)defining->model->run.communicators.count, pes = defining->otf2->pe_count;
    define_group(defining, OTF2_GROUP_TYPE_COMM_LOCATIONS, NULL, pes);
    for (uint32_t row = 0; row < count; row++)
        define_communicator(defining, row);
    OTF2_GroupRef all = define_group(defining, OTF2_GROUP_TYPE_COMM_GROUP, NULL, pes);
    OTF2_GlobalDefWriter_WriteComm(defining->writer, count, string(defining, "all ranks"), all, OTF2_UNDEFINED_COMM,
                                   OTF2_COMM_FLAG_NONE);
}

/* Readers look for one file a location, even if it says nothing. */
static void write_local_files(const struct otf2_export *otf2)
{
    OTF2_Archive_OpenDefFiles(otf2->archive);
    ARRAY_FOR(location, otf2->locations)
        OTF2_Archive_CloseDefWriter(otf2->archive,
                                    OTF2_Archive_GetDefWriter(otf2->archive, otf2_location_id(location)));
    OTF2_Archive_CloseDefFiles(otf2->archive);
}

void otf2_write_definitions(struct otf2_export *otf2)
{
    write_local_files(otf2);
    struct defining defining = {
        .otf2 = otf2, .model = otf2->job->model, .writer = OTF2_Archive_GetGlobalDefWriter(otf2->archive)};
    uint64_t from = (uint64_t)otf2->job->window.from;
    OTF2_GlobalDefWriter_WriteClockProperties(defining.writer, UINT64_C(1000000000), from,
                                              otf2->last_time > from ? otf2->last_time - from : 0,
                                              (uint64_t)defining.model->start + from);
    define_processes(&defining);
    define_regions(&defining);
    define_parameters(&defining);
    if (defining.model->run.processes.items[0].world_size > 0 || defining.model->run.communicators.count > 0)
        define_communicators(&defining);
    intern_free(&defining.strings);
}
