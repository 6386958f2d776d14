use fuzzy_rules::fuzzy_rules;

fuzzy_rules! {
    system Fan {
        input heat in 0..=10 evenly { cold, warm, hot }
        input load in 0..=1 evenly { light, heavy }
        input open: bool;
        output fan in 0..=100 by centroid evenly { slow, fast }
        rules {
            if heat is hot && open then fan is fast;
            if heat is hot || open then fan is fast;
            if !open then fan is fast;
            if heat == hot then fan is fast;
            if heat != hot then fan is fast;
            if heat > 5 then fan is fast;
            if heat is hot => fan is fast;
            if heat is hot { fan is fast };
            if heat is hot then fan = fast;
            if heat is hot then fan is fast else fan is slow;
            IF heat IS hot THEN fan IS fast;
            if heat is hot AND open then fan is fast;
            when heat is hot then fan is fast;
            if heat is hot adn load is heavy then fan is fast;
            if heat is hot load is heavy then fan is fast;
            if heat is hot then fan is fast and fan is slow;
            if heat is hot then fan is fast or fan is slow;
            if heat is hot then fan is fast with 0.5, fan is slow;
            if heat is then fan is fast;
            if heat is hot and then fan is fast;
            if heat is hot then;
            if very heat is hot then fan is fast;
            if very (heat is hot or open) then fan is fast;
            if heat is (hot or warm) then fan is fast;
            if open nand heat is hot and load is heavy then fan is fast;
            if open or heat is hot nor load is heavy then fan is fast;
            if heat is cold then fan is slow
            if heat is warm then fan is slow;
        }
    }
}

fn main() {}
