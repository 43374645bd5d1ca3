"""Looking into what an MPI job has left."""

import h5py


def rows(result, table):
    with h5py.File(result) as file:
        columns = {name: column[:].tolist() for name, column in file[table].items()} if table in file else {}
    return [dict(zip(columns, values)) for values in zip(*columns.values())]


def processes(result):
    return rows(result, "processes")


def facts(result, name):
    """The values of one fact, by the row of the process."""
    return {fact["process"]: fact["value"].decode() for fact in rows(result, "facts") if fact["name"] == name.encode()}


def warnings(done):
    return [line for line in done.stderr.splitlines() if line.startswith("PAT: warning: ")]
