//! A stream whose first bytes can be looked at, and its lines.

use std::io::{self, BufRead, BufReader, Cursor, ErrorKind, Read};

use crate::scenario::{Place, Problem, limits};

/// A format is told from this much of a file.
const HEAD_BYTES: u64 = 64 << 10;
const BUFFER_BYTES: usize = 128 << 10;
/// A longer line is passed over. Only the plan of a very large SQL query comes near it.
pub const LINE_BYTES: usize = 64 << 20;

pub struct Stream<'a> {
    head: Cursor<Vec<u8>>,
    /// What went wrong after the head. It is kept until the head has been read.
    error: Option<io::Error>,
    rest: Box<dyn Read + 'a>,
}

impl<'a> Stream<'a> {
    pub fn new(mut reader: impl Read + 'a) -> Self {
        let mut head = Vec::new();
        let error = reader.by_ref().take(HEAD_BYTES).read_to_end(&mut head).err();
        Self { head: Cursor::new(head), error, rest: Box::new(reader) }
    }

    pub fn head(&self) -> &[u8] {
        self.head.get_ref()
    }

    pub fn buffered(self) -> BufReader<Self> {
        BufReader::with_capacity(BUFFER_BYTES, self)
    }
}

impl Read for Stream<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        match self.head.read(buffer)? {
            0 if !buffer.is_empty() => self.error.take().map_or_else(|| self.rest.read(buffer), Err),
            read => Ok(read),
        }
    }
}

/// How far the lines of a stream could be read.
#[derive(Default)]
pub struct Lines {
    pub count: usize,
    /// Those that were over [`LINE_BYTES`].
    pub passed_over: usize,
    /// Why the stream ended early.
    pub error: Option<io::Error>,
}

/// Hands over each line, without a byte-order mark or the space around it.
pub fn each_line(mut reader: impl BufRead, take: &mut dyn FnMut(&[u8])) -> Lines {
    // A line is copied only if it runs on past the reader's buffer.
    let (mut lines, mut start, mut start_bytes) = (Lines::default(), Vec::new(), 0);
    let mut hand_over =
        |line: &[u8]| take(line.strip_prefix("\u{feff}".as_bytes()).unwrap_or(line).trim_ascii());
    loop {
        let buffer = match reader.fill_buf() {
            Ok([]) => break,
            Ok(buffer) => buffer,
            Err(error) => return Lines { error: Some(error), ..lines },
        };
        let mut from = 0;
        for end in memchr::memchr_iter(b'\n', buffer) {
            match start_bytes {
                0 => hand_over(&buffer[from..end]),
                1..=LINE_BYTES => {
                    start.extend_from_slice(&buffer[from..end]);
                    hand_over(&start);
                }
                _ => lines.passed_over += 1,
            }
            start.clear();
            (start_bytes, from, lines.count) = (0, end + 1, lines.count + 1);
        }
        start_bytes += buffer.len() - from;
        if start_bytes <= LINE_BYTES {
            start.extend_from_slice(&buffer[from..]);
        } else if start_bytes > limits::FILE_BYTES {
            let cause = format!("a line is over the limit of {} MB", limits::FILE_BYTES >> 20);
            return Lines { error: Some(io::Error::new(ErrorKind::FileTooLarge, cause)), ..lines };
        }
        let length = buffer.len();
        reader.consume(length);
    }
    if (1..=LINE_BYTES).contains(&start_bytes) {
        hand_over(&start);
    }
    lines
}

/// Why a stream could not be read to its end.
pub(super) fn unreadable(error: io::Error) -> Problem {
    let cause = match error.kind() {
        ErrorKind::FileTooLarge => error.to_string(),
        ErrorKind::UnexpectedEof => "it is cut off".to_owned(),
        ErrorKind::InvalidData | ErrorKind::InvalidInput => format!("it is damaged: {error}"),
        _ => format!("cannot be read: {error}"),
    };
    Problem::error(Place::Whole, cause)
}
