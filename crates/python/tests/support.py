"""What the tests share."""

import math
import re
from pathlib import Path

import bloomlab

REPOSITORY = Path(__file__).parents[3]

DELETING = [bloomlab.CountingFilter, bloomlab.QuotientFilter]
FIXED = [bloomlab.BlockedFilter, bloomlab.ClassicFilter, *DELETING]
GROWING = [bloomlab.GrowingBlockedFilter, bloomlab.GrowingClassicFilter]
KINDS = FIXED + GROWING


def filled(keys, kind=bloomlab.BlockedFilter, capacity=10_000, rate=1e-9):
    """A filter that was given `keys` one at a time. At this rate it has no false positives."""
    seen = kind(capacity, rate)
    for key in keys:
        seen.add(key)
    return seen


def rate_holds(hits, probes, rate):
    return hits <= probes * rate + 4.5 * math.sqrt(probes * rate) + 3


def run_manual(section, **names):
    """Runs the examples under one of the manual's top headings, in order, as one program."""
    page = (REPOSITORY / "docs/python.md").read_text(encoding="utf-8")
    text = page.split(f"\n## {section}\n")[1].split("\n## ")[0]
    examples = re.findall(r"```python\n(.*?)```", text, re.DOTALL)
    assert examples
    for example in examples:
        exec(example, names)
