//! The hooks' part in the books on skills.

use serde_json::json;

use super::host::{Agent, HOSTS, Reply};
use crate::history::{CONFIG, History};

fn project(config: &str) -> History {
    let history = History::empty(&[]);
    for (name, description) in
        [("fund-timeline", "Builds a timeline of funding rounds."), ("tea-notes", "Tastes tea.")]
    {
        let text = format!("---\nname: {name}\ndescription: {description}\n---\nSteps.\n");
        history.write(&format!(".agents/skills/{name}/SKILL.md"), text);
    }
    history.write(CONFIG, config);
    history.guard()
}

#[test]
fn a_used_skill_stays_and_a_cold_one_is_mentioned_once() {
    for host in HOSTS {
        let history = project("skill-sessions = 2\n");
        for session in ["a", "b", "c", "d"] {
            let agent = Agent::new(&history, host).in_session(session);
            assert_eq!(agent.start().context.contains("Tastes tea"), host == "hermes");
            let path = ".agents/skills/tea-notes/SKILL.md";
            match host {
                "claude" => agent.tool("Skill", json!({"skill": "tea-notes"})),
                "codex" => agent.tool("Bash", json!({"command": format!("sed -n 1,90p '{path}'")})),
                "hermes" => agent.tool("read_file", json!({"path": path})),
                _ => agent.prompt("/tea-notes oolong"),
            };
        }
        history.run(&["skills", "sweep"]).expect_status(0);
        let context = history.run(&["context"]).stdout;
        assert!(context.contains("tea-notes") && !context.contains("fund-timeline"), "{host}: {context}");
        let (agent, request) = (Agent::new(&history, host), "Build a timeline of the funding rounds");
        assert_eq!(agent.prompt("Mend the typo"), Reply::default());
        assert!(agent.prompt(request).context.contains("evalcheck skills revive fund-timeline"));
        assert_eq!(agent.prompt(request), Reply::default());
    }
}

#[test]
fn every_few_turns_the_agent_is_asked_once_about_a_skill() {
    let asked = |config: &str| {
        let history = project(config);
        let agent = Agent::new(&history, "claude");
        let turn = |_: &usize| {
            agent.sub_agent("child").stop().expect_leave();
            let is_asked = agent.stop().refusal.contains(".claude/skills/NAME/SKILL.md");
            agent.send("Stop", json!({"stop_hook_active": true})).expect_leave();
            is_asked
        };
        Vec::from_iter((1..=7).filter(turn))
    };
    assert_eq!(asked("skill-turns = 3\n"), [3, 6]);
    assert_eq!(asked("skill-turns = 0\n"), [0; 0]);
}

#[cfg(unix)]
#[test]
fn init_installs_the_shipped_skills_and_overwrites_none() {
    let history = project("");
    let mine = "---\nname: align-task\ndescription: Mine.\n---\n";
    history.write(".agents/skills/align-task/SKILL.md", mine).symlink(".claude/skills", "../.agents/skills");
    history.run(&["init", "--agent", "claude", "codex"]).expect_status(0);
    assert_eq!(history.read(".claude/skills/align-task/SKILL.md"), mine);
    history.run(&["skills"]).expect_status(0).expect_stdout("research-loop");
}
