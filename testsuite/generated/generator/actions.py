"""Expressions and single statements."""

from dataclasses import dataclass, replace

from .layout import HOLLERITH
from .model import LAST_DEPTH, MODULUS, RETURN, Region, Step, Stop

KEYWORDS = """end if do return call goto entry format real function contains interface stop else endif enddo print data
    do10i select case block program type use integer write read exit cycle continue subroutine module procedure then
    while include implicit parameter assign where forall pure result endsubroutine common critical""".split()
REMARKS = ["return", "end", "it's ! no comment", 'a " b; stop', "call x &", "10 continue", "((", "!$omp end", "3h)'("]
CALL_BUDGET = 250


@dataclass
class Action:
    """A statement that may follow a logical IF; or an expression, whose RUN returns its value."""

    text: str
    run: object
    kind: str = ""  # of the region that it is
    jumps: bool = False


@dataclass(frozen=True)
class Context:
    """What a statement may do where it stands."""

    ahead: tuple = ()
    behind: tuple = ()
    constructs: tuple = ()  # (name, end, next iteration), innermost last
    may_return: bool = True
    quiet: bool = True
    pure: bool = False
    depth: int = 0
    repeats: int = 1
    in_loop: bool = False

    def sealed(self, **changes):
        """For a block that no jump may leave."""
        return replace(self, ahead=(), behind=(), constructs=(), **changes)


