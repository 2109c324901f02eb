use yrs::{ClientID, Doc, GetString, OffsetKind, Options, Text, TextRef, Transact, updates::decoder::Decode};

use super::{
    spans::{Id, Span, Spans},
    update::{ROOT, Run, Update},
    *,
};
use crate::Value;

const SCRIPT: &str = "function walk()\n  return 1\nend\n\nfunction run()\n  return 2\nend\n";

/// An open script: the page's own Yjs document, the text behind it, and what its peer has stored.
struct Typist {
    page: Doc,
    source: TextRef,
    live: LiveText,
    stored: Bursts,
}

impl Typist {
    fn new(client: u64, stored: &Bursts) -> Self {
        let options = Options::with_client_id(ClientID::new(client));
        let page = Doc::with_options(Options { offset_kind: OffsetKind::Utf16, skip_gc: true, ..options });
        let typist =
            Self { source: page.get_or_insert_text(ROOT), page, live: LiveText::new(stored), stored: stored.clone() };
        typist.show(Some(typist.live.state()));
        typist
    }

    fn text(&self) -> String {
        let shown = self.source.get_string(&self.page.transact());
        assert_eq!((&shown, shown.encode_utf16().count()), (&self.live.text(), self.live.length()));
        shown
    }

    /// Counts in characters. Returns the keystroke that peers get.
    fn splice(&mut self, at: usize, removed: usize, inserted: &str) -> Vec<u8> {
        let text = self.text();
        let units = |count| text.chars().take(count).map(char::len_utf16).sum::<usize>() as u32;
        let mut transaction = self.page.transact_mut();
        self.source.remove_range(&mut transaction, units(at), units(at + removed) - units(at));
        self.source.insert(&mut transaction, units(at), inserted);
        self.live.type_in(&transaction.encode_update_v1()).unwrap().unwrap()
    }

    fn append(&mut self, inserted: &str) -> Vec<u8> {
        self.splice(self.text().chars().count(), 0, inserted)
    }

    fn overhear(&mut self, keystroke: &[u8]) {
        let news = self.live.overhear(keystroke).unwrap();
        self.show(news);
    }

    fn store(&mut self) {
        self.take(&self.live.burst().into_iter().collect());
    }

    fn take(&mut self, bursts: &Bursts) {
        bursts.iter().for_each(|burst| self.stored.insert(Burst::decode(&burst.encode()).unwrap()));
        let news = self.live.catch_up(&self.stored).unwrap();
        self.show(news);
    }

    fn show(&self, news: Option<Vec<u8>>) {
        if let Some(news) = news {
            self.page.transact_mut().apply_update(yrs::Update::decode_v1(&news).unwrap()).unwrap();
        }
    }
}

fn written(text: &str) -> Bursts {
    Bursts::default().write(None, text, Writer::Derived).into_iter().collect()
}

fn write(bursts: &mut Bursts, contents: &str) -> BurstId {
    let burst = bursts.write(None, contents, Writer::Fresh(bursts.iter().len() as u64)).unwrap();
    bursts.insert(burst.clone());
    burst.id()
}

fn revert(bursts: &mut Bursts, reverted: BurstId) -> BurstId {
    let burst = bursts.revert(&[reverted], Writer::Fresh(bursts.iter().len() as u64)).unwrap();
    bursts.insert(Burst::decode(&burst.encode()).unwrap());
    burst.id()
}

fn random_words(random: &mut fastrand::Rng) -> String {
    (0..random.usize(1..5)).map(|_| ["a", "end", " ", "\n", "木", "🎲", "é"][random.usize(..7)]).collect()
}

#[test]
fn case_18_typing_at_the_end_of_emoji_and_cjk_lands_where_it_was_typed() {
    const START: &str = "-- 👩‍👩‍👧 木箱 🎲\n-- 𠮷";
    for is_linked in [true, false] {
        let [mut ada, mut bo] = [1, 2].map(|client| Typist::new(client, &written(START)));
        let [hers, his] = [(&mut ada, "😀漢a"), (&mut bo, "字🎉b")]
            .map(|(typist, keys)| Vec::from_iter(keys.chars().map(|key| typist.append(&key.to_string()))));
        if is_linked {
            hers.iter().for_each(|key| bo.overhear(key));
            his.iter().rev().for_each(|key| ada.overhear(key));
            assert_eq!([ada.text(), bo.text()], [(); 2].map(|()| format!("{START}😀漢a字🎉b")));
        }
        ada.store();
        bo.store();
        ada.take(&bo.stored);
        bo.take(&ada.stored);

        // Between the two runs, and then over the last letter of the start.
        ada.overhear(&bo.splice(START.chars().count() + 3, 0, "|"));
        bo.overhear(&ada.splice(START.chars().count() - 1, 1, "吉"));
        let expected = "-- 👩‍👩‍👧 木箱 🎲\n-- 吉😀漢a|字🎉b";
        assert_eq!([ada.text(), bo.text()], [expected; 2]);
        ada.store();
        bo.store();
        ada.take(&bo.stored);
        assert_eq!(&*ada.stored.text(), expected);
    }
}

