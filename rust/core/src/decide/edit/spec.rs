//! Exports an agent's design as a Markdown document, for people who do not use the editor.

use super::words;
use crate::base::value::Value;
use crate::decide::Program;
use crate::decide::catalog::Catalog;
use crate::decide::program::TaskId;

/// Named values under a heading.
pub struct Table {
    pub title: String,
    pub rows: Vec<(String, String)>,
}

/// The contents of an agent's design document: its senses, tree, tuning and warnings.
pub struct Spec<'a> {
    pub name: String,
    pub senses: Vec<Table>,
    pub tree: Option<&'a Program>,
    pub tuning: Vec<Table>,
    pub warnings: Vec<String>,
}

impl Spec<'_> {
    pub fn write(&self, catalog: Catalog) -> String {
        let tree = self.tree.filter(|program| !program.tasks.is_empty());
        let of_tree = |write: &dyn Fn(&Program) -> String| tree.map(write).unwrap_or_default();
        let sections = [
            ("Senses", self.senses.iter().map(Table::write).collect::<Vec<_>>().join("\n")),
            (
                "Behaviour",
                of_tree(&|program| format!("From {}.\n\n{}", code(&program.label), outline(program, catalog))),
            ),
            ("Diagram", of_tree(&diagram)),
            ("Barks", of_tree(&barks)),
            ("Tuning", self.tuning.iter().map(Table::write).collect::<Vec<_>>().join("\n")),
            ("Open warnings", self.warnings.iter().map(|warning| format!("- {}\n", prose(warning))).collect()),
        ];
        let head = format!("# Enemy AI spec: {}\n\nUnits are meters, seconds and degrees.\n", code(&self.name));
        sections.iter().fold(head, |text, (title, body)| {
            format!("{text}\n## {title}\n\n{}", if body.is_empty() { "None.\n" } else { body })
        })
    }
}

impl Table {
    fn write(&self) -> String {
        let rows: String = self.rows.iter().map(|row| format!("| {} | {} |\n", cell(&row.0), cell(&row.1))).collect();
        format!("### {}\n\n| name | value |\n|---|---|\n{rows}", prose(&self.title))
    }
}

/// The tasks from the root down, each with its depth. A state's actions are left out.
fn walk(program: &Program) -> Vec<(TaskId, usize)> {
    let (mut found, mut waiting) = (Vec::new(), vec![(TaskId::ROOT, 0)]);
    while let Some((task, depth)) = waiting.pop() {
        found.push((task, depth));
        // A compiler that stopped early leaves the root as a stand-in for children.
        let children = program[task].children.iter().rev().filter(|child| child.0 > task.0);
        waiting.extend(children.map(|&child| (child, depth + 1)));
    }
    found
}

fn outline(program: &Program, catalog: Catalog) -> String {
    let mut text = String::new();
    for (task, depth) in walk(program) {
        let (def, indent) = (&program[task].def, "  ".repeat(depth));
        let mut plain = (**def).clone();
        plain.params = def.params.without(&["transitions", "on_enter", "on_exit"]);
        let summary = words::summary(&plain, catalog);
        let parts = [
            (!def.name.is_empty()).then(|| format!("**{}**", code(&def.name))),
            Some(code(&def.kind)),
            (!summary.is_empty()).then(|| format!("with {}", code(&summary))),
            (!def.comment.is_empty()).then(|| format!("— {}", prose(&def.comment))),
        ];
        text += &format!("{indent}- {}\n", parts.into_iter().flatten().collect::<Vec<_>>().join(" "));
        let is_action = |&it: &TaskId| program[it].parent == Some(task) && !program[task].children.contains(&it);
        for action in program.task_ids().filter(is_action).map(|action| &program[action]) {
            let words = format!("{} {}", action.def.kind, words::summary(&action.def, catalog));
            text += &format!("{indent}  - {}: {}\n", code(&action.step), code(words.trim_end()));
        }
        for (to, transition) in words::transitions(def) {
            text += &format!("{indent}  - → {}: {}\n", code(to), code(&words::trigger(transition)));
        }
    }
    text
}

