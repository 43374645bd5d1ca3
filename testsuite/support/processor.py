"""What the processor can do."""

from pathlib import Path

import pytest


def needs(*features):
    """Skip the test unless Linux lists all these flags."""
    missing = set(features) - set(Path("/proc/cpuinfo").read_text().split())
    if missing:
        pytest.skip(f"needs a processor with {', '.join(sorted(missing))}")
