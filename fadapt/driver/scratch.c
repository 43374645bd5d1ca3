#include "fadapt/driver/scratch.h"

#include "rif/base/memory.h"
#include "rif/base/message.h"

#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

/* A child would take a low descriptor for a closed standard stream, or for the job server that MAKEFLAGS names. */
enum {
    LOWEST_DESCRIPTOR = 20
};

int scratch_adopt(int low)
{
    int file = low < 0 ? low : fcntl(low, F_DUPFD, LOWEST_DESCRIPTOR);
    if (file < 0)
        die("cannot make a temporary file in memory: %s; check the limits that ulimit -a shows", strerror(errno));
    close(low);
    return file;
}

int scratch_create(void)
{
    return scratch_adopt(memfd_create("pat", 0));
}

int scratch_holding(const struct text *contents)
{
    int file = scratch_create();
    for (size_t done = 0; done < contents->length;) {
        ssize_t count = write(file, contents->bytes + done, contents->length - done);
        if (count < 0)
            die("cannot fill a temporary file in memory: %s; check the limits that ulimit -a shows", strerror(errno));
        done += (size_t)count;
    }
    return file;
}

const char *scratch_path(int file)
{
    return xasprintf("/proc/self/fd/%d", file);
}

void scratch_take(int file, struct text *contents)
{
    lseek(file, 0, SEEK_SET);
    read_to_end(file, contents);
    close(file);
}

void read_to_end(int file, struct text *contents)
{
    char block[1 << 16];
    for (ssize_t count; (count = TEMP_FAILURE_RETRY(read(file, block, sizeof block))) != 0;) {
        if (count < 0)
            die("cannot read %s: %s", file == STDIN_FILENO ? "standard input" : "a temporary file", strerror(errno));
        text_add(contents, block, (size_t)count);
    }
}
