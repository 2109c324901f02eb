use std::fs;

use super::fixture::Fixture;
use crate::Cache;

#[test]
fn an_entry_comes_back_unless_it_is_damaged() {
    let temporary = tempfile::tempdir().unwrap();
    let folder = temporary.path().join("cache");
    let cache = Cache::new(folder.clone());
    let (digest, model) = (blake3::hash(b"sources"), Fixture::triangle().cooked().model);
    assert_eq!(cache.get(&digest), None);
    cache.put(&digest, &model).unwrap();
    assert_eq!(cache.get(&digest).as_ref(), Some(&model));
    assert_eq!(cache.get(&blake3::hash(b"other sources")), None);

    let entry = fs::read_dir(folder).unwrap().next().unwrap().unwrap().path();
    let whole = fs::read(&entry).unwrap();
    for position in 0..whole.len() {
        let mut damaged = whole.clone();
        damaged[position] ^= 1;
        fs::write(&entry, damaged).unwrap();
        assert_eq!(cache.get(&digest), None);
    }
    cache.put(&digest, &model).unwrap();
    assert_eq!(cache.get(&digest), Some(model));
}
