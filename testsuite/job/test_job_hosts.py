"""One job on three hosts with disks and clocks of their own, made of namespaces."""

import collections
import os
import shutil
import subprocess
from pathlib import Path

import pytest

from support.events import read_events
from support.jobs import facts, processes, rows, warnings
from support.mpi import ENVIRONMENT

SCRIPT = Path(__file__).with_name("three_hosts.sh")
UNSHARE = ["unshare", "--map-root-user", "--net", "--mount", "--uts", "--pid", "--mount-proc", "--fork", "--kill-child"]
SKEWS = dict(alpha="0,0", beta="3000000,200000", gamma="-7000000,-200000")
# MPICH starts its ranks over the network, but keeps to shared memory: over TCP, 4.0 can hang in MPI_Finalize by itself.
NETWORK = dict(
    HYDRA_LAUNCHER="rsh",
    HYDRA_LAUNCHER_EXEC=str(SCRIPT),
    HYDRA_IFACE="eth0",
    OMPI_MCA_plm="rsh",
    OMPI_MCA_plm_rsh_agent=str(SCRIPT),
    OMPI_MCA_plm_rsh_no_tree_spawn="1",
    OMPI_MCA_rtc="^hwloc",
    OMPI_MCA_btl="self,tcp",
    OMPI_MCA_btl_tcp_if_include="eth0",
    OMPI_MCA_oob_tcp_if_include="eth0",
    PRTE_MCA_rmaps_default_mapping_policy="slot",
    PRTE_MCA_plm="ssh",
    PRTE_MCA_plm_ssh_agent=str(SCRIPT),
    PRTE_MCA_plm_ssh_no_tree_spawn="1",
)
ROUNDS, AT_ONCE, LEFT_WAITING = 6, 1, 2

RING = r"""
    #include <expm.h>
    static void pass(int rank, int size, int tag)
    {
        int token = rank, from = (rank + size - 1) % size, is_there = 0;
        MPI_Send(&token, 1, MPI_INT, (rank + 1) % size, tag, MPI_COMM_WORLD);
        while (tag == LEFT_WAITING && !is_there) {
            MPI_Iprobe(from, tag, MPI_COMM_WORLD, &is_there, MPI_STATUS_IGNORE);
            rest(0.02);
        }
        MPI_Recv(&token, 1, MPI_INT, from, tag, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
    }

    int main(int count, char **words)
    {
        int rank, size;
        start("MAIN");
        for (int i = 0; i < atoi(words[1]); i++)
            visit("BEFORE");
        MPI_Init(NULL, NULL);
        MPI_Comm_rank(MPI_COMM_WORLD, &rank);
        MPI_Comm_size(MPI_COMM_WORLD, &size);
        for (int i = 0; i < ROUNDS; i++) {
            pass(rank, size, LEFT_WAITING);
            pass(rank, size, AT_ONCE);
        }
        DUMP;
        MPI_Finalize();
        visit("AFTER");
        end("MAIN");
    }
"""


class Cluster:
    def __init__(self, work, mpi):
        self.work, self.mpi = work, mpi

    def start(self, ranks_a_host, calls_before=1, shared=(), dump="", env=None):
        """SHARED names the hosts that have alpha's disk."""
        (self.work.path / "job").mkdir()
        for host, skew in SKEWS.items():
            self.work.write(f"{host}.skew", skew)
            disk = self.work.path / "disk" / host
            disk.symlink_to("alpha") if host in shared else disk.mkdir(parents=True)
        macros = dict(ROUNDS=ROUNDS, AT_ONCE=AT_ONCE, LEFT_WAITING=LEFT_WAITING, DUMP=dump)
        self.mpi.build_c(self.work, RING, *(f"-D{name}={value}" for name, value in macros.items()))
        rank = f'PAT_RT_CLOCK_SKEW=$(cat "../$(hostname).skew") exec ../measured {calls_before}'
        hosts = ",".join(f"{host}:{ranks_a_host}" for host in SKEWS)
        job = self.mpi.command(3 * ranks_a_host, "-host", hosts, "sh", "-c", rank)
        return self.work.run(*UNSHARE, SCRIPT, *job, env={**ENVIRONMENT, **NETWORK, **(env or {})})

    def files(self, host):
        return sorted(os.listdir(self.work.path / "disk" / host))


@pytest.fixture
def cluster(work, mpi):
    probe = "mount -t sysfs sysfs /sys && ip link add switch type bridge && ip link add one type veth peer name two"
    if not all(map(shutil.which, ("unshare", "nsenter", "ip"))):
        pytest.skip("making hosts needs the packages util-linux and iproute2")
    tried = subprocess.run([*UNSHARE, "sh", "-c", probe], capture_output=True, text=True)
    if tried.returncode != 0:
        pytest.skip(f"network namespaces are not allowed here: {tried.stderr.strip()}")
    return Cluster(work, mpi)


