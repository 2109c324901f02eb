use glam::Vec3;
use rapier3d::prelude::{ColliderBuilder, PhysicsWorld, RigidBodyBuilder};
use serde_json::json;
use std::time::Instant;

#[test]
#[ignore]
fn timing() {
    let mut random = fastrand::Rng::with_seed(6);
    let (mut lab, mut bare) = (crate::support::Lab::empty(), PhysicsWorld::new());
    lab.add([0.0; 3], json!({"RenderShape": {"size": [200,1,200]}, "RigidBody": {"kind": "kinematic", "velocity": [0.5,0,0]}}));
    bare.insert(RigidBodyBuilder::kinematic_velocity_based().linvel(Vec3::X * 0.5), ColliderBuilder::cuboid(100.0, 0.5, 100.0));
    for index in 0..2000 {
        let cell = [index % 20, index / 400 + 1, index / 20 % 20].map(|it| it as f32);
        let at = Vec3::from(cell) * 1.6 + Vec3::new(random.f32(), 0.0, random.f32()) * 0.5;
        lab.cube(at.as_dvec3().into(), json!({}));
        bare.insert(RigidBodyBuilder::dynamic().translation(at).angular_damping(0.05), ColliderBuilder::cuboid(0.5, 0.5, 0.5));
    }
    let (mut a, mut b, mut least) = (vec![], vec![], usize::MAX);
    for _ in 0..360 {
        let t = Instant::now();
        bare.step();
        a.push(t.elapsed());
        let t = Instant::now();
        lab.run(1);
        b.push(t.elapsed());
        least = least.min(bare.islands.num_active_bodies()).min(lab.physics.moved().len());
    }
    a[60..].sort();
    b[60..].sort();
    println!("bare {:?} ours {:?} least {least}", a[210], b[210]);
}
