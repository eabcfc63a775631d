@tool
extends RefCounted
## Pairs the tasks of a recorded tree with those of a tree in the editor, which may have been edited since.
##
## A task is known by its id. One that has none is known by its parent, kind and name, and its order among its like.

const _Kinds := preload("../kinds.gd")
const _Slot := preload("../tree/slot.gd")


## One for each place where the recorded tree runs [param tree], as itself or as a subtree. Each maps the indices of
## recorded [param tasks] to [param slots], which are those of [param tree].
static func find_all(tasks: Array, tree: BehaviorTreeResource, slots: Array[_Slot]) -> Array[Dictionary]:
	var found: Array[Dictionary] = []
	for root in tasks.size():
		if is_root_of(tasks[root], tree):
			found.append(find(tasks, root, slots))
	return found


## The same for the one place that starts at the index [param root].
static func find(tasks: Array, root: int, slots: Array[_Slot]) -> Dictionary[int, _Slot]:
	var by_uid: Dictionary[String, Array] = {}
	var by_looks: Dictionary[Array, Array] = {}
	for slot in slots:
		if slot.task:
			by_uid.get_or_add(slot.task.task_uid, []).append(slot)
		if slot.task and slot.task.task_enabled:
			by_looks.get_or_add([slot.above, _Kinds.kind_of(slot.task), slot.task.name], []).append(slot)
	var pairs: Dictionary[int, _Slot] = {}
	# The recorded tasks of this tree itself, without those of its subtrees.
	var own := {}
	for index in range(root, tasks.size()):
		var task: Dictionary = tasks[index]
		if index > root and task.parent < root:
			break
		if index > root and (task.root_of or not own.has(task.parent)):
			continue
		own[index] = true
		var likes: Array = by_uid.get(task.uid, []) if task.uid else []
		if not task.uid and (index == root or pairs.has(task.parent)):
			likes = by_looks.get([pairs.get(task.parent), task.kind, task.name], [])
		if likes:
			pairs[index] = likes.pop_front()
	return pairs


## A tree with no file, such as a copy that a game made, is known by the id of its root.
static func is_root_of(task: Dictionary, tree: BehaviorTreeResource) -> bool:
	if task.root_of.is_empty() or task.root_of.begins_with("res://"):
		return task.root_of != "" and task.root_of == tree.resource_path
	return task.uid != "" and tree.root != null and task.uid == tree.root.task_uid
