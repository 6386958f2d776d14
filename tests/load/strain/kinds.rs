//! Texts that strain one part of a load each, at any size.

use fuzzy_rules::load::{Error, Format, Loaded};

fuzzy_rules::fuzzy_rules! {
    /// It promises nothing but a finite result, so that any text fits.
    pub system Open {
        input a in 0..=1 { t: rising(0, 1) }
        input b: degree;
        input c: degree;
        input d: degree;
        input e: degree;
        input f: degree;
        output y by weighted_sum { t: 1 }
        rules { if a is t and b and c and d and e and f then y is t; }
    }

    #[options(float = none)]
    system Whole {
        input a: u16 in 0..=1000 { t: rising(0, 1000) }
        input b: u16 in 0..=1000 { t: rising(0, 1000) }
        input c: u16 in 0..=1000 { t: rising(0, 1000) }
        output y: u16 by weighted_sum { t: 100 }
        rules { if a is t and b is t and c is t then y is t; }
    }

    #[options(float = f64)]
    system Strict {
        input a: degree;
        input b: degree;
        input c: degree;
        output y in 0..=1 by weighted_sum { t: 1 }
        rules { if a and b and c then y is t; }
        ensure y <= 1 when a <= 0.5;
        ensure y >= 0 when b <= 0.5;
        ensure y rises with c within 1;
    }
}

#[derive(Clone, Copy)]
pub enum Target {
    Open(Format),
    Whole,
    Strict,
}

pub struct Kind {
    pub name: String,
    pub target: Target,
    pub largest: usize,
    pub text: Box<dyn Fn(usize) -> String>,
}

/// Evaluates a loaded text with all inputs at about this share of their ranges.
pub type Call = Box<dyn Fn(f32) -> f64>;

impl Target {
    pub fn load(self, text: &str) -> Result<Call, Error> {
        Ok(match self {
            Self::Open(format) => {
                let loaded = Loaded::parse(text, format)?;
                let inputs =
                    |x: f32| Open::from([0.0, 0.01, 0.02, 0.03, 0.04, 0.05].map(|by| x + by));
                Box::new(move |x| loaded.eval(&inputs(x)).y.into())
            }
            Self::Whole => {
                let loaded = Loaded::parse(text, Format::Rules)?;
                let inputs = |a: u16| Whole { a, b: a + 10, c: a + 20 };
                Box::new(move |x| loaded.eval(&inputs((x * 1000.0) as u16)).y.into())
            }
            Self::Strict => {
                let loaded = Loaded::parse(text, Format::Rules)?;
                Box::new(move |x| loaded.eval(&Strict::from([x.into(); 3])).y)
            }
        })
    }
}

pub fn each(count: usize, item: impl Fn(usize) -> String) -> String {
    (0..count).map(item).collect()
}

/// A system that loads, with these items besides.
pub fn with(items: &str) -> String {
    format!(
        "system S {{ input a in 0..=1 {{ t: rising(-1, 1) }} output y by weighted_sum {{ t: 1 }}
         rules {{ if a is t then y is t; }} {items} }}"
    )
}

/// Terms across `0..=1`, each of which reaches over `reach` neighbours on either side.
pub fn terms(shape: &str, count: usize, reach: f64) -> String {
    let step = 1.0 / (count - 1) as f64;
    each(count, |at| {
        let (x, width) = (at as f64 * step, reach * step);
        match shape {
            "triangle" => format!("t{at}: triangle({}, {x}, {}),", x - width, x + width * 1.01),
            "gaussian" => format!("t{at}: gaussian({x}, {}),", width / 2.0),
            "bell" => format!("t{at}: bell({x}, {}, 2.3),", width / 2.0),
            _ => {
                let slope = 9.0 / width;
                format!(
                    "t{at}: sigmoid_difference({}, {slope}, {slope}, {}),",
                    x - width,
                    x + width
                )
            }
        }
    })
}

