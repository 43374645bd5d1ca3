"""The event tables of doc/result-format.md, written and read with h5py alone.

An event is a tuple: its time in nanoseconds, its action, and what that takes.
    (t, "enter", "MAIN/SOLVE")   (t, "leave")   and "implied enter", "implied leave"
    (t, "user", number, datum)   (t, "mark", label, position, value)   (t, "on", label)   (t, "off", label)
    (t, "send", partner, tag, communicator, bytes, request), and "receive" alike
    (t, "collective", root, pattern, communicator, sent, request, received)
    (t, "post", request), and "complete" and "cancel" alike   (t, "pause")   (t, "resume")
"""

import collections

import h5py
import numpy

NONE = 2**32 - 1
VALUES = dict(enter=0, leave=0, user=1, mark=1, on=0, off=0, send=5, post=1, receive=5, collective=6)
VALUES.update(complete=1, cancel=1, pause=0, resume=0)
ACTIONS = list(VALUES)
FIRST_ACTION, IMPLIED_ENTER, IMPLIED_LEAVE, LONG_DELTA = 192, 254, 255, 255
STORAGE = dict(chunks=(16384,), compression=1, fletcher32=True)
BLOCK_COLUMNS = "thread events bytes start stop steps stack".split()


def varint(number):
    return bytes([number]) if number < 128 else bytes([number & 127 | 128]) + varint(number >> 7)


def children_of(parents):
    children = collections.defaultdict(list)
    for path, parent in enumerate(parents):
        children[parent].append(path)
    return children


class Packer:
    """Takes events whose paths and types are rows already: (time, action, row, values)."""

    def __init__(self, parents, block_events):
        self.children, self.block_events = children_of(parents), block_events
        self.codes, self.deltas, self.data, self.blocks, self.frames = bytearray(), bytearray(), bytearray(), [], []

    def code(self, stack, action, row):
        """The code, and the row if that does not tell it."""
        if action.endswith("leave"):
            stack.pop()
            return IMPLIED_LEAVE if action.startswith("implied") else 0, None
        if not action.endswith("enter"):
            return FIRST_ACTION + ACTIONS.index(action), row
        siblings = self.children[stack[-1] if stack else NONE][: FIRST_ACTION - 1]
        stack.append(row)
        if action == "enter" and row in siblings:
            return siblings.index(row) + 1, None
        return FIRST_ACTION if action == "enter" else IMPLIED_ENTER, row

    def add_block(self, thread, events, stack):
        frame, size = NONE, len(self.data)
        for path in stack:
            self.frames.append((frame, path))
            frame = len(self.frames) - 1
        start = last = events[0][0]
        for time, action, row, values in events:
            code, row = self.code(stack, action, row)
            self.codes.append(code)
            self.deltas.append(min(time - last, LONG_DELTA))
            self.data += varint(time - last - LONG_DELTA) if time - last >= LONG_DELTA else b""
            self.data += b"" if row is None else varint(row)
            self.data += b"".join(varint(2 * value if value >= 0 else -2 * value - 1) for value in values)
            last = time
        self.blocks.append((thread, len(events), len(self.data) - size, start, last, last - start, frame))

    def add_thread(self, thread, events):
        stack = []
        for first in range(0, len(events), self.block_events):
            self.add_block(thread, events[first : first + self.block_events], stack)
        assert not stack, "every entry needs its exit"

    def write(self, file, has_regions):
        for name, data in {
            "events/code": self.codes,
            "events/delta": self.deltas,
            "event_data/byte": self.data,
        }.items():
            file.create_dataset(name, data=numpy.array(data, "u1"), maxshape=(None,), **STORAGE)
        for table, columns, rows in (
            ("event_blocks", BLOCK_COLUMNS, self.blocks),
            ("event_stacks", ("below", "path"), self.frames),
        ):
            for i, column in enumerate(columns):
                file[f"{table}/{column}"] = numpy.array([row[i] for row in rows], "<i8")
        if has_regions:
            file["event_blocks"].attrs["has_regions"] = numpy.uint32(1)


class Reader:
    def __init__(self, file):
        self.file = file
        parents, names = file["paths/parent"][:].tolist(), file["regions/name"][:]
        self.children, self.paths = children_of(parents), []
        for parent, region in zip(parents, file["paths/region"][:]):
            self.paths.append((f"{self.paths[parent]}/" if parent != NONE else "") + names[region].decode())
        columns = [file[f"event_types/{name}"][:] for name in ("number", "label")] if "event_types" in file else []
        self.types = [(int(number), label.decode()) for number, label in zip(*columns)]
        self.rows = zip(file["events/code"][:].tolist(), file["events/delta"][:].tolist())
        self.data = iter(file["event_data/byte"][:].tolist())
        self.stack = []

    def number(self):
        byte = next(self.data)
        return byte if byte < 128 else byte - 128 + 128 * self.number()

    def event(self, code):
        if code in (0, IMPLIED_LEAVE):
            self.stack.pop()
            return ("implied leave" if code else "leave",)
        if code <= FIRST_ACTION or code == IMPLIED_ENTER:
            siblings = self.children[self.stack[-1] if self.stack else NONE]
            self.stack.append(siblings[code - 1] if code < FIRST_ACTION else self.number())
            return "implied enter" if code == IMPLIED_ENTER else "enter", self.paths[self.stack[-1]]
        action, subject = ACTIONS[code - FIRST_ACTION], ()
        if action in ("user", "mark", "on", "off"):
            number, label = self.types[self.number()]
            subject = dict(user=(number,), mark=(label, number)).get(action, (label,))
        values = [self.number() for _ in range(VALUES[action])]
        return action, *subject, *(-(value + 1) // 2 if value % 2 else value // 2 for value in values)

    def threads(self):
        pes, found = self.file["processes/pe"][:], collections.defaultdict(list)
        keys = list(zip(pes[self.file["threads/process"][:]].tolist(), self.file["threads/number"][:].tolist()))
        for thread, count, _, start, stop, all_steps, _ in zip(
            *(self.file[f"event_blocks/{column}"][:].tolist() for column in BLOCK_COLUMNS)
        ):
            steps = 0
            for _, (code, delta) in zip(range(count), self.rows):
                steps += delta + (self.number() if delta == LONG_DELTA else 0)
                found[keys[thread]].append(
                    (start + round(steps * (stop - start) / (all_steps or 1)), *self.event(code))
                )
        return dict(found)


def read_events(path):
    """{(pe, thread): [event, ...]} of a result."""
    with h5py.File(path) as file:
        return Reader(file).threads() if "events" in file else {}
