//! Sub-agents that share one work tree.

use serde_json::json;

use super::host::{Agent, HOSTS};
use crate::history::History;
use crate::support::rule;

const COMPANIES: [&str; 6] = ["alder", "birch", "cedar", "elm", "hazel", "larch"];

#[test]
fn six_sub_agents_hear_only_of_their_own_reports() {
    for host in HOSTS {
        let history = History::guarded();
        let parent = Agent::new(&history, host);
        parent.start();
        let all_written = std::sync::Barrier::new(COMPANIES.len());
        std::thread::scope(|scope| {
            for company in COMPANIES {
                let (parent, all_written) = (&parent, &all_written);
                scope.spawn(move || {
                    let (agent, report) = (parent.sub_agent(company), format!("reports/{company}.md"));
                    let mut replies = vec![agent.start(), agent.write(&report, "All synergy.\n")];
                    all_written.wait();
                    // Each has its own three tries.
                    replies.extend([agent.stop(), agent.stop(), agent.stop()]);
                    assert!(replies[2..].iter().all(|reply| reply.refusal.contains(&report)), "{replies:?}");
                    if company != "larch" {
                        agent.write(&report, "All wood.\n");
                        agent.stop().expect_refusal("memory add");
                    }
                    replies.push(agent.stop());
                    replies[5].expect_leave();
                    let heard = format!("{replies:?}");
                    assert!(
                        COMPANIES.iter().all(|other| *other == company || !heard.contains(other)),
                        "{heard}"
                    );
                });
            }
        });
        parent.sub_agent("idle").stop().expect_leave();
        parent.stop().expect_refusal("1 error in reports/larch.md");
    }
}

#[test]
fn a_copied_passage_does_not_name_its_source_to_a_sub_agent() {
    let history = History::empty(&[]);
    history.edit("AGENTS.md", &rule("Copy nothing.", "check = \"copied-text\"")).commit();
    let passage = "The firm sells timber to builders along the coast and has kept its margins because it owns the \
        mills as well as the forests which feed them, while rivals buy their logs at auction and must pass every \
        swing of the price on to customers who can easily go elsewhere for their beams.\n";
    let parent = Agent::new(history.write("reports/alder.md", passage), "claude");
    let agent = parent.sub_agent("second");
    agent.write("reports/birch.md", passage);
    assert!(!agent.stop().expect_refusal("nearly repeats").refusal.contains("alder"));
    parent.stop().expect_refusal("in reports/alder.md");
}

#[test]
fn the_parent_leaves_a_report_to_a_sub_agent_that_is_still_writing_it() {
    let history = History::guarded();
    let parent = Agent::new(&history, "claude");
    parent.sub_agent("slow").write("reports/alder.md", "All synergy.\n");
    parent.send("Stop", json!({"background_tasks": [{"id": "slow"}]})).expect_leave();
    parent.stop().expect_refusal("alder");
}
