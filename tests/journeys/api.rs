//! The guard in front of the loopback API. Every request goes to the journey's own server.

use serde_json::json;

use crate::harness::{Project, ops::add};

#[test]
fn a_request_needs_the_token_and_the_servers_own_origin_and_host() {
    let project = Project::empty();
    let (revision, serving) = (project.revision(), project.serve());
    let (api, transaction) = (&serving.api, json!({ "ops": [add("/World/Crate")] }));

    let (right, wrong) = (api.authorization(), format!("Bearer {}", "0".repeat(api.token.len())));
    let token = ("Authorization", right.as_str());
    let foreign_host = api.origin.replace("http://127.0.0.1", "elsewhere.invalid");
    let refused = [
        (vec![], 401),
        (vec![("Authorization", "Bearer")], 401),
        (vec![("Authorization", wrong.as_str())], 401),
        (vec![token, ("Origin", "http://elsewhere.invalid")], 403),
        (vec![token, ("Origin", "null")], 403),
        (vec![token, ("Host", foreign_host.as_str())], 403),
    ];
    for (headers, expected) in refused {
        for path in ["commands/apply", "upload?batch=one&name=Crate.glb"] {
            let (status, answer) = api.post(path, &headers, &transaction).unwrap();
            assert_eq!(status, expected, "{path} with {headers:?}: {answer}");
            assert_eq!(answer["error"]["code"], "denied");
        }
    }
    assert_eq!(project.revision(), revision);

    let (status, answer) = api.post("commands/apply", &[token, ("Origin", api.origin.as_str())], &transaction).unwrap();
    assert_eq!(status, 200, "{answer}");
    assert_eq!(answer["revision"], project.revision());
    assert!(project.has("/World/Crate"));
}
