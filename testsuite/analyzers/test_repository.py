"""pat_db, with the same cases on a file and on a server."""

import csv
import io
import os
import resource
import sqlite3
import subprocess
import time
from contextlib import closing

import pytest

from support.optional import built_with, needs
from support.postgres import PASSWORD, running_server
from support.results import NONE, START, Result, small_run, text_rows


class Repository:
    def __init__(self, work, server=None):
        self.work, self.server = work, server
        self.name = server.new_database() if server else "pat.db"
        self.address = ["-host", "127.0.0.1", "-port", server.port, "-user", "pat", "-db", self.name] if server else []

    def run(self, *words, **options):
        return self.work.run("pat_db", *self.address, *words, **{"env": {"PGPASSWORD": PASSWORD}, **options})

    def start(self, *words):
        command = [str(word) for word in ("pat_db", *self.address, *words)]
        pipes = dict(stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True)
        return subprocess.Popen(command, cwd=self.work.path, env={**os.environ, "PGPASSWORD": PASSWORD}, **pipes)

    def store(self, result, *words):
        result.write(self.work.path / "run.prx")
        return self.run(*words, "run.prx").stdout

    def rows(self, *words):
        return list(csv.DictReader(io.StringIO(self.run("-f", "csv", *words).stdout)))

    def sql(self, text):
        if self.server:
            return self.server.sql(self.name, text)
        with closing(sqlite3.connect(self.work.path / self.name)) as file, file:
            return [["" if cell is None else str(cell) for cell in row] for row in file.execute(text)]

    def sizes(self):
        tables = "application version experiment run region path profile".split()
        return [int(n) for n in self.sql("SELECT " + ", ".join(f"(SELECT count(*) FROM pat_{t})" for t in tables))[0]]


@pytest.fixture(scope="module")
def server():
    with running_server() as running:
        yield running


@pytest.fixture(
    params=[pytest.param("sqlite", marks=needs("SQLITE")), pytest.param("postgresql", marks=needs("LIBPQ"))]
)
def db(request, work):
    return Repository(work, request.getfixturevalue("server") if request.param == "postgresql" else None)


def on_day(day):
    return dict(start=START + day * 86400 * 10**9)


def test_a_stored_run_has_the_figures_of_pat_report(db):
    db.work.write(
        "sim.f90",
        """
        program sim
          call solve(3)
          !$omp parallel num_threads(2)
          call solve(1)
          !$omp end parallel
          print *, 'done'
        contains
          recursive subroutine solve(n)
            if (n > 1) call solve(n - 1)
          end
        end
        """,
    )
    db.work.run(db.work.build("sim.f90", "-fopenmp"))
    assert "is now run 1" in db.run().stdout
    assert db.rows("--tree", "1") == sorted(
        db.work.report("calltree", "calls,time,incl_time"),
        key=lambda row: [each["calltree"] for each in db.rows("--tree", "1")].index(row["calltree"]),
    )
    (run,) = db.rows("--list")
    assert [run[column] for column in ("application", "ranks", "threads", "state")] == [
        "measured",
        "1",
        "2",
        "complete",
    ]
    by_thread = "SELECT thread, sum(f.calls) FROM pat_profile f JOIN pat_path p ON p.id = f.path"
    by_thread += " JOIN pat_region r ON r.id = p.region WHERE r.name = 'SOLVE' GROUP BY thread ORDER BY thread"
    assert db.sql(by_thread) == [["0", "4"], ["1", "1"]]


def test_a_routine_is_followed_into_a_run_that_has_only_samples(db):
    source = """
        module grid
        contains
          subroutine solve()
            real :: now = 0
            real(8), volatile :: x = 1
            do while (now < 0.15)
              do i = 1, 100000
                x = x + 1
              end do
              call cpu_time(now)
            end do
          end
        end
        program sim
          use grid
          call solve()
        end
        """
    db.work.write("sim.f90", source)
    db.work.run(db.work.build("sim.f90", "-g"))
    db.run("-app", "sim")
    db.work.run("gfortran", "-g", "sim.f90", "-o", "plain", "-Wl,--no-as-needed", "-lpatf", "-lpat")
    db.work.run("./plain", env={"PAT_RT_RATE": "1000"})
    db.run("-app", "sim")
    assert [(row["run"], row["calls"]) for row in db.rows("--history", "solve")] == [("1", "1"), ("2", "")]
    text = db.run("--history", "grid::solve", env={"PGPASSWORD": PASSWORD, "COLUMNS": "100"}).stdout
    assert "told from samples" in text and "PAT_RT_EXACT" not in text and max(map(len, text.splitlines())) <= 100


