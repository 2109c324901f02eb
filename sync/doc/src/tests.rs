use automerge::{Automerge, ObjType, ScalarValue, transaction::Transactable};

use crate::*;

const MAIN: Branch = Branch::content(WorkspaceId::MAIN);

/// Someone with a document of their own. Tests share one history between them, as if every change had arrived.
struct Writer {
    origin: Origin,
    actor: ActorId,
    document: Document,
}

#[derive(Default)]
struct Log {
    history: History,
    changes: Vec<Change>,
}

impl Writer {
    fn new(number: u8) -> Self {
        let origin = Origin { author: Author([number; 32]), branch: MAIN };
        Self { origin, actor: ActorId::new(&origin, 1000 + u64::from(number), 7), document: Document::default() }
    }

    fn draft(&self, log: &Log, writes: &[(&str, Value)]) -> Draft {
        let mut draft = log.history.draft(self.actor, &self.document.heads());
        draft.writes =
            writes.iter().map(|(key, value)| self.document.overwrite((*key).into(), value.clone())).collect();
        draft
    }

    fn write(&mut self, log: &mut Log, writes: &[(&str, Value)]) -> Change {
        let change = self.draft(log, writes).seal().unwrap();
        log.history.insert(self.origin, &change).unwrap();
        log.changes.push(change.clone());
        self.document.apply(std::slice::from_ref(&change));
        change
    }

    fn pull(&mut self, log: &Log, heads: &[ChangeHash]) {
        let missing = log.history.between(&self.document.heads(), heads);
        self.document.apply(&missing.into_iter().map(|position| log.changes[position].clone()).collect::<Vec<_>>());
    }
}

fn random_value(random: &mut fastrand::Rng) -> Value {
    match random.u8(..5) {
        0 => Value::Null,
        1 => Value::Bool(random.bool()),
        2 => Value::Number(random.f64()),
        3 => "é".repeat(random.usize(..3)).as_str().into(),
        _ => Value::Bytes(vec![random.u8(..); random.usize(..40)]),
    }
}

fn random_history(seed: u64) -> (Log, Vec<Writer>) {
    let mut random = fastrand::Rng::with_seed(seed);
    let mut log = Log::default();
    let mut writers: Vec<Writer> = (1..=3).map(Writer::new).collect();
    let mut keys = ["a/0/x", "a/0/y", "b/0/x", "c/0/x", "c/1/x", "d//files"];
    for _ in 0..40 {
        let (writer, other) = (random.usize(..3), random.usize(..3));
        if random.u8(..3) == 0 {
            let heads = writers[other].document.heads();
            writers[writer].pull(&log, &heads);
        }
        random.shuffle(&mut keys);
        let writes: Vec<_> = keys[..random.usize(1..=6)].iter().map(|&key| (key, random_value(&mut random))).collect();
        writers[writer].write(&mut log, &writes);
    }
    (log, writers)
}

#[test]
fn the_genesis_change_never_changes() {
    let mut made = Automerge::new().with_actor(genesis::actor());
    let mut transaction = made.transaction();
    for map in 0..register::MAP_COUNT {
        transaction.put_object(automerge::ROOT, format!("{map:03x}"), ObjType::Map).unwrap();
    }
    transaction.commit_with(automerge::transaction::CommitOptions::default().with_time(0));
    assert_eq!([made.get_heads()[0].0, genesis::document().get_heads()[0].0], [genesis::HASH.0; 2]);
}

#[test]
fn writers_converge_and_automerge_loads_its_own_save() {
    for seed in 0..20 {
        let (log, mut writers) = random_history(seed);
        let heads = log.history.heads(MAIN);
        for writer in &mut writers {
            writer.pull(&log, &heads);
            assert_eq!(writer.document.heads(), heads);
        }
        assert!(writers[0].document.registers().eq(writers[2].document.registers()));
        // Loading rebuilds each change from the ops and checks the heads, so this proves the encoding canonical.
        let saved = writers[0].document.save();
        let loaded = Document::load(&saved);
        assert!(loaded.registers().eq(writers[0].document.registers()) && loaded.save() == saved);
        for change in &log.changes {
            assert_eq!(*Change::decode(change.bytes()).unwrap(), **change);
        }
    }
}

#[test]
fn ancestry_agrees_with_walking_the_graph() {
    let (log, _) = random_history(99);
    for (position, change) in log.changes.iter().enumerate() {
        let mut ancestors = std::collections::BTreeSet::from([position]);
        for earlier in (0..=position).rev() {
            if ancestors.contains(&earlier) {
                ancestors.extend(log.changes[earlier].deps().iter().filter_map(|hash| log.history.position(hash)));
            }
        }
        assert_eq!(log.history.between(&[], &[change.hash()]), Vec::from_iter(ancestors));
    }
}

