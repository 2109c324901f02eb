//! The primitives of Automerge's binary format: LEB128 numbers and run-length columns.

use crate::Malformed;

pub(crate) fn put_unsigned(out: &mut Vec<u8>, value: u64) {
    // Writing to a `Vec` cannot fail.
    let _ = leb128::write::unsigned(out, value);
}

pub(crate) fn put_signed(out: &mut Vec<u8>, value: i64) {
    let _ = leb128::write::signed(out, value);
}

pub(crate) fn put_bytes(out: &mut Vec<u8>, bytes: &[u8]) {
    put_unsigned(out, bytes.len() as u64);
    out.extend_from_slice(bytes);
}

/// Encodes a column the one way Automerge does: repeats as runs, and whatever lies between them as literals.
pub(crate) fn column<T: PartialEq + Copy>(values: impl Iterator<Item = T>, put: impl Fn(&mut Vec<u8>, T)) -> Vec<u8> {
    let values: Vec<T> = values.collect();
    let runs: Vec<&[T]> = values.chunk_by(T::eq).collect();
    let mut out = Vec::new();
    for group in runs.chunk_by(|left, right| left.len() == 1 && right.len() == 1) {
        let count = if group[0].len() == 1 { -(group.len() as i64) } else { group[0].len() as i64 };
        put_signed(&mut out, count);
        for run in group {
            put(&mut out, run[0]);
        }
    }
    out
}

/// A cursor over untrusted bytes.
#[derive(Clone, Copy, Default)]
pub(crate) struct Reader<'a>(pub(crate) &'a [u8]);

impl<'a> Reader<'a> {
    pub(crate) fn unsigned(&mut self) -> Result<u64, Malformed> {
        leb128::read::unsigned(&mut self.0).map_err(|_| Malformed::Truncated)
    }

    pub(crate) fn signed(&mut self) -> Result<i64, Malformed> {
        leb128::read::signed(&mut self.0).map_err(|_| Malformed::Truncated)
    }

    pub(crate) fn take(&mut self, length: u64) -> Result<&'a [u8], Malformed> {
        usize::try_from(length).ok().and_then(|length| self.0.split_off(..length)).ok_or(Malformed::Truncated)
    }

    pub(crate) fn array<const N: usize>(&mut self) -> Result<[u8; N], Malformed> {
        self.take(N as u64)?.try_into().map_err(|_| Malformed::Truncated)
    }

    pub(crate) fn bytes(&mut self) -> Result<&'a [u8], Malformed> {
        let length = self.unsigned()?;
        self.take(length)
    }

    pub(crate) fn text(&mut self) -> Result<&'a str, Malformed> {
        str::from_utf8(self.bytes()?).map_err(|_| Malformed::Text)
    }

    pub(crate) fn list<T>(&mut self, read: impl Fn(&mut Self) -> Result<T, Malformed>) -> Result<Vec<T>, Malformed> {
        (0..self.unsigned()?).map(|_| read(self)).collect()
    }

    /// Expands a column that has no nulls, refusing one with more than `limit` values.
    pub(crate) fn column<T: Copy>(
        mut self,
        limit: usize,
        read: impl Fn(&mut Self) -> Result<T, Malformed>,
    ) -> Result<Vec<T>, Malformed> {
        let mut values = Vec::new();
        while !self.0.is_empty() {
            let count = self.signed()?;
            if count.unsigned_abs() > (limit - values.len()) as u64 {
                return Err(Malformed::TooManyWrites);
            }
            match count {
                0 => return Err(Malformed::NotRegisterWrites),
                1.. => values.extend(std::iter::repeat_n(read(&mut self)?, count as usize)),
                _ => {
                    for _ in count..0 {
                        values.push(read(&mut self)?);
                    }
                }
            }
        }
        Ok(values)
    }
}
