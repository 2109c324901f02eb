//! Maps keyed by entity, for the lookups that a tick makes thousands of.

use std::{
    collections::{HashMap, HashSet},
    hash::{BuildHasherDefault, Hasher},
};

use weft_format::EntityId;

/// Its order means nothing: sort before acting on it.
pub type IdMap<V> = HashMap<EntityId, V, BuildHasherDefault<IdHasher>>;
/// Its order means nothing: sort before acting on it.
pub type IdSet = HashSet<EntityId, BuildHasherDefault<IdHasher>>;

/// One multiplication for each eight bytes.
#[derive(Clone, Copy, Default)]
pub struct IdHasher(u64);

impl Hasher for IdHasher {
    #[inline]
    fn write(&mut self, bytes: &[u8]) {
        let (words, rest) = bytes.as_chunks();
        words.iter().for_each(|&word| self.write_u64(u64::from_be_bytes(word)));
        rest.iter().for_each(|&byte| self.write_u64(byte.into()));
    }

    #[inline]
    fn write_u64(&mut self, word: u64) {
        let product = u128::from(self.0 ^ word) * 0x9e37_79b9_7f4a_7c15;
        self.0 = product as u64 ^ (product >> 64) as u64;
    }

    #[inline]
    fn finish(&self) -> u64 {
        self.0
    }
}
