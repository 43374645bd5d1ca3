"""Procedures, modules and the main program."""

import itertools
import random

from .actions import Action, Context
from .model import LAST_DEPTH, Entry, Machine, Mark, Procedure, Step
from .openmp import OpenMP

STEMS = ["end", "call", "function", "subroutine", "do", "if", "return", "entry", "real", "solve", "a_long_name" * 4]
RECORDS = "character*2 :: blank = ' ', wrong = 'x', right = '1'"


class Unit(OpenMP):
    """A whole procedure. Its declarations are written last, when it is known what it needs."""

    def __init__(self, program, procedure, callees):
        super().__init__(program, procedure, list(callees))
        self.entry = Entry(procedure.name, procedure, Mark(0))
        self.argument = self.names.pop() if procedure.is_function else self.state
        if procedure.is_function and procedure.prefix != "recursive" and self.chance(0.5):
            self.state = procedure.name
        if procedure.prefix == "recursive":
            owners = [owner for owner in (procedure, procedure.host) if owner and owner.prefix == "recursive"]
            self.cycle = [owner.entries[0] for owner in owners]
        self.modules, self.definitions, self.internal = [], [], []
        self.end = Mark()

    def add_internal_procedures(self):
        host = self.procedure
        for _ in range(0 if host.host or self.chance(0.75) else self.random.randint(1, 2)):
            procedure = self.program.invent(host.module, host)
            self.internal += Unit(self.program, procedure, self.callees).build()
            calls_host = host.prefix == procedure.prefix == "recursive"
            (self.cycle if calls_host else self.callees).extend(procedure.entries)

    def define_statement_function(self, context):
        name, dummy, entry = self.variable(), self.scratch, self.callee(context, True)
        crashes_gfortran = entry and self.procedure.module and entry.procedure.module == self.procedure.module
        if entry is None or crashes_gfortran or self.chance(0.5):
            self.definitions.append(f"{name}({dummy}) = {dummy} + 1")
            self.statement_functions.append(Action(name, lambda f, value: value + 1))
            return
        self.called[entry] = True
        self.definitions.append(f"{name}({dummy}) = {entry.name}({dummy}, 0)")
        self.statement_functions.append(Action(name, lambda f, value: f.call(entry, value, 0).state))

    def begin(self):
        if not self.procedure.quiet and self.program.modules and self.chance(0.4):
            self.modules.append(self.random.choice(self.program.modules))
            self.put(f"{self.modules[-1]}_table({self.depth}) = 1")
        elif self.chance(0.4):
            self.put(f"{self.array}({self.depth}) = 1")
        self.take_arguments(fuel=3)

    def arguments(self):
        return f"({self.argument}, {self.depth}{', *' * self.procedure.alternates})"

    def entry_statement(self):
        entry = Entry(self.program.name(STEMS), self.procedure, Mark(len(self.procedure.steps)))
        return f"entry {entry.name}{self.arguments()}"

    def may_have_entry(self):
        return not self.procedure.host and not self.procedure.prefix and not self.internal

    def perhaps_entry(self):
        if self.may_have_entry() and self.chance(0.06):
            self.put(self.entry_statement())
            self.take_arguments(fuel=1)  # no more, as a jump back may pass here

    def take_arguments(self, fuel):
        self.set(self.fuel, fuel)
        if self.procedure.is_function:
            self.put(f"{self.state} = {self.argument}", lambda f: setattr(f, "state", f.argument))

    def is_outside(self, entry):
        owner = entry.procedure
        return not owner.host and owner is not self.procedure and owner is not self.procedure.host

    def uses(self):
        lines = [f"use {module}" for module in self.modules]
        for entry in filter(self.is_outside, self.called):
            if entry.procedure.module not in ("", self.procedure.module):
                lines.append(f"use {entry.procedure.module}" + self.random.choice(["", f", only: {entry.name}"]))
        return lines

    def external(self, entry):
        procedure, name = entry.procedure, entry.name
        keyword = "function" if procedure.is_function else "subroutine"
        if procedure.alternates or self.chance(0.8):
            return [f"integer {name}"] * procedure.is_function + [f"external {name}"] * (
                self.has_scope or self.chance(0.5)
            )
        body = [f"{keyword} {name}(a, b)", "integer a, b" + f", {name}" * procedure.is_function]
        return ["interface", *body, self.random.choice(["end", f"end~{keyword} {name}"]), "end~interface"]

    def declarations(self):
        procedure = self.procedure
        lines = self.uses() + self.random.choice([[], ["implicit none"], ["implicit real*8 (a-h, o-z)"]])
        if procedure.is_pure:
            intent = "in" if procedure.is_function else "inout"
            lines += [f"integer, intent({intent}) :: {self.argument}", f"integer, intent(in) :: {self.depth}"]
        else:
            lines.append(f"integer :: {self.argument}, {self.depth}")
        lines += [f"integer :: {', '.join(self.scalars)}, {self.array}(0:{LAST_DEPTH})", f"character*8 :: {self.text}"]
        lines += [RECORDS] * (not procedure.quiet)
        for entry in filter(self.is_outside, self.called):
            lines += [] if entry.procedure.module else self.external(entry)
        return lines + [f"integer {entry.name}" for entry in procedure.entries[1:] if procedure.is_function]

    def heading(self):
        procedure = self.procedure
        if not procedure.is_function:
            return [f"{procedure.prefix} subroutine {procedure.name}{self.arguments()}"], []
        kind = self.random.choice(["", "integer", "integer*4", "integer(kind=kind(1))"])
        prefixes = self.random.sample([kind, procedure.prefix], 2)
        result = f" result({self.state})" if self.state != procedure.name else ""
        first = f"{' '.join(prefixes)} function {procedure.name}{self.arguments()}{result}"
        return [first], [f"integer :: {self.state}"] * (not kind)

    def finish(self, opening, keyword):
        """All the steps of the unit, in the order of the source."""
        self.place(self.end)
        closing = self.random.choice(["end", f"end~{keyword}", f"end~{keyword} {self.procedure.name}"])
        contained = [Step("contains"), *self.internal] if self.internal else []
        return [*map(Step, opening + self.definitions), *self.procedure.steps, *contained, Step(closing, mark=self.end)]

    def build(self):
        procedure = self.procedure
        context = Context(quiet=procedure.quiet)
        for _ in range(self.random.choice([0, 0, 1, 2])):
            self.define_statement_function(Context(repeats=8))
        self.add_internal_procedures()
        early = [self.entry_statement()] if self.may_have_entry() and self.chance(0.05) else []
        self.begin()
        self.block(context if self.internal else Context((self.end,), quiet=procedure.quiet), 3, self.perhaps_entry)
        if self.chance(0.5):
            self.perform(self.return_(context))
        first, result = self.heading()
        steps = self.finish(
            first + self.declarations() + result + early, "function" if procedure.is_function else "subroutine"
        )
        if not (procedure.host and procedure.host.prefix == "recursive"):
            procedure.cost = self.measure()
        return steps

    def measure(self):
        machine = Machine()
        for state in range(4):
            machine.call(self.entry, (), 1234 * state, state)
        return machine.steps // 4


