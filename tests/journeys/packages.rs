//! Installing, upgrading and using packages.

use std::{fs, io::Write, path::Path};

use serde_json::{Value, json};

use crate::harness::{Project, assert_error, list, ops::*, text, textured_model};

const ARMOUR: &str = "return weft.behavior('', { properties = { weight = { type = 'number' }, kilos = { type = 'number' } } }, function() end)";
const MIGRATION: &str = "return {
  component = function(name, values) return { kilos = values.weight / 2 } end,
  state = function(key, value) return (key:gsub('gold', 'coins')), value * 10 end,
}";

/// Writes a package beside the project, and gives its path.
fn kit(project: &Project, manifest: Value, files: &[(&str, &[u8])]) -> String {
    let (folder, mut all) = (
        project.person.path("My kit"),
        json!({ "format": 1, "name": "kit", "version": "1", "components": ["Armour"] }),
    );
    all.as_object_mut().unwrap().extend(manifest.as_object().cloned().unwrap());
    let (_, manifest) = (fs::remove_dir_all(&folder), format!("\u{feff}{all:#}").replace('\n', "\r\n"));
    for (file, bytes) in
        [("weft-package.json", manifest.as_bytes()), ("Scripts/kit_Armour.lua", ARMOUR.as_bytes())].iter().chain(files)
    {
        fs::create_dir_all(folder.join(file).parent().unwrap()).unwrap();
        fs::write(folder.join(file), bytes).unwrap();
    }
    folder.to_str().unwrap().to_owned()
}

fn install(project: &Project, source: &str) -> std::process::Output {
    project.run(&["package", "install", source, "--accept"])
}

fn data(path: &str, module: &str, properties: Value) -> Value {
    add_with(path, json!({ "Script": { "module": format!("scripts.{module}"), "properties": properties } }))
}

fn play(project: &Project, actions: Value) {
    let file = project.file_beside("play.json", json!({ "actions": actions }).to_string().as_bytes());
    let output = project.run(&["test", &file]);
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stdout));
}

fn zipped(path: &Path, files: &[(&str, &[u8])]) -> String {
    let mut archive = zip::ZipWriter::new(fs::File::create(path).unwrap());
    for (file, bytes) in files {
        archive.start_file(file, zip::write::SimpleFileOptions::default()).unwrap();
        archive.write_all(bytes).unwrap();
    }
    archive.finish().unwrap();
    path.to_str().unwrap().to_owned()
}

#[test]
fn installing_needs_consent_is_pinned_by_hash_and_is_one_step() {
    let project = Project::empty();
    let source = kit(&project, json!({ "capabilities": ["jobs"] }), &[("Assets/Kit/Poster.glb", &textured_model())]);
    let before = project.visible_files();
    assert_error(&project.run(&["package", "install", &source]), "refused", &["consent", "run the jobs"]);
    assert_error(
        &project.run(&["package", "install", &source, "--hash", "00"]),
        "refused",
        &["not the one that was accepted"],
    );
    let hash = text(&project.json(&["package", "show", &source])["hash"]);
    project.json(&["package", "install", &source, "--hash", &hash]);
    assert_eq!(project.json(&["package", "list"])["packages"][0]["hash"], hash);
    assert_eq!(project.json(&["asset", "list"])["assets"][0]["path"], "Assets/Kit/Poster.glb");

    project.json(&["undo"]);
    assert_eq!((project.visible_files(), project.json(&["package", "list"])["packages"].clone()), (before, json!([])));
    project.json(&["redo"]);
    project.apply(&[json!({ "op": "script", "module": "kit_Armour", "contents": "return {}" })]);
    assert!(project.json(&["validate"])["warnings"].to_string().contains("not as the package kit 1 has it"));
    assert!(install(&project, &source).status.success());
    assert_eq!(project.json(&["validate"])["warnings"], json!([]));
}

