//! `evalcheck hook`.

pub mod agent;
pub mod command;
mod passages;
pub mod pre_commit;
pub mod pre_push;
mod print;
