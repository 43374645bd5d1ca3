"""What a result says of MPI's traffic."""

import collections

from support.events import NONE, read_events
from support.jobs import rows

DIRECTIONS = ["none", "sent", "received", "collective", "put", "got"]


def path_names(result):
    names, regions = [], rows(result, "regions")
    for row in rows(result, "paths"):
        names.append(
            (f"{names[row['parent']]}/" if row["parent"] != NONE else "") + regions[row["region"]]["name"].decode()
        )
    return names


def pes_of_threads(result):
    processes = rows(result, "processes")
    return [processes[thread["process"]]["pe"] for thread in rows(result, "threads")]


class Traffic:
    def __init__(self, result):
        paths, pes = path_names(result), pes_of_threads(result)
        files = [row["name"].decode() for row in rows(result, "io_files")]
        self.messages = rows(result, "messages")
        self.io = [row for row in rows(result, "io") if paths[row["path"]].split("/")[-1].startswith("MPI_")]
        self.losses = [row["cause"].decode() for row in rows(result, "losses")]
        members = [row["pe"] for row in rows(result, "members")]
        self.member_rows, self.communicators = len(members), {row["id"]: row for row in rows(result, "communicators")}
        self.events = collections.defaultdict(list)
        for (pe, _), events in read_events(result).items():
            self.events[pe] += events
        for row in self.messages + self.io:
            row.update(pe=pes[row["thread"]], path=paths[row["path"]], direction=DIRECTIONS[row["direction"]])
        for row in self.messages:
            row["partner"] = None if row["partner"] == NONE else row["partner"]
        for row in self.io:
            row["partner"] = None if row["io_file"] == NONE else files[row["io_file"]]
        for row in self.communicators.values():
            row["members"] = members[row["first_member"] : row["first_member"] + row["size"]]

    def moved(self, pe, caller):
        """Bytes by routine, direction and partner or file, of the calls that CALLER makes."""
        sums = collections.Counter()
        for row in self.messages + self.io:
            if row["pe"] == pe and f"/{caller}/MPI_" in "/" + row["path"] and row["direction"] != "none":
                sums[row["path"].split("/")[-1].removeprefix("MPI_"), row["direction"], row["partner"]] += row["bytes"]
        return dict(sums)

    def between(self, direction):
        """Messages and bytes by sender and receiver."""
        sums = collections.Counter()
        for row in self.messages:
            if row["direction"] == direction:
                pair = (row["pe"], row["partner"]) if direction == "sent" else (row["partner"], row["pe"])
                sums.update({(*pair, "messages"): row["messages"], (*pair, "bytes"): row["bytes"]})
        return dict(sums)

    def logged(self, action):
        """The envelopes of the sends or receives in the trace, counted: sender, receiver, tag, communicator, bytes."""
        return collections.Counter(
            (*((pe, event[2]) if action == "send" else (event[2], pe)), *event[3:6])
            for pe, events in self.events.items()
            for event in events
            if event[1] == action
        )

    def check_trace(self):
        """Every message has both its ends, every collective all its ranks, and every request its one completion."""
        assert self.logged("send") == self.logged("receive")
        for sender, receiver, _, communicator, _ in self.logged("send"):
            assert {sender, receiver} <= set(self.communicators[communicator]["members"])
        series = collections.defaultdict(lambda: collections.defaultdict(list))
        for pe, events in self.events.items():
            check_requests(events)
            for event in events:
                if event[1] == "collective":
                    series[event[4]][pe].append(event[3])
        for communicator, patterns in series.items():
            assert sorted(patterns) == sorted(self.communicators[communicator]["members"])
            assert len(set(map(tuple, patterns.values()))) == 1


def check_requests(events):
    pending, stack = {}, []
    for _, action, *values in events:
        if action.endswith("enter"):
            stack.append(values[0])
        elif action.endswith("leave"):
            stack.pop()
        else:
            assert "/MPI_" in f"/{stack[-1]}", (action, stack)
            request = values[4] if len(values) > 1 else values[0]
            if request != 0 and action in ("send", "collective", "post"):
                assert request not in pending
                pending[request] = action
            elif request != 0:
                assert (pending.pop(request) == "post") == (action != "complete")
    assert not pending
