"""The iPSC interface: modes, switches and dumps, as programs of its time use them."""

import json
import re

import pytest
from support.workspace import PREFIX

PHASES = """
      PROGRAM PHASES
      {declarations}
      INTEGER BUF(2048), LAB(256), TOG(16), I
      CHARACTER*80 NAME
      EXTERNAL SOLVE
      PRINT '(3I1)', KXPINQ(), KCPINQ(), KEPINQ()
      CALL KXPRESET
      CALL KCPOFF
      CALL KEPOFF
      CALL KXPINI(BUF, 8192, SOLVE, 8192)
      CALL KEPINI(LAB, 1024, BUF, 8192)
      CALL KEPLAB(1, 'Step', 'Share 5%% %s %n of %d')
      CALL KEPTGI(TOG, 'Solving')
      CALL KEPADD(1, 6)
      CALL SOLVE
      CALL KXPON
      CALL KCPON
      CALL KEPON
      CALL KEPADD(1, 7)
      DO 10 I = 1, 3
        CALL KEPTOG(TOG)
        CALL SOLVE
        CALL KEPTOG(TOG)
   10 CONTINUE
      NAME = 'exprof.prx'
      CALL KXPDMP(NAME)
      CALL KCPDMP('exprof.prc')
      CALL KEPDMP('exprof.pre')
      CALL SOLVE
      END
      SUBROUTINE SOLVE
      END
"""
OLD_C = """
    #include "expm.h"
    ETOGGLE tog;
    int buffer[2048];
    int work() { return 1; }
    {main}()
    {
        xprof_init(buffer, sizeof(buffer), work, 0x2000);
        eprof_init(DONTCARE, DONTCARE);
        eprof_toginit(tog, "Work");
        eprof_toggle(&tog);
        work();
        eprof_toggle(tog);
        xprof_dump("phase1.prx");
        work();
        if (xprof_inq()) xprof_on();
        work();
        work();
        return 0;
    }
"""


def build(work, body, before=""):
    return work.build_c(f"#include <expm.h>\n{before}\nint main(void) {{ {body} }}", "-pthread")


def files(work):
    return sorted(path.name + "@" * path.is_symlink() for path in work.path.glob("*.pr?"))


@pytest.mark.parametrize(
    "declarations, flag",
    [
        ("", "-O2"),
        ("", "-fdefault-integer-8"),
        ("USE PAT_IPSC", "-fdefault-integer-8"),
        ("INCLUDE 'pat_ipsc.inc'", "-O0"),
    ],
)
def test_every_fortran_routine(work, declarations, flag):
    source = work.write("phases.f", PHASES.format(declarations=declarations))
    work.run("pat_fc", flag, PREFIX / "include/pat_ipsc.f90", source)
    done = work.run("./a.out")
    assert (done.stdout, done.stderr) == ("111\n", "")
    assert files(work) == ["exprof.prc@", "exprof.pre@", "exprof.prx"]
    assert work.calls("calltree") == {"PHASES/SOLVE": 3}
    text = work.run("etool", "-p").stdout
    assert "Share 5% %s %n of 7" in text and "of 6" not in text and re.search(r"Solving .*\b3\b", text)


@pytest.mark.parametrize("compiler, name, main", [("gcc -std=gnu89", "old.c", "main"), ("g++", "new.cpp", "int main")])
def test_phases_in_old_c_and_in_cpp(work, compiler, name, main):
    work.run("pat_cc", *compiler.split(), work.write(name, OLD_C.replace("{main}", main)))
    assert work.run("./a.out").stderr == ""
    counts = [sorted(work.calls("function", name).values()) for name in ("phase1.prx", "exprof.prx")]
    assert counts[0][-1] == 1 and counts[1] == [2]
    assert "Work" in work.run("etool", "-p", "-t").stdout
    assert "Work" not in work.run("etool", "-p", "-t", "phase1.prx", status=None).stdout


