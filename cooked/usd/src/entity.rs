//! One entity's prim.

use weft_format::{
    Components, EntityId, Scene,
    schema::{Camera, ComponentId, FieldId, Light, MaterialBinding, RenderShape, Transform},
};

use crate::{
    camera, custom, light,
    literal::{Quoted, Tokens, Triple},
    material, shape,
    text::{Prim, Text},
};

/// What the prim is. It can be only one thing, so the light of a camera has no standard home.
enum Role {
    Camera(Camera),
    Light(Light),
    Xform,
}

impl Role {
    fn of(components: &Components) -> Self {
        components.get().map(Self::Camera).or_else(|| components.get().map(Self::Light)).unwrap_or(Self::Xform)
    }

    fn has_standard_home(&self, field: FieldId) -> bool {
        let fields: &[&str] = match (field.component(), self) {
            (ComponentId::Transform, _) => &["translation", "rotation", "scale"],
            (ComponentId::RenderShape, _) => shape::FIELDS,
            (ComponentId::MaterialBinding, _) => material::FIELDS,
            (ComponentId::Camera, _) => camera::FIELDS,
            (ComponentId::Light, Self::Light(light)) => light::fields(light),
            _ => &[],
        };
        fields.contains(&field.name())
    }
}

/// Writes the entity, and leaves its prim open for its children.
pub(crate) fn open(text: &mut Text, scene: &Scene, id: EntityId) {
    let empty = Components::default();
    let components = scene.components(id).unwrap_or(&empty);
    let role = Role::of(components);
    let (shape, finish) = (components.get::<RenderShape>(), components.get::<MaterialBinding>());

    let segment = scene.tree().segment(id);
    let display_name = scene.tree().name(id).map(|name| &**name).filter(|name| *name != segment);
    let prim = Prim { schema: "Xform", name: &segment, api_schemas: &[], display_name };
    text.open_prim(match &role {
        Role::Camera(_) => Prim { schema: "Camera", ..prim },
        Role::Light(light) => Prim { schema: light::schema(light), api_schemas: light::api_schemas(light), ..prim },
        Role::Xform => prim,
    });

    let present: Vec<&str> = components.present().map(ComponentId::name).collect();
    text.set("custom uniform string weft:id", Quoted(&id.to_string()));
    text.set("custom uniform token[] weft:components", Tokens(&present));
    write_transform(text, &components.transform());
    match &role {
        Role::Camera(camera) => camera::write(text, camera),
        Role::Light(light) => light::write(text, light, shape.as_ref()),
        Role::Xform => {}
    }
    for field in components.present().flat_map(ComponentId::fields).filter(|&field| !role.has_standard_home(field)) {
        custom::write(text, scene, field, &components.value(field));
    }

    if let Some(shape) = &shape {
        shape::write(text, shape, finish.is_some());
    }
    if let Some(finish) = &finish {
        material::write(text, finish, shape.as_ref());
    }
}

fn write_transform(text: &mut Text, transform: &Transform) {
    text.set("double3 xformOp:translate", Triple(transform.translation));
    text.set("double3 xformOp:rotateXYZ", Triple(transform.rotation));
    text.set("double3 xformOp:scale", Triple(transform.scale));
    text.set("uniform token[] xformOpOrder", Tokens(&["xformOp:translate", "xformOp:rotateXYZ", "xformOp:scale"]));
}
