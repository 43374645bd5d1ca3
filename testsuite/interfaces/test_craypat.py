"""The CrayPat interface and its variables."""

import re

import pytest
from support.workspace import PREFIX

FORTRAN = """
    program cray
      {declarations}
      integer(4) :: values(2) = [4711, -12], istat
      call PAT_trace_user('loop')
      call leaf
      call PAT_trace_function('Leaf', PAT_STATE_OFF)
      call leaf
      call PAT_trace_function('leaf', PAT_STATE_ON)
      call leaf
      call PAT_trace_user(' ')
      call PAT_trace_user_v('sized', 2, values)
      call PAT_trace_user('')
      call PAT_region_begin(3, 'third', istat)
      if (istat /= PAT_API_OK) stop 1
      call PAT_tracing_state(0); call leaf; call PAT_tracing_state(1)
      call PAT_profiling_state(0); call leaf; call PAT_profiling_state(1)
      call PAT_record_ssp(0); call leaf; call PAT_record_ssp(1)
      call PAT_sampling_state(0); call leaf; call PAT_sampling_state(1)
      call PAT_record(PAT_STATE_OFF, istat); call leaf; call PAT_record(PAT_STATE_ON, istat)
      if (istat /= PAT_STATE_OFF) stop 2
      call PAT_region_end(3, istat)
    end
    subroutine leaf
    end
"""
THREADS = """
    void *worker(void *p) { visit("WORKER"); return p; }
    int main(void) {
        pthread_t thread; pthread_create(&thread, 0, worker, 0); pthread_join(thread, 0);
        visit("SOLVE"); visit("PRESOLVE"); visit("INIT2");
    }"""


@pytest.mark.parametrize(
    "declarations, flag",
    [("include 'pat_apif.h'", "-O2"), ("use pat_api", "-fdefault-integer-8"), ("include 'pat_api.inc'", "-O0")],
)
def test_every_fortran_routine(work, declarations, flag):
    source = work.write("cray.f90", FORTRAN.format(declarations=declarations))
    work.run("pat_fc", flag, PREFIX / "include/pat_api.f90", source)
    assert work.run("./a.out").stderr == ""
    ones = dict.fromkeys(["CRAY", "CRAY/loop", "CRAY/sized", "CRAY/third", "CRAY/third/LEAF"], 1)
    assert work.calls("calltree") == {**ones, "CRAY/loop/LEAF": 2}
    assert re.search(r"sized.*4711.*sized.*-12", work.run("etool", "-p", "-e").stdout, re.S)


@pytest.mark.parametrize("compiler, name", [("gcc", "cray.c"), ("g++", "cray.cpp")])
def test_functions_and_lists_in_c(work, compiler, name):
    text = """
        #include <pat_api.h>
        void leaf(void) {}
        int main(void) {
            PAT_trace_user_l("list", 2, 4711, -12);
            for (int i = 0; i < 10; i++) { PAT_trace_function(leaf, i % 2); leaf(); }
            PAT_trace_user("");
            return PAT_tracing_state(PAT_STATE_QUERY) != PAT_STATE_ON || PAT_trace_function(leaf, 2) != PAT_STATE_ON;
        }"""
    work.run("pat_cc", compiler, work.write(name, text))
    assert work.run("./a.out").stderr == ""
    assert [count for path, count in work.calls("calltree").items() if path.startswith("main/list")] == [1, 5]
    assert re.search(r"4711.*-12", work.run("etool", "-p", "-e").stdout, re.S)


def test_stray_ends_close_nothing_and_cost_one_warning(work):
    text = """
        #include <pat_api.h>
        int main(void) {
            start("MAIN");
            for (int i = 0; i < 1000; i++) if (PAT_trace_user("") || PAT_region_end(i - 5)) return 1;
            visit("LEAF");
        }"""
    assert work.run(work.build_c(text)).stderr.count("\n") == 1
    assert work.calls("calltree") == {"MAIN": 1, "MAIN/LEAF": 1}


def test_samples_have_a_switch_of_their_own(work):
    text = """
        #include <pat_api.h>
        #include "burn.h"
        void spin(const char *name) { start(name); BURN(0.1); end(name); }
        int main(void) { PAT_sampling_state(0); spin("DARK"); PAT_sampling_state(1); spin("LIT"); }"""
    work.run(work.build_c(text))
    samples = {path: count for path, count in work.figures("calltree", "samples").items() if count}
    assert work.calls() == {"DARK": 1, "LIT": 1}
    assert any("LIT" in path for path in samples) and not any("DARK" in path for path in samples)