def test_logs_are_stored_under_the_names_of_a_description(db):
    small_run().write(db.work.path / "exprof.prx")
    db.work.run("pat_report", "-f", "sis", "-o", "logs")
    assert "EXPROF_SWITCHES" not in db.work.run("pat_report", "-dprof", "logs").stdout
    assert "nothing was stored" in db.run("-dprof", "logs", "-df", "gone", status=1).stderr
    db.run("-dprof", "logs", "-df", "logs/sisprofile.rif")
    assert [row["calls"] for row in db.rows("--history", "DOT")] == ["305"]


def test_runs_are_filed_and_chosen(db):
    shelves = [("sim", "1", "small"), ("sim", "2", "small"), ("other", "1", "small"), ("sim", "2", "large")]
    for day, (application, version, experiment) in enumerate(shelves):
        db.store(small_run(**on_day(-day)), "-app", application, "-ver", version, "-exp", experiment)
    assert db.sizes() == [2, 3, 4, 4, 16, 20, 20]

    def chosen(*words):
        return [int(row["run"]) for row in db.rows("--list", *words)]

    assert (chosen(), chosen("-ver", "2"), chosen("-app", "sim", "-exp", "small")) == ([4, 2, 1, 3], [4, 2], [2, 1])
    assert ["1", "sim", "1", "small", "2023-11-14T22:13:20Z", "1", "1", "10.000000", "complete"] in text_rows(
        db.run("--list").stdout
    )
    assert "\n    DOT" in db.run("--tree", "1").stdout
    db.run("--remove", "3")
    assert db.sizes() == [1, 2, 3, 3, 12, 15, 15]
    for option in ("--remove", "--tree"):
        assert "has no run 3" in db.run(option, "3", status=1).stderr


def by_path(rows):
    return {row.pop("calltree"): {name: text and float(text) for name, text in row.items()} for row in rows}


def test_stored_counters_are_those_of_pat_report(db):
    program = db.work.build_c(
        """
        int main(void)
        {
            start("ALL"); start("TOUCH");
            for (volatile char *memory = malloc(1 << 20), *at = memory; at < memory + (1 << 20); at += 4096)
                *at = 1;
            end("TOUCH"); end("ALL");
        }
        """
    )
    events = {"PAT_RT_HWPC": "perf::PAGE-FAULTS,perf::TASK-CLOCK"} if built_with("PAPI") else {}
    db.work.run(program, env={"PAT_RT_RUSAGE": "1", **events})
    db.run()
    stored = by_path(db.rows("--tree", "1", "-d", "calls,counters"))
    assert stored == by_path(db.work.report("calltree", "calls,counters")) and stored["ALL/TOUCH"]["minor_faults"] > 0


def counted_run(day, operations):
    run = Result(**on_day(day)).add("MAIN").add("MAIN/DOT", 1, 1.0).add("MAIN/SOLVE").add("MAIN/SOLVE/DOT", 1, 0.5)
    run.add("MAIN/DOT", 1, 0.5, pe=1).count("MAIN/DOT", "PAPI_FP_OPS", operations, pe=1)
    return run.count("MAIN/DOT", "PAPI_FP_OPS", 3e6).count("MAIN/SOLVE/DOT", "PAPI_FP_OPS", 1e6)


