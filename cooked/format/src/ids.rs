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
    /// A script's identity. It survives renames.
    ScriptId, 8
}

id! {
    /// A layer's identity. A scene or a prefab goes by that of its root layer.
    LayerId, 4
}

id! {
    /// Equal on two peers exactly when they hold the same history of a workspace.
    Revision, 16
}

impl EntityId {
    /// The root of every scene. It cannot be moved or deleted, so there is always somewhere to put things.
    pub const WORLD: Self = Self([0, 0, 0, 0, 0, 0, 0, 1]);

    /// The id that this entity of a prefab has in one instance. The prefab's root becomes the instance itself.
    ///
    /// It is a sum of scrambled ids, so nested instances give the same result in any grouping, and it can be undone.
    /// Overrides are stored under these ids: the formula is part of the stored format.
    pub fn inside(self, instance: Self) -> Self {
        Self::unscrambled(self.scrambled().wrapping_add(instance.scrambled()))
    }

    /// The inverse of [`Self::inside`].
    pub fn relative_to(self, instance: Self) -> Self {
        Self::unscrambled(self.scrambled().wrapping_sub(instance.scrambled()))
    }

    fn scrambled(self) -> u64 {
        scramble(u64::from_be_bytes(self.0) ^ 1, 0xd6e8_feb8_6659_fd93)
    }

    fn unscrambled(number: u64) -> Self {
        Self((scramble(number, 0xcfee_444d_8b59_a89b) ^ 1).to_be_bytes())
    }
}

/// Keeps zero at zero. The multiplier's inverse modulo 2⁶⁴ undoes it.
fn scramble(number: u64, multiplier: u64) -> u64 {
    let fold = |number: u64| number ^ (number >> 32);
    fold(fold(fold(number).wrapping_mul(multiplier)).wrapping_mul(multiplier))
}

#[cfg(test)]
mod tests {
    use super::EntityId;

    #[test]
    fn ids_inside_instances_nest_and_invert() {
        let [part, inner, outer] = [2_u64, 3, 4].map(|number| EntityId(number.to_be_bytes()));
        assert_eq!(EntityId::WORLD.inside(outer), outer);
        assert_eq!(part.inside(inner).inside(outer), part.inside(inner.inside(outer)));
        assert_eq!(part.inside(outer).relative_to(outer), part);
        assert_eq!(part.inside(inner).to_string(), "c537330456a36b38");
    }
}
