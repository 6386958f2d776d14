//! Writes the formulas of many terms as one sum, with a row of coefficients for each term.
//!
//! `2 * x * y + 1` and `x - x * y` both fit `a * x + b * x * y + c`, with the rows `[0, 2, 1]` and
//! `[1, -1, 0]`. Adding 0, multiplying by 1 and moving a minus into a coefficient are all exact, so a
//! row gives the very floats of its formula. The one exception is a linear formula, whose parts are
//! put in the order of their variables. The provers allow for that.
//!
//! Nothing is multiplied out: `2 * (x - 1000)` would lose its digits near x = 1000.

use fuzzy_model::Variable;
use fuzzy_model::formula::{Expr, Op};
use fuzzy_model::lists::{Collect, Order};

use crate::defuzzify::crisp::FiredOutput;
use crate::graph::{Formula, Graph, Id, joined};
use crate::ladder::{Offer, require};
use crate::rule_base::Consequent;

/// Terms that need more columns than this, beyond the parts of the longest and one for each variable,
/// have too little in common.
const MOST_SPARE_COLUMNS: usize = 64;
const MOST_COEFFICIENTS: usize = 1 << 21;

pub struct TermMatrix {
    /// What each coefficient is multiplied by, from left to right. The constant has nothing here.
    pub columns: Vec<Vec<Expr<Variable>>>,
    /// For each term, a coefficient for each column.
    pub rows: Vec<Vec<f64>>,
}

/// One product of a sum.
struct SumPart {
    coefficient: f64,
    factors: Vec<Expr<Variable>>,
}

impl TermMatrix {
    pub fn of(consequents: &[Consequent]) -> Offer<Self> {
        let (mut sums, mut longest) = (Vec::new(), 0);
        for consequent in consequents {
            let Consequent::Formula(formula) = consequent else {
                return Err("a value depends on its term's strength");
            };
            sums.push(parts_of(formula));
            longest = longest.max(sums[sums.len() - 1].len());
        }
        let mut columns: Vec<Vec<Expr<Variable>>> = Vec::new();
        // The longest sums go first, since they show most of the order.
        let (mut order, mut others) = ((0..sums.len()).collect_vec(), 0);
        order.order_by(|&a, &b| sums[b].len().cmp(&sums[a].len()));
        for &sum in &order {
            let mut next = 0;
            for part in &sums[sum] {
                next = 1 + match column_of(&columns, next, part) {
                    Some(found) => found,
                    None => {
                        let place = place_for(&columns, next, part);
                        columns.insert(place, part.factors.clone());
                        others += usize::from(linear_rank(&part.factors).is_none());
                        require(others <= longest + MOST_SPARE_COLUMNS, "the terms are not alike")?;
                        require(
                            sums.len() * columns.len() <= MOST_COEFFICIENTS,
                            "there are too many",
                        )?;
                        place
                    }
                };
            }
        }
        let rows = sums.iter().map_vec(|sum| {
            let (mut row, mut next) = (vec![0.0; columns.len()], 0);
            for part in sum {
                let column = column_of(&columns, next, part).expect("each sum has its columns");
                // Adding 0 turns −0 into 0.
                (row[column], next) = (part.coefficient + 0.0, column + 1);
            }
            row
        });
        Ok(Self { columns, rows })
    }

    /// Whether the terms are formulas, and at least two in three coefficients are not 0.
    pub fn is_dense(&self) -> bool {
        let used = self.rows.iter().sum_of(|row| parts_in(row));
        self.columns.len() > 1 && 3 * used >= 2 * self.rows.len() * self.columns.len()
    }

    /// A formula for each term, all of one form. A part with the coefficient 0 folds away unless it
    /// could be NaN, so where a factor may be infinite there are none.
    pub fn formulas(&self, graph: &mut Graph, fired: &FiredOutput) -> Option<Vec<Formula>> {
        let mut by_term = vec![Vec::new(); self.rows.len()];
        for (column, factors) in self.columns.iter().enumerate() {
            let factors = factors.iter().map_vec(|factor| graph.lower(&fired.formula(factor)));
            let are_finite = factors.iter().all(|&factor| graph.bounds(factor).is_finite());
            for (term, row) in self.rows.iter().enumerate() {
                if row[column] == 0.0 && !are_finite {
                    return None;
                }
                by_term[term].push(product(row[column].into(), &factors));
            }
        }
        Some(by_term.iter().map_vec(|parts| joined(&Op::Add, parts)))
    }
}

