//! The seven ways to join vertices, as plain lists of points, lines and triangles.

use weft_format::Topology;

use crate::{
    error::{Problem, Result},
    limits::Budget,
};

#[derive(Clone, Copy)]
pub(super) enum Mode {
    List(Topology),
    LineLoop,
    LineStrip,
    TriangleStrip,
    TriangleFan,
}

impl Mode {
    pub(super) fn from_code(code: Option<u32>) -> Result<Self> {
        match code {
            Some(0) => Ok(Self::List(Topology::Points)),
            Some(1) => Ok(Self::List(Topology::Lines)),
            Some(2) => Ok(Self::LineLoop),
            Some(3) => Ok(Self::LineStrip),
            Some(4) | None => Ok(Self::List(Topology::Triangles)),
            Some(5) => Ok(Self::TriangleStrip),
            Some(6) => Ok(Self::TriangleFan),
            Some(code) => Err(Problem::Malformed(format!("a primitive has the unknown mode {code}"))),
        }
    }

    pub(super) fn topology(self) -> Topology {
        match self {
            Self::List(topology) => topology,
            Self::LineLoop | Self::LineStrip => Topology::Lines,
            Self::TriangleStrip | Self::TriangleFan => Topology::Triangles,
        }
    }

    /// Corners that make no whole line or triangle are dropped.
    pub(super) fn list(self, mut corners: Vec<u32>, memory: &Budget) -> Result<Vec<u32>> {
        let (count, triangles) = (corners.len(), corners.len().saturating_sub(2));
        match self {
            Self::List(topology) => {
                corners.truncate(count - count % topology.corners());
                Ok(corners)
            }
            Self::LineLoop if count > 2 => expand(&corners, count, |first| [first, (first + 1) % count], memory),
            Self::LineLoop | Self::LineStrip => {
                expand(&corners, count.saturating_sub(1), |first| [first, first + 1], memory)
            }
            Self::TriangleStrip => {
                expand(&corners, triangles, |first| [first, first + 1 + first % 2, first + 2 - first % 2], memory)
            }
            Self::TriangleFan => expand(&corners, triangles, |first| [first + 1, first + 2, 0], memory),
        }
    }
}

fn expand<const N: usize>(
    corners: &[u32],
    shapes: usize,
    shape: impl Fn(usize) -> [usize; N],
    memory: &Budget,
) -> Result<Vec<u32>> {
    memory.reserve::<[u32; N]>(shapes)?;
    Ok((0..shapes).flat_map(shape).map(|corner| corners[corner]).collect())
}
