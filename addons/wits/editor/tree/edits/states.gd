@tool
extends RefCounted
## Edits that concern a task's name, the transitions that lead to it, and a state's place in its machine's graph.

const _Dialogs := preload("../../dialogs.gd")
const _Kinds := preload("../../kinds.gd")
const _Rules := preload("../../rules.gd")
const _Document := preload("../document.gd")
const _Slot := preload("../slot.gd")
const _Structure := preload("structure.gd")

const TRANSITIONS := "transitions"
const POSITION := "params/graph_position"


## The transitions to a state, and the steps that name an action, follow it.
static func rename(document: _Document, slot: _Slot, new_name: String) -> void:
	var old_name := slot.task.name
	var is_part: bool = slot.holder is WitsTask and not _Kinds.named(slot.task.kind).parents.is_empty()
	var names := _family(slot.holder).slice(1).map(func(task: WitsTask) -> String: return task.name) if is_part else []
	if new_name != old_name and new_name and new_name in names:
		_Dialogs.tell('There is a %s called "%s" already.' % [slot.task.kind, new_name])
		return
	if new_name.is_empty() and old_name and is_part:
		_Dialogs.tell("A %s needs a name." % slot.task.kind)
		return
	var change := func() -> void:
		slot.task.name = new_name
		if old_name and names.count(old_name) == 1:
			for task: WitsTask in _family(slot.holder):
				_Rules.rename_state(task, old_name, new_name)
	document.edit("Rename Task", change)


## The transitions to a state go with it.
static func delete(document: _Document, slots: Array[_Slot]) -> void:
	var change := func() -> void:
		_Structure.splice(slots, null, 0, [])
		for slot in slots:
			if _Kinds.kind_of(slot.task) == "state" and slot.holder is WitsTask:
				var family := _family(slot.holder)
				if slot.task.name not in family.slice(1).map(_Kinds.title_of):
					for task: WitsTask in family:
						_drop(task, slot.task.name)
	document.edit("Delete Tasks", change)


## [param from] is a state, or the machine for a transition from any state.
static func add_transition(document: _Document, from: WitsTask, to: WitsTask) -> void:
	var transitions := _Kinds.records_of(from, TRANSITIONS) + [{"to": to.name}]
	document.edit("Add Transition", from.set.bind("params/" + TRANSITIONS, transitions))
	document.pointed_at.emit([from])


static func remove_transitions(document: _Document, from: WitsTask, to: WitsTask) -> void:
	document.edit("Remove Transition", _drop.bind(from, to.name))


## Adds a state [param at] a place in the graph. The others stay at their [param centres].
static func add(document: _Document, machine: WitsTask, at: Vector2, centres: Dictionary) -> void:
	var state := _Kinds.create("state")
	var pin := _pin.bind(centres.merged({state: at}))
	_Structure.insert(document, [state], machine, machine.children.size(), "Add State", pin)


## [param centres] maps states, and the machine for "any state", to their places in the graph.
static func place(document: _Document, centres: Dictionary) -> void:
	document.edit("Move State", _pin.bind(centres))


## Without places, states arrange themselves.
static func arrange(document: _Document, states: Array) -> void:
	var change := func() -> void:
		for state: WitsTask in states:
			state.set(POSITION, [])
	document.edit("Arrange States", change)


static func _pin(centres: Dictionary) -> void:
	for state: WitsTask in centres:
		state.set(POSITION, [roundi(centres[state].x), roundi(centres[state].y)])


static func _drop(from: WitsTask, to: String) -> void:
	var transitions := _Kinds.records_of(from, TRANSITIONS)
	var kept := transitions.filter(func(transition: Dictionary) -> bool: return str(transition.get("to")) != to)
	if kept.size() < transitions.size():
		from.set("params/" + TRANSITIONS, kept)


## A task, and then its children.
static func _family(parent: WitsTask) -> Array:
	return [parent] + _Slot.children_of(parent).filter(is_instance_valid)
