//! What preemption does with each container, drawn over the map of nodes.

use super::legend::{Key, Swatch};
use super::nodes::{Layout, piece_rect};
use super::pattern::draw_sign;
use super::pen::{Pen, Rect};
use crate::analysis::moment::{NodeMap, Piece};
use crate::analysis::why::{Sign, Tag};

pub fn draw(pen: &Pen, map: &NodeMap, layout: Layout, tags: &[Tag]) {
    for tag in tags {
        if let Some(rect) = piece_rect(map, layout, tag.node, tag.piece) {
            draw_sign(pen, Rect { right: (rect.right - 1.0).max(rect.left + 2.0), ..rect }, tag.sign);
        }
    }
}

/// A key for each kind of sign among `tags`.
pub fn keys(map: &NodeMap, tags: &[Tag]) -> Vec<Key> {
    let marked = |due_in_s| Sign::Marked { since_s: 0, due_in_s };
    let kind = |tag: &Tag| match tag.sign {
        Sign::Marked { due_in_s, .. } => marked(due_in_s.map(|_| 9)),
        other => other,
    };
    let all = [
        (marked(Some(9)), "Marked, with the seconds left"),
        (marked(None), "Marked, with no kill due"),
        (Sign::Killable, "Killed when its room is needed"),
        (Sign::Killed, "Killed, and not yet gone"),
        (Sign::Successor, "Granted in the freed room"),
    ];
    let present = all.into_iter().filter(|(sign, _)| tags.iter().any(|tag| kind(tag) == *sign));
    let is_stranded = map.nodes.iter().flat_map(|node| &node.2).any(|piece| piece.0 == Piece::Stranded);
    let stranded =
        is_stranded.then(|| ("Stranded: free, but no container fits".to_owned(), Swatch::Stranded));
    present.map(|(sign, name)| (name.to_owned(), Swatch::Sign(sign))).chain(stranded).collect()
}