class Actions:
    """Builds the steps of one procedure."""

    def __init__(self, program, procedure, callees):
        self.program, self.random, self.procedure, self.callees = program, program.random, procedure, callees
        self.names = self.random.sample(KEYWORDS, len(KEYWORDS))
        self.scalars, self.labels, self.called = [], set(), {}
        self.state, self.depth, self.array, self.text = (self.names.pop() for _ in range(4))
        self.scratch, self.fuel = self.variable(), self.variable()
        self.statement_functions, self.cycle = [], []
        self.recursions = 2
        self.regions, self.mark = (), None

    def chance(self, share):
        return self.random.random() < share

    def variable(self):
        self.scalars.append(self.names.pop() if self.names else f"k{len(self.scalars)}")
        return self.scalars[-1]

    def label(self, mark):
        while not mark.label:
            number = self.random.choice([self.random.randint(1, 99), self.random.randint(1, 99999), 99999])
            mark.label = 0 if number in self.labels else number
            self.labels.add(number)
        return mark.label

    def place(self, mark):
        mark.index = len(self.procedure.steps)

    def start(self, mark):
        """The next statement bears MARK's label."""
        self.place(mark)
        self.mark = mark

    def put(self, text, act=None, form="code"):
        step = Step(text, act, self.mark if text else None, self.regions, form)
        self.mark = None if text else self.mark
        self.procedure.steps.append(step)
        return step

    def region(self, kind):
        return Region(kind, self.procedure.name, optional=self.procedure.wild)

    def callee(self, context, functions):
        fitting = [
            entry
            for entry in self.callees
            if entry.procedure.is_function == functions
            and entry.procedure.cost * context.repeats <= CALL_BUDGET
            and (entry.procedure.quiet or not context.quiet)
            and (entry.procedure.is_pure or not (self.procedure.is_pure or context.pure))
            and (context.ahead or not entry.procedure.alternates)
        ]
        return self.random.choice(fitting[-12:]) if fitting else None

    def value(self, context):
        state = self.state
        if self.statement_functions and not context.pure and self.chance(0.15):
            function = self.random.choice(self.statement_functions)
            return Action(f"{function.text}({state})", lambda f: function.run(f, f.state))
        entry = self.callee(context, True) if self.chance(0.3) else None
        if entry is None:
            return Action(state, lambda f: f.state)
        self.called[entry] = True
        depth = self.random.randint(0, 3)
        if entry.procedure.prefix == "elemental" and self.chance(0.5):
            text = f"sum({entry.name}((/{state}, 3/), {depth}))"
            return Action(text, lambda f: f.call(entry, f.state, depth).state + f.call(entry, 3, depth).state)
        return Action(f"{entry.name}({state}, {depth})", lambda f: f.call(entry, f.state, depth).state)

    def below(self, context, bound):
        value, divisor = self.value(context), self.random.randint(1, 9)
        return Action(f"mod({value.text}/{divisor}, {bound})", lambda f: value.run(f) // divisor % bound)

    def condition(self, context, bound=2):
        value = self.below(context, bound)
        return Action(value.text + self.random.choice([" == 0", ".eq.0", " < 1"]), lambda f: value.run(f) == 0)

    def stir(self, value):
        factor, term = self.random.randint(2, 999), self.random.randint(1, 999)

        def run(frame):
            frame.state = (value.run(frame) * factor + term) % MODULUS

        return Action(f"{self.state} = mod({value.text}*{factor} + {term}, {MODULUS})", run)

    def assignment(self, context):
        return self.stir(self.value(context))

    def idle(self, context):
        texts = [f"{self.array}({self.depth}) = 1", f"{self.scratch} = 1.10", f"{self.text} = '; end !'"]
        texts += [f"{self.text}(1:2) = ')='"]
        return Action(self.random.choice(texts), lambda f: None)

    def call_of(self, entry, depth, targets=()):
        self.called[entry] = True
        alternates = "".join(f", *{self.label(mark)}" for mark in targets)

        def run(frame):
            done = frame.call(entry, frame.state, depth.run(frame))
            frame.state = done.state
            return targets[done.alternate - 1] if 0 < done.alternate <= len(targets) else None

        return Action(f"call {entry.name}({self.state}, {depth.text}{alternates})", run, "call", bool(targets))

    def call(self, context):
        entry = self.callee(context, False)
        if entry is None:
            return None
        return self.call_of(entry, self.below(context, 4), self.targets(context, entry.procedure.alternates))

    def targets(self, context, count):
        """The nearer a mark, the likelier: else little of a procedure would run."""
        last = len(context.ahead) - 1
        return [context.ahead[min(int(self.random.expovariate(0.4)), last)] for _ in range(count)]

    def goto(self, context):
        (mark,) = self.targets(context, 1)
        return Action(f"go~to {self.label(mark)}", lambda f: mark, jumps=True)

    def computed_goto(self, context):
        marks, value = self.targets(context, self.random.randint(1, 3)), self.below(context, 5)
        labels = ", ".join(str(self.label(mark)) for mark in marks)
        text = f"go~to ({labels}){self.random.choice(',  ')} {value.text}"
        return Action(text, lambda f: dict(enumerate(marks, 1)).get(value.run(f)), jumps=True)

    def arithmetic_if(self, context):
        marks, value = self.targets(context, 3), self.below(context, 3)
        labels = ", ".join(str(self.label(mark)) for mark in marks)
        return Action(f"if ({value.text} - 1) {labels}", lambda f: marks[value.run(f)], jumps=True)

    def read(self, context):
        end, error = self.targets(context, 2)
        record, target = self.random.choice([("blank", end), ("wrong", error), ("right", None)])
        text = f"read ({record}, *, end={self.label(end)}, err = {self.label(error)}) {self.scratch}"
        return Action(text, lambda f: target, "io", True)

    def leave(self, context):
        loops = [construct for construct in context.constructs if construct[2]]
        name, end, again = construct = self.random.choice(context.constructs)
        if loops and construct is loops[-1] and self.chance(0.6):
            name = ""
        elif not name:
            return None
        if end is None or (again and self.chance(0.5)):
            return Action(f"cycle {name}", lambda f: again, jumps=True)
        return Action(f"exit {name}", lambda f: end, jumps=True)

    def return_(self, context):
        if not self.procedure.alternates or self.chance(0.2):
            return Action("return", lambda f: RETURN, jumps=True)
        value = self.below(context, 4) if self.chance(0.5) else Action("1", lambda f: 1)

        def run(frame):
            frame.alternate = value.run(frame)
            return RETURN

        return Action(f"return {value.text}", run, jumps=True)

    def write(self, context):
        value, remark = self.value(replace(context, quiet=True)), self.random.choice(REMARKS)
        quote = self.random.choice("'\"")
        start = self.random.choice(["print '(a, i6)',", "write (*, '(a, i6)')"])
        text = f"{start} {quote}{remark.replace(quote, 2 * quote)}{quote}, {value.text}"
        return Action(text, lambda f: f.machine.output.append(f"{remark}{value.run(f):6}"), "io")

    def action(self, context):
        makers = [self.assignment] * 4 + [self.call] * 5 + [self.idle]
        makers += [self.goto, self.computed_goto, self.arithmetic_if] * bool(context.ahead)
        makers += [self.leave] * 3 * bool(context.constructs) + [self.return_] * context.may_return
        makers += [self.write, self.read if context.ahead else self.write] * (not context.quiet)
        return self.random.choice(makers)(context) or self.assignment(context)

    def perform(self, action, guard=None, form="code"):
        region = self.region(action.kind) if action.kind else None

        def act(frame):
            if guard and not guard.run(frame):
                return None
            if region:
                frame.enter(region)
            return action.run(frame)

        runs = form != "conditional" or self.program.openmp
        step = self.put(f"if ({guard.text}) {action.text}" if guard else action.text, act if runs else None, form)
        if region:
            region.step = step

    def simple(self, context, form="code"):
        action = self.action(context)
        guarded = self.chance(0.85 if action.jumps else 0.25)
        self.perform(action, self.condition(context, 4 if action.jumps else 2) if guarded else None, form)

    def terminal(self, context):
        """The last statement of a loop may jump only under an IF."""
        action = self.action(context)
        self.perform(action, self.condition(context, 3) if action.jumps or self.chance(0.3) else None)

    def unguarded(self, context):
        array = self.array
        self.put(
            self.random.choice(["continue", f"where ({array} > 0) {array} = 0", f"if ({self.depth} > 0) continue"])
        )

    def conditional(self, context):
        self.put("continue", form="landing")
        self.simple(context, "conditional")

    def set(self, name, value):
        self.put(f"{name} = {value}", lambda f: f.locals.update({name: value}))

    def add(self, name, term):
        self.put(f"{name} = {name} {term:+}", lambda f: f.locals.update({name: f.locals[name] + term}))

    def goto_back(self, context):
        mark, fuel = self.random.choice(context.behind), self.fuel
        self.add(fuel, -1)
        self.perform(
            Action(f"go~to {self.label(mark)}", lambda f: mark), Action(f"{fuel} > 0", lambda f: f.locals[fuel] > 0)
        )

    def assigned_goto(self, context):
        marks, name = self.targets(context, 2), self.variable()
        for mark, guard in zip(marks, (None, self.condition(context))):
            text = f"assign {self.label(mark)} to {name}"
            self.perform(Action(text, lambda f, mark=mark: f.locals.update({name: mark})), guard)
        listed = self.random.choice(["", f", ({marks[0].label}, {marks[1].label})"])
        self.perform(Action(f"go~to {name}{listed}", lambda f: f.locals[name]), self.condition(context))

    def recursion(self, context):
        self.recursions -= 1
        entry, state = self.random.choice(self.cycle), self.state
        less = Action(f"{self.depth} - 1", lambda f: f.depth - 1)
        if entry.procedure.is_function:
            text = f"{entry.name}({state}, {less.text})"
            action = self.stir(Action(text, lambda f: f.call(entry, f.state, f.depth - 1).state))
        else:
            action = self.call_of(entry, less)
        self.perform(action, Action(f"{self.depth} > 0", lambda f: f.depth > 0))

    def stop(self, context):
        status = self.random.randint(0, 9)

        def run(frame):
            raise Stop(status)

        guard = Action(f"{self.depth} == {LAST_DEPTH}", lambda f: f.depth == LAST_DEPTH)
        self.perform(Action(f"stop {status or ''}", run), guard)

    def formatted(self, context, mark):
        remark = self.random.choice(REMARKS)
        text = f"write (*, {self.label(mark)}) {self.state}"
        self.perform(Action(text, lambda f: f.machine.output.append(f"{remark}{f.state:6}"), "io"))
        self.start(mark)
        self.put(f"format ({len(remark)}h{HOLLERITH}{remark}{HOLLERITH}, i6)", form="alone")
