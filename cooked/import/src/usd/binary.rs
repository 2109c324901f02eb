//! Checks the lengths in a binary layer before the library believes them.
//!
//! The library allocates whatever a count declares and follows offsets in circles. Either would end the process, where
//! its other faults only panic.

use std::{fmt::Display, io::Cursor};

use openusd::usdc::{CrateFile, MAGIC};

use crate::{
    error::{Problem, Result},
    limits::{Budget, MAX_DECODED_BYTES, MAX_NESTING},
};

const ARRAY: u64 = 1 << 63;
const INLINED: u64 = 1 << 62;
const COMPRESSED: u64 = 1 << 61;
const OFFSET: u64 = (1 << 48) - 1;
/// LZ4 gains at most 255 to 1, and a byte of its output codes at most four integers.
const ITEMS_IN_COMPRESSED_BYTE: u64 = 1024;
const SHORTEST_COMPRESSED_ARRAY: u64 = 4;

/// The numbers that the format gives to types of value.
mod kind {
    pub(super) const BOOL: u8 = 1;
    pub(super) const INT: u8 = 3;
    pub(super) const UINT64: u8 = 6;
    pub(super) const HALF: u8 = 7;
    pub(super) const FLOAT: u8 = 8;
    pub(super) const DOUBLE: u8 = 9;
    pub(super) const MATRIX2: u8 = 13;
    pub(super) const MATRIX4: u8 = 15;
    pub(super) const DICTIONARY: u8 = 31;
    pub(super) const TOKEN_LIST: u8 = 32;
    pub(super) const REFERENCE_LIST: u8 = 35;
    pub(super) const INT64_LIST: u8 = 37;
    pub(super) const UINT64_LIST: u8 = 39;
    pub(super) const PATHS: u8 = 40;
    pub(super) const TOKENS: u8 = 41;
    pub(super) const VARIANT_SELECTIONS: u8 = 45;
    pub(super) const TIME_SAMPLES: u8 = 46;
    pub(super) const DOUBLES: u8 = 48;
    pub(super) const STRINGS: u8 = 50;
    pub(super) const UNREGISTERED_LIST: u8 = 54;
    pub(super) const PAYLOAD_LIST: u8 = 55;
    pub(super) const TIME_CODE: u8 = 56;
    pub(super) const RELOCATES: u8 = 58;
}

pub(super) fn check(name: &str, bytes: &[u8]) -> Result<()> {
    let Some(&[major, minor, ..]) = bytes.strip_prefix(MAGIC) else {
        return Err(Problem::Malformed(format!("{name} is not a binary USD layer")));
    };
    if major != 0 || !(4..=12).contains(&minor) {
        return Err(Problem::Malformed(format!(
            "{name} is in version {major}.{minor} of USD's binary format, and Weft reads 0.4 to 0.12; save it as .usda"
        )));
    }
    let memory = Budget::new(MAX_DECODED_BYTES, "bytes once decoded");
    let start = Reader { file: bytes, position: 0, minor, memory: &memory };
    let implausible = || Problem::Malformed(format!("{name} is truncated, damaged or too large to decode"));
    start.sections().ok_or_else(implausible)?;
    let file = CrateFile::open(Cursor::new(bytes)).map_err(|error| damaged(name, error))?;
    file.fields.iter().try_for_each(|field| start.value(field.value_rep.0, 0)).ok_or_else(implausible)
}

pub(super) fn damaged(name: &str, error: impl Display) -> Problem {
    Problem::Malformed(format!("{name} is damaged: {error:#}"))
}

/// Every method gives `None` for what is implausible.
#[derive(Clone, Copy)]
struct Reader<'a> {
    file: &'a [u8],
    position: u64,
    /// Of the format's version.
    minor: u8,
    memory: &'a Budget,
}

