//! The file methods that filters have in common.

/// Gives a filter `save`, `load` and their kin, as methods of its own, so that users need no trait
/// in scope. It goes in an `impl` block, with `Persist` and `Error` imported, in a crate that has a
/// `std` feature.
#[doc(hidden)]
#[macro_export]
macro_rules! file_methods {
    () => {
        /// Writes the filter to `path`, atomically and durably: whatever happens, `path` is either
        /// the old file or the new one, whole. The new file keeps the old one's permissions and group.
        ///
        /// # Errors
        /// [`Error::Io`] if the file cannot be written, or is read-only.
        #[cfg(all(feature = "std", any(unix, windows)))]
        pub fn save(&self, path: impl AsRef<::std::path::Path>) -> Result<(), $crate::Error> {
            self.encode_to_file(path.as_ref())
        }

        /// Reads the filter saved at `path`.
        ///
        /// # Errors
        /// As [`from_bytes`](Self::from_bytes), or [`Error::Io`].
        #[cfg(feature = "std")]
        pub fn load(path: impl AsRef<::std::path::Path>) -> Result<Self, $crate::Error> {
            Self::decode_file(path.as_ref())
        }

        /// The bytes of its file.
        #[must_use]
        pub fn to_bytes(&self) -> ::alloc::vec::Vec<u8> {
            self.encode_to_vec()
        }

        /// Reads a filter from the bytes of its file.
        ///
        /// # Errors
        /// If they are damaged, cut short, of another kind of filter or of a newer format; the error
        /// says which.
        pub fn from_bytes(bytes: &[u8]) -> Result<Self, $crate::Error> {
            Self::decode_bytes(bytes)
        }

        /// Writes its file to `writer`, which needs no buffer.
        ///
        /// # Errors
        /// [`Error::Io`] if the writer fails.
        #[cfg(feature = "std")]
        pub fn write_to(&self, writer: impl ::std::io::Write) -> Result<(), $crate::Error> {
            self.encode_to_writer(writer)
        }

        /// Reads one filter from `reader`, and not a byte more. Since a stream's length is unknown,
        /// this takes address space for one and a half filters, though memory for only one.
        ///
        /// # Errors
        /// As [`load`](Self::load).
        #[cfg(feature = "std")]
        pub fn read_from(reader: impl ::std::io::Read) -> Result<Self, $crate::Error> {
            Self::decode_reader(reader)
        }
    };
}
