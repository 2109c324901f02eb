//! What is wrong in a running world, each thing said once.

use std::{collections::BTreeSet, mem};

const MOST: usize = 1000;

#[derive(Default)]
pub struct Problems {
    told: BTreeSet<String>,
    untold: Vec<String>,
}

impl Problems {
    pub fn note(&mut self, problem: String) {
        if self.told.len() < MOST && self.told.insert(problem.clone()) {
            self.untold.push(problem);
        }
    }

    pub fn take(&mut self) -> Vec<String> {
        mem::take(&mut self.untold)
    }
}
