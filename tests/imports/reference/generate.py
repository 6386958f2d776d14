"""Writes the .fll files of this folder, and pyfuzzylite's results for each.

    pip install pyfuzzylite==8.0.6 && python generate.py
"""

import random
from pathlib import Path

import fuzzylite as fl
import numpy as np

SHAPES = [
    "Triangle 1 4 8", "Trapezoid 1 3 5 9", "Ramp 2 7", "Ramp 7 2", "Rectangle 2 6",
    "Discrete 1 0.2 3 1 5 0.4 8 0", "Gaussian 4 1.5", "Bell 4 2 2.5", "Sigmoid 5 -1.5",
    "SShape 2 7", "ZShape 2 7", "PiShape 1 3 4 8", "Cosine 4 6", "Spike 4 9", "Concave 4 7",
    "Arc 8 2", "SemiEllipse 1 7", "GaussianProduct 3 1 5 1.5", "SigmoidDifference 2 4 3 6",
    "SigmoidProduct 2 4 -3 6", "Gaussian 4 1.5 0.7",
]
ODD_SHAPES = [
    "Rectangle 6 2", "Binary 4 inf", "Binary 4 -inf 0.5", "Triangle -inf 3 6", "Triangle 2 9 6",
    "Trapezoid 2 7 4 9", "Trapezoid 2 5 8 inf", "SShape 6 3", "ZShape 6 3", "SShape 4 4",
    "PiShape 1 6 4 9", "Gaussian 4 -1.5", "Bell 4 -2 2", "Spike 4 -9", "SemiEllipse 7 1",
    "Concave 7 4", "Arc 2 8", "Constant 0.3", "Function 1 / (1 + (x - 4)^2)",
]
T_NORMS = [
    "Minimum", "AlgebraicProduct", "BoundedDifference", "DrasticProduct", "EinsteinProduct",
    "HamacherProduct", "NilpotentMinimum",
]
S_NORMS = [
    "Maximum", "AlgebraicSum", "BoundedSum", "UnboundedSum", "NormalizedSum", "DrasticSum",
    "EinsteinSum", "HamacherSum", "NilpotentMaximum",
]
HEDGES = ["not", "very", "somewhat", "extremely", "seldom", "not very", "somewhat not extremely"]
ACTIVATIONS = [
    "General", "Proportional", "Threshold >= 0.5", "Threshold > 0.5", "Threshold <= 0.5",
    "Threshold < 0.5", "Threshold == 0.5", "Threshold != 0.5", "First 2 0.25", "Last 2 0.25",
    "Highest 2", "Lowest 2",
]
POINTS = ["Centroid", "Bisector", "SmallestOfMaximum", "MeanOfMaximum", "LargestOfMaximum"]
FORMULAS = [
    "2 * a - b / 4 + 1", "sin(a) * cos(b) + tan(a)", "exp(a) - log(b + 1) + log10(a + 2)",
    "sqrt(a) + pow(b, 1.5) + abs(a - b)", "asin(a) + acos(b) + atan(a) + atan2(a, b + 1)",
    "sinh(a) + cosh(b) + tanh(a)", "asinh(a) + acosh(b + 1) + atanh(a / 2) + log1p(b)",
    "floor(5 * a) + ceil(5 * b) + round(3.1 * a)", "min(a, b) + 3 * max(a, b)",
]
FUZZYLITE_FORMULAS = [
    "2 ^ a ^ 2", "~a ^ 2 + b ** 3", "(7 * a) % 2 + fmod(9 * b, 4) + fabs(a - b)", "pi * a",
    "gt(a, b) + 2 * ge(a, b) + 4 * lt(a, b) + 8 * le(a, b) + 16 * eq(a, b) + 32 * neq(a, b)",
    "(a and b) * 1 + (a or b) * 2 + !a * 4", "a or b and 0", "3 - 2 * x", "y0 + y3",
]
MONOTONIC = ["Ramp 2 7", "Ramp 7 2", "SShape 2 7", "ZShape 2 7", "Sigmoid 5 1.5", "Concave 6 7", "Arc 8 2"]
PAIR = ["Triangle 0 3 7", "Trapezoid 4 6 7 10"]
FINE = 200_000


