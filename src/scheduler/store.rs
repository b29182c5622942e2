//! Small collections shaped for the scheduler's indices.

use std::collections::BTreeSet;
use std::ops::{Index, IndexMut};

use super::{AppId, PartitionId};

/// One value for each partition. Most clusters have only the first, which is kept at hand.
#[derive(Clone, Debug, Default)]
#[repr(C)]
pub struct ByPartition<T> {
    unlabelled: T,
    labelled: Vec<T>,
}

impl<T: Clone + Default> ByPartition<T> {
    pub fn new(partitions: usize) -> Self {
        Self { unlabelled: T::default(), labelled: vec![T::default(); partitions - 1] }
    }

    pub fn iter(&self) -> impl Iterator<Item = &T> {
        std::iter::once(&self.unlabelled).chain(&self.labelled)
    }
}

impl<T> Index<PartitionId> for ByPartition<T> {
    type Output = T;
    #[inline(always)]
    fn index(&self, partition: PartitionId) -> &T {
        match partition.index() {
            0 => &self.unlabelled,
            index => &self.labelled[index - 1],
        }
    }
}

impl<T> IndexMut<PartitionId> for ByPartition<T> {
    #[inline(always)]
    fn index_mut(&mut self, partition: PartitionId) -> &mut T {
        match partition.index() {
            0 => &mut self.unlabelled,
            index => &mut self.labelled[index - 1],
        }
    }
}

/// A value for each live app. It spans only the ids from the oldest live one on, so it is cheap to clone.
#[derive(Clone, Debug)]
pub struct Window<T> {
    first: usize,
    /// The slots at the front that are known to be empty.
    spent: usize,
    slots: Vec<Option<Box<T>>>,
    /// One old app can hold open a long run of empty slots, which these pass over.
    live: BTreeSet<AppId>,
}

impl<T> Default for Window<T> {
    fn default() -> Self {
        Self { first: 0, spent: 0, slots: Vec::new(), live: BTreeSet::new() }
    }
}

impl<T> Window<T> {
    /// Adds an app that is newer than all before it.
    pub fn push(&mut self, app: AppId, value: T) {
        self.slots.resize_with(app.index() - self.first, || None);
        self.slots.push(Some(Box::new(value)));
        self.live.insert(app);
    }

    pub fn remove(&mut self, app: AppId) -> Option<Box<T>> {
        let value = self.slots.get_mut(app.index().wrapping_sub(self.first))?.take()?;
        self.live.remove(&app);
        self.spent += self.slots[self.spent..].iter().take_while(|slot| slot.is_none()).count();
        if self.spent * 2 > self.slots.len() {
            self.slots.drain(..self.spent);
            self.first += std::mem::take(&mut self.spent);
        }
        Some(value)
    }

    #[inline]
    pub fn get(&self, app: AppId) -> Option<&T> {
        self.slots.get(app.index().wrapping_sub(self.first))?.as_deref()
    }

    #[inline]
    pub fn get_mut(&mut self, app: AppId) -> Option<&mut T> {
        self.slots.get_mut(app.index().wrapping_sub(self.first))?.as_deref_mut()
    }

    pub fn len(&self) -> usize {
        self.live.len()
    }

    /// The ids that it spans, live or not.
    pub fn span(&self) -> usize {
        self.slots.len()
    }

    pub fn is_empty(&self) -> bool {
        self.live.is_empty()
    }

    pub fn iter(&self) -> impl Iterator<Item = (AppId, &T)> {
        self.live.iter().map(|&app| (app, &self[app]))
    }
}

impl<T> Index<AppId> for Window<T> {
    type Output = T;
    #[inline]
    fn index(&self, app: AppId) -> &T {
        self.get(app).expect("the app is live")
    }
}

impl<T> IndexMut<AppId> for Window<T> {
    #[inline]
    fn index_mut(&mut self, app: AppId) -> &mut T {
        self.get_mut(app).expect("the app is live")
    }
}
