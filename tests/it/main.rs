//! Tests through the real binary. One module per topic; helpers are in `support`.

#![allow(clippy::unwrap_used)]

mod support;

mod commands;
mod plain_words;
