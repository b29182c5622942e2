//! Opens what people give: files, compressed or not, and archives of them.
//!
//! History is read as it streams by, whatever its size. Every other file is held whole for its reader.

mod codecs;
mod rolling;

use std::cell::Cell;
use std::io::{self, BufReader, Cursor, ErrorKind, Read, Seek, SeekFrom};

use rolling::{PartName, RollingLog};

use super::found::Found;
use super::history::{self, History};
use super::member::{Input, Member, base_name};
use super::stream::{Stream, unreadable};
use crate::formats::syntax::text;
use crate::scenario::units::count;
use crate::scenario::{Place, Problem, limits};

/// Layers of archives and compression: a compressed log in a zip file in a compressed tar file has four.
const MOST_LAYERS: usize = 6;
/// Files that are not history, and so are held.
const MOST_HELD: usize = 5_000;
const TAR_HEADER_BYTES: u64 = 1 << 20;

/// A file that can be read at any place, as a zip file must be.
pub trait Seekable: Read + Seek {}

impl<T: Read + Seek> Seekable for T {}

pub enum Opened<'a> {
    File(Box<dyn Seekable + 'a>),
    Pipe(Box<dyn Read + 'a>),
}

/// Gives the file that has this place among the names.
pub type Opener<'a, 'f> = &'a mut dyn FnMut(usize) -> io::Result<Opened<'f>>;

/// Reads files of any format that Headroom knows, one at a time. One that cannot be read is passed over.
pub fn read_files(names: &[String], open: Opener) -> Found {
    read_within(limits::INFLATED_BYTES, names, open)
}

/// As [`read_files`], for files that are in memory.
pub fn read(inputs: &[Input]) -> Found {
    let names: Vec<String> = inputs.iter().map(|input| input.name.clone()).collect();
    read_files(&names, &mut |index| Ok(Opened::File(Box::new(Cursor::new(&inputs[index].bytes)))))
}

/// As [`read_files`], with another limit on what each file may inflate to.
pub fn read_within(inflated_bytes: u64, names: &[String], open: Opener) -> Found {
    let room = Cell::new(0);
    let mut reader = Unpacker {
        members: Vec::new(),
        history: History::default(),
        rolling: None,
        held: 0,
        held_bytes: 0,
        inflated_bytes,
        room: &room,
    };
    for index in in_order(names) {
        let name = &names[index];
        room.set(inflated_bytes);
        let read = open(index).map_err(unreadable).and_then(|opened| reader.open(name, opened));
        reader.report(name, read);
    }
    reader.close_rolling_log();
    let Unpacker { mut members, history, .. } = reader;
    history.finish(&mut members);
    Found::of(members)
}

/// Whether a file or a folder inside another is only the bookkeeping of Hadoop or of a desktop, such as a
/// `.crc` file.
pub fn is_bookkeeping(name: &str) -> bool {
    name.starts_with('.') && ![".", ".."].contains(&name) || ["__MACOSX", "_SUCCESS"].contains(&name)
}

/// The places of the names in the order given, with the parts of rolling logs last, in their own order.
fn in_order(names: &[String]) -> Vec<usize> {
    let mut order = Vec::from_iter(0..names.len());
    order.sort_by_cached_key(|index| PartName::parse(&names[*index]));
    order
}

fn refusal<T>(cause: impl Into<String>) -> Result<T, Problem> {
    Err(Problem::error(Place::Whole, cause))
}

/// What a decoder gives, which counts against the room that the given file has left.
struct Inflated<'a, R> {
    reader: R,
    room: &'a Cell<u64>,
    limit: u64,
}

impl<R: Read> Read for Inflated<'_, R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let read = self.reader.read(buffer);
        let room = self.room.get().checked_sub(read.as_ref().map_or(0, |bytes| *bytes as u64));
        self.room.set(room.unwrap_or(0));
        // A decoder above this one may have put the error in its own words.
        if room.is_none() || read.is_err() && self.room.get() == 0 {
            let limit = crate::scenario::units::memory((self.limit >> 20) as i64);
            let cause = format!("it inflates past the limit of {limit} for one file that is given");
            return Err(io::Error::new(ErrorKind::FileTooLarge, cause));
        }
        read
    }
}

