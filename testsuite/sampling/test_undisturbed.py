"""A sampled program must behave as the plain one does."""

import re
import shutil
import signal
import subprocess

import h5py
import pytest
from support.processor import needs
from support.sampled import BURN, tally
from support.triggers import perf, sampler  # noqa: F401

# flake8: noqa: F811

HEAD = (
    BURN
    + """
    #include <dirent.h>
    #include <dlfcn.h>
    #include <poll.h>
    #include <sys/epoll.h>
    #include <sys/time.h>
    #define CHECK(condition) ((condition) ? (void)0 : (printf("line %d: errno %d", __LINE__, errno), exit(1)))
    static volatile sig_atomic_t heard;
    static inline void hear(int number) { (void)number; heard++; }
"""
)


def run(work, text, env, *flags):
    """The checks in TEXT must hold with and without PAT."""
    program = work.build_c(HEAD + text, *flags)
    work.run(program, env={"PAT_RT_DISABLE": "1"})
    return work.run(program, env=env)


@pytest.mark.parametrize("blocks", [0, 1])
def test_no_system_call_is_interrupted(work, sampler, blocks):
    text = """
        int main(void) {
            int ends[2], queue = epoll_create1(0);
            sigset_t all, none;
            sigfillset(&all); sigemptyset(&none);
            if (BLOCKS) sigprocmask(SIG_BLOCK, &all, NULL);
            struct timespec moment = {0, 1000};
            CHECK(pipe(ends) == 0);
            start("MAIN");
            for (int i = 0; processor_time() < 0.15; i++) {
                for (volatile int j = 0; j < 20000; j++) continue;
                CHECK(nanosleep(&moment, NULL) == 0);
                CHECK(poll(NULL, 0, i % 256 == 0) == 0 && ppoll(NULL, 0, &moment, &none) == 0);
                CHECK(select(0, NULL, NULL, NULL, &(struct timeval){0, 1}) == 0);
                CHECK(epoll_wait(queue, &(struct epoll_event){0}, 1, i % 256 == 0) == 0);
                CHECK(sigtimedwait(&all, NULL, &moment) < 0 && errno == EAGAIN);
                CHECK(write(ends[1], "x", 1) == 1 && read(ends[0], &(char){0}, 1) == 1);
            }
        }
        """
    assert run(work, text, sampler, f"-DBLOCKS={blocks}").stderr == ""
    assert tally(work, "path")["MAIN"] > 10


def test_the_program_reads_back_its_own_mask_and_action(work, sampler):
    text = """
        static int is_blocked(void) { sigset_t now; sigprocmask(0, NULL, &now); return sigismember(&now, SIGURG); }
        int main(void) {
            sigset_t all, before;
            sigfillset(&all);
            CHECK(signal(SIGURG, SIG_IGN) == SIG_DFL && signal(SIGURG, SIG_DFL) == SIG_IGN && !is_blocked());
            pthread_sigmask(SIG_SETMASK, &all, &before);
            start("BLOCKED"); burn(0.12); end("BLOCKED");
            sigpending(&all);
            CHECK(is_blocked() && sigisemptyset(&all));
            pthread_sigmask(SIG_SETMASK, &before, NULL);
            CHECK(!is_blocked());
        }
        """
    assert run(work, text, sampler).stderr == ""
    assert tally(work, "path")["BLOCKED"] > 5


@pytest.mark.parametrize(
    "use",
    [
        "signal(SIGURG, hear); burn(0.05); raise(SIGURG); CHECK(heard == 1);",
        "__sysv_signal(SIGURG, hear); burn(0.05); CHECK(heard == 0);",
        "sigaction(SIGURG, &(struct sigaction){.sa_handler = hear}, 0); burn(0.05); raise(SIGURG); CHECK(heard == 1);",
        """sigset_t one; sigemptyset(&one); sigaddset(&one, SIGURG); sigprocmask(SIG_BLOCK, &one, 0);
           kill(getpid(), SIGURG); burn(0.05);
           CHECK(sigtimedwait(&one, 0, &(struct timespec){9}) == SIGURG && sigtimedwait(&one, 0, &(struct timespec){0}) < 0);""",
    ],
    ids=["signal", "strict-signal", "sigaction", "sigwait"],
)
def test_a_program_that_needs_the_signal_gets_it_back(work, sampler, use):
    done = run(work, f'int main(void) {{ start("MAIN"); burn(0.06); {use} }}', sampler)
    assert done.stderr.count("\n") == 1 and "SIGURG" in done.stderr
    assert work.calls() == {"MAIN": 1}