/// Mermaid charts of the tree and of each state machine. Nodes have numeric ids, so names appear only in labels.
fn diagram(program: &Program) -> String {
    let tasks = walk(program);
    let node = |task: TaskId| {
        let (open, close) = if program[task].name.is_some() { ("([", "])") } else { ("[", "]") };
        format!("t{}{open}\"{}\"{close}", task.0, label(program[task].def.label()))
    };
    let chart = |lines: Vec<String>| format!("```mermaid\nflowchart LR\n    {}\n```\n", lines.join("\n    "));
    let branches = tasks.iter().map(|&(task, _)| match program[task].parent {
        Some(parent) => format!("t{} --> {}", parent.0, node(task)),
        None => node(task),
    });
    let mut text = chart(branches.collect());
    for &(machine, _) in tasks.iter().filter(|(task, _)| program[*task].def.kind == "machine") {
        let states = &program[machine].children;
        let mut lines: Vec<String> = states.iter().map(|&state| node(state)).collect();
        lines.extend(states.first().map(|first| format!("start((start)) --> t{}", first.0)));
        for &from in [machine].iter().chain(states) {
            let source = if from == machine { "anywhere{{any state}}".into() } else { format!("t{}", from.0) };
            for (to, transition) in words::transitions(&program[from].def) {
                let (to, when) = (states.iter().find(|&&it| program[it].def.name == to), words::trigger(transition));
                lines.extend(to.map(|to| format!("{source} -->|\"{}\"| t{}", label(&when), to.0)));
            }
        }
        text += &format!("\nThe states of {}:\n\n{}", code(&program.path(machine)), chart(lines));
    }
    text
}

fn barks(program: &Program) -> String {
    let mut text = String::new();
    for task in program.task_ids().filter(|&task| program[task].def.kind == "bark") {
        let params = &program[task].def.params;
        let lines = params.get("line").into_iter().chain(params.get("variants").map_or(&[][..], Value::items));
        let lines: Vec<String> = lines.map(|line| code(&line.to_string())).collect();
        let state = program.lineage(task).find_map(|above| program[above].name.as_ref());
        text +=
            &format!("- {}{}\n", state.map(|it| format!("In {}: ", code(it))).unwrap_or_default(), lines.join(" or "));
    }
    text
}

/// Escapes line breaks and other control characters, so that the text stays on one line.
fn one_line(text: &str) -> String {
    let spell = |c: char| if c.is_control() { c.escape_default().to_string() } else { c.to_string() };
    text.chars().map(spell).collect()
}

/// A code span, in which Markdown gives no character a meaning.
fn code(text: &str) -> String {
    let text = one_line(text);
    let fence = "`".repeat(text.split(|c| c != '`').map(str::len).max().unwrap_or(0) + 1);
    let pad = if text.is_empty() || text.starts_with(['`', ' ']) || text.ends_with(['`', ' ']) { " " } else { "" };
    format!("{fence}{pad}{text}{pad}{fence}")
}

/// Plain words stay as they are. Any that could be markup or a link go into a code span.
fn prose(text: &str) -> String {
    let is_plain = |c: char| c.is_alphanumeric() || " .,;'\"?!()%-/".contains(c);
    let is_safe = text.starts_with(char::is_alphabetic) && text.chars().all(is_plain) && !text.contains("www.");
    if is_safe { text.into() } else { code(text) }
}

/// A bar ends a table's cell even inside a code span, and renderers differ on how it is escaped there.
fn cell(text: &str) -> String {
    if text.contains('|') { encode(text, "&#") } else { code(text) }
}

/// Mermaid has character codes of its own, and reads markup even between quotes. It refuses an empty label, and
/// takes any line that holds words such as "direction TB" for that statement.
fn label(text: &str) -> String {
    if text.trim().is_empty() { "#32;".into() } else { encode(text, "#").replace("direction ", "direction#32;") }
}

fn encode(text: &str, prefix: &str) -> String {
    // Mermaid uses `ﬂ` and `¶` internally to mark character codes while it parses.
    let is_special = |c: char| c.is_ascii_punctuation() || c.is_whitespace() || "ﬂ¶".contains(c);
    let is_plain = |c: char| !is_special(c) || " ,+-/=".contains(c);
    one_line(text).chars().map(|c| if is_plain(c) { c.to_string() } else { format!("{prefix}{};", c as u32) }).collect()
}

#[cfg(test)]
mod tests {
    use super::label;

    #[test]
    fn a_label_is_never_empty_and_never_a_statement() {
        assert_eq!(label(""), "#32;");
        assert_eq!(label("in direction TB"), "in direction#32;TB");
        assert_eq!(label("direction\u{a0}LR"), "direction#160;LR");
    }
}