@pytest.mark.parametrize(
    "compiling, linking, switches, automatic, is_trace",
    [
        ("", "", None, "111", False),
        ("", "-Mperf", None, "111", True),
        ("", "-Mperf=manual", None, "000", True),
        ("", "-Mperf=prof,event=manual", None, "100", True),
        ("-pipe -Mperf=comm,event", "", None, "011", True),
        ("-Mperf=event", "-Mperf=prof", None, "100", False),
        ("", "-Mperf", "c", "010", False),
        ("", "", "", "000", False),
    ],
)
def test_modes(work, compiling, linking, switches, automatic, is_trace):
    work.write(
        "p.f90", "print '(3i1)', kxpinq(), kcpinq(), kepinq()\ncall kepon\ncall leaf\nend\nsubroutine leaf\nend\n"
    )
    work.run("pat_fc", *compiling.split(), "-c", "p.f90")
    work.run("pat_fc", *linking.split(), "p.o")
    done = work.run("./a.out", env={} if switches is None else {"EXPROF_SWITCHES": switches})
    assert (done.stdout, done.stderr) == (automatic + "\n", "")
    assert ("LEAF" in work.calls()) == (automatic[0] == "1")
    assert ("LEAF" in work.run("etool", "-p", "-e").stdout) == is_trace
    assert ("call KXPON" in work.run("xtool", "-p").stdout) == (automatic[0] == "0")


def test_bad_letters_cost_one_warning(work):
    done = work.run(build(work, 'visit("A");'), env={"EXPROF_SWITCHES": "xyz"})
    assert done.stderr.count("\n") == 1 and "EXPROF_SWITCHES=xyz" in done.stderr and work.calls() == {"A": 1}


@pytest.mark.parametrize("switches", ["", "e"])
def test_open_regions_get_the_time_for_which_it_was_on(work, switches):
    body = """
        start("MAIN"); visit("EARLY"); start("SOLVE"); rest(0.1);
        double before = now();
        xprof_on(); double on = rest(0.03); visit("STEP"); xprof_off();
        printf("%f %f", on, now() - before);
        rest(0.1); visit("STEP"); end("SOLVE"); end("MAIN");"""
    least, most = map(float, work.run(build(work, body), env={"EXPROF_SWITCHES": switches}).stdout.split())
    assert work.calls("calltree") == {"MAIN/SOLVE/STEP": 1}
    assert least * 0.98 <= work.figures("function", "time")["SOLVE"] <= most * 1.02


@pytest.mark.parametrize("ending", ["wake(); pthread_join(thread, 0);", ""])
@pytest.mark.parametrize("opening", ["xprof_off();", "xprof_reset();"])
def test_a_thread_that_sleeps_through_the_switches(work, opening, ending):
    before = """
        #include <semaphore.h>
        sem_t asleep, woken;
        void wake(void) { sem_post(&woken); }
        void *sleeper(void *p) {
            start("NAP"); sem_post(&asleep); sem_wait(&woken); visit("LATE"); end("NAP"); return p;
        }"""
    body = f"""
        pthread_t thread; sem_init(&asleep, 0, 0); sem_init(&woken, 0, 0);
        double least = 0, most = -now();
        pthread_create(&thread, 0, sleeper, 0); sem_wait(&asleep); {opening} most += now();
        for (int i = 0; i < 3; i++) {{
            rest(0.03); most -= now(); xprof_on(); least += rest(0.01); xprof_off(); most += now();
        }}
        rest(0.03); {ending} printf("%f %f", least, most);"""
    least, most = map(float, work.run(build(work, body, before)).stdout.split())
    assert least * 0.98 <= work.figures("function", "time")["NAP"] <= most * 1.02
    assert work.calls() == ({} if "reset" in opening else {"NAP": 1})


def test_a_switch_from_one_thread_holds_for_a_whole_team(work):
    text = """
        program team
          do i = 1, 10
            !$omp parallel num_threads(3)
            call leaf
            !$omp barrier
            !$omp single
            call kxpon
            !$omp end single
            call leaf
            !$omp barrier
            !$omp single
            call kxpoff
            !$omp end single
            call leaf
            !$omp end parallel
          end do
        end
        subroutine leaf
        end"""
    work.run(work.build(work.write("team.f90", text), "-fopenmp"), env={"EXPROF_SWITCHES": ""})
    assert work.calls("thread,calltree") == {(thread, "TEAM/TEAM_par_3/LEAF"): 10 for thread in "012"}


def test_switches_and_resets_in_a_loop_count_exactly_in_flat_memory(work):
    body = """
        start("MAIN");
        for (int i = 0; i < atoi(getenv("ROUNDS")); i++) { visit("A"); xprof_reset(); visit("A"); xprof_on(); }
        for (int i = 0; i < 20000; i++) { start("B"); xprof_off(); visit("C"); xprof_on(); visit("C"); end("B"); }"""
    program, sizes = build(work, body), []
    for rounds in "2", "20000":
        work.run(program, env={"ROUNDS": rounds, "PAT_RT_COLLECT": "0", "PAT_RT_EXPFILE_NAME": rounds})
        (spool,) = work.path.glob(f"{rounds}.spool.*")
        sizes.append((spool / "0.process").stat().st_size)
        assert work.calls("calltree", spool) == {"MAIN/B": 20000, "MAIN/B/C": 20000}
    assert sizes[0] == sizes[1]


