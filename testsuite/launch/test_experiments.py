"""PAT_RT_EXPERIMENT and the trace groups."""

import re

import pytest
from support import mpi as mpis
from support.unmodified import known, plain_c, plain_fortran

TWO_CALLERS = """
    KEPT void leaf(double seconds) { BURN(seconds); }
    KEPT void left(void) { leaf(0.2); }
    KEPT void right(void) { leaf(0.1); }
    """
BLOCKS = """
    KEPT void *brief(void) { return malloc(5000000); }
    KEPT void *leaky(void) { return calloc(10, 100); }
    KEPT void *late(void) { return realloc(malloc(10), 70000); }
    KEPT void outer(void) { for (int i = 0; i < 3; i++) leaky(); }
    int main(void) { outer(); free(brief()); late(); return 0; }"""
ALLOCATING = """
    program top
      call fill(1000)
      call fill(3000)
    end
    subroutine fill(n)
      real(8), allocatable, volatile :: a(:)
      allocate(a(n))
      a(n) = 1
    end"""


def experiment(name, rate=1000):
    return {"PAT_RT_EXPERIMENT": name, "PAT_RT_RATE": str(rate)}


@pytest.mark.parametrize("name", ["profil", "mprofil", "samp_pc_time", "SAMP_PC", "samp_pc_ovfl", "samp_ru_ovfl"])
def test_every_experiment_samples(work, name):
    done = work.run("pat_run", plain_c(work, "int main(void) { BURN(0.1); }"), env=experiment(name))
    assert done.stderr.count("warning") <= name.endswith("_ovfl")
    assert known(work, "function", "samples")["main"] > 0


def test_stacks_become_call_paths(work):
    program = plain_c(work, TWO_CALLERS + "int main(void) { left(); right(); }", "-fomit-frame-pointer")
    assert work.run("pat_run", program, env=experiment("samp_cs_time")).stderr == ""
    samples, times = known(work, "calltree", "samples"), known(work, "function", "incl_time")
    assert samples["main/left/leaf"] > samples["main/right/leaf"] > 0.15 * sum(samples.values())
    assert times["main"] > times["left"] > times["right"]
    assert "main;left;leaf " in work.run("pat_report", "-f", "folded").stdout


CALLING = """
    subroutine talk(n)
      do i = 1, n
        write (7, *) i, inner(), i
      end do
    end
    function inner()
      write (8, *) 1
      inner = 1
    end
    subroutine left
      call talk(300)
    end
    subroutine right
      call talk(20)
    end
    program sim
      do i = 1, 2
        call left
        call right
      end do
    end"""
UNFOLDED = "-fno-inline", "-fno-optimize-sibling-calls", "-fno-ipa-cp"


@pytest.mark.parametrize("flags, top, options", [((), "MAIN", ()), (("-g",), "SIM", ("-T", "inner"))])
def test_io_stands_under_its_callers(work, flags, top, options):
    work.run("pat_run", *options, plain_fortran(work, CALLING, *UNFOLDED, *flags), env=experiment("samp_cs_time"))
    expected = {f"{top}/LEFT/TALK/WRITE": 600, f"{top}/RIGHT/TALK/WRITE": 40}
    if options:
        expected.update({"INNER": 640, "INNER/WRITE": 640})
    else:
        expected.update({path.replace("WRITE", "INNER/WRITE"): calls for path, calls in expected.items()})
    assert known(work, "calltree", "calls") == expected
    assert known(work, "calltree", "io")[f"{top}/RIGHT/TALK/WRITE"] == 40 * 37