/// Outputs that only serve `y`, each with all of its terms concluded at once.
fn outputs(count: usize, options: &str, method: &str, terms: &str) -> String {
    let term_count = terms.matches(':').count();
    let items = each(count, |at| {
        let rules = each(term_count, |term| {
            format!("if a is t then o{at} is t{term} with 0.{}1;", term + 11)
        });
        format!(
            "output o{at} in T by {method} default 0; rules {{ {rules} if o{at} is t0 then y is t; }}"
        )
    });
    format!("terms T in 0..=1 {{ {terms} }} #[options({options})] {}", with(&items))
}

/// A full table of rules for `y`, over as many of the inputs as `count` rules need.
pub fn grid(
    count: usize,
    inputs: usize,
    shape: &str,
    options: &str,
    output: &str,
    items: &str,
) -> String {
    let side = ((count as f64).powf(1.0 / inputs as f64) as usize).max(2);
    let names = &["a", "b", "c", "d", "e", "f"][..inputs];
    let rule = |at: usize| {
        let places = (0..inputs).map(|input| at / side.pow(input as u32) % side);
        let atoms: Vec<_> = names
            .iter()
            .zip(places.clone())
            .map(|(name, term)| format!("{name} is t{term}"))
            .collect();
        format!("if {} then y is t{};\n", atoms.join(" and "), places.sum::<usize>() % 7)
    };
    let inputs_declared = each(inputs, |at| format!("input {} in T;", names[at]));
    format!(
        "terms T in 0..=1 {{ {} }} #[options({options})] system S {{ {inputs_declared} output y in 0..=1 by {output}
         rules {{ {} }} {items} }}",
        terms(shape, side, 1.0),
        each(side.pow(inputs as u32), rule),
    )
}

fn by(method: &str, shape: &str) -> String {
    format!("{method} {{ {} }}", terms(shape, 7, 1.0))
}

pub const BLEND: &str = "blend { t0: 0, t1: 0.1, t2: 0.3, t3: 0.5, t4: 0.7, t5: 0.9, t6: 1 }";

/// A sum of so many copies of a part, in brackets that keep it shallow.
fn sum(count: usize, part: &dyn Fn(usize) -> String) -> String {
    fn from(first: usize, count: usize, part: &dyn Fn(usize) -> String) -> String {
        match count {
            0 | 1 => part(first),
            _ => format!(
                "({}+{})",
                from(first, count / 2, part),
                from(first + count / 2, count - count / 2, part)
            ),
        }
    }
    from(0, count, part)
}

fn zigzag(points: usize, shift: usize) -> String {
    let point = |at: usize| {
        let degree = (at % 2) as f64 * 0.5 + ((at + shift) * 7919 % 1000) as f64 / 2000.0;
        format!("({}, {degree}),", (at as f64 + shift as f64 / 100.0) / points as f64)
    };
    format!("points({})", each(points, point))
}

fn fll(input_terms: &str, method: &str, output_terms: &str, rules: &str) -> String {
    format!(
        "InputVariable: a\nrange: 0 1\nterm: t Ramp -1 1\n{input_terms}\nOutputVariable: y\nrange: 0 1
         aggregation: Maximum\ndefuzzifier: {method}\ndefault: 0\n{output_terms}\nRuleBlock:
         conjunction: Minimum\ndisjunction: Maximum\nimplication: Minimum\nrule: if a is t then y is t\n{rules}"
    )
}

fn fis(outputs: usize, terms: &str, rules: &str) -> String {
    let count = terms.lines().count();
    let output = |at| {
        let name = if at == 0 { "y".to_owned() } else { format!("o{at}") };
        format!("[Output{}]\nName='{name}'\nRange=[0 1]\nNumMFs={count}\n{terms}", at + 1)
    };
    format!(
        "[System]\nName='s'\nType='sugeno'\nNumInputs=1\nNumOutputs={outputs}\nNumRules={}\nAndMethod='prod'
         OrMethod='max'\nImpMethod='prod'\nAggMethod='sum'\nDefuzzMethod='wtaver'
         [Input1]\nName='a'\nRange=[0 1]\nNumMFs=1\nMF1='t':'trimf',[-1 1 2]\n{}[Rules]\n{rules}",
        rules.lines().count(),
        each(outputs, output),
    )
}