def test_its_own_profiling_timer_and_signal_stack_work_as_before(work, sampler):
    text = """
        static char stack[1 << 16];
        static volatile int elsewhere;
        static void on_tick(int number, siginfo_t *signal, void *context) {
            char here;
            heard++;
            elsewhere += &here < stack || &here >= stack + sizeof stack;
        }
        int main(void) {
            sigaltstack(&(stack_t){.ss_sp = stack, .ss_size = sizeof stack}, NULL);
            sigaction(SIGPROF, &(struct sigaction){.sa_sigaction = on_tick, .sa_flags = SA_SIGINFO | SA_ONSTACK}, 0);
            setitimer(ITIMER_PROF, &(struct itimerval){{0, 10000}, {0, 10000}}, NULL);
            /* On a crowded machine the kernel's ticks can miss a process for a while. */
            int rounds = 0;
            start("MAIN"); do burn(0.2); while (++rounds < 20 && heard < 8); end("MAIN");
            setitimer(ITIMER_PROF, &(struct itimerval){0}, NULL);
            CHECK(heard >= 8);
            CHECK(heard <= 30 * rounds);
            CHECK(elsewhere == 0);
        }
        """
    assert run(work, text, sampler).stderr == ""
    assert tally(work, "path")["MAIN"] > 10


@pytest.mark.parametrize("size", [2048, 8192])
def test_a_small_signal_stack_is_not_overrun(work, size):
    text = """
        #include <sys/mman.h>
        int main(void) {
            char *pages = mmap(NULL, 1 << 17, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0), *stack = pages + (1 << 16);
            CHECK(mprotect(stack, 1 << 16, PROT_READ | PROT_WRITE) == 0);
            start("MAIN");
            sigaltstack(&(stack_t){.ss_sp = stack, .ss_size = SIZE}, NULL);
            burn(0.08);
            raise(SIGTERM);
        }
        """
    work.run(work.build_c(HEAD + text, f"-DSIZE={size}"), status=-signal.SIGTERM)
    assert tally(work, "path")["MAIN"] > 3


@pytest.mark.parametrize("stack_first", [0, 1])
def test_no_sample_lands_on_a_handler_that_fills_its_stack(work, stack_first):
    text = """
        #include <sys/mman.h>
        static void fill(int number) { volatile char room[4000]; room[0] = 1; burn(0.08); heard += room[0]; }
        int main(void) {
            char *pages = mmap(NULL, 1 << 17, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
            stack_t stack = {.ss_sp = pages + (1 << 16), .ss_size = 8192};
            struct sigaction action = {.sa_handler = fill, .sa_flags = SA_ONSTACK};
            CHECK(mprotect(stack.ss_sp, 1 << 16, PROT_READ | PROT_WRITE) == 0);
            burn(0.001);
            if (STACK_FIRST) sigaltstack(&stack, NULL);
            sigaction(SIGUSR1, &action, NULL);
            if (!STACK_FIRST) sigaltstack(&stack, NULL);
            raise(SIGUSR1);
            CHECK(heard == 1 && sigaction(SIGUSR1, NULL, &action) == 0 && !sigismember(&action.sa_mask, SIGURG));
        }
        """
    assert run(work, text, {}, f"-DSTACK_FIRST={stack_first}").stderr == ""


def tile_flags(tiles):
    """Flags for a program that calls USE_TILES() to get the largest signal frames."""
    if not tiles:
        return ["-DUSE_TILES()="]
    needs("amx_tile")
    return ["-mamx-tile", "-include", "tiles.h", "-DUSE_TILES=use_tiles"]


@pytest.mark.parametrize("tiles", [False, True])
@pytest.mark.parametrize("spare", [2 << 10, 4 << 10, 16 << 10])
def test_a_call_stack_is_not_walked_past_the_end_of_a_signal_stack(work, tiles, spare):
    text = """
        #include <sys/auxv.h>
        static char memory[1 << 17];
        int main(void) {
            size_t frame = getauxval(AT_MINSIGSTKSZ), size = (frame > 4096 ? frame : 4096) + SPARE;
            start("MAIN");
            USE_TILES();
            CHECK(sigaltstack(&(stack_t){.ss_sp = memory + (1 << 16), .ss_size = size}, NULL) == 0);
            burn(0.05);
            for (int i = 0; i < 1 << 16; i++) CHECK(memory[i] == 0);
        }
        """
    run(work, text, {"PAT_RT_EXPERIMENT": "samp_cs_time"}, f"-DSPARE={spare}", *tile_flags(tiles))
    assert tally(work, "path")["MAIN"] > 0


