//! New assets, their settings, and what uses them.

use serde_json::json;
use weft_core::{ErrorCode, Target, commands::*};

use super::{
    art::{GREEN, cart_nodes, glb, png},
    studio::{Studio, transaction},
    *,
};
use crate::team::{add, delete};

#[test]
fn a_model_with_parts_is_an_instance_and_one_without_is_an_entity_and_each_import_undoes() {
    let studio = Studio::empty();
    let cart = studio.import("Cart.glb", &glb(&cart_nodes(), None), json!({ "at": "/World", "folder": "Props" }));
    assert_eq!((cart.path.as_str(), cart.entity), ("Assets/Props/Cart.glb", Some(studio.entity("/World/Cart").id)));
    assert_eq!(studio.below("/World/Cart"), ["Body", "Body/Wheel", "Flag"]);
    assert_eq!(studio.position("/World/Cart/Body/Wheel"), [2.0, 1.0, 0.0]);
    studio.import("Sign.glb", &glb(&[json!({ "mesh": 0 })], None), json!({ "at": "/World/Sign" }));
    assert_eq!((studio.below("/World/Sign").len(), studio.entity("/World").triangles), (0, Some(4)));
    let (files, entities) = (studio.files(), studio.entities());
    assert_eq!(files, ["Assets/Props/Cart.glb", "Assets/Sign.glb", "Prefabs/Cart.usda"]);

    (0..2).for_each(|_| _ = studio.run(Undo {}));
    assert_eq!((studio.files(), studio.below("/World")), (vec![], vec![]));
    (0..2).for_each(|_| _ = studio.run(Redo {}));
    assert_eq!((studio.files(), studio.entities()), (files, entities));
}

#[test]
fn the_same_file_is_the_same_asset_and_another_of_its_name_gets_a_number() {
    let studio = Studio::empty();
    let first = studio.import("Coat.png", &png(2, 2), json!({}));
    let again = studio.import("Coat.png", &png(2, 2), json!({ "folder": "Looks" }));
    assert_eq!((again.asset, again.revision), (first.asset, first.revision));
    assert_eq!(again.warnings, ["Coat.png is in the project already, and stays at Assets/Coat.png"]);

    let other = studio.import("Coat.png", &png(4, 4), json!({}));
    assert_eq!(studio.files(), ["Assets/Coat.png", "Assets/Coat_2.png"]);
    assert!(other.warnings.concat().contains("--replace"), "{:?}", other.warnings);
}

#[test]
fn an_import_that_is_refused_changes_and_stores_nothing() {
    let studio = Studio::with_carts();
    let (changes, model, image) = (studio.run(Status {}).changes, glb(&cart_nodes()[2..], None), png(2, 2));
    for (file, bytes, options, code, cause) in [
        ("Cut.glb", &model[..model.len() / 2], json!({ "replace": "Cart" }), ErrorCode::BadAsset, "Cut.glb"),
        ("Coat.png", &image[..], json!({ "replace": "Cart" }), ErrorCode::Refused, "Coat.png is an image"),
        ("Coat.png", &image[..], json!({ "at": "/World/Coat" }), ErrorCode::Refused, "only a model"),
        ("Flag.glb", &model[..], json!({ "replace": "Wagon" }), ErrorCode::NotFound, "Wagon"),
        ("Flag.glb", &model[..], json!({ "at": "/World/Yard/Flag" }), ErrorCode::NotFound, "/World/Yard"),
        ("Flag.glb", &model[..], json!({ "settings": { "scale": -1 } }), ErrorCode::Invalid, "settings.scale"),
    ] {
        let error = studio.try_import(file, bytes, options).unwrap_err();
        assert!(error.code == code && error.message.contains(cause), "{error:?}");
        assert_eq!((studio.run(Status {}).changes, studio.run(Collect { dry_run: Some(true) }).files), (changes, 0));
    }
}

#[test]
fn a_models_nodes_stay_where_its_cook_has_them_at_every_scale() {
    let studio = Studio::empty();
    let import = |options| _ = studio.import("Cart.glb", &glb(&cart_nodes(), None), options);
    let assert_scale = |scale: f64| {
        assert_eq!(studio.position("/World/Cart/Body/Wheel"), [2.0 * scale, scale, 0.0]);
        assert_eq!(studio.entity("/World/Cart").bounds, studio.entity("/World/Whole").bounds);
        assert_eq!(studio.show("Cart").model.unwrap().size, Some([4.0 * scale, 2.0 * scale, 3.0 * scale]));
    };
    import(json!({ "at": "/World/Cart", "settings": { "scale": 2 } }));
    studio.apply([json!({ "op": "add", "path": "/World/Whole", "components": { "MeshAsset": { "asset": "Cart" } } })]);
    assert_scale(2.0);
    studio.apply([set_asset("Cart", "ImportSettings.scale", json!(0.5))]);
    assert_scale(0.5);
    studio.reimport_cart(&cart_nodes());
    assert_scale(0.5);
    import(json!({ "replace": "Cart", "settings": { "scale": 4 } }));
    assert_scale(4.0);
    studio.apply([asset_op("clear", "Cart", json!({ "component": "ImportSettings" }))]);
    assert_scale(1.0);
    studio.run(Undo {});
    assert_scale(4.0);
}

