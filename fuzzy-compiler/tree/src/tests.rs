//! The whole compiler on mangled and on oversized input.

use proc_macro2::{Group, TokenStream, TokenTree};
use quote::quote;

use super::model::MAX_NODES;
use super::source;
use fuzzy_bridge::Reader;

fn compile(definitions: &TokenStream) -> TokenStream {
    expand(definitions, Reader::Compiler)
}

fn for_editor(definitions: &TokenStream) -> TokenStream {
    expand(definitions, Reader::Editor)
}

fn expand(definitions: &TokenStream, reader: Reader) -> TokenStream {
    fuzzy_bridge::expand(quote!(facade; #definitions), &|runtime, definitions| {
        super::expand(runtime, definitions, reader, false)
    })
}

const VALID: &str = r#"
    /// Fight or run.
    #[options(allow(same_branches))]
    #[cfg_attr(test, inline)]
    pub(crate) tree Combat<'a, T: Copy>(npc: &'a mut Npc<T>, (x, _): (u8, u8)) -> Option<u8> where T: Eq {
        use other::Idle;
        let near = npc.distance < 2.0;
        /// Armed?
        Armed: if npc.armed && x > 3 {
            match npc.state {
                0..=4 | 9 if near => Some(npc.target?),
                /// hurt
                n => best hold(npc.mood, now, 5) { npc.fear => tree Flee::<T>(npc), -0.5 => { None } }
            }
        } else Far: if let Some(x) = npc.target {
            random(rng.next()) { 1 => { npc.rest(); } 2.5 => Wander: tree Idle(x) }
        } else if !(x <= 1 || near) { (if near { None } else { return None }) }
    }
    tree Aim(cx: &Cx, mind: &mut Mind) -> Option<u8> {
        tree Heal(cx) else tree Hide(cx) else {
            best sticky(mind.tactic, 0.15) {
                cx.threat(foe) for (_, foe) in cx.foes() if cx.sees(foe) => Some(foe.id),
                spot.safety if let Some(mut spot) = cx.cover() && spot.near => if cx.calm { None }
                else => random(cx.roll) hold(mind.whim, cx.now, 9) { 1 if cx.bored => None, 2 for _ in cx.toys => None }
            }
        }
    }
    tree Flee(hp: u8) { if hp != 0 { tree Flee(hp - 1) } }
    pub const LOW: u8 = 2 * 3;
    /// Calm.
    #[options(allow(unproved))]
    ensure Combat is not Some(1..=LOW) when near && npc.armed || x > LOW;
    ensure Combat never reaches Wander when matches!(npc.target, None);
"#;

/// Deletes, repeats or swaps one token, at any depth.
fn mutate(tokens: TokenStream, rng: &mut fastrand::Rng) -> TokenStream {
    fn size(token: &TokenTree) -> usize {
        let TokenTree::Group(group) = token else { return 1 };
        1 + group.stream().into_iter().map(|inner| size(&inner)).sum::<usize>()
    }
    let mut tokens: Vec<TokenTree> = tokens.into_iter().collect();
    let (mut at, mut offset) = (0, rng.usize(..tokens.iter().map(size).sum::<usize>()));
    while offset >= size(&tokens[at]) {
        (at, offset) = (at + 1, offset - size(&tokens[at]));
    }
    let other = rng.usize(..tokens.len());
    match (&tokens[at], rng.u8(..3)) {
        (TokenTree::Group(group), _) if offset > 0 => {
            tokens[at] = Group::new(group.delimiter(), mutate(group.stream(), rng)).into();
        }
        (_, 0) => drop(tokens.remove(at)),
        (token, 1) => tokens.insert(at, token.clone()),
        _ => tokens.swap(at, other),
    }
    tokens.into_iter().collect()
}

#[test]
fn mangled_trees_give_well_formed_items_and_never_panic() {
    const CASES: usize = 800;
    let valid: TokenStream = VALID.parse().unwrap();
    assert!(!compile(&valid).to_string().contains("compile_error"));
    let mut rng = fastrand::Rng::with_seed(7);
    let mut refused = 0;
    for case in 0..CASES {
        let mangled = (0..rng.u8(1..=3)).fold(valid.clone(), |tokens, _| mutate(tokens, &mut rng));
        // Through text, since a moved `'` or `-` would be a token that rustc cannot produce.
        let Ok(mangled) = mangled.to_string().parse() else { continue };
        let items = compile(&mangled);
        // Reading the output back takes longer than making it.
        if case % 10 == 0 {
            for_editor(&mangled);
            refused += usize::from(items.to_string().contains("compile_error"));
            if let Err(error) = syn::parse2::<syn::File>(items) {
                panic!("{error} in the expansion of {mangled}");
            }
        }
    }
    assert!((CASES / 20..CASES / 10).contains(&refused), "{refused} refused");
}