def test_counters_are_followed_through_runs(db):
    db.store(small_run())
    assert "PAT_RT_HWPC" in db.run("--tree", "1", "-d", "counters", status=1).stderr
    db.store(counted_run(1, 1e6))
    later = counted_run(2, 4e6).count("MAIN/DOT", "user_time", 0.25, unit="s")
    later.row("facts", process=NONE, name="counter estimated", value="PAPI_FP_OPS")
    db.store(later)
    rows = db.rows("--history", "DOT", "-d", "counters,MFLOPS, fp_ops")
    assert [list(row.values())[8:-1] for row in rows] == [
        ["", "", "", ""],
        ["5000000", "", "2.5", "5000000"],
        ["8000000", "0.250000000", "4", "8000000"],
    ]
    assert list(rows[0])[8:] == ["PAPI_FP_OPS", "user_time", "MFLOPS", "fp_ops", "state"]
    text = db.run("--history", "DOT", "-d", "fp_ops").stdout
    assert [row[-2] for row in text_rows(text) if "DOT" in row] == ["-", "5000000", "~8000000"] and "took turns" in text
    assert "-d counters" in db.run("--tree", "2").stdout and "counters" not in db.run("--tree", "1").stdout
    assert "io, PAPI_FP_OPS, flops, mflops" in db.run("--tree", "2", "-d", "user_time", status=1).stderr
    by_rank = db.sql("SELECT pe, sum(value) FROM pat_profile_count WHERE run = 2 GROUP BY pe ORDER BY pe")
    assert [(pe, float(value)) for pe, value in by_rank] == [("0", 4e6), ("1", 1e6)]
    for table, question in ("pat_region_count", "--history DOT"), ("pat_path_count", "--tree 2"):
        db.sql(f"UPDATE {table} SET value = value + 1 WHERE run = 2")
        assert f"edited in {table}" in db.run(*question.split(), "-d", "counters", status=1).stderr


def test_bytes_that_were_not_recorded_are_unknown(db):
    db.store(small_run(profilers=3).message("MAIN/MPI_Send", 2, 50, 0.1, partner=0).io("MAIN/WRITE", 3, 7, 0.1, "out"))
    db.store(small_run(profilers=1, world_size=1, **on_day(1)))
    first, second = (by_path(db.rows("--tree", run, "-d", "bytes,io")) for run in (1, 2))
    assert (first["MAIN/MPI_Send"], first["MAIN/WRITE"]) == (dict(bytes=100, io=0), dict(bytes=0, io=21))
    assert second["MAIN"] == dict(bytes="", io="")
    assert [row["io"] for row in db.rows("--history", "WRITE", "-d", "io")] == ["21"]


def test_the_rest_of_a_run_is_stored_and_removed_with_it(db):
    run = counted_run(0, 1).process(1, host="far", ending=2, ending_code=15).toggle("step", [1.0, 3.0], pe=1)
    run.sample("MAIN/DOT", 5, line=12).sample("MAIN/DOT", 2, line=12, pe=1).sample("MAIN/DOT", 3, function="exp")
    run.row("facts", process=NONE, name="OMP_NUM_THREADS", value="4")
    run.losses += [dict(process=process, cause="the disk was full", count=2) for process in (0, 1)]
    db.store(run)
    assert db.sql("SELECT host, ending, ending_code FROM pat_process WHERE pe = 1") == [["far", "2", "15"]]
    assert db.sql("SELECT pe, name, value FROM pat_fact") == [["", "OMP_NUM_THREADS", "4"]]
    (toggle,) = db.sql("SELECT pe, calls, time, shortest, longest FROM pat_toggle WHERE label = 'step'")
    assert [float(cell) for cell in toggle] == [1, 2, 4, 1, 3]
    lines = db.sql("SELECT label, line, samples FROM pat_line ORDER BY line")
    assert lines == [["exp", "0", "3"], ["DOT", "12", "7"]]
    for question in "--tree 1", "--history DOT":
        assert db.run(*question.split()).stderr == "pat_db: warning: in run 1, the disk was full (4 times)\n"
    tables = "SELECT tablename FROM pg_tables" if db.server else "SELECT name FROM sqlite_master WHERE type = 'table'"
    names = [name for name, in db.sql(tables) if name.startswith("pat_") and name != "pat_schema"]
    sizes = "SELECT " + ", ".join(f"(SELECT count(*) FROM {name})" for name in names)
    assert "0" not in db.sql(sizes)[0]
    db.run("--remove", "1")
    assert set(db.sql(sizes)[0]) == {"0"}


