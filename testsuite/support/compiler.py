"""The GCC with which the tests build their programs, which need not be the one that built PAT."""

import subprocess

GCC_VERSION = int(subprocess.run(["gcc", "-dumpversion"], capture_output=True, text=True).stdout.split(".")[0])
