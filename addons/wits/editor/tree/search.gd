@tool
extends RefCounted
## Finds the tasks of a document that have all the terms of a query.
##
## A plain term is a part of a task's name, kind, comment, condition or parameters, in any case. [code]key:NAME[/code]
## is a use of that key, [code]kind:NAME[/code] is that kind, and [code]is:disabled[/code] is a task that is turned off.
## A subtree has the text of all its tasks.

const _Kinds := preload("../kinds.gd")
const _Document := preload("document.gd")
const _Slot := preload("slot.gd")
const _Keys := preload("edits/keys.gd")

const KEY := "key:"
const KIND := "kind:"
const DISABLED := "is:disabled"

## The text of each task in lower case, by its stamp. Equal tasks share one.
var _texts: Dictionary[int, String] = {}
var _subtree_texts: Dictionary[BehaviorTreeResource, String] = {}
## For each key that was asked for, whether the task with a stamp uses it.
var _uses: Dictionary[String, Dictionary] = {}


## In the order of the rows. An empty query finds nothing.
func find(document: _Document, query: String) -> Array[_Slot]:
	var terms := query.split(" ", false)
	var found: Array[_Slot] = []
	if terms:
		found = document.slots.filter(func(slot: _Slot) -> bool: return slot.task != null)
	for term in terms:
		found = found.filter(_test_for(term, document))
	return found


func forget() -> void:
	_texts.clear()
	_subtree_texts.clear()
	_uses.clear()


func _test_for(term: String, document: _Document) -> Callable:
	if term == DISABLED:
		return func(slot: _Slot) -> bool: return not slot.task.task_enabled
	if term.begins_with(KIND):
		return func(slot: _Slot) -> bool: return _Kinds.kind_of(slot.task) == term.trim_prefix(KIND)
	var stamps := document.get_stamps()
	var word := term.trim_prefix(KEY).to_lower()
	if not term.begins_with(KEY):
		return func(slot: _Slot) -> bool: return word in _text_of(slot.task, stamps) or word in _text_inside(slot.task)
	var blackboard := document.tree.blackboard
	var key := term.trim_prefix(KEY)
	var uses: Dictionary = _uses.get_or_add(key, {}) if blackboard.has(key) else {}
	return func(slot: _Slot) -> bool:
		var text := _text_of(slot.task, stamps)
		var stamp: int = stamps.get(slot.task, 0)
		# A query or a script may have the name, and may change while the task does not.
		if "query" in text or "script" in text or word in text and not uses.has(stamp):
			uses[stamp] = key in _Keys.used_by(slot.task, blackboard)
		return uses.get(stamp, false)


func _text_of(task: WitsTask, stamps: Dictionary[Resource, int]) -> String:
	var stamp: int = stamps.get(task, 0)
	if stamp == 0 or not _texts.has(stamp):
		var words := [task.name, _Kinds.kind_of(task), task.comment, task.condition, task.params]
		if words[1] == _Kinds.SCRIPT:
			words.append_array([_Kinds.title_of(task), _Kinds.describe(task), _Kinds.exports_of(task)])
			words.append(_Kinds.script_title(_Kinds.script_of(task)) if _Kinds.script_of(task) else "")
		_texts[stamp] = "\n".join(words).to_lower()
	return _texts[stamp]


func _text_inside(task: WitsTask) -> String:
	var subtree := _Kinds.subtree_of(task) if task.kind == "subtree" else null
	if subtree and not _subtree_texts.has(subtree):
		var tasks := _Slot.list(subtree, true).filter(func(slot: _Slot) -> bool: return slot.task != null)
		_subtree_texts[subtree] = "\n".join(tasks.map(func(slot: _Slot) -> String: return _text_of(slot.task, {})))
	return _subtree_texts[subtree] if subtree else ""
