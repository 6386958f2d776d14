"""Runs each FILE.fll of a folder in pyfuzzylite, and compares with FILE.fll.tsv."""

import sys
from pathlib import Path

import fuzzylite as fl
import numpy as np

np.seterr(all="ignore")


def tolerance(output):
    """Rounding can move a bisector or a maximum to the next sample."""
    if isinstance(output.defuzzifier, (fl.Centroid, fl.WeightedDefuzzifier)):
        return 1e-7
    return 1.001 * output.drange / output.defuzzifier.resolution


MAXIMA = {fl.SmallestOfMaximum: np.min, fl.MeanOfMaximum: np.mean, fl.LargestOfMaximum: np.max}
rippled = set()


def without_ripple(output):
    """The maximum of the tool's aggregate if heights that differ only by rounding tie, as ours do."""
    pick = MAXIMA.get(type(output.defuzzifier))
    if not pick:
        return np.inf
    x = fl.Op.midpoints(output.minimum, output.maximum, output.defuzzifier.resolution)
    y = np.broadcast_to(output.fuzzy.membership(x), x.shape)
    return pick(x[y >= y.max() - 1e-12])


def first_difference(path):
    engine = fl.FllImporter().from_file(path)
    count = len(engine.input_variables)
    rows = np.loadtxt(f"{path}.tsv", ndmin=2)
    outputs = len(engine.output_variables)
    if not (len(rows) and outputs and rows.shape[1] == count + 2 * outputs):
        return "its table is empty, or has other columns"
    for row in rows:
        engine.restart()
        for variable, value in zip(engine.input_variables, row):
            variable.value = value
        engine.process()
        for output, ours in zip(engine.output_variables, row[count:]):
            theirs = np.asarray(output.value).item()
            if np.isclose(theirs, ours, rtol=1e-7, atol=tolerance(output), equal_nan=True):
                continue
            if not abs(without_ripple(output) - ours) <= tolerance(output):
                return f"at {row[:count].tolist()}, {output.name} is {theirs}, not {ours}"
            rippled.add(path)
    return None


paths = sorted(Path(sys.argv[1]).glob("*.fll"))
faults = 0
for path in paths:
    try:
        fault = first_difference(path)
    except Exception as error:
        fault = repr(error)
    if fault:
        faults += 1
        rippled.discard(path)
        print(f"{path}: {fault}")
print(
    f"pyfuzzylite {fl.__version__} agrees on {len(paths) - faults - len(rippled)} of {len(paths)} "
    f"exports, and on {len(rippled)} more but for its rounding on a level maximum"
)
sys.exit(faults > 0 or len(paths) == len(rippled))
