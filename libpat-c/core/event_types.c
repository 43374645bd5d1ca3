#include "libpat-c/core/event_types.h"

#include "libpat-c/core/compiler.h"
#include "libpat-c/core/notice.h"
#include "libpat-c/core/regions.h"
#include "libpat-c/core/settings.h"
#include "libpat-c/core/storage.h"
#include "rif/base/hash.h"

enum {
    BUCKET_COUNT = 1 << 14,
    TYPE_LIMIT = 1 << 18 /* bounds the memory of a program that gives each event a new number or label */
};

static struct spool_event_type *buckets[BUCKET_COUNT];
static uint32_t serial_count, block_count;
static uint64_t label_count;

static uint32_t text_length(const char *text, size_t length)
{
    return trimmed_length(text, length < UINT32_MAX ? (uint32_t)length : UINT32_MAX);
}

static struct event_name trimmed(const struct event_name *name)
{
    return (struct event_name){name->action, name->number, name->label, text_length(name->label, name->length)};
}

static struct spool_event_type **bucket_of(const struct event_name *name)
{
    uint64_t numbers = (uint64_t)name->action << 32 | (uint32_t)name->number;
    return &buckets[hash_bytes(numbers, name->label, name->action == EVENT_USER ? 0 : name->length) % BUCKET_COUNT];
}

static bool has_label(const struct spool_event_type *type, const struct event_name *name)
{
    return type->label_length == name->length && memcmp(type->text, name->label, name->length) == 0;
}

static struct spool_event_type *find(const struct event_name *name)
{
    struct spool_event_type *type = ACQUIRE(*bucket_of(name));
    for (; type != NULL; type = type->next) {
        if (type->action == name->action && type->number == name->number &&
            (name->action == EVENT_USER || has_label(type, name)))
            break;
    }
    return type;
}

/* Under the lock. The new type stands in for OLD, unless that is NULL. */
static struct spool_event_type *add(const struct event_name *name, const char *format, uint32_t format_length,
                                    const struct spool_event_type *old)
{
    size_t size = sizeof(struct spool_event_type) + name->length + format_length;
    struct spool_event_type *type = block_count < TYPE_LIMIT ? storage_block(BLOCK_EVENT_TYPE, NULL, size) : NULL;
    if (type == NULL)
        return NULL;
    block_count++;
    struct spool_event_type **bucket = bucket_of(name);
    *type = (struct spool_event_type){.serial = old ? old->serial : serial_count++,
                                      .action = name->action,
                                      .number = name->number,
                                      .label_length = (uint32_t)name->length,
                                      .format_length = format_length,
                                      .next = *bucket};
    memcpy(mempcpy(type->text, name->label, name->length), format, format_length);
    RELEASE(*bucket, type);
    return type;
}

const struct spool_event_type *event_type_for(const struct event_name *given)
{
    struct event_name name = trimmed(given);
    struct spool_event_type *type = find(&name);
    if (likely(type != NULL))
        return type;
    storage_lock();
    type = find(&name);
    type = type ? type : add(&name, "", 0, NULL);
    storage_unlock();
    if (type == NULL)
        note_loss(LOSS_EVENTS_DROPPED,
                  "the event log has no room for another kind of event, so new kinds are dropped; use under %d numbers "
                  "and labels, and put what varies in the datum",
                  TYPE_LIMIT);
    return type;
}

void event_type_label(const struct event_name *given, const char *format, size_t given_length)
{
    struct event_name name = trimmed(given);
    uint32_t length = text_length(format, given_length);
    storage_lock();
    const struct spool_event_type *old = find(&name);
    bool is_first = old == NULL || old->label_length + old->format_length == 0;
    bool is_kept = old != NULL && has_label(old, &name) && old->format_length == length &&
                   memcmp(old->text + name.length, format, length) == 0;
    if (!is_kept && (!is_first || label_count < settings.label_limit)) {
        is_kept = add(&name, format, length, old) != NULL;
        label_count += is_kept && is_first;
    }
    storage_unlock();
    if (!is_kept)
        note_loss(LOSS_LABELS_DROPPED,
                  "there is no room for the label of event %d, so it is dropped; raise elabs in EXPROF_OPTS, and give "
                  "under %d labels",
                  name.number, TYPE_LIMIT);
}
