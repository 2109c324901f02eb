//! `weft-relay`, alone and with a bucket.

use std::{env, fs, net::TcpListener, path::PathBuf, process::Command};

use serde_json::Value;

use crate::harness::{ops::add, *};

pub(super) struct Relay {
    pub(super) process: Process,
    ready: Value,
}

impl Relay {
    pub(super) fn command(operator: &Person, arguments: &[&str]) -> Command {
        let mut command = operator.command(executable("weft-relay"));
        command.args(["--data", "relay data", "--json"]).args(arguments);
        command
    }

    #[track_caller]
    pub(super) fn start(operator: &Person, arguments: &[&str]) -> Self {
        Self::of(&mut Self::command(operator, arguments))
    }

    #[track_caller]
    fn of(command: &mut Command) -> Self {
        let mut process = Process::start(command);
        let ready: Value = serde_json::from_str(&process.first_line()).unwrap();
        assert!(ready["error"].is_null(), "{ready}");
        Self { process, ready }
    }

    fn get(&self, path: &str) -> (u16, String) {
        let mut response = agent().get(format!("{}{path}", text(&self.ready["metrics"]))).call().unwrap();
        (response.status().as_u16(), response.body_mut().read_to_string().unwrap())
    }
}

/// Has `operator` start a relay for `project`, whose owner then goes offline.
#[track_caller]
fn invite_relay(project: &Project, operator: &Person) -> Relay {
    let serving = project.serve();
    let relay = Relay::start(operator, &[&project.invite("relay")]);
    serving.stop();
    relay
}

#[test]
fn two_people_who_are_never_online_together_converge_through_a_relay_that_is_killed_midway() {
    let (a, operator) = (Project::empty(), Person::new());
    a.import_poster();
    let mut relay = invite_relay(&a, &operator);
    assert_eq!(relay.ready["projects"][0]["state"], "synced");
    // The relay has never heard of this invite.
    let ticket = a.invite("editor");
    let b = Project::join(Person::new(), &ticket);
    assert_eq!((b.paths(), b.status()["missingFiles"].as_u64()), (a.paths(), Some(0)));

    b.apply(&[add("/World/FromB")]);
    b.json(&["sync"]);
    let metrics = relay.ready["metrics"].clone();
    relay.process.kill();
    a.apply(&[add("/World/FromA")]);
    assert_error(&a.run(&["sync", "--timeout", "1"]), "unreachable", &["saved here"]);
    let mut relay = Relay::start(&operator, &[]);
    assert_eq!(relay.ready["metrics"], metrics);
    for project in [&a, &b] {
        project.json(&["sync"]);
    }
    wait_until_level(&a, &b);
    assert!(a.has("/World/FromB") && b.has("/World/FromA"));
    relay.process.stop();

    // A new relay is filled by any peer, and a removal reaches it as it does anyone.
    let operator = Person::new();
    let _relay = invite_relay(&a, &operator);
    let newcomer = Project::join(Person::new(), &a.invite("viewer"));
    wait_until_level(&b, &newcomer);
    a.json(&["sync"]);
    a.json(&["members", "remove", &newcomer.me()]);
    a.json(&["sync"]);
    assert_error(&newcomer.run(&["sync"]), "denied", &["removed you"]);
}

#[test]
fn a_relay_that_starts_while_its_inviter_is_away_gets_in_at_the_next_sync() {
    let (a, operator) = (Project::empty(), Person::new());
    let mut relay = Relay::start(&operator, &[&a.invite("relay")]);
    assert_ne!(relay.ready["projects"][0]["state"], "synced");
    relay.process.stop();
    let _relay = Relay::start(&operator, &[]);
    a.json(&["sync", "--timeout", "60"]);
    assert_eq!(Project::join(Person::new(), &a.invite("viewer")).revision(), a.revision());
}