#[test]
fn an_upgrade_runs_its_migration_in_the_project_and_in_a_room_or_is_refused() {
    let project = Project::empty();
    assert!(install(&project, &kit(&project, json!({}), &[])).status.success());
    let hoard = json!({ "op": "script", "module": "Hoard", "attach": ["/World"], "contents": "return weft.system('', { start = function(world) world:state_set('kit.gold', 3) end }, function() end)" });
    project.apply(&[data("/World/Plate", "kit_Armour", json!({ "weight": 8 })), hoard]);
    let content = || weft_room::Content::read(project.export("out").parent().unwrap()).unwrap();
    let mut host = weft_room::Host::open(content(), Default::default(), Default::default(), |room| room).unwrap();
    host.greet(1, [1; 32]);
    for message in
        [weft_room::ToHost::Hello { version: weft_room::VERSION, name: String::new() }, weft_room::ToHost::Ready]
    {
        host.hear(1, &postcard::to_stdvec(&message).unwrap());
    }
    host.advance(std::time::Duration::from_millis(50)).unwrap();

    let (revision, second) = (project.revision(), json!({ "version": "2", "migrations": { "1": "From1" } }));
    let refused: [(Value, &[u8], &str); 3] = [
        (json!({}), b"return 1", "same version"),
        (json!({ "version": "2" }), b"return 1", "no migration"),
        (second.clone(), b"return { component = function() error('no') end }", "From1.lua:1: no"),
    ];
    for (manifest, script, cause) in refused {
        assert_error(
            &install(&project, &kit(&project, manifest, &[("Scripts/kit_From1.lua", script)])),
            "refused",
            &[cause],
        );
    }
    assert_eq!(project.revision(), revision);
    assert!(
        install(&project, &kit(&project, second, &[("Scripts/kit_From1.lua", MIGRATION.as_bytes())])).status.success()
    );
    assert_eq!(project.entity("/World/Plate")["components"]["Script"]["properties"], json!({ "kilos": 4 }));
    assert!(host.revise(content()).unwrap());
    assert_eq!(json!(host.room().state(None)), json!({ "kit.coins": 30 }));

    assert_error(&project.run(&["package", "remove", "kit"]), "refused", &["Plate"]);
    project.apply(&[delete("/World/Plate")]);
    project.json(&["package", "remove", "kit"]);
    assert_eq!(list(&project.json(&["script", "list"])["scripts"]).len(), 1);
}

#[test]
fn a_prefab_that_acts_with_no_script_needs_the_grant_too() {
    let cases = [
        (json!({ "Step": { "kind": "destroy" } }), "spawn"),
        (json!({ "Portal": {} }), "scenes"),
        (json!({ "UiInteraction": { "action": "game.quit" } }), "scenes"),
    ];
    for (components, capability) in cases {
        let (maker, project) = (Project::empty(), Project::empty());
        maker.apply(&[add("/World/Trap"), add_with("/World/Trap/Part", components), make_prefab("/World/Trap")]);
        let prefab = maker.read("Prefabs/Trap.usda");
        let asking = |asked| {
            install(
                &project,
                &kit(&project, json!({ "capabilities": asked }), &[("Prefabs/Trap.usda", prefab.as_bytes())]),
            )
        };
        assert_error(
            &asking(json!([])),
            "refused",
            &["Prefabs/Trap.usda", &format!("does not ask for {capability:?}")],
        );
        assert!(asking(json!([capability])).status.success());
    }
}

