//! The textbook walk-through: 10 bits, 2 hashes, two keys and a false positive.
//!
//! `cargo run -p bloomlab-classic --example walkthrough`

use bloomlab_classic::{ClassicFilter, Error};

fn row(filter: &ClassicFilter) -> String {
    let digit = |bit| if filter.bitmap().get(bit) == Some(true) { " 1" } else { " ." };
    (0..filter.bits()).map(digit).collect()
}

fn main() -> Result<(), Error> {
    let empty = ClassicFilter::builder().exact(10, 2).build()?;
    let bits_of = |key| {
        let mut alone = empty.clone();
        alone.insert(key);
        row(&alone)
    };

    let mut filter = empty.clone();
    println!("{:16} 0 1 2 3 4 5 6 7 8 9", "bit");
    for key in ["apple", "pear"] {
        filter.insert(key);
        println!("{:16}{}", format!("insert {key}"), bits_of(key));
    }
    println!("{:16}{}\n", "the filter", row(&filter));

    for key in ["apple", "cherry", "fig", "grape", "kiwi", "lemon", "lime", "mango", "melon"] {
        let answer = match (filter.contains(key), key) {
            (false, _) => "certainly absent: one of its bits is clear",
            (true, "apple") => "present",
            (true, _) => "a false positive: other keys set both its bits",
        };
        println!("{:16}{}  {answer}", format!("look up {key}"), bits_of(key));
        if filter.contains(key) && key != "apple" {
            break;
        }
    }
    Ok(())
}
