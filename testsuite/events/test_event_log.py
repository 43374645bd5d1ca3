"""What the runtime logs, as h5py reads it from the result and as etool reads it from result and spool."""

import collections
import resource
import shutil
import signal
import time

import h5py
import pytest
from support.events import read_events

TRACE = {"EXPROF_SWITCHES": "xe", "PAT_RT_IO": "0"}
SPOOL_ONLY = {**TRACE, "PAT_RT_COLLECT": "0"}
LOOP = """
    int main(int argc, char **argv)
    {
        start("MAIN");
        for (int i = atoi(argv[1]); i > 0; i--)
            visit("STEP");
        if (argc > 2)
            meet_test();
        end("MAIN");
        puts("done");
    }
"""
NETWORK = """
    #include <sys/vfs.h>
    int statfs(const char *path, struct statfs *status) { status->f_type = 0x6969; return 0; }
"""


def build(work, text, *flags):
    return work.build_c("#include <expm.h>\n" + text, *flags)


def logs(work):
    found = read_events(work.path / "exprof.prx")
    for events in found.values():
        assert [event[0] for event in events] == sorted(event[0] for event in events)
    return {thread: [event[1:] for event in events] for (_, thread), events in found.items()}


def entries(events):
    return collections.Counter(event[1].split("/")[-1] for event in events if event[0] == "enter")


def assert_log_matches_profile(work):
    found = logs(work)
    events = [event for log in found.values() for event in log]
    assert entries(events) == work.calls()
    assert {event[0] for event in events} == {"enter", "leave"} and len(events) == 2 * entries(events).total()
    return found


def listing(work, *words):
    lines = work.run("etool", "-p", "-e", *words).stdout.split("Detail\n")[1]
    return [line.split() for line in lines.splitlines()]


def dropped(work):
    with h5py.File(work.path / "exprof.prx") as file:
        losses = zip(file["losses/cause"][:], file["losses/count"][:])
        return sum(int(count) for cause, count in losses if cause.startswith(b"events were dropped"))


def steps(count):
    return [("enter", "MAIN"), *[("enter", "MAIN/STEP"), ("leave",)] * count, ("leave",)]


def test_by_default_only_the_programs_own_events_are_logged(work):
    program = """
        int main(void)
        {
            ETOGGLE toggle;
            eprof_toginit(&toggle, "loop");
            start("MAIN");
            errno = 33;
            eprof_add(1, -5);
            eprof_toggle(&toggle);
            eprof_add(-2, 2147483647);
            eprof_toggle(&toggle);
            eprof_label(1, "old", "was %d");
            eprof_label(1, "first", "is %d");
            return errno;
        }
    """
    work.run(build(work, program), status=33)
    assert logs(work) == {0: [("user", 1, -5), ("on", "loop"), ("user", -2, 2147483647), ("off", "loop")]}
    assert [row[3:] for row in listing(work)] == [
        ["user", "1", "first", '"is', '-5"'],
        ["user", "-2", "value", "=", "2147483647"],
    ]


@pytest.mark.parametrize("clock", ["auto", "system"])
def test_a_trace_holds_every_call_in_few_bytes(work, clock):
    work.run(build(work, LOOP), 60000, env={**SPOOL_ONLY, "PAT_RT_CLOCK": clock})
    (spool,) = work.spools()
    assert 200000 < (spool / "0.events").stat().st_size < 4 * 120000
    from_spool = listing(work, spool)
    work.run("pat_collect", spool)
    assert logs(work) == {0: steps(60000)} and listing(work) == from_spool and len(from_spool) == 120002
    assert "H5T_STD_U8LE" in work.run("h5dump", "-d", "events/delta", "exprof.prx").stdout


def test_times_are_those_that_the_program_saw(work):
    program = """
        int main(void)
        {
            for (double seconds = 1e-4; seconds < 0.5; seconds *= 5) {
                double before = now();
                start("REST");
                double inside = rest(seconds);
                end("REST");
                printf("%.9f %.9f\\n", inside, now() - before);
            }
        }
    """
    printed = work.run(build(work, program), env=TRACE).stdout.splitlines()
    times = [event[0] / 1e9 for event in read_events(work.path / "exprof.prx")[0, 0]]
    for line, entered, left in zip(printed, times[::2], times[1::2], strict=True):
        inside, outside = map(float, line.split())
        assert 0.999 * inside < left - entered < 1.001 * outside


