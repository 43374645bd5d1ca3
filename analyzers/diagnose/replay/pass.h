/* The state of a pass over a trace, which its parts share.
 *
 * Each thread with events is a lane. The lanes take their steps, into a call and out of it, in the order of measured
 * time, so that whatever a call has waited for has begun when it is left. Where clocks disagree it has not; then the
 * lane is parked until it has. When all lanes are parked, the earliest gives up, so the pass always ends. */
#ifndef PAT_DIAGNOSE_REPLAY_PASS_H
#define PAT_DIAGNOSE_REPLAY_PASS_H

#include "analyzers/diagnose/replay/agenda.h"
#include "analyzers/diagnose/replay/chain.h"
#include "analyzers/diagnose/replay/ledger.h"
#include "analyzers/diagnose/replay/network.h"
#include "analyzers/diagnose/replay/script.h"

enum {
    CLOCK_DOUBT = 1000000, /* nanoseconds; a longer disagreement after a pause comes from the events that are missing */
    RECENT_GROUPS = 4
};

/* A list of parked lanes. */
struct parking {
    struct lane *first;
};

struct lane {
    struct script *script;
    struct rank *rank;
    struct stamp now;
    struct history history;
    int64_t useful; /* its time outside MPI */

    bool is_inside; /* its script's first call */
    bool has_ended;
    bool gives_up; /* on what that call still lacks */
    uint32_t checked_uses;
    struct parking *parking; /* or NULL */
    struct lane *next_parked;

    uint64_t team, barrier; /* the numbers of the last that it came to */
};

/* A rank's latest OpenMP team. */
struct team {
    uint64_t number; /* from 1 */
    uint32_t place;
    bool is_open, awaits_join; /* until its leader's first call after it; from its leader's arrival until then */
    struct stamp fork, arrivals;
    uint64_t barrier;
    struct stamp barriers[2]; /* by the last bit of their number */
};

/* The members of a communicator were last all together at TIME. */
struct gathering {
    const struct group *group;
    int64_t time;
};

struct rank {
    uint32_t pe;
    struct lane *lanes; /* the first is its leader */
    uint32_t lane_count, live_lanes, parked_in_mpi;
    struct parking watchers; /* for its next step */

    bool is_absent;          /* its log is paused or has ended */
    bool has_paused;         /* ever; or its log began late */
    int64_t resumed;         /* when it last came back */
    struct lane *last;       /* whose end is the rank's, so far */
    uint32_t finalize_place; /* or 0 */
    double link_free;        /* in the scenario: when the last of its messages has left it */
    struct request_file requests;
    int64_t all_met, horizon;               /* when all ranks were last together, and the time before that */
    struct gathering recent[RECENT_GROUPS]; /* since then, the latest first */
    struct team team;
};

/* A communicator. */
struct group {
    const struct run_communicator *listed; /* NULL for a world that the run does not list */
    int64_t id;
    uint32_t size, hops; /* its members, also the silent ones; the depth of a tree over them */
    bool is_inter;
    uint32_t *ranks, count; /* the members with events, as sorted places in the pass's ranks; NULL until first used */
    uint64_t *next;         /* for each, the number of its next collective */
    uint32_t laggard;       /* where the search for one starts */
    uint32_t last_meeting;  /* that was looked up */
    uint64_t passed;        /* collectives up to the last for which all were needed, and which somebody has left */
    struct parking parking;
};

/* One collective operation of a group. */
struct meeting {
    struct group *group;
    uint64_t number;
    uint32_t pattern, entered, left, next;
    bool has_root, is_given_up;
    int64_t first_exit; /* if all were needed; else 0 */
    struct stamp gate, root;
};

struct pass {
    const struct run *run;
    struct replay *replay;
    struct place_traits *places;
    struct reader reader;
    struct script *scripts;
    ARRAY(struct lane) lanes;
    ARRAY(struct rank) ranks; /* those with events, sorted by pe */
    struct agenda agenda;
    bool has_intercommunicators;
    bool has_gaps; /* some rank has paused, or ended without MPI_Finalize */

    struct map channels; /* the first and last operation of each that await their other side */
    struct map pairs;    /* when one of two ranks last waited for the other */
    struct group *groups, *last_group;
    struct map group_rows, meeting_numbers;
    POOL(struct meeting) meetings;

    struct network network;
    struct chains chains;
    struct history_scratch scratch;
    struct ledger ledger;
};

/* What a call has had to wait for. */
struct needs {
    const struct operation *send, *receive; /* the last of the other sides to start, of each kind; or NULL */
    const struct stamp *meeting;            /* likewise */
    enum wait_kind meeting_kind;
    const struct group *gathered; /* all of whose members it has met, or NULL */