#[test]
fn case_19_two_rewrites_of_the_whole_text_give_one_copy_with_both_changes() {
    let (walks, runs) =
        (SCRIPT.replace("return 1", "return 10"), SCRIPT.replace("return 2", "print('🎲')\n  return 2"));
    let both = runs.replace("return 1", "return 10");

    let start = written(SCRIPT);
    let apart = [&walks, &runs].map(|contents| start.write(None, contents, Writer::Derived).unwrap());
    assert_eq!(*Bursts::from_iter(start.iter().cloned().chain(apart)).text(), *both);

    // The second tool read the file before the first saved it.
    let mut bursts = start.clone();
    write(&mut bursts, &walks);
    bursts.insert(bursts.write(Some(SCRIPT), &runs, Writer::Derived).unwrap());
    assert_eq!(*bursts.text(), *both);
    assert!(bursts.write(Some(SCRIPT), &runs, Writer::Derived).is_none(), "saving it again adds it again");
}

#[test]
fn the_same_outside_edit_on_two_peers_is_one_burst() {
    let edit = |writer| written(SCRIPT).write(Some(SCRIPT), &format!("{SCRIPT}walk()\n"), writer).unwrap().id();
    assert_eq!(edit(Writer::Derived), edit(Writer::Derived));
    assert_ne!(edit(Writer::Fresh(1)), edit(Writer::Fresh(2)));
}

#[test]
fn line_ends_and_a_byte_order_mark_are_no_change() {
    let windows = format!("\u{feff}{}", SCRIPT.replace('\n', "\r\n"));
    assert_eq!(&*written(&windows).text(), SCRIPT);
    assert!(written(SCRIPT).write(None, &windows, Writer::Derived).is_none());
}

#[test]
fn undo_leaves_the_text_of_others_alone() {
    let mut bursts = written("one two three");
    let mine = write(&mut bursts, "one 2 three 🎲");
    write(&mut bursts, "zero one 2 three 🎲!");
    let undo = revert(&mut bursts, mine);
    assert_eq!(&*bursts.text(), "zero one two three!");
    assert!(bursts.revert(&[mine], Writer::Derived).is_none());
    revert(&mut bursts, undo);
    assert_eq!(&*bursts.text(), "zero one 2 three 🎲!");
}

#[test]
fn any_number_of_rewrites_undo_and_redo_through_each_of_their_texts() {
    for seed in 0..100 {
        let mut random = fastrand::Rng::with_seed(seed);
        let (mut bursts, mut texts, mut steps) = (Bursts::default(), vec![String::new()], Vec::new());
        for _ in 0..8 {
            let mut letters: Vec<char> = bursts.text().chars().collect();
            let at = random.usize(..=letters.len());
            letters.splice(at..letters.len().min(at + random.usize(..4)), random_words(&mut random).chars());
            let text = String::from_iter(letters);
            if *text != *bursts.text() {
                steps.push(write(&mut bursts, &text));
                texts.push(text);
            }
        }
        for _ in 0..2 {
            for (step, before) in steps.iter_mut().zip(&texts).rev() {
                *step = revert(&mut bursts, *step);
                assert_eq!(*bursts.text(), **before, "seed {seed}");
            }
            for (step, after) in steps.iter_mut().zip(&texts[1..]) {
                *step = revert(&mut bursts, *step);
                assert_eq!(*bursts.text(), **after, "seed {seed}");
            }
        }
    }
}

#[test]
fn typists_converge_whichever_keystrokes_are_lost_late_or_repeated() {
    for seed in 0..200 {
        let mut random = fastrand::Rng::with_seed(seed);
        let (mut typists, mut keystrokes) = ([1, 2, 3].map(|it| Typist::new(it, &written("a 🎲\n"))), Vec::new());
        for _ in 0..60 {
            let others = typists[random.usize(..3)].stored.clone();
            let typist = &mut typists[random.usize(..3)];
            match random.u8(..12) {
                0..5 => {
                    let length = typist.text().chars().count();
                    let at = random.usize(..=length);
                    let removed = random.usize(..=(length - at).min(3));
                    keystrokes.push(typist.splice(at, removed, &random_words(&mut random)));
                }
                5..9 if !keystrokes.is_empty() => typist.overhear(&keystrokes[random.usize(..keystrokes.len())]),
                9 => typist.store(),
                10 => {
                    let contents = random_words(&mut random) + &typist.stored.text();
                    let rewrite = typist.stored.write(None, &contents, Writer::Fresh(random.u64(..)));
                    typist.take(&rewrite.into_iter().collect());
                }
                _ => typist.take(&others),
            }
        }
        typists.iter_mut().for_each(Typist::store);
        let all: Bursts = typists.iter().flat_map(|typist| typist.stored.iter().cloned()).collect();
        for typist in &mut typists {
            typist.take(&all);
            assert_eq!([&*typist.text(), &*typist.stored.text()], [&*all.text(); 2], "seed {seed}");
            assert!(typist.live.is_stored() && !typist.live.has_typing(), "seed {seed}");
        }
    }
}