def test_a_run_is_stored_once(db):
    db.work.run(db.work.build_c('int main(void) { start("ALL"); end("ALL"); }'), env={"PAT_RT_COLLECT": "0"})
    (spool,) = db.work.spools()
    assert "is now run 1" in db.run(spool).stdout
    db.work.run("pat_collect", spool)
    assert db.run("-app", "elsewhere", "exprof.prx", "exprof.prx").stdout.count("is already run 1") == 2
    assert db.sizes()[:4] == [1, 1, 1, 1]


def test_dumps_of_one_run_are_told_apart_and_fingerprints_never_change(db):
    db.store(small_run())
    assert "is now run 2" in db.store(small_run().add("MAIN/SOLVE", 11, 2.0))
    assert db.sql("SELECT fingerprint FROM pat_run WHERE id = 1") == [["1700000000000000000/30f3968a0aae0cbd"]]


def test_writers_at_the_same_time(db):
    for day in range(3):
        small_run(**on_day(day)).write(db.work.path / f"{day}.prx")
    writers = [db.start(f"{number % 3}.prx") for number in range(6)]
    assert sum("is now" in writer.communicate()[0] for writer in writers) == 3
    assert [writer.returncode for writer in writers] == [0] * 6 and db.sizes() == [1, 1, 1, 3, 12, 15, 15]


def test_history_follows_a_region_across_edits(db):
    for day, lines in enumerate([(42, 60), (45, 63), (10, 50, 68)]):
        run = Result(**on_day(day)).add("MAIN").add("MAIN/GRID::INIT", 1, day + 1).add("MAIN/MESH::INIT", 2, 0.5)
        for line, callee in zip(reversed(lines), ("LAST", "FIRST", "NEW")):
            name = f"MAIN_par_{line}"
            run.region(name, kind=2, line_start=line, line_stop=line + 3).add(f"MAIN/{name}", 4, line, flags=3)
            run.add(f"MAIN/{name}/{callee}")
        db.store(run, "-ver", day)

    def history(word, *words):
        return [(row["version"], row["function"], float(row["time"])) for row in db.rows("--history", word, *words)]

    followed = [("0", "MAIN_par_42", 42), ("1", "MAIN_par_45", 45), ("2", "MAIN_par_50", 50)]
    assert history("MAIN_par_50") == history("main_PAR_42") == followed
    assert history("MAIN_par_10") == [("2", "MAIN_par_10", 10)]
    assert history("grid::init") == [(str(day), "GRID::INIT", day + 1) for day in range(3)]
    assert history("init", "-ver", "1") == [("1", "GRID::INIT", 2), ("1", "MESH::INIT", 0.5)]
    assert "~42.000000" in db.run("--history", "MAIN_par_50").stdout
    assert "did you mean 'FIRST'" in db.run("--history", "FIRTS", status=1).stderr
    assert "no such run" in db.run("--history", "FIRST", "-app", "none", status=1).stderr


def test_names_stay_text(db):
    names = ["a'); DROP TABLE pat_run; --", 'b,"c"\\N', "=1+1", "tab\tand\nline", "\\.", "caf\udce9 é $1 %s"]
    run = Result(command="sim 'x'\\").add("MAIN")
    for name in names:
        run.add(("MAIN", name), 7, 1.0)
    db.store(run, "-app", names[0], "-ver", names[5], "-exp", names[2])
    stored = {name.replace("\t", r"\x09").replace("\n", r"\x0a").replace("\udce9", r"\xe9") for name in names}
    assert {name for name, in db.sql("SELECT name FROM pat_region WHERE calls = 7")} == stored
    for name in names:
        (row,) = db.rows("--history", name, "-app", names[0], "-ver", names[5])
        assert (row["calls"], row["application"], row["experiment"]) == ("7", names[0], "'=1+1")


def test_one_bad_file_stores_nothing(db):
    db.store(small_run())
    before = db.sizes()
    small_run(**on_day(1)).write(db.work.path / "good.prx")
    small_run(ending=4, **on_day(2)).write(db.work.path / "running.prx")
    db.work.write("bad.prx", "no result")
    for name in ("bad.prx", "running.prx"):
        done = db.run("-app", "new", "good.prx", name, status=1)
        assert name in done.stderr and done.stdout == "" and db.sizes() == before