class Main(Unit):
    def drive(self, entry, depth):
        onward = Mark()
        if entry.procedure.is_function:
            self.called[entry] = True
            text = f"{entry.name}({self.state}, {depth.text})"
            self.perform(self.stir(Action(text, lambda f: f.call(entry, f.state, depth.run(f)).state)))
        else:
            self.perform(self.call_of(entry, depth, [onward] * entry.procedure.alternates))
        self.start(onward)
        self.perform(self.write(Context(repeats=1000)))

    def build(self):
        self.add_internal_procedures()
        self.set(self.fuel, 3)
        self.put(f"{self.depth} = 0")
        self.put(f"{self.state} = 0")
        self.block(Context(may_return=False, quiet=False), 2)
        with self.counted(Context(), "", "do", Action("4", lambda f: 4)):
            for entry in self.callees:
                self.drive(entry, self.below(Context(repeats=1000), 4))
            self.put("end~do")
        for entry in self.callees if self.chance(0.5) else []:
            if not entry.procedure.quiet and not entry.procedure.prefix:
                self.drive(entry, Action(str(LAST_DEPTH), lambda f: LAST_DEPTH))
        named = self.procedure.name != "main"
        steps = self.finish([f"program {self.procedure.name}"] * named + self.declarations(), "program")
        steps[-1].text = steps[-1].text if named else "end"
        return steps


class Program:
    def __init__(self, seed, procedures):
        self.random = random.Random(seed)
        self.openmp = seed % 3 != 0
        self.numbers = itertools.count(1)
        self.steps, self.modules, self.entries = [], [], []
        while len(self.entries) < procedures:
            if self.random.random() < 0.2:
                self.add_module()
            else:
                self.add_procedure("")
        main = Main(self, Procedure(self.random.choice(["main", "program0"]), quiet=False), self.entries)
        self.steps += main.build()
        self.main = main.entry

    def name(self, stems):
        return f"{self.random.choice(stems)}{next(self.numbers)}"

    def invent(self, module, host=None):
        choose = self.random.choice
        procedure = Procedure(self.name(STEMS), choose([True, False, False]), module=module, host=host)
        procedure.prefix = choose(["", "", "", "recursive"] + ["pure", "elemental"] * bool(module or host))
        if host and host.prefix:
            procedure.prefix = "pure" if host.is_pure else choose(["recursive", ""])
        procedure.quiet = procedure.is_function or procedure.is_pure or choose([True, False, False])
        if host and host.prefix == procedure.prefix == "recursive":  # the two call each other
            procedure.is_function, procedure.quiet = host.is_function, host.quiet
        if not procedure.prefix:
            procedure.alternates = 0 if procedure.is_function else choose([0, 0, 1, 2])
            procedure.wild = self.random.random() < 0.12
        return procedure

    def add_procedure(self, module):
        procedure = self.invent(module)
        self.steps += Unit(self, procedure, self.entries).build()
        self.entries += procedure.entries

    def add_module(self):
        name = self.name(["grid", "procedure", "end"])
        self.steps += map(Step, [f"module {name}", f"integer {name}_table(0:{LAST_DEPTH})", "contains"])
        for _ in range(self.random.randint(1, 6)):
            self.add_procedure(name)
        self.steps.append(Step(self.random.choice(["end", "end~module", f"end~module {name}"])))
        self.modules.append(name)
