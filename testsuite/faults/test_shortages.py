"""A program that runs short of disk, memory or descriptors behaves as ever, and PAT says what it lost and why."""

import errno
import itertools
import os
import shutil
import subprocess
from resource import RLIMIT_AS, RLIMIT_DATA, RLIMIT_NOFILE

import pytest
from support.events import read_events
from support.faults import CALLS, LATER, OUTPUT, counts, listing, losses
from support.jobs import processes

PRIVATE_MOUNTS = ["unshare", "--map-root-user", "--mount"]


def can_mount(work):
    return subprocess.run([*PRIVATE_MOUNTS, "mount", "-t", "tmpfs", "none", work.path]).returncode == 0


def on_small_disk(work, size, options="rw"):
    """Words that run a command in the folder disk, and copy what it leaves there to the folder kept."""
    if not can_mount(work):
        pytest.skip("this system allows no private mounts")
    (work.path / "disk").mkdir()
    script = (
        f'mount -t tmpfs -o size={size},{options} none disk; env -C disk "$@"; status=$?; cp -a disk kept; exit $status'
    )
    return [*PRIVATE_MOUNTS, "sh", "-c", script, "-"]


def test_a_full_disk(victim, fallback):
    said = victim.run(outside=on_small_disk(victim.work, f"{140 * victim.ranks}k"))
    (result,) = [*fallback.glob("*.prx"), *victim.work.path.glob("kept/*.prx")]
    assert "cannot grow (No space left on device)" in said and (result.parent != fallback or str(result) in said)
    assert victim.accounts_for_every_call(result) and victim.work.spools("kept") == []
    assert counts(result)["KNOWN"] == CALLS["KNOWN"] * victim.ranks


@pytest.mark.parametrize("size, options, cause", [("8k", "rw", "No space left"), ("1m", "ro", "Read-only")])
def test_a_disk_that_is_useless_from_the_start(victim, fallback, size, options, cause):
    warning, *others = victim.run(outside=on_small_disk(victim.work, size, options)).splitlines()
    assert others == [], warning
    assert cause in warning and str(fallback) in warning
    assert victim.is_whole(fallback / "exprof.prx") and listing(victim.work.path / "kept") == []


def test_a_limit_on_file_size(victim):
    # MPI's shared memory is a file too, so the limit is set once that is made.
    with victim.paused(env=LATER) as said:
        victim.work.run("pat_collect", "-o", "half.prx", *victim.work.spools())
        for process in processes(victim.work.path / "half.prx"):
            victim.work.run("prlimit", "--pid", process["pid"], "--fsize=150000")
    assert said and all("(File too large)" in line and "ulimit -f" in line for line in said)
    victim.work.run("pat_collect", *victim.work.spools())
    assert victim.accounts_for_every_call("exprof.prx") and not victim.is_whole("exprof.prx")


def test_a_warning_does_not_take_standard_error_past_the_limit(traced):
    log = traced.work.write("log", b"." * 1000)
    assert traced.run("sh", "-c", 'exec prlimit --fsize=1000 "$0" 2>>log') == "" and log.stat().st_size == 1000
    assert "nothing is measured; raise the limit on file size" in traced.run("prlimit", "--fsize=1000")
    assert listing(traced.work.path) == ["log"]


FAULTS = {
    "quota": ("mkdir write", errno.EDQUOT),
    "memory": ("memory map", errno.ENOMEM),
    "descriptors": ("open", errno.ENFILE),
}


@pytest.mark.parametrize("fault", FAULTS)
def test_each_call_of_the_runtime_fails_in_turn(victim, failing, fallback, fault):
    calls, cause = FAULTS[fault]
    work, in_job = victim.work, victim.ranks > 1
    for number in itertools.count(1, 5 if in_job else 1):
        for_good = number % 2 == 0
        said = victim.run(env={**failing(calls, cause, number, for_good), **LATER, "PAT_RT_SPOOL_DIR": "."})
        if not failing.was_met():
            break
        spools = [*work.spools(), *work.spools(fallback)]
        assert spools or ("nothing is measured" in said and os.strerror(cause) in said), (number, said)
        for spool in spools:
            work.run("pat_collect", "-o", "run.prx", spool)
            is_complete = victim.is_whole("run.prx") and losses(work.path / "run.prx") == 0
            assert is_complete or os.strerror(cause) in said, (number, said)
            ranks = len(processes(work.path / "run.prx")) if "may leave its own result" in said else None
            is_empty = not counts(work.path / "run.prx")
            assert victim.accounts_for_every_call("run.prx", ranks) or is_empty, (number, said)
            (work.path / "run.prx").unlink()
    assert number > 5 and said == ""


def test_a_file_system_that_cannot_map_or_lock(victim, failing):
    env = failing("map lock", errno.ENODEV if victim.ranks > 1 else errno.EACCES)
    assert victim.run(env={**env, **LATER}) == "" and failing.was_met()
    env["HDF5_USE_FILE_LOCKING"] = "TRUE"
    assert victim.work.run("pat_collect", *victim.work.spools(), env=env).stderr == ""
    assert victim.is_whole("exprof.prx") and "MAIN" in victim.work.run("pat_report", "-f", "csv", env=env).stdout


