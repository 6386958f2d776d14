//! Systems whose rules, formulas or aggregates strain the checks and the plan.

use super::Kinds;
use crate::strain::builders::{BLEND, by, each, grid, outputs, sum, terms, with, zigzag};

impl Kinds {
    pub(super) fn rules(&mut self) {
        for (shape, inputs) in [("triangle", 2), ("triangle", 6), ("gaussian", 3)] {
            self.add(&format!("{shape} grid of {inputs}"), 49_000, move |count| {
                grid(count, inputs, shape, "", BLEND, "")
            });
        }
        for inputs in [2, 3] {
            self.add(&format!("product grid of {inputs}"), 49_000, move |count| {
                grid(count, inputs, "triangle", "and = product, aggregation = sum", BLEND, "")
            });
        }
        self.add("smooth product grid", 38_000, |count| {
            grid(count, 2, "gaussian", "and = product, aggregation = sum", BLEND, "")
        });
        self.add("summed grid", 49_000, |count| {
            grid(count, 3, "triangle", "aggregation = sum", &by("centroid", "triangle"), "")
        });
        self.add("summed smooth grid", 49_000, |count| {
            grid(count, 3, "gaussian", "aggregation = sum", &by("bisector", "gaussian"), "")
        });
        self.add("contest", 49_000, |count| {
            grid(count, 3, "gaussian", "activation = highest(9000)", BLEND, "")
        });
        let rules = |count, rule: fn(usize) -> String| {
            with(&format!("input b: degree; rules {{ {} }}", each(count, rule)))
        };
        self.add("weights", 49_000, move |count| {
            rules(count, |at| format!("if a is t then y is t with 0.{at}1;"))
        });
        self.add("moving weights", 49_000, move |count| {
            rules(count, |at| format!("if a is t then y is t with b * 0.{at}1;"))
        });
        self.add("short rules", 400_000, move |count| {
            rules(count, |_| "if b and b then y;".to_owned())
        });
        self.add("short propositions", 72_000, move |count| {
            rules(count, |_| "if a is t then y is t;".to_owned())
        });
        self.add("long propositions", 168_000, move |count| {
            with(&format!("rules {{ if {} a is t then y is t; }}", "a is t and ".repeat(count)))
        });
        self.add("nested conditions", 100_000, move |count| {
            rules(count, |_| "if (b and b) and (b and (b and b)) then y is t;".to_owned())
        });
        self.add("xor", 4000, move |count| {
            rules(count, |_| format!("if {} a is t then y is t;", "b xor ".repeat(300)))
        });
        self.add("hedges", 10_000, move |count| {
            rules(count, |_| format!("if {} b then y is t;", "seldom ".repeat(100)))
        });
        self.add("long condition", 900_000, |count| {
            with(&format!(
                "input b: degree; rules {{ if {} b then y is t; }}",
                "b or ".repeat(count)
            ))
        });
        self.add("conclusions", 400_000, |count| {
            with(&format!("rules {{ if a is t then {} y is t; }}", "y is t,".repeat(count)))
        });
        self.add("blocks", 49_000, |count| {
            with(&each(count, |at| format!("#[options(activation = threshold(> 0.{at}1))] rules {{ if a is t then y is t; }}")))
        });
        self.add("blocks over many terms", 9000, |count| {
            let block = |at: usize| {
                format!(
                    "rules {{ {} }}",
                    each(5, |own| format!(
                        "if b is t{} or b is very t{own} xor a is t then y is t;",
                        at % 999
                    ))
                )
            };
            with(&format!(
                "input b in 0..=1 {{ {} }} {}",
                terms("gaussian", 1000, 1.0),
                each(count, block)
            ))
        });
        self.add("gaps", 255, |count| {
            let output = |at| format!("output o{at} by blend {{ t: 1 }} rules {{ if b is t0 and c is t0 or b is not t0 xor c is t{} then o{at} is t; if o{at} is t then y is t; }}", at % 9);
            let input = |name| format!("input {name} in 0..=1 {{ {} }}", terms("bell", 9, 1.0));
            format!("#[options(and = bounded_difference)] {}", with(&(input("b") + &input("c") + &each(count, output))))
        });
        self.add("layers", 255, |count| {
            let layer = |at: usize| {
                let from = if at == 0 { "c".to_owned() } else { format!("o{}", at - 1) };
                let rules = each(81, |cell| {
                    format!(
                        "if {from} is t{} and b is t{} then o{at} is t{};",
                        cell / 9,
                        cell % 9,
                        (cell / 9 + cell) % 9
                    )
                });
                format!(
                    "output o{at} in T by centroid; rules {{ {rules} if o{at} is t0 then y is t; }}"
                )
            };
            format!("terms T in 0..=1 {{ {} }}", terms("triangle", 9, 1.0))
                + &with(&format!("input b in T; input c in T; {}", each(count, layer)))
        });
    }

