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
fn names_come_out_of_a_hash_map_in_javas_order() {
    let ordered = |step: u32| {
        let mut names: Vec<_> = (0..26).map(|number| format!("u{}", number * step)).collect();
        java::sort_as_hash_map(&mut names, |name| hash_code(name));
        names.join(" ")
    };
    assert_eq!(
        ordered(11),
        "u110 u132 u154 u176 u198 u231 u253 u275 u209 u11 u33 u55 u77 u99 u0 u121 u143 u165 \
         u187 u220 u242 u264 u22 u44 u66 u88"
    );
}
