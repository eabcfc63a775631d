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
	if parent == _Kinds.SCRIPT and holder.children.is_empty() and not _Kinds.runs_children(_Kinds.script_of(holder)):
		return false
	var others := _Slot.children_of(holder).size() + kinds.size() - 1
	others -= leaving.filter(func(slot: _Slot) -> bool: return slot.holder == holder).size()
	var distinct: Dictionary[String, bool] = {}
	for kind: String in kinds:
		distinct[kind] = true
	return distinct.keys().all(func(kind: String) -> bool: return _Rules.can_hold(parent, maxi(others, 0), kind))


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
	elif tasks.size() == 1 and not document.slots.is_empty() and can_wrap([document.slots[0]], tasks[0]):
		wrap_in(document, [document.slots[0]], tasks[0])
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


## Moves each task one place up (-1) or down (1) among its siblings, where there is room.
static func shift(document: _Document, slots: Array[_Slot], step: int) -> void:
	var change := func() -> void:
		for siblings in by_holder(slots):
			var children := _Slot.children_of(siblings[0].holder)
			var limit := -1 if step < 0 else children.size()
			if step > 0:
				siblings.reverse()
			for slot: _Slot in siblings:
				var place := slot.index if slot.index + step == limit else slot.index + step
				children[slot.index] = children[place]
				children[place] = slot.task
				limit = place
			_rearrange(siblings[0].holder, children)
	document.edit("Move Tasks", change)
	document.pointed_at.emit(tasks_in(slots))


## Whether the tasks can follow the parent of the first.
static func can_move_out(slots: Array[_Slot]) -> bool:
	return slots[0].above != null and slots[0].above.above != null and can_move(slots, slots[0].above.above)


static func move_out(document: _Document, slots: Array[_Slot]) -> void:
	move(document, slots, slots[0].above.holder, slots[0].above.index + 1)


## Whether the tasks can go at the end of the sibling before the first.
static func can_move_in(document: _Document, slots: Array[_Slot]) -> bool:
	var target := document.slot_of(_previous_sibling(slots[0]))
	return target != null and can_move(slots, target)


static func move_in(document: _Document, slots: Array[_Slot]) -> void:
	var target := _previous_sibling(slots[0])
	move(document, slots, target, target.children.size())


static func can_wrap(slots: Array[_Slot], wrapper: WitsTask) -> bool:
	var can_wrap_group := func(group: Array[_Slot]) -> bool:
		return fits(wrapper, _kinds_in(group)) and fits(group[0].holder, [_Kinds.kind_of(wrapper)], group)
	return _groups_for(wrapper, slots).all(can_wrap_group)


## Siblings go into one [param wrapper], where the first of them was. Others get a copy each, and so do siblings that it
## cannot hold together.
static func wrap_in(document: _Document, slots: Array[_Slot], wrapper: WitsTask) -> void:
	var groups := _groups_for(wrapper, slots)
	var wrappers := [wrapper] + groups.slice(1).map(func(_group: Array) -> WitsTask: return wrapper.duplicate(true))
	var change := func() -> void:
		for index in groups.size():
			splice([], wrappers[index], 0, tasks_in(groups[index]))
		replace(groups, wrappers)
	document.edit("Wrap Tasks", change)
	document.pointed_at.emit(wrappers)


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


## Disables the tasks, or enables them if none is enabled.
static func toggle(document: _Document, tasks: Array) -> void:
	var enables := not tasks.any(is_enabled)
	var change := func() -> void:
		for task: WitsTask in tasks:
			task.task_enabled = enables
	document.edit("Enable Tasks" if enables else "Disable Tasks", change)


static func is_enabled(task: WitsTask) -> bool:
	return task.task_enabled


static func tasks_in(slots: Array[_Slot]) -> Array:
	return slots.map(func(slot: _Slot) -> WitsTask: return slot.task).filter(is_instance_valid)


## One [code]Array[Slot][/code] for each parent.
static func by_holder(slots: Array[_Slot]) -> Array[Array]:
	var groups: Dictionary[Resource, Array] = {}
	for slot in slots:
		groups.get_or_add(slot.holder, [] as Array[_Slot]).append(slot)
	return groups.values()


## Puts each of [param tasks] in place of a group of siblings. It has the place and the weight of the first of them.
static func replace(groups: Array[Array], tasks: Array) -> void:
	var leaving: Array[_Slot] = []
	for index in groups.size():
		var first: _Slot = groups[index][0]
		var children := _Slot.children_of(first.holder)
		children[first.index] = tasks[index]
		_set_children(first.holder, children)
		leaving.append_array(groups[index].slice(1))
	splice(leaving, null, 0, [])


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
		_rearrange(parent, children)


static func _rearrange(parent: Resource, children: Array) -> void:
	var old := _Slot.children_of(parent)
	_set_children(parent, children)
	var weights: Variant = parent.params.get(WEIGHTS) if parent is WitsTask else null
	if weights is Array and weights.size() == old.size() and not weights.is_empty():
		var weigh := func(child: WitsTask) -> Variant: return weights[old.find(child)] if child in old else 1.0
		parent.set("params/" + WEIGHTS, children.map(weigh))


static func _groups_for(wrapper: WitsTask, slots: Array[_Slot]) -> Array[Array]:
	var groups: Array[Array] = []
	for siblings in by_holder(slots):
		if fits(wrapper, _kinds_in(siblings)):
			groups.append(siblings)
		else:
			for slot: _Slot in siblings:
				groups.append([slot] as Array[_Slot])
	return groups


static func _kinds_in(slots: Array) -> Array:
	return slots.map(func(slot: _Slot) -> String: return _Kinds.kind_of(slot.task))


static func _previous_sibling(slot: _Slot) -> WitsTask:
	return _Slot.children_of(slot.holder)[slot.index - 1] if slot.index > 0 else null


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
