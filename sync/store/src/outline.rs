//! The hashes of a file's pieces, which are a level of its BLAKE3 tree and so can be checked against its name.

use std::io::{self, Read};

use blake3::{
    Hash, Hasher,
    hazmat::{ChainingValue, HasherExt, Mode, merge_subtrees_non_root, merge_subtrees_root},
};
use serde::{Deserialize, Serialize};

const PIECE: u64 = Outline::PIECE_BYTES as u64;

/// Empty for a file of one piece, whose name is all that is needed.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Outline(pub(crate) Vec<ChainingValue>);

impl Outline {
    pub const PIECE_BYTES: usize = 1 << 20;
    /// Enough for a file of 128 GiB.
    pub const MAX_BYTES: usize = (4 << 20) + 8;

    pub(crate) fn of(mut file: impl Read, size: u64) -> io::Result<Self> {
        let (mut values, mut piece) = (Vec::new(), Vec::new());
        for offset in (0..if size > PIECE { size } else { 0 }).step_by(Self::PIECE_BYTES) {
            piece.resize(PIECE.min(size - offset) as usize, 0);
            file.read_exact(&mut piece)?;
            values.push(value(offset, &piece));
        }
        Ok(Self(values))
    }

    pub(crate) fn describes(&self, hash: &Hash, size: u64) -> bool {
        if size <= PIECE {
            return self.0.is_empty();
        }
        self.0.len() as u64 == size.div_ceil(PIECE) && {
            let [left, right] = halves(&self.0);
            merge_subtrees_root(&left, &right, Mode::Hash) == *hash
        }
    }

    /// Whether `piece` is what the file that this [describes](Self::describes) has at `offset`.
    pub(crate) fn has(&self, hash: &Hash, offset: u64, piece: &[u8]) -> bool {
        match self.0.get((offset / PIECE) as usize) {
            Some(expected) => {
                !piece.is_empty() && piece.len() <= Self::PIECE_BYTES && value(offset, piece) == *expected
            }
            None => blake3::hash(piece) == *hash,
        }
    }
}

fn value(offset: u64, piece: &[u8]) -> ChainingValue {
    Hasher::new().set_input_offset(offset).update(piece).finalize_non_root()
}

/// Of two or more pieces. BLAKE3's left subtree is the largest power of two that leaves something for the right.
fn halves(values: &[ChainingValue]) -> [ChainingValue; 2] {
    let (left, right) = values.split_at(values.len().next_power_of_two() / 2);
    [left, right].map(|half| match half {
        [only] => *only,
        _ => {
            let [left, right] = halves(half);
            merge_subtrees_non_root(&left, &right, Mode::Hash)
        }
    })
}
