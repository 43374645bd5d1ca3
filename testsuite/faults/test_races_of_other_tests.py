"""Threaded tests of other folders once more, with their programs on the runtime that was built with ThreadSanitizer."""

import importlib.util
import subprocess

import pytest
from support.races import FIXED_ADDRESSES, RUNTIME, SAMPLING, SANITIZER_OPTIONS, has_race_in_runtime
from support.workspace import PREFIX, TESTSUITE, Workspace

TESTS = {
    "runtime/test_call_tree.py": [
        "test_workers_continue_their_masters_path_under_their_openmp_numbers",
        "test_nested_teams_find_their_own_masters",
        "test_tasks_at_the_closing_barrier_continue_the_path_but_unknown_teams_do_not",
    ],
    "runtime/test_times.py": ["test_a_toggle_gives_total_and_variance_for_each_thread"],
    "interfaces/test_ipsc.py": ["test_a_switch_from_one_thread_holds_for_a_whole_team"],
    "events/test_event_log.py": [
        "test_workers_continue_their_masters_path",
        "test_threads_that_come_and_go",
        "test_switches_hold_for_all_threads",
    ],
    "fadapt/test_openmp.py": [
        "test_constructs_count_once_for_each_thread",
        "test_tasks_made_in_a_called_procedure_stay_in_their_parallel_region",
    ],
    "io/test_fortran_io.py": ["test_threads_share_units", "test_threads_take_turns_with_the_numbers_of_newunit"],
}
SANITIZER = subprocess.run(["gcc", "-print-file-name=libtsan.so"], capture_output=True, text=True).stdout.strip()


class Watched(Workspace):
    def __init__(self, path, with_io):
        super().__init__(path)
        self.with_io, self.runs = with_io, 0

    def run(self, *command, **options):
        if command[0] != "./measured":
            return super().run(*command, **options)
        self.runs += 1
        # The sanitizer hangs if it looks up names through PAT's wrappers of I/O, or if a sample interrupts a report.
        further = f"exitcode=0 detect_deadlocks=0 log_path='{self.path}/sanitizer' symbolize={int(not self.with_io)}"
        settings = dict(
            LD_PRELOAD=SANITIZER, PAT_RT_IO=int(self.with_io), TSAN_OPTIONS=f"{SANITIZER_OPTIONS} {further}"
        )
        settings["LD_LIBRARY_PATH"] = f"{RUNTIME.parent}:{PREFIX}/lib"
        words = [f"{name}={value}" for name, value in settings.items()]
        options["env"] = {**SAMPLING, **(options.get("env") or {})}
        done = super().run(*FIXED_ADDRESSES, "env", *words, *command, **options)
        said = "".join(log.read_text() for log in self.path.glob("sanitizer.*"))
        assert not has_race_in_runtime(said), said
        return done


@pytest.fixture
def work(request, tmp_path):
    watched = Watched(tmp_path, request.function.__name__ in TESTS["io/test_fortran_io.py"])
    yield watched
    assert watched.runs > 0


for file, names in TESTS.items():
    specification = importlib.util.spec_from_file_location("borrowed", TESTSUITE / file)
    module = importlib.util.module_from_spec(specification)
    specification.loader.exec_module(module)
    globals().update({name: getattr(module, name) for name in names})
