"""However the program ends, it ends as it would have, and what it did is kept."""

import signal
import time

import pytest

FAILING = """
    program failing
      character(20) :: how
      call get_environment_variable('HOW', how)
      call outer(how)
    end
    subroutine outer(how)
      character(*) :: how
      call inner('')
      call inner(how)
    end
    subroutine inner(how)
      character(*) :: how
      integer, pointer, volatile :: nowhere => null()
      integer, volatile :: zero = 0, few(2)
      integer, allocatable :: twice(:)
      print *, 'inner ', how
      select case (how)
      case ('stop'); stop
      case ('stop 2'); stop 2
      case ('error stop'); error stop 'failed'
      case ('error stop 2'); error stop 2
      case ('exit'); call exit(2)
      case ('bounds'); few(zero) = 1
      case ('open'); open (10, file='missing', status='old')
      case ('read'); read (how, *) zero
      case ('allocate'); allocate (twice(1)); allocate (twice(1))
      case ('segv'); nowhere = 1
      case ('fpe'); print *, 1.0/zero
      case ('abort'); call abort
      case ('overflow'); call endless(1)
      end select
    end
    recursive subroutine endless(n)
      integer, volatile :: ballast(1000)
      ballast(1) = n
      if (n > 0) call endless(n + 1)
      ballast(2) = n
    end
    """
ORDERLY = ["stop", "stop 2", "error stop", "error stop 2", "exit"]
FAULTS = ["bounds", "open", "read", "allocate", "segv", "fpe", "abort", "overflow"]


def own_lines(stderr):
    """Without PAT's lines, and without gfortran's backtrace, whose addresses change from run to run."""
    return [line for line in stderr.splitlines() if not line.startswith(("PAT: ", "#", "\t"))]


@pytest.mark.parametrize("flags", [[], ["-fno-backtrace"]])
def test_every_way_to_end(work, flags):
    flags = [*flags, "-fcheck=bounds", "-ffpe-trap=zero"]
    work.run("gfortran", "-O2", *flags, work.write("failing.f90", FAILING), "-o", "plain")
    program = work.build(work.path / "failing.f90", *flags)
    for how in ORDERLY + FAULTS:
        plain = work.run("prlimit", "--stack=8000000", "--core=0", "./plain", status=None, env={"HOW": how})
        done = work.run("prlimit", "--stack=8000000", "--core=0", program, status=plain.returncode, env={"HOW": how})
        assert (done.stdout, own_lines(done.stderr)) == (plain.stdout, own_lines(plain.stderr)), how
        regions = [line.split()[1] for line in done.stderr.splitlines() if line.startswith("PAT: ") and " at " in line]
        assert regions[-3:] == (["INNER", "OUTER", "FAILING"] if how in FAULTS else []), how
        assert work.calls("calltree", "exprof.prx")["FAILING/OUTER/INNER"] == 2, how
        assert ("incomplete" in work.run("xtool", "-p").stderr) == (how in FAULTS), how
    assert work.spools() == []


WAITING = """
    int main(void) {
        start("MAIN");
        for (int i = 0; i < 1234567; i++) visit("TINY");
        start("STUCK");
        meet_test();
        end("STUCK");
        visit("LATER");
    }
    """
SO_FAR = {"MAIN": 1, "MAIN/TINY": 1234567, "MAIN/STUCK": 1}


def test_after_sigkill_every_call_is_counted_and_the_open_regions_show(work):
    with work.started(work.build_c(WAITING)):
        time.sleep(0.6)
    assert work.calls("calltree") == SO_FAR
    assert work.figures("function", "incl_time")["STUCK"] > 0.3
    report = work.run("xtool", "-p")
    assert "incomplete" in report.stderr and "killed" in report.stderr
    assert "MAIN/STUCK" in report.stdout
    work.run("pat_collect", *work.spools())
    assert work.spools() == []
    assert work.calls("calltree", "exprof.prx") == SO_FAR
    assert "MAIN/STUCK" in work.run("xtool", "-p").stdout


def test_sigkill_in_the_middle_of_hot_calls_loses_none(work):
    program = work.build_c(
        """
        #include <sys/mman.h>
        int main(void) {
            volatile long *made = mmap(NULL, 8, PROT_WRITE, MAP_SHARED, open("made", O_RDWR), 0);
            start("MAIN");
            meet_test();
            for (;;) { start("HOT"); ++*made; visit("INNER"); end("HOT"); }
        }
        """
    )
    for attempt in range(8):
        made = work.write("made", bytes(8))
        with work.started(program, env={"PAT_RT_EXACT": str(attempt % 2)}) as process:
            print(file=process.stdin, flush=True)
            while made.read_bytes() == bytes(8):
                time.sleep(0.003 * attempt)
        calls, count = work.calls(), int.from_bytes(made.read_bytes(), "little")
        assert count <= calls["HOT"] <= count + 1 and count - 1 <= calls.get("INNER", 0) <= count


