use glam::DVec3;
use weft_format::schema::{Camera, Light, LightKind};

use super::{import, import_files, layer_with};

#[test]
fn lights_come_back_as_weft_writes_them() {
    let cooked = import(
        r#"def SphereLight "Lamp" {
            color3f inputs:color = (1, 0.1, 0)
            float inputs:intensity = 3
            float inputs:exposure = 3.651496
            bool inputs:normalize = true
            bool inputs:shadow:enable = false
            float inputs:shaping:cone:angle = 25
            float inputs:radius = 0.01
            custom double weft:Light:range = 7
        }
        def DistantLight "Sun" {
            float inputs:intensity = 2
            float inputs:exposure = 1.651496
            bool inputs:normalize = true
        }
        def SphereLight "Blinding" { float inputs:intensity = 1e30 }"#,
    );
    let lights: Vec<Light> = cooked.model.fixtures.iter().map(|it| it.components.get::<Light>().unwrap()).collect();
    let (lamp, sun, blinding) = (lights[0], lights[1], lights[2]);
    assert_eq!((lamp.kind, lamp.color, lamp.intensity), (LightKind::Spot, DVec3::new(1.0, 0.1, 0.0), 3.0));
    assert_eq!((lamp.range, lamp.angle, lamp.shadows), (7.0, 25.0, false));
    assert_eq!((sun.kind, sun.intensity), (LightKind::Directional, 2.0));
    assert_eq!((blinding.kind, blinding.intensity), (LightKind::Point, 1e6));
}

#[test]
fn a_camera_is_placed_in_metres_with_y_up() {
    let text = layer_with(
        r#"upAxis = "Z""#,
        r#"def Camera "Eye" {
            float focalLength = 10
            float verticalAperture = 20
            float2 clippingRange = (10, 5000)
            double3 xformOp:translate = (0, -500, 200)
            double xformOp:rotateX = 90
            uniform token[] xformOpOrder = ["xformOp:translate", "xformOp:rotateX"]
        }"#,
    );
    let cooked = import_files(&[("Model.usda", text)]);
    let fixture = &cooked.model.fixtures[0];
    let (camera, transform) = (fixture.components.get::<Camera>().unwrap(), fixture.components.transform());
    assert_eq!((fixture.name.as_str(), camera.fov, camera.near, camera.far), ("Eye", 90.0, 0.1, 50.0));
    assert!(!camera.active);
    assert_eq!(transform.translation, DVec3::new(0.0, 2.0, 5.0));
    assert_eq!((transform.rotation, transform.scale), (DVec3::ZERO, DVec3::ONE));
}
