//! The people who play, and jobs for their room's host.

use mlua::Result;
use weft_format::{EntityId, schema::ComponentId};

use super::{Binder, Needs, handle::Entity, memory::state, values::Key};
use crate::{
    play::{Assignment, Command, Departure, Play, PlayerNumber, Seating, private_to},
    refuse,
};

const MAX_ARGUMENT_BYTES: usize = 64 << 10;

pub(super) fn bind(world: &mut Binder) {
    bind_players(world);
    bind_belongings(world);
    world.section("Jobs", "Work that takes time, which a [room's host](rooms.md#jobs) has allowed by name.");
    world.method(
        "start_job(name: string, argument?: string) -> integer",
        Needs::Nothing,
        "Gives the job's number. A `job.done` or `job.failed` event brings that as `job`, with a text as its value.",
        |_, play, (Key(name), argument): (Key, Option<String>)| {
            if argument.as_ref().is_some_and(|argument| argument.len() > MAX_ARGUMENT_BYTES) {
                refuse!("a job's argument takes at most {} KiB", MAX_ARGUMENT_BYTES >> 10);
            }
            play.start_job(name, argument.unwrap_or_default())
        },
    );
}

fn bind_players(world: &mut Binder) {
    world.section(
        "Players",
        "A player is a number. Someone who plays alone is 1. `player.join` and `player.leave` events say who has come to \
         this scene or gone from it. See [Rooms](rooms.md).",
    );
    world.method("players() -> integer[]", Needs::Nothing, "Those in this scene, in order.", |_, play, ()| {
        Ok(Vec::from_iter(play.players.present.keys().copied()))
    });
    world.method(
        "player_name(player: integer) -> string",
        Needs::Nothing,
        "What they call themselves.",
        |_, play, player| Ok(play.player(player)?.name.to_string()),
    );
    world.method("in_room() -> boolean", Needs::Nothing, "Whether a room's host runs the game.", |_, play, ()| {
        Ok(play.players.seating == Seating::Hosting)
    });
    world.method(
        "act_for(player: integer)",
        Needs::Nothing,
        "Has the input methods read this player's, until the call ends. Else they read the entity's owner's, or the first player's.",
        |_, play, player| play.player(player).map(drop).map(|()| play.turn.player = Some(player)),
    );
    world.method(
        "player_state_get(player: integer, key: string, default?: any) -> any",
        Needs::Nothing,
        "A value of the player's own state, or `default` if it is not set.",
        |lua, play, (player, Key(key), default)| state(lua, play, private_to(player), &key, default),
    );
    world.method(
        "player_state_set(player: integer, key: string, value: number|boolean|string|nil)",
        Needs::Nothing,
        "Sets a value that lasts from scene to scene and from visit to visit, and that no other player is sent.",
        |_, play, (player, Key(key), value)| play.set_state(private_to(player), key, value),
    );
    world.method(
        "send_player(player: integer, scene: string, arrival?: string)",
        Needs::Nothing,
        "Does what a `Portal` does. `arrival` is an entity's name or path there, and an empty `scene` is this one.",
        |_, play, (player, Key(scene), arrival): (PlayerNumber, Key, Option<Key>)| {
            play.player(player)?;
            play.command(Command::Depart(Departure {
                player,
                scene,
                arrival: arrival.map(|Key(it)| it).unwrap_or_default(),
            }))
        },
    );
}

fn bind_belongings(world: &mut Binder) {
    world.section(
        "What a player owns",
        "It goes with them through portals, and leaves and returns with them. Only they see its game UI. Changes take effect \
         after all modules have run.",
    );
    world.method(
        "set_owner(entity: Entity, player: integer?)",
        Needs::Nothing,
        "Gives it and its descendants to a player, or to nobody.",
        |_, play, (Entity(entity), player): (Entity, Option<PlayerNumber>)| {
            player.map(|player| play.player(player)).transpose()?;
            play.command(Command::Assign(Assignment::Owner(ownable(play, entity)?, player)))
        },
    );
    world.method("owner(entity: Entity) -> integer?", Needs::Nothing, "Whose it is.", |_, play, Entity(entity)| {
        Ok(play.owner_of(play.alive(entity)?))
    });
    world.method(
        "set_character(player: integer, entity: Entity?)",
        Needs::Nothing,
        "Gives the player a body, which they own. It is what interacts and enters portals, and they look through its `Camera`.",
        |_, play, (player, entity): (PlayerNumber, Option<Entity>)| {
            play.player(player)?;
            let character = entity.map(|Entity(entity)| ownable(play, entity)).transpose()?;
            play.command(Command::Assign(Assignment::Character(player, character)))
        },
    );
    world.method(
        "character(player: integer) -> Entity?",
        Needs::Nothing,
        "The one that the player has been given.",
        |_, play, player| Ok(play.player(player)?.character.map(Entity)),
    );
    world.method(
        "set_player_camera(player: integer, entity: Entity?)",
        Needs::Nothing,
        "Has this one player look through the entity's `Camera`.",
        |_, play, (player, camera): (PlayerNumber, Option<Entity>)| {
            play.player(player)?;
            let camera = camera.map(|camera| play.having(camera, ComponentId::Camera)).transpose()?;
            play.command(Command::Assign(Assignment::Camera(player, camera)))
        },
    );
}

fn ownable(play: &Play, entity: EntityId) -> Result<EntityId> {
    if play.world.tree().parent(play.alive(entity)?).is_none() {
        refuse!("{} is the scene itself, which nobody can own", play.path(entity));
    }
    Ok(entity)
}
