"""Reading SISPROFILING's logs, as a user's script would."""

import types

HEADER = "#id parent group calls subs wtime utime stime majflt minflt nswap"


def rows_of(text):
    """{(id, parent): row}"""
    header, *lines = text.splitlines()
    assert header.startswith(HEADER)
    rows = [dict(zip(header[1:].split(), map(int, line.split()), strict=True)) for line in lines]
    table = {(row["id"], row["parent"]): types.SimpleNamespace(**row) for row in rows}
    assert len(table) == len(rows)
    return table


def logs(folder):
    """{(process, thread): rows}"""
    paths = folder.glob("sisprofile.*.log")
    return {tuple(map(int, path.name.split(".")[-3:-1])): rows_of(path.read_text()) for path in paths}


def calls(rows):
    return {key: row.calls for key, row in rows.items()}