#[test]
fn concurrent_values_stay_until_someone_writes_over_them() {
    let (mut log, mut ada, mut bo) = (Log::default(), Writer::new(1), Writer::new(2));
    let key = Key::from("a/0/x");
    let base = ada.write(&mut log, &[("a/0/x", "base".into())]);
    bo.pull(&log, &[base.hash()]);
    let left = ada.write(&mut log, &[("a/0/x", "left".into())]);
    let right = bo.write(&mut log, &[("a/0/x", "right".into())]);
    assert_eq!(log.history.common_heads(&[left.hash()], &[right.hash()]), [base.hash()]);

    ada.pull(&log, &[right.hash()]);
    let values: Vec<Value> = ada.document.versions(&key).into_iter().map(|version| version.value).collect();
    assert_eq!(values, ["left".into(), "right".into()]);
    assert_eq!(ada.document.get_at(&key, &[base.hash()]), "base".into());
    assert_eq!(ada.document.get_at(&key, &[]), Value::Null);

    ada.write(&mut log, &[("a/0/x", "right".into())]);
    assert_eq!(ada.document.versions(&key).len(), 1);
}

#[test]
fn a_subject_lists_only_its_own_registers() {
    let (mut log, mut ada) = (Log::default(), Writer::new(1));
    let neighbour =
        (0..).map(|n| format!("a{n}")).find(|name| register::map_of(name) == register::map_of("a")).unwrap();
    ada.write(
        &mut log,
        &[("a/0/x", Value::Bool(true)), ("a/1/y", Value::Bool(true)), (&format!("{neighbour}/0/x"), Value::Bool(true))],
    );
    let keys: Vec<Key> = ada.document.subject("a").map(|(key, _)| key).collect();
    assert_eq!(keys, ["a/0/x".into(), "a/1/y".into()]);
}

#[test]
fn changes_that_do_not_fit_their_ancestors_are_refused() {
    let (mut log, mut ada, mut bo) = (Log::default(), Writer::new(1), Writer::new(2));
    ada.write(&mut log, &[("a/0/x", Value::Bool(true)), ("a/0/y", Value::Bool(true))]);
    bo.write(&mut log, &[("a/0/x", Value::Bool(true))]);
    let concurrent = bo.document.versions(&"a/0/x".into())[0].op;
    let other_key = ada.document.versions(&"a/0/y".into())[0].op;
    let unknown = ChangeHash([9; 32]);

    type Damage<'a> = &'a dyn Fn(&mut Draft);
    let cases: [(Damage<'_>, Refusal); 9] = [
        (&|draft| draft.deps.push(unknown), Refusal::MissingDependency(unknown)),
        (&|draft| draft.deps.clear(), Refusal::ForeignDependency),
        (&|draft| draft.actor = bo.actor, Refusal::ForeignActor),
        (&|draft| draft.seq += 1, Refusal::Sequence),
        (&|draft| draft.deps = vec![genesis::HASH], Refusal::Sequence),
        (&|draft| draft.start_op -= 1, Refusal::Counter),
        (&|draft| draft.writes[0].replaces.push(concurrent), Refusal::Predecessor),
        (&|draft| draft.writes[0].replaces.push(other_key), Refusal::Predecessor),
        (&|draft| draft.writes[0].replaces[0].counter = u64::MAX, Refusal::Predecessor),
    ];
    for (damage, refusal) in cases {
        let mut draft = ada.draft(&log, &[("a/0/x", Value::Null)]);
        damage(&mut draft);
        assert_eq!(log.history.insert(ada.origin, &draft.seal().unwrap()), Err(refusal));
    }
    assert_eq!(log.history.entries().len(), 2);
}

#[test]
fn valid_automerge_outside_the_subset_is_refused() {
    let map = genesis::map_id(register::map_of("a"));
    let edits: [&dyn Fn(&mut automerge::transaction::Transaction<'_>); 4] = [
        &|edit| drop(edit.put_object(&map, "a/0/x", ObjType::Map)),
        &|edit| drop(edit.put(&map, "a/0/x", ScalarValue::counter(1))),
        &|edit| drop(edit.put(&map, "in the wrong map/0/x", true)),
        &|edit| drop(edit.delete(automerge::ROOT, "000")),
    ];
    for edit in edits {
        let mut document = genesis::document().with_actor(Writer::new(1).actor.0.as_slice().into());
        let mut transaction = document.transaction();
        edit(&mut transaction);
        transaction.commit();
        let change = document.get_last_local_change().unwrap();
        assert_eq!(Change::decode(change.raw_bytes()).err(), Some(Malformed::NotRegisterWrites));
    }
}

#[test]
fn damaged_bytes_are_refused() {
    let (log, _) = random_history(5);
    let mut random = fastrand::Rng::with_seed(5);
    for change in &log.changes {
        for _ in 0..200 {
            let mut bytes = change.bytes().to_vec();
            let index = random.usize(..bytes.len());
            match random.u8(..3) {
                0 => bytes[index] ^= random.u8(1..),
                1 => bytes.truncate(index),
                _ => drop(bytes.splice(index..index, [0xff; 8])),
            }
            assert!(Change::decode(&bytes).is_err());
        }
    }
}

#[test]
fn truncating_gives_back_the_earlier_history() {
    let (mut log, writers) = random_history(3);
    let heads = log.history.heads(MAIN);
    let tally = log.history.tally();
    log.history.truncate(7);
    for change in &log.changes[7..] {
        let writer = writers.iter().find(|writer| writer.actor == change.actor).unwrap();
        log.history.insert(writer.origin, change).unwrap();
    }
    assert_eq!((log.history.heads(MAIN), log.history.tally()), (heads, tally));
}
