//! A loaded text in the macro's syntax is told of decimal commas, encodings and invisible characters.
#![cfg(feature = "load")]

use fuzzy_rules::load::{Format, Loaded, export};

fuzzy_rules::fuzzy_rules! {
    system Valve {
        input level in 0..=10 evenly { low, high }
        output flow by blend { shut: 0, open: 9 }
        rules { if level is low then flow is open; if level is high then flow is shut; }
    }
}

const TEXT: &str = "system Valve {
    const GAIN = 1.25;
    input level in 0.5..=10.75 { low: falling(1.5, 10), high: points((0, 0), (9.5, 1)) }
    output flow by blend default 3.5 {
        shut: max(level, 2.25) * (level - 4.5) * 0,
        open: 8.5,
        half: level.min(6.5) * GAIN,
    }
    rules { if level is low then flow is open with 0.25; if level is high then flow is shut; }
    rules { if level is high then flow is half; }
    ensure flow <= 900.5 when level in 1..=2.5;
}";

fn refusal(bytes: &[u8], format: Format) -> String {
    Loaded::<Valve>::parse(&String::from_utf8_lossy(bytes), format)
        .unwrap_err()
        .message()
        .to_owned()
}

#[test]
fn a_decimal_comma_is_named_wherever_it_stands() {
    let text = TEXT;
    Loaded::<Valve>::parse(text, Format::Rules).unwrap();
    let is_point =
        |at: &usize| matches!(text.as_bytes()[at - 1..at + 2], [b'0'..=b'9', b'.', b'0'..=b'9']);
    let points: Vec<usize> = (1..text.len() - 1).filter(is_point).collect();
    assert_eq!(points.len(), 13);
    for at in points {
        let message =
            refusal([&text[..at], ",", &text[at + 1..]].concat().as_bytes(), Format::Rules);
        assert!(message.contains("decimal"), "{}: {message}", &text[at - 1..at + 2]);
    }
}

#[test]
fn so_is_one_in_a_table() {
    let text = |cells: &str| {
        format!(
            "system Valve {{
                input level in 0..=10 evenly {{ low, high }}
                output half by blend {{ a: 0, b: 1 }}
                output flow by blend default 0;
                rules {{ if level is low then half is a; if level is high then half is b; }}
                table flow by level, half {{ a b; low: {cells}; high: 3 4; }}
            }}"
        )
    };
    Loaded::<Valve>::parse(&text("1,5"), Format::Rules).unwrap();
    assert!(refusal(text("1,5 2").as_bytes(), Format::Rules).contains("decimal"));
    assert!(!refusal(text("1, 5, 2").as_bytes(), Format::Rules).contains("decimal"));
}

#[test]
fn a_surplus_number_is_no_decimal() {
    let text = TEXT.replace("falling(1.5, 10)", "falling(1, 5, 10)");
    assert!(refusal(text.as_bytes(), Format::Rules).contains("write `falling(a, b)`"));
}

#[test]
fn utf_16_is_named_in_every_format() {
    for format in [Format::Rules, Format::Fll, Format::Fis] {
        let text = export::<Valve>(format).unwrap();
        for mark in ["", "\u{feff}"] {
            for order in [u16::to_le_bytes, u16::to_be_bytes] {
                let bytes: Vec<u8> =
                    format!("{mark}{text}").encode_utf16().flat_map(order).collect();
                assert!(refusal(&bytes, format).contains("save it as UTF-8"), "{format:?}");
            }
        }
    }
}

#[test]
fn other_encodings_and_mat_files_are_named() {
    assert!(refusal(b"system Valve { input l\xe5g in 0..=1; }", Format::Rules).contains("UTF-8"));
    assert!(refusal(b"MATLAB 5.0 MAT-file, Platform: PCWIN", Format::Rules).contains("MAT-file"));
}

#[test]
fn an_invisible_character_is_named() {
    for letter in ['\u{200b}', '\u{200d}', '\u{ad}', '\u{feff}'] {
        let text = TEXT.replace("is open", &format!("is op{letter}en"));
        let message = refusal(text.as_bytes(), Format::Rules);
        assert!(message.contains(&letter.escape_unicode().to_string()), "{message}");
    }
}
