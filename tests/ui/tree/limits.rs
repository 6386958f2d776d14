use fuzzy_rules::decision_tree;

macro_rules! doubled {
    ([] $($tokens:tt)*) => {
        decision_tree! { tree Deep(x: bool) -> bool { $($tokens)* x } }
    };
    ([x $($times:tt)*] $($tokens:tt)*) => { doubled!([$($times)*] $($tokens)* $($tokens)*); };
}

doubled!([x x x x x x x x x x x x] !);

fn main() {
    let _: bool = Deep::decide(true);
}
