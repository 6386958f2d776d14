//! The expansion in hostile surroundings.
#![deny(warnings, missing_docs, clippy::pedantic, unused_qualifications, unused_results)]
#![forbid(unsafe_code, dead_code, unused_parens, unused_braces, unreachable_code)]

#[derive(Clone, Copy)]
enum Order {
    Stay,
    Follow(u8),
}

struct Npc {
    hp: u8,
    order: Order,
    held: fuzzy_rules::Hold,
}

impl Npc {
    fn look(&mut self) -> bool {
        self.hp += 1;
        true
    }
}

mod bare {
    #![no_implicit_prelude]

    ::fuzzy_rules::decision_tree! {
        pub tree Every(held: &mut ::fuzzy_rules::Hold, x: f32, n: u8) -> ::core::option::Option<u8> {
            /// Is it `zero`?
            Zero: match n {
                0 => best hold(*held, 0, 5) {
                    x => tree Leaf(1),
                    -1 => random(x) { 1 => tree Leaf(2), 0.5 => Unused: tree Leaf(3) }
                }
                _ => if x > 0.0 { (if n > 9 { ::core::option::Option::Some(9) } else { Leaf::decide(n) }) }
            }
        }

        tree Leaf(n: u8) -> ::core::option::Option<u8> { ::core::option::Option::Some(n) }
        tree NeverCalled() { Idle: {} }

        /// A limit.
        pub const LIMIT: u8 = 3;
        pub(super) tree Claimed(npc: &mut super::Npc, all: &[f32], roll: f32) -> super::Order {
            let seen = npc.look();
            if seen && npc.hp > LIMIT { super::Order::Stay } else {
                match npc.order {
                    super::Order::Follow(1..) => Near: super::Order::Stay,
                    _ => random(roll) hold(npc.held, 0, 1) { *x for x in all => super::Order::Follow(0), else => npc.order }
                }
            }
        }
        #[options(allow(unproved))]
        ensure Claimed never reaches Near when seen && npc.hp > 9;

        pub(super) tree Proved(npc: &super::Npc) -> super::Order {
            if let super::Order::Follow(1..) = npc.order { super::Order::Stay } else { npc.order }
        }
        /// With `<b>` in its doc.
        ensure Proved is not super::Order::Follow(2);
        ensure Proved is _;
    }
}

#[test]
fn without_the_prelude() {
    let mut held = fuzzy_rules::Hold::default();
    assert_eq!(bare::Every::decide(&mut held, 1.0, 0), Some(1));
    assert_eq!(bare::Every::explain(&mut held, -1.0, 1).0, None);
    let mut npc = Npc { hp: 0, order: Order::Stay, held };
    assert!(matches!(bare::Claimed::decide(&mut npc, &[1.0], 0.5), Order::Follow(0)));
    assert!(matches!(bare::Proved::decide(&npc), Order::Stay));
}

#[test]
#[allow(non_camel_case_types)]
fn beside_items_with_well_known_names() {
    mod core {}
    mod fuzzy_rules {}
    struct Option;
    struct f32;
    struct f64;
    struct usize;
    struct u32;
    struct bool;
    struct str;
    struct R;
    struct Hold;
    struct TreePath;
    ::fuzzy_rules::decision_tree! {
        tree Tree(held: &mut ::fuzzy_rules::Hold, __arm: u8, __score0: u8) -> u8 {
            Some: best hold(*held, 1, 2) { 1 => None: __arm + __score0, 0.5 => 0 }
        }
    }
    let _ = (Option, f32, f64, usize, u32, bool, str, R, Hold, TreePath);
    assert_eq!(Tree::decide(&mut ::fuzzy_rules::Hold::default(), 3, 4), 7);
}

#[test]
fn inside_a_wrapper() {
    macro_rules! wrapper {
        (
            $(#[$meta:meta])* $vis:vis $name:ident($x:ident: $ty:ty) $doc:literal $label:ident
            $condition:expr, $sum:expr, $pattern:pat, $weight:literal, $callee:path, $step:stmt, $block:block
        ) => {
            fuzzy_rules::decision_tree! {
                $(#[$meta])*
                $vis tree $name($x: $ty) -> $ty {
                    #[doc = $doc]
                    $label: if !$condition {
                        match $x {
                            $pattern => $sum * 2,
                            3 => $block
                            _ => random(0.5) { $weight => 0, $weight => tree $callee($x) }
                        }
                    } else if $x == 200 $block else { $step; $sum }
                }
                tree Twice($x: $ty) -> $ty { 2 * $x }
                tree Whole() -> $ty $block
            }
        };
    }
    wrapper! {
        /// Made by a macro.
        Made(n: i32) "Small?" Small n > 100 || n == 0, n + 2, 1 | 2, 3, Twice, let _ = n, { 77 }
    }
    assert_eq!([1, 3, 5, 200, 101].map(Made::decide), [6, 77, 10, 77, 103]);
    assert_eq!(Whole::decide(), 77);
    let (_, path) = Made::explain(1);
    assert!(path.contains(MadeNode::Small) && path.to_string().ends_with("=> (n + 2) * 2"));
}

#[test]
fn with_fragments_in_every_place() {
    #[derive(PartialEq)]
    struct Point {
        x: i32,
    }
    macro_rules! wrapper {
        ($x:ident $sum:expr, $minus:literal, $point:expr, $choice:expr, $slice:ty, $list:ty, $when:expr, $pattern:pat) => {
            fuzzy_rules::decision_tree! {
                tree Made($x: i32) -> i32 {
                    let list: $list = <$list>::from([$sum * 2, $minus.pow(2), $choice.abs()]);
                    let slice: $slice = &list;
                    let triple = |n: i32| n * $sum;
                    assert_eq!($sum * 2, slice[0]);
                    if $point == (Point { x: 0 }) { 0 } else if let $minus..=9 = $x { triple(slice[0]) + slice[1] + slice[2] } else { 1 }
                }
                ensure Made is $pattern when !$when && $x != 0;
            }
        };
    }
    wrapper!(x x + 1, -3_i32, Point { x }, if x > 0 { -x } else { x }, &[i32], Vec<i32>, x > -4 && x < 10, 0 | 1);
    assert_eq!([2, 0, 10].map(Made::decide), [6 * 3 + 9 + 2, 0, 1]);
}

#[test]
fn with_branches_that_never_return() {
    fuzzy_rules::decision_tree! {
        tree Partial(n: u8, _unused: &str) -> u8 {
            if n == 0 { unreachable!("never asked") } else if n == 1 { return 5; } else {
                const STEP: u8 = 2;
                n + STEP
            }
        }
    }
    assert_eq!((Partial::decide(1, ""), Partial::decide(2, "")), (5, 4));
}
