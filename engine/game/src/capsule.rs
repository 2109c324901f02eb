//! A whole game at one tick, as a file.
//!
//! | Bytes | Hold |
//! | --- | --- |
//! | 8 | `WEFTCAPS` |
//! | 4 | the format's version, little-endian |
//! | 8 | the length of the contents |
//! | 32 | their BLAKE3 hash |
//! | the rest | the contents: a [`Capsule`] in MessagePack, whose simulation is deflated |

use std::io::{Read, Write};

use flate2::{Compression, read::DeflateDecoder, write::DeflateEncoder};
use serde::{Deserialize, Serialize};
use serde_bytes::ByteBuf;
use weft_format::{Asset, AssetId, EntityId, LayerId, Loaded, Revision};
use weft_simulation::Simulation;

use crate::{Game, Supply, happening::Run};

const MAGIC: &[u8; 8] = b"WEFTCAPS";
const FORMAT: u32 = 1;
const MAX_SIMULATION_BYTES: u64 = 1 << 30;

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Capsule {
    /// The ids of these two. A game knows neither, so its editor fills them in.
    pub project: String,
    pub workspace: String,
    pub scene: LayerId,
    pub revision: Revision,
    pub tick: u64,
    pub state_hash: String,
    pub outlook: Outlook,
    /// Those that the game had loaded. Each names its files by hash.
    pub assets: Vec<(AssetId, Asset)>,
    simulation: ByteBuf,
}

/// How an editor was looking at the game.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Outlook {
    /// The editor's own, as JSON. `None` is the game's.
    pub camera: Option<String>,
    pub selection: Vec<EntityId>,
}

#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum CapsuleError {
    #[error("this is not a capsule")]
    Foreign,
    #[error("the capsule is from a newer version of Weft (format {0}); update Weft to open it")]
    Newer(u32),
    #[error("the capsule is truncated; copy the whole of it again")]
    Truncated,
    #[error("the capsule has been altered or damaged: {0}")]
    Altered(String),
    #[error("the capsule is over {} MiB", Capsule::MAX_BYTES >> 20)]
    Oversized,
    #[error("the capsule needs {0} as it was then, which is not here")]
    Lacking(String),
}

impl Capsule {
    pub const MAX_BYTES: usize = 256 << 20;

    pub fn encode(&self) -> Vec<u8> {
        let contents = rmp_serde::to_vec_named(self).expect("a capsule is plain data");
        let (length, hash) = ((contents.len() as u64).to_le_bytes(), blake3::hash(&contents));
        [&MAGIC[..], &FORMAT.to_le_bytes(), &length, hash.as_bytes(), &contents].concat()
    }

    pub fn decode(mut bytes: &[u8]) -> Result<Self, CapsuleError> {
        if bytes.len() > Self::MAX_BYTES {
            return Err(CapsuleError::Oversized);
        } else if bytes.is_empty() || !MAGIC.starts_with(&bytes[..bytes.len().min(MAGIC.len())]) {
            return Err(CapsuleError::Foreign);
        }
        take::<8>(&mut bytes)?;
        let format = u32::from_le_bytes(take(&mut bytes)?);
        if format > FORMAT {
            return Err(CapsuleError::Newer(format));
        }
        let (length, hash) = (u64::from_le_bytes(take(&mut bytes)?), take(&mut bytes)?);
        let is_intact = blake3::hash(bytes) == hash;
        if !is_intact && (bytes.len() as u64) < length {
            return Err(CapsuleError::Truncated);
        } else if !is_intact || bytes.len() as u64 != length || format != FORMAT {
            return Err(altered("it does not match its checksum"));
        }
        rmp_serde::from_slice(bytes).map_err(altered)
    }

    pub(crate) fn run(&self, supply: &impl Supply) -> Result<Run, CapsuleError> {
        let cooked = |(id, asset): &(AssetId, Asset)| {
            Ok((*id, supply.cooked(*id, asset, None).ok_or_else(|| CapsuleError::Lacking(asset.path.clone()))?))
        };
        let loaded: Loaded = self.assets.iter().map(cooked).collect::<Result<_, _>>()?;
        let mut saved = Vec::new();
        DeflateDecoder::new(&self.simulation[..])
            .take(MAX_SIMULATION_BYTES)
            .read_to_end(&mut saved)
            .map_err(altered)?;
        let simulation = Simulation::restore_foreign(&saved, loaded).map_err(altered)?;
        if simulation.state_hash().to_string() != self.state_hash {
            return Err(altered("it does not give the state that it says it has"));
        }
        Ok(Run { simulation, scene: self.scene })
    }
}

impl Game {
    /// Paused at a capsule's tick.
    pub fn of_capsule(capsule: &Capsule, supply: &impl Supply) -> Result<Self, CapsuleError> {
        let mut game = Self::default();
        game.restore(capsule, supply).map(|()| game)
    }

    /// During a stop it holds no scripts, and is good only for a picture.
    pub fn capture(&self) -> Capsule {
        let simulation = self.simulation();
        let mut deflater = DeflateEncoder::new(Vec::new(), Compression::fast());
        let deflated = deflater.write_all(&simulation.save()).and_then(|()| deflater.finish());
        let asset = |id| Some((id, self.world().assets().get(&id)?.clone()));
        Capsule {
            project: String::new(),
            workspace: String::new(),
            scene: self.scene(),
            revision: simulation.revision(),
            tick: simulation.ticks(),
            state_hash: simulation.state_hash().to_string(),
            outlook: Outlook::default(),
            assets: simulation.loaded().ids().filter_map(asset).collect(),
            simulation: deflated.expect("writing to memory does not fail").into(),
        }
    }
}

fn take<const N: usize>(bytes: &mut &[u8]) -> Result<[u8; N], CapsuleError> {
    bytes.split_off(..N).and_then(|taken| taken.try_into().ok()).ok_or(CapsuleError::Truncated)
}

fn altered(cause: impl ToString) -> CapsuleError {
    CapsuleError::Altered(cause.to_string())
}
