//! What is switched on in a shader. Each switch is a WGSL override, so work that is off is compiled out.

use std::ops::{BitAnd, BitOr};

use weft_format::Map;

#[derive(Clone, Copy, Default, PartialEq, Eq, Hash)]
pub(crate) struct Switches(u64);

macro_rules! switches {
    ($($(#[$doc:meta])* $name:ident,)*) => {
        #[allow(non_camel_case_types, clippy::upper_case_acronyms)]
        enum Bit {
            $($name,)*
        }

        const NAMES: &[&str] = &[$(stringify!($name)),*];

        impl Switches {
            $($(#[$doc])* pub(crate) const $name: Self = Self(1 << Bit::$name as u64);)*
        }
    };
}

switches! {
    COLOR_MAP,
    FINISH_MAP,
    NORMAL_MAP,
    EMISSIVE_MAP,
    OCCLUSION_MAP,
    COAT_MAP,
    COAT_ROUGHNESS_MAP,
    COAT_NORMAL_MAP,
    TRANSMISSION_MAP,
    COATED,
    TRANSMISSIVE,
    MASKED,
    BLENDED,
    UNLIT,
    RULED,
    /// The mesh has tangents of its own.
    TANGENTS,
    MIRRORED,
    SKINNED,
    MORPHED,
    SUN_SHADOWS,
    SPOT_SHADOWS,
    OCCLUDED,
    FOGGY,
    PANORAMA,
    BLURRED,
    SHOW_NORMALS,
    SHOW_EDGES,
    HOVERED,
    /// The mask or the outline is of what other people have selected.
    SHARED,
    BLOOM,
    NEUTRAL,
    FILMIC,
    AGX,
    /// The target's format does its own sRGB encoding.
    TARGET_ENCODES,
}

impl Switches {
    pub(crate) const NONE: Self = Self(0);

    pub(crate) fn of_map(map: Map) -> Self {
        match map {
            Map::Color => Self::COLOR_MAP,
            Map::Finish => Self::FINISH_MAP,
            Map::Normal => Self::NORMAL_MAP,
            Map::Emissive => Self::EMISSIVE_MAP,
            Map::Occlusion => Self::OCCLUSION_MAP,
            Map::Clearcoat => Self::COAT_MAP,
            Map::ClearcoatRoughness => Self::COAT_ROUGHNESS_MAP,
            Map::ClearcoatNormal => Self::COAT_NORMAL_MAP,
            Map::Transmission => Self::TRANSMISSION_MAP,
        }
    }

    pub(crate) fn when(self, condition: bool) -> Self {
        if condition { self } else { Self::NONE }
    }

    pub(crate) fn any(self, of: Self) -> bool {
        self & of != Self::NONE
    }

    /// The WGSL that declares them all.
    pub(crate) fn declarations() -> String {
        NAMES.iter().map(|name| format!("override {name}: bool = false;\n")).collect()
    }

    pub(crate) fn constants(self) -> Vec<(&'static str, f64)> {
        (0..).zip(NAMES).filter(|(bit, _)| self.any(Self(1 << bit))).map(|(_, &name)| (name, 1.0)).collect()
    }
}

impl BitOr for Switches {
    type Output = Self;

    fn bitor(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }
}

impl BitAnd for Switches {
    type Output = Self;

    fn bitand(self, other: Self) -> Self {
        Self(self.0 & other.0)
    }
}
