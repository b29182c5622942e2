//! The nodes whose heartbeats may matter, a bit each.

use super::NodeId;

#[derive(Clone, Copy, Debug)]
pub(super) enum Set {
    Reserved,
    /// Open, without a reservation, and with room for the smallest container.
    Roomy,
    /// With containers to report in this second.
    Reporting,
}

#[derive(Clone, Debug, Default)]
pub(super) struct NodeSets {
    /// For each 64 nodes, by [`Set`].
    words: Vec<[u64; 3]>,
}

impl NodeSets {
    pub fn grow(&mut self, nodes: usize) {
        self.words.resize(nodes.div_ceil(64), [0; 3]);
    }

    #[inline(always)]
    pub fn file(&mut self, node: NodeId, set: Set, is_member: bool) {
        let (word, place) = (&mut self.words[node.index() / 64][set as usize], node.0 % 64);
        *word = *word & !(1 << place) | u64::from(is_member) << place;
    }

    pub fn clear_reporting(&mut self) {
        self.words.iter_mut().for_each(|word| word[Set::Reporting as usize] = 0);
    }

    pub fn iter(&self, set: Set) -> impl Iterator<Item = NodeId> {
        self.words.iter().enumerate().flat_map(move |(index, word)| members(index, word[set as usize]))
    }

    /// The nodes that are reserved, reporting or, if room is wanted, roomy, among the 64 from `64 * word` on.
    #[inline(always)]
    pub fn busy_in(&self, word: usize, is_room_wanted: bool) -> impl Iterator<Item = NodeId> {
        let [reserved, roomy, reporting] = self.words.get(word).copied().unwrap_or_default();
        members(word, reserved | reporting | if is_room_wanted { roomy } else { 0 })
    }

    #[inline(always)]
    pub fn reporting_in(&self, word: usize) -> impl Iterator<Item = NodeId> {
        members(word, self.words.get(word).map_or(0, |sets| sets[Set::Reporting as usize]))
    }

    /// The first node from `first` on that is reserved, reporting or, if room is wanted, roomy.
    #[inline(always)]
    pub fn next(&self, first: usize, is_room_wanted: impl Fn() -> bool) -> Option<NodeId> {
        let (mut word, mut ahead) = (first / 64, u64::MAX << (first % 64));
        loop {
            let &[reserved, roomy, reporting] = self.words.get(word)?;
            let busy = (reserved | reporting) & ahead;
            let roomy_before = roomy & ahead & !busy & busy.wrapping_sub(1);
            let bits = if roomy_before != 0 && is_room_wanted() { roomy_before } else { busy };
            if bits != 0 {
                return members(word, bits).next();
            }
            (word, ahead) = (word + 1, u64::MAX);
        }
    }
}

#[inline(always)]
fn members(word: usize, mut bits: u64) -> impl Iterator<Item = NodeId> {
    std::iter::from_fn(move || {
        let lowest = (bits != 0).then(|| bits.trailing_zeros())?;
        bits &= bits - 1;
        Some(NodeId(word as u32 * 64 + lowest))
    })
}
