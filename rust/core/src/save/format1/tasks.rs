//! An agent's flags, words and keys of format 1, as the records of its tasks.

use super::layout::{self, PHASES, Word, moment, point};
use super::schema::{Layout, Run};
use crate::base::ids::NodeId;
use crate::base::time::Time;
use crate::base::value::Value;
use crate::decide::program::{KeyId, Program};
use crate::decide::run::{Field, TreeMatch, own_keys};
use crate::records::{Data, Mind, Status, Task};
use crate::save::{Refusal, damaged};

const RUNNING: u8 = 1;
const SUCCEEDED: u8 = 2;
const FAILED: u8 = 4;
const MARKED: u8 = 16;

pub(super) fn migrate(
    run: &Run,
    tree: &Layout,
    fit: &TreeMatch,
    program: Option<&Program>,
    mind: &mut Mind,
) -> Result<(), Refusal> {
    let misfit = || damaged("a tree's state does not fit its description");
    if (run.flags.len(), run.words.len()) != (tree.tasks.len(), tree.word_owners.len()) {
        return Err(misfit());
    }
    let (mut words, mut children) = (vec![Vec::new(); tree.tasks.len()], vec![Vec::new(); tree.tasks.len()]);
    for (index, (&word, &owner)) in (0..).zip(run.words.iter().zip(&tree.word_owners)) {
        let node = run.nodes.iter().find(|node| node.0 == index).map(|node| node.1.0);
        words.get_mut(owner as usize).ok_or_else(misfit)?.push(node.unwrap_or(word));
    }
    for (index, task) in (0..).zip(&tree.tasks) {
        task.place.and(task.parent).inspect(|&parent| children[parent as usize].push(index));
    }
    let (mut tasks, mut cursors) = (Vec::new(), Vec::<usize>::new());
    for (index, (shape, &flags)) in tree.tasks.iter().zip(&run.flags).enumerate() {
        let twin = program.zip(fit.twin(index as u32)).map(|(program, twin)| &program[twin].fields[..]);
        let mut reader = Reader {
            is_running: flags & RUNNING != 0,
            now: mind.clock.0,
            children: &children[index],
            present: twin.unwrap_or_default(),
            task: Task { task: index as u32, ..Task::default() },
            cursor: 0,
        };
        reader.read_all(&layout::of(&shape.kind), &words[index]).ok_or_else(misfit)?;
        let parent = shape.parent.map(|parent| parent as usize).filter(|&parent| run.flags[parent] & RUNNING != 0);
        let passed = parent.is_some() && flags & MARKED != 0;
        let has_ended = passed || parent.zip(shape.place).is_some_and(|(parent, place)| place < cursors[parent]);
        let status = match flags {
            _ if reader.is_running => Status::Running,
            _ if has_ended && flags & SUCCEEDED != 0 => Status::Succeeded,
            _ if has_ended && flags & FAILED != 0 => Status::Failed,
            _ => Status::Idle,
        };
        let data = run.notes.iter().find(|note| note.0 == index as u32).map(|note| Data(note.1.0.clone()));
        cursors.push(reader.cursor);
        tasks.push(Task { status, passed, data, ..reader.task });
    }
    for (key, value) in &run.values {
        let name = tree.keys.get(*key as usize).ok_or_else(misfit)?;
        let keys = match program.and_then(|program| subtree_of_key(*key as usize, tree, fit, program)) {
            Some(subtree) => &mut tasks[subtree].keys,
            None if tree.keys[..*key as usize].contains(name) => continue,
            None => &mut mind.keys,
        };
        keys.0.push((name.clone(), value.0.clone()));
    }
    tasks.retain(|task| *task != Task { task: task.task, ..Task::default() });
    mind.tasks = tasks;
    Ok(())
}

/// The saved `subtree` task to which a key was private. Format 1 lists the tree's keys and then each subtree's, so this
/// is known only if the present tree has as many keys of that name.
fn subtree_of_key(key: usize, tree: &Layout, fit: &TreeMatch, program: &Program) -> Option<usize> {
    let name = &tree.keys[key];
    let saved: Vec<usize> = (0..tree.keys.len()).filter(|&other| tree.keys[other] == *name).collect();
    let present: Vec<KeyId> = program.key_ids(0..program.keys.len()).filter(|&it| *program[it].name == *name).collect();
    let twin = saved.iter().zip(&present).find(|pair| *pair.0 == key && saved.len() == present.len())?.1;
    fit.counterparts.iter().position(|task| task.is_some_and(|task| own_keys(program, task).any(|own| own == *twin)))
}

