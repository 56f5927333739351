//! What a line turns out to be.

/// The outcome of giving a selector one line.
pub(crate) enum Found<'a> {
    /// A blank line, a title, or a part of a record that goes on.
    Nothing,
    /// The header row of a CSV file.
    Header(&'a [u8]),
    /// The end of a record that started on `line`. Its key's `part` is empty if it has none.
    Record { line: u64, text: &'a [u8], part: &'a [u8] },
}
