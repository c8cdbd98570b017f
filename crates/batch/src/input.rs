//! Where the text comes from.

use std::{
    fs::File,
    io::{self, BufReader, Cursor, Read},
    path::Path,
};

use encoding_rs::Encoding;
use encoding_rs_io::DecodeReaderBytesBuilder;
use niffler::Format as Packing;

use crate::mapping::Mapping;

pub(crate) type Progress<'a> = Box<dyn Fn(u64) + 'a>;

pub(crate) enum Source<'a> {
    Mapped(Mapping),
    Streamed(Box<dyn Read + 'a>),
}

/// How far an [`Input`] is turned into plain text.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Decoding {
    /// Unpacked, and in UTF-8 with no byte order mark.
    #[default]
    Text,
    /// Unpacked only.
    Unpacked,
    /// As it is stored.
    Stored,
}

/// A judge file: plain, gzip or zstd; ASCII, UTF-8, or UTF-16 with a byte order mark.
pub struct Input<'a> {
    pub(crate) source: Source<'a>,
    pub(crate) progress: Progress<'a>,
    pub(crate) decoding: Decoding,
}

impl<'a> Input<'a> {
    /// Maps a plain file into memory, and streams anything else.
    ///
    /// A mapped file must not change while it is read. That is undefined behaviour, and if it
    /// shrinks, Unix ends the process with `SIGBUS`. Give such a file to [`Self::from_reader`].
    ///
    /// # Errors
    /// If the file cannot be opened.
    pub fn open(path: impl AsRef<Path>) -> io::Result<Self> {
        let file = File::open(path)?;
        Ok(match Mapping::new(&file).filter(|mapping| is_plain(mapping.text())) {
            Some(mapping) => Self::new(Source::Mapped(mapping)),
            None => Self::from_reader(file),
        })
    }

    /// Streams from `reader`, which needs no buffer.
    pub fn from_reader(reader: impl Read + 'a) -> Self {
        Self::new(Source::Streamed(Box::new(reader)))
    }

    /// Calls `progress` after each read, with the number of stored bytes that it took.
    #[must_use]
    pub fn with_progress(self, progress: impl Fn(u64) + 'a) -> Self {
        Self { progress: Box::new(progress), ..self }
    }

    /// Decodes less than usual, for a job that judges the exact bytes.
    #[must_use]
    pub fn with_decoding(self, decoding: Decoding) -> Self {
        Self { decoding, ..self }
    }

    /// The unpacked text, for a file that is not read as cases, such as a program's answers.
    ///
    /// # Errors
    /// If the start of the file cannot be read.
    pub fn into_text(self) -> io::Result<impl Read + 'a> {
        let stored = match self.source {
            Source::Mapped(mapping) => Box::new(Cursor::new(mapping)),
            Source::Streamed(stored) => stored,
        };
        decode(stored, self.progress, self.decoding)
    }

    fn new(source: Source<'a>) -> Self {
        Self { source, progress: Box::new(|_| ()), decoding: Decoding::Text }
    }
}

impl std::fmt::Debug for Input<'_> {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let is_mapped = matches!(self.source, Source::Mapped(_));
        formatter.debug_struct("Input").field("is_mapped", &is_mapped).finish_non_exhaustive()
    }
}

fn is_plain(text: &[u8]) -> bool {
    packing(text) == Packing::No && Encoding::for_bom(text).is_none()
}

fn packing(start: &[u8]) -> Packing {
    match niffler::sniff(Box::new(start)) {
        // Two letters are not enough: `BZOJ 1234` is a heading.
        Ok((_, Packing::Bzip)) if !start.starts_with(b"BZh") => Packing::No,
        Ok((_, packing)) => packing,
        Err(_too_short) => Packing::No,
    }
}

/// Unpacks and transcodes a stream.
pub(crate) fn decode<'a>(
    stored: Box<dyn Read + 'a>,
    progress: Progress<'a>,
    decoding: Decoding,
) -> io::Result<Box<dyn Read + 'a>> {
    const MAGIC_LEN: u64 = 5;
    let (mut stored, mut magic) = (Reporting { stored, progress }, Vec::new());
    stored.by_ref().take(MAGIC_LEN).read_to_end(&mut magic)?;
    let packing = packing(&magic);
    let stored = Box::new(Cursor::new(magic).chain(stored));
    let mut text: Box<dyn Read> = match packing {
        _ if decoding == Decoding::Stored => stored,
        Packing::No => stored,
        Packing::Gzip => {
            let causes = "the gzip data is damaged, cut short, or padded after its end";
            Box::new(Unpacking { text: flate2::read::MultiGzDecoder::new(stored), causes })
        }
        Packing::Zstd => {
            let mut text = zstd::Decoder::new(stored)?;
            text.window_log_max(28)?;
            Box::new(Unpacking {
                text,
                causes: "the zstd data is damaged, cut short, or made with a --long above 28",
            })
        }
        _ => return Err(io::Error::other("it is packed with bzip2 or xz, not gzip or zstd")),
    };
    if decoding == Decoding::Text {
        let mut decoder = DecodeReaderBytesBuilder::new();
        // Asked for fewer than four bytes at the very end, the decoder drops the rest of a character.
        text = Box::new(BufReader::new(decoder.utf8_passthru(true).strip_bom(true).build(text)));
    }
    Ok(text)
}

/// Adds the likely causes to a decoder's errors.
struct Unpacking<R> {
    text: R,
    causes: &'static str,
}

impl<R: Read> Read for Unpacking<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let explain =
            |error: io::Error| io::Error::new(error.kind(), format!("{} ({error})", self.causes));
        self.text.read(buffer).map_err(explain)
    }
}

struct Reporting<'a> {
    stored: Box<dyn Read + 'a>,
    progress: Progress<'a>,
}

impl Read for Reporting<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        self.stored.read(buffer).inspect(|&len| (self.progress)(len as u64))
    }
}
