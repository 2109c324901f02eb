//! Components as scripts name them, and which of them a module has declared.

use mlua::Error;
use weft_format::{did_you_mean, schema::ComponentId};

use crate::Result;

/// A component of the schema, or one that only a running game has.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Aspect {
    Schema(ComponentId),
    /// The running pose, which scripts call both `RuntimeTransform` and `Transform`.
    Pose,
    PhysicsControl,
    Name,
    Parent,
    Lifetime,
    Groups,
    Disabled,
    Playback,
    UvAnimation,
    /// No entity has it.
    Absent,
}

const NAMES: [(&str, Aspect); 10] = [
    ("RuntimeTransform", Aspect::Pose),
    ("Transform", Aspect::Pose),
    ("RuntimePhysicsControl", Aspect::PhysicsControl),
    ("Name", Aspect::Name),
    ("Parent", Aspect::Parent),
    ("RuntimeLifetime", Aspect::Lifetime),
    ("RuntimeGroups", Aspect::Groups),
    ("RuntimeDisabled", Aspect::Disabled),
    ("AnimationPlayback", Aspect::Playback),
    ("RuntimeUvAnimation", Aspect::UvAnimation),
];

impl Aspect {
    pub(crate) fn of(component: ComponentId) -> Self {
        if component == ComponentId::Transform { Self::Pose } else { Self::Schema(component) }
    }

    /// Like [`Self::named`], with an error for a script.
    pub(crate) fn find(name: &str) -> Result<Self> {
        Self::named(name).map_err(Error::runtime)
    }

    pub(crate) fn named(name: &str) -> Result<Self, String> {
        let all = || ComponentId::all().map(|it| (it.name(), Self::of(it))).chain(NAMES);
        all().find(|&(known, _)| known == name).map(|(_, aspect)| aspect).ok_or_else(|| {
            let hint = did_you_mean(name, all().map(|(known, _)| known));
            format!("there is no component {name:?}{hint}")
        })
    }

    pub(crate) fn name(self) -> &'static str {
        match self {
            Self::Schema(component) => component.name(),
            _ => NAMES.iter().find(|&&(_, aspect)| aspect == self).map_or("", |&(name, _)| name),
        }
    }

    fn bit(self) -> u128 {
        1 << match self {
            Self::Pose => 0,
            Self::PhysicsControl => 1,
            Self::Name => 2,
            Self::Parent => 3,
            Self::Lifetime => 4,
            Self::Groups => 5,
            Self::Disabled => 6,
            Self::Absent => 7,
            Self::Playback => 8,
            Self::UvAnimation => 9,
            Self::Schema(component) => 10 + component as u32,
        }
    }
}

/// What a module may touch.
#[derive(Clone, Copy, Default)]
pub(crate) struct Access {
    reads: u128,
    writes: u128,
}

impl Access {
    pub(crate) const READ_ALL: Self = Self { reads: u128::MAX, writes: 0 };

    /// Names that are no component grant nothing.
    pub(crate) fn declared(reads: &[String], writes: &[String]) -> Self {
        let set = |names: &[String]| names.iter().flat_map(|name| Aspect::find(name)).fold(0, |set, it| set | it.bit());
        Self { reads: set(reads) | set(writes), writes: set(writes) }
    }

    #[inline]
    pub(crate) fn read(self, aspect: Aspect) -> Result<()> {
        if self.reads & aspect.bit() != 0 { Ok(()) } else { Err(undeclared(aspect, "reads")) }
    }

    #[inline]
    pub(crate) fn write(self, aspect: Aspect) -> Result<()> {
        if self.writes & aspect.bit() != 0 { Ok(()) } else { Err(undeclared(aspect, "writes")) }
    }
}

#[cold]
fn undeclared(aspect: Aspect, list: &str) -> Error {
    let name = aspect.name();
    Error::runtime(format!("the module {list} {name} without declaring it; add \"{name}\" to {list} in its options"))
}
