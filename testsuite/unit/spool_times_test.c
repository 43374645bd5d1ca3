#include "libpat-c/store/spool_times.h"
#include "testsuite/unit/unit.h"

enum {
    SIGHTING = 10000,
    NODE_LIMIT = 402
};

/* A timed call reads 10 ticks too long and costs its caller 30; a counted one costs 5, a sampled one 50. */
static const struct spool_costs costs = {10 * SPOOL_COST_SCALE, 30 * SPOOL_COST_SCALE, 5 * SPOOL_COST_SCALE,
                                         50 * SPOOL_COST_SCALE};

static struct spool_node nodes[NODE_LIMIT];
static struct path_time paths[NODE_LIMIT];
static uint32_t count;
static bool samples_are_whole;

static uint32_t add(uint32_t parent, struct spool_node node)
{
    count = parent == RUN_NONE ? 0 : count;
    samples_are_whole &= parent != RUN_NONE;
    nodes[count] = node;
    paths[count] = (struct path_time){.node = &nodes[count], .parent = parent, .scope = count, .region = count};
    return count++;
}

static struct spool_node timed(uint64_t calls, uint64_t ticks)
{
    return (struct spool_node){.calls = calls, .timed = calls, .ticks = ticks + 10 * calls};
}

/* 1,100 calls of 20 ticks, of which 100 were timed; they cost their caller 8,000 more. */
static struct spool_node estimated(void)
{
    struct spool_node node = timed(100, 2000);
    node.calls = 1100;
    node.guessed = 600;
    node.guessed_ticks = 600 * 30;
    node.typical = 30 * SPOOL_COST_SCALE;
    return node;
}

static uint32_t add_main(uint64_t ticks)
{
    return add(add(RUN_NONE, (struct spool_node){0}), timed(1, ticks));
}

static void expect_own(uint32_t path, double ticks)
{
    times_settle(paths, count, &costs, (struct witnesses){SIGHTING, SIGHTING, samples_are_whole});
    assert_float_equal(paths[path].own, ticks, 1e-3);
}

TEST(the_probes_cost_is_taken_out)
{
    uint32_t top = add_main(10000), callee = add(top, timed(100, 4000));
    expect_own(callee, 4000);
    expect_own(top, 10000 - 4000 - 100 * 30);
    assert_float_equal(paths[top].overhead, 3000, 1e-3);
    assert_int_equal(paths[top].flags | paths[callee].flags, 0);
}

TEST(measured_time_stands_when_the_cost_was_overrated)
{
    uint32_t top = add_main(5000), callee = add(top, timed(100, 4000));
    expect_own(callee, 4000);
    expect_own(top, 0);
    assert_float_equal(paths[top].overhead, 1000, 1e-3);
}

TEST(an_estimate_covers_every_untimed_call_and_is_marked)
{
    uint32_t top = add_main(100000), callee = add(top, estimated());
    expect_own(callee, 22000);
    expect_own(top, 100000 - 22000 - 8000);
    assert_int_equal(paths[callee].flags, PROFILE_ESTIMATED | PROFILE_OWN_ESTIMATED);
    assert_int_equal(paths[top].flags, PROFILE_OWN_ESTIMATED);
}

TEST(an_estimate_stays_within_its_timed_parent)
{
    uint32_t top = add_main(20000), callee = add(top, estimated());
    expect_own(callee, 12000);
    expect_own(top, 0);
}

TEST(sightings_replace_an_estimate_only_beyond_doubt)
{
    uint32_t top = add_main(10000000), callee = add(top, estimated());
    paths[callee].seen_ticks = 6 * SIGHTING;
    expect_own(callee, 22000);
    paths[callee].seen_ticks = 100 * SIGHTING;
    assert_false(paths[callee].flags & PROFILE_LONG_CALLS);
    expect_own(callee, 100 * SIGHTING - 4000);
    assert_true(paths[callee].flags & PROFILE_LONG_CALLS);
}

TEST(sightings_of_one_region_add_up_over_its_paths)
{
    uint32_t top = add_main(10000000), first = count;
    while (count < 8) {
        uint32_t callee = add(top, estimated());
        paths[callee].seen_ticks = 6 * SIGHTING;
        paths[callee].region = first;
    }
    expect_own(first, 6 * SIGHTING - 4000);
}

TEST(samples_raise_an_estimate_only_beyond_doubt)
{
    uint32_t top = add_main(10000000), callee = add(top, estimated());
    paths[callee].sample_ticks = 5 * SIGHTING;
    expect_own(callee, 22000);
    paths[callee].sample_ticks = 20 * SIGHTING;
    expect_own(callee, 20 * SIGHTING);
    expect_own(top, 10000000 - 20 * SIGHTING - 8000);
}

