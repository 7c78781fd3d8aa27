//! R-trees of points with the quadratic split (Guttman, 1984). The method prescribes it, so no R*-tree will do.

use crate::sim::geometry::Bounds;
use glam::Vec2;

const FEWEST: usize = 2;
const MOST: usize = 5;

/// A place in the forest. That of a point stays the same until it is deleted.
pub(super) type Handle = usize;

#[derive(Clone, Copy)]
struct Node {
    bounds: Bounds,
    parent: Option<Handle>,
    /// 0 for a point.
    height: u8,
    count: u8,
    /// With room for the one too many that a split takes away.
    children: [u32; MOST + 1],
}

impl Node {
    fn children(&self) -> impl Iterator<Item = Handle> + use<> {
        self.children.into_iter().take(self.count.into()).map(|child| child as Handle)
    }
}

/// Numbered trees, whose nodes share one allocation.
#[derive(Clone, Default)]
pub(super) struct Forest {
    nodes: Vec<Node>,
    unused: Vec<Handle>,
    roots: Vec<Handle>,
    orphans: Vec<Handle>,
}

fn area(bounds: Bounds) -> f32 {
    bounds.size().element_product()
}

fn growth(bounds: Bounds, added: Bounds) -> f32 {
    area(bounds.union(added)) - area(bounds)
}

impl Forest {
    pub fn bounds(&self, tree: usize) -> Bounds {
        self.roots.get(tree).map_or(Bounds::EMPTY, |&root| self.nodes[root].bounds)
    }

    /// With the number of its tree. Points have none.
    pub fn each_box(&self, mut visit: impl FnMut(usize, Bounds)) {
        let mut open = Vec::from_iter(self.roots.iter().copied().enumerate());
        while let Some((tree, handle)) = open.pop() {
            let node = &self.nodes[handle];
            open.extend(node.children().filter(|_| node.height > 1).map(|child| (tree, child)));
            visit(tree, node.bounds);
        }
    }

    pub fn insert(&mut self, tree: usize, point: Vec2) -> Handle {
        while self.roots.len() <= tree {
            let root = self.new_node(1, Bounds::EMPTY);
            self.roots.push(root);
        }
        let handle = self.new_node(0, Bounds::around(point, 0.0));
        self.attach(tree, handle);
        handle
    }

    /// Nodes that become too small are dissolved, and their children are inserted again.
    pub fn delete(&mut self, tree: usize, point: Handle) {
        let mut handle = point;
        while let Node { parent: Some(parent), count, .. } = self.nodes[handle] {
            if usize::from(count) < FEWEST {
                self.orphans.extend(self.nodes[handle].children());
                self.unused.push(handle);
                self.set_children(parent, self.nodes[parent].children().filter(|&child| child != handle));
            } else {
                self.set_children(parent, self.nodes[parent].children());
            }
            handle = parent;
        }
        while let Some(orphan) = self.orphans.pop() {
            self.attach(tree, orphan);
        }
        while let Node { height: 2.., count: 1, children: [only, ..], .. } = self.nodes[self.roots[tree]] {
            self.unused.push(std::mem::replace(&mut self.roots[tree], only as Handle));
            self.nodes[only as Handle].parent = None;
        }
    }

    fn new_node(&mut self, height: u8, bounds: Bounds) -> Handle {
        let node = Node { bounds, parent: None, height, count: 0, children: [0; MOST + 1] };
        let handle = self.unused.pop().unwrap_or(self.nodes.len());
        self.nodes.resize(self.nodes.len().max(handle + 1), node);
        self.nodes[handle] = node;
        handle
    }

    fn set_children(&mut self, parent: Handle, children: impl Iterator<Item = Handle>) {
        (self.nodes[parent].count, self.nodes[parent].bounds) = (0, Bounds::EMPTY);
        children.for_each(|child| self.adopt(parent, child));
    }

    fn adopt(&mut self, parent: Handle, child: Handle) {
        self.nodes[child].parent = Some(parent);
        let (bounds, node) = (self.nodes[child].bounds, &mut self.nodes[parent]);
        node.children[usize::from(node.count)] = child as u32;
        (node.count, node.bounds) = (node.count + 1, node.bounds.union(bounds));
    }

