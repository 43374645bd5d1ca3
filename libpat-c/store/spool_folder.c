#include "libpat-c/store/spool_folder.h"

#include "libpat-c/store/spool_format.h"
#include "rif/base/file.h"
#include "rif/base/shortage.h"
#include "rif/base/text.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <pthread.h>
#include <string.h>
#include <unistd.h>

bool spool_list(const char *folder, const char *suffix, struct spool_listing *listing)
{
    struct dirent **entries = NULL;
    int count = scandir(folder, &entries, NULL, versionsort);
    if (count < 0)
        die_if_out_of_memory();
    for (int i = 0; i < count; i++) {
        if (ends_with(entries[i]->d_name, suffix))
            ARRAY_PUSH(listing->paths, xasprintf("%s/%s", folder, entries[i]->d_name));
        free(entries[i]);
    }
    free(entries);
    return count >= 0;
}

void spool_listing_free(struct spool_listing *listing)
{
    ARRAY_FOR(path, listing->paths)
        free(*path);
    ARRAY_FREE(listing->paths);
}

static char *mark_path(const char *folder, enum spool_mark mark)
{
    return xasprintf("%s/%x" SPOOL_MARK_SUFFIX, folder, (unsigned)mark);
}

static bool has_mark(const char *folder, enum spool_mark mark)
{
    char *path = mark_path(folder, mark);
    bool found = access(path, F_OK) == 0;
    free(path);
    return found;
}

bool spool_is_spent(const char *path)
{
    return has_mark(path, MARK_COLLECTED);
}

bool spool_is_scattered(const char *path)
{
    return has_mark(path, MARK_SCATTERED);
}

bool spool_recognise(const char *path)
{
    DIR *folder = folder_open(path);
    if (folder == NULL)
        return false;
    const struct dirent *entry = readdir(folder);
    while (entry != NULL && !ends_with(entry->d_name, SPOOL_FILE_SUFFIX))
        entry = readdir(folder);
    bool found = entry != NULL;
    closedir(folder);
    return found && !spool_is_spent(path);
}

enum {
    MOST_REMOVERS = 8,
    FILES_FOR_A_REMOVER = 64,
    REMOVER_STACK_BYTES = 256 << 10
};

struct removal {
    struct spool_listing listing;
    const char *spared;
    _Atomic size_t next;
    _Atomic int cause; /* of a failure, which stops all removers */
};

static void *remove_listed(void *argument)
{
    struct removal *removal = argument;
    for (size_t i; removal->cause == 0 && (i = removal->next++) < removal->listing.paths.count;) {
        const char *path = removal->listing.paths.items[i];
        if (strcmp(path, removal->spared) != 0 && unlink(path) != 0)
            removal->cause = errno;
    }
    return NULL;
}

/* Each removal waits for the disk or a file server, so a large job's are made several at a time. A thread that cannot
 * be started is done without. */
static void remove_together(struct removal *removal)
{
    pthread_t helpers[MOST_REMOVERS - 1];
    pthread_attr_t attributes;
    pthread_attr_init(&attributes);
    pthread_attr_setstacksize(&attributes, REMOVER_STACK_BYTES);
    size_t count = 0;
    while (count < COUNT_OF(helpers) && count < removal->listing.paths.count / FILES_FOR_A_REMOVER &&
           pthread_create(&helpers[count], &attributes, remove_listed, removal) == 0)
        count++;
    pthread_attr_destroy(&attributes);
    remove_listed(removal);
    while (count > 0)
        pthread_join(helpers[--count], NULL);
}

static bool remove_files(const char *folder, const char *suffix, const char *spared)
{
    struct removal removal = {.spared = spared};
    if (!spool_list(folder, suffix, &removal.listing))
        return false;
    remove_together(&removal);
    spool_listing_free(&removal.listing);
    errno = removal.cause;
    return removal.cause == 0;
}

/* The mark comes first and goes last, so that what a kill leaves half removed is never taken for a run. */
bool spool_remove(const char *path)
{
    static const char *const suffixes[] = {SPOOL_FILE_SUFFIX, SPOOL_EVENTS_SUFFIX, SPOOL_DRAFT_SUFFIX,
                                           SPOOL_MARK_SUFFIX};
    char *mark = mark_path(path, MARK_COLLECTED);
    int fd = open(mark, O_WRONLY | O_CREAT | O_NOFOLLOW | O_CLOEXEC, 0666);
    if (fd >= 0)
        close(fd);
    bool done = true;
    for (size_t i = 0; done && i < COUNT_OF(suffixes); i++)
        done = remove_files(path, suffixes[i], mark);
    done = done && (fd < 0 || unlink(mark) == 0);
    free(mark);
    return done && rmdir(path) == 0;
}
