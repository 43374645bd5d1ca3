"""Writes results with h5py, from the tables of doc/result-format.md, for tests that need exact figures."""

import re

import h5py
import numpy

from support.events import ACTIONS, VALUES, Packer
from support.workspace import TESTSUITE

SPECIFICATION = (TESTSUITE.parent / "doc" / "result-format.md").read_text()
TYPES = dict(i32="<i4", u32="<u4", i64="<i8", u64="<u8", f64="<f8", text="S")
NONE = 2**32 - 1
START = 1_700_000_000 * 10**9


def specified_tables(heading):
    """{table: {column: (type, unit)}}"""
    body = SPECIFICATION.split(f"\n## {heading}\n")[1].split("\n## ")[0]
    tables = {}
    for section in body.split("\n### ")[1:]:
        columns = re.findall(r"^\| `(\w+)` \| `(\w+)` \| ?(\S*) \|", section, re.MULTILINE)
        tables[section.split()[0]] = {name: (kind, unit) for name, kind, unit in columns}
    return tables


TABLES = specified_tables("Tables")
OPTIONAL_TABLES = specified_tables("Optional tables")


def encoded(value):
    return value.encode(errors="surrogateescape") if isinstance(value, str) else value


class Result:
    """A run under construction. A path is written MAIN/GRID::INIT; its regions and threads are made as needed."""

    def __init__(self, **facts):
        self.facts = dict(host="box", program="/opt/sim", command="sim", folder="/work", start=START, elapsed=10.0)
        self.facts.update({"profilers": 7, **facts})
        self.processes, self.threads, self.regions, self.paths, self.profile = {}, {}, {}, {}, {}
        self.toggles, self.losses = [], []
        self.by_thread = {table: [] for table in ("samples", "counts", "messages", "io", "arguments")}
        self.others = {table: [] for table in OPTIONAL_TABLES if table not in self.by_thread}
        self.logs, self.labels, self.block_events = {}, {}, 400
        self.collection = 0.0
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

    def row(self, table, **columns):
        """The number of this row of an optional table; it is added if it is new."""
        if columns not in self.others[table]:
            self.others[table].append(columns)
        return self.others[table].index(columns)

    def detail(self, table, path, pe, thread, **columns):
        self.thread(pe, thread)
        self.by_thread[table].append(((pe, thread), dict(columns, path=self.path(path) if path else NONE)))
        return self

    def sample(self, path, count, line=0, function=None, file="src/sim.f90", pe=0, thread=0):
        """In the code of PATH's own region, or else in FUNCTION, which has no probes."""
        self.path(path or ())
        region = dict(name=function, module="", row=NONE) if function else self.regions[path.split("/")[-1]]
        source = self.row("sources", path=file) if line else NONE
        place = dict(object="/opt/sim", address=4096 + line, source=source, line=line, inlined_into=NONE)
        location = self.row(
            "locations", function=region["name"], module=region["module"], region=region["row"], **place
        )
        return self.process(pe, sample_period=0.01).detail("samples", path, pe, thread, location=location, count=count)

    def count(self, path, counter, value, unit="", pe=0, thread=0):
        counter = self.row("counters", name=counter, unit=unit)
        return self.detail("counts", path, pe, thread, counter=counter, value=value)

    def transfer(self, table, path, kind, calls, size, time, pe, thread, **columns):
        """Also adds the calls and their time to the profile."""
        self.region(path.split("/")[-1], kind=kind, file="", line_start=0, line_stop=0)
        before = self.profile.get(((pe, thread), self.path(path)), dict(calls=0, time=0.0))
        self.add(path, before["calls"] + calls, before["time"] + time, pe, thread)
        columns.update(calls=calls, bin=size.bit_length(), bytes=calls * size, time=time)
        return self.detail(table, path, pe, thread, **columns)

    def message(self, path, calls, size, time, partner=NONE, direction=1, pe=0, thread=0, errors=0):
        columns = dict(partner=partner, direction=direction, messages=calls, errors=errors)
        return self.transfer("messages", path, 22, calls, size, time, pe, thread, **columns)

    def io(self, path, calls, size, time, file, direction=1, pe=0, thread=0, errors=0):
        columns = dict(io_file=self.row("io_files", name=file), direction=direction, errors=errors)
        return self.transfer("io", path, 25, calls, size, time, pe, thread, **columns)

    def label(self, number, title, format=""):
        """For the user events with this number that are added from now on."""
        self.labels[number] = dict(label=title, format=format)
        return self

    def communicator(self, id, members, name="", first_group=None):
        sizes = dict(size=len(members), first_group=first_group or len(members))
        self.row("communicators", id=id, name=name, first_member=len(self.others["members"]), **sizes)
        self.others["members"] += [dict(pe=pe) for pe in members]
        return self

    def event_row(self, action, arguments):
        if action.endswith("enter"):
            path = self.path(arguments[0])
            if isinstance(arguments[0], str) and (name := arguments[0].split("/")[-1]).startswith("MPI_"):
                self.regions[name].setdefault("kind", 22)
            return path
        if action == "user":
            return self.row("event_types", action=2, number=arguments[0], **self.labels.get(arguments[0], {}))
        if action in ("mark", "on", "off"):
            number = arguments[1] if action == "mark" else 0
            return self.row("event_types", action=ACTIONS.index(action), number=number, label=arguments[0])
        return None

    def events(self, *events, pe=0, thread=0):
        """Append events, as support/events.py spells them, to a thread's log. The profile is left as it is."""
        log = self.thread(pe, thread).logs.setdefault((pe, thread), [])
        for time, action, *arguments in events:
            values = arguments[len(arguments) - VALUES.get(action, 0) :]
            log.append((time, action, self.event_row(action, arguments), values))
        return self

    def write_events(self, file):
        packer = Packer([parent for parent, _ in self.paths], self.block_events)
        for row, key in enumerate(sorted(self.threads)):
            packer.add_thread(row, self.logs.get(key, []))
        packer.write(file, any(event[1].endswith("enter") for log in self.logs.values() for event in log))

    def optional_rows(self, thread):
        tables = dict(self.others)
        for table, rows in self.by_thread.items():
            order = list(OPTIONAL_TABLES[table])[:3]
            rows = [dict(row, thread=thread[key]) for key, row in rows]
            tables[table] = sorted(rows, key=lambda row: [row[column] for column in order])
        return {table: rows for table, rows in tables.items() if rows}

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
            **self.optional_rows(thread),
        )

    def write(self, path, **storage):
        """STORAGE goes to h5py, for each column that has rows."""
        with h5py.File(path, "w", libver=("v110", "v110")) as file:
            file.attrs.update(version=numpy.uint32(1), oldest_reader=numpy.uint32(1), collection=self.collection)
            for name, value in dict(format="PAT result", writer="h5py", id=str(self.facts["start"])).items():
                file.attrs[name] = numpy.bytes_(value)
            for table, rows in self.rows().items():
                for column, (kind, _) in (TABLES | OPTIONAL_TABLES)[table].items():
                    values = [encoded(row.get(column, "" if kind == "text" else 0)) for row in rows]
                    data = numpy.array(values, TYPES[kind])
                    file.create_dataset(f"{table}/{column}", data=data, **(storage if rows else {}))
            if self.logs:
                self.write_events(file)
        return path


def small_run(**facts):
    """Ten seconds in four routines."""
    run = Result(**facts).add("MAIN", 1, 1.0).add("MAIN/SOLVE", 10, 2.0).add("MAIN/SOLVE/DOT", 300, 4.0)
    return run.add("MAIN/OUTPUT", 2, 2.5).add("MAIN/OUTPUT/DOT", 5, 0.5)


def text_rows(text):
    """The lines of a report, each cut into its cells."""
    return [re.split(r" {2,}", line.strip()) for line in text.splitlines()]
