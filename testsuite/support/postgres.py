"""A PostgreSQL server of the tests' own, on loopback."""

import contextlib
import glob
import os
import shutil
import socket
import subprocess
import tempfile
import urllib.parse
from pathlib import Path

import pytest

PASSWORD = "s3cret word"


def program(name):
    found = sorted(glob.glob(f"/usr/lib/postgresql/*/bin/{name}")) or [shutil.which(name)]
    return found[-1] or pytest.skip("no PostgreSQL server; install postgresql")


class Server:
    def __init__(self, folder):
        self.folder, self.count, self.port = Path(folder), 0, None

    def manage(self, name, *words):
        """The server refuses to run as root."""
        user = dict(user="nobody", group=65534, extra_groups=[]) if os.geteuid() == 0 else {}
        subprocess.run([program(name), *words], cwd=self.folder, check=True, stdout=subprocess.DEVNULL, **user)

    def start(self):
        (self.folder / "password").write_text(PASSWORD)
        self.manage("initdb", "-N", "-E", "UTF8", "--no-locale", "-U", "pat", "-A", "md5", "--pwfile=password", "data")
        # While this socket holds the port, nobody else is given it; the server may still bind it.
        with socket.socket() as holder:
            holder.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEADDR, 1)
            holder.bind(("127.0.0.1", 0))
            self.port = holder.getsockname()[1]
            settings = f"-h 127.0.0.1 -p {self.port} -k '' -F -c shared_buffers=16MB"
            self.manage("pg_ctl", "start", "-w", "-D", "data", "-l", "log", "-o", settings)

    def sql(self, database, text):
        """The rows, as lists of text."""
        words = ["-XAtq0", "-v", "ON_ERROR_STOP=1", "-h", "127.0.0.1", "-p", str(self.port), "-U", "pat"]
        environment = {**os.environ, "PGPASSWORD": PASSWORD, "PGCLIENTENCODING": "UTF8"}
        output = subprocess.check_output([program("psql"), *words, "-F", "\t", database, "-c", text], env=environment)
        return [row.split("\t") for row in output.decode().split("\0") if row]

    def address(self, database):
        return f"postgresql://pat:{urllib.parse.quote(PASSWORD)}@127.0.0.1:{self.port}/{database}"

    def dump(self, database):
        """Plain SQL, without comments or commands for psql."""
        words = ["--no-owner", "--inserts", self.address(database)]
        lines = subprocess.check_output([program("pg_dump"), *words], text=True).splitlines(keepends=True)
        return "".join(line for line in lines if not line.startswith(("--", "\\", "\n")))

    def new_database(self):
        self.count += 1
        self.sql("postgres", f"CREATE DATABASE runs{self.count}")
        return f"runs{self.count}"


@contextlib.contextmanager
def running_server():
    program("initdb")
    with tempfile.TemporaryDirectory() as folder:
        if os.geteuid() == 0:
            shutil.chown(folder, "nobody")
        server = Server(folder)
        server.start()
        try:
            yield server
        finally:
            server.manage("pg_ctl", "stop", "-m", "immediate", "-D", "data")
