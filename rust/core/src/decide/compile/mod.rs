//! The compiler: turns a [`TreeDef`] into a [`Program`], and collects its errors and warnings.

mod disabled;
mod keys;
mod params;
mod slots;
mod tasks;

use std::rc::Rc;

use keys::Scope;
use params::Fields;
pub use tasks::{too_deep, too_many_tasks};

use super::catalog::Catalog;
use super::def::TreeDef;
use super::finding::{Finding, Severity};
use super::kind::IGNORE_WARNINGS;
use super::program::{Program, TaskId};
use crate::base::scale::Scale;
use crate::base::value::{Map, Value};

/// The compiler stops here: each error costs a search for a near match, and nobody reads more.
const MOST_ERRORS: usize = 100;

/// Loads the resources that a tree refers to: subtrees, curves and queries. An error gives the cause and the fix.
pub trait Library {
    /// What `400px` and `Vector2(x, y)` come to.
    fn scale(&self) -> Scale {
        Scale::default()
    }

    /// The tree that a `subtree` names. The same tree must give the same `Rc`, which is how cycles are found.
    fn tree(&mut self, reference: &Value) -> Result<Rc<TreeDef>, String>;

    /// The heights of a `Curve` at `count` even steps across its domain.
    fn curve(&mut self, reference: &Value, count: usize) -> Result<Vec<f32>, String>;

    /// The fields of a `WitsQuery`.
    fn query(&mut self, reference: &Value) -> Result<Map, String> {
        reference.as_map().cloned().ok_or_else(|| format!("{} is no WitsQuery. Give it one.", reference.describe()))
    }
}

/// Compiles a tree. It always returns a program, but one with errors in its `findings` does not run.
pub fn compile(tree: &Rc<TreeDef>, catalog: Catalog, library: &mut dyn Library) -> Program {
    let program =
        Program { label: tree.label.clone(), scale: library.scale(), is_2d: tree.is_2d, ..Program::default() };
    let mut builder = Builder {
        library,
        catalog,
        program,
        task: None,
        fields: Fields::default(),
        scope: Scope::default(),
        trees: vec![tree.clone()],
        refusal: None,
        errors: 0,
        records: 0,
    };
    builder.scope = builder.declare_keys(tree, &Default::default());
    builder.program.public_keys = builder.program.keys.len();
    builder.root_of(tree);
    if !builder.has_stopped() {
        super::lint::tree(&mut builder);
    }
    let mut program = builder.program;
    if builder.errors >= MOST_ERRORS {
        let message = format!("checking stopped after {MOST_ERRORS} errors. Mend these to see the rest.");
        program.findings.push(Finding::of_tree("root", message));
    }
    if let Some(refusal) = builder.refusal {
        program.findings = vec![refusal];
    }
    program.runs = !program.findings.iter().any(Finding::is_error);
    program
}

/// What a kind's `build` uses to read its parameters, compile its children and reserve its state.
///
/// Nothing here fails. A mistake is recorded and a harmless stand-in is returned, since that program will never run.
pub struct Builder<'a> {
    pub library: &'a mut dyn Library,
    pub catalog: Catalog,
    program: Program,
    task: Option<TaskId>,
    fields: Fields,
    scope: Scope,
    /// The tree, and the subtrees down to the one that is being compiled.
    trees: Vec<Rc<TreeDef>>,
    /// A cycle or a broken limit. It stops the compiler, and is then the only finding.
    refusal: Option<Finding>,
    errors: usize,
    records: usize,
}

impl Builder<'_> {
    /// The task that is being built.
    pub fn id(&self) -> TaskId {
        self.task.unwrap_or_default()
    }

    /// The program so far. A task's `behavior` and `is_test` are there once it has been built.
    pub fn program(&self) -> &Program {
        &self.program
    }

    /// `message` gives the cause and the fix.
    pub fn error(&mut self, message: impl Into<String>) {
        if self.errors < MOST_ERRORS {
            let finding = self.finding(Severity::Error, message.into());
            self.program.findings.push(finding);
        }
        self.errors += 1;
    }

    /// How many errors there are so far.
    pub fn errors(&self) -> usize {
        self.errors
    }

    /// Whether compilation has stopped early, so that the program may lack tasks.
    pub fn has_stopped(&self) -> bool {
        self.refusal.is_some() || self.errors >= MOST_ERRORS
    }

    /// Warns about the current task. `code` silences it in `ignore_warnings`, and must be in [`super::lint::WARNINGS`].
    pub fn warn(&mut self, code: &'static str, message: impl Into<String>) {
        self.warn_at(self.id(), code, message);
    }

    pub fn warn_at(&mut self, task: TaskId, code: &'static str, message: impl Into<String>) {
        let ignored = self.program[task].def.params.get(IGNORE_WARNINGS.name).map_or(&[][..], Value::items);
        if !ignored.iter().any(|ignored| ignored.as_text() == Some(code)) {
            let message = format!("{} To keep it so, add \"{code}\" to the task's ignore_warnings.", message.into());
            let (path, address) = (self.program.path(task), Some(self.program.address(task)));
            self.program.findings.push(Finding { severity: Severity::Warning(code), path, address, message });
        }
    }

    fn refuse(&mut self, message: String) {
        let finding = self.finding(Severity::Error, message);
        self.refusal.get_or_insert(finding);
    }

    fn finding(&self, severity: Severity, message: String) -> Finding {
        let message = format!("{}{message}", self.fields.prefix);
        match self.task {
            Some(task) => {
                Finding { severity, path: self.program.path(task), address: Some(self.program.address(task)), message }
            }
            None => Finding::of_tree("blackboard", message),
        }
    }
}
