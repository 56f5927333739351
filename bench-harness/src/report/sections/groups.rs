//! Splitting the subjects over two panels, since all of them would crowd one.

use crate::report::rows::Rows;
use crate::subjects::Role;

/// The rows of one panel, with its name in files and in titles.
pub(super) struct Panel<'a> {
    pub file: &'static str,
    pub title: &'static str,
    pub rows: Rows<'a>,
}

/// The subjects that only insert, and those that delete. The floor is in both.
pub(super) fn by_deleting<'a>(rows: &Rows<'a>) -> [Panel<'a>; 2] {
    [("inserting", "filters that cannot delete", false), ("deleting", "filters that delete", true)]
        .map(|(file, title, deletes)| Panel {
            file,
            title,
            rows: rows.subjects(|it| it.deletes == deletes || it.role == Role::Floor),
        })
}
