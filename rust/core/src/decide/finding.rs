//! The compiler's errors and warnings.

use std::fmt;

/// Whether a [`Finding`] is an error or a warning.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Severity {
    /// The tree does not run.
    Error,
    /// With the code that silences it in a task's `ignore_warnings`.
    Warning(&'static str),
}

/// One error or warning about a tree, with the task that it concerns.
#[derive(Clone, Debug, PartialEq)]
pub struct Finding {
    pub severity: Severity,
    /// The names or kinds of the tasks down to the one at fault, such as `root/flee/wait[2]`.
    pub path: String,
    /// The same as child indices from the root. It stops at a subtree, and is `None` for the tree as a whole.
    pub address: Option<Vec<usize>>,
    /// The cause and the fix.
    pub message: String,
}

impl Finding {
    /// An error that belongs to no task.
    pub fn of_tree(path: &str, message: String) -> Self {
        Self { severity: Severity::Error, path: path.into(), address: None, message }
    }

    pub fn is_error(&self) -> bool {
        self.severity == Severity::Error
    }
}

impl fmt::Display for Finding {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        write!(out, "{}: {}", self.path, self.message)
    }
}

/// The fix for a name that is not `known`: the near match if there is one, else a few of the choices.
pub fn suggest<'a>(wrong: &str, known: impl IntoIterator<Item = &'a str>) -> String {
    const MOST_LISTED: usize = 12;
    const LONGEST_COMPARED: usize = 64;
    let known: Vec<&str> = known.into_iter().collect();
    let typed: String = wrong.to_lowercase().chars().take(LONGEST_COMPARED).collect();
    let distances = known.iter().map(|name| (strsim::osa_distance(&typed, &name.to_lowercase()), name));
    match distances.min_by_key(|pair| pair.0).filter(|pair| pair.0 <= 1 + typed.len() / 4) {
        Some((_, near)) => format!("Did you mean `{near}`?"),
        None if known.is_empty() => "There are none.".into(),
        None => {
            let more = if known.len() > MOST_LISTED { " and more" } else { "" };
            format!("Choose from `{}`{more}.", known[..known.len().min(MOST_LISTED)].join("`, `"))
        }
    }
}
