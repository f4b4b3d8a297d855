//! The targets hold on the project's own files, and on the inputs with which they once found a fault.

use super::*;

fn read(path: &str) -> Vec<u8> {
    std::fs::read(format!("{}/{path}", env!("CARGO_MANIFEST_DIR"))).unwrap()
}

#[test]
fn the_targets_hold_on_their_seeds() {
    document(&read("testdata/example/drafts/dragon-post.md"));
    memory_file(&read("starters/zh/USER.md"));
    rule_reader(&read("testdata/example/AGENTS.md"));
    signer_list(&read("testdata/record-v1/allowed_signers"));
    approval_record(&read("testdata/record-v1/record.approval"));
}
