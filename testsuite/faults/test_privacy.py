"""Other users who can write in a run's folder can do it no harm, and a result gives away no secret."""

import os
import shutil

import pytest
from support.faults import CALLS, LATER, counts, listing
from support.jobs import processes, rows

STRANGER = 60001
as_two_users = pytest.mark.skipif(os.geteuid() != 0, reason="only root can make another user's files")


def give_away(folder):
    for path in [folder, *folder.iterdir()]:
        os.chown(path, STRANGER, STRANGER, follow_symlinks=False)


def test_nobody_else_can_write_in_a_spool_whatever_the_umask(victim):
    victim.run(env=LATER, umask=0)
    (spool,) = victim.work.spools()
    assert spool.stat().st_mode & 0o777 == 0o755 and {f.stat().st_mode & 0o777 for f in spool.iterdir()} == {0o644}


def test_a_strict_umask_hides_the_spool(traced):
    traced.run(env=LATER, umask=0o077)
    assert traced.work.spools()[0].stat().st_mode & 0o777 == 0o700


@pytest.mark.parametrize("kind", ["link", pytest.param("folder", marks=as_two_users)])
def test_a_spool_that_is_swapped_for_another_is_not_used(victim, fallback, kind):
    work = victim.work
    bait = work.write("trap/0.process", bytes(1 << 20)).parent
    os.mkfifo(bait / "0.events")
    os.symlink(work.write("precious", "data"), bait / "0.draft")
    with victim.paused() as said:
        (spool,) = work.spools()
        spool.rename(work.path / "stolen")
        if kind == "link":
            spool.symlink_to(bait)
        else:
            give_away(bait := bait.rename(spool))
    assert listing(bait) == ["0.draft", "0.events", "0.process"] and (work.path / "precious").read_text() == "data"
    assert (bait / "0.process").read_bytes() == bytes(1 << 20) and any("removed or replaced" in line for line in said)
    assert counts(fallback / "exprof.prx")["KNOWN"] == CALLS["KNOWN"] * victim.ranks


@pytest.mark.mpi
@pytest.mark.parametrize("kind", ["link", pytest.param("folder", marks=as_two_users)])
def test_a_folder_that_was_made_under_a_jobs_name_is_not_used(work, mpi, mpi_program, kind):
    # Under Slurm, the name follows from the job's id.
    env = dict(SLURM_PROCID="0", SLURM_STEP_NUM_TASKS="2", SLURM_STEP_ID="0", SLURM_JOB_ID="7")
    program = mpi.build_c(
        work, 'int main(int count, char **words) { visit("WORK"); return count > 1 && MPI_Init(0, 0); }'
    )
    work.run(program, env={**env, **LATER})
    (planted,) = work.spools()
    shutil.rmtree(planted)
    if kind == "link":
        (work.path / "trap").mkdir()
        planted.symlink_to("trap")
    else:
        planted.mkdir()
        give_away(planted)
    work.run(program, env={**env, **LATER})
    assert listing(planted) == [] and work.calls() == {"WORK": 1}


@as_two_users
def test_a_folder_that_is_swapped_just_after_its_making_is_not_used(work, fallback):
    program = work.build_c(
        f"""
        #include <sys/stat.h>
        int mkdir(const char *path, mode_t mode)
        {{
            static int made;
            return mkdirat(AT_FDCWD, path, mode) || (made++ == 0 && chown(path, {STRANGER}, {STRANGER}));
        }}
        int main(void) {{ visit("WORK"); }}
        """
    )
    assert "Operation not permitted" in work.run(program).stderr
    assert [listing(spool) for spool in work.spools()] == [[]] and counts(fallback / "exprof.prx") == {"WORK": 1}


@as_two_users
def test_a_file_system_that_shows_our_files_as_another_users(work):
    program = work.build_c(
        f"""
        uid_t geteuid(void) {{ return {STRANGER}; }}
        int main(void) {{ visit("WORK"); }}
        """
    )
    assert work.run(program, env=LATER).stderr == "" and listing(*work.spools()) == ["0.process"]
    assert work.calls() == {"WORK": 1}


@as_two_users
def test_another_users_spool_cannot_steer_the_collector(traced):
    work = traced.work
    precious = work.write("home/thesis.prx", "data")
    for name in ("shared", "here"):
        (work.path / name).mkdir()
    traced.run(
        env={**LATER, "PAT_RT_SPOOL_DIR": "shared", "PAT_RT_EXPFILE_DIR": "home", "PAT_RT_EXPFILE_NAME": "thesis"}
    )
    (spool,) = work.spools("shared")
    give_away(spool)
    assert "is another user's, so it stays" in work.run("pat_collect", spool, cwd="here").stderr
    assert listing(precious.parent) == ["thesis.prx"] and precious.read_text() == "data"
    assert traced.is_whole("here/thesis.prx") and listing(spool) == ["0.events", "0.process"]


@as_two_users
def test_an_analyzer_says_when_the_last_run_is_another_users(traced):
    traced.run()
    os.chown(traced.work.path / "exprof.prx", STRANGER, STRANGER)
    assert traced.work.run("pat_report").stderr == ""
    traced.work.path.chmod(0o1777)
    os.mkfifo(traced.work.path / "planted.pre")
    assert "exprof.prx, is another user's" in traced.work.run("pat_report").stderr


