@tool
extends RefCounted
## Finds what has changed in some resources and their parts, whoever changed it. It copies only what has.

const _Parts := preload("../parts.gd")
const _Snapshot := preload("snapshot.gd")

## A hash of each part's properties.
var stamps: Dictionary[Resource, int] = {}
## The files that the resources use.
var links: Array[Resource] = []
## As [code]Parts.contents_of[/code] gives it, for the first resource.
var contents := []

var _wholes: Array[Resource]
var _states: Dictionary[Resource, Dictionary] = {}
## The parts that [method start] found, and that [method copy_states] has not come to.
var _uncopied: Array[Resource] = []


## The parts that changed, came or went between two updates.
class _Change:
	var before := _Snapshot.new()
	var after := _Snapshot.new()

	func is_empty() -> bool:
		return after.states.is_empty()

	func append(later: _Change) -> void:
		for resource in later.before.states:
			if not after.states.has(resource):
				before.states[resource] = later.before.states[resource]
		after.states.merge(later.after.states, true)

	## Whether a part that was there before has another value for [param property].
	func alters(resource: Resource, property: String) -> bool:
		return (
			before.states.has(resource)
			and [before.states[resource].get(property)] != [after.states[resource].get(property)]
		)

	func list_altered(resource: Resource) -> Array:
		return after.states[resource].keys().filter(func(property: String) -> bool: return alters(resource, property))


func _init(wholes: Array[Resource]) -> void:
	_wholes = wholes


## A quick first update. Each part's state is empty until [method copy_states] comes to it, so a part that changes
## before then counts as changed in every property, and that change cannot be undone.
func start() -> _Change:
	var change := _Change.new()
	_uncopied = _read({})
	for part in _uncopied:
		change.after.states[part] = {}
	_states = change.after.states.duplicate()
	return change


## Copies the states of up to [param most] parts, or of all. Whether any are left.
func copy_states(most := -1) -> bool:
	var left := 0 if most < 0 else maxi(_uncopied.size() - most, 0)
	var parts := _uncopied.slice(left)
	var copies := _Parts.states_of(parts)
	_uncopied.resize(left)
	for index in parts.size():
		var part: Resource = parts[index]
		if _states.has(part) and _states[part].is_empty():
			_states[part] = copies[index]
	return left > 0


## Without [method start], the first update finds that everything has come.
func update() -> _Change:
	var old_stamps := stamps
	var changed := _read(old_stamps)
	var change := _Change.new()
	change.after = _Snapshot.of(changed)
	for resource in changed:
		if _states.has(resource):
			change.before.states[resource] = _states[resource]
	_states.merge(change.after.states, true)
	if _states.size() > stamps.size():
		for resource in old_stamps:
			if not stamps.has(resource):
				change.before.states[resource] = _states[resource]
				_states.erase(resource)
	return change


## The states that these had at the last update, but for those that have gone.
func recall(resources: Array) -> _Snapshot:
	var snapshot := _Snapshot.new()
	for resource: Resource in resources:
		if _states.has(resource):
			snapshot.states[resource] = _states[resource]
	return snapshot


## Returns the parts whose stamps differ from [param old_stamps].
func _read(old_stamps: Dictionary[Resource, int]) -> Array[Resource]:
	var changed: Array[Resource] = []
	var waiting := _wholes.duplicate()
	stamps = {}
	links = []
	contents = []
	while not waiting.is_empty():
		var whole: Resource = waiting.pop_front()
		if stamps.has(whole):
			continue
		var walk := _Parts.walk(whole)
		var parts: Array[Resource] = walk.parts
		var read: PackedInt64Array = walk.stamps
		for index in parts.size():
			stamps[parts[index]] = read[index]
			if old_stamps.get(parts[index]) != read[index]:
				changed.append(parts[index])
		if contents.is_empty():
			contents = [walk.contents]
			links = walk.links
		# A task with a file of its own is no part of the tree, but is edited with it.
		waiting.append_array(walk.links.filter(func(link: Resource) -> bool: return link is WitsTask))
	return changed
