"""Parallel regions and what lies in them.

Each thread works on its own copy of every variable, and the largest state joins that of the master. Work that goes to
any one thread starts from a fixed state, so nothing depends on the schedule.
"""

from contextlib import contextmanager

from .actions import Action
from .constructs import Constructs
from .model import MODULUS, THREADS, Mark


class OpenMP(Constructs):
    most = None  # the variable that holds the largest state

    def more_constructs(self, context):
        allowed = self.program.openmp and not context.quiet and not self.procedure.wild
        return [self.parallel, self.parallel, self.parallel_do, self.parallel_sections] * allowed

    def directive(self, text, act=None):
        return self.put(text, act, "omp")

    @contextmanager
    def team(self, context, construct):
        region, most, fuel = self.region("par"), self.variable(), self.fuel
        self.most, self.fuel = most, self.variable()
        self.set(most, 0)
        self.set(self.fuel, 2)

        def fork(frame):
            frame.before = (frame.state, dict(frame.locals))
            frame.machine.threads = THREADS
            frame.enter(region)

        def join(frame):
            frame.machine.threads, largest = 1, frame.locals[most]
            state, frame.locals = frame.before
            frame.state = (state + largest) % MODULUS

        clauses = f"num_threads({THREADS}) default(firstprivate) reduction(max: {most})"
        region.step = self.directive(f"{construct} {clauses}", fork)
        with self.inside(region):
            yield context.sealed(may_return=False, quiet=True)
        self.put(f"{self.state} = mod({self.state} + {most}, {MODULUS})", join)
        self.fuel = fuel

    def note_state(self):
        most = self.most
        self.put(f"{most} = max({most}, {self.state})", lambda f: f.locals.update({most: max(f.locals[most], f.state)}))

    def restart(self, threads, start):
        self.put(None, lambda f: setattr(f.machine, "threads", threads))
        self.perform(self.stir(start))
        self.set(self.fuel, 2)

    def piece(self, context, start=Action("1", lambda f: 1), last=None):
        self.restart(1, start)
        self.block(context, 1)
        self.start(last or Mark())
        self.note_state()

    def shared_loop(self, context):
        last, labelled = Mark(), self.chance(0.5)
        start = f"do {self.label(last) if labelled else ''}"
        with self.counted(context, "", start, Action("3", lambda f: 3), may_exit=False) as inner:
            index = self.scalars[-1]
            self.piece(inner, Action(index, lambda f: f.locals[index]), last)
            if not labelled:
                self.put("end~do")

    def sections(self, context):
        for number in range(self.random.randint(1, 3)):
            if number or self.chance(0.5):
                self.directive("section")
            self.piece(context)

    def share_work(self, context):
        construct = self.random.choice(["do", "sections", "single", "master"])
        self.directive(construct)
        dict(do=self.shared_loop, sections=self.sections).get(construct, self.piece)(context)
        if construct != "do" or self.chance(0.5):
            self.directive(f"end {construct}" + " nowait" * (construct != "master" and self.chance(0.4)))
        self.restart(THREADS, Action("2", lambda f: 2))

    def critical(self, context):
        self.directive("critical")
        self.block(context, 1)
        self.directive("end critical")

    def task(self, context):
        """A task's path is that of the thread that runs it, so no thread may be inside another construct."""
        self.note_state()
        self.directive("barrier")
        self.directive("task")
        self.block(context, 1)
        self.directive("end task")
        if self.chance(0.5):
            self.directive("taskwait")
        self.restart(THREADS, Action("3", lambda f: 3))

    def synchronise(self, context):
        self.directive(self.random.choice(["barrier", "flush"]))

    def parallel(self, context):
        parts = [self.block, self.share_work, self.share_work, self.critical, self.synchronise]
        with self.team(context, "parallel") as inner:
            for part in self.random.sample(parts, self.random.randint(1, 3)):
                part(inner)
            if self.chance(0.3):
                self.task(inner)
            self.note_state()
            self.directive("end parallel")

    def parallel_do(self, context):
        with self.team(context, "parallel do schedule(dynamic, (1))") as inner:
            self.shared_loop(inner)
            if self.chance(0.5):
                self.directive("end parallel do")

    def parallel_sections(self, context):
        with self.team(context, "parallel sections") as inner:
            self.sections(inner)
            self.directive("end parallel sections")
