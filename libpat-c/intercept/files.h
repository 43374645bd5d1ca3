/* The files behind descriptors, as targets of transfers. All of it is safe in a signal handler, and keeps errno. */
#ifndef PAT_INTERCEPT_FILES_H
#define PAT_INTERCEPT_FILES_H

#include "libpat-c/core/compiler.h"

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <stdio.h>

enum {
    DESCRIPTOR_LIMIT = 16384 /* a higher one is looked up on each call */
};

struct descriptor {
    uint64_t file;          /* 0 until it is first needed */
    uint64_t by_fortran[2]; /* bytes that libgfortran wrote and read, and that no statement has claimed */
    const FILE *inlined;    /* a stream whose buffer the program also uses without any call, */
    const char *seen_to[2]; /* and how far its writing and reading have been counted */
    uint8_t origin;
};

extern INTERNAL struct descriptor descriptors[DESCRIPTOR_LIMIT];

uint64_t file_look_up(int fd);

/* 0 if FD is not open. */
HOT_INLINE uint64_t file_of(int fd)
{
    uint64_t file = (unsigned)fd < DESCRIPTOR_LIMIT ? LOAD(descriptors[fd].file) : 0;
    return likely(file != 0) ? file : file_look_up(fd);
}

HOT_INLINE bool has_inlined_stream(int fd)
{
    return (unsigned)fd < DESCRIPTOR_LIMIT && LOAD(descriptors[fd].inlined) != NULL;
}

/* For a file that could not be opened. A relative PATH starts in the folder FOLDER_FD, which may be AT_FDCWD. */
uint64_t file_at(int folder_fd, const char *path, size_t length);

/* FD was closed, or now stands for another file. */
void file_forget(int fd);
void file_duplicate(int from, int to);

#endif
