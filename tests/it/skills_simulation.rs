//! 200 skills over 100 sessions of skewed use, through the real binary. docs/skills.md quotes what it prints.

use std::collections::{BTreeMap, BTreeSet};

use crate::skills::manifest;
use crate::support::{Project, strings};

const SESSIONS: usize = 100;
const REQUESTS: usize = 3;
/// The defaults.
const BUDGET: u64 = 2000;
const WINDOW: usize = 10;

const SUBJECTS: &str = "battery:电池 airline:航空 brewery:啤酒 insurer:保险 hospital:医院 railway:铁路 toy:玩具 \
    hotel:酒店 shipyard:造船 dairy:乳品 publisher:出版 drone:无人机 bank:银行 mine:矿山 cinema:影院 courier:快递 \
    vineyard:葡萄酒 school:学校 refinery:炼油 bakery:烘焙";
const TASKS: &str = "margin:毛利 competitor:竞品 lawsuit:诉讼 patent:专利 supplier:供应商 forecast:预测 founder:创始人 \
    valuation:估值 subsidy:补贴 customer:客户";

struct Skill {
    name: String,
    description: String,
    request: String,
}

/// One for each subject and task, alternately in English and Chinese.
fn skills() -> Vec<Skill> {
    let pairs = |list: &'static str| list.split(' ').map(|pair| pair.split_once(':').unwrap()).enumerate();
    let all = pairs(SUBJECTS).flat_map(|subject| pairs(TASKS).map(move |task| (subject, task)));
    all.map(|((row, (subject, 行业)), (column, (task, 事项)))| {
        let (description, request) = if (row + column) % 2 == 0 {
            let description = format!(
                "Collect and compare the {task} facts of a {subject} business from its filings, with a source for \
                 each figure. Use when a report needs that section written or brought up to date."
            );
            (description, format!("what do we know about {task}s for this {subject}"))
        } else {
            let description = format!("从公开文件中收集并比较{行业}企业的{事项}资料，每个数字注明来源。撰写或更新报告的相应章节时使用。");
            (description, format!("帮我查一下这家{行业}公司{事项}方面的情况"))
        };
        Skill { name: format!("{subject}-{task}"), description, request }
    })
    .collect()
}

/// Draws from Zipf's law: the skill of rank r is wanted in proportion to 1/r.
fn draws(count: usize, mut seed: u64) -> impl Iterator<Item = usize> {
    let weights: Vec<u64> = (1..=count as u64).map(|rank| 1_000_000 / rank).collect();
    std::iter::repeat_with(move || {
        seed = seed.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1_442_695_040_888_963_407);
        let (drawn, mut sum) = ((seed >> 33) % weights.iter().sum::<u64>(), 0);
        let rank = weights.iter().position(|weight| {
            sum += weight;
            drawn < sum
        });
        // Scattered, so that a skill's rank says nothing of its name.
        rank.unwrap() * 73 % count
    })
}

#[test]
fn two_hundred_skills_stay_within_budget_and_within_reach() {
    let (project, skills) = (Project::repository(), skills());
    let path = |name: &str| format!(".claude/skills/{name}/SKILL.md");
    skills.iter().for_each(|it| _ = project.write(&path(&it.name), manifest(&it.name, &it.description)));
    let is_active = |name: &str| project.path(&path(name)).exists();
    let pinned = ["bakery-customer", "mine-patent", "toy-lawsuit"];
    pinned.iter().for_each(|name| _ = project.run(&["skills", "pin", name]).expect_status(0));
    let all = project.run(&["skills", "--format", "json"]).json()["summary"]["cost"].as_u64().unwrap();

    let (mut wanted, mut last_use) = (draws(skills.len(), 7), BTreeMap::new());
    let (mut hits, mut misses, mut costs) = (0, [0, 0], Vec::new());
    for session in 0..SESSIONS {
        let id = session.to_string();
        project.run(&["skills", "used", pinned[0], "--session", &id]).expect_status(0);
        for Skill { name, request, .. } in wanted.by_ref().take(REQUESTS).map(|index| &skills[index]) {
            if is_active(name) {
                hits += usize::from(session > WINDOW);
                project.run(&["skills", "used", name]).expect_status(0);
            } else {
                misses[usize::from(!request.is_ascii())] += 1;
                let found = project.run(&["skills", "find", request, "--format", "json"]).list("skills");
                assert_eq!(&strings(&found, "name")[0], name, "{request}");
                project.run(&["skills", "revive", name]).expect_status(0);
            }
            last_use.insert(name.as_str(), session);
        }
        let sweep = project.run(&["skills", "sweep", "--format", "json"]);
        // Until then every unused skill is new.
        if session >= WINDOW {
            costs.push(sweep.expect_status(0).json()["summary"]["cost"].as_u64().unwrap());
        }
        let recent = last_use.iter().filter(|(_, used)| session - **used < WINDOW).map(|(name, _)| *name);
        recent.chain(pinned).for_each(|name| assert!(is_active(name), "{name} in session {session}"));
    }

    let (most, mean) = (*costs.iter().max().unwrap(), costs.iter().sum::<u64>() / costs.len() as u64);
    assert!(most <= BUDGET && misses.iter().all(|&count| count > 0));
    let left = project.run(&["skills", "--format", "json"]).list("skills");
    let kept = BTreeSet::from_iter(strings(&left, "description"));
    assert_eq!(kept, skills.iter().map(|skill| skill.description.clone()).collect());

    let (requests, [english, chinese]) = (hits + misses[0] + misses[1], misses);
    let rows = [
        format!("| Keeping everything | {all} | {all} | {requests} of {requests} (100%) |"),
        format!(
            "| Sweeping | {mean} | {most} | {hits} of {requests} ({:.0}%) |",
            100.0 * hits as f64 / requests as f64
        ),
        format!("{english} in English and {chinese} in Chinese"),
    ];
    println!("{}", rows.join("\n"));
    rows.iter().for_each(|row| {
        assert!(include_str!("../../docs/skills.md").contains(row), "not in the docs: {row}")
    });
}
