#include "rif/rif.h"

#include "rif/base/file.h"
#include "rif/base/message.h"
#include "rif/base/path.h"
#include "rif/format.h"
#include "rif/lock.h"

#include <errno.h>
#include <limits.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>
#include <sys/xattr.h>
#include <unistd.h>

/* The format has no place for the highest id once its region is gone, and another line would upset strict readers. */
#define LAST_ID_ATTRIBUTE "user.pat.last_id"

struct update {
    struct place place; /* the RIF as the user named it */
    struct rif_lock lock;
    char *folder;
    struct rif_table table;
};

static void recall_last_id(struct update *update)
{
    char text[16] = "";
    long long id = 0;
    if (update->table.files.count > 0 && fgetxattr(update->lock.fd, LAST_ID_ATTRIBUTE, text, sizeof text - 1) > 0 &&
        parse_integer(text, update->table.last_id, INT_MAX, &id))
        update->table.last_id = (int)id;
}

/* Where the file system has no attributes or modes, the RIF is still right without them. */
static void set_attributes(int fd, const void *context)
{
    const struct update *update = context;
    if (update->table.last_id > rif_table_highest_id(&update->table)) {
        char text[16];
        int length = snprintf(text, sizeof text, "%d", update->table.last_id);
        fsetxattr(fd, LAST_ID_ATTRIBUTE, text, (size_t)length, 0);
    }
    struct stat former;
    if (fstat(update->lock.fd, &former) == 0)
        fchmod(fd, former.st_mode & ACCESSPERMS);
}

static bool check_name(const struct update *update, const char *name)
{
    return rif_can_hold(name) ||
           report_error_at(update->place,
                           "cannot list the name '%s', which is empty, has a line break or has a blank at one end; "
                           "rename it",
                           name);
}

/* The id of FILE as a part of SOURCE, or as a source if that is negative. Negative after an error. */
static int number_file(struct update *update, int source, const char *file)
{
    char *path = path_seen_from(update->folder, file);
    int id = -1;
    if (check_name(update, path))
        id = source < 0 ? rif_table_source(&update->table, path) : rif_table_file(&update->table, source, path);
    free(path);
    return id;
}

static bool number_regions(struct update *update, const char *source, struct rif_region *regions, size_t count)
{
    int source_id = number_file(update, -1, source);
    if (source_id < 0)
        return false;
    for (size_t i = 0; i < count; i++) {
        bool same_file = i > 0 && strcmp(regions[i].file, regions[i - 1].file) == 0;
        regions[i].file_id = same_file ? regions[i - 1].file_id : number_file(update, source_id, regions[i].file);
        if (regions[i].file_id < 0 || !check_name(update, regions[i].name))
            return false;
    }
    return rif_table_replace(&update->table, source_id, regions, count) ||
           report_error_at(update->place, "the region ids have run out; remove it and instrument every source again");
}

static bool write_text(const struct update *update, const struct text *text)
{
    if (text->length > RIF_LIMIT_BYTES)
        return report_error_at(update->place, "it would pass its limit of %d MB; instrument fewer kinds of region",
                               RIF_LIMIT_MB);
    return file_replace_with(update->lock.path, text->bytes, text->length, set_attributes, update) ||
           report_error_at(update->place,
                           "cannot replace the region information file: %s; keep it in a folder that you can write "
                           "and that has room",
                           strerror(errno));
}

static bool save(const struct update *update)
{
    struct text text = {0};
    rif_print(&update->table, &text);
    bool done = write_text(update, &text);
    text_free(&text);
    return done;
}

bool rif_assign(const char *path, const char *source, struct rif_region *regions, size_t count)
{
    struct update update = {.place = {.file = path}};
    if (!rif_lock(path, &update.lock))
        return false;
    update.folder = path_folder(update.lock.path);
    bool done = rif_read(path, &update.table);
    if (done) {
        recall_last_id(&update);
        done = number_regions(&update, source, regions, count) && (!update.table.changed || save(&update));
    }
    rif_unlock(&update.lock);
    rif_table_free(&update.table);
    free(update.folder);
    return done;
}
