//! The work that a host's operator lets scripts ask for.

use std::{
    collections::BTreeMap,
    panic::{self, AssertUnwindSafe},
    sync::{Arc, mpsc},
    thread,
};

use weft_simulation::Job;

const MOST_RUNNING: usize = 16;
const MAX_RESULT_BYTES: usize = 1 << 20;

type Outcome = Result<String, String>;
type Work = dyn Fn(&str) -> Outcome + Send + Sync;

pub struct Jobs {
    allowed: BTreeMap<String, Arc<Work>>,
    running: usize,
    ends: mpsc::Sender<(u64, Outcome)>,
    ended: mpsc::Receiver<(u64, Outcome)>,
}

/// None is allowed.
impl Default for Jobs {
    fn default() -> Self {
        let (ends, ended) = mpsc::channel();
        Self { allowed: BTreeMap::new(), running: 0, ends, ended }
    }
}

impl Jobs {
    /// `work` is given the script's argument, on a thread of its own. It runs at most once for each time that it is asked.
    pub fn allow(mut self, name: &str, work: impl Fn(&str) -> Outcome + Send + Sync + 'static) -> Self {
        self.allowed.insert(name.to_owned(), Arc::new(work));
        self
    }

    pub(crate) fn start(&mut self, Job { number, name, argument }: Job) {
        self.running += 1;
        let started = match self.allowed.get(&*name).cloned() {
            None => Err(format!("the host has not allowed the job {name}")),
            Some(_) if self.running > MOST_RUNNING => {
                Err(format!("the host runs {MOST_RUNNING} jobs at once; ask again later"))
            }
            Some(work) => {
                let ends = self.ends.clone();
                let run = move || drop(ends.send((number, guarded(&*work, &argument))));
                thread::Builder::new().spawn(run).map_err(|error| error.to_string())
            }
        };
        started.err().into_iter().for_each(|why| _ = self.ends.send((number, Err(why))));
    }

    pub(crate) fn take_ended(&mut self) -> Option<(u64, Outcome)> {
        self.ended.try_recv().ok().inspect(|_| self.running -= 1)
    }
}

fn guarded(work: &Work, argument: &str) -> Outcome {
    let outcome =
        panic::catch_unwind(AssertUnwindSafe(|| work(argument))).unwrap_or_else(|_| Err("the job crashed".to_owned()));
    let (Ok(text) | Err(text)) = &outcome;
    if text.len() > MAX_RESULT_BYTES {
        Err(format!("its result is over {} MiB", MAX_RESULT_BYTES >> 20))
    } else {
        outcome
    }
}
