//! Tables of 7 by 7 rules: over even terms with one output and with three, and over uneven terms.

fuzzy_rules::fuzzy_rules! {
    terms Even in -3..=3 evenly { nb, nm, ns, ze, ps, pm, pb }

    #[options(aggregation = sum)]
    pub system Pid {
        input e in Even;
        input r in Even;
        output p by blend;
        output i by blend;
        output d by blend;
        table p by e, r {
                nb nm ns ze ps pm pb;
            nb: -3 -3 -3 -3 -2 -1  0;
            nm: -3 -3 -3 -2 -1  0  1;
            ns: -3 -3 -2 -1  0  1  2;
            ze: -3 -2 -1  0  1  2  3;
            ps: -2 -1  0  1  2  3  3;
            pm: -1  0  1  2  3  3  3;
            pb:  0  1  2  3  3  3  3;
        }
        table i by e, r {
                nb nm ns ze ps pm pb;
            nb:  0 -1 -2 -3 -3 -3 -3;
            nm:  1  0 -1 -2 -3 -3 -3;
            ns:  2  1  0 -1 -2 -3 -3;
            ze:  3  2  1  0 -1 -2 -3;
            ps:  3  3  2  1  0 -1 -2;
            pm:  3  3  3  2  1  0 -1;
            pb:  3  3  3  3  2  1  0;
        }
        table d by e, r {
                nb nm ns ze ps pm pb;
            nb: -3 -3  1  0 -1 -2  3;
            nm:  2  1  3 -2 -3 -3  1;
            ns:  0 -1  3  3  2 -3 -1;
            ze: -2 -3  2  1  0 -1  3;
            ps:  3 -3  0 -1 -2 -3  2;
            pm:  1  0  3  3 -3 -3  0;
            pb: -1 -2  3  2  1  0  3;
        }
    }
}

macro_rules! even {
    ($name:ident, $and:ident) => {
        fuzzy_rules::fuzzy_rules! {
            #[options(and = $and, aggregation = sum)]
            pub system $name {
                input e in -3..=3 evenly { nb, nm, ns, ze, ps, pm, pb }
                input r in -3..=3 evenly { nb, nm, ns, ze, ps, pm, pb }
                output d by blend;
                table d by e, r {
                        nb nm ns ze ps pm pb;
                    nb: -3 -3 -3 -3 -2 -1  0;
                    nm: -3 -3 -3 -2 -1  0  1;
                    ns: -3 -3 -2 -1  0  1  2;
                    ze: -3 -2 -1  0  1  2  3;
                    ps: -2 -1  0  1  2  3  3;
                    pm: -1  0  1  2  3  3  3;
                    pb:  0  1  2  3  3  3  3;
                }
            }
        }
    };
}

even!(EvenMin, min);
even!(EvenProduct, product);

macro_rules! uneven {
    ($name:ident, [$($options:tt)*], $($output:tt)*) => {
        fuzzy_rules::fuzzy_rules! {
            terms Uneven in -3..=3 {
                a: falling(-3, -1.4),
                b: triangle(-3, -1.4, -0.5),
                c: triangle(-1.4, -0.5, 0),
                d: triangle(-0.5, 0, 0.6),
                e: triangle(0, 0.6, 1.5),
                f: triangle(0.6, 1.5, 3),
                g: rising(1.5, 3),
            }

            #[options($($options)*)]
            pub system $name {
                input x in Uneven;
                input z in Uneven;
                output y $($output)*
                table y by x, z {
                       a b c d e f g;
                    a: a a a a b c d;
                    b: a a a b c d e;
                    c: a a b c d e f;
                    d: a b c d e f g;
                    e: b c d e f g g;
                    f: c d e f g g g;
                    g: d e f g g g g;
                }
            }
        }
    };
}

uneven!(UnevenBlend, [and = product, aggregation = sum], by blend {
    a: -3, b: -2, c: -1, d: 0, e: 1, f: 2, g: 3
});
uneven!(UnevenCentroid, [and = min], in -4..=4 by centroid {
    a: triangle(-4, -3, -2),
    b: triangle(-3, -2, -1),
    c: triangle(-2, -1, 0),
    d: triangle(-1, 0, 1),
    e: triangle(0, 1, 2),
    f: triangle(1, 2, 3),
    g: triangle(2, 3, 4),
});
