//! Which rows of a grid may have cells, so that empty space can be skipped.
//!
//! Each layer is cut into groups of eight rows, and each group has a mark. An unmarked group is
//! empty. A marked one may have cells.

use std::{
    hash::{Hash, Hasher},
    ops::Range,
};

use glam::uvec3;

use crate::{Grid, Region};

/// The rows in a row group.
pub(crate) const GROUP_ROWS: usize = 8;

impl Grid {
    /// The row groups in a layer.
    pub(crate) fn row_groups_a_layer(&self) -> usize {
        (self.size.extent().y as usize).div_ceil(GROUP_ROWS)
    }

    /// The marks of layer `z`, from the top.
    pub(crate) fn marks(&self, z: usize) -> &[bool] {
        &self.marks[z * self.row_groups_a_layer()..][..self.row_groups_a_layer()]
    }

    /// The planes and the marks. The caller must mark every group that it writes cells to.
    pub(crate) fn planes_and_marks_mut(
        &mut self,
    ) -> (impl Iterator<Item = &mut [u64]>, &mut [bool]) {
        let plane_words = self.plane_words();
        (self.words.chunks_exact_mut(plane_words), &mut self.marks)
    }

    /// Marks just the groups that have cells.
    pub(super) fn mark_cells(&mut self) {
        let has_cells = |group| {
            let words = self.words_of(group);
            self.planes().any(|plane| plane[words.clone()].iter().any(|&word| word != 0))
        };
        self.marks = self.groups(|_| true).map(has_cells).collect();
    }

    /// In 2D, overwrites `rows`, which are whole groups, with the rows of `from` that start at
    /// `first`. Those wrap round at the bottom.
    pub(crate) fn copy_rows(&mut self, rows: Range<usize>, from: &Self, first: usize) {
        let (stride, plane_words) = (self.stride(), self.plane_words());
        let source = |y: usize| (first + y - rows.start) % from.size.extent().y as usize;
        for top in rows.clone().step_by(GROUP_ROWS) {
            let group = top..(top + GROUP_ROWS).min(rows.end);
            let is_marked = group.clone().any(|y| from.marks[source(y) / GROUP_ROWS]);
            if std::mem::replace(&mut self.marks[top / GROUP_ROWS], is_marked) || is_marked {
                for (to, plane) in self.words.chunks_exact_mut(plane_words).zip(from.planes()) {
                    for y in group.clone() {
                        to[y * stride..][..stride]
                            .copy_from_slice(&plane[source(y) * stride..][..stride]);
                    }
                }
            }
        }
    }

    /// The cells of each row group whose number `is_wanted`, in reading order.
    fn groups(&self, is_wanted: impl Fn(usize) -> bool) -> impl Iterator<Item = Region> {
        let (extent, each) = (self.size.extent(), self.row_groups_a_layer());
        (0..self.marks.len()).filter(move |&group| is_wanted(group)).map(move |group| {
            let corner = uvec3(0, (group % each * GROUP_ROWS) as u32, (group / each) as u32);
            let rows = (extent.y - corner.y).min(GROUP_ROWS as u32);
            Region { corner, extent: uvec3(extent.x, rows, 1) }
        })
    }

    pub(crate) fn marked_row_groups(&self) -> impl Iterator<Item = Region> {
        self.groups(|group| self.marks[group])
    }

    /// Where in a plane the words of `group` are.
    pub(crate) fn words_of(&self, group: Region) -> Range<usize> {
        let first = self.word_index(group.corner);
        first..first + group.extent.y as usize * self.stride()
    }

    /// Where in a plane the marked row groups are.
    pub(super) fn marked_words(&self) -> impl Iterator<Item = Range<usize>> {
        joined(self.marked_row_groups().map(|group| self.words_of(group)), 0)
    }

    fn differing_row_groups(&self, other: &Self) -> impl Iterator<Item = Range<usize>> {
        let groups = self.groups(|group| self.marks[group] || other.marks[group]);
        groups.map(|group| self.words_of(group)).filter(|words| {
            self.planes().zip(other.planes()).any(|(a, b)| a[words.clone()] != b[words.clone()])
        })
    }

    /// Runs of words, counted from the start of a plane, that cover every cell that is not as in
    /// `earlier`. Runs at most `gap` words apart are joined. Without `earlier`, or if that has
    /// another shape, they cover every cell that is not empty.
    pub fn changes_since(&self, earlier: Option<&Self>, gap: usize) -> Vec<Range<usize>> {
        match earlier.filter(|earlier| (earlier.size, earlier.planes) == (self.size, self.planes)) {
            Some(earlier) => joined(self.differing_row_groups(earlier), gap).collect(),
            None => joined(self.marked_words(), gap).collect(),
        }
    }
}

fn joined(
    runs: impl Iterator<Item = Range<usize>>,
    gap: usize,
) -> impl Iterator<Item = Range<usize>> {
    let mut runs = runs.peekable();
    std::iter::from_fn(move || {
        let mut run = runs.next()?;
        while let Some(next) = runs.next_if(|next| next.start - run.end <= gap) {
            run.end = next.end;
        }
        Some(run)
    })
}

impl PartialEq for Grid {
    fn eq(&self, other: &Self) -> bool {
        (self.size, self.planes) == (other.size, other.planes)
            && self.differing_row_groups(other).next().is_none()
    }
}

impl Eq for Grid {}

impl Hash for Grid {
    fn hash<H: Hasher>(&self, state: &mut H) {
        for words in self.marked_row_groups().map(|group| self.words_of(group)) {
            for (bit, plane) in self.planes().map(|plane| &plane[words.clone()]).enumerate() {
                if plane.iter().any(|&word| word != 0) {
                    (words.start + bit * self.plane_words(), plane).hash(state);
                }
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use std::hash::BuildHasher;

    use super::*;

    #[test]
    fn changes_cover_what_differs_and_an_emptied_row_group_makes_no_difference() {
        let mut earlier = Grid::empty("100x20x3".parse().unwrap(), 2);
        earlier.set(uvec3(5, 1, 0), 1);
        earlier.set(uvec3(70, 19, 1), 2);
        let mut later = earlier.clone();
        later.set(uvec3(0, 9, 2), 3);
        later.set(uvec3(0, 9, 2), 0);
        let hash = |grid: &Grid| foldhash::fast::FixedState::default().hash_one(grid);
        assert_eq!((&later, hash(&later)), (&earlier, hash(&earlier)));

        later.set(uvec3(70, 19, 1), 0);
        later.set(uvec3(0, 9, 2), 2);
        assert_ne!(later, earlier);
        assert_eq!(later.changes_since(Some(&earlier), 15), [72..80, 96..112]);
        assert_eq!(later.changes_since(Some(&earlier), 16).len(), 1);
        assert_eq!(earlier.changes_since(None, 0), [0..16, 72..80]);
    }
}