#[derive(Default)]
struct Kinds(Vec<Kind>);

impl Kinds {
    fn add_for(
        &mut self,
        target: Target,
        name: &str,
        largest: usize,
        text: impl Fn(usize) -> String + 'static,
    ) {
        self.0.push(Kind { name: name.to_owned(), target, largest, text: Box::new(text) });
    }

    fn add(&mut self, name: &str, largest: usize, text: impl Fn(usize) -> String + 'static) {
        self.add_for(Target::Open(Format::Rules), name, largest, text);
    }

    fn tokens(&mut self) {
        for (name, piece) in [
            ("commas", ","),
            ("semicolons", ";"),
            ("brackets", "()"),
            ("open brackets", "("),
            ("names", "x "),
            ("lines", "\n"),
            ("doc comments", "///\n"),
            ("comments", "// a, b, c\n"),
            ("attributes", "#[a]"),
            ("broken inputs", "input a;"),
            ("empty blocks", "rules{}"),
            ("empty expects", "expect{}=>{};"),
            ("unknown options", "#[options(a)]rules{}"),
            ("unknown terms", "input x in U;"),
        ] {
            self.add(name, 8_000_000 / piece.len(), move |count| with(&piece.repeat(count)));
        }
        self.add("tokens behind a string", 7_000_000, |count| {
            with(&format!("\"//\" {}", ",".repeat(count)))
        });
        self.add("systems", 600_000, |count| {
            "system T{}".repeat(count) + &with("").replace("system S", "system Open")
        });
        self.add("digits", 1 << 20, |count| {
            with(&format!("const C = 0.{0}; const D = {0};", "9".repeat(count)))
        });
        self.add("constants", 300_000, |count| {
            with(&each(count, |at| format!("const C{at}=C{}+1;", at + 1)))
        });
        self.add("shared constants", 250_000, |count| {
            each(count, |at| format!("const C{at}:u8=D{at};")) + &with("")
        });
        self.add("long typos", 9000, |count| {
            let long = "n".repeat(390);
            with(&each(count, |at| format!("const A{long}{at} = B{long}{at};")))
        });
        self.add("long names in messages", 200_000, |count| {
            let long = "n".repeat(5000);
            with(&format!(
                "input {long} in 0..=1; {}",
                "expect { a: 0 } => { y: 0 };".repeat(count)
            ))
        });
        self.add("unknown variants", 200_000, |count| {
            let variants = each(1000, |at| format!("V{at},"));
            with(&format!(
                "input b: E {{ {variants} }} {}",
                "expect { a: 0, b: W } => { y: 0 };".repeat(count)
            ))
        });
        self.add("sets of terms", 100_000, |count| {
            each(count, |at| format!("terms T{at} in 0..=1 {{ t: 1 }}"))
                + &with(&each(count, |at| format!("input i{at} in U{at};")))
        });
        self.add("shared points", 10_000, |count| {
            outputs(255, "", "centroid", &format!("t0: {},", zigzag(count, 0)))
        });
        self.add("shared docs", 4_000_000, |count| {
            outputs(255, "", "centroid", &format!("/// {}\nt0: rising(0, 1),", "x".repeat(count)))
        });
        self.add("cells", 2_000_000, |count| {
            let side = (count as f64).sqrt().min(1000.0) as usize;
            let (header, row) = (each(side, |at| format!("t{at} ")), "t ".repeat(side));
            let rows = each(side, |at| format!("t{at}: {row};"));
            format!("terms T in 0..=1 {{ {} }}", terms("triangle", side, 1.0))
                + &with(&format!(
                    "input b in T; input c in T; table y by b, c {{ {header}; {rows} }}"
                ))
        });
    }