def test_a_newer_schema_is_refused(db):
    assert "store" in db.run("--list", status=1).stderr
    db.store(small_run())
    assert db.sql("SELECT version FROM pat_schema") == [["1"]]
    db.sql("UPDATE pat_schema SET version = 99")
    for words in (["--list"], ["run.prx"]):
        assert "use a newer PAT" in db.run(*words, status=1).stderr


@pytest.mark.parametrize("is_new", [True, False])
def test_a_full_disk_leaves_the_file_as_it_was(work, is_new):
    db = Repository(work)
    if not is_new:
        db.store(small_run())
    large = Result(**on_day(1))
    for number in range(3000):
        large.add(f"MAIN/PART{number}", 1, 1.0)
    large.write(work.path / "large.prx")
    before = {path: path.read_bytes() for path in work.path.iterdir()}
    room = len(before.get(work.path / "pat.db", b"")) + 80000
    done = db.run("large.prx", status=1, preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (room, room)))
    assert "pat.db: " in done.stderr and "nothing was changed" in done.stderr and done.stdout == ""
    assert {path: path.read_bytes() for path in work.path.iterdir()} == before


def test_which_file(work):
    content = small_run().write(work.path / "exprof.prx").read_bytes()
    assert "exprof.prx: not a repository" in work.run("pat_db", "-db", "exprof.prx", status=1).stderr
    assert "No such file or directory" in work.run("pat_db", "-db", "none/pat.db", status=1).stderr
    work.run("pat_db", env={"PAT_DB": "my runs.db"})
    work.run("pat_db", "-db", ":memory:", env={"PAT_DB": "unused.db"})
    assert sorted(path.name for path in work.path.iterdir()) == [":memory:", "exprof.prx", "my runs.db"]
    assert (work.path / "exprof.prx").read_bytes() == content


def test_ways_to_give_the_password(work, server):
    db = Repository(work, server)
    db.store(small_run())
    home = {"HOME": str(work.path)}
    assert "PGPASSWORD" in db.run("--list", env=home, status=1).stderr
    refusal = db.run("--list", "-pass", "mistaken", env=home, status=1).stderr
    assert "password" in refusal and "mistaken" not in refusal
    db.run("--list", "-pass", PASSWORD, env=home)
    address = f"postgresql://pat:{PASSWORD.replace(' ', '%20')}@127.0.0.1:{server.port}/{db.name}"
    assert "sim" in work.run("pat_db", "--list", "-db", address, env=home).stdout
    work.write(".pgpass", f"127.0.0.1:{server.port}:*:pat:{PASSWORD}\n").chmod(0o600)
    assert "sim" in db.run("--list", env=home).stdout


def test_a_server_that_is_lost_midway_keeps_nothing(work, server):
    db = Repository(work, server)
    db.store(small_run())
    before = db.sizes()
    db.sql("CREATE FUNCTION stall() RETURNS trigger AS 'BEGIN PERFORM pg_sleep(100); END' LANGUAGE plpgsql")
    db.sql("CREATE TRIGGER stall BEFORE INSERT ON pat_profile FOR EACH ROW EXECUTE FUNCTION stall()")
    small_run(**on_day(1)).write(work.path / "next.prx")
    writer = db.start("-ver", "2", "-pass", PASSWORD, "next.prx")
    stalled = "FROM pg_stat_activity WHERE wait_event = 'PgSleep' AND datname = current_database()"
    while writer.poll() is None and not db.sql(f"SELECT pid {stalled}"):
        time.sleep(0.05)
    with open(f"/proc/{writer.pid}/cmdline") as command:
        assert PASSWORD not in command.read()
    db.sql(f"SELECT pg_terminate_backend(pid) {stalled}")
    output, errors = writer.communicate()
    assert (writer.returncode, output, db.sizes()) == (1, "", before) and f"{db.name} on 127.0.0.1" in errors


@pytest.mark.parametrize(
    "words",
    [
        "--list --tree 1",
        "--tree x",
        "--list a.prx",
        "-f xml",
        "-port 0",
        "--list -d time",
        "--tree 1 -d ,",
        "-app " + "x" * 501,
    ],
)
def test_bad_usage(work, words):
    work.run("pat_db", *words.split(), status=2)
    assert not list(work.path.iterdir())
