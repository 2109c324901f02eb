//! Gives each node and fixture a name of its own.
//!
//! Overrides find a node by its name, so a name should outlast changes to the rest of the model. The first to have a
//! name keeps it, and a later one takes its parent's name in front before it takes a number.

use std::collections::{HashMap, HashSet};

use weft_format::{Model, is_reserved, prim_name};

/// Leaves room within 200 bytes for a number and for escaping.
const STEM_BYTES: usize = 188;

struct Claim {
    /// Empty if the file gives none.
    given: String,
    parent: Option<usize>,
    fallback: &'static str,
    /// The lowest chooses first: what is drawn, then lights and cameras, then the nodes that only hold them.
    rank: u8,
}

pub(super) fn make_unique(model: &mut Model) {
    let nodes = model.nodes.iter().map(|node| {
        let (fallback, rank) = if node.meshes.is_empty() { ("Node", 2) } else { ("Mesh", 0) };
        Claim { given: stem(&node.name), parent: node.parent, fallback, rank }
    });
    let fixtures =
        model.fixtures.iter().map(|it| Claim { given: stem(&it.name), parent: None, fallback: "Fixture", rank: 1 });
    let settled = settle(&nodes.chain(fixtures).collect::<Vec<_>>());
    let names = model.nodes.iter_mut().map(|node| &mut node.name);
    for (name, unique) in names.chain(model.fixtures.iter_mut().map(|fixture| &mut fixture.name)).zip(settled) {
        *name = unique;
    }
}

fn settle(claims: &[Claim]) -> Vec<String> {
    let mut order: Vec<usize> = (0..claims.len()).collect();
    order.sort_by_key(|&index| claims[index].rank);
    let (mut names, mut taken) = (vec![String::new(); claims.len()], Taken::default());
    // Every name in the file is handed out before any is made up.
    for &index in order.iter().filter(|&&index| !claims[index].given.is_empty()) {
        names[index] = taken.exactly(claims[index].given.clone()).unwrap_or_default();
    }
    order.retain(|&index| names[index].is_empty());
    for index in order {
        let Claim { given, parent, fallback, .. } = &claims[index];
        let own = if given.is_empty() { *fallback } else { given.as_str() };
        let parent = parent.map(|parent| claims[parent].given.as_str()).filter(|&parent| parent != own);
        names[index] = taken.numbered(&stem(&format!("{} {own}", parent.unwrap_or_default())));
    }
    names
}

#[derive(Default)]
struct Taken {
    keys: HashSet<String>,
    /// The last number that was tried after each stem.
    numbers: HashMap<String, u32>,
}

impl Taken {
    fn exactly(&mut self, mut name: String) -> Option<String> {
        // An identifier is reserved for how it ends or for how it starts.
        if is_reserved(&key(&name)) {
            name.push('_');
        }
        if is_reserved(&key(&name)) {
            name.insert(0, '_');
        }
        self.keys.insert(key(&name)).then_some(name)
    }

    fn numbered(&mut self, stem: &str) -> String {
        loop {
            let number = self.numbers.entry(key(stem)).and_modify(|number| *number += 1).or_insert(1);
            let candidate = if *number == 1 { stem.to_owned() } else { format!("{stem} {number}") };
            if let Some(name) = self.exactly(candidate) {
                return name;
            }
        }
    }
}

/// Equal for two names that would meet as prims, or as files on a disk that ignores letter case.
fn key(name: &str) -> String {
    prim_name(name).to_lowercase()
}

fn stem(name: &str) -> String {
    let name = name.trim().replace(|character: char| character == '/' || character.is_control(), "_");
    name[..name.floor_char_boundary(STEM_BYTES)].trim_end().to_owned()
}
