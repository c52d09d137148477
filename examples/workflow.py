"""From a folder of photos to a split model and its tables, with no server.

Usage: python examples/workflow.py PHOTOS OUT
"""

import sys
from pathlib import Path

import yoursprotop

photos, out = map(Path, sys.argv[1:])

first = yoursprotop.fit(photos, "example", workspace=out / "workspace")
flagged = first.detect()
if not flagged:
    sys.exit("No prototype seems to mix two things.")

# Your own labels go here: patch ids from first.patches(...), each to "A", "B" or "other".
mixed, labels = flagged[0].prototype, flagged[0].suggested
second = first.split(mixed, labels)
assert second.outcome
first.gallery(mixed, labels=labels).save(out / "before.png")
second.gallery(*second.outcome.prototypes.values(), labels=labels).save(out / "after.png")
print(f"Prototype {mixed} became {second.outcome.prototypes}.")
print(f"Accuracy: {first.evaluate().accuracy:.3f}, then {second.evaluate().accuracy:.3f}.")

table = second.activations()
print(f"{len(table.photos)} photos by {len(table.prototypes)} prototypes.")
second.export_activations(out / "activations.csv")
second.export_labels(out / "labels.csv")
second.export(out / "model.safetensors")