struct Unpacker<'a> {
    members: Vec<Member>,
    history: History,
    /// The parts of one log come together, so only the latest log is open.
    rolling: Option<RollingLog>,
    held: usize,
    /// Only of the files that were packed, as the size of the others can be seen.
    held_bytes: usize,
    inflated_bytes: u64,
    room: &'a Cell<u64>,
}

impl<'a> Unpacker<'a> {
    fn report(&mut self, name: &str, read: Result<(), Problem>) {
        self.members.extend(read.err().map(|problem| Member::Read(name.to_owned(), Err(problem))));
    }

    fn inflated<R>(&self, reader: R) -> Inflated<'a, R> {
        Inflated { reader, room: self.room, limit: self.inflated_bytes }
    }

    fn open(&mut self, name: &str, opened: Opened) -> Result<(), Problem> {
        let mut file = match opened {
            Opened::File(file) => file,
            Opened::Pipe(pipe) => return self.read(name, Stream::new(pipe), 0, None),
        };
        let size = file.seek(SeekFrom::End(0)).and_then(|size| file.rewind().map(|()| size));
        let (size, stream) = (size.map_err(unreadable)?, Stream::new(&mut file));
        if !is_zip(stream.head()) {
            return self.read(name, stream, 0, Some(size));
        }
        drop(stream);
        self.read_zip(name, &mut BufReader::new(file), 0)
    }

    /// `layers` is the number of archives and codecs that it has come out of.
    fn read(&mut self, name: &str, stream: Stream, layers: usize, size: Option<u64>) -> Result<(), Problem> {
        let head = stream.head();
        if layers > MOST_LAYERS {
            return refusal(format!("it is packed in more layers than the limit of {MOST_LAYERS}"));
        } else if let Some(decode) = codecs::decoder(head).or_else(refusal)? {
            return self.read(name, Stream::new(self.inflated(decode(stream.buffered()))), layers + 1, None);
        } else if is_zip(head) {
            return self.read_zip(name, &mut Cursor::new(whole(stream)?), layers);
        } else if head.get(257..262) == Some(b"ustar") {
            return self.read_tar(name, stream, layers);
        } else if head.is_empty() && base_name(name).starts_with("appstatus_") {
            // A rolling log's folder has this empty file, whose name tells whether the app has ended.
            return Ok(());
        } else if head.starts_with(b"\xff\xfe") && history::kind(&utf8_of(head)).is_some() {
            // PowerShell's `>` writes UTF-16.
            let bytes = whole(stream)?;
            return self.read(name, Stream::new(text::decode(&bytes)?.as_bytes()), layers + 1, None);
        }
        match (history::kind(head), PartName::parse(name)) {
            (Some(history::Kind::SparkLog), Some(part)) => self.read_part(name, part, stream),
            (None, Some(part)) if head.is_empty() => self.read_part(name, part, stream),
            (Some(kind), _) => self.history.read(kind, name, stream.buffered(), &mut self.members),
            (None, _) => {
                limits::check_file(size.unwrap_or(0))?;
                let bytes = whole(stream)?;
                if !self.history.read_job_settings(name, &bytes, &mut self.members) {
                    self.hold(Input { name: name.to_owned(), bytes }, layers)?;
                }
            }
        }
        Ok(())
    }

    fn hold(&mut self, input: Input, layers: usize) -> Result<(), Problem> {
        let held_bytes = self.held_bytes + if layers > 0 { input.bytes.len() } else { 0 };
        if self.held == MOST_HELD {
            return refusal(format!(
                "the limit of {} files other than history is reached",
                count(MOST_HELD as u64)
            ));
        } else if held_bytes > limits::FILE_BYTES {
            return refusal("the unpacked files other than history are together over the limit of 256 MB");
        }
        (self.held, self.held_bytes) = (self.held + 1, held_bytes);
        self.members.push(Member::Held(input));
        Ok(())
    }

    fn read_part(&mut self, name: &str, part: PartName, stream: Stream) {
        if self.rolling.as_ref().is_some_and(|open| open.id != part.log) {
            self.close_rolling_log();
        }
        let log = self.rolling.get_or_insert_with(|| RollingLog::new(part.log, name));
        if log.name != name {
            self.members.push(Member::of_format(name, "further part of a Spark event log"));
        }
        log.add(part, stream);
    }

    fn close_rolling_log(&mut self) {
        if let Some(log) = self.rolling.take() {
            self.members.push(Member::Read(log.name.clone(), log.finish().finish().map(Box::new)));
        }
    }

    /// Reads one file of an archive. It fails only if the rest of the archive is not to be read.
    fn read_member(
        &mut self,
        archive: &str,
        path: &str,
        content: &mut dyn Read,
        layers: usize,
    ) -> Result<(), Problem> {
        if !path.split(['/', '\\']).any(is_bookkeeping) {
            let name = format!("{archive}/{}", path.trim_start_matches("./"));
            let read = self.read(&name, Stream::new(content), layers + 1, None);
            self.report(&name, read);
        }
        if self.members.len() > limits::APPS as usize {
            return refusal("the rest of it is past the limit of 1,000,000 files");
        } else if self.room.get() == 0 {
            return refusal(
                "the rest of it is past the limit on what one file may inflate to. Unpack it, and give the folder",
            );
        }
        Ok(())
    }

    fn read_zip(&mut self, name: &str, file: &mut dyn Seekable, layers: usize) -> Result<(), Problem> {
        let mut archive = zip::ZipArchive::new(file)
            .or_else(|error| refusal(format!("it is a zip file that is damaged or cut off: {error}")))?;
        let paths: Vec<String> = archive.file_names().map(str::to_owned).collect();
        if paths.iter().any(|path| ["[Content_Types].xml", "mimetype"].contains(&path.as_str())) {
            return refusal("it is a workbook or a document; save the sheet as CSV");
        } else if paths.iter().any(|path| path == "META-INF/MANIFEST.MF") {
            return refusal("it is a Java archive");
        } else if paths.iter().all(|path| path.ends_with('/')) {
            return refusal("it is a zip file with no file in it");
        }
        for index in in_order(&paths).into_iter().filter(|index| !paths[*index].ends_with('/')) {
            let path = &paths[index];
            match archive.by_index(index) {
                Ok(content) => self.read_member(name, path, &mut self.inflated(content), layers)?,
                Err(error) => {
                    self.report(&format!("{name}/{path}"), refusal(format!("cannot be read: {error}")))
                }
            }
        }
        Ok(())
    }

    fn read_tar(&mut self, name: &str, stream: Stream, layers: usize) -> Result<(), Problem> {
        let inflated_room = self.room;
        let broken = |error: io::Error| match inflated_room.get() {
            0 => unreadable(error),
            _ => Problem::error(Place::Whole, "the rest of this tar file is damaged or cut off"),
        };
        // A long name is held in memory, whatever size it claims, so headers have little room.
        let room = Cell::new(TAR_HEADER_BYTES);
        let mut archive = tar::Archive::new(Inflated { reader: stream.buffered(), room: &room, limit: 0 });
        for entry in archive.entries().map_err(broken)? {
            let mut entry = entry.map_err(broken)?;
            room.set(u64::MAX);
            if entry.header().entry_type().is_file() {
                let path = String::from_utf8_lossy(&entry.path_bytes()).into_owned();
                self.read_member(name, &path, &mut entry, layers)?;
            }
            io::copy(&mut entry, &mut io::sink()).map_err(broken)?;
            room.set(TAR_HEADER_BYTES);
        }
        Ok(())
    }
}

fn is_zip(head: &[u8]) -> bool {
    head.starts_with(b"PK\x03\x04") || head.starts_with(b"PK\x05\x06")
}

/// The ASCII in little-endian UTF-16, which is enough to tell a format by.
fn utf8_of(head: &[u8]) -> Vec<u8> {
    head.iter().skip(2).step_by(2).copied().collect()
}

fn whole(mut stream: Stream) -> Result<Vec<u8>, Problem> {
    let mut bytes = Vec::new();
    stream.by_ref().take(limits::FILE_BYTES as u64).read_to_end(&mut bytes).map_err(unreadable)?;
    // One byte more in the same list would double its memory.
    limits::check_file((bytes.len() + stream.read(&mut [0]).map_err(unreadable)?) as u64)?;
    Ok(bytes)
}