/// How many coefficients of a row are not 0.
pub fn parts_in(row: &[f64]) -> usize {
    row.iter().sum_of(|&coefficient| usize::from(coefficient != 0.0))
}

/// A coefficient times the factors of its column.
pub fn product(mut coefficient: Formula, factors: &[Id]) -> Formula {
    for &factor in factors {
        coefficient = coefficient * factor;
    }
    coefficient
}

/// The first column from `start` on that has the factors of `part`.
fn column_of(columns: &[Vec<Expr<Variable>>], start: usize, part: &SumPart) -> Option<usize> {
    (start..columns.len()).find(|&column| columns[column] == part.factors)
}

/// Where a new column goes, from `start` on. Linear ones keep the order of their variables, so that
/// none is needed twice.
fn place_for(columns: &[Vec<Expr<Variable>>], mut start: usize, part: &SumPart) -> usize {
    while start < columns.len()
        && let (Some(before), Some(own)) =
            (linear_rank(&columns[start]), linear_rank(&part.factors))
        && before < own
    {
        start += 1;
    }
    start
}

/// The place of a part in a linear sum: inputs, outputs and then the constant.
fn linear_rank(factors: &[Expr<Variable>]) -> Option<[usize; 2]> {
    match factors {
        [Expr::Leaf(Variable::Input(input))] => Some([0, input.0]),
        [Expr::Leaf(Variable::Output(output))] => Some([1, output.0]),
        [] => Some([2, 0]),
        _ => None,
    }
}

fn parts_of(formula: &Expr<Variable>) -> Vec<SumPart> {
    let mut parts = Vec::new();
    add_parts(&mut parts, formula, 1.0, true);
    parts.order_by(|a, b| linear_rank(&a.factors).cmp(&linear_rank(&b.factors)));
    let mut is_linear = linear_rank(&parts[0].factors).is_some();
    for at in 1..parts.len() {
        is_linear &= parts[at - 1].factors != parts[at].factors;
    }
    if !is_linear {
        parts.clear();
        add_parts(&mut parts, formula, 1.0, false);
    }
    parts
}

/// Adds the parts of `sign` × `sum`. Unless it `regroups`, a sum on the right stays one part.
fn add_parts(parts: &mut Vec<SumPart>, sum: &Expr<Variable>, sign: f64, regroups: bool) {
    let Expr::Call(op @ (Op::Add | Op::Sub), pair) = sum else {
        return parts.push(part(sum, sign));
    };
    add_parts(parts, &pair[0], sign, regroups);
    let sign = if *op == Op::Sub { -sign } else { sign };
    if regroups { add_parts(parts, &pair[1], sign, true) } else { parts.push(part(&pair[1], sign)) }
}

fn part(product: &Expr<Variable>, sign: f64) -> SumPart {
    let whole = |coefficient: f64, factor: &Expr<Variable>| SumPart {
        coefficient: sign * coefficient,
        factors: vec![factor.clone()],
    };
    match product {
        Expr::Constant(value) => SumPart { coefficient: sign * value, factors: Vec::new() },
        Expr::Call(Op::Mul, pair) => match &pair[..] {
            [left, Expr::Constant(value)] => whole(*value, left),
            _ => {
                let mut left = part(&pair[0], sign);
                left.factors.push(pair[1].clone());
                left
            }
        },
        Expr::Leaf(_) | Expr::Call(..) => whole(1.0, product),
    }
}

#[test]
fn fits_the_example() {
    let [x, y] = [0, 1].map(|at| Expr::Leaf(Variable::Input(fuzzy_model::InputId(at))));
    let terms = [2.0 * x.clone() * y.clone() + 1.0, x.clone() - x.clone() * y.clone()];
    let matrix = TermMatrix::of(&terms.map(Consequent::Formula)).unwrap();
    assert_eq!(matrix.columns, [vec![x.clone()], vec![x, y], vec![]]);
    assert_eq!(matrix.rows, [[0.0, 2.0, 1.0], [1.0, -1.0, 0.0]]);
}