    pub(super) fn formulas(&mut self) {
        let value = |formula: String| {
            with(&format!(
                "input b: degree; output o by blend {{ t: {formula} }} rules {{ if a is t then o is t; if o is t then y is t; }}"
            ))
        };
        self.add("long formula", 300_000, |count| {
            with("").replace("t: 1 }", &format!("t: {} }}", sum(count, &|at| format!("a*{at}"))))
        });
        self.add("nested powers", 100, move |depth| {
            value(format!("{}a{}", "powi(".repeat(depth), ", 4)".repeat(depth)))
        });
        self.add("doubtful formula", 4000, move |count| {
            let deep = format!("{}(a * b){}", "sin(".repeat(100), ")".repeat(100));
            value(sum(count, &|_| format!("1 / ({deep} - {deep} + 1e-9)")))
        });
        let moving = |count: usize, shape: &dyn Fn(usize) -> String| {
            let terms = each(count, |at| format!("t{at}: {},", shape(at)));
            let rules = each(count, |at| format!("if c is t{at} then y is t;"));
            with(&format!("input b: degree; input c in 0..=1 {{ {terms} }} rules {{ {rules} }}"))
        };
        self.add("moving triangles", 1000, move |count| {
            moving(count, &|at| format!("triangle(b * b, b + {at}, 2 * b + {at})"))
        });
        self.add("gap proof of moving terms", 1000, move |count| {
            let shape = |at: usize| format!("gaussian(b / 9 + {at} / {count}, (1 + b) / {count})");
            moving(count, &shape)
                .replace("weighted_sum", "blend")
                .replace("if a is t then", "if a is t and b then")
        });
        self.add("moving points", 1000, move |count| {
            moving(count, &|at| {
                format!(
                    "points({})",
                    each(32, |own| format!(
                        "(sin(b * {own}) / 9 - b * b + b * b + {own}, b / {}),",
                        at + 1
                    ))
                )
            })
        });
        self.add("moving sums", 20_000, move |count| {
            moving(1, &|_| {
                format!(
                    "rising({}, {})",
                    sum(count, &|at| format!("min(b, {at})")),
                    sum(count, &|at| format!("max({at}, b)"))
                )
            })
        });
        self.add("input points", 60, move |count| moving(count, &|at| zigzag(10_000, at)));
    }

    pub(super) fn aggregates(&mut self) {
        self.add("samples", 255, |count| {
            outputs(count, "sampling = points(10001)", "centroid", &terms("gaussian", 60, 40.0))
        });
        self.add("whole shapes", 255, |count| {
            outputs(count, "", "blend(centroid)", &terms("bell", 200, 3.0))
        });
        for (shape, count, reach) in [
            ("triangle", 7, 1.0),
            ("triangle", 30, 2.5),
            ("gaussian", 7, 1.0),
            ("bell", 40, 3.0),
            ("difference", 3, 0.2),
        ] {
            for method in ["centroid", "bisector", "mean_of_max"] {
                for options in [
                    "",
                    "implication = product",
                    "aggregation = sum",
                    "implication = product, aggregation = probabilistic_sum",
                ] {
                    let name = format!("{method} of {count} {shape}s, {options}");
                    self.add(&name, 255, move |outputs_count| {
                        outputs(outputs_count, options, method, &terms(shape, count, reach))
                    });
                }
            }
        }
        for options in [
            "",
            "aggregation = nilpotent",
            "aggregation = hamacher, implication = einstein",
            "sampling = points(10001), aggregation = einstein",
        ] {
            for method in ["centroid", "largest_of_max"] {
                self.add(&format!("{method} of wide terms, {options}"), 1000, move |count| {
                    let rules = each(count, |at| format!("if a is t then y is t{at} with 0.{}1;", at + 11));
                    let terms = terms("triangle", count, count as f64);
                    format!("#[options({options})] system S {{ input a in 0..=1 {{ t: rising(-1, 1) }} output y in 0..=1 by {method} {{ {terms} }} rules {{ {rules} }} }}")
                });
            }
        }
        self.add("zigzags", 10_000, |points| {
            outputs(1, "", "centroid", &each(9, |at| format!("t{at}: {},", zigzag(points, at))))
        });
        for aggregation in ["max", "sum", "probabilistic_sum", "hamacher"] {
            for method in ["centroid", "bisector", "mean_of_max"] {
                self.add(&format!("{method} of clipped teeth, {aggregation}"), 2000, move |points| {
                    let terms = each(9, |at| format!("t{at}: {},", zigzag(points, at)));
                    let rules = each(9, |at| format!("if a is t then y is t{at} with 0.6{at};"));
                    format!("#[options(aggregation = {aggregation})] system S {{ input a in 0..=1 {{ t: rising(-3, 1) }} output y in 0..=1 by {method} {{ {terms} }} rules {{ {rules} }} }}")
                });
            }
        }
        self.add("hedged shapes", 20_000, |count| {
            let hedges = |at: usize| each(15, |bit| ["very ", "somewhat "][at >> bit & 1].to_owned());
            let rules = each(count, |at| format!("if a is t then o is {} t;", hedges(at)));
            with(&format!("output o in 0..=1 by centroid {{ t: rising(0, 1) }} rules {{ {rules} if o is t then y is t; }}"))
        });
    }
}
