//! Reachability in a directed graph, for data-flow analyses.

/// Which of `count` nodes can be reached from `starts`.
pub(crate) fn reach(count: usize, mut edges: Vec<(usize, usize)>, mut starts: Vec<usize>) -> Vec<bool> {
    edges.sort_unstable();
    let mut reached = vec![false; count];
    while let Some(node) = starts.pop() {
        if !std::mem::replace(&mut reached[node], true) {
            let outgoing = &edges[edges.partition_point(|&(from, _)| from < node)..];
            starts.extend(outgoing.iter().take_while(|&&(from, _)| from == node).map(|&(_, to)| to));
        }
    }
    reached
}