#[test]
fn a_relay_keeps_the_projects_that_its_operator_chooses_within_a_quota() {
    let (small, large, operator) = (Project::empty(), Project::empty(), Person::new());
    let _servers = [small.serve(), large.serve()];
    let refusal = |arguments: &[&str]| Relay::command(&operator, arguments).output().unwrap();
    assert_error(&refusal(&[&small.invite("editor")]), "refused", &["--role relay"]);
    assert_error(&refusal(&["weftnonsense"]), "bad_ticket", &["cut short"]);
    let mut relay = Relay::start(&operator, &["--quota", "16K", &small.invite("relay"), &large.invite("relay")]);
    assert_error(&refusal(&[]), "refused", &["another weft-relay"]);

    large.apply(&ops::crates(1000));
    relay.process.wait_for_log("would pass the 16384 bytes");
    eventually("the editor is told", || {
        same(large.status()["problems"].to_string().contains("relay's operator"), true)
    });
    small.apply(&[add("/World/Crate")]);
    small.json(&["sync"]);
    let id = |project: &Project| text(&project.json(&["link"])["link"]).replace("weft://v1/", "");
    let (status, metrics) = relay.get("/metrics");
    for (project, behind) in [(&small, 0), (&large, 1)] {
        let changes = project.status()["changes"].as_u64().unwrap() - behind;
        assert!(
            metrics.contains(&format!("weft_relay_changes{{project=\"{}\"}} {changes}\n", id(project))),
            "{metrics}"
        );
    }
    assert_eq!((status, relay.get("/health").0), (200, 200));
    assert!(small.json(&["members"])["members"].to_string().contains(r#""name":"Relay""#));

    relay.process.stop();
    let relay = Relay::start(&operator, &["--forget", &id(&large)]);
    assert_eq!(list(&relay.ready["projects"]).iter().map(|it| text(&it["id"])).collect::<Vec<_>>(), [id(&small)]);
}

/// SeaweedFS, on loopback.
struct S3 {
    process: Process,
    endpoint: String,
    _host: Person,
}

impl S3 {
    fn start() -> Option<Self> {
        let Some(weed) = env::var_os("WEFT_TEST_WEED").map(PathBuf::from).filter(|path| path.is_file()) else {
            announce_skip("SeaweedFS, at WEFT_TEST_WEED");
            return None;
        };
        let (host, listeners) = (Person::new(), [(); 8].map(|()| TcpListener::bind("127.0.0.1:0").unwrap()));
        let ports = listeners.map(|listener| listener.local_addr().unwrap().port());
        let mut command = host.command(&weed);
        command.args(["server", "-s3", "-dir=.", "-ip=127.0.0.1", "-master.telemetry=false", "-s3.port.iceberg=0"]);
        command.args([
            "-master.volumeSizeLimitMB=64",
            "-master.raftHashicorp",
            "-volume.max=32",
            "-volume.minFreeSpace=0",
        ]);
        for (service, ports) in ["s3", "master", "volume", "filer"].iter().zip(ports.chunks(2)) {
            command.args([format!("-{service}.port={}", ports[0]), format!("-{service}.port.grpc={}", ports[1])]);
        }
        let process = Process::start(command.env("AWS_ACCESS_KEY_ID", "weft").env("AWS_SECRET_ACCESS_KEY", "secret"));
        eventually("the bucket is made", || {
            let made = agent().put(format!("http://127.0.0.1:{}/buckets/teams/probe", ports[6])).send(vec![0; 1 << 16]);
            same(made.map_err(|error| error.to_string())?.status().is_success(), true)?;
            agent().get(format!("http://127.0.0.1:{}", ports[0])).call().map(drop).map_err(|error| error.to_string())
        });
        Some(Self { process, endpoint: format!("http://127.0.0.1:{}", ports[0]), _host: host })
    }

    #[track_caller]
    fn relay(&self, operator: &Person, tickets: &[&str]) -> Relay {
        let mut command = Relay::command(operator, &[&["--s3", "s3://teams/weft"], tickets].concat());
        command
            .env("AWS_ENDPOINT", &self.endpoint)
            .env("AWS_ACCESS_KEY_ID", "weft")
            .env("AWS_SECRET_ACCESS_KEY", "secret");
        Relay::of(command.env("NO_PROXY", "*"))
    }
}

#[test]
fn two_relays_that_are_never_up_together_share_one_bucket() {
    let Some(mut s3) = S3::start() else { return };
    let (a, operators) = (Project::empty(), [Person::new(), Person::new()]);
    let serving = a.serve();
    for operator in &operators {
        s3.relay(operator, &[&a.invite("relay")]).process.stop();
    }
    serving.stop();

    // Large enough to go up in parts and come down in ranges.
    let mut image = std::io::Cursor::new(Vec::new());
    image::RgbImage::new(4, 4).write_to(&mut image, image::ImageFormat::Png).unwrap();
    let image = [image.into_inner(), vec![7; 12 << 20]].concat();
    a.json(&["import", &a.file_beside("Large.png", &image)]);
    a.apply(&[add("/World/FromA")]);
    let mut first = s3.relay(&operators[0], &[]);
    a.json(&["sync"]);
    first.process.kill();
    fs::remove_dir_all(operators[0].path("relay data")).unwrap();

    let second = s3.relay(&operators[1], &[]);
    let b = Project::join(Person::new(), &a.invite("editor"));
    wait_until_level(&a, &b);
    assert!(fs::read(b.root.join("Assets/Large.png")).unwrap() == image);
    assert_eq!(second.get("/health").0, 200);

    s3.process.kill();
    eventually("the relay says that its bucket is failing", || same(second.get("/health").0, 503));
    b.apply(&[add("/World/FromB")]);
    for project in [&b, &a] {
        project.json(&["sync"]);
    }
    assert!(a.has("/World/FromB"));
}
