//! The hooks of agents' hosts.

mod guard;
pub mod host;
mod install;
mod skills;
mod start;
mod stop;
mod sub_agents;
