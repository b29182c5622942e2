//! Any address is decoded or refused, and what is decoded survives being shared again.
#![no_main]

use base64::Engine;
use base64::engine::general_purpose::URL_SAFE_NO_PAD;
use headroom::scenario::link;

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    // Chance would seldom get past deflate, so the bytes are also tried as a link's content.
    let packed = URL_SAFE_NO_PAD.encode(miniz_oxide::deflate::compress_to_vec_zlib(bytes, 0));
    for address in [String::from_utf8_lossy(bytes).into_owned(), format!("#v1.{packed}")] {
        if let Ok(decoded) = link::decode(&address) {
            let again = link::encode(&decoded).expect("a small link fits");
            link::decode(&again).expect("a link that was written can be read");
        }
    }
});