@pytest.mark.parametrize("tiles", [False, True])
def test_a_thread_without_probes_is_sampled_on_a_nearly_full_stack(work, sampler, tiles):
    text = """
        #include <alloca.h>
        static void *fill(void *answer) {
            pthread_attr_t own;
            char *lowest;
            size_t size;
            CHECK(pthread_getattr_np(pthread_self(), &own) == 0);
            pthread_attr_getstack(&own, (void **)&lowest, &size);
            USE_TILES();
            volatile char *room = alloca((char *)&size - lowest - 1024);
            burn(0.2);
            room[0] = 1;
            return answer;
        }
        int main(void) {
            pthread_attr_t small;
            pthread_t thread;
            void *answer;
            start("MAIN");
            pthread_attr_init(&small);
            CHECK(pthread_attr_setstacksize(&small, 128 << 10) == 0);
            CHECK(pthread_create(&thread, &small, fill, &small) == 0);
            CHECK(pthread_join(thread, &answer) == 0 && answer == &small);
        }
        """
    assert run(work, text, sampler, "-pthread", "-Wl,-z,now", *tile_flags(tiles)).stderr == ""
    assert tally(work, "path")[""] > 0


def test_threads_with_small_stacks_leave_no_memory_behind(work):
    text = """
        static void *leave(void *way) { if (way) pthread_exit(NULL); return NULL; }
        static long pages(void) { long count = 0; fscanf(fopen("/proc/self/statm", "r"), "%ld", &count); return count; }
        int main(void) {
            pthread_attr_t small;
            pthread_t thread;
            long before = 0;
            start("MAIN");
            pthread_attr_init(&small);
            CHECK(pthread_attr_setstacksize(&small, 128 << 10) == 0);
            for (long i = 0; i < 2000; i++) {
                CHECK(pthread_create(&thread, &small, leave, (void *)(i % 2)) == 0 && pthread_join(thread, NULL) == 0);
                if (i == 9) before = pages();
            }
            CHECK((pages() - before) * getpagesize() < 200 << 20);
        }
        """
    assert run(work, text, {}, "-pthread").stderr == ""


def test_writing_a_trace_leaves_the_mask_alone(work):
    text = """
        static void log_much(int number) { for (int i = 0; i < 5000; i++) visit("STEP"); }
        int main(void) {
            struct sigaction action = {.sa_handler = log_much};
            sigfillset(&action.sa_mask);
            sigaction(SIGUSR1, &action, NULL);
            start("MAIN");
            raise(SIGUSR1);
            raise(SIGURG);
            sigprocmask(0, NULL, &action.sa_mask);
            CHECK(!sigismember(&action.sa_mask, SIGURG));
        }
        """
    assert run(work, text, {"EXPROF_SWITCHES": "xe"}).stderr == ""


def test_its_own_hdf5_works_as_before(work):
    flags = subprocess.run(["pkg-config", "--cflags", "--libs", "hdf5"], capture_output=True, text=True)
    if flags.returncode != 0:
        pytest.skip("needs HDF5 in pkg-config")
    text = """
        #include <hdf5.h>
        int main(void) {
            start("MAIN");
            for (int round = 0; round < 2; round++) {
                hid_t file = H5Fcreate("own.h5", H5F_ACC_TRUNC, H5P_DEFAULT, H5P_DEFAULT);
                CHECK(H5Gclose(H5Gcreate2(file, "grid", H5P_DEFAULT, H5P_DEFAULT, H5P_DEFAULT)) >= 0);
                CHECK(H5Fget_obj_count(H5F_OBJ_ALL, H5F_OBJ_ALL) == 1);
                CHECK(round == 1 || H5close() >= 0); /* the second file is left to HDF5's exit handler */
                visit("ROUND");
            }
            end("MAIN");
        }
        """
    assert run(work, text, {"EXPROF_SWITCHES": "xe"}, "-Wl,--no-as-needed", *flags.stdout.split()).stderr == ""
    assert work.calls() == {"MAIN": 1, "ROUND": 2}
    with h5py.File(work.path / "own.h5") as own:
        assert list(own) == ["grid"]