def test_recursion_and_many_callees(work):
    program = """
        static void ping(int n);
        static void pong(int n) { start("PONG"); if (n > 0) ping(n - 1); end("PONG"); }
        static void ping(int n) { start("PING"); pong(n); end("PING"); }
        static void dive(int n) { start("DIVE"); if (n > 0) dive(n - 1); end("DIVE"); }
        int main(void)
        {
            char name[16];
            start("MAIN");
            ping(300);
            dive(20000);
            for (int i = 0; i < 300; i++)
                visit((sprintf(name, "PART%d", i), name));
            end("MAIN");
        }
    """
    work.run(build(work, program), env=TRACE)
    assert entries(assert_log_matches_profile(work)[0])["DIVE"] == 20001
    whole = listing(work)
    late = listing(work, "--from", whole[35000][0])
    assert [row[:5] for row in late] == [row[:5] for row in whole if float(row[0]) >= float(whole[35000][0])]


def test_workers_continue_their_masters_path(work):
    source = """
        program team
          !$omp parallel num_threads(3)
          call outer
          !$omp end parallel
        end program
        subroutine outer
          integer :: i
          do i = 1, 20
            !$omp parallel num_threads(2)
            call inner
            !$omp end parallel
          end do
        end subroutine
        subroutine inner
        end subroutine
    """
    program = work.build(work.write("team.f90", source), "-fopenmp")
    work.run(program, env={**TRACE, "OMP_MAX_ACTIVE_LEVELS": "2", "OMP_WAIT_POLICY": "passive"})
    found = assert_log_matches_profile(work)
    assert found[2][:2] == [("enter", "TEAM/TEAM_par_2"), ("enter", "TEAM/TEAM_par_2/OUTER")]
    assert work.calls()["INNER"] == 120


def test_threads_that_come_and_go(work):
    program = """
        static void *work(void *count)
        {
            start("LEFT_OPEN");
            for (long i = 0; i < (long)count; i++)
                visit("STEP");
            return NULL;
        }
        int main(void)
        {
            pthread_t threads[4];
            for (int round = 0; round < 5; round++) {
                for (long i = 0; i < 4; i++)
                    pthread_create(&threads[i], NULL, work, (void *)(i * (round == 2 ? 9000 : 10)));
                for (int i = 0; i < 4; i++)
                    pthread_join(threads[i], NULL);
            }
        }
    """
    work.run(build(work, program), env=TRACE)
    assert len(assert_log_matches_profile(work)) == 20


SIGNALS = """
    #include <sys/time.h>
    static volatile int ticks;
    static void on_tick(int number)
    {
        visit("HANDLER");
        ticks++;
    }
    int main(void)
    {
        start("MAIN");
        visit("STEP");
        signal(SIGALRM, on_tick);
        setitimer(ITIMER_REAL, &(struct itimerval){{0, 20}, {0, 20}}, NULL);
        for (int i = 0; ticks < 400 && i < 300000; i++)
            visit("STEP");
        signal(SIGALRM, SIG_IGN);
        end("MAIN");
    }
"""


