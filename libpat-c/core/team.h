/* Letting the paths of OpenMP workers continue their master's. Threads find each other by their places in the nest of
 * teams, so the program needs no shared variable of ours. */
#ifndef PAT_CORE_TEAM_H
#define PAT_CORE_TEAM_H

#include "libpat-c/core/thread.h"

/* The master, before a parallel region; every thread, first and last inside it. */
void team_fork(void);
void team_join(void);
void team_leave(void);

bool team_can_fork(void);
bool team_is_worker(void);
/* If a team can be forked: let its workers continue PATH, or the current one if that is NULL. */
void team_fork_from(struct spool_node *path);

/* The node beneath which THREAD's next region belongs. Inside the runtime only. */
struct spool_node *team_current_path(struct thread *thread);

#endif
