//! A stable sort for all but the hottest lists. The standard one compiles to 10 kB for each type and
//! order, which over a hundred of them would be a tenth of this crate's machine code.

use std::cmp::Ordering;

pub trait MergeSort<T> {
    fn merge_sort(&mut self)
    where
        T: Ord;

    fn merge_sort_by(&mut self, compare: impl FnMut(&T, &T) -> Ordering);

    fn merge_sort_by_key<K: Ord>(&mut self, key: impl FnMut(&T) -> K);
}

impl<T> MergeSort<T> for [T] {
    fn merge_sort(&mut self)
    where
        T: Ord,
    {
        tiny_sort::stable::sort(self);
    }

    fn merge_sort_by(&mut self, compare: impl FnMut(&T, &T) -> Ordering) {
        tiny_sort::stable::sort_by(self, compare);
    }

    fn merge_sort_by_key<K: Ord>(&mut self, key: impl FnMut(&T) -> K) {
        tiny_sort::stable::sort_by_key(self, key);
    }
}
