/* The event files of an OTF2 archive, one location at a time. */
#include "analyzers/export/otf2_names.h"
#include "analyzers/export/otf2_parts.h"
#include "analyzers/model/clip.h"
#include "rif/base/progress.h"

struct membership {
    uint32_t communicator, pe;
};

/* OTF2 describes a collective where it ends. */
struct collective {
    int64_t request;
    OTF2_CollectiveOp operation;
    OTF2_CommRef communicator;
    uint32_t root;
    uint64_t sent, received;
    size_t depth;
};

struct writing {
    struct otf2_export *otf2;
    const struct model *model;
    OTF2_EvtWriter *writer;
    struct intern communicator_ids, memberships;
    ARRAY(uint32_t) communicator_rows;
    ARRAY(uint32_t) ranks; /* for each membership */
    ARRAY(struct collective) started;
    size_t depth;
};

static void index_communicators(struct writing *writing)
{
    const struct run *run = &writing->model->run;
    for (uint32_t row = 0; row < run->communicators.count; row++) {
        const struct run_communicator *each = &run->communicators.items[row];
        if (intern_add(&writing->communicator_ids, &each->id, sizeof each->id) == writing->communicator_rows.count)
            ARRAY_PUSH(writing->communicator_rows, row);
        for (uint32_t i = 0; i < each->size; i++) {
            struct membership membership = {row, run->members.items[each->first_member + i].pe};
            if (intern_add(&writing->memberships, &membership, sizeof membership) == writing->ranks.count)
                ARRAY_PUSH(writing->ranks, i < each->first_group ? i : i - each->first_group);
        }
    }
}

static OTF2_CommRef communicator_for(const struct writing *writing, int64_t id)
{
    uint32_t known = intern_find(&writing->communicator_ids, &id, sizeof id);
    return known == INTERN_NONE ? writing->model->run.communicators.count : writing->communicator_rows.items[known];
}

static uint32_t rank_in(const struct writing *writing, OTF2_CommRef communicator, int64_t pe)
{
    if (pe < 0 || pe >= writing->otf2->pe_count)
        return OTF2_UNDEFINED_UINT32;
    struct membership membership = {communicator, (uint32_t)pe};
    uint32_t known = intern_find(&writing->memberships, &membership, sizeof membership);
    return known == INTERN_NONE ? (uint32_t)pe : writing->ranks.items[known];
}

static OTF2_RegionRef region_of(const struct writing *writing, uint32_t path)
{
    return writing->model->labels.of_region[writing->model->run.paths.items[path].region];
}

static void write_message(struct writing *writing, const struct event *event, OTF2_TimeStamp time)
{
    OTF2_CommRef communicator = communicator_for(writing, event->values[MESSAGE_COMMUNICATOR]);
    uint32_t partner = rank_in(writing, communicator, event->values[MESSAGE_PARTNER]);
    uint32_t tag = (uint32_t)event->values[MESSAGE_TAG];
    uint64_t bytes = (uint64_t)event->values[MESSAGE_BYTES], request = (uint64_t)event->values[MESSAGE_REQUEST];
    bool is_send = event->action == EVENT_SEND;
    if (request == 0)
        (is_send ? OTF2_EvtWriter_MpiSend : OTF2_EvtWriter_MpiRecv)(writing->writer, NULL, time, partner, communicator,
                                                                    tag, bytes);
    else
        (is_send ? OTF2_EvtWriter_MpiIsend : OTF2_EvtWriter_MpiIrecv)(writing->writer, NULL, time, partner,
                                                                      communicator, tag, bytes, request);
}

static void start_collective(struct writing *writing, const struct event *event, OTF2_TimeStamp time)
{
    const struct run *run = &writing->model->run;
    const char *name = event->path == RUN_NONE ? "" : run->regions.items[run->paths.items[event->path].region].name;
    struct collective collective = {.request = event->values[COLLECTIVE_REQUEST],
                                    .operation = otf2_operation(name, event->values[COLLECTIVE_PATTERN]),
                                    .communicator = communicator_for(writing, event->values[COLLECTIVE_COMMUNICATOR]),
                                    .sent = (uint64_t)event->values[COLLECTIVE_SENT],
                                    .received = (uint64_t)event->values[COLLECTIVE_RECEIVED],
                                    .depth = writing->depth};
    collective.root = rank_in(writing, collective.communicator, event->values[COLLECTIVE_ROOT]);
    ARRAY_PUSH(writing->started, collective);
    if (collective.request == 0)
        OTF2_EvtWriter_MpiCollectiveBegin(writing->writer, NULL, time);
    else
        OTF2_EvtWriter_NonBlockingCollectiveRequest(writing->writer, NULL, time, (uint64_t)collective.request);
}

