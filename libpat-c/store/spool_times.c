#include "libpat-c/store/spool_times.h"

#include "libpat-c/store/spool_accounts.h"

#include <math.h>

/* A region that calls itself: the time stays where it is, so these calls are never timed and nothing is guessed. */
static bool is_direct_recursion(const struct path_time *path)
{
    return path->scope == path->parent;
}

static double timed_calls(const struct path_time *path)
{
    return fmin((double)(path->node->timed + path->open_calls), (double)path->node->calls);
}

double times_probe_cost(const struct path_time *path, const struct spool_costs *costs)
{
    double timed = timed_calls(path), untimed = (double)path->node->calls - timed;
    double sampled = fmin((double)path->node->sampled, timed);
    return scaled((timed - sampled) * costs->timed + sampled * costs->sampled + untimed * costs->counted);
}

static void open_account(struct path_time *path, struct account *account, const struct spool_costs *costs)
{
    const struct spool_node *node = path->node;
    double timed = timed_calls(path), untimed = (double)node->calls - timed;
    account->probes = times_probe_cost(path, costs);
    account->seen += path->seen_ticks;
    account->computed += path->sample_ticks;
    if (is_direct_recursion(path))
        return;
    account->gross = account->least = (double)node->ticks + path->open_ticks - scaled(timed * costs->inside);
    /* A kill can fall between counting a call and reading the clock, also on a path that is always timed. */
    if (untimed > 0 && node->typical != 0) {
        double unguessed = fmax(untimed - (double)node->guessed, 0);
        account->gross += (double)node->guessed_ticks + scaled(unguessed * node->typical - untimed * costs->inside);
        path->flags |= PROFILE_ESTIMATED | PROFILE_OWN_ESTIMATED;
    }
}

static void pass_up(struct path_time *paths, struct account *accounts, size_t i)
{
    struct account *account = &accounts[i], *parent = &accounts[paths[i].parent];
    account->least = fmax(account->least, fmax(account->callee_least - account->reentered, 0));
    account->gross = fmax(account->gross, account->least);
    /* A step of recursion is timed on every call, and hands that time to its scope. */
    if (paths[i].scope != i) {
        account->least = account->gross;
        accounts[paths[i].scope].reentered += account->gross;
    }
    parent->callee_least += account->least;
    parent->callee_guessed += account->gross - account->least;
    parent->callee_probes += account->probes;
    if (paths[i].flags & PROFILE_ESTIMATED)
        paths[paths[i].parent].flags |= PROFILE_OWN_ESTIMATED;
}

/* What was measured beneath a path stands. Its callees' probes come next, then their guesses; the rest is its own. */
static void close_account(struct path_time *path, struct account *account)
{
    double room = fmax(account->gross + account->reentered - account->callee_least, 0);
    path->overhead = fmin(account->callee_probes + (double)path->node->setup_ticks, room);
    room -= path->overhead;
    account->trust = account->callee_guessed > room ? room / account->callee_guessed : 1;
    path->own = fmax(room - account->callee_guessed, 0);
}

void times_settle(struct path_time *paths, size_t count, const struct spool_costs *costs, struct witnesses witnesses)
{
    struct account *accounts = xcalloc(count, sizeof *accounts);
    for (size_t i = count; i-- > 0;) {
        if (is_anchor(&paths[i]))
            continue;
        open_account(&paths[i], &accounts[i], costs);
        accounts[paths[i].parent].seen += accounts[i].seen;
        accounts[paths[i].parent].computed += accounts[i].computed;
    }
    witnesses_hear(paths, accounts, count, costs, witnesses);
    for (size_t i = count; i-- > 0;) {
        if (!is_anchor(&paths[i]))
            pass_up(paths, accounts, i);
    }
    for (size_t i = 0; i < count; i++) {
        struct account *account = &accounts[i];
        if (is_anchor(&paths[i])) {
            account->trust = 1;
            paths[i].overhead = account->callee_probes;
        } else if (paths[i].scope == i) {
            account->gross = account->least + (account->gross - account->least) * accounts[paths[i].parent].trust;
            close_account(&paths[i], account);
        }
    }
    free(accounts);
}
