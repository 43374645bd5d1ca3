"""What pat_run, pat_build and the experiments take from a program that was built without PAT.

The method is that of sample_cost.py. An installed PAT must be on the paths. `unmodified_cost.py 3` makes only three
runs of each.
"""

import shutil
import tempfile
from pathlib import Path

from call_cost import HERE, Variant, run
from sample_cost import compare


def variants() -> list[Variant]:
    chosen = [
        Variant("unmeasured", "gaps"),
        Variant("pat_run", "gaps", 1.0, launcher=["pat_run"]),
        Variant("pat_build", "gaps+pat", 1.0),
        *(
            Variant(f"pat_run, {name}", "gaps", env={"PAT_RT_EXPERIMENT": name}, launcher=["pat_run"])
            for name in ("samp_cs_time", "samp_ru_time")
        ),
    ]
    record = ["perf", "record", "-q", "-N", "-B", "-e", "task-clock:u", "-F", "100", "-o", "perf.data"]
    return [*chosen, Variant("perf record, 100 a second", "gaps", launcher=record)] if shutil.which("perf") else chosen


def main() -> None:
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        run(folder, "gcc", "-O2", "-g", HERE / "sample_gaps.c", "-o", "gaps")
        run(folder, "pat_build", "gaps")
        compare(folder, variants())


if __name__ == "__main__":
    main()
