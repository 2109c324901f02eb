//! Hosts in network namespaces, which reach nothing but each other.

use std::process::{self, Command};

use super::relays::Relay;
use crate::harness::{ops::add, *};

struct Host(String);

impl Host {
    /// `None`, with the skip announced, without the right to make one.
    fn new(name: &str) -> Option<Self> {
        let host = Self(format!("weft-{}-{name}", process::id()));
        if !succeeds(Command::new("ip").args(["netns", "add", &host.0])) {
            announce_skip("the right to make network namespaces");
            return None;
        }
        host.run("ip link set lo up");
        Some(host)
    }

    #[track_caller]
    fn run(&self, command: &str) {
        let output = Command::new("ip").args(["netns", "exec", &self.0]).args(command.split(' ')).output().unwrap();
        assert!(output.status.success(), "{command}: {output:?}");
    }

    /// Gives each an interface called `name`, on the network `10.NUMBER.0.0/24`. This one is 1, and `other` is 2.
    fn wire(&self, other: &Self, name: &str, number: u8) {
        self.run(&format!("ip link add name {name} type veth peer name {name} netns {}", other.0));
        for (host, last) in [(self, 1), (other, 2)] {
            host.run(&format!("ip link set {name} up"));
            host.run(&format!("ip addr add 10.{number}.0.{last}/24 dev {name}"));
        }
    }

    fn person(&self) -> Person {
        Person::with_launcher(["ip", "netns", "exec", &self.0, "env", "WEFT_NETWORK=lan"].map(String::from).into())
    }

    fn project(&self) -> Project {
        let person = self.person();
        let root = person.path("game");
        Project::create(person, root)
    }
}

impl Drop for Host {
    fn drop(&mut self) {
        succeeds(Command::new("ip").args(["netns", "delete", &self.0]));
    }
}

fn exchange(a: &Project, b: &Project, name: &str, meanwhile: impl FnOnce()) {
    a.apply(&[add(&format!("/World/{name}A"))]);
    b.apply(&[add(&format!("/World/{name}B"))]);
    meanwhile();
    wait_until_level(a, b);
    assert!(a.has(&format!("/World/{name}B")));
}

#[test]
fn peers_that_cannot_reach_each_other_sync_through_a_relay_and_outlast_a_partition_and_loss() {
    let [Some(left), Some(middle), Some(right)] = ["left", "middle", "right"].map(Host::new) else { return };
    if !has_tools(&["nft", "sysctl"]) {
        return;
    }
    middle.run("sysctl -qw net.ipv4.ip_forward=0");
    for (host, name, number) in [(&left, "west", 1), (&right, "east", 2)] {
        middle.wire(host, name, number);
        host.run(&format!("ip route add default via 10.{number}.0.1"));
    }
    let a = left.project();
    let _serving_a = a.serve();
    let _relay = Relay::start(&middle.person(), &["--url", "http://10.1.0.1:3340", &a.invite("relay")]);
    let b = Project::join(right.person(), &a.invite("editor"));
    let _serving_b = b.serve();
    exchange(&a, &b, "First", || {});

    // A link of their own, and a player's, can only be through the iroh relay.
    let me = b.me();
    eventually("A has a link to B", || same(a.status()["peers"].to_string().contains(&me), true));
    let player =
        Process::start(right.person().command(executable("weft-player")).args([&a.invite("player"), "--headless"]));
    player.wait_for_log("Synced.");

    middle.run("ip link set east down");
    b.wait_for_state("offline");
    exchange(&a, &b, "Apart", || {
        assert!(!b.has("/World/ApartA"));
        middle.run("ip link set east up");
    });

    for host in [&left, &middle, &right] {
        host.run("nft add table ip loss");
        host.run("nft add chain ip loss arriving { type filter hook input priority 0 ; }");
        host.run("nft add rule ip loss arriving iifname != lo numgen random mod 10 == 0 drop");
    }
    exchange(&a, &b, "Lossy", || drop(a.import_poster()));
}

#[test]
fn peers_on_one_lan_find_each_other_after_both_have_moved() {
    let [Some(one), Some(other)] = ["one", "other"].map(Host::new) else { return };
    let connect = |number| {
        one.wire(&other, "lan", number);
        for host in [&one, &other] {
            host.run("ip route add default dev lan");
        }
    };
    connect(3);
    let a = one.project();
    let serving = a.serve();
    let b = Project::join(other.person(), &a.invite("editor"));
    serving.stop();

    one.run("ip link delete lan");
    connect(4);
    let _servers = [a.serve(), b.serve()];
    exchange(&a, &b, "Moved", || {});
}
