//! Making, adding up and sorting lists, with little code for rustc to generate.
//!
//! Every user compiles the compiler, and most of that work is instances of the standard library's
//! generics. `items.map(f).collect::<Vec<_>>()` makes rustc generate some twenty functions for that
//! one closure, where `items.map_vec(f)` makes one. So each method here is a plain loop that stands
//! for a common chain of adapters, and gives the same result. Those that allocate are never inlined,
//! since an optimised build would then work through them again in every caller.

use std::cmp::Ordering;
use std::ops::AddAssign;

pub trait Collect: IntoIterator + Sized {
    #[inline(never)]
    fn collect_vec(self) -> Vec<Self::Item> {
        let mut list = Vec::new();
        for item in self {
            list.push(item);
        }
        list
    }

    /// `map`, then `collect`.
    #[inline(never)]
    fn map_vec<T>(self, mut make: impl FnMut(Self::Item) -> T) -> Vec<T> {
        let mut list = Vec::new();
        for item in self {
            list.push(make(item));
        }
        list
    }

    /// `filter`, then `collect`.
    #[inline(never)]
    fn filter_vec(self, mut keeps: impl FnMut(&Self::Item) -> bool) -> Vec<Self::Item> {
        let mut list = Vec::new();
        for item in self {
            if keeps(&item) {
                list.push(item);
            }
        }
        list
    }

    /// `flat_map` or `filter_map`, then `collect`.
    #[inline(never)]
    fn flat_map_vec<Many: IntoIterator>(
        self,
        mut make: impl FnMut(Self::Item) -> Many,
    ) -> Vec<Many::Item> {
        let mut list = Vec::new();
        for item in self {
            append(&mut list, make(item));
        }
        list
    }

    /// `map`, then `sum`.
    fn sum_of<T: Summand>(self, mut value: impl FnMut(Self::Item) -> T) -> T {
        let mut sum = T::NOTHING;
        for item in self {
            sum += value(item);
        }
        sum
    }

    /// `map`, then `fold(least, f64::max)`.
    fn max_of(self, least: f64, mut value: impl FnMut(Self::Item) -> f64) -> f64 {
        let mut greatest = least;
        for item in self {
            greatest = greatest.max(value(item));
        }
        greatest
    }

    /// `map`, then `fold(greatest, f64::min)`.
    fn min_of(self, greatest: f64, mut value: impl FnMut(Self::Item) -> f64) -> f64 {
        let mut least = greatest;
        for item in self {
            least = least.min(value(item));
        }
        least
    }

    /// Each item once, in ascending order.
    #[inline(never)]
    fn distinct(self) -> Vec<Self::Item>
    where
        Self::Item: Ord,
    {
        let mut list = self.collect_vec();
        list.order();
        list.dedup();
        list
    }
}

impl<I: IntoIterator> Collect for I {}

/// `Vec::extend`.
#[inline(never)]
pub fn append<T>(list: &mut Vec<T>, items: impl IntoIterator<Item = T>) {
    for item in items {
        list.push(item);
    }
}

/// A number that `sum_of` can add up.
pub trait Summand: AddAssign + Sized {
    const NOTHING: Self;
}

impl Summand for usize {
    const NOTHING: Self = 0;
}

impl Summand for f64 {
    /// Only −0 leaves every float as it is.
    const NOTHING: Self = -0.0;
}

/// `map` for short arrays.
pub trait MapArray<T, const N: usize> {
    fn map_array<U>(self, make: impl FnMut(T) -> U) -> [U; N];
}

macro_rules! map_array {
    ($length:literal: $($item:ident)*) => {
        impl<T> MapArray<T, $length> for [T; $length] {
            fn map_array<U>(self, mut make: impl FnMut(T) -> U) -> [U; $length] {
                let [$($item),*] = self;
                [$(make($item)),*]
            }
        }
    };
}

map_array!(2: a b);
map_array!(3: a b c);
map_array!(4: a b c d);

/// The values of each key, with the keys in ascending order.
pub fn by_key<K: Ord, V>(mut pairs: Vec<(K, V)>) -> Vec<(K, Vec<V>)> {
    pairs.order_by(|a, b| a.0.cmp(&b.0));
    let mut groups: Vec<(K, Vec<V>)> = Vec::new();
    for (key, value) in pairs {
        match groups.last_mut() {
            Some((last, values)) if *last == key => values.push(value),
            _ => groups.push((key, vec![value])),
        }
    }
    groups
}

/// Stable sorts. They all sort a list of places with one instance of the standard sort, and then move
/// the items there.
pub trait Order<T> {
    fn order_by(&mut self, compare: impl Fn(&T, &T) -> Ordering);

    /// Each key is worked out once.
    fn order_by_key<K: Ord>(&mut self, key: impl FnMut(&T) -> K);

    fn order(&mut self)
    where
        T: Ord,
    {
        self.order_by(T::cmp);
    }
}

impl<T> Order<T> for [T] {
    #[inline(never)]
    fn order_by(&mut self, compare: impl Fn(&T, &T) -> Ordering) {
        rearrange(self, sorted_places(self, &compare));
    }

    fn order_by_key<K: Ord>(&mut self, key: impl FnMut(&T) -> K) {
        rearrange(self, sorted_places(&self.iter().map_vec(key), &K::cmp));
    }
}

fn sorted_places<T>(items: &[T], compare: &dyn Fn(&T, &T) -> Ordering) -> Vec<usize> {
    sources(items.len(), &|a, b| compare(&items[a], &items[b]))
}

fn rearrange<T>(items: &mut [T], sources: Vec<usize>) {
    permute(sources, &mut |a, b| items.swap(a, b));
}

/// For each place of the sorted list, where its item is now.
fn sources(length: usize, compare: &dyn Fn(usize, usize) -> Ordering) -> Vec<usize> {
    let mut sources = (0..length).collect_vec();
    sources.sort_by(|&a, &b| compare(a, b));
    sources
}

/// Follows each cycle, and marks the places that are done as their own source.
fn permute(mut sources: Vec<usize>, swap: &mut dyn FnMut(usize, usize)) {
    for start in 0..sources.len() {
        let mut place = start;
        while sources[place] != start && sources[place] != place {
            swap(place, sources[place]);
            place = std::mem::replace(&mut sources[place], place);
        }
        sources[place] = place;
    }
}

#[test]
fn orders_as_the_standard_sort_does() {
    let mut random = fastrand::Rng::with_seed(1);
    for length in 0..60 {
        let mut ours = (0..length).map(|place| (random.u8(..9), place)).collect_vec();
        let mut standard = ours.clone();
        ours.order_by_key(|item| item.0);
        standard.sort_by_key(|item| item.0);
        assert_eq!(ours, standard);
    }
}
