//! A worker's requests and unfinished jobs. It knows nothing of the browser.

use std::collections::VecDeque;

use super::{Entry, FIRST_JOBS, Lab, Progress, Slice, Work};

/// The parts of the program that come after the first load.
const FURTHER_PARTS: usize = 2;

/// From the page. The number tells its requests apart.
pub enum Request {
    /// A job's name and its JSON.
    Begin(u32, String, String),
    Cancel(u32),
}

/// To the page.
pub struct Reply {
    /// The request's number.
    pub id: u32,
    pub json: Option<String>,
    pub is_last: bool,
}

#[derive(Default)]
pub struct Desk {
    /// The jobs of each further part of the program that has come.
    learnt: Vec<&'static [Entry]>,
    lab: Lab,
    /// The next to get a slice is first.
    jobs: VecDeque<(u32, Work<String>)>,
}

impl Desk {
    /// Takes on [`NEXT_JOBS`](super::NEXT_JOBS), and then [`LATER_JOBS`](super::LATER_JOBS).
    pub fn learn(&mut self, jobs: &'static [Entry]) {
        self.learnt.push(jobs);
    }

    /// Whether a job is unknown, and a part that may have it has not come.
    pub fn is_yet_to_learn(&self, name: &str) -> bool {
        self.entry(name).is_none() && self.learnt.len() < FURTHER_PARTS
    }

    fn entry(&self, name: &str) -> Option<&'static Entry> {
        self.learnt.iter().copied().flatten().chain(FIRST_JOBS).find(|entry| entry.0 == name)
    }

    /// A new job gets its first slice at once.
    pub fn take(&mut self, request: Request, slice: &Slice) -> Option<Reply> {
        match request {
            Request::Begin(id, name, json) => {
                let (_, begin) = self.entry(&name).expect("every job is listed");
                self.jobs.push_front((id, begin(&json, &mut self.lab)));
                drop(json);
                self.work(slice)
            }
            Request::Cancel(id) => {
                self.jobs.retain(|job| job.0 != id);
                None
            }
        }
    }

    pub fn is_busy(&self) -> bool {
        !self.jobs.is_empty()
    }

    /// Gives a slice to the job whose turn it is.
    pub fn work(&mut self, slice: &Slice) -> Option<Reply> {
        let (id, mut work) = self.jobs.pop_front()?;
        match work(&mut self.lab, slice) {
            Progress::Done(json) => Some(Reply { id, json, is_last: true }),
            Progress::Continue(json) => {
                self.jobs.push_back((id, work));
                json.is_some().then_some(Reply { id, json, is_last: false })
            }
        }
    }
}