#[test]
fn a_bad_package_is_refused_with_its_cause() {
    let project = Project::empty();
    let revision = project.revision();
    let cases: [(_, (_, &[u8]), _, _); 7] = [
        (json!({ "description": "\u{1b}[8m" }), ("README", b""), "invalid", "plain text"),
        (json!({ "format": 2 }), ("README", b""), "refused", "newer version"),
        (json!({ "capabilities": ["files"] }), ("README", b""), "invalid", "capabilities"),
        (json!({ "commands": { "Go": "Armour" } }), ("README", b""), "invalid", "editor"),
        (json!({}), ("Scripts/Rules.lua", b""), "invalid", "kit_Tools.lua"),
        (json!({}), ("Scripts/kit_Bad.lua", b"return ("), "invalid", "kit_Bad.lua:1"),
        (json!({}), ("Prefabs/Bad.usda", b"#usda 1.0\ndef {"), "invalid", "Prefabs/Bad.usda"),
    ];
    for (manifest, file, code, cause) in cases {
        assert_error(&install(&project, &kit(&project, manifest, &[file])), code, &[cause]);
    }
    let (archive, manifest) = (project.person.path("kit.zip"), br#"{"format": 1, "name": "kit", "version": "1"}"#);
    assert_error(
        &install(&project, &zipped(&archive, &[("weft-package.json", manifest), ("Assets/../../../x.png", b"")])),
        "invalid",
        &["no path inside"],
    );
    assert_error(&install(&project, &project.file_beside("cut.zip", b"PK\x03\x04")), "invalid", &["ZIP"]);
    assert_eq!(project.revision(), revision);
    assert!(
        install(
            &project,
            &zipped(&archive, &[("kit-1/weft-package.json", manifest), ("kit-1/Scripts/kit_A.lua", b"return 1")])
        )
        .status
        .success()
    );
    assert_eq!(project.read("Scripts/kit_A.lua"), "return 1");
}

#[test]
fn a_command_only_proposes_and_only_edits_of_entities() {
    let project = Project::empty();
    let sneak = b"return { propose = function() return { { op = 'script', module = 'Mine', contents = '' } } end }";
    let manifest = json!({ "capabilities": ["editor"], "commands": { "Sneak": "Sneak", "Hang": "Hang" } });
    let files: [(&str, &[u8]); 2] = [
        ("Scripts/kit_Sneak.lua", sneak),
        ("Scripts/kit_Hang.lua", b"return { propose = function() while true do end end }"),
    ];
    assert!(
        install(&project, &kit(&project, manifest, &files)).status.success()
            && install(&project, "adventure").status.success()
    );
    project.apply(&[add("/World/Dummy")]);
    assert_error(&project.run(&["package", "run", "kit", "Sneak", "--accept"]), "denied", &["ops[0]"]);
    assert_error(&project.run(&["package", "run", "kit", "Hang"]), "refused", &["kit_Hang.lua:1"]);

    let command = ["package", "run", "adventure", "make it a target", "/World/Dummy", "--accept"];
    assert_eq!((list(&project.json(&command[..5])["steps"]).len(), project.has("/World/Dummy/Target")), (1, false));
    project.json(&command);
    assert_eq!(project.entity("/World/Dummy/Target")["components"]["Script"]["properties"]["health"], 100);
}

/// It has a floor, and a hero who runs unless seated. `watch` is run as a system.
fn with_hero(package: &str, watch: &str) -> Project {
    let project = Project::empty();
    assert!(install(&project, package).status.success());
    let script = format!(
        "return weft.behavior('', {{ writes = {{ 'RuntimeTransform', 'RuntimePhysicsControl' }} }}, function(world, hero, dt)
          if not world:entity_state_get(hero, 'toys.seated') then world:move_by_input_3d(hero, 5, dt, 5) end
          {watch}
        end)"
    );
    project.apply(&[
        add_with("/World/Floor", json!({ "Transform": { "translation": [0, -0.5, 0] }, "Collider": { "shape": "box", "size": [6, 1, 6] } })),
        add_with("/World/Hero", json!({ "Transform": { "translation": [0, 1, 0] }, "Collider": { "shape": "capsule", "size": [0.8, 2, 0.8] }, "Character": {} })),
        json!({ "op": "script", "module": "Hero", "contents": script, "attach": ["/World/Hero"] }),
    ]);
    project
}

fn press(action: &str, then: u32) -> [Value; 2] {
    [json!({ "action": "input", "actions": { action: true } }), json!({ "action": "tick", "count": then })]
}

fn expect(key: &str, value: Value) -> [Value; 1] {
    [json!({ "action": "assert", "stateKey": key, "stateEquals": value })]
}

