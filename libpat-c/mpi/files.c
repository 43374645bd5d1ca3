/* MPI-IO, by file. */
#include "libpat-c/mpi/handlers.h"
#include "libpat-c/mpi/operations.h"

#include <errno.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

/* Fortran's leading and trailing blanks are no part of it. False if there is none, or it is too long for a path. */
static bool read_name(const struct call *call, char name[PATH_MAX])
{
    const char *text = *argument(call, ROLE_NAME);
    if (text == NULL)
        return false;
    size_t length = call->is_fortran ? (uint32_t)(uintptr_t)call->arguments[call->wrapper->ierror + 1] : strlen(text);
    while (call->is_fortran && length > 0 && text[length - 1] == ' ')
        length--;
    for (; call->is_fortran && length > 0 && *text == ' '; text++)
        length--;
    return length < PATH_MAX && snprintf(name, PATH_MAX, "%.*s", (int)length, text) > 0;
}

/* The absolute path, as other I/O has it, without a prefix like ufs: that picks MPI's driver. */
static uint64_t target_named(const struct call *call)
{
    char name[PATH_MAX], path[2 * PATH_MAX];
    if (!read_name(call, name))
        return 0;
    int saved_errno = errno;
    const char *colon = strchr(name, ':');
    if (realpath(name, path) == NULL && (colon == NULL || realpath(colon + 1, path) == NULL)) {
        size_t length = name[0] != '/' && getcwd(path, PATH_MAX) != NULL ? strlen(path) : 0;
        snprintf(path + length, sizeof path - length, "%s%s", length > 1 ? "/" : "", name);
    }
    errno = saved_errno;
    return pat_private_bridge.transfer_file(path, strlen(path));
}

static uint64_t target_in(const struct call *call)
{
    const struct pending *file = pending_find(&pending_files, KEY_OF(file_of(call, ROLE_FILE)));
    return file ? file->file.target : 0;
}

static int end_on_file(const struct call *call, uint64_t target, int code)
{
    call_end(call, &(struct transfer){.target = target, .errors = code != MPI_SUCCESS});
    return code;
}

int handle_open(struct call *call)
{
    int code = call_make(call);
    uint64_t target = target_named(call);
    struct pending *file = code == MPI_SUCCESS ? pending_new(PENDING_FILE, NULL) : NULL;
    if (file != NULL) {
        file->file.target = target;
        pending_put(&pending_files, KEY_OF(file_at(call, ROLE_FILE, 0)), file, true);
    }
    return end_on_file(call, target, code);
}

int handle_close(struct call *call)
{
    bool has_handle = *argument(call, ROLE_FILE) != NULL;
    struct pending *file = has_handle ? pending_take(&pending_files, KEY_OF(file_at(call, ROLE_FILE, 0))) : NULL;
    int code = call_make(call);
    uint64_t target = file ? file->file.target : 0;
    if (file != NULL && code != MPI_SUCCESS)
        pending_put_back(&pending_files, file);
    else if (file != NULL)
        pending_free(file);
    return end_on_file(call, target, code);
}

int handle_delete(struct call *call)
{
    uint64_t target = target_named(call);
    return end_on_file(call, target, call_make(call));
}

int handle_on_file(struct call *call)
{
    int code = call_make(call);
    return end_on_file(call, target_in(call), code);
}

static int end_transfer(const struct call *call, enum transfer_direction direction, uint64_t bytes)
{
    return call_end_with(call, (struct transfer){.target = target_in(call), .direction = direction, .bytes = bytes});
}

int handle_write(struct call *call)
{
    int code = call_make(call);
    if (code != MPI_SUCCESS)
        return end_on_file(call, target_in(call), code);
    return end_transfer(call, TRANSFER_OUT, bytes_in(call, ROLE_COUNT, ROLE_TYPE));
}

/* A read may meet the end of the file, so its status counts; but MPI may leave that of an empty read unset. */
int handle_read(struct call *call)
{
    MPI_Status spare;
    insist_on_status(call, &spare);
    int code = call_make(call);
    if (code != MPI_SUCCESS)
        return end_on_file(call, target_in(call), code);
    uint64_t got = *argument(call, ROLE_STATUS) ? status_bytes(status_at(call, ROLE_STATUS, 0)) : 0;
    uint64_t asked = has_role(call, ROLE_COUNT) ? bytes_in(call, ROLE_COUNT, ROLE_TYPE) : UINT64_MAX;
    return end_transfer(call, TRANSFER_IN, got < asked ? got : asked);
}

int handle_post_read(struct call *call)
{
    int code = call_make(call);
    struct pending *pending = code == MPI_SUCCESS ? pending_new(PENDING_READ, NULL) : NULL;
    if (pending == NULL)
        return end_on_file(call, target_in(call), code);
    pending->file.target = target_in(call);
    pending->file.bytes = bytes_in(call, ROLE_COUNT, ROLE_TYPE);
    return operation_defer(call, pending);
}
