use headroom::compact;
use proptest::prelude::*;

proptest! {
    #[test]
    fn the_compact_sort_is_the_standard_stable_one(mut items in prop::collection::vec((0..8u8, any::<u16>()), 0..80)) {
        let mut expected = items.clone();
        expected.sort_by_key(|item| item.0);
        let mut compared = items.clone();
        compact::sort_by(&mut compared, |a, b| a.0.cmp(&b.0));
        compact::sort_by_key(&mut items, |item| item.0);
        prop_assert_eq!([&items, &compared], [&expected; 2]);
    }
}
