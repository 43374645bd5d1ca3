"""What `fadapt -explain` said during a build."""

import re
from collections import Counter
from dataclasses import dataclass, field
from pathlib import Path

VERDICT = re.compile(r"^\S.*?:\d+: (instrumented|left alone) (\S+) (\S+?)(?:: (.*))?$", re.MULTILINE)


@dataclass
class Tally:
    procedures: int = 0
    other_regions: int = 0
    procedures_left: Counter[str] = field(default_factory=Counter)  # by reason
    others_left: Counter[str] = field(default_factory=Counter)


def read_tally(log: Path) -> Tally:
    tally = Tally()
    for verdict, kind, _, reason in VERDICT.findall(log.read_text(errors="replace")):
        if verdict == "left alone":
            left = tally.procedures_left if kind == "subprogram" else tally.others_left
            left[re.sub(r"\b\d+\b", "N", reason)] += 1
        elif kind == "subprogram":
            tally.procedures += 1
        else:
            tally.other_regions += 1
    return tally
