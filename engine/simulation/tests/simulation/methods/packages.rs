use std::sync::Arc;

use serde_json::json;
use weft_format::{Capability, Edit, GameSettings, Package};

use crate::game::{Game, behavior, expect_one, system};

fn install(game: &mut Game, capabilities: &[Capability]) {
    let package = Package {
        capabilities: capabilities.iter().copied().collect(),
        modules: ["scripts.kit_Armour", "scripts.kit_Tools"].map(|module| (module.into(), String::new())).into(),
        components: [("Armour".to_owned(), "scripts.kit_Armour".into())].into(),
        ..Package::default()
    };
    game.apply(&Edit::Settings(Arc::new(GameSettings {
        packages: [("kit".into(), package.into())].into(),
        ..GameSettings::default()
    })));
}

#[test]
fn data_gives_a_package_components_values() {
    let mut game = Game::new(&json!({"Knight": {}, "Knight/Plate": {"runs": "kit_Armour"}}));
    install(&mut game, &[]);
    game.write("kit_Armour", &behavior("{ properties = { weight = { type = 'number', default = 9 } } }", "")).run(
        "local armour, holder = world:data(Knight, 'kit.Armour') equal(armour.weight, 9) equal(holder, Plate)
        equal(world:data(Plate, 'kit.Armour'), nil) assert(tostring(refuses('data', Knight, 'kit.Armor')):find('kit.Armour'))",
    );
}

#[test]
fn a_package_is_held_to_its_grant_whoever_calls_whom() {
    let quitter = "return function(world) return world:quit() end";
    let cases = [
        ("kit_Armour", "world:quit()"),
        ("Own", "require('scripts.kit_Tools')(world)"),
        ("kit_Armour", "require('scripts.Helper')(world)"),
    ];
    for (runner, body) in cases {
        let mut game = Game::empty();
        install(&mut game, &[Capability::Spawn]);
        game.write("kit_Tools", quitter).write("Helper", quitter).attach(runner, &system("{}", body));
        expect_one(&game.errors_in(2), "Scripts/", "the package kit may not change the scene");
        assert!(!game.simulation.has_quit());
        install(&mut game, &[Capability::Scenes]);
        assert!(game.tick(1).simulation.has_quit());
    }
}
