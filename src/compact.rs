//! Sorting and collecting that compile to little, for work outside the simulation's inner loop.
//!
//! The standard sort is compiled anew for each closure, and for each iterator that is collected into a
//! `BTreeMap` or a `BTreeSet`. Each copy adds nearly a kilobyte to the page's first load.

use std::cmp::Ordering;

/// As `slice::sort_by_cached_key`: items with equal keys keep their order.
pub fn sort_by_key<T, K: Ord>(items: &mut [T], key: impl Fn(&T) -> K) {
    let keys: Vec<K> = items.iter().map(key).collect();
    rearrange(items, swaps(keys.len(), &|a, b| keys[a].cmp(&keys[b])));
}

/// As `slice::sort_by`.
pub fn sort_by<T>(items: &mut [T], compare: impl Fn(&T, &T) -> Ordering) {
    let swaps = swaps(items.len(), &|a, b| compare(&items[a], &items[b]));
    rearrange(items, swaps);
}

fn rearrange<T>(items: &mut [T], swaps: Vec<usize>) {
    swaps.into_iter().enumerate().for_each(|(place, other)| items.swap(place, other));
}

/// For each place in turn, the place to swap it with so that all end in order.
fn swaps(len: usize, compare: &dyn Fn(usize, usize) -> Ordering) -> Vec<usize> {
    let mut order: Vec<usize> = (0..len).collect();
    order.sort_by(|&a, &b| compare(a, b));
    for place in 0..len {
        // An item before this place has been swapped away, perhaps more than once.
        while order[place] < place {
            order[place] = order[order[place]];
        }
    }
    order
}

/// As `Iterator::collect`, for a `BTreeMap` or a `BTreeSet`.
pub fn collect<T, C: Default + Extend<T>>(items: impl IntoIterator<Item = T>) -> C {
    let mut collection = C::default();
    collection.extend(items);
    collection
}
