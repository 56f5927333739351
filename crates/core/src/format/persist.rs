//! Every way in and out, from one encoder and one decoder for each filter.

use alloc::vec::Vec;

use super::CHECKSUM_BYTES;
use super::{decoder::Decoder, encoder::Encoder, header::HEADER_BYTES};
use crate::Error;

/// A filter that has a file. It implements the first three methods, and its public calls forward
/// to the others.
pub trait Persist: Sized {
    /// Writes all but the final checksum.
    fn encode(&self, encoder: &mut Encoder<'_>) -> Result<(), Error>;

    /// Reads and checks all but the final checksum.
    fn decode(decoder: &mut Decoder<'_>) -> Result<Self, Error>;

    /// About how many bytes its body takes.
    fn size_hint(&self) -> usize;

    /// Implements `to_bytes`.
    fn encode_to_vec(&self) -> Vec<u8> {
        let mut bytes = Vec::with_capacity(HEADER_BYTES + self.size_hint() + CHECKSUM_BYTES);
        Encoder::run(|encoder| self.encode(encoder), &mut |piece| {
            bytes.extend_from_slice(piece);
            Ok(())
        })
        .expect("only the sink can fail, and this one does not");
        bytes
    }

    /// Implements `write_to`.
    #[cfg(feature = "std")]
    fn encode_to_writer(&self, mut writer: impl std::io::Write) -> Result<(), Error> {
        Encoder::run(|encoder| self.encode(encoder), &mut |piece| Ok(writer.write_all(piece)?))?;
        Ok(writer.flush()?)
    }

    /// Implements `save`.
    #[cfg(all(feature = "std", any(unix, windows)))]
    fn encode_to_file(&self, path: &std::path::Path) -> Result<(), Error> {
        let write = || {
            let draft = super::disk::Draft::start(path)?;
            self.encode_to_writer(&draft.file)?;
            Ok(draft.commit()?)
        };
        write().map_err(|error: Error| error.at(path))
    }

    /// Implements `from_bytes`.
    fn decode_bytes(bytes: &[u8]) -> Result<Self, Error> {
        Decoder::of_bytes(bytes).run(Self::decode)
    }

    /// Implements `read_from`.
    #[cfg(feature = "std")]
    fn decode_reader(mut reader: impl std::io::Read) -> Result<Self, Error> {
        Decoder::of_reader(&mut reader, None).run(Self::decode)
    }

    /// Implements `load`.
    #[cfg(feature = "std")]
    fn decode_file(path: &std::path::Path) -> Result<Self, Error> {
        let read = || {
            let mut file = std::fs::File::open(path)?;
            let metadata = file.metadata()?;
            Decoder::of_reader(&mut file, metadata.is_file().then_some(metadata.len()))
                .run(Self::decode)
        };
        read().map_err(|error| error.at(path))
    }
}
