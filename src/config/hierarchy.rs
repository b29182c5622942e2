//! The queues that the `queues` keys list, whether or not Hadoop would load them.

use super::{Reader, java, queue_key};
use crate::scenario::{Properties, limits};

/// A queue that its parent lists.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct ListedQueue {
    pub name: String,
    pub path: String,
    /// The parent's index.
    pub parent: Option<usize>,
    /// The children's indices, in the order listed.
    pub children: Vec<usize>,
    /// Root's is 0.
    pub depth: usize,
}

/// Root and the queues below it, each before its children. It stops one queue, or one level, past the limits.
pub fn hierarchy(properties: &Properties) -> Vec<ListedQueue> {
    let mut queues = Vec::new();
    let root = "root".to_owned();
    let root = ListedQueue { name: root.clone(), path: root, parent: None, children: Vec::new(), depth: 0 };
    add(root, &mut queues, &mut Reader::new(properties));
    queues
}

/// The queues below root that list no children.
pub fn leaves(properties: &Properties) -> impl Iterator<Item = ListedQueue> + use<> {
    hierarchy(properties).into_iter().skip(1).filter(|queue| queue.children.is_empty())
}

fn add(queue: ListedQueue, queues: &mut Vec<ListedQueue>, reader: &mut Reader) {
    let (index, depth) = (queues.len(), queue.depth + 1);
    let list = reader.text(&queue_key(&queue.path, "queues")).filter(|_| queue.depth <= limits::QUEUE_DEPTH);
    queues.push(queue);
    for name in java::tokens(&list.unwrap_or_default(), ',').map(java::trim) {
        let child = queues.len();
        if child > limits::QUEUES + 1 {
            return;
        }
        queues[index].children.push(child);
        let (name, path) = (name.to_owned(), [&queues[index].path, ".", name].concat());
        add(ListedQueue { name, path, parent: Some(index), children: Vec::new(), depth }, queues, reader);
    }
}