#[test]
fn an_editor_gets_valid_rust() {
    let odd =
        "tree Odd() { match a { 0 => if b {} else match c { _ => 1 } 1 => L: tree Self::<u8>(),
        S { x } if x == S { x } => best { if a { 1 } else { 2 } if b => f::<A, B>(), 2 => |a, b| a,
        3 => if let S { x } = y { 1 } else M: S { x: 1 }, else => {} } } }";
    for valid in [VALID, odd] {
        let expansion = for_editor(&valid.parse().unwrap());
        assert!(!expansion.to_string().contains("compile_error"), "{expansion}");
        assert!(syn::parse2::<syn::File>(expansion.clone()).is_ok(), "{expansion}");
    }
}

/// What rust-analyzer needs in order to complete.
#[test]
fn a_word_typed_after_a_dot_or_a_path_changes_nothing_before_it() {
    let expansion = |text: String| for_editor(&text.parse().unwrap()).to_string().replace(' ', "");
    let places = ["npc.", "cx.", "foe.", "spot.", "mind.", "rng.", "other::"];
    for (at, place) in places.iter().flat_map(|place| VALID.match_indices(place)) {
        let (before, rest) = VALID.split_at(at + place.len());
        let after = rest.trim_start_matches(char::is_alphanumeric);
        let marked = expansion(format!("{before}marker{after}"));
        let prefix = marked.split("marker").next().unwrap();
        assert!(expansion(format!("{before} {after}")).starts_with(prefix), "{before}");
    }
}

/// The expansion of a body, on a little less stack than rustc gives a macro.
fn expansion(body: String) -> String {
    let work = move || compile(&format!("tree T() {{ {body} }}").parse().unwrap()).to_string();
    std::thread::Builder::new().stack_size(7 << 20).spawn(work).unwrap().join().unwrap()
}

#[test]
fn nesting_without_brackets_is_refused_before_the_stack_ends() {
    // What stands before and after the middle, and how many times is well within real use.
    let shapes = [
        ("", "!", "x", "", 100),
        ("", "&", "x", "", 100),
        ("", "- *", "x", "", 50),
        ("", "", "a", " + a", 1000),
        ("", "", "a.b", " && a.b", 500),
        ("", "", "a", ".b()?", 300),
        ("", "", "a", "()", 1000),
        ("", "", "a", " as u8", 100),
        ("", "a = ", "a", "", 100),
        ("", "a += ", "a", "", 100),
        ("", ".. ", "a", "", 50),
        ("", "return ", "a", "", 100),
        ("", "|a, b| ", "a", "", 100),
        ("", "|| ", "a", "", 100),
        ("", "a || |a, b| ", "a", "", 100),
        ("", "match ", "a", " {}", 100),
        ("", "if ", "a", " {} else {}", 100),
        ("", "if a {} else ", "{}", "", 2000),
        ("", "if a {} else L: ", "if b {}", "", 2000),
        ("let _ = ", "if a {} else ", "{};", "", 2000),
        ("if (", "if a {} else ", "{}) {}", "", 2000),
        ("let ", "a @ ", "a = 1;", "", 100),
        ("a as ", "A<B, ", "C", ">", 50),
        ("a as ", "fn() -> ", "C", "", 50),
        ("a as ", "*const ", "C", "", 50),
        ("a as ", "&", "C", "", 50),
        ("a as ", "&dyn Fn() -> ", "C", "", 20),
        ("a as ", "<", "C", " as D>::E", 20),
        ("a as ", "&'a ", "C", "", 50),
        ("use ", "a::", "b;", "", 50),
    ];
    for (start, before, middle, after, fine) in shapes {
        let is_refused = |times: usize| {
            let body = format!("{start}{}{middle}{}", before.repeat(times), after.repeat(times));
            expansion(body).contains("too long to compile")
        };
        assert!(!is_refused(fine), "{before}{middle}{after}");
        // From above, since refusing is quick. The first that passes is near the limit, where the
        // stack is deepest.
        let mut times = 10_000;
        assert!(is_refused(times), "{before}{middle}{after} has no limit");
        while times > fine && is_refused(times) {
            times -= times / 9;
        }
    }
}

#[test]
fn long_flat_code_is_not_refused() {
    let flat = ["let a = -b.c(); ", "if a < b { c() } ", "fn a() {} ", "/// Words.\n"];
    for part in flat {
        assert!(!expansion(part.repeat(3000) + "0").contains("compile_error"), "{part}");
    }
    let table = format!("[{}]", "-1, 1 << 2, A | B, |x| x, ".repeat(1000));
    assert!(!expansion(table).contains("compile_error"));
}

