//! The README's chart of speed-ups.

use std::fmt::Write;

const LEFT: f64 = 110.0;
const DECADE: f64 = 108.0;
const ROW: f64 = 36.0;
const TOP: f64 = 40.0;
const SERIES: [(&str, &str); 2] = [("One call", "#2f6fb0"), ("Batch", "#d9822b")];

/// Bars on a logarithmic scale, for each system's two ratios.
pub fn svg(rows: &[(&str, [f64; 2])]) -> String {
    let bottom = TOP + ROW * rows.len() as f64;
    let mut svg = format!(
        r##"<svg xmlns="http://www.w3.org/2000/svg" width="660" height="{0}" viewBox="0 0 660 {0}" font-family="sans-serif" font-size="12" fill="#222">
<rect width="100%" height="100%" rx="6" fill="#fff"/>
<text x="{LEFT}" y="22" font-size="14" font-weight="bold">Times faster than fuzzylite</text>
"##,
        bottom + 26.0
    );
    for decade in 0..=4 {
        let (x, label) = (LEFT + DECADE * f64::from(decade), 10_u32.pow(decade));
        writeln!(svg, r##"<path d="M{x} {}V{bottom}" stroke="#ddd"/>"##, TOP - 4.0).unwrap();
        writeln!(svg, r#"<text x="{x}" y="{}" text-anchor="middle">{label}</text>"#, bottom + 16.0)
            .unwrap();
    }
    for (series, (label, colour)) in SERIES.into_iter().enumerate() {
        let x = 440.0 + 90.0 * series as f64;
        writeln!(svg, r#"<rect x="{x}" y="11" width="12" height="12" fill="{colour}"/><text x="{}" y="22">{label}</text>"#, x + 17.0).unwrap();
        for (row, (_, ratios)) in rows.iter().enumerate() {
            let (y, length) =
                (TOP + ROW * row as f64 + 14.0 * series as f64, DECADE * ratios[series].log10());
            writeln!(
                svg,
                r#"<rect x="{LEFT}" y="{y}" width="{length:.0}" height="13" fill="{colour}"/>"#
            )
            .unwrap();
            writeln!(
                svg,
                r#"<text x="{:.0}" y="{}">{:.0}</text>"#,
                LEFT + length + 5.0,
                y + 11.0,
                ratios[series]
            )
            .unwrap();
        }
    }
    for (row, (name, _)) in rows.iter().enumerate() {
        let y = TOP + ROW * row as f64 + 18.0;
        writeln!(svg, r#"<text x="{}" y="{y}" text-anchor="end">{name}</text>"#, LEFT - 8.0)
            .unwrap();
    }
    svg + "</svg>\n"
}
