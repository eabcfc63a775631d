@tool
extends RefCounted
## A task in its place. One task may stand in several places, and a place may be empty.

const _Slot := preload("slot.gd")
const _Kinds := preload("../kinds.gd")

## Twice what a tree may have, so that one that is too large can still be cut down.
const MOST_SLOTS := 20_000
const MOST_DEPTH := 256

var task: WitsTask
## The parent task, or the tree for its root.
var holder: Resource
var index := 0
var above: _Slot
## The child indices from the root, each after a slash. The root's is empty.
var address := ""
var depth := 0


## Every place of [param tree], parents first. With [param into_subtrees] a subtree's root is its child 0.
static func list(tree: BehaviorTreeResource, into_subtrees := false) -> Array[_Slot]:
	var slots: Array[_Slot] = []
	var waiting: Array[_Slot] = _under(tree, null)
	while not waiting.is_empty() and slots.size() < MOST_SLOTS:
		var slot: _Slot = waiting.pop_back()
		slots.append(slot)
		var subtree := _Kinds.subtree_of(slot.task) if into_subtrees else null
		if (subtree or slot.task and slot.task.children) and slot.depth < MOST_DEPTH and not slot.closes_a_cycle():
			waiting.append_array(_under(subtree if subtree else slot.task as Resource, slot))
	return slots


## A copy of the list.
static func children_of(parent: Resource) -> Array:
	if parent is BehaviorTreeResource:
		return [parent.root] if parent.root else []
	return [] + parent.children


func closes_a_cycle() -> bool:
	var outer := above
	while outer and outer.task != task:
		outer = outer.above
	return outer != null


func is_inside(other: _Slot) -> bool:
	return address.begins_with(other.address + "/")


static func _under(parent: Resource, outer: _Slot) -> Array[_Slot]:
	var slots: Array[_Slot] = []
	for child: WitsTask in children_of(parent):
		var slot := _Slot.new()
		slot.task = child
		slot.holder = parent
		slot.index = slots.size()
		slot.above = outer
		if outer:
			slot.address = outer.address + "/" + str(slot.index)
			slot.depth = outer.depth + 1
		slots.append(slot)
	slots.reverse()
	return slots
