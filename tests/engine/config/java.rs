//! Expected values were printed by Java 17.

use headroom::config::java::{self, hash_code};

#[test]
fn numbers_are_read_as_hadoop_reads_them() {
    assert_eq!(
        [" 0x200", "+7", "512.0", "2147483648"].map(java::parse_int),
        [Some(512), Some(7), None, None]
    );
    assert_eq!([".25", "4e1", "60f\n"].map(java::parse_float), [0.25, 40.0, 60.0].map(Some));
    assert_eq!(["60%", "60,0", "inf", ""].map(java::parse_float), [None; 4]);
}

#[test]
fn names_come_out_of_hash_maps_in_javas_order() {
    let ordered = |sort: fn(&mut [String])| {
        let mut names: Vec<_> = (0..26).map(|number| format!("u{}", number * 37)).collect();
        sort(&mut names);
        names.join(" ")
    };
    assert_eq!(
        ordered(|names| java::sort_as_hash_map(names, |name| hash_code(name))),
        "u370 u111 u851 u333 u592 u296 u925 u74 u407 u703 u148 u888 u666 u37 u0 u629 u222 u740 \
         u444 u185 u481 u814 u518 u259 u777 u555"
    );
    assert_eq!(
        ordered(|names| java::sort_as_concurrent_map(names, |name| hash_code(name))),
        "u370 u111 u851 u333 u592 u296 u925 u74 u407 u703 u148 u888 u666 u37 u0 u629 u222 u740 \
         u444 u185 u481 u814 u518 u259 u777 u555"
    );
}
