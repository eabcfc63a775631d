@tool
extends RefCounted
## The ids that saved games know tasks by: see [member WitsTask.task_uid].

const _Parts := preload("../parts.gd")

const LENGTH := 8
const DIGITS := 36


## Gives an id to each task that has none, or that has the id of one before it. Returns those tasks.
static func fill(tasks: Array[WitsTask]) -> Array[Resource]:
	# The engine seeds its own ids for resources from the path at each save, so those repeat.
	var random := RandomNumberGenerator.new()
	var taken := {"": true}
	var given: Array[Resource] = []
	for task in tasks:
		if taken.has(task.task_uid):
			given.append(task)
		while taken.has(task.task_uid):
			var id := ""
			for place in LENGTH:
				id += String.num_int64(random.randi() % DIGITS, DIGITS)
			task.task_uid = id
		taken[task.task_uid] = true
	return given


## Clears the ids at and under [param top], or only those in [param only].
static func clear(top: WitsTask, only: Variant = null) -> void:
	for part in _Parts.list(top):
		if part is WitsTask and (only == null or part.task_uid in only):
			part.task_uid = ""
