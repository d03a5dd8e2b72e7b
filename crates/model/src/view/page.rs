//! One page of a long list.

use serde::{Deserialize, Serialize};

use crate::api::Kind;

const SIZE: usize = 50;

/// A page, and the kinds that its reader may not see.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Listing<T> {
    pub page: Page<T>,
    pub left_out: Vec<Kind>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Page<T> {
    pub rows: Vec<T>,
    pub total: usize,
    /// The first page has the number 1.
    pub number: usize,
    pub pages: usize,
    /// How many rows the earlier pages hold.
    pub offset: usize,
}

impl<T> Page<T> {
    /// The same page with empty rows, which is enough to draw its pager.
    pub fn outline(&self) -> Page<()> {
        let &Self { ref rows, total, number, pages, offset } = self;
        Page { rows: vec![(); rows.len()], total, number, pages, offset }
    }

    /// A number out of range gives the nearest page, since rows come and go under an open page.
    pub(super) fn of<S>(all: Vec<S>, number: usize, row: impl FnMut(S) -> T) -> Self {
        Self::of_counted(all.len(), all, number, row)
    }

    /// Does the same, and reads `all` only as far as the page.
    pub(super) fn of_counted<S>(
        total: usize,
        all: impl IntoIterator<Item = S>,
        number: usize,
        row: impl FnMut(S) -> T,
    ) -> Self {
        let pages = total.div_ceil(SIZE).max(1);
        let number = number.clamp(1, pages);
        let offset = (number - 1) * SIZE;
        Self {
            rows: all.into_iter().skip(offset).take(SIZE).map(row).collect(),
            total,
            number,
            pages,
            offset,
        }
    }
}
