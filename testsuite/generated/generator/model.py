"""Procedures as flat lists of steps, and the machine that runs them."""

from collections import Counter
from dataclasses import dataclass, field

MODULUS = 10007
LAST_DEPTH = 7  # the argument that asks a procedure to STOP
THREADS = 2


class Stop(Exception):
    pass


@dataclass(eq=False)
class Mark:
    """A place among the steps. It gets a label when a statement names it."""

    index: int = -1
    label: int = 0


RETURN = Mark()


@dataclass(eq=False)
class Step:
    text: str | None  # None for a step of the machine alone
    act: object = None  # takes the frame; returns a mark to jump to, or None
    mark: Mark | None = None  # whose label it bears
    regions: tuple = ()  # those around it, within its procedure
    form: str = "code"  # or alone (on its line), landing (only if labelled), conditional, omp, adp
    line: int = 0  # set by the layout


@dataclass(eq=False)
class Region:
    kind: str  # sub, user, par, loop, outer, call, io, branch
    name: str  # its own, or else its procedure's
    step: Step | None = None
    optional: bool = False  # a jump may enter it, so fadapt may do without it

    def __str__(self):
        word = "loop" if self.kind == "outer" else self.kind
        return self.name.upper() + ("" if word in ("sub", "user") else f"_{word}_{self.step.line}")


@dataclass(eq=False)
class Procedure:
    """A subroutine takes (state, depth). A function takes (value, depth) and returns its state."""

    name: str
    is_function: bool = False
    prefix: str = ""  # pure, elemental or recursive
    module: str = ""
    host: "Procedure | None" = None
    alternates: int = 0
    quiet: bool = True  # it may run in any thread, and within an output statement
    wild: bool = False  # it has jumps into constructs
    cost: int = 50  # steps that a call takes, roughly
    steps: list = field(default_factory=list)
    entries: list = field(default_factory=list)

    @property
    def is_pure(self):
        return self.prefix in ("pure", "elemental")


@dataclass(eq=False)
class Entry:
    """A way into a procedure: its first statement, or an ENTRY."""

    name: str
    procedure: Procedure
    start: Mark

    def __post_init__(self):
        self.region = Region("sub", self.name)
        self.procedure.entries.append(self)


class Frame:
    def __init__(self, machine, path, state, depth):
        self.machine, self.path = machine, path
        self.state = self.argument = state
        self.depth = depth
        self.alternate = 0
        self.locals = {}

    def enter(self, region):
        self.path += (region,)
        self.machine.counts[self.path] += self.machine.threads

    def call(self, entry, state, depth):
        return self.machine.call(entry, self.path, state, depth)


class Machine:
    def __init__(self):
        self.counts, self.output, self.status = Counter(), [], 0
        self.threads = 1  # how many are doing the same
        self.steps = 0

    def call(self, entry, path, state, depth):
        frame = Frame(self, path, state, depth)
        frame.enter(entry.region)
        base, steps, index = frame.path, entry.procedure.steps, entry.start.index
        while index < len(steps):
            self.steps += 1
            step = steps[index]
            frame.path = base + step.regions
            target = step.act(frame) if step.act else None
            if target is RETURN:
                break
            index = target.index if target else index + 1
        return frame

    def run(self, entry):
        try:
            self.call(entry, (), 0, 0)
        except Stop as stop:
            self.status = stop.args[0]
        return self

    def paths(self, is_measured):
        """The calls by path, as a report shows them when only some regions are measured."""
        counts, folded = Counter(), {(): ()}
        for path, calls in self.counts.items():  # a path comes after its parent
            names = folded[path] = self.fold(path, folded, is_measured)
            if is_measured(path[-1]):
                counts["/".join(names)] += calls
        return dict(counts)

    def fold(self, path, folded, is_measured):
        """A region's third appearance counts as its second."""
        if path in folded:
            return folded[path]
        names, name = self.fold(path[:-1], folded, is_measured), str(path[-1])
        if not is_measured(path[-1]):
            return names
        places = [place for place, other in enumerate(names) if other == name]
        return names[: places[1] + 1] if len(places) > 1 else (*names, name)
