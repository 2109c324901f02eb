//! Ids: hexadecimal in JSON and in keys, plain bytes when cooked.

use std::{fmt, str::FromStr};

use data_encoding::{HEXLOWER, HEXLOWER_PERMISSIVE};
use serde::{Deserialize, Deserializer, Serialize, Serializer, de::Error};
use ts_rs::TS;

macro_rules! id {
    ($(#[$doc:meta])* $name:ident, $bytes:literal) => {
        $(#[$doc])*
        #[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord, Hash, TS)]
        #[ts(type = "string")]
        pub struct $name(pub [u8; $bytes]);

        impl fmt::Display for $name {
            fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
                HEXLOWER.encode_write(&self.0, formatter)
            }
        }

        impl fmt::Debug for $name {
            fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
                fmt::Display::fmt(self, formatter)
            }
        }

        impl FromStr for $name {
            type Err = ();

            fn from_str(text: &str) -> Result<Self, ()> {
                let mut bytes = [0; $bytes];
                if text.len() != 2 * $bytes {
                    return Err(());
                }
                HEXLOWER_PERMISSIVE.decode_mut(text.as_bytes(), &mut bytes).map_err(drop)?;
                Ok(Self(bytes))
            }
        }

        impl Serialize for $name {
            fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
                if serializer.is_human_readable() { serializer.collect_str(self) } else { self.0.serialize(serializer) }
            }
        }

        impl<'de> Deserialize<'de> for $name {
            fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
                if !deserializer.is_human_readable() {
                    return Deserialize::deserialize(deserializer).map(Self);
                }
                let expected = |()| D::Error::custom(format!("expected {} hexadecimal digits", 2 * $bytes));
                String::deserialize(deserializer)?.parse().map_err(expected)
            }
        }
    };
}

id! {
    /// An entity's identity. It survives renames and moves.
    EntityId, 8
}

id! {
    /// An asset's identity.
    AssetId, 8
}

id! {
    /// A layer's identity. A scene goes by that of its root layer.
    LayerId, 4
}

id! {
    /// Equal on two peers exactly when they hold the same history of a workspace.
    Revision, 16
}

impl EntityId {
    /// The root of every scene. It cannot be moved or deleted, so there is always somewhere to put things.
    pub const WORLD: Self = Self([0, 0, 0, 0, 0, 0, 0, 1]);
}
