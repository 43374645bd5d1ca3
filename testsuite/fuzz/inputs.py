"""The fuzzers' first inputs, made by PAT's own tools from the test programs."""

import functools
import re
import shutil
import struct
import sys

from support.workspace import PREFIX, TESTSUITE

sys.path.insert(0, str(TESTSUITE / "generated"))

from generator.layout import Layout  # noqa: E402
from generator.units import Program  # noqa: E402

NEXT_FILE = b"\f"
FIXED_FORM, EVERY_KIND = 0x01, 0xFE
CASES = sorted(path for path in (TESTSUITE / "cases").rglob("*") if path.suffix in (".f", ".f90"))
BLOCK_HEAD, THREAD_BLOCK, EVENT_LOG_BLOCK = 32, 4, 13
TRACE = dict(EXPROF_SWITCHES="xce", PAT_RT_IO="1")
# What the cases lack, and chance would hardly find.
RARE_FORTRAN = [
    b"#define A\n#if defined(B) && C > 1\n#elif A\n#endif\n#ifdef D\n#endif\nend\n",
    b"subroutine s\n!$omp target\ncall t\n!$omp end target\nend\nsubroutine t\nx = f(1)\nend\nfunction f(i)\nend\n",
    b"!$omp parallel do simd default(none) linear(j:k+1) if(simd:a) reduction(+:x) lastprivate(y) schedule(static,n)\n"
    b"do i = 1, m\nj = j + 1\nend do\nend\n",
]


def fortran_seed(suffix, text, included=b""):
    text = re.sub(rb"(?m)^! .*\n", b"", re.sub(rb"\w+\.inc", b"part.inc", text))
    return struct.pack("<H", EVERY_KIND | FIXED_FORM * (suffix == ".f")) + text + NEXT_FILE + included


def blocks_of(image):
    """The type, the body's address and the body's offset of each."""
    at = struct.unpack_from("<I", image, 12)[0]
    while at < len(image):
        kind, size, address = struct.unpack_from("<IIQ", image, at)
        yield kind, address, at + BLOCK_HEAD
        at += size


def chunks_of(image):
    """These logs are too short to leave their buffers, so their first halves are copied. spool.c adds the checksums."""
    offsets = {address: at for _, address, at in blocks_of(image)}
    for at in (at for kind, _, at in blocks_of(image) if kind == EVENT_LOG_BLOCK):
        written, flushed, _, buffer, number = struct.unpack_from("<4QI", image, at)
        size = (written - flushed) // 4
        for skipped in (0, size) if size else ():
            yield struct.pack("<IIQQ", number, size, flushed + skipped, 0) + image[offsets[buffer] + skipped :][:size]


def before_first_thread(image):
    used = next(at for kind, _, at in blocks_of(image) if kind == THREAD_BLOCK) - BLOCK_HEAD
    return image[:16] + struct.pack("<QQ", used, 0) + image[32:used]


def bundle(spool, change=bytes):
    """The first two ranks of a spool, as spool.c takes them."""
    files = []
    for process in sorted(spool.glob("[01].process")):
        image, events = process.read_bytes(), process.with_suffix(".events")
        image = change(image[: struct.unpack_from("<Q", image, 16)[0]])
        files += [image, events.read_bytes() if events.exists() else b"".join(chunks_of(image))]
    return b"".join(struct.pack("<Q", len(data)) + data + bytes(-len(data) % 8) for data in files)


def kept_as(number, **env):
    return dict(env, PAT_RT_COLLECT="0", PAT_RT_EXPFILE_DIR="runs", PAT_RT_EXPFILE_NAME=f"run{number}")


