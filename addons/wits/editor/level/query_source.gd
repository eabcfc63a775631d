@tool
extends RefCounted
## A query that an agent can be tried with: one of its tree's tasks, or a [WitsQuery] by itself.

const _QuerySource := preload("query_source.gd")

const KINDS: Array[String] = ["find_position", "take_cover"]
## The parameters of tasks, queries and tests that name a place.
const PLACES: Array[String] = ["around", "toward", "from", "to"]
## Places that only a game in play has, and the keys that stand for them so that they can be dragged.
const FACTS: Dictionary[String, String] = {"squad.position": "squad_position", "noise.position": "noise_position"}
## The key that takes the best point of a query that has no task.
const STORE := "wits_best_point"

var title: String
## A task, or a query.
var resource: Resource
## The tree whose keys it reads, or null.
var tree: BehaviorTreeResource
## For each of those keys, the agent's own that it is tied to.
var sources := {}


## Those of the agent's tree and its subtrees, and those that its body's script exports.
static func list(brain: AIBrain) -> Array[_QuerySource]:
	var found: Array[_QuerySource] = []
	_search(brain.behavior, "", _own_keys(brain.behavior), found, {})
	var counts: Dictionary[String, int] = {}
	for source in found:
		counts[source.title] = counts.get(source.title, 0) + 1
		if counts[source.title] > 1:
			source.title += " (%d)" % counts[source.title]
	var body := brain.get_parent()
	for property in body.get_property_list():
		if property.type == TYPE_OBJECT and property.usage & PROPERTY_USAGE_STORAGE:
			if body.get(property.name) is WitsQuery:
				found.append(of_query(body.get(property.name), property.name, brain))
	return found


static func of_query(query: WitsQuery, name: String, brain: AIBrain) -> _QuerySource:
	return _QuerySource.new(name, query, brain.behavior, _own_keys(brain.behavior))


func _init(name: String, query: Resource, within: BehaviorTreeResource, tied: Dictionary) -> void:
	title = name
	resource = query
	tree = within
	sources = tied


## A tree that does nothing but run a copy of the query, as it is now.
func make_tree() -> BehaviorTreeResource:
	var made := BehaviorTreeResource.new()
	made.is_2d = tree != null and tree.is_2d
	var vector: Variant = Vector3.ZERO
	if made.is_2d:
		vector = Vector2.ZERO
	var keys := {STORE: vector}
	var details := {}
	for key: Variant in tree.blackboard if tree else {}:
		if typeof(tree.blackboard[key]) != TYPE_OBJECT or tree.blackboard[key] == null:
			keys[key] = tree.blackboard[key]
			if tree.key_details.has(key):
				details[key] = tree.key_details[key]
	var params: Dictionary = (
		resource.params.duplicate(true) if resource is WitsTask else {"query": resource, "store": STORE}
	)
	if _loaded(params.get("query")):
		params.query = _loaded(params.query).duplicate_deep(Resource.DEEP_DUPLICATE_ALL)
	for place in _list_places(params):
		for fact in FACTS:
			if fact in place[0][place[1]]:
				place[0][place[1]] = place[0][place[1]].replace(fact, FACTS[fact])
				keys[FACTS[fact]] = vector
	var task := WitsTask.new()
	task.kind = resource.kind if resource is WitsTask else "find_position"
	task.params = params
	if task.kind == "take_cover":
		var child := WitsTask.new()
		child.kind = "wait"
		task.children = [child]
	made.blackboard = keys
	made.key_details = details
	made.root = task
	return made


## Of a tree from [method make_tree]: the node and vector keys that its places name, each with whether it is a node.
static func find_place_keys(made: BehaviorTreeResource) -> Dictionary[String, bool]:
	var keys: Dictionary[String, bool] = {}
	var words := RegEx.create_from_string("(?<![.\\w])[A-Za-z_]\\w*")
	for place in _list_places(made.root.params):
		for word in words.search_all(place[0][place[1]]):
			var default: Variant = made.blackboard.get(word.get_string(), false)
			if default == null or default is Vector3 or default is Vector2:
				keys[word.get_string()] = default == null
	return keys


## Each expression of a place in a task's parameters, as the dictionary or resource that holds it and its name there.
static func _list_places(params: Dictionary) -> Array[Array]:
	var places: Array[Array] = []
	var holders: Array = [params, params.get("query")]
	while holders:
		var holder: Variant = holders.pop_front()
		if holder is not Dictionary and holder is not Resource:
			continue
		if holder.get("tests") is Array:
			holders.append_array(holder.get("tests"))
		for name in PLACES:
			if holder.get(name) is String:
				places.append([holder, name])
	return places


## [param label] is what the tasks of [param within] are said to be in, until one of them has a name.
static func _search(
	within: BehaviorTreeResource, label: String, tied: Dictionary, found: Array[_QuerySource], seen: Dictionary
) -> void:
	if not within or seen.has(within):
		return
	seen[within] = true
	# Each task comes with the name of the nearest one round it that has a name.
	var waiting := [[within.root, label]]
	while waiting:
		var task: WitsTask = waiting[-1][0]
		var around: String = waiting.pop_back()[1]
		if not task or seen.has(task):
			continue
		seen[task] = true
		if task.kind in KINDS:
			var name := task.name if task.name else task.kind + (" in " + around if around else "")
			found.append(_QuerySource.new(name, task, within, tied))
		elif task.kind == "subtree":
			var inner := {}
			var map: Variant = task.params.get("map")
			for key: Variant in map if map is Dictionary else {}:
				if tied.has(str(map[key])):
					inner[str(key)] = tied[str(map[key])]
			var subtree := _loaded(task.params.get("tree")) as BehaviorTreeResource
			var file := subtree.resource_path.get_file() if subtree and not subtree.is_built_in() else ""
			_search(subtree, task.name if task.name else file if file else around, inner, found, seen)
		for index in range(task.children.size() - 1, -1, -1):
			waiting.append([task.children[index], task.name if task.name else around])


static func _own_keys(of: BehaviorTreeResource) -> Dictionary:
	var keys := {}
	for key: Variant in of.blackboard if of else {}:
		keys[str(key)] = str(key)
	return keys


## A parameter holds a resource or its path.
static func _loaded(value: Variant) -> Resource:
	if value is String and ResourceLoader.exists(value):
		return load(value)
	return value if value is Resource else null