def test_a_file_system_that_cannot_reserve_space(traced, failing):
    assert traced.run(env={**failing("write", errno.EINVAL, for_good=False), **LATER}) == "" and failing.was_met()
    traced.work.run("pat_collect", *traced.work.spools())
    assert traced.is_whole("exprof.prx")


def test_a_rif_that_cannot_be_locked(work, failing):
    work.write("one.f90", "subroutine one\nend\n")
    done = work.run("fadapt", "-INSTR", "-rif", "one.f90", env=failing("lock", errno.ENOLCK))
    assert "cannot lock the region information file: No locks available" in done.stderr
    assert "ONE" in (work.path / "RIF").read_text()


def test_a_program_that_uses_up_its_descriptors_loses_nothing(work):
    program = work.build_c(
        """
        static void *spin(void *unused) { for (;;) pause(); }
        int main(int count, char **words)
        {
            if (count > 1)
                pthread_create(&(pthread_t){0}, NULL, spin, NULL);
            while (dup(0) >= 0)
                continue;
            for (int i = 0; i < 60000; i++) {
                char name[16];
                sprintf(name, "R%d", i % 1000);
                visit(name);
            }
        }
        """
    )
    for words in ([], ["threaded"]):
        assert work.run("prlimit", "--nofile=32", program, *words, env={"EXPROF_SWITCHES": "xe"}).stderr == ""
        assert sum(counts(work.path / "exprof.prx").values()) == 60000
        assert len(read_events(work.path / "exprof.prx")[0, 0]) == 120000


def test_no_thread_ever_finds_a_descriptor_of_pats(work):
    program = work.build_c(
        """
        static volatile int is_over;
        static void *look(void *unused)
        {
            long found = 0;
            while (!is_over)
                found += fcntl(3, F_GETFD) >= 0;
            return (void *)found;
        }
        /* PAT calls this while it has its events file open, so the other thread cannot miss that moment. */
        int fstatfs(int fd, void *disk) { rest(0.03); return -1; }
        int main(void)
        {
            pthread_t other;
            void *found;
            pthread_create(&other, NULL, look, NULL);
            for (int i = 0; i < 30000; i++)
                visit("WORK");
            is_over = 1;
            pthread_join(other, &found);
            return found != NULL;
        }
        """,
        "-rdynamic",
    )
    work.run(program, env={"EXPROF_SWITCHES": "xe"})
    assert len(read_events(work.path / "exprof.prx")[0, 0]) == 60000


def test_the_collector_is_held_only_to_the_programs_hard_limits(work):
    program = work.build_c(
        """
        int main(int count, char **words)
        {
            struct rlimit limit;
            visit("WORK");
            getrlimit(atoi(words[1]), &limit);
            limit.rlim_cur = 4;
            limit.rlim_max = count > 2 ? 4 : limit.rlim_max;
            return setrlimit(atoi(words[1]), &limit);
        }
        """
    )
    for limit, cause in {RLIMIT_NOFILE: "open files", RLIMIT_AS: "memory", RLIMIT_DATA: "memory"}.items():
        assert work.run(program, limit).stderr == "" and work.spools() == []
        said = work.run(program, limit, "hard").stderr
        (spool,) = work.spools()
        assert str(spool) in said and cause in said
        work.run("pat_collect", spool)
    assert [counts(result) for result in work.path.glob("*.prx")] == [{"WORK": 1}] * 6


@pytest.mark.parametrize("what", ["spool", "files", "folder"])
def test_a_spool_that_is_removed_is_made_anew(victim, fallback, what):
    folder = victim.work.path / "run"
    folder.mkdir()
    with victim.paused("run") as said:
        (spool,) = victim.work.spools("run")
        if what == "files":
            for file in spool.iterdir():
                file.unlink()
        else:
            shutil.rmtree(spool if what == "spool" else folder)
    place = fallback if what == "folder" else folder
    assert sum(f"was removed or replaced while the program ran, so it is made anew in {place}" in s for s in said) == 1
    assert victim.accounts_for_every_call(place / "exprof.prx") and victim.work.spools(place) == []
    assert counts(place / "exprof.prx")["KNOWN"] == CALLS["KNOWN"] * victim.ranks


def test_an_event_log_that_is_emptied_to_make_room(traced):
    with traced.paused():
        os.truncate(traced.work.spools()[0] / "0.events", 0)
    assert traced.is_whole("exprof.prx") and losses(traced.work.path / "exprof.prx", "event") > 0


def test_a_current_folder_that_is_gone_before_the_start(traced, fallback):
    (traced.work.path / "gone").mkdir()
    (warning,) = traced.run("sh", "-c", 'rmdir "$PWD"; exec "$0"', cwd="gone").splitlines()
    assert "No such file" in warning and traced.is_whole(fallback / "exprof.prx")


def test_many_runs_at_once_in_one_folder(traced):
    runs = [
        subprocess.Popen(traced.program, cwd=traced.work.path, stdout=subprocess.PIPE, stderr=subprocess.STDOUT)
        for _ in range(16)
    ]
    assert [(run.communicate()[0].decode(), run.returncode) for run in runs] == [(OUTPUT, 3)] * 16
    results = list(traced.work.path.glob("*.prx"))
    assert sorted(processes(result)[0]["pid"] for result in results) == sorted(run.pid for run in runs)
    assert all(map(traced.is_whole, results)) and len(listing(traced.work.path)) == 18