def test_a_running_job_can_be_read(work):
    with work.started(work.build_c(WAITING)) as process:
        assert work.calls("calltree") == SO_FAR
        assert "running" in work.run("pat_report").stderr
        assert process.communicate("\n") == ("", "")
    assert work.calls("calltree") == {**SO_FAR, "MAIN/LATER": 1}


def test_a_job_that_keeps_making_paths_can_be_read(work):
    program = work.build_c(
        """
        static void *grow(void *unused) {
            for (int i = 0;; i++) {
                char name[16];
                sprintf(name, "R%d", i % 5000);
                start(name); visit("LEAF"); end(name);
                usleep(20);
            }
        }
        int main(void) {
            pthread_t thread;
            for (int i = 0; i < 2; i++) pthread_create(&thread, NULL, grow, NULL);
            meet_test();
        }
        """
    )
    with work.started(program):
        counts = [work.calls().get("LEAF", 0) for _ in range(10)]
    assert counts == sorted(counts) and counts[-1] > counts[0]


@pytest.mark.parametrize("number", [signal.SIGTERM, signal.SIGXCPU])
def test_a_batch_systems_signal_leaves_a_result(work, number):
    with work.started("prlimit", "--core=0", work.build_c(WAITING)) as process:
        process.send_signal(number)
        assert process.wait() == -number
        assert "STUCK at test.c:1" in process.stderr.read()
    assert work.calls("calltree", "exprof.prx") == SO_FAR


def test_the_programs_own_signal_handling_is_left_alone(work):
    program = work.build_c(
        """
        static void (*before)(int);
        static void chain(int number) { puts("chained"); if (before != SIG_DFL) before(number); }
        static void note(int number) { printf("signal %d\\n", number == SIGCHLD); }
        int main(void) {
            signal(SIGUSR1, note); signal(SIGCHLD, note); signal(SIGHUP, SIG_IGN);
            start("MAIN");
            before = signal(SIGTERM, chain);
            raise(SIGUSR1); raise(SIGHUP); raise(SIGTERM);
            visit("AFTER");
            return usleep(50000);
        }
        """
    )
    done = work.run(program)
    assert (done.stdout, done.stderr) == ("signal 0\nchained\n", "")
    assert work.calls() == {"MAIN": 1, "AFTER": 1}


def test_children_do_not_touch_the_parents_run(work):
    program = work.build_c(
        """
        int main(int count, char **words) {
            if (count > 1) return visit("SECOND_RUN"), 0;
            start("MAIN");
            visit("WORK");
            if (fork() == 0) { visit("WORK"); end("MAIN"); visit("CHILD"); exit(0); }
            int status;
            wait(&status);
            return status | system("./measured again") | (wait(NULL) != -1);
        }
        """
    )
    assert work.run(program).stderr == ""
    assert work.calls("function", "exprof.prx") == {"MAIN": 1, "WORK": 1}
    assert work.calls("function", "exprof.1.prx") == {"SECOND_RUN": 1}


def test_a_program_whose_main_thread_leaves_first_still_ends(work):
    program = work.build_c(
        """
        static void *late(void *unused) { rest(0.05); visit("LATE"); return unused; }
        int main(void) { pthread_t thread; start("MAIN"); pthread_create(&thread, NULL, late, NULL); pthread_exit(0); }
        """
    )
    work.run(program, timeout=30)
    assert work.calls() == {"MAIN": 1, "LATE": 1}


def test_calls_from_exit_handlers_are_counted(work):
    program = work.build_c(
        """
        __attribute__((destructor)) static void last(void) { visit("DESTRUCTOR"); }
        static void handler(void) { visit("HANDLER"); }
        int main(void) { atexit(handler); visit("MAIN"); }
        """
    )
    work.run(program)
    assert work.calls() == {"MAIN": 1, "HANDLER": 1, "DESTRUCTOR": 1}


AFTERLIFE = """
    static void act(int unused) { close(creat("too late", 0666)); _exit(9); }
    /* It acts when the collector, a slow one here, has started: long after a plain program would be gone. */
    static void *bystander(void *unused) { while (access("collecting", F_OK) != 0) usleep(1000); act(0); }
    int main(int count, char **words) {
        pthread_t thread;
        start("MAIN");
        signal(SIGUSR1, act);
        pthread_create(&thread, NULL, bystander, NULL);
        return count > 1 ? raise(SIGTERM) : 3;
    }
    """


@pytest.mark.parametrize("words, status", [([], 3), (["by signal"], -signal.SIGTERM)])
def test_nothing_of_the_program_runs_while_its_result_is_written(work, words, status):
    program = work.build_c(AFTERLIFE)
    env = work.with_collector("touch collecting; kill -USR1 $PPID; sleep 1.5")
    work.run(program, *words, status=status, env=env)
    assert (work.path / "collecting").exists() and not (work.path / "too late").exists()


def test_the_program_finds_the_handlers_that_it_would_have_found(work):
    work.write(
        "handlers.f90",
        """
        external handler
        integer before
        call signal(15, handler, before)
        print *, before
        call signal(15, before)
        flush (6)
        call kill(getpid(), 15)
        end
        subroutine handler
        end
        """,
    )
    assert work.measure("handlers.f90").returncode == -signal.SIGTERM
