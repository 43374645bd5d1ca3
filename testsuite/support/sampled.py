"""What the tests of sampling share."""

import collections

import h5py

NONE = 2**32 - 1

# burn() is BURN as a function, and returns what it really used.
BURN = """
    #include "burn.h"
    __attribute__((noinline)) static double burn(double seconds) {
        double before = processor_time();
        BURN(seconds);
        return processor_time() - before;
    }
"""

Sample = collections.namedtuple("Sample", "thread path object function module file line inlined_into region count")


def samples(work):
    """The result's samples, with their references followed."""
    with h5py.File(work.path / "exprof.prx") as result:
        if "samples" not in result:
            return []
        tables = {
            name: result[name] for name in ("threads", "regions", "paths", "sources", "locations") if name in result
        }
        tables = {name: {key: column[:].tolist() for key, column in table.items()} for name, table in tables.items()}
        rows = list(zip(*(result["samples"][key][:].tolist() for key in ("thread", "path", "location", "count"))))

    def text(table, column, row):
        return "" if row == NONE else tables[table][column][row].decode()

    def spell(path):
        if path == NONE:
            return ""
        return f"{spell(tables['paths']['parent'][path])}/{text('regions', 'name', tables['paths']['region'][path])}"

    places = tables["locations"]
    return [
        Sample(
            tables["threads"]["number"][thread],
            spell(path)[1:],
            *(text("locations", column, row) for column in ("object", "function", "module")),
            text("sources", "path", places["source"][row]),
            places["line"][row],
            text("locations", "function", places["inlined_into"][row]),
            text("regions", "name", places["region"][row]),
            count,
        )
        for thread, path, row, count in rows
    ]


def tally(work, *fields):
    """Sample counts by one field, or by a tuple of several."""
    counts = collections.Counter()
    for sample in samples(work):
        key = tuple(getattr(sample, field) for field in fields)
        counts[key if len(key) > 1 else key[0]] += sample.count
    return counts


def process(work):
    """The first process's columns and facts."""
    with h5py.File(work.path / "exprof.prx") as result:
        found = {name: column[0] for name, column in result["processes"].items()}
        if "facts" in result:
            found.update(zip(result["facts/name"].asstr()[:], result["facts/value"].asstr()[:]))
        return found
