"""The I/O of the last run in a workspace, read from its result. Files in the workspace go by their relative names."""

import collections

import h5py

from support.results import NONE


def io_rows(work):
    """{(call path, file): (calls, errors, bytes)}"""
    with h5py.File(work.path / "exprof.prx") as result:
        if "io" not in result:
            return {}
        regions, paths = [name.decode() for name in result["regions/name"]], []
        for parent, region in zip(result["paths/parent"][:], result["paths/region"][:]):
            paths.append(regions[region] if parent == NONE else f"{paths[parent]}/{regions[region]}")
        names = result["io_files/name"][:] if "io_files" in result else []
        files = [name.decode().removeprefix(f"{work.path.resolve()}/") for name in names]
        rows = {}
        for path, file, *figures in zip(*(result["io"][c][:] for c in ("path", "io_file", "calls", "errors", "bytes"))):
            key = paths[path], None if file == NONE else files[file]
            rows[key] = tuple(int(old + new) for old, new in zip(rows.get(key, (0, 0, 0)), figures))
        return rows


def bytes_by_file(work):
    """Of the files that were read or written."""
    sums = collections.Counter()
    for (_, file), (_, _, count) in io_rows(work).items():
        sums[file] += count
    return dict(+sums)
