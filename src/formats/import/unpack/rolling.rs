//! The parts of one of Spark's rolling event logs, `eventlog_v2_ID/events_N_ID`, which must be read in order.

use std::collections::BTreeMap;
use std::io::{self, ErrorKind, Read};

use lz4_flex::frame::FrameEncoder;

use crate::formats::import::history::SparkLog;
use crate::formats::import::stream::Stream;
use crate::scenario::limits;

/// What a part's name says. Parts sort in the order in which they are read.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct PartName<'a> {
    /// The app's id and attempt.
    pub log: &'a str,
    pub number: u64,
    /// Whether it stands for all the parts up to its number, without their finished jobs.
    pub is_compacted: bool,
}

impl<'a> PartName<'a> {
    pub fn parse(path: &'a str) -> Option<Self> {
        let (number, rest) = super::base_name(path).strip_prefix("events_")?.split_once('_')?;
        let mut pieces = rest.split('.');
        let (log, number) = (pieces.next()?, number.parse::<u32>().ok()?.into());
        Some(Self { log, number, is_compacted: pieces.any(|extension| extension == "compact") })
    }
}

pub struct RollingLog {
    pub id: String,
    /// The path of the first part that came, under which the whole log is reported.
    pub name: String,
    log: SparkLog,
    next_number: u64,
    is_compacted: bool,
    /// The parts that came before their turn, as they may in a tar file. They are held compressed.
    early: BTreeMap<u64, Vec<u8>>,
}

impl RollingLog {
    pub fn new(id: &str, name: &str) -> Self {
        let (id, name, early) = (id.to_owned(), name.to_owned(), BTreeMap::new());
        Self { id, name, log: SparkLog::default(), next_number: 1, is_compacted: false, early }
    }

    /// Takes a part that has been decompressed. One that earlier parts have covered is not read.
    pub fn add(&mut self, part: PartName, stream: Stream) {
        if part.is_compacted && part.number >= self.next_number {
            (self.log, self.next_number, self.is_compacted) = (SparkLog::default(), part.number, true);
            self.early.retain(|number, _| *number > part.number);
        }
        if part.number > self.next_number {
            return self.hold(part.number, stream);
        } else if part.number == self.next_number {
            self.read(part.number, stream);
        }
        while let Some(held) = self.early.remove(&self.next_number) {
            self.read_held(self.next_number, &held);
        }
    }

    fn hold(&mut self, number: u64, mut stream: Stream) {
        let room = limits::FILE_BYTES.saturating_sub(self.early.values().map(Vec::len).sum());
        let mut packed = FrameEncoder::new(Vec::new());
        let error = loop {
            match io::copy(&mut stream.by_ref().take(1 << 20), &mut packed) {
                Ok(0) => break None,
                Ok(_) if packed.get_ref().len() <= room => {}
                Ok(_) => {
                    let cause = "the parts that are out of order are over the limit of 256 MB. Give the log \
                        as a folder or a zip file, with all its parts";
                    break Some(io::Error::new(ErrorKind::FileTooLarge, cause));
                }
                Err(error) => break Some(error),
            }
        };
        error.into_iter().for_each(|error| self.log.ended_early(&format!("Part {number}"), error));
        self.early.insert(number, packed.finish().unwrap_or_default());
    }

    fn read(&mut self, number: u64, stream: Stream) {
        self.log.read(&format!("Part {number}"), stream.buffered());
        self.next_number = number + 1;
    }

    fn read_held(&mut self, number: u64, held: &[u8]) {
        self.read(number, Stream::new(lz4_flex::frame::FrameDecoder::new(held)));
    }

    pub fn finish(mut self) -> SparkLog {
        while let Some((number, held)) = self.early.pop_first() {
            let missing = match (self.next_number, number - 1) {
                (first, last) if first == last => Some(format!("Part {first} is")),
                (first, last) => (first < last).then(|| format!("Parts {first} to {last} are")),
            };
            if let Some(missing) = missing {
                self.log.warn(format!(
                    "{missing} missing from this rolling log, and so is the work in that time."
                ));
            }
            self.read_held(number, &held);
        }
        if self.is_compacted {
            self.log.warn("The History Server has compacted this log, which drops the jobs that had finished. Only the rest are replayed.");
        }
        self.log
    }
}