@as_two_users
@pytest.mark.parametrize("command, output", [("xtool", "exprof.html"), ("fadapt -INSTR a.f90", "a_adp.f90")])
def test_no_output_goes_through_another_users_link(traced, command, output):
    work, link = traced.work, traced.work.path / output
    traced.run()
    work.write("a.f90", "end\n")
    work.path.chmod(0o777)
    for owner in os.geteuid(), STRANGER:
        precious = work.write("home/thesis", "data")
        link.unlink(missing_ok=True)
        link.symlink_to(precious)
        os.chown(link, owner, owner, follow_symlinks=False)
        work.run(*command.split())
        assert link.read_text() != "data" and (precious.read_text() == "data") == (owner == STRANGER)


HIDDEN = [
    (["--password=S3CRET", "-n", "4"], "--password=*** -n 4"),
    (["--api-key", "S3CRET", "in.nml"], "--api-key *** in.nml"),
    (["-Token", "-S3CRET"], "-Token ***"),
    (["--no-auth", "--password", "S3CRET", "in.nml"], "--no-auth *** *** in.nml"),
    (["DB_PASS=a S3CRET", "x"], "'DB_PASS=***' x"),
    (["host=db password = S3CRET"], "'host=db password =***'"),
    (["--header", "Authorization: Bearer S3CRET"], "--header 'Authorization:***'"),
    (['{"clientSecret": "S3CRET"}'], """'{"clientSecret":***'"""),
    (["-c", "run --passwd S3CRET"], "-c 'run --passwd ***'"),
    (["--db=postgres://me:p@/S3CRET@db.invalid/x"], "--db=postgres://***@db.invalid/x"),
    (["https://S3CRET@git.invalid/a@b"], "https://***@git.invalid/a@b"),
    (["s3://b/o?X-Amz-Signature=S3CRET&v=1"], "'s3://b/o?X-Amz-Signature=***'"),
    (["-genv", "API_KEY", "S3CRET", "-n"], "-genv API_KEY *** -n"),
    (["-uroot", "-pS3CRET", "x"], "-uroot -p*** x"),
    (["-udb_user1", "-pS3CRET"], "-udb_user1 -p***"),
    (["-u", "me", "-pa S3CRET"], "-u me -p***"),
    (["--user=me", "-p", "S3CRET", "x"], "--user=me -p *** x"),
]
NO_PASSWORDS = (
    "-p4 -procs 8 -pGMRES -p in.nml -upwind -pc_type=ilu0 -upwind -p in.nml -u 0.5 -pLow -u me -p2x8 -u me -p 5432"
)
KEPT = ["--passes=3", "keyword=x", "--npass", "2", "key", "in.dat", "file:///a@b", "", "a::b", "größe=1"]
KEPT += [*NO_PASSWORDS.split(), "-u", "-pGMRES", "-u0.5", "-pLow"]


def test_a_command_line_loses_its_secrets(traced):
    work, words = traced.work, [word for given, _ in HIDDEN for word in given]
    work.run(traced.program, *words, *KEPT, f"x://me:S3CRET{'.' * 5000}@host", env=LATER, status=3)
    assert b"S3CRET" not in (work.spools()[0] / "0.process").read_bytes()
    work.run("pat_collect", *work.spools())
    command = processes(work.path / "exprof.prx")[0]["command"].decode()
    assert command == " ".join(
        [str(traced.program), *(shown for _, shown in HIDDEN), *(word or "''" for word in KEPT), "***"]
    )
    work.run(traced.program, "S3CRET", env={"PAT_RT_COMMAND": "0"}, status=3)
    assert processes(work.path / "exprof.prx")[0]["command"].decode() == str(traced.program)


def test_a_secret_without_a_name_is_known_by_its_variable(traced):
    env = dict(DB_PASS="S3CRET=a b", MY_TOKEN="S3CRET-2", SSH_KEY="/home/me/id", USE_AUTH="true", CASE="cylinder")
    words = ["-pS3CRET=a b", "me:S3CRET-2@db", "S3CRET-2", "x://S3CRET-2@db", "/home/me/id", "true", "cylinder"]
    traced.work.run(traced.program, *words, env=env, status=3)
    command = processes(traced.work.path / "exprof.prx")[0]["command"].decode()
    assert command == f"{traced.program} '-p***' me:*** *** x://***@db /home/me/id true cylinder"


def test_only_variables_that_bear_on_speed_are_recorded(victim):
    secrets = dict.fromkeys(["AWS_SECRET_ACCESS_KEY", "OMP_TOKEN", "PAT_DB", "PAT_RT_OTHER", "SLURM_JWT"], "S3CRET")
    victim.run(env={**secrets, **LATER, "OMP_NUM_THREADS": "3"})
    assert not any(b"S3CRET" in file.read_bytes() for file in victim.work.spools()[0].iterdir())
    victim.work.run("pat_collect", *victim.work.spools(), env=secrets)
    facts = rows(victim.work.path / "exprof.prx", "facts")
    assert [fact["value"] for fact in facts if fact["name"] == b"environment"].count(b"OMP_NUM_THREADS=3") == 1
    assert "S3CRET" not in str(facts)
