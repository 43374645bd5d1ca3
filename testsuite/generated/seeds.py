"""The seeds of this folder's tests. To run many more:

PAT_TEST_SEEDS=100-399 make check PYTEST_FLAGS='-n auto -k generated'
"""

import os

import pytest


def each_seed(usual):
    first, _, last = os.environ.get("PAT_TEST_SEEDS", usual).partition("-")
    return pytest.mark.parametrize("seed", range(int(first), int(last or first) + 1))