    fn files(&mut self) {
        for (format, name, piece) in [
            (Format::Fll, "fll lines", "\n"),
            (Format::Fll, "fll junk", "k: 1\n"),
            (Format::Fis, "fis junk", "a=1\n"),
            (Format::Fcl, "fcl marks", ";"),
            (Format::Fcl, "fcl words", "a "),
            (Format::Fcl, "fcl comments", "(*"),
        ] {
            self.add_for(Target::Open(format), name, 8_000_000 / piece.len(), move |count| {
                piece.repeat(count) + "x"
            });
        }
        let mut add = |name: &str, largest, text: fn(usize) -> String| {
            let format = if name.starts_with("fis") { Format::Fis } else { Format::Fll };
            self.add_for(Target::Open(format), name, largest, text);
        };
        const RAMP: &str = "term: t Ramp 0 1";
        add("fll numbers", 4_000_000, |count| {
            fll(&format!("term: u Discrete {}", "0 ".repeat(count)), "Centroid", RAMP, "")
        });
        add("fll rules", 49_000, |count| {
            fll("", "Centroid", RAMP, &"rule: if a is t or a is very t then y is t\n".repeat(count))
        });
        add("fll long rules", 350, |count| {
            let rule = format!("rule: if {}a is t then y is t\n", "a is t or ".repeat(2000));
            fll("", "Centroid", RAMP, &rule.repeat(count))
        });
        add("fll input formulas", 300, |count| {
            let formula = sum(2000, &|at| format!("sin({}*x)", at % 9));
            let terms = each(count, |at| format!("term: u{at} Function {formula}\n"));
            fll(
                &terms,
                "Centroid",
                RAMP,
                &each(count, |at| format!("rule: if a is u{at} then y is t\n")),
            )
        });
        add("fll dense formulas", 400, |count| {
            let formula = sum(80, &|_| format!("({}x)", "x+".repeat(50)));
            fll(
                &each(count, |at| format!("term: u{at} Function {formula}\n")),
                "Centroid",
                RAMP,
                "",
            )
        });
        add("fll waves", 1_000_000_000, |count| {
            fll("", "Centroid", &format!("term: t Function 0.5+0.4*sin({count}*x)"), "")
        });
        add("fll ripples", 1_000_000, |count| {
            fll(
                "",
                "MeanOfMaximum",
                &format!("term: t Function 0.1+0.5*x+0.001*sin({count}*x)"),
                "",
            )
        });
        add("fll heavy gap", 2000, |count| {
            let terms =
                format!("term: u Function abs({0}-{0})+1e-30", sum(count, &|at| format!("{at}*x")));
            fll(&terms, "Centroid", RAMP, "").replace("if a is t", "if a is u")
        });
        add("fis terms", 60, |count| {
            let terms = each(4096, |at| format!("MF{}='t{at}':'constant',[1]\n", at + 1));
            fis(count, &terms, &format!("1, {}(1) : 1\n", "1 ".repeat(count)))
        });
        add("fis equal names", 60, |count| {
            let terms = each(4096, |at| format!("MF{}='t':'constant',[1]\n", at + 1));
            fis(count, &terms, &format!("1, {}(1) : 1\n", "1 ".repeat(count)))
        });
        add("fis conclusions", 15_000, |count| {
            fis(
                256,
                "MF1='t':'constant',[1]\n",
                &format!("1, {}(1) : 1\n", "1 ".repeat(256)).repeat(count),
            )
        });
    }