@pytest.mark.skipif(not shutil.which("localedef"), reason="needs localedef")
def test_its_decimal_commas_stay_its_own(work):
    numbers = work.write("comma.def", 'LC_NUMERIC\ndecimal_point ","\nthousands_sep "."\ngrouping 3\nEND LC_NUMERIC\n')
    subprocess.run(["localedef", "-c", "-i", numbers, work.path / "comma"], cwd=work.path, capture_output=True)
    if not (work.path / "comma" / "LC_NUMERIC").exists():
        pytest.skip("needs the package locales")
    text = """
        #include <locale.h>
        int main(void) { setlocale(LC_NUMERIC, ""); start("MAIN"); burn(0.03); end("MAIN"); printf("%.1f", 1.5); }
        """
    commas = {"LOCPATH": str(work.path), "LC_ALL": "", "LC_NUMERIC": "comma"}
    done = work.run(work.build_c(HEAD + text), env={**commas, "PAT_RT_SUMMARY": "1"})
    assert done.stdout == "1,5" and re.search(r"\d\.\d", done.stderr) and not re.search(r"\d,\d", done.stderr)
    rows = work.run("pat_report", "-f", "csv", "-b", "group", "-d", "time", env=commas).stdout.splitlines()
    assert float(dict(row.split(",") for row in rows)["user"]) >= 0.02


@pytest.mark.skipif(not shutil.which("gprof"), reason="needs gprof")
def test_gprof_still_gets_its_samples(work):
    """Clock -8 is the one that gprof's timer follows. It counts ticks, so on a busy machine it may lag far behind."""
    text = """
        __attribute__((noinline)) static void burn(void) {
            for (struct timespec used; clock_gettime(-8, &used) == 0 && used.tv_sec == 0 && used.tv_nsec < 3e8;)
                for (volatile int i = 0; i < 30000; i++) continue;
        }
        int main(void) { burn(); }
        """
    program = work.build_c(text, "-pg")
    work.run(program, env={"PAT_RT_SAMPLER": "timer", "PAT_RT_RATE": "4000"})
    (row,) = [line.split() for line in work.run("gprof", "-bp", program).stdout.splitlines() if line.endswith(" burn")]
    assert float(row[2]) > 0.15


def test_descriptors_fork_and_exec(work, sampler):
    text = """
        static int descriptors(void) {
            int count = 0;
            DIR *folder = opendir("/proc/self/fd");
            while (readdir(folder)) count++;
            closedir(folder);
            return count;
        }
        int main(int count, char **words) {
            start("MAIN");
            int before = descriptors(), status;
            while (processor_time() < 0.1) { close(0); burn(1e-4); CHECK(open("/dev/null", O_RDONLY) == 0); }
            CHECK(descriptors() == before);
            if (fork() == 0) { struct sigaction its; burn(0.02); sigaction(SIGURG, 0, &its); _exit(its.sa_handler != SIG_DFL); }
            CHECK(wait(&status) > 0 && status == 0);
            sigset_t all;
            sigfillset(&all);
            sigprocmask(SIG_BLOCK, &all, NULL);
            burn(0.02);
            execlp("sh", "sh", "-c", "i=0; while [ $i -lt 9000 ]; do i=$((i+1)); done; echo alive", NULL);
        }
        """
    assert run(work, text, sampler).stdout == "alive\n"


def test_closing_its_output_ends_the_pipe(work):
    with work.started(
        work.build_c(HEAD + 'int main(void) { burn(0.05); puts("a"); fclose(stdout); pause(); }')
    ) as child:
        assert child.stdout.read() == ""


def test_samples_within_dlopen_malloc_and_the_runtime(work, sampler):
    work.run("gcc", "-shared", "-fPIC", work.write("part.c", "int part;"), "-o", "part.so")
    text = """
        static void *load(void *unused) {
            int i = 0;
            REPEAT_FOR(0.12) {
                char name[16];
                sprintf(name, "R%d", i++ % 500);
                start(name);
                void *library = dlopen("./part.so", RTLD_NOW);
                CHECK(library && dlclose(library) == 0);
                free(malloc(100000));
                end(name);
            }
            return unused;
        }
        int main(void) { pthread_t other; pthread_create(&other, 0, load, 0); load(0); pthread_join(other, 0); }
        """
    assert run(work, text, {**sampler, "PAT_RT_RATE": "100"}).stderr == ""
    assert any("ld-linux" in name for name in tally(work, "object"))


@pytest.mark.skipif(not shutil.which("gdb"), reason="needs gdb")
def test_a_debugger_does_not_stop_for_samples(work):
    program = work.build_c(BURN + 'int main(void) { burn(0.05); puts("done"); }')
    shown = work.run("gdb", "-nx", "-batch", "-iex", "set debuginfod enabled off", "-ex", "run", program).stdout
    assert "done" in shown and "exited normally" in shown and "SIGURG" not in shown