    /// Hangs a node under the one that grows least by it, and splits all that overflow.
    fn attach(&mut self, tree: usize, handle: Handle) {
        let (Node { bounds, height, .. }, mut parent) = (self.nodes[handle], self.roots[tree]);
        while self.nodes[parent].height > height + 1 {
            self.nodes[parent].bounds = self.nodes[parent].bounds.union(bounds);
            // The bits of floats that are not negative sort like the floats.
            let cost = |&child: &Handle| [growth(self.nodes[child].bounds, bounds), area(self.nodes[child].bounds)];
            let best = self.nodes[parent].children().min_by_key(|child| cost(child).map(f32::to_bits));
            parent = best.expect("only a leaf can be empty");
        }
        self.adopt(parent, handle);
        while usize::from(self.nodes[parent].count) > MOST {
            let sibling = self.split(parent);
            parent = self.nodes[parent].parent.unwrap_or_else(|| {
                self.roots[tree] = self.new_node(self.nodes[parent].height + 1, Bounds::EMPTY);
                self.adopt(self.roots[tree], parent);
                self.roots[tree]
            });
            self.adopt(parent, sibling);
        }
    }

    /// The two children that would waste most ground together part, and the others follow, the most decided first.
    fn split(&mut self, full: Handle) -> Handle {
        let mut rest =
            self.nodes[full].children.map(|child| Some((child as Handle, self.nodes[child as Handle].bounds)));
        let waste = |&[a, b]: &[usize; 2]| rest[a].zip(rest[b]).map_or(0.0, |((_, a), (_, b))| growth(a, b) - area(b));
        let pairs = (0..=MOST).flat_map(|a| (0..a).map(move |b| [a, b]));
        let seeds = pairs.max_by(|a, b| waste(a).total_cmp(&waste(b))).unwrap_or([0, 1]);
        let halves = [full, self.new_node(self.nodes[full].height, Bounds::EMPTY)];
        for (half, seed) in halves.into_iter().zip(seeds) {
            self.set_children(half, rest[seed].take().map(|(child, _)| child).into_iter());
        }
        for left in (1..MOST).rev() {
            let [a, b] = halves.map(|half| self.nodes[half]);
            let leaning =
                |entry: &Option<(_, Bounds)>| entry.map(|(_, it)| growth(a.bounds, it) - growth(b.bounds, it));
            let Some(next) = rest.iter_mut().max_by_key(|entry| leaning(entry).map(|it| it.abs().to_bits())) else {
                break;
            };
            let needs_the_rest = |half: Node| usize::from(half.count) + left <= FEWEST;
            let prefers_b = (leaning(next), area(a.bounds), a.count) > (Some(0.0), area(b.bounds), b.count);
            let half = halves[usize::from(needs_the_rest(b) || prefers_b && !needs_the_rest(a))];
            next.take().into_iter().for_each(|(child, _)| self.adopt(half, child));
        }
        halves[1]
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::sim::Random;

    /// Checks Guttman's rules below a node, and returns its points.
    fn points_below(forest: &Forest, handle: Handle) -> Vec<Handle> {
        let node = forest.nodes[handle];
        if node.height == 0 {
            return vec![handle];
        }
        let fewest = if node.parent.is_none() && node.height == 1 { 0 } else { FEWEST };
        assert!((fewest..=MOST).contains(&node.count.into()));
        let children = node.children().map(|child| forest.nodes[child]).collect::<Vec<_>>();
        assert!(children.iter().all(|child| child.parent == Some(handle) && child.height + 1 == node.height));
        assert_eq!(node.bounds, children.iter().fold(Bounds::EMPTY, |all, child| all.union(child.bounds)));
        node.children().flat_map(|child| points_below(forest, child)).collect()
    }

    #[test]
    fn a_tree_stays_balanced_and_tight_as_points_come_and_go() {
        let (mut forest, mut random, mut held) = (Forest::default(), Random::for_test(1), Vec::new());
        for turn in 0..3000 {
            if held.is_empty() || random.share() < if turn < 1200 { 0.7 } else { 0.3 } {
                held.push(forest.insert(0, (random.in_disc() * 10.0).round()));
            } else {
                forest.delete(0, held.remove(random.index(held.len())));
            }
            let mut found = points_below(&forest, forest.roots[0]);
            [&mut found, &mut held].into_iter().for_each(|points| points.sort_unstable());
            assert_eq!(found, held);
        }
    }
}
