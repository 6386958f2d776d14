use super::agree;

/// Hands every t-norm and every s-norm, each with a name for its output, to another macro.
macro_rules! with_norms {
    ($declare:ident! { $($more:tt)* }) => {
        $declare! {
            [t0 min, t1 product, t2 bounded_difference, t3 drastic, t4 einstein, t5 hamacher, t6 nilpotent]
            [
                s0 max, s1 probabilistic_sum, s2 bounded_sum, s3 sum, s4 normalized_sum, s5 drastic,
                s6 einstein, s7 hamacher, s8 nilpotent
            ]
            $($more)*
        }
    };
}

#[test]
fn norms_and_hedges_in_conditions() {
    macro_rules! system {
        ([$($t:ident $and:ident),*] [$($s:ident $or:ident),*] $($hedged:ident: [$($hedge:ident)*])*) => {
            fuzzy_rules::fuzzy_rules! {
                system Written {
                    input a in 0..=1 { on: rising(0, 1) }
                    input b: degree;
                    $(output $t: degree;)*
                    $(output $s by weighted_sum { one: 1 })*
                    $(output $hedged: degree;)*
                    $(#[options(and = $and)] rules { if a is on and b then $t; })*
                    $(#[options(or = $or)] rules { if a is on or b then $s is one; })*
                    rules { $(if a is $($hedge)* on then $hedged;)* }
                }
            }
        };
    }
    with_norms!(system! {
        h0: [not] h1: [very] h2: [somewhat] h3: [extremely] h4: [seldom] h5: [not very]
        h6: [somewhat not extremely]
    });
    agree!("tests/imports/reference/conditions.fll", Written);
}

macro_rules! conclusions {
    ([$($t:ident $implication:ident),*] [$($s:ident $aggregation:ident),*] $terms:tt) => {
        fuzzy_rules::fuzzy_rules! {
            system Written {
                input a: degree;
                input b: degree;
                input c: degree;
                $(output $t in 0..=10 by centroid default 0 $terms)*
                $(
                    #[options(aggregation = $aggregation)]
                    output $s in 0..=10 by centroid default 0 $terms
                )*
                $(
                    #[options(implication = $implication)]
                    rules { if a then $t is p; if b then $t is q; if c then $t is p; }
                )*
                rules { if a then $($s is p),*; if b then $($s is q),*; if c then $($s is p),*; }
            }
        }
    };
}

#[test]
fn implication_and_aggregation_of_straight_terms() {
    with_norms!(conclusions! { { p: triangle(0, 3, 7), q: trapezoid(4, 6, 7, 10) } });
    agree!("tests/imports/reference/straight_conclusions.fll", Written);
}

#[test]
fn implication_and_aggregation_of_smooth_terms() {
    with_norms!(conclusions! { { p: gaussian(3, 1.5), q: cosine(7, 6) } });
    agree!("tests/imports/reference/smooth_conclusions.fll", Written);
}

#[test]
fn activation_methods() {
    macro_rules! system {
        ($($y:ident: [$($activation:tt)*])*) => {
            fuzzy_rules::fuzzy_rules! {
                system Written {
                    input a: degree;
                    input b: degree;
                    input c: degree;
                    input d: degree;
                    $(
                        output $y by weighted_sum { p: 1, q: 3, r: 9, s: 27 }
                        #[options(activation = $($activation)*)]
                        rules { if a then $y is p; if b then $y is q; if c then $y is r; if d then $y is s; }
                    )*
                }
            }
        };
    }
    system! {
        all: [all] proportional: [proportional]
        at_least: [threshold(>= 0.5)] above: [threshold(> 0.5)] at_most: [threshold(<= 0.5)]
        below: [threshold(< 0.5)] equal: [threshold(== 0.5)] unequal: [threshold(!= 0.5)]
        first: [first(2, 0.25)] last: [last(2, 0.25)] highest: [highest(2)] lowest: [lowest(2)]
    }
    agree!("tests/imports/reference/activations.fll", Written);
}