TEST(an_estimate_is_no_more_than_the_watcher_saw)
{
    uint32_t top = add_main(10000000), callee = add(top, estimated());
    nodes[callee].guessed_ticks += 100 * SIGHTING;
    paths[callee].seen_ticks = 80 * SIGHTING;
    expect_own(callee, 100 * SIGHTING + 22000);
    paths[callee].seen_ticks = 10 * SIGHTING;
    expect_own(callee, 10 * SIGHTING - 4000);
}

TEST(a_cycle_counts_each_tick_once)
{
    /* Three activations of A, 1,000, 600 and 200 ticks long; between them two of B, 800 and 400. */
    uint32_t a = add_main(1000), b = add(a, timed(2, 1200)), again = add(b, timed(2, 800));
    paths[again].scope = a;
    expect_own(a, 1800 - 1200 - 60);
    expect_own(b, 1200 - 800 - 60);
    expect_own(again, 0);
}

TEST(an_open_call_counts_up_to_the_end)
{
    uint32_t top = add(add(RUN_NONE, (struct spool_node){0}), (struct spool_node){.calls = 1});
    paths[top].open_calls = 1;
    paths[top].open_ticks = 5010;
    expect_own(top, 5000);
    assert_int_equal(paths[top].flags, 0);
}

/* A million calls, estimated at 100 ticks each; by the calibration, their probes took 500 samples' worth. */
static uint32_t add_sampled_callee(uint32_t top, double probe_samples, double own_samples)
{
    uint32_t callee = add(top, (struct spool_node){.calls = 1000000, .typical = 110 * SPOOL_COST_SCALE});
    paths[callee].probe_ticks = probe_samples * SIGHTING;
    paths[callee].sample_ticks = own_samples * SIGHTING;
    samples_are_whole = true;
    return callee;
}

static void expect_near(double value, double wanted)
{
    assert_float_equal(value, wanted, 0.03 * wanted);
}

TEST(samples_in_the_probes_say_what_they_cost)
{
    const double found[] = {0, 350, 850, 100000}, factors[] = {0.3, 1, 2, 3};
    for (size_t i = 0; i < 4; i++) {
        uint32_t top = add_main(200000000);
        expect_own(add_sampled_callee(top, found[i], 10000), 1e8);
        expect_near(paths[top].overhead, factors[i] * 5e6);
    }
}

TEST(samples_see_all_that_timing_adds_to_a_call)
{
    uint32_t top = add_main(200000000), callee = add(top, timed(1000000, 100000000));
    paths[callee].probe_ticks = 1e6 * (30 - 0.3 * 5);
    samples_are_whole = true;
    expect_own(callee, 1e8);
    expect_near(paths[top].overhead, 30e6);
}

TEST(many_samples_correct_an_estimate_by_some_ticks_a_call)
{
    const double found[] = {8000, 12000, 0}, wanted[] = {8e7, 12e7, 4e7};
    for (size_t i = 0; i < 3; i++) {
        uint32_t top = add_main(200000000), callee = add_sampled_callee(top, 350, found[i]);
        times_settle(paths, count, &costs, (struct witnesses){SIGHTING, SIGHTING, true});
        expect_near(paths[callee].own, wanted[i]);
        expect_near(paths[top].own, 195e6 - wanted[i]);
    }
}

TEST(a_few_samples_hardly_move_estimate_and_cost)
{
    uint32_t top = add_main(200000000), callee = add_sampled_callee(top, 0, 0);
    times_settle(paths, count, &costs, (struct witnesses){SIGHTING, 1e8, true});
    expect_near(paths[callee].own, 0.96e8); /* its variance is a 25th of theirs */
    expect_near(paths[top].overhead, 5e6);
}

/* A run of 10,000 sightings, of which the watcher found so many in the caller itself; both counts hold the probes. */
static uint32_t add_watched_run(double estimate, double in_caller)
{
    uint32_t top = add_main(100000000), callee = add(top, (struct spool_node){.calls = 1000000});
    nodes[callee].typical = (int32_t)((estimate / 1e6 + 10) * SPOOL_COST_SCALE);
    paths[top].seen_ticks = in_caller + 0.7 * 5e6;
    paths[callee].seen_ticks = 100000000 - paths[top].seen_ticks;
    return top;
}

TEST(a_caller_keeps_what_was_seen_of_it_whether_estimates_are_high_or_low)
{
    const double estimates[] = {6e7, 8.8e7, 9.8e7, 12e7};
    for (size_t i = 0; i < 4; i++) {
        uint32_t top = add_watched_run(estimates[i], 3e6);
        times_settle(paths, count, &costs, (struct witnesses){SIGHTING, SIGHTING, false});
        expect_near(paths[top].own, 3e6);
        expect_near(paths[top + 1].own, 92e6);
    }
}