impl Reader<'_> {
    fn sections(self) -> Option<()> {
        let mut table = self.at(self.at(16).long()?);
        for _ in 0..table.count(32)? {
            let name = table.take::<16>()?;
            let (mut section, _size) = (self.at(table.long()?), table.long()?);
            let (counts, blocks): (usize, usize) = match name.split(|&byte| byte == 0).next()? {
                b"TOKENS" => (2, 1),
                b"STRINGS" => (1, 0),
                b"FIELDS" => (1, 2),
                b"FIELDSETS" => (1, 1),
                b"PATHS" => (2, 3),
                b"SPECS" => (1, 3),
                _ => (0, 0),
            };
            for _ in 0..counts {
                let count = section.long()?;
                self.admit(count, 16, ITEMS_IN_COMPRESSED_BYTE)?;
            }
            (0..blocks).try_for_each(|_| section.block())?;
        }
        Some(())
    }

    fn value(self, value: u64, depth: u64) -> Option<()> {
        self.memory.spend(16).ok().filter(|()| depth < MAX_NESTING)?;
        let mut reader = self.at(value & OFFSET);
        match (value >> 48) as u8 {
            kind::PAYLOAD_LIST => reader.list(kind::PAYLOAD_LIST, depth),
            _ if value & (ARRAY | INLINED) == INLINED => Some(()),
            kind::DICTIONARY => reader.dictionary(depth),
            kind::TIME_SAMPLES => reader.time_samples(depth),
            list @ (kind::TOKEN_LIST..=kind::UINT64_LIST | kind::UNREGISTERED_LIST) => reader.list(list, depth),
            kind::DOUBLES if value & COMPRESSED != 0 => None,
            kind::PATHS | kind::TOKENS | kind::VARIANT_SELECTIONS | kind::RELOCATES | kind::DOUBLES..=kind::STRINGS => {
                reader.count(16).map(drop)
            }
            item if value & ARRAY != 0 && value & OFFSET != 0 => reader.array(item, value & COMPRESSED != 0),
            _ => Some(()),
        }
    }

    fn array(&mut self, item: u8, is_compressed: bool) -> Option<()> {
        self.skip(if self.minor < 5 { 4 } else { 0 })?;
        let count = if self.minor < 7 { self.word()? } else { self.long()? };
        let item_bytes = match item {
            kind::BOOL..=kind::DOUBLE => 8,
            kind::MATRIX2..=kind::MATRIX4 => 128,
            _ => 16,
        };
        let is_compressed = is_compressed && count >= SHORTEST_COMPRESSED_ARRAY;
        self.admit(count, item_bytes, if is_compressed { ITEMS_IN_COMPRESSED_BYTE } else { 1 })?;
        let float_bytes = match item {
            _ if !is_compressed => return Some(()),
            kind::INT..=kind::UINT64 => return self.block(),
            kind::HALF => 2,
            kind::FLOAT => 4,
            kind::DOUBLE | kind::TIME_CODE => 8,
            _ => return None,
        };
        // Floats are compressed as integers, or as indices into a table.
        if self.take::<1>()? == *b"t" {
            let entries = self.word()?;
            self.skip(entries * float_bytes)?;
        }
        self.block()
    }

    fn dictionary(&mut self, depth: u64) -> Option<()> {
        for _ in 0..self.count(64)? {
            let _key = self.word()?;
            self.jump()?;
            self.inner_value(depth)?;
        }
        Some(())
    }

    fn time_samples(&mut self, depth: u64) -> Option<()> {
        self.jump()?;
        self.inner_value(depth)?;
        self.jump()?;
        (0..self.count(8)?).try_for_each(|_| self.inner_value(depth))
    }

    /// Each of six bits announces a list: explicit, added, deleted and so on.
    fn list(&mut self, list: u8, depth: u64) -> Option<()> {
        let [header] = self.take::<1>()?;
        for _ in 0..(header & 0b111_1110).count_ones() {
            for _ in 0..self.count(128)? {
                self.skip(match list {
                    kind::PAYLOAD_LIST if self.minor < 8 => 8,
                    kind::REFERENCE_LIST | kind::PAYLOAD_LIST => 24,
                    kind::INT64_LIST | kind::UINT64_LIST => 8,
                    _ => 4,
                })?;
                if list == kind::REFERENCE_LIST {
                    self.dictionary(depth)?;
                }
            }
        }
        Some(())
    }

    fn inner_value(&mut self, depth: u64) -> Option<()> {
        let value = self.long()?;
        self.value(value, depth + 1)
    }

    fn count(&mut self, item_bytes: u64) -> Option<u64> {
        let count = self.long()?;
        self.admit(count, item_bytes, 1).map(|()| count)
    }

    fn admit(self, count: u64, item_bytes: u64, items_in_byte: u64) -> Option<()> {
        let fits = count / items_in_byte <= self.file.len() as u64;
        self.memory.spend(count.checked_mul(item_bytes).filter(|_| fits)?).ok()
    }

    /// Compressed bytes, after their length.
    fn block(&mut self) -> Option<()> {
        let length = self.long()?;
        self.skip(length)
    }

    /// Follows an offset that counts from its own position.
    fn jump(&mut self) -> Option<()> {
        let from = self.position;
        self.position = from.checked_add_signed(i64::from_le_bytes(self.take()?))?;
        Some(())
    }

    fn at(self, position: u64) -> Self {
        Self { position, ..self }
    }

    fn skip(&mut self, bytes: u64) -> Option<()> {
        self.position = self.position.checked_add(bytes).filter(|&end| end <= self.file.len() as u64)?;
        Some(())
    }

    fn word(&mut self) -> Option<u64> {
        Some(u32::from_le_bytes(self.take()?).into())
    }

    fn long(&mut self) -> Option<u64> {
        Some(u64::from_le_bytes(self.take()?))
    }

    fn take<const N: usize>(&mut self) -> Option<[u8; N]> {
        let bytes = *self.file.get(usize::try_from(self.position).ok()?..)?.first_chunk::<N>()?;
        self.position += N as u64;
        Some(bytes)
    }
}
