//! Drawing many instances, and preparing a frame in which one has moved.

use std::time::Instant;

use anyhow::{Result, ensure};
use glam::{DAffine3, DVec3};
use tokio::runtime::Runtime;
use weft_core::{Target, commands::Command};
use weft_format::{
    Drawable, EntityId, Environment, Loaded, Viewpoint,
    schema::{Finish, Light, LightKind, Quality, RenderShape, Shape},
};
use weft_render::{
    Gpu, Renderer, Shot,
    bench::{self, Easel},
};
use weft_runtime::World;

use crate::{
    report::{Report, Samples},
    scene,
};

const SIZE: [u32; 2] = [1280, 720];
const SIDE: u64 = 100;
const FRAMES: usize = 40;

pub(crate) fn run(report: &mut Report) -> Result<()> {
    let gpu = Gpu::headless()?;
    let mixed = instances(&gpu, "boxes, spheres and cylinders", &[Shape::Box, Shape::Sphere, Shape::Cylinder])?;
    report.at_most("10000 mixed instances over the bare draw", mixed, 1.3);
    let boxes = instances(&gpu, "boxes", &[Shape::Box])?;
    report.at_most("10000 boxes over the bare draw", boxes, 1.3);
    let (few, many) = (prepare(&gpu, 1000)?, prepare(&gpu, 100_000)?);
    report.at_most("preparing a frame, 100000 entities over 1000", many / few, 2.0);
    Ok(())
}

/// A whole frame over the bare draw. Shadows, occlusion and bloom are off, because the bare draw has none.
fn instances(gpu: &Gpu, name: &str, shapes: &[Shape]) -> Result<f64> {
    let instance = |number: u64| {
        let place = DVec3::new((number % SIDE) as f64, (number / SIDE) as f64, 0.0) - SIDE as f64 / 2.0;
        let shape = shapes[number as usize % shapes.len()];
        let shape = RenderShape { shape, size: DVec3::splat(0.8), color: DVec3::splat(0.5) };
        Drawable { world: DAffine3::from_translation(place.with_z(0.0)), shape: Some(shape), ..Drawable::default() }
    };
    let sun = Light { kind: LightKind::Directional, shadows: false, ..Light::default() };
    let drawables =
        (0..SIDE * SIDE).map(instance).chain([Drawable { light: Some(Box::new(sun)), ..Drawable::default() }]);
    let changes: Vec<_> = (0_u64..).zip(drawables).map(|(id, it)| (EntityId(id.to_be_bytes()), Some(it))).collect();
    let mut renderer = Renderer::new(gpu);
    renderer.update(&Loaded::default(), &changes);

    let finish = Finish { bloom: 0.0, occlusion: 0.0, ..Finish::default() };
    let viewpoint = Viewpoint::looking_at(DVec3::ZERO, DVec3::NEG_Z, 1.25 * SIDE as f64);
    let (shot, easel) =
        (Shot::new(viewpoint, SIZE, Environment { finish, ..Default::default() }), Easel::new(gpu, SIZE));
    easel.frame(&mut renderer, &shot)?.draw()?;
    let [drawn, all] = bench::triangles(&renderer, &shot);
    ensure!(drawn == all, "the frame draws {drawn} triangles, and the bare draw {all}");

    // They take turns, so that a change in the machine's speed falls on both.
    let (mut whole, mut bare, mut empty) = (Vec::new(), Vec::new(), Vec::new());
    let mut nothing = Renderer::new(gpu);
    for _ in 0..FRAMES {
        let started = Instant::now();
        easel.frame(&mut renderer, &shot)?.draw()?;
        whole.push(started.elapsed());
        let started = Instant::now();
        easel.bare(&mut renderer, &shot).draw()?;
        bare.push(started.elapsed());
        let started = Instant::now();
        easel.frame(&mut nothing, &shot)?.draw()?;
        empty.push(started.elapsed());
    }
    println!("{name}: {all} triangles");
    Samples::of(empty).show("an empty frame: sky, tone mapping and FXAA");
    Ok(Samples::of(whole).show("a whole frame") / Samples::of(bare).show("the bare draw"))
}

/// From a move's patch to a recorded frame, with every effect on and the whole scene in sight.
fn prepare(gpu: &Gpu, entities: usize) -> Result<f64> {
    let (folder, runtime) = (tempfile::tempdir()?, Runtime::new()?);
    let project = scene::project(folder.path(), entities, &runtime)?;
    let mut editor = project.editor()?;
    let location = editor.locate(&Target::default())?;
    let ((snapshot, mut feed), mut world) = (editor.follow(location)?, World::default());
    drop(editor);
    world.load(snapshot)?;

    let (loaded, mut renderer, easel) = (Loaded::default(), Renderer::new(gpu), Easel::new(gpu, SIZE));
    let viewpoint = Viewpoint::framing(world.bounds(None, &loaded), f64::from(SIZE[0]) / f64::from(SIZE[1]));
    let mut random = fastrand::Rng::with_seed(5);
    let mut times = Vec::new();
    for _ in 0..=FRAMES {
        scene::random_move(entities, &mut random)?.run(&project, &Target::default())?;
        let patch = feed.try_recv()?;
        let started = Instant::now();
        world.patch(&patch)?;
        renderer.update(&loaded, &world.take_changed());
        let mut shot = Shot::new(viewpoint, SIZE, world.environment());
        shot.environment.finish.quality = Quality::High;
        let prepared = easel.frame(&mut renderer, &shot)?;
        times.push(started.elapsed());
        prepared.draw()?;
    }
    // The first frame takes in the whole scene.
    Ok(Samples::of(times.split_off(1)).show(&format!("preparing a frame, {entities} entities")))
}
