//! Files under `Scripts/`.

use std::fs;

use serde_json::json;

use super::{problems, wait_for_problem};
use crate::harness::{MAIN, Project, assert_error, eventually, list, ops::add, same, text, wait_until_level};

pub(super) const FILE: &str = "Scripts/Mover.lua";
const MOVER: &str = r#"local function pace()
  return 1
end

local function height()
  return 0
end

return weft.behavior("scripts.Mover", {}, function(world, entity, dt)
  world:translate(entity, pace() * dt, height(), 0)
end)
"#;

/// [`MOVER`] with other results for its two functions.
fn mover(pace: u8, height: u8) -> String {
    let paced = MOVER.replace("pace()\n  return 1", &format!("pace()\n  return {pace}"));
    paced.replace("height()\n  return 0", &format!("height()\n  return {height}"))
}

/// `/World/Cart` runs [`MOVER`].
pub(super) fn scripted() -> Project {
    let project = Project::empty();
    let script = json!({ "op": "script", "module": "Mover", "contents": MOVER, "attach": ["/World/Cart"] });
    project.apply(&[add("/World/Cart"), script]);
    project
}

fn closed_and_served(scenario: impl Fn(&Project)) {
    for is_served in [false, true] {
        println!("served: {is_served}");
        let project = scripted();
        let _serving = is_served.then(|| project.serve());
        scenario(&project);
    }
}

fn write(project: &Project, contents: &str) {
    project.apply(&[json!({ "op": "script", "module": "Mover", "contents": contents })]);
}

fn stored(project: &Project, name: &str) -> String {
    text(&project.json(&["script", "show", name])["contents"])
}

fn files(project: &Project) -> Vec<String> {
    list(&project.json(&["script", "list"])["scripts"]).iter().map(|script| text(&script["file"])).collect()
}

/// Until both the project and its file have the text.
#[track_caller]
fn wait_for(project: &Project, wanted: &str) {
    eventually("the script has the text", || same(stored(project, "Mover").as_str(), wanted));
    eventually("its file has the text", || {
        same(&*String::from_utf8_lossy(&fs::read(project.root.join(FILE)).unwrap()), wanted)
    });
}

#[test]
fn case_14_a_script_that_is_edited_with_weft_closed_is_taken_in_as_one_step() {
    let project = scripted();
    assert_eq!(project.read(FILE), MOVER);
    project.save(FILE, &mover(2, 0));
    project.save("Scripts/Größe.lua", "return {}");
    project.apply(&[add("/World/Other")]);
    assert_eq!([stored(&project, "Mover"), project.read(FILE)], [mover(2, 0), mover(2, 0)]);
    assert_eq!(files(&project), ["Scripts/Größe.lua", FILE]);
    assert_eq!(project.json(&["log", FILE])["entries"][0]["label"], "Edit 2 files outside Weft");

    project.json(&["undo"]);
    project.json(&["undo"]);
    assert_eq!((project.read(FILE).as_str(), project.root.join("Scripts/Größe.lua").exists()), (MOVER, false));
}

#[test]
fn case_15_a_script_may_have_crlf_a_byte_order_mark_or_utf_16() {
    closed_and_served(|project| {
        project.save(FILE, &format!("\u{feff}{}", mover(2, 0).replace('\n', "\r\n")));
        wait_for(project, &mover(2, 0));
        let wide = format!("\u{feff}{}", mover(3, 0));
        fs::write(project.root.join(FILE), Vec::from_iter(wide.encode_utf16().flat_map(u16::to_le_bytes))).unwrap();
        wait_for(project, &mover(3, 0));

        let revision = project.revision();
        project.save(FILE, &mover(3, 0).replace('\n', "\r\n"));
        wait_for(project, &mover(3, 0));
        assert_eq!(project.revision(), revision);
    });
}

#[test]
fn case_15_a_half_written_script_is_reported_left_alone_and_taken_in_once_whole() {
    closed_and_served(|project| {
        let whole = mover(1, 5);
        let cuts = [
            (&whole[..whole.find("height(),").unwrap()], 10),
            (&MOVER[..MOVER.find("return weft").unwrap()], 8),
            ("", 1),
        ];
        for (half, line) in cuts {
            project.save(FILE, half);
            wait_for_problem(project, &[&format!("{FILE}:{line}: ")]);
            assert_error(&project.run(&["validate"]), "invalid", &[FILE]);
            assert_eq!(stored(project, "Mover"), MOVER);
        }
        write(project, &mover(2, 0));
        assert_eq!(project.read(FILE), "");

        project.save(FILE, &whole);
        wait_for(project, &mover(2, 5));
        assert_eq!(problems(project), [""; 0]);
    });
}

#[test]
fn a_stale_buffer_keeps_a_teammates_lines_however_often_it_is_saved() {
    let a = scripted();
    let _serving_a = a.serve();
    let b = a.teammate();
    let _serving_b = b.serve();
    let helper = "local function spare()\n  return nil\nend\n\n";
    for theirs in [mover(1, 4), format!("{helper}{}", mover(1, 5))] {
        write(&b, &theirs);
        wait_for(&a, &theirs);
    }
    for pace in [2, 3, 1] {
        a.save(FILE, &mover(pace, 0));
        [&a, &b].into_iter().for_each(|project| wait_for(project, &format!("{helper}{}", mover(pace, 5))));
    }
}

