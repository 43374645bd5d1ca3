/* A rank's open requests, each with its operation. The first few lie with the rank, where its step finds them in the
 * cache; the others lie in a map that all ranks share. A zeroed one is empty. */
#ifndef PAT_DIAGNOSE_REPLAY_REQUEST_FILE_H
#define PAT_DIAGNOSE_REPLAY_REQUEST_FILE_H

#include "analyzers/diagnose/replay/map.h"

enum {
    NEAR_REQUESTS = 6
};

struct request_file {
    uint32_t pe;
    uint32_t near_count, far_count;
    struct map *far;
    struct filed_request {
        int64_t request;
        uint32_t operation;
    } near[NEAR_REQUESTS];
};

static inline struct map_key request_key(const struct request_file *file, int64_t request)
{
    return (struct map_key){.wide = (uint64_t)request, .a = file->pe};
}

/* Take REQUEST out. Returns its operation, or 0 if it was not there. */
static inline uint32_t request_take(struct request_file *file, int64_t request)
{
    for (uint32_t i = 0; i < file->near_count; i++) {
        if (file->near[i].request != request)
            continue;
        uint32_t operation = file->near[i].operation;
        file->near[i] = file->near[--file->near_count];
        return operation;
    }
    struct map_entry *entry = file->far_count > 0 ? map_find(file->far, request_key(file, request)) : NULL;
    if (entry == NULL)
        return 0;
    uint32_t operation = (uint32_t)entry->value;
    map_remove(file->far, entry);
    file->far_count--;
    return operation;
}

/* REQUEST must not be there. */
static inline void request_put(struct request_file *file, int64_t request, uint32_t operation)
{
    if (file->near_count < NEAR_REQUESTS) {
        file->near[file->near_count++] = (struct filed_request){request, operation};
        return;
    }
    map_at(file->far, request_key(file, request))->value = operation;
    file->far_count++;
}

#endif
