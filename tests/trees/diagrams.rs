//! `dot()` and `mermaid()`. `.ci/graphviz` also has Graphviz read the DOT.

use crate::fixtures::*;

fn lines_with(diagram: impl ToString, part: &str) -> Vec<String> {
    let text = diagram.to_string();
    text.lines().filter(|line| line.contains(part)).map(|line| line.trim().to_owned()).collect()
}

#[test]
fn sub_trees_are_drawn_and_linked() {
    // 3 nodes of Guard and 7 of Combat: 8 branches and one call.
    assert_eq!(lines_with(Guard::dot(), " -> ").len(), 9);
    assert_eq!(lines_with(Guard::dot(), "dashed"), ["t0n1 -> t1n0 [style=dashed];"]);
    assert_eq!(lines_with(Guard::mermaid(), "-->").len(), 8);
    assert_eq!(lines_with(Guard::mermaid(), "-.->"), ["t0n1 -.-> t1n0"]);
    for diagram in [Guard::dot(), Guard::mermaid()] {
        assert_eq!(lines_with(diagram, "Are you close enough to the enemy?").len(), 1);
    }
}

#[test]
fn a_recursive_tree_is_drawn_once() {
    assert_eq!(lines_with(Countdown::dot(), "subgraph").len(), 1);
    assert_eq!(lines_with(Countdown::mermaid(), "-.->"), ["t0n2 -.-> t0n0"]);
}

#[test]
fn a_path_is_highlighted() {
    let (_, path) = Guard::explain(&ARMED_AND_FAR, true);
    let starts = |lines: Vec<String>| {
        lines
            .iter()
            .map(|line| line.split(['[', '(']).next().unwrap().trim().to_owned())
            .collect::<Vec<_>>()
    };
    let nodes = ["t0n0", "t0n1", "t1n0", "t1n1", "t1n3"];
    let edges = ["t0n0 -> t0n1", "t0n1 -> t1n0", "t1n0 -> t1n1", "t1n1 -> t1n3"];
    assert_eq!(
        starts(lines_with(Guard::dot().highlight(path), "penwidth")),
        [&nodes[..], &edges].concat()
    );
    assert_eq!(starts(lines_with(Guard::mermaid().highlight(path), ":::taken")), nodes);
    assert_eq!(lines_with(Guard::mermaid().highlight(path), "==>").len(), edges.len());
    assert!(lines_with(Guard::dot(), "penwidth").is_empty());
    assert!(lines_with(Hostile::dot().highlight(path), "penwidth").is_empty());
}

#[test]
fn labels_stay_text_in_dot() {
    let node = r#"t0n0 [label="Quoted\nSay \"hi\" &amp; <b>run</b>\nor \\N `not` #1; 100%?\nmatch text"];"#;
    assert_eq!(lines_with(Hostile::dot(), "Quoted"), [node]);
    let edge = r#"t0n0 -> t0n1 [label="\"<\\\"&amp;\\\\\""];"#;
    assert_eq!(lines_with(Hostile::dot(), "-> t0n1"), [edge]);
}

#[test]
fn labels_stay_text_in_mermaid() {
    let node = "t0n0[\"Quoted<br/>Say #quot;hi#quot; #amp; #lt;b#gt;run#lt;/b#gt;<br/>\
                or #92;N #96;not#96; #35;1; 100#37;?<br/>match text\"]";
    assert_eq!(lines_with(Hostile::mermaid(), "Quoted"), [node]);
    let edge = "t0n0 -->|\"a#124;b<br/>#lt;/svg#gt; #96;#96;#96;\"| t0n2";
    assert_eq!(lines_with(Hostile::mermaid(), "| t0n2"), [edge]);
}

#[test]
fn mermaid_finds_no_keyword_in_a_label() {
    fuzzy_rules::decision_tree! {
        tree Words(sneaks: bool) -> u8 {
            /// style:<5, classDef:<5, direction LR
            if sneaks { 1 } else { 0 }
        }
    }
    let node = "t0n0[\"styl#101;:#lt;5, classDe#102;:#lt;5, direction #76;R<br/>sneaks\"]";
    assert_eq!(lines_with(Words::mermaid(), "sneaks"), [node]);
}

/// The SVG that Graphviz draws, which must not complain.
fn drawn_by_graphviz(diagram: impl ToString) -> String {
    use std::io::Write;
    use std::process::{Command, Stdio};
    let mut dot = Command::new("dot");
    dot.arg("-Tsvg").stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
    let mut dot = dot.spawn().expect("Graphviz's `dot` is installed");
    dot.stdin.take().unwrap().write_all(diagram.to_string().as_bytes()).unwrap();
    let output = dot.wait_with_output().unwrap();
    assert_eq!(String::from_utf8_lossy(&output.stderr), "");
    assert!(output.status.success());
    String::from_utf8(output.stdout).unwrap()
}

#[test]
#[ignore = "needs Graphviz; .ci/graphviz runs it"]
fn graphviz_reads_the_dot_as_meant() {
    let count = |svg: &str| {
        ["node", "edge", "cluster"].map(|it| svg.matches(&format!("class=\"{it}\"")).count())
    };
    let (_, path) = Guard::explain(&ARMED_AND_FAR, true);
    assert_eq!(count(&drawn_by_graphviz(Guard::dot().highlight(path))), [10, 9, 2]);
    assert_eq!(count(&drawn_by_graphviz(Countdown::dot())), [3, 3, 1]);
    let hostile = drawn_by_graphviz(Hostile::dot());
    for line in [
        "Say &quot;hi&quot; &amp; &lt;b&gt;run&lt;/b&gt;",
        r"or \N `not` #1; 100%?",
        r"&quot;&lt;\&quot;&amp;\\&quot;",
    ] {
        assert!(hostile.contains(&format!(">{line}</text>")), "{line} in {hostile}");
    }
}