/// Reads one task's words.
struct Reader<'a> {
    is_running: bool,
    now: Time,
    children: &'a [u32],
    /// The fields of the same task in the present tree, which has the names that format 1 lacks.
    present: &'a [Field],
    task: Task,
    cursor: usize,
}

impl Reader<'_> {
    fn read_all(&mut self, layout: &[Word], mut words: &[u64]) -> Option<()> {
        let left_over = words.len().checked_sub(layout.iter().filter_map(|word| word.length()).sum())?;
        for &word in layout {
            let own = words.split_off(..word.length().unwrap_or(left_over))?;
            self.read_lasting(word, own);
            if self.is_running {
                self.read(word, own, left_over);
            }
        }
        Some(())
    }

    fn read_lasting(&mut self, word: Word, words: &[u64]) {
        let first = words.first().copied().unwrap_or_default();
        match word {
            Word::LastingCount(name) if first > 0 => self.add(name, Some(Value::Int(first as i64))),
            Word::Cooldown(name) if first as i64 > self.now.0 => self.add(name, Some(moment(first))),
            Word::LastChild => self.add("last", first.checked_sub(1).and_then(|place| self.child(place))),
            Word::State if first > 0 || self.is_running => self.add("state", self.child(first)),
            _ => {}
        }
    }

    fn read(&mut self, word: Word, words: &[u64], left_over: usize) {
        let (first, present) = (words.first().copied().unwrap_or_default(), self.present);
        let choices = present.iter().map(|field| &field.choices[..]).find(|it| !it.is_empty()).unwrap_or_default();
        let choice = |index: u64| choices.get(index as usize).map(Value::text);
        match word {
            Word::Flag(name) => self.add(name, Some((first != 0).into())),
            Word::Count(name) => self.add(name, Some(Value::Int(first.min(i64::MAX as u64) as i64))),
            Word::OptionalCount(name) => self.add(name, first.checked_sub(1).map(|count| Value::Int(count as i64))),
            Word::Real(name) => self.add(name, Some(f64::from_bits(first).into())),
            Word::Moment(name) => self.add(name, Some(moment(first))),
            Word::Node(name) => self.add(name, Some(Value::node(NodeId(first)))),
            Word::Point(name) => self.add(name, Some(point(words))),
            Word::Points(name, _) => {
                words
                    .chunks(2)
                    .enumerate()
                    .for_each(|(index, it)| self.add(&format!("{name}_{index}"), Some(point(it))));
            }
            Word::Cursor => self.cursor = first as usize,
            Word::Plan => {
                let places = words.iter().flat_map(|word| word.to_le_bytes()).map_while(|place| place.checked_sub(1));
                self.add("plan", Some(Value::array(places.filter_map(|place| self.child(place.into())))));
            }
            Word::Phase => self.add("phase", PHASES.get(first as usize).copied().map(Value::text)),
            Word::Goal if left_over == 2 * choices.len() => self.add("goal", first.checked_sub(1).and_then(choice)),
            Word::Method => self.add("method", choice(first)),
            Word::Parameters => {
                let fields: Vec<&Field> = present.iter().filter(|field| field.source.is_some()).collect();
                for (field, &word) in fields.iter().zip(words).filter(|_| fields.len() == words.len()) {
                    self.add(&field.name, Some(f64::from_bits(word).into()));
                }
            }
            // Only a single timer is restored, since several may have been reordered. Those are recomputed from when
            // the state was entered.
            Word::Transitions => {
                let timers: Vec<&Field> = present.iter().filter(|field| field.name.starts_with("to ")).collect();
                if let ([timer], [deadline]) = (&timers[..], words) {
                    self.add(&timer.name, Some(moment(*deadline)));
                }
            }
            _ => {}
        }
    }

    fn child(&self, place: u64) -> Option<Value> {
        self.children.get(place as usize).map(|&child| Value::Int(child.into()))
    }

    fn add(&mut self, name: &str, value: Option<Value>) {
        self.task.fields.0.extend(value.map(|value| (name.into(), value)));
    }
}