#[test]
fn the_deepest_brackets_fit_the_stack() {
    let depth = fuzzy_tokens::limits::MAX_NESTING - 1;
    for (open, close) in [("L: if a.b < 2.0 && !c {", "} else { 0 }"), ("(", ")"), ("{", "}")] {
        let nested = |depth| expansion(open.repeat(depth) + "1" + &close.repeat(depth));
        assert!(nested(depth).contains("fn explain") && !nested(depth).contains("too long"));
        assert!(nested(depth + 1).contains("brackets nest"));
    }
}

#[test]
fn a_chain_of_sub_trees_is_not_a_recursion() {
    for link in ["tree A() else ", "tree A() else if a {} else "] {
        assert!(!expansion(link.repeat(2500) + "{}").contains("compile_error"), "{link}");
    }
}

/// The rustdoc of an invocation with one claim, which has the verdict. The stack is as above.
fn verdict(definitions: String) -> &'static str {
    let work = move || compile(&definitions.parse().unwrap()).to_string();
    let expansion =
        std::thread::Builder::new().stack_size(7 << 20).spawn(work).unwrap().join().unwrap();
    let verdicts =
        [("- Proved", "proved"), ("breaks this claim", "refuted"), ("neither proved", "undecided")];
    verdicts.iter().find(|verdict| expansion.contains(verdict.0)).unwrap().1
}

#[test]
fn claims_about_huge_trees_end_with_a_verdict() {
    let links =
        String::from_iter((0..1000).map(|at| format!("if x == {at} && on {{ {at} }} else ")));
    let chain = format!("tree T(x: u32, on: bool) -> u32 {{ {links} {{ 9999 }} }}");
    assert_eq!(verdict(format!("{chain} ensure T is not 9999 when on && x < 1000;")), "proved");
    assert_eq!(verdict(format!("{chain} ensure T is not 9999 when on && x < 1001;")), "refuted");

    // Each tree calls the next twice, so there are 2⁴⁰ ways to follow.
    let calls = (0..40).map(|at| {
        format!(
            "tree T{at}(on: bool) -> Option<u8> {{ tree T{0}(on) else tree T{0}(!on) }}",
            at + 1
        )
    });
    let last = "tree T40(on: bool) -> Option<u8> { if on { Some(1) } } ensure T0 is Some(1);";
    assert_ne!(verdict(String::from_iter(calls) + last), "refuted");

    // Each statement doubles the ways by which the variable gets its value.
    let statements = "if a { if b { x = x + x; } else { x = x * x; } }".repeat(200);
    let doubling =
        format!("tree T(mut x: f32, a: bool, b: bool) -> bool {{ {statements} x > 1.0 }}");
    assert_eq!(verdict(format!("{doubling} ensure T is false when a && x == 0.0;")), "undecided");
}

#[test]
fn the_rustdoc_lists_claims_as_text() {
    let definitions = "tree T(s: &S) -> u8 { if s.on { 1 } else { f(\"`<b>\") } }
        /// Always <i>one</i>.
        ensure T is 1 when s.on;
        ensure T is 1;";
    let expansion = compile(&definitions.parse().unwrap()).to_string();
    for wanted in [
        r"- Proved: ` T is 1 when s.on `. Always \\<i\\>one\\<\\/i\\>\\.",
        r"- **Not proved**: ` T is 1 `. \n  - Debug builds check it, as it depends on \\`f\\(",
    ] {
        assert!(expansion.contains(wanted), "{expansion}");
    }
}

#[test]
fn the_listing_shows_every_form_and_hides_no_score() {
    let body = "tree A() else tree B() else { best sticky(h, 1) {
        /// Shoot.
        f(x) for x in xs if x.near => 1, y if on => 2, } }";
    let listing =
        r"```text\ntree A()\nelse tree B()\nelse\n    best sticky(h, 1)\n        // Shoot.\n";
    let arms =
        r"f(x) for x in xs if x.near => 1\n        y if on => 2\n        else => (nothing)\n";
    let expansion = expansion(body.to_owned());
    assert!(expansion.contains(listing) && expansion.contains(arms), "{expansion}");
}

#[test]
fn the_number_of_nodes_is_limited() {
    let with_arms = |arms| expansion(format!("match a {{ 1 => 1, {} }}", "0 => 0, ".repeat(arms)));
    assert!(!with_arms(MAX_NODES - 2).contains("compile_error"));
    assert!(with_arms(MAX_NODES - 1).contains("more than 10000 nodes"));
}

#[test]
fn code_is_quoted_as_people_write_it() {
    for code in [
        "!npc.armed && -a * *b < c[0].len() - 1",
        "let Some(&(a, ref b)) = items.iter().find(|it| it.0 != 2)",
        "Action::Move { to: (x as u8, 1..=n), ..base }",
        "f::<Vec<u8>>(&mut a, || b)? >> 2",
        "<T as Default>::default()",
        "println!(\"a  b\"); a += 1;",
        "if a { b } else {}",
    ] {
        assert_eq!(source::text(code.parse().unwrap()), code);
    }
}
