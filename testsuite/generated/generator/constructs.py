"""Blocks, loops, choices and user regions."""

from contextlib import contextmanager
from dataclasses import replace
from functools import partial

from .actions import Action, Actions
from .model import Mark, Region

DEEPEST = 4


def skip_unless(test, onward, frame):
    return None if test.run(frame) else onward


def evaluate(value, frame):
    value.run(frame)


def count_down(name, frame):
    frame.locals[name] -= 1
    return frame.locals[name] > 0


class Constructs(Actions):
    has_scope = False

    def block(self, context, least=0, between=None):
        """BETWEEN is called before each statement but the first."""
        marks = [Mark() for _ in range(self.random.randint(least, least + 3))]
        for place, mark in enumerate(marks):
            if between and place:
                between()
            if self.chance(0.05):
                self.label(mark)
            self.start(mark)
            ahead, behind = (*marks[place + 1 :], *context.ahead), (*context.behind, *marks[: place + 1])
            self.statement(replace(context, ahead=ahead, behind=behind, depth=context.depth + 1))

    def statement(self, context):
        procedure = self.procedure
        makers = [self.simple] * 18 + [self.goto_back, self.conditional, self.unguarded]
        may_recur = self.cycle and self.recursions and context.repeats < 3 and context.quiet == procedure.quiet
        makers += [self.recursion] * 8 * bool(may_recur)
        makers += [self.assigned_goto, self.jump_in] * bool(procedure.wild and context.ahead)
        makers += [self.stop, lambda c: self.formatted(c, Mark())] * (not context.quiet)
        if context.depth < DEEPEST - (context.depth > 1 and self.chance(0.5)):
            makers += [self.if_, self.select, self.scope, self.do, self.do, self.labelled_do, self.do_while, self.if_]
            makers += [self.user_region] * (not procedure.wild)
            makers += [self.concurrent] + self.more_constructs(context)
        self.random.choice(makers)(context)

    def more_constructs(self, context):
        return []

    @contextmanager
    def inside(self, region):
        self.regions += (region,)
        yield
        self.regions = self.regions[:-1]

    def construct_name(self):
        name = self.program.name(["loop", "exit", "do", "end", "cycle"]) if self.chance(0.5) else ""
        return name, f"{name}: " if name else ""

    def arm(self, text, act, context, end, between=None, may_be_empty=False):
        """ACT jumps past the arm if it is not taken. The compiler drops the calls of a test that decides nothing."""
        region = self.region("branch")
        region.step = self.put(text, act)
        self.put(None, lambda f: f.enter(region))
        with self.inside(region):
            self.block(context, 2 if between else 0, between)
            if not may_be_empty:
                self.perform(self.idle(context))
        self.put(None, lambda f: end)

    def choice(self, context, name, arms, closing):
        """ARMS are Actions that say whether they are taken."""
        last, calls = Mark(), any(f"mod({self.state}/" not in arm.text for arm in arms)
        context = replace(context, ahead=(last, *context.ahead), constructs=(*context.constructs, (name, last, None)))
        for arm in arms:
            onward = Mark()
            act = partial(skip_unless, arm, onward)
            self.arm(arm.text, act, context, last, may_be_empty=arm is not arms[-1] or not calls)
            self.place(onward)
        self.start(last)
        self.put(f"{closing} {name}")

    def if_(self, context):
        name, prefix = self.construct_name()
        tests = [self.condition(context) for _ in range(self.random.choice([1, 1, 2, 3]))]
        arms = [Action(f"{prefix}if ({tests[0].text}) then", tests[0].run)]
        arms += [Action(f"else~if ({test.text}) then {name}", test.run) for test in tests[1:]]
        arms += [Action(f"else {name}", lambda f: True)] * self.chance(0.5)
        self.choice(context, name, arms, "end~if")

    def select(self, context):
        (name, prefix), value, key = self.construct_name(), self.below(context, 4), object()
        self.put(f"{prefix}select~case ({value.text})", lambda f: f.locals.update({key: value.run(f)}))
        cases = self.random.sample([("(0)", {0}), ("(1:2)", {1, 2}), ("(3, 4)", {3})], self.random.randint(1, 3))
        if self.chance(0.5):
            rest = {0, 1, 2, 3}.difference(*(values for _, values in cases))
            cases.insert(self.random.randint(0, len(cases)), ("default", rest))
        arms = [Action(f"case {text}", lambda f, values=values: f.locals[key] in values) for text, values in cases]
        self.choice(context, name, arms, "end~select")

    def jump_in(self, context):
        target, last, test = Mark(), Mark(), self.condition(context)

        def land():
            if target.index < 0:
                self.start(target)
                self.put("continue")

        self.perform(Action(f"go~to {self.label(target)}", lambda f: target), self.condition(context))
        self.arm(f"if ({test.text}) then", partial(skip_unless, test, last), context, last, land)
        self.place(last)
        self.put("end~if")

    def scope(self, context):
        (name, prefix), last = self.construct_name(), Mark()
        self.has_scope = True
        if any(region.kind == "par" for region in self.regions):
            self.put("continue")  # a BLOCK right below a directive would be all of its construct
        keyword = self.random.choice(["block", "block", "associate"])
        self.put(prefix + keyword + ("" if keyword == "block" else f" (alias => {self.array})"))
        if keyword == "block" and self.chance(0.6):
            self.put(self.random.choice(["integer :: unused(3)", "real spare"]))
        self.block(replace(context, ahead=(last, *context.ahead), constructs=(*context.constructs, (name, last, None))))
        self.start(last)
        self.put(f"end~{keyword} {name}")

    @contextmanager
    def loop(self, context, name, text, begin, goes_on, may_exit=True):
        """Yields the context of its body, which is to be followed by its last statement."""
        region, test, end = self.region("loop" if context.in_loop else "outer"), Mark(), Mark()
        region.step = self.put(text, lambda f: f.enter(region) or begin(f))
        with self.inside(region):
            self.place(test)
            self.put(None, lambda f: None if goes_on(f) else end)
            constructs = (*context.constructs, (name, end if may_exit else None, test))
            yield replace(context, constructs=constructs, repeats=2 * context.repeats, in_loop=True)
            self.put(None, lambda f: test)
        self.place(end)

    def counted(self, context, name, start, trips, **options):
        variable = self.variable()

        def begin(frame):
            frame.locals.update({variable: 0, (variable, "trips"): trips.run(frame)})

        def goes_on(frame):
            frame.locals[variable] += 1
            return frame.locals[variable] <= frame.locals[variable, "trips"]

        return self.loop(context, name, f"{start} {variable} = 1, {trips.text}", begin, goes_on, **options)

    def body(self, context, last):
        self.block(replace(context, ahead=(last, *context.ahead)), 1)
        self.start(last)

    def do(self, context):
        (name, prefix), last = self.construct_name(), Mark()
        label = self.label(last) if self.chance(0.2) else ""
        with self.counted(context, name, f"{prefix}do {label}", self.below(context, 4)) as inner:
            self.body(inner, last)
            self.put(f"end~do {name}")

    def labelled_do(self, context, last=None):
        last = last or Mark()
        with self.counted(
            context, "", f"do {self.label(last)}{self.random.choice(',  ')}", self.below(context, 4)
        ) as inner:
            if inner.repeats < 8 and self.chance(0.4):
                if self.chance(0.5):
                    self.simple(inner)
                self.labelled_do(inner, last)
                return
            self.body(inner, last)
            if self.chance(0.5):
                self.put("continue")
            else:
                self.terminal(inner)

    def concurrent(self, context):
        index, value = self.variable(), self.value(replace(context, pure=True, repeats=2 * context.repeats))
        # gfortran 16 takes such a name for the type that may stand first there.
        while index in ("integer", "real"):
            index = self.variable()
        text = f"do concurrent ({index} = 1:2)"
        with self.loop(context, "", text, lambda f: f.locals.update({index: 3}), partial(count_down, index)):
            self.put(f"{self.array}({index}) = {value.text}", partial(evaluate, value))
            self.put("end~do")

    def do_while(self, context):
        (name, prefix), last, count, trips = self.construct_name(), Mark(), self.variable(), self.below(context, 4)
        test = Action(f"{count} < {trips.text}", lambda f: f.locals[count] < trips.run(f))
        endless = self.chance(0.4)
        self.set(count, 0)
        text = prefix + ("do" if endless else f"do while ({test.text})")
        with self.loop(context, name, text, lambda f: None, lambda f: endless or test.run(f)) as inner:
            if endless:
                end = inner.constructs[-1][1]
                self.perform(Action("exit", lambda f: end), Action(f".not. ({test.text})", lambda f: not test.run(f)))
            self.add(count, 1)
            self.body(inner, last)
            self.put(f"end~do {name}")

    def user_region(self, context):
        region, single = Region("user", self.program.name(["part", "begin", "end"])), self.chance(0.5)
        self.put("continue", form="landing")
        self.put(f"profile {region.name} {'' if single else 'begin'}", lambda f: f.enter(region), "adp")
        with self.inside(region):
            if single:
                self.random.choice([self.simple, self.if_, self.do, self.labelled_do])(context.sealed())
            else:
                self.block(context.sealed(), 1)
        if not single:
            self.put(f"end profile {self.random.choice(['', region.name])}", form="adp")