TEST(waits_for_a_processor_go_where_the_watcher_saw_them)
{
    uint32_t top = add_watched_run(46e6, 3e6);
    paths[top].sample_ticks = 1.5e6;
    paths[top + 1].sample_ticks = 46e6;
    paths[top].probe_ticks = 3.5e6;
    times_settle(paths, count, &costs, (struct witnesses){SIGHTING, SIGHTING, true});
    expect_near(paths[top].own, 3e6);
    expect_near(paths[top + 1].own, 92e6);
}

TEST(a_wait_goes_to_the_callee_in_which_it_was_seen)
{
    /* Calls of 10,000 ticks, whose estimates are good; the shorter routine also slept for 25 sightings. */
    struct spool_node long_calls = {.calls = 900, .typical = 10010 * SPOOL_COST_SCALE};
    uint32_t top = add_main(9750000 + 950 * 5), most = add(top, long_calls);
    long_calls.calls = 50;
    uint32_t sleeper = add(top, long_calls);
    paths[most].seen_ticks = 900 * SIGHTING;
    paths[sleeper].seen_ticks = 75 * SIGHTING;
    times_settle(paths, count, &costs, (struct witnesses){SIGHTING, SIGHTING, false});
    assert_float_equal(paths[sleeper].own, 75 * SIGHTING, 5 * SIGHTING);
    assert_float_equal(paths[most].own, 900 * SIGHTING, SIGHTING);
}

TEST(small_errors_of_many_paths_do_not_pile_up_in_their_caller)
{
    /* Each of 400 routines is estimated a tenth short of its one sighting, and the caller was never seen. */
    uint32_t top = add_main(400 * (SIGHTING + 5));
    while (count < NODE_LIMIT) {
        uint32_t callee = add(top, (struct spool_node){.calls = 1, .typical = 9010 * SPOOL_COST_SCALE});
        paths[callee].seen_ticks = SIGHTING + 5;
    }
    times_settle(paths, count, &costs, (struct witnesses){SIGHTING, SIGHTING, false});
    assert_true(paths[top].own < 4 * SIGHTING);
    expect_near(paths[top + 1].own, SIGHTING);
}

TEST(time_that_was_seen_nowhere_stays_with_the_caller)
{
    uint32_t top = add_watched_run(85e6, 3e6);
    paths[top + 1].seen_ticks -= 7e6;
    times_settle(paths, count, &costs, (struct witnesses){SIGHTING, SIGHTING, false});
    expect_near(paths[top].own, 10e6);
}

TEST(a_cycle_takes_nothing_from_the_estimates_beside_it)
{
    /* A calls B and a tiny routine. B calls A, and so on, so B's calls add up to far more than the run. */
    uint32_t a = add_watched_run(5e7, 2e7), tiny = a + 1, b = add(a, timed(10, 300000000));
    uint32_t again = add(b, timed(10, 275000000));
    paths[again].scope = a;
    paths[b].seen_ticks = 25000000;
    paths[tiny].seen_ticks -= paths[b].seen_ticks;
    times_settle(paths, count, &costs, (struct witnesses){SIGHTING, SIGHTING, false});
    expect_near(paths[tiny].own, 5e7);
    expect_near(paths[a].own, 2e7);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_probes_cost_is_taken_out),
        cmocka_unit_test(measured_time_stands_when_the_cost_was_overrated),
        cmocka_unit_test(an_estimate_covers_every_untimed_call_and_is_marked),
        cmocka_unit_test(an_estimate_stays_within_its_timed_parent),
        cmocka_unit_test(sightings_replace_an_estimate_only_beyond_doubt),
        cmocka_unit_test(sightings_of_one_region_add_up_over_its_paths),
        cmocka_unit_test(samples_raise_an_estimate_only_beyond_doubt),
        cmocka_unit_test(an_estimate_is_no_more_than_the_watcher_saw),
        cmocka_unit_test(samples_in_the_probes_say_what_they_cost),
        cmocka_unit_test(samples_see_all_that_timing_adds_to_a_call),
        cmocka_unit_test(many_samples_correct_an_estimate_by_some_ticks_a_call),
        cmocka_unit_test(a_few_samples_hardly_move_estimate_and_cost),
        cmocka_unit_test(a_caller_keeps_what_was_seen_of_it_whether_estimates_are_high_or_low),
        cmocka_unit_test(waits_for_a_processor_go_where_the_watcher_saw_them),
        cmocka_unit_test(a_wait_goes_to_the_callee_in_which_it_was_seen),
        cmocka_unit_test(small_errors_of_many_paths_do_not_pile_up_in_their_caller),
        cmocka_unit_test(time_that_was_seen_nowhere_stays_with_the_caller),
        cmocka_unit_test(a_cycle_takes_nothing_from_the_estimates_beside_it),
        cmocka_unit_test(a_cycle_counts_each_tick_once),
        cmocka_unit_test(an_open_call_counts_up_to_the_end),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
