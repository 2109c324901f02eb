//! Having an integration test also makes `cargo test` build this executable, which the journeys run.

#[test]
fn an_unknown_flag_is_wrong_usage() {
    let status =
        std::process::Command::new(env!("CARGO_BIN_EXE_weft-player")).arg("--no-such-flag").output().unwrap().status;
    assert_eq!(status.code(), Some(2));
}
