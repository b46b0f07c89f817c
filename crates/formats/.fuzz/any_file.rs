//! Feeds every parser, since the content decides the format.
#![no_main]

#[path = "../tests/all/any_bytes.rs"]
mod any_bytes;

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| any_bytes::check(bytes));