class System:
    """Each output has its own rule block. Its terms are t0, t1, ..., and its range is 0 to 10."""

    def __init__(self, degrees="", shapes=()):
        self.variables = [f"InputVariable: {name}\n  range: 0 1\n  term: on Ramp 0 1" for name in degrees]
        if shapes:
            self.variables.append("InputVariable: u\n  range: 0 10" + self.terms(shapes))
        self.blocks, self.tolerances = [], []

    @staticmethod
    def terms(shapes):
        return "".join(f"\n  term: t{index} {shape}" for index, shape in enumerate(shapes))

    def output(self, method, terms, conditions, aggregation="Maximum", tolerance=1e-4, **operators):
        """The nth condition concludes the nth term, and then the first again."""
        name = f"y{len(self.blocks)}"
        self.variables.append(
            f"OutputVariable: {name}\n  range: 0 10\n  aggregation: {aggregation}\n"
            f"  defuzzifier: {method}\n  default: 0" + self.terms(terms)
        )
        lines = [f"{key}: {value}" for key, value in ({"activation": "General"} | operators).items()]
        for index, condition in enumerate(conditions):
            lines.append(f"rule: if {condition} then {name} is t{index % len(terms)}")
        self.blocks.append("\n  ".join(["RuleBlock:"] + lines))
        self.tolerances.append(tolerance)

    def degree(self, condition, **operators):
        self.output("WeightedSum", ["Constant 1"], [condition], "none", 1e-5, **operators)

    def area(self, method, terms, conditions, aggregation="Maximum", implication="Minimum"):
        """To within 0.0005 of the range."""
        self.output(f"{method} {FINE}", terms, conditions, aggregation, 0.005, implication=implication)

    def write(self, name, rows):
        text = "\n".join(["# Written by generate.py.", f"Engine: {name}"] + self.variables + self.blocks) + "\n"
        engine = fl.FllImporter().from_string(text)
        lines = [
            f"# inputs={len(rows[0])} outputs={len(self.blocks)} oracle=pyfuzzylite {fl.__version__}",
            "\t".join(["# tolerance", *map(str, self.tolerances)]),
        ]
        for row in rows:
            engine.restart()
            for variable, value in zip(engine.input_variables, row):
                variable.value = value
            engine.process()
            values = [*row, *(np.ravel(output.value)[0] for output in engine.output_variables)]
            lines.append("\t".join(f"{value:.8g}" for value in values))
        path = Path(__file__).with_name(f"{name}.fll")
        path.write_text(text)
        path.with_suffix(".fll.tsv").write_text("\n".join(lines) + "\n")


def on(names):
    return [f"{name} is on" for name in names]


def draw(count, width, values):
    return [random.sample(values, width) for _ in range(count)]


random.seed(1)
np.seterr(all="ignore")
LINE = [[step / 4] for step in range(41)]
GRID = [[a, b] for a in (0, 0.125, 0.375, 0.5, 0.8125, 1) for b in (0, 0.25, 0.5, 0.625, 1)]
INNER = [step / 64 for step in range(5, 60)]

for name, shapes in [("input_shapes", SHAPES + ["Rectangle 5 5"]), ("odd_shapes", ODD_SHAPES)]:
    system = System(shapes=shapes)
    for index in range(len(shapes)):
        system.degree(f"u is t{index}")
    system.write(name, LINE)

for point in POINTS:
    system = System("ab")
    for shape in SHAPES:
        system.area(point, [shape, "Triangle 5 8 10"], on("ab"))
    system.write(f"output_{point.lower()}", draw(10, 2, INNER))

system = System("ab")
for norm in T_NORMS:
    system.degree("a is on and b is on", conjunction=norm)
for norm in S_NORMS:
    system.degree("a is on or b is on", disjunction=norm)
for hedge in HEDGES:
    system.degree(f"a is {hedge} on")
system.write("conditions", GRID)

for name, terms in [("straight", PAIR), ("smooth", ["Gaussian 3 1.5", "Cosine 7 6"])]:
    system = System("abc")
    for norm in T_NORMS:
        system.area("Centroid", terms, on("abc"), implication=norm)
    for norm in S_NORMS:
        system.area("Centroid", terms, on("abc"), aggregation=norm)
    system.write(f"{name}_conclusions", draw(12, 3, INNER) + [[1, 0.5, 0], [0.25, 1, 0.75]])

system = System("abcd")
for activation in ACTIVATIONS:
    constants = [f"Constant {value}" for value in (1, 3, 9, 27)]
    system.output("WeightedSum", constants, on("abcd"), activation=activation)
system.write("activations", [random.choices([0, 0.125, 0.25, 0.5, 0.75, 1], k=4) for _ in range(40)])

system = System("abc")
for method, aggregation in [("WeightedAverage", "Maximum"), ("WeightedAverage", "none"), ("WeightedSum", "none")]:
    system.output(method, ["Constant 4", "Linear 2 -3 0.5 1"], on("abc"), aggregation)
for shape in MONOTONIC:
    system.output("WeightedAverage", [shape, "Ramp 0 10"], on("ab"))
for point in POINTS:
    system.output(f"{point} 40", PAIR, on("ab"), implication="Minimum")
system.write("methods", draw(16, 3, [degree for degree in INNER if degree > 0.15]))

for name, formulas in [("formulas", FORMULAS), ("fuzzylite_formulas", FUZZYLITE_FORMULAS)]:
    system = System("ab")
    for formula in formulas:
        system.output("WeightedAverage", [f"Function {formula}"], ["a is on or a is not on"], disjunction="Maximum")
    system.write(name, GRID)

system = System("ab", ["Ramp 0 10"])
system.variables[1] += "\n  enabled: false"
system.degree("a is on or b is not on", disjunction="Maximum")
system.degree("a is on", enabled="false")
system.degree("a is on")
system.variables[-1] += "\n  enabled: false"
system.degree("a is not any or u is very any and y0 is t0", disjunction="Maximum", conjunction="Minimum")
system.area("Centroid", ["Function exp(0 - fabs(x - 3))", "Triangle 5 8 10"], ["a is on", "u is t0"])
system.output("WeightedSum", ["Constant 1"], ["u is t0"], activation="First 1 0")
system.blocks[-1] = system.blocks[-1].replace("rule:", "rule: if a is on then y2 is t0\n  rule:")
system.write("switches", [[a, b, 4] for a, b in GRID[::2]])