#[test]
fn an_older_text_takes_back_my_own_work_at_once_and_a_teammates_at_the_second_save() {
    let a = scripted();
    write(&a, &mover(2, 0));
    a.save(FILE, MOVER);
    wait_for(&a, MOVER);

    let _serving_a = a.serve();
    let b = a.teammate();
    write(&b, &mover(1, 5));
    b.json(&["sync"]);
    wait_for(&a, &mover(1, 5));
    a.save(FILE, MOVER);
    wait_for(&a, &mover(1, 5));
    assert!(text(&a.json(&["validate"])["warnings"][0]["message"]).contains("save it once more"));
    a.save(FILE, MOVER);
    wait_for(&a, MOVER);
}

#[test]
fn a_wholly_new_text_replaces_every_earlier_one() {
    let project = scripted();
    write(&project, &format!("{MOVER}-- A last word, which the new text lacks.\n"));
    project.save(FILE, "return { answer = 42 }\n");
    wait_for(&project, "return { answer = 42 }\n");
}

#[test]
fn case_2_and_19_files_that_two_people_save_while_apart_all_arrive() {
    let a = scripted();
    let serving = a.serve();
    let b = a.teammate();
    serving.stop();
    for (project, edited, own) in [(&a, mover(2, 0), "return 'a'\n"), (&b, mover(1, 5), "return 'b'\n")] {
        project.save(FILE, &edited);
        project.save("Scripts/Own.lua", own);
        project.save("Scripts/Pulled.lua", "return 'the same file on both'\n");
    }
    let _serving = (a.serve(), b.serve());
    wait_until_level(&a, &b);
    [&a, &b].into_iter().for_each(|project| wait_for(project, &mover(2, 5)));
    let mut texts: Vec<String> = files(&a).iter().skip(1).map(|file| stored(&b, file)).collect();
    texts.sort();
    assert_eq!(texts, ["return 'a'\n", "return 'b'\n", "return 'the same file on both'\n"]);
}

#[test]
fn renaming_either_the_file_or_the_script_renames_both_and_a_deleted_file_comes_back() {
    let project = scripted();
    let module = || text(&project.entity("/World/Cart")["components"]["Script"]["module"]);
    fs::rename(project.root.join(FILE), project.root.join("Scripts/Glider.lua")).unwrap();
    assert_eq!((module(), files(&project)), ("scripts.Glider".into(), vec!["Scripts/Glider.lua".into()]));

    let _serving = project.serve();
    project.json(&["script", "rename", "Glider", "Mover"]);
    project.wait_for_text(MAIN, "scripts.Mover");
    eventually("the old file is gone", || same(project.root.join("Scripts/Glider.lua").exists(), false));
    fs::remove_file(project.root.join(FILE)).unwrap();
    eventually("the file is back", || same(fs::read_to_string(project.root.join(FILE)).ok().as_deref(), Some(MOVER)));
}

#[test]
fn an_unfinished_edit_goes_to_its_own_workspace_even_if_the_script_was_deleted_meanwhile() {
    let project = scripted();
    project.save(FILE, "return (");
    project.json(&["workspace", "new", "idea", "--switch"]);
    project.json(&["-w", "main", "script", "delete", "Mover", "--force"]);
    project.save(FILE, &mover(2, 0));
    assert_eq!(project.json(&["-w", "main", "script", "show", "Mover"])["contents"], mover(2, 0));
    wait_for(&project, MOVER);
}

#[test]
fn a_file_that_cannot_be_a_script_is_reported_and_left_alone() {
    let project = scripted();
    let huge = format!("--{}", "x".repeat(1 << 20));
    let mut cases = vec![
        ("Scripts/My script.lua", b"return {}".as_slice(), "try \"My_script\""),
        ("Scripts/Huge.lua", huge.as_bytes(), "at most 1 MiB"),
        ("Scripts/Latin.lua", b"\n-- caf\xe9\n", "Latin.lua:2: "),
    ];
    cases.extend((!project.root.join("Scripts/mover.lua").exists()).then_some((
        "Scripts/mover.lua",
        b"return 1".as_slice(),
        "letter case",
    )));
    for (file, bytes, words) in cases {
        fs::write(project.root.join(file), bytes).unwrap();
        wait_for_problem(&project, &[file, words]);
        assert_eq!(fs::read(project.root.join(file)).unwrap(), bytes);
        fs::remove_file(project.root.join(file)).unwrap();
    }
    ["Scripts/Empty.lua", "Scripts/.#Mover.lua", "Scripts/Mover.lua~"].iter().for_each(|file| project.save(file, ""));
    assert_eq!((files(&project), problems(&project)), (vec![FILE.to_owned()], vec![]));
}

#[test]
fn a_project_carries_the_definitions_and_keeps_the_persons_own_configuration() {
    let project = Project::empty();
    let definitions = project.read("Types/weft.lua");
    assert!(definitions.starts_with("---@meta") && definitions.contains("function World:raycast("));
    let configuration: serde_json::Value = serde_json::from_str(&project.read(".luarc.json")).unwrap();
    assert_eq!(configuration["workspace.library"], json!(["Types"]));

    project.save(".luarc.json", "{}");
    fs::remove_dir_all(project.root.join("Types")).unwrap();
    project.apply(&[add("/World/Crate")]);
    assert_eq!([project.read("Types/weft.lua"), project.read(".luarc.json")], [definitions, "{}".into()]);
}