def test_communication_has_its_own_switch_and_keeps_its_paths(work):
    body = """
        int fd = open("data", O_WRONLY | O_CREAT, 0666);
        start("MAIN"); xprof_on(); write(fd, "a", 1); cprof_dmp("one.prc"); write(fd, "a", 1);
        cprof_on(); write(fd, "a", 1); xprof_reset(); write(fd, "a", 1); xprof_on(); write(fd, "a", 1); end("MAIN");"""
    assert work.run(build(work, body), env={"EXPROF_SWITCHES": "c"}).stderr == ""
    for name, count in ("one.prc", 1), ("exprof.prx", 3):
        assert work.figures("calltree", "calls", name)["MAIN/write"] == count
        assert work.figures("calltree", "io", name)["MAIN/write"] == count


def test_events_and_toggles_start_anew_after_a_dump(work):
    body = """
        ETOGGLE t; eprof_toginit(&t, "Timer"); eprof_label(1, "Step", "datum=%d");
        for (int i = 1; i <= 6; i++) {
            eprof_toggle(&t); eprof_add(1, i); eprof_toggle(&t);
            if (i == 2) eprof_dmp("one.pre");
            if (i == 3) eprof_on();
        }"""
    work.run(build(work, body))
    for name, data in ("one.pre", "12"), ("exprof.pre", "456"):
        text = work.run("etool", "-p", name).stdout
        assert re.findall(r"datum=(\d)", text) == list(data)
        assert re.search(rf"^Timer +\S+ +{len(data)} ", text, re.M)


def test_dumps_destroy_nothing_and_never_write_through_a_link(work):
    work.write("sub/precious", "text")
    (work.path / "sub/a b.prx").symlink_to("precious")
    body = """
        visit("A"); xprof_dmp("exprof.prx"); xprof_on(); chdir("sub");
        visit("B"); xprof_dmp("a b.prx"); xprof_on(); visit("C");"""
    assert work.run(build(work, body)).stderr == ""
    assert (work.path / "sub/precious").read_text() == "text"
    assert [work.calls("function", name) for name in ("exprof.1.prx", "sub/a b.prx", "exprof.prx")] == [
        {name: 1} for name in "ABC"
    ]


def test_what_was_dumped_elsewhere_adds_nothing_at_exit(work):
    program = build(work, 'visit("A"); xprof_dmp("-phase.prx"); visit("B");')
    work.run(program, env={"EXPROF_SWITCHES": "x"})
    assert files(work) == ["-phase.prx"] and work.spools() == [] and work.calls() == {"A": 1}
    work.run(program)
    assert work.calls() == {} and "dumped it" in work.run("xtool", "-p").stdout


def test_bad_dumps_cost_one_warning_and_lose_nothing(work):
    body = """
        static char name[9000]; memset(name, 'x', 8999);
        const char *names[] = {"no/such.prx", "", NULL, ".", "/dev/null", name};
        visit("A"); errno = 77;
        for (int i = 0; i < 600; i++) if (xprof_dmp(names[i % 6]) != -1) return 1;
        return errno != 77;"""
    done = work.run(build(work, body))
    assert done.stderr.count("\n") == 1 and "no/such.prx" in done.stderr and work.calls() == {"A": 1}


def test_the_program_hears_nothing_of_a_dump(work):
    body = 'signal(SIGCHLD, _exit); visit("A"); return xprof_dmp("a.prx") != 0 || wait(NULL) != -1;'
    work.run(build(work, body))
    assert work.calls("function", "a.prx") == {"A": 1}


def test_a_killed_run_comes_before_its_dumps(work):
    work.run(build(work, 'visit("A"); xprof_dmp("a.prx"); xprof_on(); visit("B"); raise(SIGKILL);'), status=-9)
    assert work.calls() == {"B": 1}


