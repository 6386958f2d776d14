use fuzzy_rules::fuzzy_rules;

fuzzy_rules! {
    #[options(and = product, format = matlab, block = tipper)]
    system Tipper from "/no/such/folder/tipper.fis";
}

fn main() {}