    struct stamp ready;   /* when the last thing that it cannot do without was there */
    struct instant moved; /* when the last partner came back into MPI, which may be what let the data move */
    uint64_t bytes;
};

/* pass.c */
void pass_run(struct pass *pass);
/* NULL if it has no events. */
struct rank *pass_rank(const struct pass *pass, uint32_t pe);
void pass_wake(struct pass *pass, struct parking *parking);
/* Take LANE into its next call now, if that is a fork. */
void pass_hasten_fork(struct pass *pass, struct lane *lane);

/* messages.c and collectives.c have the same steps. An obstacle is where to park until the call can be left, or NULL.
 * Closing counts what found no partner. */
void message_start(struct pass *pass, struct lane *lane, uint32_t number);
struct parking *message_obstacle(struct pass *pass, const struct lane *lane, const struct operation *operation);
void message_needs(struct pass *pass, const struct lane *lane, const struct script_use *use, struct needs *needs);
/* After the needs of all uses: settle whether the last of the receives has held the call up. */
void message_judge_receive(struct pass *pass, const struct lane *lane, struct needs *needs);
void messages_close(struct pass *pass);

void collectives_open(struct pass *pass, uint32_t world_size);
void collective_start(struct pass *pass, struct lane *lane, struct operation *operation);
struct parking *collective_obstacle(struct pass *pass, const struct lane *lane, const struct operation *operation);
void collective_needs(struct pass *pass, const struct lane *lane, const struct script_use *use, struct needs *needs);
void collective_end(struct pass *pass, const struct operation *operation);
void collectives_close(struct pass *pass);
bool group_has(const struct pass *pass, const struct group *group, const struct rank *rank);

/* teams.c. The join comes before the work that follows a parallel region. */
void team_join(struct pass *pass, struct lane *leader);
void team_enter(struct pass *pass, struct lane *lane, const struct script_call *call);
void team_leave_barrier(struct pass *pass, struct lane *lane, const struct script_call *call);

/* waits.c. Book LANE's waiting in PLACE from its present time until LATE came, or until LEAVE. */
void wait_for(struct pass *pass, struct lane *lane, enum wait_kind kind, uint32_t place, const struct stamp *late,
              int64_t leave);
/* Book the waits of a call that is being left. */
void waits_book(struct pass *pass, struct lane *lane, const struct needs *needs);

static inline struct operation *pass_operation(const struct pass *pass, uint32_t number)
{
    return &pass->reader.operations.items[number];
}

static inline struct map_key channel_of(const struct lane *lane, const struct operation *operation)
{
    bool sends = operation->kind == OPERATION_SEND;
    return (struct map_key){(uint64_t)operation->communicator, sends ? lane->rank->pe : operation->peer,
                            sends ? operation->peer : lane->rank->pe, operation->tag};
}

static inline struct map_key pair_of(uint32_t pe, uint32_t other)
{
    return (struct map_key){.a = pe < other ? pe : other, .b = pe < other ? other : pe};
}

/* True if no member can leave it before all have come. */
static inline bool collective_needs_all(const struct pass *pass, const struct operation *operation)
{
    return !pass->has_intercommunicators && operation->role != PLACE_IRREGULAR &&
           (operation->tag == PATTERN_BARRIER || (operation->tag == PATTERN_ALL_TO_ALL && operation->bytes > 0));
}

static inline int64_t lane_leave_time(const struct lane *lane)
{
    return within_run(script_call(lane->script)->leave);
}

/* Move LANE's measured time on to UNTIL, spent in PLACE. */
static inline void lane_spend(struct pass *pass, struct lane *lane, uint32_t place, int64_t until)
{
    struct stamp *now = &lane->now;
    if (until <= now->time)
        return;
    history_add(&lane->history, now->time, until, until - now->time, activity_of(place, false));
    now->link = chain_extend(&pass->chains, now->link, place, until - now->time);
    now->time = until;
}

/* The call cannot end before STAMP, and in the scenario not before ADDED later. */
static inline void needs_add(struct needs *needs, const struct stamp *stamp, double added)
{
    struct stamp *ready = &needs->ready;
    ready->time = stamp->time > ready->time ? stamp->time : ready->time;
    ready->clocks[WORLD_IDEAL] = later_clock(ready->clocks[WORLD_IDEAL], stamp->clocks[WORLD_IDEAL]);
    ready->clocks[WORLD_SCENARIO] = later_clock(ready->clocks[WORLD_SCENARIO], stamp->clocks[WORLD_SCENARIO] + added);
}

/* True if a call that could have ended at READY, and did at LEAVE, seems to have been held until MOMENT. */
static inline bool was_held(int64_t ready, int64_t moment, int64_t leave)
{
    const int64_t chance = 2000;
    return moment <= leave && moment - ready > chance && moment - ready > leave - moment;
}

#endif