def test_mpi_stands_under_its_callers(work):
    text = """
        subroutine meet
          use mpi
          call mpi_barrier(mpi_comm_world, i)
        end
        call mpi_init(i)
        call meet
        call meet
        call mpi_finalize(i)
        end"""
    mpi = mpis.configured()
    work.run(
        *mpi.fc, work.write("a.f90", text), "-O2", "-fno-inline-small-functions", "-fno-inline-functions", "-o", "a"
    )
    mpi.run(work, 2, "env", "PAT_RT_EXPERIMENT=samp_cs_time", "EXPROF_SWITCHES=xce", "pat_run", "./a")
    assert known(work, "calltree", "calls") == {"MAIN/MPI_Init": 2, "MAIN/MEET/MPI_Barrier": 4, "MAIN/MPI_Finalize": 2}
    assert known(work, "function", "incl_time")["MEET"] >= 0.99 * known(work, "function", "time")["MPI_Barrier"]
    assert "MPI_Barrier" in work.run("pat_report", "-f", "perfetto").stdout


def test_a_module_procedure_has_one_name_as_caller_and_as_sampled_code(work):
    text = """
        KEPT void __grid_MOD_inner(void) { BURN(0.05); }
        KEPT void __grid_MOD_outer(void) { __grid_MOD_inner(); BURN(0.05); }
        int main(void) { __grid_MOD_outer(); }"""
    work.run("pat_run", plain_c(work, text), env=experiment("samp_cs_time"))
    table = work.run("pat_report", "-b", "calltree", "-d", "samples,incl_time").stdout
    assert re.findall(r"\S*OUTER", table) == ["GRID::OUTER"]


def test_stacks_continue_the_path_of_an_instrumented_program(work):
    plain_c(work, TWO_CALLERS + "void helper_(void) { left(); }", "-c", program="helper.o")
    work.write("a.f90", "program top\ncall solve\nend\nsubroutine solve\ncall helper\nend\n")
    work.run("pat_fc", "a.f90", "helper.o", "-o", "a")
    work.run("./a", env=experiment("samp_cs_time"))
    samples = known(work, "calltree", "samples")
    assert samples["TOP/SOLVE/HELPER/left/leaf"] > 0.8 * sum(samples.values())


def test_stacks_are_safe_in_the_loader_and_the_allocator(work):
    text = """
        KEPT void *churn(void *unused) {
            REPEAT_FOR(0.3) {
                dlclose(dlopen("libm.so.6", RTLD_NOW));
                for (int i = 0; i < 100; i++) free(malloc(i * 999));
            }
            return 0;
        }
        int main(void) { pthread_t other; pthread_create(&other, 0, churn, 0); churn(0); pthread_join(other, 0); }"""
    program = plain_c(work, text, "-fno-builtin")
    for groups in ((), ("-g", "heap,pthread,sys")):
        work.run("pat_run", *groups, program, env=experiment("samp_cs_time", 200))
        assert any(path.startswith("main/churn/") and "dlopen" in path for path in known(work, "calltree", "samples"))


def test_resource_usage_and_heap_growth_go_to_the_sampled_code(work):
    text = """
        KEPT void grow(void) { for (int i = 0; i < 200; i++) { volatile char *p = malloc(1 << 18);
            for (int j = 0; j < 1 << 18; j += 4096) p[j] = 1;
            for (volatile int n = 0; n < 400000; n++); } }
        int main(void) { grow(); BURN(0.05); }"""
    program = plain_c(work, text)
    work.run("pat_run", program, env=experiment("samp_ru_time"))
    assert 0.6 * 200 * 64 < known(work, "function", "minor_faults")["grow"] < 1.2 * 200 * 64
    work.run("pat_run", program, env=experiment("samp_heap_time"))
    assert 0.6 * (200 << 18) < known(work, "function", "heap_growth")["grow"] <= 200 << 18


def test_the_heap_by_caller_and_by_stack(work):
    program = plain_c(work, BLOCKS)
    work.run("pat_run", "-g", "heap", program)
    assert known(work, "function", "calls") == {"malloc": 2, "calloc": 3, "realloc": 1, "free": 1}
    assert known(work, "calltree", "peak_bytes") == {"brief/malloc": 5000000, "leaky/calloc": 3000}
    assert known(work, "calltree", "unfreed_bytes") == {"leaky/calloc": 3000, "late/realloc": 70000}
    work.run("pat_run", "-g", "heap", program, env=experiment("samp_cs_time"))
    assert known(work, "calltree", "unfreed_blocks") == {"main/outer/leaky/calloc": 3, "main/late/realloc": 1}


