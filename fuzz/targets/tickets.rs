//! Tickets and links: as text, and as bytes behind a checksum that fits.

#![no_main]

use data_encoding::BASE32_NOPAD;
use weft_link::{Locator, RoomTicket, Ticket};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let body = BASE32_NOPAD.encode(&[bytes, &blake3::hash(bytes).as_bytes()[..weft_fuzz::CHECKSUM_BYTES]].concat());
    for text in [String::from_utf8_lossy(bytes).into_owned(), format!("weft{body}"), format!("weftroom{body}")] {
        if let Ok(ticket) = text.parse::<Ticket>() {
            drop((ticket.terms(), ticket.invite_id(), ticket.to_link()));
        }
        let _ = text.parse::<RoomTicket>().map(|ticket| ticket.host());
        if let Ok(locator) = text.parse::<Locator>() {
            assert_eq!(locator.to_string().parse::<Locator>().as_ref(), Ok(&locator));
        }
    }
});
