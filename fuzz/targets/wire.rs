//! The frames of a link between copies: a greeting, or any messages after one. Also a bundle.

#![no_main]

use weft_fuzz::{owner, replica};
use weft_link::Greeting;
use weft_net::{Bundle, Message, Session};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let (mut replica, owner) = (replica(), owner());
    if let Ok(greeting) = postcard::from_bytes::<Greeting>(bytes) {
        drop(replica.update_roster(|roster| roster.admit(&owner, greeting, owner.device_key(b"").public(), 0)));
    }
    drop(Bundle::decode(bytes).map(|bundle| replica.unbundle(bundle, &mut Default::default())));
    let mut session = Session::new(&replica, [owner.id(); 2], 0);
    for message in postcard::from_bytes::<Vec<Message>>(bytes).unwrap_or_default() {
        if session.receive(&mut replica, message).is_err() {
            return;
        }
        while let Ok(Some(_)) = session.next(&mut replica) {}
        session.level(&replica);
    }
});
