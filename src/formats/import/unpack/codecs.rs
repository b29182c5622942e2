//! Compressed streams, told by their first bytes. One that is cut off gives all that it holds, and then fails.

use std::io::{self, BufRead, BufReader, Cursor, ErrorKind, Read};

use ruzstd::decoding::errors::{FrameDecoderError, ReadFrameHeaderError};
use ruzstd::decoding::{BlockDecodingStrategy, FrameDecoder};
use twox_hash::XxHash32;

use crate::formats::import::stream::Stream;

const LZ4_BLOCK: &[u8] = b"LZ4Block";
const XERIAL: &[u8] = b"\x82SNAPPY\0";
/// The largest block of lz4-java. Snappy's are held to it too; Spark writes both in blocks of 32 KB.
const BLOCK_BYTES: usize = 32 << 20;

pub type Decoder = for<'a> fn(BufReader<Stream<'a>>) -> Box<dyn Read + 'a>;

/// The decoder of a stream that starts like this, or why there is none for it.
pub fn decoder(head: &[u8]) -> Result<Option<Decoder>, &'static str> {
    let decoder: Decoder = match head {
        [0x1f, 0x8b, ..] => |input| Box::new(flate2::bufread::MultiGzDecoder::new(input)),
        [0x28, 0xb5, 0x2f, 0xfd, ..] | [0x50..=0x5f, 0x2a, 0x4d, 0x18, ..] => {
            |input| Box::new(Zstd { input, frame: FrameDecoder::new(), error: None })
        }
        [0x04, 0x22, 0x4d, 0x18, ..] => |input| Box::new(lz4_flex::frame::FrameDecoder::new(input)),
        _ if head.starts_with(LZ4_BLOCK) => |input| Blocks::boxed(input, lz4_block),
        _ if head.starts_with(XERIAL) => |input| Blocks::boxed(input, snappy_block),
        [b'Z', b'V', 0 | 1, ..] => {
            return Err("it is compressed with LZF. Download it from Spark's History Server with another \
                spark.eventLog.compression.codec, or unpack it first");
        }
        [b'B', b'Z', b'h', b'1'..=b'9', b'1', ..] => {
            return Err("it is compressed with bzip2; unpack it first");
        }
        [0xfd, b'7', b'z', b'X', b'Z', ..] => return Err("it is compressed with xz; unpack it first"),
        _ => return Ok(None),
    };
    Ok(Some(decoder))
}

fn damaged(cause: impl ToString) -> io::Error {
    io::Error::new(ErrorKind::InvalidData, cause.to_string())
}

/// Frames of zstd, one after another: Spark ends one whenever it flushes its log.
struct Zstd<R> {
    input: R,
    frame: FrameDecoder,
    /// It is due once all that came before it has been read.
    error: Option<io::Error>,
}

impl<R: BufRead> Zstd<R> {
    fn decode_more(&mut self) -> Result<(), FrameDecoderError> {
        if !self.frame.is_finished() {
            return self.frame.decode_blocks(&mut self.input, BlockDecodingStrategy::UptoBlocks(1)).map(drop);
        }
        match self.frame.reset(&mut self.input) {
            Err(FrameDecoderError::ReadFrameHeaderError(ReadFrameHeaderError::SkipFrame {
                length, ..
            })) => {
                let mut skipped = self.input.by_ref().take(length.into());
                self.error = io::copy(&mut skipped, &mut io::sink()).err();
                Ok(())
            }
            result => result,
        }
    }
}

impl<R: BufRead> Read for Zstd<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        while self.frame.can_collect() == 0 {
            if let Some(error) = self.error.take() {
                return Err(error);
            } else if self.frame.is_finished() {
                if self
                    .frame
                    .get_checksum_from_data()
                    .is_some_and(|sum| Some(sum) != self.frame.get_calculated_checksum())
                {
                    return Err(damaged("a zstd frame fails its checksum"));
                } else if self.input.fill_buf()?.is_empty() {
                    return Ok(0);
                }
            }
            if let Err(error) = self.decode_more() {
                let is_cut_off = self.input.fill_buf()?.is_empty();
                self.error = Some(if is_cut_off { ErrorKind::UnexpectedEof.into() } else { damaged(error) });
                // The decoder holds back its window until the frame ends, so it is given an empty last block.
                let last_block = [1, 0, 0, 0, 0, 0, 0];
                _ = self.frame.decode_blocks(last_block.as_slice(), BlockDecodingStrategy::All);
            }
        }
        self.frame.read(buffer)
    }
}

type BlockReader = fn(&mut dyn Read) -> io::Result<Vec<u8>>;

/// A stream of blocks that are each compressed alone.
struct Blocks<R> {
    input: R,
    read_block: BlockReader,
    block: Cursor<Vec<u8>>,
}

impl<R: BufRead> Blocks<R> {
    fn boxed<'a>(input: R, read_block: BlockReader) -> Box<dyn Read + 'a>
    where
        R: 'a,
    {
        Box::new(Self { input, read_block, block: Cursor::default() })
    }
}

impl<R: BufRead> Read for Blocks<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        while self.block.fill_buf()?.is_empty() && !self.input.fill_buf()?.is_empty() {
            self.block = Cursor::new((self.read_block)(&mut self.input)?);
        }
        self.block.read(buffer)
    }
}

fn array<const N: usize>(input: &mut dyn Read) -> io::Result<[u8; N]> {
    let mut bytes = [0; N];
    input.read_exact(&mut bytes).map(|()| bytes)
}

fn within_limit(length: usize) -> io::Result<usize> {
    if length <= BLOCK_BYTES { Ok(length) } else { Err(damaged("a block claims to be over 32 MB")) }
}

fn bytes(input: &mut dyn Read, length: u32) -> io::Result<Vec<u8>> {
    let mut bytes = vec![0; within_limit(length as usize)?];
    input.read_exact(&mut bytes).map(|()| bytes)
}

/// A block of lz4-java's `LZ4BlockOutputStream`: its mark, its method, two lengths and a checksum of 28 bits.
fn lz4_block(input: &mut dyn Read) -> io::Result<Vec<u8>> {
    const STORED: u8 = 0x10;
    const CHECKSUM_SEED: u32 = 0x9747_b28c;
    let [mark @ .., method] = array::<9>(input)?;
    if mark != LZ4_BLOCK {
        return Err(damaged("an lz4 block lacks its mark"));
    }
    let mut number = || array(input).map(u32::from_le_bytes);
    let (packed_length, length, checksum) = (number()?, number()?, number()?);
    let mut block = bytes(input, packed_length)?;
    if method & 0xf0 != STORED {
        block = lz4_flex::block::decompress(&block, within_limit(length as usize)?).map_err(damaged)?;
    }
    if !block.is_empty() && XxHash32::oneshot(CHECKSUM_SEED, &block) & 0x0fff_ffff != checksum {
        return Err(damaged("an lz4 block fails its checksum"));
    }
    Ok(block)
}

/// A block of snappy-java's `SnappyOutputStream`: a length and raw Snappy. A header may come before any block.
fn snappy_block(input: &mut dyn Read) -> io::Result<Vec<u8>> {
    let length = array::<4>(input)?;
    if XERIAL.starts_with(&length) {
        return array::<12>(input).map(|_| Vec::new());
    }
    let block = bytes(input, u32::from_be_bytes(length))?;
    within_limit(snap::raw::decompress_len(&block).map_err(damaged)?)?;
    snap::raw::Decoder::new().decompress_vec(&block).map_err(damaged)
}
