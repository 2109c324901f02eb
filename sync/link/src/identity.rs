//! People, projects and signatures.

use std::{fmt, str::FromStr};

use data_encoding::{HEXLOWER, HEXLOWER_PERMISSIVE};
use iroh::{PublicKey, SecretKey, Signature};
use serde::{Deserialize, Serialize};

/// A person's public key.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct PersonId(pub [u8; 32]);

impl PersonId {
    /// Whether this person made `signature` with [`Identity::sign`], for the same purpose and message.
    pub fn signed(&self, purpose: &str, message: &impl Serialize, signature: &Signature) -> bool {
        PublicKey::from_bytes(&self.0).is_ok_and(|key| key.verify(&digest(purpose, message), signature).is_ok())
    }
}

impl fmt::Display for PersonId {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        HEXLOWER.encode_write(&self.0, formatter)
    }
}

impl FromStr for PersonId {
    type Err = ();

    fn from_str(text: &str) -> Result<Self, ()> {
        HEXLOWER.decode(text.as_bytes()).map_err(drop)?.try_into().map(Self).map_err(drop)
    }
}

/// Names a project. It is a hash of the founder's key, so it also says whom to trust first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct ProjectId([u8; 16]);

impl ProjectId {
    pub(crate) fn founded_by(founder: PersonId, nonce: [u8; 16]) -> Self {
        Self(short_digest("weft project id v1", &(founder, nonce)))
    }
}

impl fmt::Display for ProjectId {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        HEXLOWER.encode_write(&self.0, formatter)
    }
}

impl FromStr for ProjectId {
    type Err = ();

    fn from_str(text: &str) -> Result<Self, ()> {
        HEXLOWER_PERMISSIVE.decode(text.as_bytes()).map_err(drop)?.try_into().map(Self).map_err(drop)
    }
}

/// A secret key: a person's, or an invite's.
#[derive(Clone, Debug)]
pub struct Identity(SecretKey);

impl Identity {
    pub fn generate() -> Self {
        Self(SecretKey::generate())
    }

    pub fn from_secret(secret: &[u8; 32]) -> Self {
        Self(SecretKey::from_bytes(secret))
    }

    pub(crate) fn secret(&self) -> [u8; 32] {
        self.0.to_bytes()
    }

    pub fn id(&self) -> PersonId {
        PersonId(*self.0.public().as_bytes())
    }

    /// Signs `message`. The purpose keeps a signature made for one use from passing for another.
    pub fn sign(&self, purpose: &str, message: &impl Serialize) -> Signature {
        self.0.sign(&digest(purpose, message))
    }

    /// The iroh key of one copy of a project. Each copy needs its own, because iroh cannot dial itself; deriving it
    /// means that a project folder holds no secret, and that a copy of the folder gets a key of its own.
    pub fn device_key(&self, copy: &[u8]) -> SecretKey {
        SecretKey::from_bytes(&digest("weft device key v1", &(self.secret(), copy)))
    }
}

pub(crate) fn short_digest(purpose: &str, message: &impl Serialize) -> [u8; 16] {
    let hash = digest(purpose, message);
    std::array::from_fn(|index| hash[index])
}

fn digest(purpose: &str, message: &impl Serialize) -> [u8; 32] {
    let hasher = postcard::to_io(message, blake3::Hasher::new_derive_key(purpose));
    *hasher.expect("signed messages are plain data").finalize().as_bytes()
}