def test_the_heap_of_many_threads_adds_up(work):
    text = """
        KEPT void *keep(void *unused) {
            void *blocks[5000];
            for (int i = 0; i < 5000; i++) blocks[i] = malloc(100);
            for (int i = 7; i < 5000; i++) free(blocks[i]);
            return 0;
        }
        int main(void) { pthread_t t[4];
            for (int i = 0; i < 4; i++) pthread_create(t + i, 0, keep, 0);
            for (int i = 0; i < 4; i++) pthread_join(t[i], 0); }"""
    work.run("pat_run", "-g", "heap", plain_c(work, text, "-fno-builtin"))
    assert known(work, "calltree", "allocations")["keep/malloc"] == 20000
    assert known(work, "calltree", "unfreed_bytes")["keep/malloc"] == 2800


def test_groups_for_an_instrumented_program(work):
    program = work.build(work.write("a.f90", ALLOCATING))
    done = work.run(program, env={"PAT_RT_TRACE_GROUPS": "heap,upc"})
    assert done.stderr.count("\n") == 1 and "'upc'" in done.stderr
    assert known(work, "calltree", "allocated_bytes")["TOP/FILL/malloc"] == 32000
    assert known(work, "calltree", "peak_bytes")["TOP/FILL/malloc"] == 24000
    assert work.calls()["malloc"] >= 2
    assert re.search(r"24,?000 +0 +32,?000 +2 +TOP/FILL/malloc", work.run("pat_report").stdout)


def test_threads_and_system_calls(work):
    text = """
        pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER; pthread_cond_t change = PTHREAD_COND_INITIALIZER; int done;
        void *help(void *p) { pthread_mutex_lock(&lock); done = 1; pthread_cond_signal(&change);
                              pthread_mutex_unlock(&lock); return p; }
        int main(void) { pthread_t t; void *back;
            pthread_mutex_lock(&lock); pthread_create(&t, 0, help, &t);
            while (!done) pthread_cond_wait(&change, &lock);
            pthread_mutex_unlock(&lock); pthread_join(t, &back); usleep(30000);
            return !(back == &t && access("absent", F_OK) == -1 && errno == ENOENT); }"""
    work.run("pat_run", "-g", "pthread", "-g", "SYS", plain_c(work, text))
    calls = known(work, "function", "calls")
    assert calls.pop("pthread_cond_wait") >= 1
    once = dict.fromkeys(["pthread_create", "pthread_join", "pthread_cond_signal", "usleep", "access"], 1)
    assert calls == {**once, "pthread_mutex_lock": 2, "pthread_mutex_unlock": 2}
    assert known(work, "group", "time")["sys"] > 0.025


@pytest.mark.parametrize("is_instrumented", [False, True])
def test_openmp(work, is_instrumented):
    text = """
        n = 0
        do j = 1, 5
        !$omp parallel num_threads(2)
        !$omp do schedule(dynamic)
        do i = 1, 10
        !$omp critical
        n = n + i
        !$omp end critical
        end do
        !$omp end parallel
        end do
        print *, n
        end"""
    program = plain_fortran(work, text, "-fopenmp")
    if is_instrumented:
        program = work.build("plain.f90", "-fopenmp")
    done = work.run("pat_run", "-g", "omp", program, env={"OMP_WAIT_POLICY": "passive"})
    assert done.stdout.split() == ["275"] and done.stderr == ""
    calls = known(work, "function", "calls")
    assert calls["GOMP_critical_start"] == 50 and calls["GOMP_parallel_end"] == 5
