@tool
extends RefCounted
## A query that an agent can be tried with: one of its tree's tasks, or a [WitsQuery] by itself.

const _QuerySource := preload("query_source.gd")

const KINDS: Array[String] = ["find_position", "take_cover"]
## The parameters of tasks, queries and tests that name a place.
const PLACES: Array[String] = ["around", "toward", "from", "to"]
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
	_search(brain.behavior, _own_keys(brain.behavior), found, {})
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


## A tree that does nothing but run the query, as it is now.
func make_tree() -> BehaviorTreeResource:
	var made := BehaviorTreeResource.new()
	var keys := {}
	var details := {}
	for key: Variant in tree.blackboard if tree else {}:
		if typeof(tree.blackboard[key]) != TYPE_OBJECT or tree.blackboard[key] == null:
			keys[key] = tree.blackboard[key]
			if tree.get(&"key_details") and tree.get(&"key_details").has(key):
				details[key] = tree.get(&"key_details")[key]
	var task := WitsTask.new()
	task.kind = resource.kind if resource is WitsTask else "find_position"
	var params: Dictionary = (
		resource.params.duplicate() if resource is WitsTask else {"query": resource, "store": STORE}
	)
	if resource is WitsQuery:
		keys[STORE] = Vector2.ZERO if tree and tree.is_2d else Vector3.ZERO
	if params.has("query"):
		params.query = _loaded(params.query)
	task.params = params
	if task.kind == "take_cover":
		var child := WitsTask.new()
		child.kind = "wait"
		task.children = [child]
	made.is_2d = tree != null and tree.is_2d
	made.blackboard = keys
	made.set(&"key_details", details)
	made.root = task
	return made


## The keys that its places name and that hold a node or a vector, each with whether it is a node.
func find_place_keys() -> Dictionary[String, bool]:
	var keys: Dictionary[String, bool] = {}
	var holders: Array = [resource.params if resource is WitsTask else resource]
	var words := RegEx.create_from_string("(?<![.\\w])[A-Za-z_]\\w*")
	while holders and tree:
		var holder: Variant = holders.pop_front()
		if holder is not Dictionary and holder is not Resource:
			continue
		holders.append(_loaded(holder.get("query")))
		if holder.get("tests") is Array:
			holders.append_array(holder.get("tests"))
		for place in PLACES:
			for word in words.search_all(holder.get(place) if holder.get(place) is String else ""):
				var default: Variant = tree.blackboard.get(word.get_string(), false)
				if default == null or default is Vector3 or default is Vector2:
					keys[word.get_string()] = default == null
	return keys


static func _search(
	within: BehaviorTreeResource, tied: Dictionary, found: Array[_QuerySource], seen: Dictionary
) -> void:
	if not within or seen.has(within):
		return
	seen[within] = true
	# Each task comes with the name of the nearest one round it that has a name.
	var waiting := [[within.root, ""]]
	while waiting:
		var task: WitsTask = waiting[-1][0]
		var around: String = waiting.pop_back()[1]
		if not task or seen.has(task):
			continue
		seen[task] = true
		if task.kind in KINDS:
			var name := task.name if task.name else task.kind + (" in " + around if around else "")
			found.append(_QuerySource.new("%d  %s" % [found.size() + 1, name], task, within, tied))
		elif task.kind == "subtree":
			var inner := {}
			var map: Variant = task.params.get("map")
			for key: Variant in map if map is Dictionary else {}:
				if tied.has(str(map[key])):
					inner[str(key)] = tied[str(map[key])]
			_search(_loaded(task.params.get("tree")) as BehaviorTreeResource, inner, found, seen)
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