class Seeds:
    """Has a method for each target. MPI may be None."""

    def __init__(self, work, mpi):
        self.work, self.mpi = work, mpi

    @functools.cached_property
    def spools(self):
        """A whole trace, a killed one, a profile with the heap, counters and arguments, and a trace of MPI."""
        work = self.work
        shutil.rmtree(work.path / "runs", ignore_errors=True)
        (work.path / "runs").mkdir()
        flags = "-g", "-O1", "-fopenmp", "-D_GNU_SOURCE", f"-I{TESTSUITE.parent}"
        work.run("gcc", *flags, TESTSUITE / "fuzz/varied.c", "-o", "varied", "-lpat")
        work.run("./varied", env=kept_as(0, **TRACE, PAT_RT_FUNCTION_LIMITS="odd"))
        work.run("./varied", "killed", env=kept_as(1, **TRACE), status=-9)
        counted = kept_as(2, PAT_RT_HWPC="perf::PAGE-FAULTS,perf::TASK-CLOCK")  # where the system allows it
        patched = ("-T", "traced") if any(PREFIX.glob("lib*/**/libpatpatch.so*")) else ()
        work.run("pat_run", "-g", "heap,io", *patched, "./varied", env=counted, may_skip=False)
        if self.mpi:
            flags = "-DBINDING=2", "-fallow-argument-mismatch", "-ffree-line-length-none", "-w"
            self.mpi.run(work, 3, self.mpi.build(work, TESTSUITE / "mpi/traffic.F90", *flags), env=kept_as(3, **TRACE))
        return work.spools("runs")

    @functools.cached_property
    def results(self):
        """Fills the folder results, where result.c looks."""
        shutil.rmtree(self.work.path / "results", ignore_errors=True)
        (self.work.path / "results").mkdir()
        for number, spool in enumerate(self.spools):
            self.work.run("pat_collect", "--keep", "-o", f"results/{number}.prx", spool)
        return sorted((self.work.path / "results").glob("*.prx"))

    def fortran(self):
        for path in CASES:
            included = path.with_suffix(".inc")
            yield fortran_seed(path.suffix, path.read_bytes(), included.read_bytes() if included.exists() else b"")
        yield from (fortran_seed(".f90", text) for text in RARE_FORTRAN)
        for number in range(12):
            for name, text in Layout(number, fixed=number % 2 == 0).write(Program(number, 1).steps).items():
                yield fortran_seed(name[name.rindex(".") :], text)

    def rif(self):
        for number, path in enumerate(CASES[::4]):
            self.work.run("fadapt", "-INSTR", "-prof:LOOP", f"-rif=RIF{number % 3}", "-o", "-", path, status=None)
        return [path.read_bytes() for path in sorted(self.work.path.glob("RIF?"))]

    def filter(self):
        examples = re.findall(rb"(?s)```filter\n(.*?)```", (TESTSUITE.parent / "doc/choosing.md").read_bytes())
        rules = b'version 1\nexclude [a-r]* grid::* ::add@"my dir/*.f":12, ?_loop_* # why\ninclude file ./a/ a\\ b\n'
        scorep = b"SCOREP_FILE_NAMES_BEGIN EXCLUDE */a.f SCOREP_FILE_NAMES_END\n"
        scorep += b"SCOREP_REGION_NAMES_BEGIN EXCLUDE * INCLUDE MANGLED __grid_MOD_add SCOREP_REGION_NAMES_END\n"
        return [NEXT_FILE.join([text, b"GRID::ADD", b"my dir/a.f"]) for text in (*examples, rules, scorep)]

    def huffman(self):
        counts = [1, 1]
        while counts[-1] < 10000:
            counts.append(counts[-1] + counts[-2])
        skewed = b"".join(struct.pack("<BH", byte, count) for byte, count in enumerate(counts))
        return [b"\1" + skewed, b"\0" + bytes(range(256)), b"\0" + CASES[0].read_bytes()]

    def sis(self):
        self.work.run("pat_report", "-f", "sis", "-o", "logs", self.spools[0])
        logs = [path.read_bytes() for path in sorted(self.work.path.rglob("sisprofile.*.log"))]
        return [*logs, NEXT_FILE.join(logs[:3])]

    def spool(self):
        return [*map(bundle, self.spools), bundle(self.spools[0], before_first_thread)]

    def result(self):
        return [bytes([number, command]) for number in range(len(self.results)) for command in range(32)]
