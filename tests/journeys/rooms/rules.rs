//! Guests who break the rules, and revisions that do not fit.

use serde_json::json;
use weft_format::input::Input;
use weft_room::{Deed, ToHost, VERSION};

use super::{
    arena, content, lever,
    network::{Network, position},
    rules,
};
use crate::harness::{Project, ops::*};

const COUNT: &str = "for use in world:events('interact') do world:state_add('pulls') end";

#[test]
fn a_guest_who_breaks_a_rule_is_refused_and_the_room_plays_on() {
    let mut network = Network::new(content(&arena(COUNT, &[lever([3.0, 1.0, -1.0])])));
    let [ada, ben] = ["Ada", "Ben"].map(|name| network.join(name));
    let far = Deed::Interact(network.find("/World/Lever"));
    network.guests[ben].visitor.act(far);
    assert_eq!(network.run(6).guests[ben].visitor.take_refusals(), ["that is out of reach"]);

    let encode = |message: &ToHost| postcard::to_stdvec(message).unwrap();
    let dash = |speed: f64| encode(&ToHost::Input(Some(Input { movement: [speed, 0.0], ..Input::default() }.into())));
    let position_claim = postcard::to_stdvec(&(9_u8, [100.0_f64, 0.0, 0.0])).unwrap();
    let cases = [
        (position_claim, 1, "no input and no action"),
        (dash(50.0), 1, "no device"),
        (dash(f64::NAN), 1, "no device"),
        (dash(0.0), 5000, "faster"),
    ];
    for (message, count, cause) in cases {
        let rogue = network.join("Rogue");
        (0..count).for_each(|_| network.host.hear(network.guests[rogue].link, &message));
        let refusal = network.run(2).guests.remove(rogue).refusal.unwrap();
        assert!(refusal.contains(cause), "{refusal}");
    }
    network.host.greet(99, [1; 32]);
    network.host.hear(99, &encode(&ToHost::Hello { version: VERSION + 1, name: "Future".to_owned() }));
    assert!(network.host.take_outgoing().iter().any(|parcel| parcel.guest == 99 && parcel.is_last));

    network.hold(ada, "e", true).run(12);
    assert!(network.remarks.iter().any(|remark| remark.contains("update the older one")));
    assert_eq!((network.host.room().players().count(), network.shown(ben).state("pulls")), (2, json!(1)));
}

#[test]
fn an_action_that_is_sent_again_takes_effect_once() {
    let mut network = Network::new(content(&arena(COUNT, &[lever([3.0, 1.0, -1.0])])));
    network.delay = 3;
    let ada = network.join("Ada");
    // The link is cut before the host has it, and then after that but before its answer has come.
    for (ticks, pulls) in [(1, 1), (6, 2)] {
        let deed = Deed::Interact(network.find("/World/Lever"));
        network.guests[ada].visitor.act(deed);
        assert_eq!(network.run(ticks).guests[ada].visitor.unanswered(), 1);
        assert_eq!(network.host.room().state(None).get("pulls").is_some_and(|it| it == pulls), ticks > 1);
        network.reconnect(ada);
        assert_eq!(network.run(30).guests[ada].visitor.unanswered(), 0);
        assert_eq!(network.shown(ada).state("pulls"), pulls);
    }
}

#[test]
fn a_revision_reaches_a_running_room_or_is_refused_whole() {
    let project = arena("world:state_set('rule', 1)", &[]);
    let mut network = Network::new(content(&project));
    let ada = network.join("Ada");
    network.hold(ada, "w", true).run(30).hold(ada, "w", false).run(9);
    let walked = position(network.shown(ada), "/World/Ada");

    project.apply(&[rules("world:state_set('rule', 2)"), lever([0.0, 1.0, 9.0])]);
    assert!(network.host.revise(content(&project)).unwrap());
    network.run(9).assert_settled();
    assert_eq!(
        (network.shown(ada).state("rule"), position(network.shown(ada), "/World/Lever")),
        (json!(2), [0.0, 1.0, 9.0])
    );

    project.json(&["scene", "new", "Other"]);
    project.apply(&[set("/World", "Export", json!({ "scene": "Other" }))]);
    for (unfit, cause) in [(content(&project), "which Ada is in"), (content(&Project::empty()), "another game")] {
        assert!(!network.host.revise(unfit).unwrap());
        assert!(network.run(9).remarks.last().unwrap().contains(cause), "{:?}", network.remarks);
    }
    assert_eq!((network.shown(ada).state("rule"), position(network.shown(ada), "/World/Ada")), (json!(2), walked));
}