def flights(result):
    """For each message: its tag, sender and receiver, and the nanoseconds from sending to arrival."""
    sent, arrived = collections.defaultdict(list), collections.defaultdict(list)
    for (pe, _), events in read_events(result).items():
        for time, action, *values in events:
            if action == "send":
                sent[values[1], pe, values[0]].append(time)
            elif action == "receive":
                arrived[values[1], values[0], pe].append(time)
    return [(*key, stop - start) for key in sent for start, stop in zip(sent[key], arrived[key], strict=True)]


def arrive_too_soon(result):
    """A message that is taken at once may be quicker than the comparison of clocks was on a busy machine."""
    errors = collections.defaultdict(int, {pe: int(error) for pe, error in facts(result, "clock_error_ns").items()})
    found = flights(result)
    assert len(found) == 2 * ROUNDS * len(processes(result))
    return [
        (tag, sender, receiver, time)
        for tag, sender, receiver, time in found
        if time < (-errors[sender] - errors[receiver] if tag == AT_ONCE and sender // 2 != receiver // 2 else 0)
    ]


def without_moments(work, spool, name, offsets):
    """The result of SPOOL with the ticks of these comparisons of clocks erased."""
    for file in Path(shutil.copytree(spool, work.path / name)).glob("*.process"):
        data = bytearray(file.read_bytes())
        job = int.from_bytes(data[12:16], "little") + 32
        for offset in offsets:
            data[job + offset : job + offset + 8] = bytes(8)
        file.write_bytes(data)
    work.run("pat_collect", "-o", f"{name}.prx", name)
    return work.path / f"{name}.prx"


def test_no_message_arrives_before_it_was_sent(work, cluster):
    done = cluster.start(2, env={"EXPROF_SWITCHES": "xce", "PAT_RT_COLLECT": "0"})
    (spool,) = work.spools("disk/alpha")
    assert not warnings(done) and cluster.files("beta") == cluster.files("gamma") == []
    result = without_moments(work, spool, "aligned", [])
    assert [rank["host"].decode() for rank in processes(result)] == [host for host in SKEWS for _ in range(2)]
    assert arrive_too_soon(result) == []
    errors = facts(result, "clock_error_ns")
    assert errors.keys() == {2, 3, 4, 5} and errors[2] == errors[3] and errors[4] == errors[5]
    assert arrive_too_soon(without_moments(work, spool, "no_offset", [32, 64]))
    assert arrive_too_soon(without_moments(work, spool, "no_drift", [64]))


def test_data_travels_in_pieces_from_the_hosts_that_do_not_share(work, cluster):
    cluster.start(2, calls_before=400_000, shared=["beta"], env={"EXPROF_SWITCHES": "xce"})
    assert cluster.files("alpha") == ["exprof.prc", "exprof.pre", "exprof.prx"] and cluster.files("gamma") == []
    result = work.path / "disk/alpha/exprof.prx"
    calls = work.calls("function,pe", result)
    assert [calls["BEFORE", str(pe)] for pe in range(6)] == [400_000] * 6
    assert [calls.get(("AFTER", str(pe)), 0) for pe in range(6)] == [1, 1, 1, 1, 0, 0]
    assert facts(result, "data_ends_at") == {4: "MPI_Finalize", 5: "MPI_Finalize"}
    assert "incomplete" not in work.run("pat_report", result).stderr
    events = collections.Counter()
    for block in rows(result, "event_blocks"):
        events[block["thread"]] += block["events"]
    assert len(events) == 6 and min(events.values()) > 800_000


def test_a_long_transfer_is_left_for_later(work, cluster):
    (warning,) = warnings(cluster.start(1, env={"PAT_RT_HOLD": "0"}))
    (spool,) = work.spools("disk/alpha")
    assert "2 ranks stays on their hosts" in warning and f"pat_collect '{work.path}/job/{spool.name}'" in warning
    assert "other hosts" in work.run("pat_collect", spool).stderr and spool.exists()
    for host in ("beta", "gamma"):
        shutil.copytree(work.path / "disk" / host / spool.name, spool, dirs_exist_ok=True)
    work.run("pat_collect", "-o", "whole.prx", spool)
    assert work.calls("function", "whole.prx")["AFTER"] == 3 and not spool.exists()


def test_a_dump_gathers_the_hosts(work, cluster):
    assert not warnings(cluster.start(1, dump='xprof_dump("early.prx")'))
    assert cluster.files("alpha") == ["early.prx", "exprof.prc", "exprof.pre", "exprof.prx"]
    assert cluster.files("beta") == cluster.files("gamma") == []
    assert work.calls("function", "disk/alpha/early.prx") == {"MAIN": 3, "BEFORE": 3}
    assert work.calls("function", "disk/alpha/exprof.prx")["MPI_Finalize"] == 3