def test_probes_in_signal_handlers(work):
    work.run(build(work, SIGNALS), env=TRACE)
    events = logs(work)[0]
    assert entries(events) == work.calls() and work.calls()["HANDLER"] > 10
    assert collections.Counter(event[0] for event in events) == dict.fromkeys(("enter", "leave"), len(events) // 2)


def test_switches_hold_for_all_threads(work):
    program = """
        static pthread_barrier_t barrier;
        static void *work(void *unused)
        {
            start("WAIT");
            pthread_barrier_wait(&barrier);
            pthread_barrier_wait(&barrier);
            visit("UNSEEN");
            end("WAIT");
            return NULL;
        }
        int main(void)
        {
            pthread_t thread;
            pthread_barrier_init(&barrier, NULL, 2);
            start("MAIN");
            pthread_create(&thread, NULL, work, NULL);
            pthread_barrier_wait(&barrier);
            eprof_off();
            eprof_add(1, 1);
            visit("UNSEEN");
            start("OPEN");
            eprof_on();
            eprof_add(1, 2);
            end("OPEN");
            eprof_off();
            pthread_barrier_wait(&barrier);
            pthread_join(thread, NULL);
        }
    """
    work.run(build(work, program), env=TRACE)
    pause = [("implied leave",), ("pause",)]
    again = [("implied enter", "MAIN"), ("implied enter", "MAIN/OPEN"), ("user", 1, 2), ("leave",)]
    assert logs(work) == {
        0: [("enter", "MAIN"), *pause, ("resume",), *again, *pause],
        1: [("enter", "WAIT"), *pause, ("resume",), ("implied enter", "WAIT"), *pause],
    }
    times = [
        [event[0] for event in log if event[1] == "pause"] for log in read_events(work.path / "exprof.prx").values()
    ]
    assert times[0] == pytest.approx(times[1], abs=2)


def test_a_trace_needs_no_execution_profiler(work):
    program = """
        int main(void)
        {
            start("MAIN");
            for (int i = 0; i < 9000; i++) {
                start("STEP");
                if (i == 3000)
                    xprof_on();
                if (i == 6000)
                    xprof_off();
                end("STEP");
            }
            end("MAIN");
        }
    """
    work.run(build(work, program), env={**TRACE, "EXPROF_SWITCHES": "e"})
    assert logs(work) == {0: steps(9000)} and work.calls()["STEP"] == 3000


def test_marks_go_on_while_regions_pause(work):
    program = """
        #include <pat_api.h>
        int main(void)
        {
            start("MAIN");
            PAT_tracing_state(PAT_STATE_OFF);
            visit("UNSEEN");
            PAT_trace_user_v("sizes", 2, (int[]){4, -9});
            PAT_trace_user("");
            PAT_tracing_state(PAT_STATE_ON);
            end("MAIN");
        }
    """
    work.run(build(work, program), env=TRACE)
    paused = [("implied leave",), ("pause",), ("mark", "sizes", 1, 4), ("mark", "sizes", 2, -9), ("resume",)]
    assert logs(work)[0] == [("enter", "MAIN"), *paused, ("implied enter", "MAIN"), ("leave",)]


def test_a_dump_starts_the_log_anew(work):
    program = """
        int main(void)
        {
            start("MAIN");
            for (int i = 0; i < 30000; i++)
                visit("EARLY");
            eprof_dmp("early.pre");
            eprof_on();
            for (int i = 0; i < 2000; i++)
                visit("LATE");
            end("MAIN");
        }
    """
    work.run(build(work, program), env=TRACE)
    assert entries(event[1:] for event in read_events(work.path / "early.pre")[0, 0]) == {"MAIN": 1, "EARLY": 30000}
    assert entries(logs(work)[0]) == {"LATE": 2000} and ("implied enter", "MAIN") in logs(work)[0]


def test_all_that_was_logged_survives_a_kill(work):
    with work.started(build(work, LOOP), "30000", "wait", env=TRACE):
        assert len(listing(work)) == 60002
    work.run("pat_collect", *work.spools())
    assert logs(work) == {0: [*steps(30000)[:-1], ("implied leave",)]}


def test_a_kill_at_any_moment(work):
    program = build(work, 'int main(void) { puts("ready"); fflush(stdout); for (;;) visit("STEP"); }')
    for delay in 0.001, 0.004, 0.009:
        with work.started(program, env=TRACE) as process:
            time.sleep(delay)
            process.send_signal(signal.SIGSTOP)
        work.run("pat_collect", *work.spools())
        with h5py.File(work.path / "exprof.prx") as file:
            logged = int((file["events/code"][:] == 1).sum()) if "events" in file else 0
            assert 0 <= int(file["profile/calls"][:].sum()) - logged <= 1


def test_where_the_spool_is_not_mapped(work):
    work.run(build(work, NETWORK + LOOP), 30000, env=TRACE)
    assert logs(work) == {0: steps(30000)}


@pytest.mark.parametrize(
    "setting, kept, remedy",
    [
        ({"EXPROF_OPTS": " ELOGS : 100 ; elabs:3;"}, range(100, 101), "elogs"),
        ({"PAT_RT_FUNCTION_MAX": "51", "EXPROF_OPTS": "elogs:100"}, range(51, 52), "PAT_RT_FUNCTION_MAX"),
        ({"PAT_RT_TRACE_LIMIT": "30k"}, range(9000, 10241), "PAT_RT_TRACE_LIMIT"),
        ({"PAT_RT_TRACE_LIMIT": "0"}, range(0, 1), "PAT_RT_TRACE_LIMIT"),
    ],
)
def test_limits_drop_events_and_count_them(work, setting, kept, remedy):
    done = work.run(build(work, LOOP), 20000, env={**TRACE, **setting})
    assert done.stderr.count("\n") == 1 and remedy in done.stderr and work.calls()["STEP"] == 20000
    real = [event for event in logs(work).get(0, []) if event[0] in ("enter", "leave")]
    assert len(real) in kept and real == steps(20000)[: len(real)] and len(real) + dropped(work) == 40002
    assert f"lacks {dropped(work)} events" in work.run("etool", "-p").stderr.replace(",", "")


def test_a_limit_on_file_size_only_stops_the_log(work):
    def limit():
        resource.setrlimit(resource.RLIMIT_FSIZE, (500000, 500000))

    done = work.run(build(work, LOOP), 150000, env=TRACE, preexec_fn=limit)
    assert done.stdout == "done\n" and done.stderr.count("\n") == 1 and "cannot grow" in done.stderr
    events = logs(work)[0]
    assert events[-1] == ("pause",) and sum(e[0] in ("enter", "leave") for e in events) + dropped(work) == 300002


def test_half_of_the_disk_stays_free(work):
    nearly_full = """
        #include <sys/vfs.h>
        int fstatfs(int fd, struct statfs *status)
        {
            *status = (struct statfs){.f_bsize = 1, .f_blocks = 9999, .f_bavail = 9999};
            return 0;
        }
    """
    assert "half of the free space" in work.run(build(work, nearly_full + LOOP), 60000, env=TRACE).stderr
    assert 0 < dropped(work) < 120000


@pytest.mark.parametrize(
    "name, value", [("EXPROF_OPTS", "elogs=5"), ("PAT_RT_TRACE_LIMIT", "1.5G"), ("PAT_RT_FUNCTION_MAX", "-1")]
)
def test_a_bad_limit_costs_one_warning(work, name, value):
    done = work.run(build(work, LOOP), 10, env={**TRACE, name: value})
    assert done.stderr.count("\n") == 1 and f"{name}={value}" in done.stderr and logs(work) == {0: steps(10)}


def test_labels_past_their_limit_are_dropped(work):
    program = 'int main(void) { for (int i = 0; i < 9; i++) { eprof_label(i % 3, "named", ""); eprof_add(i % 3, i); } }'
    assert work.run(build(work, program), env={"EXPROF_OPTS": "elabs:2"}).stderr.count("elabs") == 1
    assert [row[5] for row in listing(work)] == ["named", "named", "value"] * 3


def test_a_damaged_events_file_costs_only_the_later_events(work):
    work.run(build(work, LOOP), 30000, env=SPOOL_ONLY)
    (spool,) = work.spools()
    file = spool / "0.events"
    whole = file.read_bytes()
    changed = [whole[:at] + bytes([whole[at] ^ 4]) + whole[at + 1 :] for at in (0, 5, 9, 17, 500, len(whole) - 1)]
    for damaged in [b"", *changed, whole[:-1]]:
        file.write_bytes(damaged)
        assert "0.events is damaged" in work.run("etool", "-pe", spool).stderr
    copy = shutil.copytree(spool, work.path / "kept")
    assert "0.events is damaged" in work.run("pat_collect", spool).stderr
    assert work.calls()["STEP"] == 30000 and "cut short" in work.run("xtool", "-p").stdout
    listed = work.run("etool", "-pe")
    assert 100 < listed.stdout.count("enter") < 30000 and " pause " in listed.stdout.splitlines()[-1]
    assert "cut short" in listed.stderr
    (work.path / "exprof.prx").unlink()
    copy.rename(spool)
    file.unlink()
    work.run("pat_collect", spool)
    assert work.calls()["STEP"] == 30000 and "file is missing" in work.run("etool", "-p").stdout


EXCHANGE = """
    int main(int argc, char **argv)
    {
        int rank, data[5] = {0};
        start("MAIN");
        for (int i = 0; i < 5000; i++)
            visit("EARLY");
        MPI_Init(&argc, &argv);
        MPI_Comm_rank(MPI_COMM_WORLD, &rank);
        if (rank == 0)
            MPI_Send(data, 5, MPI_INT, 1, 7, MPI_COMM_WORLD);
        else
            MPI_Recv(data, 5, MPI_INT, MPI_ANY_SOURCE, MPI_ANY_TAG, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
        for (int i = 0; i < 3000; i++)
            visit("EARLY");
        MPI_Finalize();
        end("MAIN");
    }
"""


def test_a_jobs_events_are_listed_together(work, mpi):
    mpi.run(work, 2, mpi.build_c(work, EXCHANGE), env={"EXPROF_SWITCHES": "xce"})
    assert [" ".join(row[1:]) for row in listing(work) if row[3] in ("send", "receive")] == [
        "0 0 send to node 1, tag 7, 20 bytes, in MPI_COMM_WORLD",
        "1 0 receive from node 0, tag 7, 20 bytes, in MPI_COMM_WORLD",
    ]
    for log in read_events(work.path / "exprof.prx").values():
        assert entries(event[1:] for event in log)["EARLY"] == 8000


def test_a_rank_starts_its_trace_when_it_gets_rank_0s_settings(work, mpi):
    program = mpi.build_c(work, EXCHANGE)
    mpi.run(work, 1, "env", "EXPROF_SWITCHES=xce", program, ":", "-n", 1, program)
    log = [event[1:] for event in read_events(work.path / "exprof.prx")[1, 0]]
    assert log[:2] == [("resume",), ("implied enter", "MAIN")] and entries(log)["EARLY"] == 3000
    assert log[-1] == ("leave",) and ("implied leave",) not in log
