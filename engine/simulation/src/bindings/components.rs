//! The components that `view` yields. They hold no values: each read or write goes to the world, and is checked.

use glam::{DQuat, DVec4};
use mlua::{IntoLua, Lua, MetaMethod, Result, UserDataFields, UserDataMethods, Value};
use weft_format::{EntityId, schema::ComponentId};

use super::{
    Shared, fields,
    handle::Entity,
    properties::script_of,
    readings::Reading,
    transforms,
    values::{Key, Triple, finite, triple},
};
use crate::{aspect::Aspect, play::Play};

/// The fields of a `RuntimeTransform`.
pub(super) const CHANNELS: [&str; 10] = [
    "translation_x",
    "translation_y",
    "translation_z",
    "scale_x",
    "scale_y",
    "scale_z",
    "rotation_x",
    "rotation_y",
    "rotation_z",
    "rotation_w",
];

pub(super) struct RuntimeTransform {
    entity: EntityId,
    /// The quaternion as it was written. It is 1 long only once all its parts have been, so the pose cannot hold it.
    written: Option<DVec4>,
}

/// One of the schema.
struct Component(EntityId, ComponentId);

pub(super) fn install(lua: &Lua, play: &Shared) -> Result<()> {
    lua.register_userdata_type::<RuntimeTransform>(|registry| {
        for (channel, name) in CHANNELS.into_iter().enumerate() {
            let (reader, writer) = (play.clone(), play.clone());
            registry.add_field_method_get(name, move |lua, this| reader.serve(lua, |play| this.read(play, channel)));
            registry.add_field_method_set(name, move |lua, this, value| {
                writer.serve(lua, |play| this.write(play, channel, value))
            });
        }
        for (name, change) in
            [("translate", transforms::translate as fn(&mut _, _, _) -> _), ("rotate", transforms::rotate)]
        {
            let play = play.clone();
            registry.add_method(name, move |lua, this, by: Triple| {
                play.serve(lua, |play| {
                    play.turn.access.write(Aspect::Pose)?;
                    change(play, this.entity, triple(lua, by)?)
                })
            });
        }
        registry.add_meta_method(MetaMethod::ToString, |_, this, ()| Ok(format!("RuntimeTransform {}", this.entity)));
    })?;
    lua.register_userdata_type::<Component>(|registry| {
        let (reader, writer) = (play.clone(), play.clone());
        registry.add_meta_method(MetaMethod::Index, move |lua, &Component(entity, component), Key(field)| {
            reader.serve(lua, |play| fields::get(lua, play, entity, component, &field))
        });
        registry.add_meta_method(
            MetaMethod::NewIndex,
            move |lua, &Component(entity, component), (Key(field), value)| {
                writer.serve(lua, |play| fields::set(lua, play, entity, component, &field, value))
            },
        );
        registry.add_meta_method(MetaMethod::ToString, |_, Component(entity, component), ()| {
            Ok(format!("{} {entity}", component.name()))
        });
    })
}

/// What `view` yields for a component that the entity has. It is never nil.
pub(super) fn shown(lua: &Lua, play: &Play, entity: EntityId, aspect: Aspect) -> Result<Value> {
    let tree = play.world.tree();
    match aspect {
        Aspect::Pose => lua.create_any_userdata(RuntimeTransform::of(entity))?.into_lua(lua),
        Aspect::Schema(ComponentId::Script) => script_of(lua, play, entity)?.into_lua(lua),
        Aspect::Schema(component) => lua.create_any_userdata(Component(entity, component))?.into_lua(lua),
        Aspect::Name => tree.name(entity).map_or("", |name| name).into_lua(lua),
        Aspect::Parent => tree.parent(entity).map(Entity).into_lua(lua),
        Aspect::Lifetime => play.lifetimes.end_of(entity).map(|end| end - play.clock.now()).into_lua(lua),
        Aspect::Groups => lua.create_sequence_from(play.groups.of(entity).map(|group| &**group))?.into_lua(lua),
        Aspect::Playback | Aspect::UvAnimation => lua.create_any_userdata(Reading(entity, aspect))?.into_lua(lua),
        Aspect::PhysicsControl | Aspect::Disabled | Aspect::Absent => true.into_lua(lua),
    }
}

impl RuntimeTransform {
    pub(super) fn of(entity: EntityId) -> Self {
        Self { entity, written: None }
    }

    /// `channel` is a position in [`CHANNELS`].
    pub(super) fn read(&self, play: &Play, channel: usize) -> Result<f64> {
        play.turn.access.read(Aspect::Pose)?;
        let pose = play.pose(self.entity)?;
        Ok(match channel {
            0..3 => pose.translation[channel],
            3..6 => pose.scale[channel - 3],
            _ => self.quaternion(pose.rotation)[channel - 6],
        })
    }

    pub(super) fn write(&mut self, play: &mut Play, channel: usize, value: f64) -> Result<()> {
        play.turn.access.write(Aspect::Pose)?;
        let value = finite(CHANNELS[channel], value)?;
        play.place(self.entity, |mut pose| {
            match channel {
                0..3 => pose.translation[channel] = value,
                3..6 => pose.scale[channel - 3] = value,
                _ => {
                    let mut quaternion = self.quaternion(pose.rotation);
                    quaternion[channel - 6] = value;
                    self.written = Some(quaternion);
                    pose.rotation = unit(quaternion);
                }
            }
            pose
        })
    }

    /// What was written, unless something else has turned the entity since.
    fn quaternion(&self, rotation: DQuat) -> DVec4 {
        self.written.filter(|&written| unit(written) == rotation).unwrap_or(rotation.into())
    }
}

fn unit(quaternion: DVec4) -> DQuat {
    quaternion.try_normalize().map_or(DQuat::IDENTITY, DQuat::from_vec4)
}