@pytest.mark.parametrize(
    "variable, value, kept, warns",
    [
        ("FUNCTION_LIMITS", "solve, init*", "PRESOLVE WORKER", False),
        ("RECORD_SSP", "1-3", "WORKER", False),
        ("RECORD_SSP", "0,2", "INIT2 PRESOLVE SOLVE", False),
        ("RECORD_SSP", "3-1", "INIT2 PRESOLVE SOLVE WORKER", True),
        ("EXPERIMENT", "samp_pc_time", "INIT2 PRESOLVE SOLVE WORKER", False),
        ("EXPERIMENT", "samp_ru_time", "INIT2 PRESOLVE SOLVE WORKER", False),
        ("EXPERIMENT", "nonsense", "INIT2 PRESOLVE SOLVE WORKER", True),
    ],
)
def test_variables(work, variable, value, kept, warns):
    done = work.run(work.build_c(THREADS, "-pthread"), env={f"PAT_RT_{variable}": value})
    assert done.stderr.count("\n") == done.stderr.count(f"PAT_RT_{variable}={value}") == warns
    assert sorted(work.calls()) == kept.split()


def test_the_experiment_trace_logs_every_call(work):
    work.run(work.build_c(THREADS, "-pthread"), env={"PAT_RT_EXPERIMENT": "trace"})
    assert "PRESOLVE" in work.run("etool", "-p", "-e").stdout


@pytest.mark.parametrize(
    "limits, opening, top",
    [("helper", "", "MAIN/"), ("", 'PAT_trace_named("helper", 0);', "MAIN/"), ("main,helper", "", "")],
)
def test_a_routine_that_is_left_out_is_in_no_path_and_no_trace(work, limits, opening, top):
    text = f"""
        #include <pat_api.h>
        void helper(int depth) {{ start("HELPER"); visit("LEAF"); if (depth) helper(depth - 1); end("HELPER"); }}
        int main(void) {{
            {opening} start("MAIN"); helper(4); start("HELPER");
            PAT_record(0); PAT_record(1);
            end("HELPER"); visit("LAST"); end("MAIN");
        }}"""
    work.run(work.build_c(text), env={"PAT_RT_FUNCTION_LIMITS": limits, "PAT_RT_EXPERIMENT": "trace"})
    assert work.calls("calltree") == {f"{top}LEAF": 5, f"{top}LAST": 1, **({"MAIN": 1} if top else {})}
    events = re.findall(r"(enter|leave) +(\w+)", work.run("etool", "-p", "-e").stdout)
    inner = [event for event in events if event[1] != "MAIN"]
    assert inner == [(verb, name) for name in ["LEAF"] * 5 + ["LAST"] for verb in ("enter", "leave")]
    assert (events[-1] == ("leave", "MAIN")) == bool(top)


def test_a_recursive_routine_may_be_left_out_halfway(work):
    text = """
        #include <pat_api.h>
        void down(int n) { PAT_trace_named("down", n < 3); start("DOWN"); if (n) down(n - 1); end("DOWN"); }
        int main(void) { start("MAIN"); down(9); end("MAIN"); }"""
    work.run(work.build_c(text))
    assert work.calls() == {"MAIN": 1, "DOWN": 3}


@pytest.mark.parametrize(
    "overlap",
    [
        'PAT_region_begin(1, "A"); PAT_region_begin(2, "B"); PAT_region_end(1); PAT_region_end(2);',
        'PAT_trace_user("A"); sis_start(1, 2); PAT_trace_user(""); sis_stop(1);',
        'start("A"); PAT_trace_user("B"); end("A"); PAT_trace_user("");',
    ],
)
def test_overlapping_regions_cost_one_warning(work, overlap):
    text = f"""
        #include <pat_api.h>
        #include <sisinst.h>
        int main(void) {{ for (int i = 0; i < 100; i++) {{ {overlap} }} visit("LAST"); }}"""
    assert re.fullmatch("PAT: warning: region .* is still open .*\n", work.run(work.build_c(text)).stderr)
    calls = work.calls("calltree")
    assert (calls["A"], calls["LAST"]) == (100, 1)
