//! A value for each partition, stored only for those that have been written to.

use std::ops::{Index, IndexMut};

use super::ids::PartitionId;

/// A type whose default can be lent out.
pub trait Blank: Default + 'static {
    fn blank() -> &'static Self;
}

macro_rules! blank {
    ($type:ty) => {
        impl $crate::cluster::Blank for $type {
            fn blank() -> &'static Self {
                static BLANK: std::sync::LazyLock<$type> = std::sync::LazyLock::new(Default::default);
                &BLANK
            }
        }
    };
}
pub(crate) use blank;

/// A partition that has never been written to reads as the default, and takes no memory.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct ByPartition<T> {
    unlabelled: T,
    /// In order.
    labelled: Vec<(PartitionId, T)>,
}

impl<T> ByPartition<T> {
    /// The values that are stored, in order. The unlabelled partition's always is.
    pub fn iter(&self) -> impl Iterator<Item = (PartitionId, &T)> {
        let labelled = self.labelled.iter().map(|(partition, value)| (*partition, value));
        std::iter::once((PartitionId::UNLABELLED, &self.unlabelled)).chain(labelled)
    }

    pub fn iter_mut(&mut self) -> impl Iterator<Item = (PartitionId, &mut T)> {
        let labelled = self.labelled.iter_mut().map(|(partition, value)| (*partition, value));
        std::iter::once((PartitionId::UNLABELLED, &mut self.unlabelled)).chain(labelled)
    }

    pub fn values(&self) -> impl Iterator<Item = &T> {
        self.iter().map(|(_, value)| value)
    }

    /// The partitions whose values are stored.
    pub fn partitions(&self) -> Vec<PartitionId> {
        self.iter().map(|(partition, _)| partition).collect()
    }

    #[inline]
    pub fn get(&self, partition: PartitionId) -> Option<&T> {
        match partition {
            PartitionId::UNLABELLED => Some(&self.unlabelled),
            _ => self.search(partition).ok().map(|place| &self.labelled[place].1),
        }
    }

    pub fn get_mut(&mut self, partition: PartitionId) -> Option<&mut T> {
        match partition {
            PartitionId::UNLABELLED => Some(&mut self.unlabelled),
            _ => self.search(partition).ok().map(|place| &mut self.labelled[place].1),
        }
    }

    /// Where a label's value is if all those before it are stored too, as they most often are.
    #[inline]
    fn usual_place(&self, partition: PartitionId) -> Option<usize> {
        let place = partition.index() - 1;
        (self.labelled.get(place)?.0 == partition).then_some(place)
    }

    fn search(&self, partition: PartitionId) -> Result<usize, usize> {
        let search = || self.labelled.binary_search_by_key(&partition, |entry| entry.0);
        self.usual_place(partition).map_or_else(search, Ok)
    }
}

impl<T: Default> ByPartition<T> {
    /// The value of a partition, which is stored from now on.
    #[inline]
    pub fn entry(&mut self, partition: PartitionId) -> &mut T {
        if partition == PartitionId::UNLABELLED {
            return &mut self.unlabelled;
        }
        match self.usual_place(partition) {
            Some(place) => &mut self.labelled[place].1,
            None => self.find_or_insert(partition),
        }
    }

    #[cold]
    fn find_or_insert(&mut self, partition: PartitionId) -> &mut T {
        let place = self.search(partition).unwrap_or_else(|place| {
            if self.labelled.is_empty() {
                // Most have one label at most, and a vector would begin with room for four.
                self.labelled.reserve_exact(1);
            }
            self.labelled.insert(place, (partition, T::default()));
            place
        });
        &mut self.labelled[place].1
    }
}

impl<T: Blank> ByPartition<T> {
    #[cold]
    fn find_or_blank(&self, partition: PartitionId) -> &T {
        self.get(partition).unwrap_or_else(|| T::blank())
    }
}

impl<T: Blank> Index<PartitionId> for ByPartition<T> {
    type Output = T;
    #[inline]
    fn index(&self, partition: PartitionId) -> &T {
        if partition == PartitionId::UNLABELLED {
            return &self.unlabelled;
        }
        match self.usual_place(partition) {
            Some(place) => &self.labelled[place].1,
            None => self.find_or_blank(partition),
        }
    }
}

impl<T: Blank> IndexMut<PartitionId> for ByPartition<T> {
    #[inline]
    fn index_mut(&mut self, partition: PartitionId) -> &mut T {
        self.entry(partition)
    }
}
