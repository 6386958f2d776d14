use fuzzy_rules::fuzzy_rules;

fuzzy_rules! {
    input heat: degree;
    system Empty {}
    tree Combat() {}
    system NoOutput { input heat: degree; }
    enum Tier { Low }
    System Capital { input a: degree; output b: degree; rules { if a then b; } }
    system Generic<T> { input a: degree; output b: degree; rules { if a then b; } }
    system Unquoted from tipper.fis;
    pub(everywhere) system Visible { input a: degree; output b: degree; rules { if a then b; } }
    system { input a: degree; }
}

fn main() {}