def test_the_programs_locale_and_rounding_stay_its_own(work):
    body = """
        fesetround(FE_UPWARD); feclearexcept(FE_ALL_EXCEPT); setenv("LC_ALL", "de_DE.UTF-8", 1);
        start("A"); xprof_off(); xprof_on(); eprof_add(1, 1); end("A"); xprof_dmp("a.prx"); xprof_on();
        return fegetround() != FE_UPWARD || fetestexcept(FE_ALL_EXCEPT);"""
    work.run(work.build_c(f"#include <expm.h>\n#include <fenv.h>\nint main(void) {{ {body} }}", "-lm"))
    assert work.calls("function", "a.prx") == {"A": 1}


def test_all_ranks_dump_into_one_file(work, mpi):
    text = """
        #include <expm.h>
        int main(void) {
            MPI_Init(NULL, NULL);
            start("MAIN"); MPI_Barrier(MPI_COMM_WORLD);
            if (cprof_dmp("one.prc") != 0 || cprof_dmp("no/such.prc") != -1) return 1;
            MPI_Barrier(MPI_COMM_WORLD);
            cprof_on(); MPI_Barrier(MPI_COMM_WORLD); MPI_Barrier(MPI_COMM_WORLD);
            xprof_dmp("exprof.prx"); visit("LATE"); end("MAIN");
            MPI_Finalize();
        }"""
    assert mpi.run(work, 2, mpi.build_c(work, text)).stderr.count("PAT:") == 1
    assert files(work) == ["exprof.prc@", "exprof.pre@", "exprof.prx", "one.prc"]
    for name, barriers in ("one.prc", 1), ("exprof.prx", 2):
        calls = work.calls("pe,calltree", name)
        assert [calls[pe, "MAIN/MPI_Barrier"] for pe in "01"] == [barriers] * 2
        assert (("1", "MAIN") in calls) == (name == "exprof.prx") and ("1", "MAIN/LATE") not in calls


@pytest.mark.parametrize(
    "switches, steps, counted",
    [
        ("", "on A reset B", "B"),
        ("x", "A reset B on C off D on E", "CE"),
        ("x", "A reset B off C on D", "BD"),
        ("", "on A off reset B on C", "C"),
        ("x", "A off reset B", ""),
    ],
)
def test_a_reset_serves_programs_that_turn_it_on_again_and_those_that_do_not(work, switches, steps, counted):
    body = "".join(f'visit("{step}");' if step.isupper() else f"xprof_{step}();" for step in steps.split())
    work.run(build(work, f'start("MAIN"); {body} xprof_dmp("a.prx");'), env={"EXPROF_SWITCHES": switches})
    assert work.calls("calltree", "a.prx") == {f"MAIN/{name}": 1 for name in counted}


@pytest.mark.parametrize("first, at_exit", [("a.prx", {}), ("exprof.prx", {"A": 1})])
def test_dumps_never_overlap(work, first, at_exit):
    assert work.run(build(work, f'visit("A"); xprof_dmp("{first}"); xprof_dmp("b.prx");')).stderr == ""
    assert [work.calls("function", name) for name in (first, "b.prx", "exprof.prx")] == [{"A": 1}, {}, at_exit]


def test_a_dump_is_not_charged_to_its_caller(work):
    body = """
        double whole = -now(); start("MAIN");
        double dump = -now(); cprof_dmp("a.prc"); dump += now();
        end("MAIN"); printf("%f %f", whole + now(), dump);"""
    whole, dump = map(float, work.run(build(work, body)).stdout.split())
    assert work.figures("function", "time")["MAIN"] < whole - dump / 2


def test_a_phase_has_its_own_wall_time_and_calculation(work):
    body = """
        start("MAIN"); BURN(0.15);
        double most = -now(); xprof_on(); cprof_on();
        double least = -now(); BURN(0.05); least += now();
        xprof_off(); cprof_off(); printf("%f %f", least, most + now());
        xprof_dmp("a.prx"); BURN(0.15); end("MAIN");"""
    program = build(work, body, '#include "burn.h"')
    least, most = map(float, work.run(program, env={"EXPROF_SWITCHES": ""}).stdout.split())
    wall = json.loads(work.run("pat_report", "-f", "json", "a.prx").stdout)["runs"][0]["wall_time"]
    calculation = re.search(r"Calculation *: *(\S+)", work.run("ctool", "-p").stdout)[1]
    assert least * 0.98 <= wall <= most * 1.02 and least * 0.98 <= float(calculation) / 1000 <= most * 1.02
    assert float(re.search(r"Busy : Idle = (\S+)", work.run("xtool", "-p", "a.prx").stdout)[1]) < 0.1
    assert "KXPDMP" in work.run("xtool", "-p").stdout and "KCPDMP" in work.run("ctool", "-p", "a.prx").stdout
