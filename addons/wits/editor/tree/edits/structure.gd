@tool
extends RefCounted
## Adding, moving, wrapping and removing tasks. A holder is a task, or the tree for its root.

const _Dialogs := preload("../../dialogs.gd")
const _Kinds := preload("../../kinds.gd")
const _Rules := preload("../../rules.gd")
const _Document := preload("../document.gd")
const _Slot := preload("../slot.gd")

## The parameter that has one entry for each child.
const WEIGHTS := "weights"


## Whether [param holder] can take tasks of these kinds, once [param leaving] have left.
static func fits(holder: Resource, kinds: Array, leaving: Array[_Slot] = []) -> bool:
	var parent := _Kinds.kind_of(holder) if holder is WitsTask else ""
	var others := _Slot.children_of(holder).size() + kinds.size() - 1
	others -= leaving.filter(func(slot: _Slot) -> bool: return slot.holder == holder).size()
	return kinds.all(func(kind: String) -> bool: return _Rules.can_hold(parent, maxi(others, 0), kind))


## Adds [param tasks] inside [param near] if they fit there, and else after it or after the nearest task around it.
## [param also] is a further change in the same step.
static func add(document: _Document, tasks: Array, near: _Slot, title := "Add Task", also := Callable()) -> void:
	var kinds := tasks.map(_Kinds.kind_of)
	var slot: _Slot = near if near or document.slots.is_empty() else document.slots[0]
	var holder: Resource = document.tree if not slot else slot.task
	var index := _Slot.children_of(holder).size() if holder else 0
	while not (holder and fits(holder, kinds)) and slot:
		holder = slot.holder
		index = slot.index + 1
		slot = slot.above
	if fits(holder, kinds):
		insert(document, tasks, holder, index, title, also)
	elif tasks.size() == 1 and not document.slots.is_empty() and can_wrap(document.slots[0], tasks[0]):
		wrap_in(document, document.slots[0], tasks[0])
	elif _Kinds.named(kinds[0]).parents:
		_Dialogs.tell("A %s belongs in a %s. Select one." % [kinds[0], " or a ".join(_Kinds.named(kinds[0]).parents)])
	else:
		_Dialogs.tell("There is no room here. Select a task that takes more children, or wrap one in a sequence.")


static func insert(
	document: _Document, tasks: Array, holder: Resource, index: int, title := "Add Task", also := Callable()
) -> void:
	var change := func() -> void:
		_name_parts(tasks, holder)
		splice([], holder, index, tasks)
		if also:
			also.call()
	document.edit(title, change)
	document.pointed_at.emit(tasks)


static func can_move(slots: Array[_Slot], target: _Slot) -> bool:
	var holds_target := func(slot: _Slot) -> bool: return slot.task == target.task or target.is_inside(slot)
	return not slots.any(holds_target) and fits(target.task, tasks_in(slots).map(_Kinds.kind_of), slots)


static func move(document: _Document, slots: Array[_Slot], holder: Resource, index: int) -> void:
	document.edit("Move Tasks", splice.bind(slots, holder, index, tasks_in(slots)))
	document.pointed_at.emit(tasks_in(slots))


## Moves a task one place up (-1) or down (1) among its siblings.
static func shift(document: _Document, slot: _Slot, step: int) -> void:
	var place := slot.index + step
	if place >= 0 and place < _Slot.children_of(slot.holder).size():
		move(document, [slot], slot.holder, place + maxi(step, 0))


static func can_wrap(slot: _Slot, wrapper: WitsTask) -> bool:
	return fits(wrapper, [_Kinds.kind_of(slot.task)]) and fits(slot.holder, [_Kinds.kind_of(wrapper)], [slot])


static func wrap_in(document: _Document, slot: _Slot, wrapper: WitsTask) -> void:
	splice([], wrapper, 0, [slot.task])
	document.edit("Wrap Task", replace.bind(slot, wrapper))
	document.pointed_at.emit([wrapper])


static func can_unwrap(slot: _Slot) -> bool:
	var inner := _Slot.children_of(slot.task) if slot.task else []
	return not inner.is_empty() and fits(slot.holder, inner.map(_Kinds.kind_of), [slot])


## Puts a task's children in its place.
static func unwrap(document: _Document, slot: _Slot) -> void:
	var inner := _Slot.children_of(slot.task)
	var leaving: Array[_Slot] = [slot]
	document.edit("Unwrap Task", splice.bind(leaving, slot.holder, slot.index, inner))
	document.pointed_at.emit(inner)


static func can_change_kind(slot: _Slot, kind: String) -> bool:
	var inner := _Slot.children_of(slot.task).map(_Kinds.kind_of)
	return fits(_Kinds.create(kind), inner) and fits(slot.holder, [kind], [slot])


## Keeps those of its parameters that the new kind has too.
static func change_kind(document: _Document, task: WitsTask, kind: String) -> void:
	var params := {}
	for param: Dictionary in _Kinds.named(kind).params:
		if task.params.has(param.name):
			params[param.name] = task.params[param.name]
	var change := func() -> void:
		task.kind = kind
		task.params = params
	document.edit("Change Kind", change)
	document.pointed_at.emit([task])


static func tasks_in(slots: Array[_Slot]) -> Array:
	return slots.map(func(slot: _Slot) -> WitsTask: return slot.task).filter(is_instance_valid)


static func replace(slot: _Slot, task: WitsTask) -> void:
	var children := _Slot.children_of(slot.holder)
	children[slot.index] = task
	_set_children(slot.holder, children)


## Empties [param leaving], and puts [param tasks] before what was child [param index] of [param holder], if there is a
## holder. Children keep their weights.
static func splice(leaving: Array[_Slot], holder: Resource, index: int, tasks: Array) -> void:
	var gone: Dictionary[Resource, Array] = {}
	for slot in leaving:
		gone.get_or_add(slot.holder, []).append(slot.index)
	if holder:
		gone.get_or_add(holder, [])
	for parent in gone:
		var old := _Slot.children_of(parent)
		var children := []
		for place in old.size() + 1:
			if parent == holder and place == index:
				children.append_array(tasks)
			if place < old.size() and place not in gone[parent]:
				children.append(old[place])
		_set_children(parent, children)
		var weights: Variant = parent.params.get(WEIGHTS) if parent is WitsTask else null
		if weights is Array and weights.size() == old.size() and not weights.is_empty():
			var weigh := func(child: WitsTask) -> Variant: return weights[old.find(child)] if child in old else 1.0
			parent.set("params/" + WEIGHTS, children.map(weigh))


static func _set_children(holder: Resource, children: Array) -> void:
	if holder is BehaviorTreeResource:
		holder.root = null if children.is_empty() else children[0]
	else:
		var typed: Array[WitsTask] = []
		typed.assign(children)
		holder.children = typed


## States, options and actions are known by their names, so each gets one of its own.
static func _name_parts(tasks: Array, holder: Resource) -> void:
	var taken := _Slot.children_of(holder).map(_Kinds.title_of)
	for task: WitsTask in tasks:
		if _Kinds.named(task.kind).parents:
			var stem := _Kinds.title_of(task)
			task.name = stem
			var number := 1
			while task.name in taken:
				number += 1
				task.name = "%s_%d" % [stem, number]
			taken.append(task.name)