#[test]
fn the_collider_and_the_largest_texture_change_the_cook_and_a_credit_does_not() {
    let studio = Studio::with_carts();
    let collision = || studio.show("Cart").model.unwrap().collision_triangles;
    assert_eq!(collision(), 3);
    studio.apply([set_asset("Cart", "ImportSettings.collider", json!("none"))]);
    assert_eq!(collision(), 0);

    let options = json!({ "settings": { "largestTexture": 4 }, "credit": { "licence": "CC0-1.0" } });
    let warnings = studio.import("Coat.png", &png(8, 4), options).warnings;
    let size = || studio.show("Coat").image.map(|image| (image.width, image.height));
    assert!(warnings.concat().contains("shrunk to 4x2"), "{warnings:?}");
    assert_eq!(size(), Some((4, 2)));
    let look = studio.show("Coat").asset.look;
    studio.apply([set_asset("Coat", "Credit.author", json!("Ada"))]);
    let credited = studio.show("Coat").asset;
    assert_eq!(credited.components["Credit"], json!({ "author": "Ada", "licence": "CC0-1.0", "source": "" }));
    assert_eq!(credited.look, look);

    studio.apply([set_asset("Coat", "ImportSettings.largestTexture", json!(8))]);
    assert_eq!(size(), Some((8, 4)));
    assert_ne!(studio.show("Coat").asset.look, look);
}

#[test]
fn used_by_lists_instances_overrides_prefabs_and_materials_but_not_a_models_own_nodes() {
    let studio = Studio::with_carts();
    studio.import("Coat.png", &png(2, 2), json!({}));
    studio.apply([add_material("Paint", ""), set_asset("Paint", "Material.colorMap", json!("Coat"))]);
    studio.apply([add("/World/Box"), set("/World/Box", "Sky.image", json!("Coat"))]);
    studio.apply([bind("/World/Other/Body/Wheel", "Paint")]);
    studio.apply_in("Prefabs/Cart", [bind("/Cart/Flag", "Paint")]);
    let users = |asset| {
        let mut users: Vec<String> = studio.show(asset).used_by.iter().map(ToString::to_string).collect();
        users.sort();
        users
    };
    assert_eq!(users("Cart"), ["/World/Cart in Scenes/Main.usda", "/World/Other in Scenes/Main.usda"]);
    assert_eq!(users("Paint"), ["/Cart/Flag in Prefabs/Cart.usda", "/World/Other/Body/Wheel in Scenes/Main.usda"]);
    assert_eq!(users("Coat"), ["/World/Box in Scenes/Main.usda", "Assets/Paint.material"]);

    studio.apply([delete("/World/Other")]);
    assert_eq!((users("Cart").len(), users("Paint").len()), (1, 1));
}

#[test]
fn a_models_prefab_is_renamed_deleted_and_brought_back_with_it() {
    let studio = Studio::with_carts();
    let entities = studio.entities();
    studio.apply([rename_asset("Cart", "Wagon.glb")]);
    assert_eq!(studio.files(), ["Assets/Wagon.glb", "Prefabs/Wagon.usda"]);
    assert_eq!(studio.entities(), entities);

    let error = studio.try_run(transaction([delete_asset("Wagon", false)])).unwrap_err();
    assert_eq!(error.code, ErrorCode::Refused);
    studio.apply([delete_asset("Wagon", true)]);
    assert_eq!((studio.files(), studio.below("/World").join(" ")), (vec![], "Cart Other".to_owned()));
    (0..2).for_each(|_| _ = studio.run(Undo {}));
    assert_eq!(studio.files(), ["Assets/Cart.glb", "Prefabs/Cart.usda"]);
    assert_eq!(studio.entities(), entities);
}

#[test]
fn case_26_a_texture_in_another_letter_case_or_with_backslashes_reaches_the_editor_and_the_export() {
    let studio = Studio::empty();
    let assert_textured = |imported: Imported| {
        assert_eq!(imported.warnings, [""; 0], "{}", imported.path);
        let (asset, loaded, _) = studio.project.load_asset(&Target::default(), &imported.path).unwrap();
        let images = &loaded.model(asset).unwrap().images;
        assert!(images.iter().any(|image| image.rgba[..4] == GREEN), "{} has lost its texture", imported.path);
    };
    studio.put("textures/bark.png", &png(4, 4));
    let model = glb(&[json!({ "mesh": 0 })], Some(r"Textures\BARK.PNG"));
    assert_textured(studio.import("Tree.glb", &model, json!({ "at": "/World/Tree" })));

    let exported = studio.run(ExportUsdz { output: studio.path("Wood.usdz") });
    assert_textured(studio.run(Import { file: exported.entry, ..Import::default() }));
}
