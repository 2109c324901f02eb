use std::fs;

use weft_format::{Cooked, Image};

use super::fixture::Fixture;
use crate::Cache;

#[test]
fn an_entry_comes_back_unless_it_is_damaged() {
    let temporary = tempfile::tempdir().unwrap();
    let folder = temporary.path().join("cache");
    let cache = Cache::new(folder.clone());
    let (digest, model) = (blake3::hash(b"sources"), Cooked::from(Fixture::triangle().cooked().model));
    assert!(cache.get(&digest).is_none());
    cache.put(&digest, &model).unwrap();
    assert_eq!(cache.get(&digest).unwrap().model(), model.model());
    assert!(cache.get(&blake3::hash(b"other sources")).is_none());

    let entry = fs::read_dir(folder).unwrap().next().unwrap().unwrap().path();
    let whole = fs::read(&entry).unwrap();
    for position in 0..whole.len() {
        let mut damaged = whole.clone();
        damaged[position] ^= 1;
        fs::write(&entry, damaged).unwrap();
        assert!(cache.get(&digest).is_none());
    }
    cache.put(&digest, &model).unwrap();
    assert_eq!(cache.get(&digest).unwrap().model(), model.model());
}

#[test]
fn retaining_frees_the_other_entries_and_nothing_else() {
    let temporary = tempfile::tempdir().unwrap();
    let folder = temporary.path().join("cache");
    let cache = Cache::new(folder.clone());
    let [kept, dropped] = [b"kept", b"gone"].map(|name| blake3::hash(name));
    assert_eq!(cache.retain(&[kept]).unwrap(), 0);

    let image = Cooked::from(Image::checker().clone());
    cache.put(&kept, &image).unwrap();
    cache.put(&dropped, &image).unwrap();
    fs::write(folder.join(".being-written"), "half").unwrap();
    assert_eq!(cache.retain(&[kept]).unwrap() as usize, blake3::OUT_LEN + image.encode().unwrap().len());
    assert_eq!(cache.get(&kept).unwrap().image(), image.image());
    assert!(cache.get(&dropped).is_none() && folder.join(".being-written").exists());
}