static void complete(struct writing *writing, int64_t request, OTF2_TimeStamp time)
{
    ARRAY_FOR(each, writing->started) {
        if (each->request != request)
            continue;
        OTF2_EvtWriter_NonBlockingCollectiveComplete(writing->writer, NULL, time, each->operation, each->communicator,
                                                     each->root, each->sent, each->received, (uint64_t)request);
        *each = writing->started.items[--writing->started.count];
        return;
    }
    OTF2_EvtWriter_MpiIsendComplete(writing->writer, NULL, time, (uint64_t)request);
}

static void leave(struct writing *writing, const struct event *event, OTF2_TimeStamp time)
{
    const struct collective *last = writing->started.count > 0 ? &ARRAY_LAST(writing->started) : NULL;
    if (last != NULL && last->request == 0 && last->depth == writing->depth) {
        OTF2_EvtWriter_MpiCollectiveEnd(writing->writer, NULL, time, last->operation, last->communicator, last->root,
                                        last->sent, last->received);
        writing->started.count--;
    }
    writing->depth--;
    OTF2_EvtWriter_Leave(writing->writer, NULL, time, region_of(writing, event->path));
}

static void write_event(void *context, const struct event *event)
{
    struct writing *writing = context;
    OTF2_EvtWriter *writer = writing->writer;
    OTF2_TimeStamp time = (OTF2_TimeStamp)event->time;
    if (time > writing->otf2->last_time)
        writing->otf2->last_time = time;
    switch (event->action) {
    case EVENT_ENTER:
        writing->depth++;
        OTF2_EvtWriter_Enter(writer, NULL, time, region_of(writing, event->path));
        break;
    case EVENT_LEAVE:
        leave(writing, event, time);
        break;
    case EVENT_USER:
    case EVENT_MARK:
        OTF2_EvtWriter_ParameterInt(writer, NULL, time, event->type, event->values[0]);
        break;
    case EVENT_TOGGLE_ON:
    case EVENT_TOGGLE_OFF:
        OTF2_EvtWriter_ParameterInt(writer, NULL, time, event->type, event->action == EVENT_TOGGLE_ON);
        break;
    case EVENT_SEND:
    case EVENT_RECEIVE:
        write_message(writing, event, time);
        break;
    case EVENT_POST:
        OTF2_EvtWriter_MpiIrecvRequest(writer, NULL, time, (uint64_t)event->values[0]);
        break;
    case EVENT_COLLECTIVE:
        start_collective(writing, event, time);
        break;
    case EVENT_COMPLETE:
        complete(writing, event->values[0], time);
        break;
    case EVENT_CANCEL:
        OTF2_EvtWriter_MpiRequestCancelled(writer, NULL, time, (uint64_t)event->values[0]);
        break;
    case EVENT_PAUSE:
    case EVENT_RESUME:
        OTF2_EvtWriter_MeasurementOnOff(writer, NULL, time,
                                        event->action == EVENT_PAUSE ? OTF2_MEASUREMENT_OFF : OTF2_MEASUREMENT_ON);
        break;
    default:
        break;
    }
}

static bool write_location(struct writing *writing, struct otf2_location *location)
{
    struct otf2_export *otf2 = writing->otf2;
    writing->writer = OTF2_Archive_GetEvtWriter(otf2->archive, otf2_location_id(location));
    if (location->number == 0)
        writing->started.count = 0;
    bool is_sound = location->thread == RUN_NONE ||
                    clip_visit(&writing->model->run, location->thread, otf2->job->window, write_event, writing);
    OTF2_EvtWriter_GetNumberOfEvents(writing->writer, &location->event_count);
    OTF2_Archive_CloseEvtWriter(otf2->archive, writing->writer);
    return is_sound;
}

bool otf2_write_events(struct otf2_export *otf2)
{
    struct writing writing = {.otf2 = otf2, .model = otf2->job->model};
    index_communicators(&writing);
    OTF2_Archive_OpenEvtFiles(otf2->archive);
    bool is_sound = true;
    for (size_t i = 0; i < otf2->locations.count && is_sound; i++) {
        progress_show(i, otf2->locations.count, "threads");
        is_sound = write_location(&writing, &otf2->locations.items[i]);
    }
    progress_clear();
    OTF2_Archive_CloseEvtFiles(otf2->archive);
    intern_free(&writing.communicator_ids);
    intern_free(&writing.memberships);
    ARRAY_FREE(writing.communicator_rows);
    ARRAY_FREE(writing.ranks);
    ARRAY_FREE(writing.started);
    return is_sound;
}