    fn rules(&mut self) {
        for (shape, inputs) in [("triangle", 2), ("triangle", 6), ("gaussian", 3)] {
            self.add(&format!("{shape} grid of {inputs}"), 49_000, move |count| {
                grid(count, inputs, shape, "", BLEND, "")
            });
        }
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

    fn formulas(&mut self) {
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

    fn aggregates(&mut self) {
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
        self.add("hedged shapes", 20_000, |count| {
            let hedges = |at: usize| each(15, |bit| ["very ", "somewhat "][at >> bit & 1].to_owned());
            let rules = each(count, |at| format!("if a is t then o is {} t;", hedges(at)));
            with(&format!("output o in 0..=1 by centroid {{ t: rising(0, 1) }} rules {{ {rules} if o is t then y is t; }}"))
        });
    }

    fn tests(&mut self) {
        const EXPECT: &str = "expect { a: 0.5, b: 0.5, c: 0.5 } => { y: 0.5 };";
        for (name, options, output) in [
            ("blend", "", BLEND.to_owned()),
            ("centroid", "", by("centroid", "gaussian")),
            ("maximum", "aggregation = sum", by("mean_of_max", "gaussian")),
            ("jumping sum", "aggregation = nilpotent", by("mean_of_max", "gaussian")),
            ("curved sum", "aggregation = einstein", by("bisector", "triangle")),
        ] {
            let system = move |items: &str| grid(344, 3, "gaussian", options, &output, items);
            let [expects, easy] = [system.clone(), system.clone()];
            self.add(&format!("expects of a {name}"), 2000, move |count| {
                expects(&EXPECT.repeat(count))
            });
            self.add(&format!("easy claims of a {name}"), 2000, move |count| {
                easy(&"ensure y <= 2;".repeat(count))
            });
            self.add(&format!("hard claims of a {name}"), 16, move |count| {
                system(&"ensure y rises with a within 0.7; ensure y <= 0.8;".repeat(count))
            });
        }
        self.add("claims of many rules", 49_000, |count| {
            grid(count, 3, "triangle", "", BLEND, &"ensure y <= 1;".repeat(100))
        });
        self.add_for(Target::Strict, "promises", 49_000, |count| {
            grid(count, 3, "gaussian", "and = product", &by("centroid", "gaussian"), "")
                .replace("y in 0..=1", "y in -0.2..=1.2")
        });
    }

    fn integers(&mut self) {
        let whole = |count, shape, options, output: &str, items: &str| {
            let text = grid(count, 3, shape, options, output, items)
                .replace("y in 0..=1", "y: u16 in 0..=1000");
            let (terms, system) = text.split_once("#[options").unwrap();
            let side = terms.matches(':').count();
            let term = |at: usize| match shape {
                "triangle" => format!("t{at},"),
                _ => format!("t{at}: gaussian({}, {}),", 1000 * at / (side - 1), 700 / side),
            };
            let evenly = if shape == "triangle" { "evenly" } else { "" };
            format!(
                "terms T in 0..=1000 {evenly} {{ {} }} #[options{}",
                each(side, term),
                system.replace(" in T", ": u16 in T")
            )
        };
        const VALUES: &str =
            "blend default 0 { t0: 0, t1: 100, t2: 300, t3: 500, t4: 700, t5: 900, t6: 1000 }";
        const CENTROID: &str = "centroid default 0 evenly { t0, t1, t2, t3, t4, t5, t6 }";
        self.add_for(Target::Whole, "integer grid", 49_000, move |count| {
            whole(count, "triangle", "", CENTROID, "")
        });
        self.add_for(Target::Whole, "smooth integer grid", 49_000, move |count| {
            whole(count, "gaussian", "and = product", VALUES, "")
        });
        self.add_for(Target::Whole, "integer claims", 64, move |count| {
            whole(126, "triangle", "", CENTROID, &"ensure y rises with a within 900;".repeat(count))
        });
    }
}

pub fn all() -> Vec<Kind> {
    let mut kinds = Kinds::default();
    for group in [
        Kinds::tokens,
        Kinds::files,
        Kinds::rules,
        Kinds::formulas,
        Kinds::aggregates,
        Kinds::tests,
        Kinds::integers,
    ] {
        group(&mut kinds);
    }
    kinds.0
}
