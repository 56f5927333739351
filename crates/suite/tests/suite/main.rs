//! One suite for all variants: a test is a generic function, and `for_each!` runs it on each.

/// Turns each generic function into a module with a test for each variant named.
macro_rules! for_each {
    (variant: $($test:ident),+ $(,)?) => {
        $(for_each!(@ $test: classic Classic, blocked Blocked, counting Counting);)+
    };
    (layout: $($test:ident),+ $(,)?) => {
        $(for_each!(@ $test: classic Classic, blocked Blocked);)+
    };
    (@ $test:ident: $($name:ident $variant:ident),+) => {
        mod $test {
            $(#[test]
            fn $name() {
                super::$test::<crate::support::$variant>();
            })+
        }
    };
}

mod counting;
mod damage;
mod files;
mod growing;
mod keys;
mod oracle;
mod parameters;
mod paths;
mod rates;
mod sets;
mod support;
mod threads;
