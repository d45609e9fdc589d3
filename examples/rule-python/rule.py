"""A rule of your own: of the programs that fail on fewest inputs, one with the commonest outcomes."""

import json
import sys
from collections import Counter

for line in sys.stdin:
    task = json.loads(line)
    programs = [c for c in task["candidates"] if c["valid"]]
    votes = Counter(tuple(c["digest"]) for c in programs)
    ranks = {c["sample"]: (c["status"].count("value"), votes[tuple(c["digest"])]) for c in programs}
    pick = {name: task[name] for name in ("config", "task_id", "strategy")}
    pick["sample"] = max(ranks, key=ranks.__getitem__, default=None)
    print(json.dumps(pick))
