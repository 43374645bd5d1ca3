/* This process as a rank of an MPI job: what libpatmpi asks of the runtime, which itself knows no MPI. Only the thread
 * that starts or ends MPI calls these, from outside the runtime. They work also if the process measures nothing. */
#ifndef PAT_CORE_MEMBERSHIP_H
#define PAT_CORE_MEMBERSHIP_H

#include "libpat-c/core/compiler.h"
#include "libpat-c/core/launch.h"
#include "libpat-c/core/settings.h"
#include "libpat-c/store/spool_format.h"

enum {
    JOB_FILTER_COUNT = 2,
    JOB_FILTER_BYTES = 16 << 10
};

/* What rank 0 lays down for all. */
struct job_terms {
    uint64_t key; /* 0 if nothing is to be measured */
    char id[64];
    char spool[PATH_MAX], result_folder[PATH_MAX];
    struct settings settings;
    char filters[JOB_FILTER_COUNT][JOB_FILTER_BYTES];
};

enum job_seat {
    SEAT_NONE,   /* the process measures nothing */
    SEAT_SHARED, /* its files are in rank 0's folder */
    SEAT_APART   /* it cannot reach that folder */
};

EXPORTED const struct launch *pat_job_launch(void);
/* False if the user forbids PAT any messages of its own. */
EXPORTED bool pat_job_may_communicate(void);

EXPORTED void pat_job_propose(struct job_terms *terms);
/* Take over the settings, and move into the run's folder, or into one of its name. */
EXPORTED enum job_seat pat_job_accept(const struct job_terms *terms, uint32_t rank, uint32_t size);
/* Instead of those two, where the ranks cannot talk to each other. */
EXPORTED void pat_job_stay_silent(uint32_t rank, uint32_t size);

/* The same number for all processes whose ticks can be compared as they are. */
EXPORTED uint64_t pat_job_clock_identity(void);
EXPORTED uint64_t pat_job_tick(void);
/* The present, by this process's own clock. Only for one that measures. */
EXPORTED struct spool_moment pat_job_moment(void);
/* The first call is for the start, a later one for the end. */
EXPORTED void pat_job_align(const struct spool_moment *moment);

/* The time since the tick START was PAT's own, and no part of the open call. */
EXPORTED void pat_job_discount(uint64_t start);
EXPORTED void pat_job_note_start(void);
EXPORTED void pat_job_note_stop(void);

/* Bring the spool's files up to date. */
EXPORTED void pat_job_save(void);
/* Where they are. Also inside the runtime. */
EXPORTED const char *pat_job_folder(void);
/* Rank 0 says whether some ranks' files are still in other folders. */
EXPORTED void pat_job_note_scattered(bool scattered);
/* The files have reached the run's folder: delete them here, and measure no more. */
EXPORTED void pat_job_withdraw(void);
/* Every rank has come to MPI_Finalize, so the run may be collected when the processes end. */
EXPORTED void pat_job_note_finished(void);
/* MPI_Abort is about to end the job. */
EXPORTED void pat_job_note_abort(int code);

/* A line on standard error, after "PAT: warning: ", unless another rank has warned of TOPIC. */
EXPORTED void pat_job_warn(const char *topic, const char *text);

#endif
