#include "libpat-c/store/spool.h"

#include "libpat-c/store/spool_tables.h"
#include "rif/base/message.h"
#include "rif/base/text.h"

#include <dirent.h>
#include <errno.h>
#include <string.h>
#include <unistd.h>

struct listing {
    ARRAY(char *) paths;
};

/* The files of FOLDER whose names end with SUFFIX, in the order of the numbers in them. False sets errno. */
static bool list_files(const char *folder, const char *suffix, struct listing *listing)
{
    struct dirent **entries = NULL;
    int count = scandir(folder, &entries, NULL, versionsort);
    for (int i = 0; i < count; i++) {
        if (ends_with(entries[i]->d_name, suffix))
            ARRAY_PUSH(listing->paths, xasprintf("%s/%s", folder, entries[i]->d_name));
        free(entries[i]);
    }
    free(entries);
    return count >= 0;
}

static void free_listing(struct listing *listing)
{
    ARRAY_FOR(path, listing->paths)
        free(*path);
    ARRAY_FREE(listing->paths);
}

bool spool_recognise(const char *path)
{
    struct listing listing = {0};
    bool found = list_files(path, SPOOL_FILE_SUFFIX, &listing) && listing.paths.count > 0;
    free_listing(&listing);
    return found;
}

static bool read_destination(struct run *run, struct spool_image *image, struct spool_destination *destination)
{
    destination->folder = run_string(run, image_fact(image, "result_folder"));
    destination->origin = run_string(run, image_fact(image, "spool"));
    destination->name = run_string(run, image_fact(image, "result_name"));
    return (*destination->name != '\0' && strchr(destination->name, '/') == NULL) || image_damaged(image);
}

static bool add_image(struct run_builder *builder, struct spool_image *image, enum image_extent extent)
{
    struct run *run = builder->run;
    const char *id = run_string(run, image_fact(image, "id"));
    if (*id == '\0' || image->header.tick_length == 0)
        return image_damaged(image);
    if (run->processes.count > 0 && (id != run->id || image->header.pe <= ARRAY_LAST(run->processes).pe)) {
        image->fault = "it does not belong with the other files of its folder; move it away";
        return false;
    }
    run->id = id;
    spool_add_process(run, image);
    if (extent == IMAGE_FACTS)
        return true;
    spool_add_regions(builder, image);
    spool_add_threads(run, image);
    return spool_add_profile(builder, image) && spool_add_transfers(builder, image) && spool_add_toggles(run, image);
}

/* Only a reading of the whole reports its errors. */
static bool read_files(const struct listing *listing, struct run *run, enum image_extent extent,
                       struct spool_destination *destination)
{
    struct run_builder builder = {.run = run};
    bool done = true;
    for (size_t i = 0; done && i < listing->paths.count; i++) {
        struct spool_image image = {0};
        done = image_load(&image, listing->paths.items[i], extent) && add_image(&builder, &image, extent) &&
               (i > 0 || destination == NULL || read_destination(run, &image, destination));
        if (!done && extent == IMAGE_WHOLE)
            report_error("cannot read %s: %s", listing->paths.items[i], image.fault);
        image_free(&image);
    }
    intern_free(&builder.regions);
    intern_free(&builder.paths);
    intern_free(&builder.io_files);
    symbols_free(&builder.symbols);
    return done;
}

bool spool_read(const char *path, struct run *run, struct spool_destination *destination)
{
    struct listing listing = {0};
    if (!list_files(path, SPOOL_FILE_SUFFIX, &listing))
        return report_error("cannot read the spool %s: %s", path, strerror(errno));
    if (listing.paths.count == 0)
        return report_error("%s holds no process's data; name a folder like exprof.spool.XXXXXX that a run left", path);
    bool done = read_files(&listing, run, IMAGE_WHOLE, destination);
    free_listing(&listing);
    return done;
}

bool spool_peek(const char *path, struct run *run)
{
    struct listing listing = {0};
    bool done = list_files(path, SPOOL_FILE_SUFFIX, &listing) && listing.paths.count > 0 &&
                read_files(&listing, run, IMAGE_FACTS, NULL);
    free_listing(&listing);
    return done;
}

bool spool_remove(const char *path)
{
    struct listing listing = {0};
    bool done = list_files(path, SPOOL_DRAFT_SUFFIX, &listing) && list_files(path, SPOOL_EVENTS_SUFFIX, &listing) &&
                list_files(path, SPOOL_MARK_SUFFIX, &listing) && list_files(path, SPOOL_FILE_SUFFIX, &listing);
    for (size_t i = 0; done && i < listing.paths.count; i++)
        done = unlink(listing.paths.items[i]) == 0;
    free_listing(&listing);
    return done && rmdir(path) == 0;
}
