//! What packages may do, and their data components.

use mlua::{Lua, Result};
use weft_format::{Capability, ScriptSource, did_you_mean, schema::Script};
use weft_script::Place;

use super::{Binder, Needs, handle::Entity, script_of, values::Key};
use crate::{play::Play, refuse};

pub(super) fn bind(world: &mut Binder) {
    world.section("Packages", "See [Packages](packages.md).");
    world.method(
        "data(entity: Entity, component: string) -> table?, Entity?",
        Needs::Nothing,
        "The values of a data component, such as `adventure.Target`, and the child that holds them. Nil if it has none.",
        |lua, play, (Entity(entity), Key(name)): (Entity, Key)| {
            let packages = &play.world.gameplay().settings.packages;
            let Some(module) = name.split_once('.').and_then(|(package, own)| packages.get(package)?.components.get(own)) else {
                let known = packages.iter().flat_map(|(package, it)| it.components.keys().map(move |own| format!("{package}.{own}")));
                refuse!("no package has a component {name:?}{}", did_you_mean(&name, Vec::from_iter(known).iter()));
            };
            let mut children = play.world.tree().children(Some(play.alive(entity)?));
            let holder = children.find(|&child| play.world.get::<Script>(child).is_some_and(|script| script.module == *module));
            Ok((holder.map(|holder| script_of(lua, play, holder)).transpose()?, holder.map(Entity)))
        },
    );
}

/// A grant binds both the module whose turn it is and the one that calls, so a package gains nothing by being required.
pub(super) fn check_grant(lua: &Lua, play: &Play, capability: Capability) -> Result<()> {
    let settings = &play.world.gameplay().settings;
    if settings.packages.values().all(|package| package.capabilities.contains(&capability)) {
        return Ok(());
    }
    let caller = Place::current(lua).and_then(|place| ScriptSource::module_of(&place.file));
    let mut packages = caller
        .as_deref()
        .into_iter()
        .chain(play.turn.module.as_deref())
        .filter_map(|module| settings.package_of(module));
    if let Some((name, _)) = packages.find(|(_, package)| !package.capabilities.contains(&capability)) {
        refuse!("the package {name} may not {}: it has not been granted {:?}", capability.meaning(), capability.name());
    }
    Ok(())
}
