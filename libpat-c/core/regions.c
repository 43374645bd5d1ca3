#include "libpat-c/core/regions.h"

#include "libpat-c/core/compiler.h"
#include "libpat-c/core/storage.h"
#include "rif/base/hash.h"

#include <string.h>

enum {
    BUCKET_COUNT = 1 << 15,
    LONGEST_TEXT = 1 << 20
};

static struct spool_region *buckets[BUCKET_COUNT];

uint32_t trimmed_length(const char *text, uint32_t length)
{
    if (length > LONGEST_TEXT)
        length = LONGEST_TEXT;
    while (length > 0 && text[length - 1] == ' ')
        length--;
    return length;
}

static struct spool_region *find(struct spool_region *region, const struct spool_site *site, int kind)
{
    for (; region != NULL; region = region->next) {
        if (region->line_start == site->line && region->id == site->id && region->name_length == site->name_length &&
            region->file_length == site->file_length && memcmp(region->text, site->name, site->name_length) == 0 &&
            memcmp(region->text + site->name_length, site->file, site->file_length) == 0 &&
            (region->kind == SPOOL_KIND_LABEL) == (kind == SPOOL_KIND_LABEL))
            break;
    }
    return region;
}

static struct spool_region *add(struct spool_region **bucket, const struct spool_site *site, int kind)
{
    struct spool_region *region =
        storage_block(BLOCK_REGION, NULL, sizeof *region + site->name_length + site->file_length);
    if (region == NULL)
        return NULL;
    *region = (struct spool_region){.kind = kind,
                                    .id = site->id,
                                    .line_start = site->line,
                                    .name_length = site->name_length,
                                    .file_length = site->file_length,
                                    .next = *bucket};
    memcpy(mempcpy(region->text, site->name, site->name_length), site->file, site->file_length);
    RELEASE(*bucket, region);
    return region;
}

struct spool_region *region_for(const struct spool_site *site, int kind)
{
    struct spool_site trimmed = *site;
    trimmed.name_length = trimmed_length(site->name, site->name_length);
    trimmed.file_length = trimmed_length(site->file, site->file_length);
    uint64_t numbers = (uint64_t)(uint32_t)site->id << 32 | (uint32_t)site->line;
    struct spool_region **bucket = &buckets[hash_bytes(numbers, site->name, trimmed.name_length) % BUCKET_COUNT];
    struct spool_region *region = find(ACQUIRE(*bucket), &trimmed, kind);
    if (region != NULL)
        return region;
    storage_lock();
    region = find(*bucket, &trimmed, kind);
    if (region == NULL)
        region = add(bucket, &trimmed, kind);
    storage_unlock();
    return region;
}

struct spool_site region_site(const struct spool_region *region)
{
    return (struct spool_site){.name = region->text, .line = region->line_start, .id = region->id};
}
