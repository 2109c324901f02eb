//! What concerns the whole game: its camera, its pace and its scenes.

use glam::DVec2;
use weft_format::schema::ComponentId;
use weft_script::{Place, Vector};

use super::{
    Binder, Needs,
    fields::find_asset,
    handle::Entity,
    values::{Key, not_negative},
};
use crate::{play::Command, refuse};

const MAX_TIME_SCALE: f64 = 100.0;

pub(super) fn bind(world: &mut Binder) {
    world.section("The game", "Changes take effect after all modules have run.");
    world.method(
        "set_camera(entity: Entity?)",
        Needs::Nothing,
        "Looks through this entity's `Camera`, active or not. Nil leaves the choice to the scene again.",
        |_, play, camera: Option<Entity>| {
            let camera = play.alive_if_any(camera)?;
            if let Some(entity) = camera.filter(|&entity| !play.world.has(entity, ComponentId::Camera)) {
                refuse!("{} has no Camera", play.path(entity));
            }
            play.command(Command::Camera(camera))
        },
    );
    world.method(
        "pointer() -> number, number",
        Needs::Nothing,
        "Where the pointer is in the picture: x and y from -1 to 1, right and up.",
        |_, play, ()| Ok(<(f64, f64)>::from(play.controls().now.pointer)),
    );
    world.method(
        "pointer_ray() -> Vector, Vector",
        Needs::Nothing,
        "The origin and direction of the ray from the game's camera through the pointer, as `raycast` takes them.",
        |_, play, ()| {
            let Some(view) = play.camera_of(play.acting_player()).and_then(|camera| play.world.viewpoint(camera))
            else {
                refuse!("the scene has no active Camera for the ray to start from");
            };
            let ([x, y], size) =
                (play.controls().now.pointer, DVec2::new(play.controls().now.aspect_or_default(), 1.0));
            let (origin, direction) = view.ray(DVec2::new(1.0 + x, 1.0 - y) / 2.0 * size, size);
            Ok((Vector(origin), Vector(direction)))
        },
    );
    world.method(
        "lock_pointer(on: boolean)",
        Needs::Nothing,
        "Hides the pointer and keeps it in the picture, so that the mouse only looks around.",
        |_, play, is_on| play.command(Command::LockPointer(is_on)),
    );
    world.method(
        "set_time_scale(scale: number)",
        Needs::Nothing,
        "Multiplies `dt` from the next tick on, by 0 to 100. At 0 time stands still, and scripts go on running.",
        |_, play, scale| {
            if not_negative("the time scale", scale)? > MAX_TIME_SCALE {
                refuse!("the time scale can be at most {MAX_TIME_SCALE}, not {scale}");
            }
            play.command(Command::TimeScale(scale + 0.0))
        },
    );
    world.method("quit()", Needs::Nothing, "Ends the game after this tick.", |_, play, ()| play.command(Command::Quit));

    world.section("Loading", "An asset is named by id, path or short name.");
    world.method(
        "load_scene(file: string)",
        Needs::Nothing,
        "Moves to a scene of this project, such as `Scenes/Game.usda`. The current one goes on until that is ready, and \
         stays if it fails. The game's state is kept.",
        |lua, play, Key(file)| {
            let file = file.replace('\\', "/");
            if file.contains(':') || file.split('/').any(|part| matches!(part, "" | "..")) {
                refuse!("{file:?} is not a scene of this project; give a file such as Scenes/Game.usda");
            }
            play.charge_bytes(file.len());
            play.command(Command::LoadScene(file, Place::current(lua)))
        },
    );
    world.method(
        "preload_asset(asset: string)",
        Needs::Nothing,
        "Has an asset loaded before anything shows it, and kept.",
        |_, play, Key(name)| play.command(Command::Preload(find_asset(play, &name, None)?)),
    );
    world.method(
        "release_asset(asset: string)",
        Needs::Nothing,
        "Lets a preloaded asset go, once nothing shows it.",
        |_, play, Key(name)| play.command(Command::Release(find_asset(play, &name, None)?)),
    );
}