#[test]
fn a_burst_brings_the_unstored_letters_that_it_builds_on() {
    let [mut ada, mut bo] = [1, 2].map(|client| Typist::new(client, &Bursts::default()));
    bo.overhear(&ada.append("f(🎲"));
    bo.append(")");
    bo.store();
    assert_eq!(&*bo.stored.text(), "f(🎲)");
    // They are still hers, so his undo leaves them.
    let his = bo.stored.iter().next().unwrap().id();
    revert(&mut bo.stored, his);
    assert_eq!(&*bo.stored.text(), "f(🎲");
}

#[test]
fn taking_bursts_out_gives_the_text_without_them() {
    let mut bursts = written("a");
    let [second, third] = ["a b", "c a b"].map(|text| write(&mut bursts, text));
    assert_eq!(&*bursts.text(), "c a b");
    let latest = bursts.get(third).unwrap().clone();
    bursts.remove(third);
    assert_eq!(&*bursts.text(), "a b");
    bursts.insert(latest);
    bursts.remove(second);
    assert_eq!(&*bursts.text(), "c a");
}

#[test]
fn an_update_that_would_damage_the_text_is_refused_with_its_reason() {
    let id = |client, clock| Id { client, clock };
    let insert = |id, [left, right]: [Option<Id>; 2], text: &str| {
        let run = Run { id, left, right, units: text.encode_utf16().collect() };
        Update { runs: vec![run], deleted: Spans::default() }.encode()
    };
    let delete = |first| Update { runs: Vec::new(), deleted: Spans::from_iter([Span::new(first, 1)]) }.encode();
    let between = |left, right| [left, right].map(|clock| Some(id(1, clock)));
    for (update, refusal) in [
        (b"print()".to_vec(), BadUpdate::NotPlainText),
        (vec![1, 1], BadUpdate::Malformed),
        (insert(id(2, 0), between(0, 1), "\r\n"), BadUpdate::NotPlainText),
        (insert(id(2, 0), between(1, 2), "x"), BadUpdate::SplitsCharacter),
        (delete(id(1, 1)), BadUpdate::SplitsCharacter),
        (insert(id(2, 0), between(4, 0), "x"), BadUpdate::Misplaced),
        (insert(id(2, 0), between(0, 4), "x"), BadUpdate::Misplaced),
        (insert(id(1, 0), [None; 2], "x"), BadUpdate::ReusesIds),
        (insert(id(2, 0), between(4, 9), "x"), BadUpdate::Early),
    ] {
        let mut live = LiveText::default();
        live.type_in(&insert(id(1, 0), [None; 2], "a🎲bc")).unwrap();
        assert_eq!((live.type_in(&update), &*live.text()), (Err(refusal), "a🎲bc"));
    }
}

#[test]
fn damaged_bursts_give_the_same_text_in_any_order() {
    let mut whole = written("a 🎲 b");
    let edit = write(&mut whole, "c 🎲 木 b");
    revert(&mut whole, edit);
    let mut random = fastrand::Rng::with_seed(1);
    for _ in 0..3000 {
        let mut bursts: Vec<Burst> = whole.iter().cloned().collect();
        let mut bytes = bursts[random.usize(..3)].encode().as_bytes().unwrap().to_vec();
        let place = random.usize(..bytes.len());
        bytes[place] = if random.bool() { random.u8(..8) } else { random.u8(..) };
        let Ok(damaged) = Burst::decode(&Value::Bytes(bytes)) else { continue };
        bursts.push(damaged.clone());
        random.shuffle(&mut bursts);

        let mut one_by_one = Bursts::default();
        for burst in &bursts {
            one_by_one.insert(burst.clone());
            one_by_one.text();
        }
        assert_eq!(one_by_one.text(), Bursts::from_iter(bursts).text());
        one_by_one.revert(&[damaged.id()], Writer::Derived);
        write(&mut one_by_one, "mended");
        assert_eq!(&*one_by_one.text(), "mended");
    }
}
