"""Writes results with h5py, from the tables of doc/result-format.md, for tests that need exact figures."""

import re

import h5py
import numpy

from support.workspace import TESTSUITE

SPECIFICATION = (TESTSUITE.parent / "doc" / "result-format.md").read_text()
TYPES = dict(i32="<i4", u32="<u4", i64="<i8", u64="<u8", f64="<f8", text="S")
NONE = 2**32 - 1
START = 1_700_000_000 * 10**9


def specified_tables():
    """{table: {column: (type, unit)}}"""
    body = SPECIFICATION.split("\n## Tables\n")[1].split("\n## ")[0]
    tables = {}
    for section in body.split("\n### ")[1:]:
        columns = re.findall(r"^\| `(\w+)` \| `(\w+)` \| ?(\S*) \|", section, re.MULTILINE)
        tables[section.split()[0]] = {name: (kind, unit) for name, kind, unit in columns}
    return tables


TABLES = specified_tables()


def encoded(value):
    return value.encode(errors="surrogateescape") if isinstance(value, str) else value


class Result:
    """A run under construction. A path is written MAIN/GRID::INIT; its regions and threads are made as needed."""

    def __init__(self, **facts):
        self.facts = dict(host="box", program="/opt/sim", command="sim", folder="/work", start=START, elapsed=10.0)
        self.facts.update({"profilers": 7, **facts})
        self.processes, self.threads, self.regions, self.paths, self.profile = {}, {}, {}, {}, {}
        self.toggles, self.losses = [], []
        self.process(0)

    def process(self, pe, **facts):
        self.processes.setdefault(pe, dict(self.facts, pe=pe)).update(facts)
        return self

    def thread(self, pe=0, number=0, **facts):
        self.process(pe)
        self.threads.setdefault((pe, number), dict(number=number, open_path=NONE)).update(facts)
        return self

    def region(self, key, **facts):
        if key not in self.regions:
            *scope, name = key.split("::")
            module, host = (scope + ["", ""])[:2]
            line = 10 * len(self.regions) + 1
            self.regions[key] = dict(name=name, module=module, host=host, file="src/sim.f90", rif_id=-1)
            self.regions[key].update(line_start=line, line_stop=line + 8, row=len(self.regions) - 1)
        self.regions[key].update(facts)
        return self

    def path(self, path):
        """The row of PATH, which may also be a tuple of region keys."""
        parent = NONE
        for key in path.split("/") if isinstance(path, str) else path:
            self.region(key)
            parent = self.paths.setdefault((parent, self.regions[key]["row"]), len(self.paths))
        return parent

    def add(self, path, calls=1, time=0.0, pe=0, thread=0, flags=0):
        self.thread(pe, thread)
        self.profile[(pe, thread), self.path(path)] = dict(calls=calls, time=time, flags=flags)
        return self

    def toggle(self, label, times, pe=0, thread=0, still_on=0):
        self.thread(pe, thread)
        squares = float(numpy.var(times)) * len(times) if times else 0.0
        row = dict(label=label, calls=len(times), total=sum(times), squares=squares, open=still_on)
        self.toggles.append(((pe, thread), dict(row, least=min(times, default=0), most=max(times, default=0))))
        return self

    def rows(self):
        process = {pe: row for row, pe in enumerate(sorted(self.processes))}
        thread = {key: row for row, key in enumerate(sorted(self.threads))}
        return dict(
            processes=[self.processes[pe] for pe in process],
            threads=[dict(self.threads[key], process=process[key[0]]) for key in thread],
            regions=list(self.regions.values()),
            paths=[dict(parent=parent, region=region) for parent, region in self.paths],
            profile=[dict(self.profile[key], thread=thread[key[0]], path=key[1]) for key in sorted(self.profile)],
            toggles=[dict(row, thread=thread[key]) for key, row in self.toggles],
            losses=self.losses,
        )

    def write(self, path, **storage):
        """STORAGE goes to h5py, for each column that has rows."""
        with h5py.File(path, "w", libver=("v110", "v110")) as file:
            file.attrs.update(version=numpy.uint32(1), oldest_reader=numpy.uint32(1))
            for name, value in dict(format="PAT result", writer="h5py", id=str(self.facts["start"])).items():
                file.attrs[name] = numpy.bytes_(value)
            for table, rows in self.rows().items():
                for column, (kind, _) in TABLES[table].items():
                    values = [encoded(row.get(column, "" if kind == "text" else 0)) for row in rows]
                    data = numpy.array(values, TYPES[kind])
                    file.create_dataset(f"{table}/{column}", data=data, **(storage if rows else {}))
        return path


def small_run(**facts):
    """Ten seconds in four routines."""
    run = Result(**facts).add("MAIN", 1, 1.0).add("MAIN/SOLVE", 10, 2.0).add("MAIN/SOLVE/DOT", 300, 4.0)
    return run.add("MAIN/OUTPUT", 2, 2.5).add("MAIN/OUTPUT/DOT", 5, 0.5)


def text_rows(text):
    """The lines of a report, each cut into its cells."""
    return [re.split(r" {2,}", line.strip()) for line in text.splitlines()]