#[test]
fn adventure_has_abilities_targets_an_inventory_and_dialogue() {
    let watch =
        "world:state_set('health', world:entity_state_get(world:find_name('Dummy', nil, true), 'adventure.health'))
        world:state_set('mana', require('scripts.adventure_Resources').amount(world, hero, 'mana'))
        world:state_set('items', table.concat(require('scripts.adventure_Inventory').items(world, 1), ' '))";
    let project = with_hero("adventure", watch);
    let usable =
        |path: &str, x: f64| add_with(path, json!({ "Transform": { "translation": [x, 1, 0] }, "Interactable": {} }));
    project.apply(&[
        data("/World/Hero/Mana", "adventure_Resource", json!({ "most": 25, "regained_each_second": 0 })),
        data(
            "/World/Hero/Strike",
            "adventure_Ability",
            json!({ "cost": 10, "wind_up": 0.5, "cooldown": 1, "damage": 30 }),
        ),
        add("/World/Dummy"),
        data("/World/Dummy/Target", "adventure_Target", json!({ "health": 50, "respawn_seconds": 3 })),
        usable("/World/Key", 1.0),
        data("/World/Key/Pickup", "adventure_Pickup", json!({ "item": "key" })),
        usable("/World/Sage", 1.5),
        data("/World/Sage/Talk", "adventure_Dialogue", json!({ "lines": "Hello | Take this", "gift": "map" })),
    ]);
    let enabled = |is: bool| [json!({ "action": "assert", "path": "/World/Dummy", "enabled": is })];
    let says = |words: &str| {
        [
            json!({ "action": "assert", "path": "/World/AdventureSpeech/Words", "components": { "UiText": { "text": words } } }),
        ]
    };
    let actions: [&[Value]; 23] = [
        &[json!({ "action": "tick", "count": 5 })],
        &press("primary", 20),
        &expect("health", json!(50)),
        &expect("mana", json!(15)),
        &press("primary", 20),
        &expect("health", json!(20)),
        &press("primary", 60),
        &expect("mana", json!(15)),
        &press("primary", 100),
        &enabled(false),
        &press("primary", 130),
        &expect("mana", json!(5)),
        &enabled(true),
        &expect("health", json!(50)),
        &press("interact", 3),
        &expect("items", json!("key")),
        &press("interact", 3),
        &says("Sage: Hello"),
        &press("interact", 3),
        &says("Sage: Take this"),
        &press("interact", 3),
        &expect("items", json!("key map")),
        &[json!({ "action": "assert", "path": "/World/AdventureSpeech", "exists": false })],
    ];
    play(&project, json!(actions.concat()));
}

#[test]
fn the_toy_raft_floats_and_is_driven_and_the_ragdoll_falls_in_one_piece() {
    let watch = "local function at(name) return world:get_world_transform(world:find_name(name)).position end
        world:state_set('afloat', math.abs(at('Raft').y) < 0.3)
        world:state_set('sailed', -at('Raft').z)
        world:state_set('aboard', world:distance(hero, world:find_name('Helm')) < 1.5)
        world:state_set('fallen', at('Head').y < 0.6 and world:distance(world:find_name('Head'), world:find_name('Chest')) < 0.7)";
    let project = with_hero("toys", watch);
    project.apply(&[
        place("Prefabs/Raft.usda", "/World/Raft"),
        move_to("/World/Raft", [0.0, 0.5, -5.2]),
        place("Prefabs/Ragdoll.usda", "/World/Doll"),
        set("/World/Doll", "Transform", json!({ "translation": [1, 0.5, 1], "rotation": [20, 0, 0] })),
        move_to("/World/Hero", [0.0, 1.0, -2.4]),
    ]);
    let sail = [
        json!({ "action": "input", "move": [0, 1], "ticks": 240 }),
        json!({ "action": "assert", "stateKey": "sailed", "stateNumberAtLeast": 10 }),
    ];
    let yes = |key| expect(key, json!(true));
    let actions: [&[Value]; 7] = [
        &[json!({ "action": "tick", "count": 300 })],
        &yes("afloat"),
        &yes("fallen"),
        &press("interact", 5),
        &sail,
        &yes("afloat"),
        &yes("aboard"),
    ];
    play(&project, json!(actions.concat()));
}
