extends Node3D
## One agent among walls and crates searches for cover from a threat that circles it, while its squad holds some of the
## points. Each search is timed in Wits and in GDScript. Argument: POINTS.

const Search := preload("res://bench/tactics/search.gd")

const WARMUP := 120
const FRAMES := 300
const QUERIES_EACH_FRAME := 10
const SQUAD_MATES := 3
const THREAT_DISTANCE := 22.0
const HIDE := {kind = "take_cover", from = "threat", peek = false, children = [{kind = "wait", seconds = 1000}]}

var _brain: AIBrain
var _threat := Node3D.new()
var _query: WitsQuery = load("res://addons/wits/presets/cover_search.tres").duplicate_deep(Resource.DEEP_DUPLICATE_ALL)
var _search: Search
var _frame := 0
var _times := {wits_us = [], careful_us = [], plain_us = []}
var _result := {wits_rays = 0.0, careful_rays = 0.0, agreement = 0.0, hidden = 0.0}


func _ready() -> void:
	_add_level()
	add_child(_threat)
	_brain = _add_agent({kind = "wait", seconds = 1000}, _threat)
	for test in _query.tests:
		if test.test in ["hidden", "angle"]:
			test.to = "threat"


func _physics_process(_delta: float) -> void:
	_frame += 1
	if _frame == WARMUP >> 2:
		var start := Time.get_ticks_usec()
		_brain.get_cover_points()
		_result.generating_us = Time.get_ticks_usec() - start
		_add_squad()
	elif _frame == WARMUP:
		_prepare(int(OS.get_cmdline_user_args()[1]))
	elif _frame > WARMUP:
		_measure()
	if _frame == WARMUP + FRAMES:
		_finish()


func _add_level() -> void:
	var region := NavigationRegion3D.new()
	region.navigation_mesh = NavigationMesh.new()
	region.navigation_mesh.geometry_parsed_geometry_type = NavigationMesh.PARSED_GEOMETRY_STATIC_COLLIDERS
	# These frames pass faster than a thread would build the map.
	NavigationServer3D.region_set_use_async_iterations(region.get_rid(), false)
	NavigationServer3D.map_set_use_async_iterations(get_world_3d().navigation_map, false)
	add_child(region)
	_add_box(region, Vector3(0.0, -0.5, 0.0), Vector3(60.0, 1.0, 60.0), 0.0)
	var random := RandomNumberGenerator.new()
	random.seed = 1
	for x in range(-15, 16, 6):
		for z in range(-15, 16, 6):
			var size := Vector3(random.randf_range(2.0, 4.0), 1.1 if random.randf() < 0.5 else 2.5, 1.0)
			_add_box(region, Vector3(x, size.y / 2.0, z), size, random.randf() * TAU)
	region.bake_navigation_mesh(false)


func _add_box(parent: Node, at: Vector3, size: Vector3, turn: float) -> void:
	var shape := BoxShape3D.new()
	shape.size = size
	var box := StaticBody3D.new()
	box.shape_owner_add_shape(box.create_shape_owner(box), shape)
	box.transform = Transform3D(Basis(Vector3.UP, turn), at)
	parent.add_child(box)


func _add_agent(root: Dictionary, threat: Node3D) -> AIBrain:
	var brain := AIBrain.new()
	brain.behavior = BehaviorTreeResource.from_json(
		JSON.stringify({wits = 1, blackboard = {threat = null}, root = root})
	)
	brain.set_value("threat", threat)
	var body := Node3D.new()
	body.add_child(brain)
	add_child(body)
	return brain


func _add_squad() -> void:
	var threat := Node3D.new()
	threat.position.z = -THREAT_DISTANCE
	add_child(threat)
	for _mate in SQUAD_MATES:
		_add_agent(HIDE, threat)


## Sets the query's radius so that it has `count` points, and hands the same points to the script.
func _prepare(count: int) -> void:
	var here: Vector3 = _brain.get_parent().position
	var covers := _brain.get_cover_points(30.0)
	covers.sort_custom(func(a, b): return a.position.distance_to(here) < b.position.distance_to(here))
	_query.radius = (covers[count - 1].position.distance_to(here) + covers[count].position.distance_to(here)) / 2.0
	var exits: WitsQuery = _query.duplicate()
	exits.tests = _query.tests.filter(func(test): return test.test == "exits")
	_search = Search.new(get_world_3d().direct_space_state)
	for found in _brain.find_positions(exits, covers.size()):
		var cover := covers[covers.find_custom(func(it): return it.position == found.position)]
		_search.positions.append(cover.position)
		_search.facings.append(cover.facing)
		_search.heights.append(1.6 if cover.high else 0.8)
		_search.exit_scores.append(found.score)
	_result.points = _search.positions.size()
	for holder in get_children():
		var held := covers.filter(func(it): return it.holder == holder)
		held.sort_custom(
			func(a, b): return a.position.distance_to(holder.position) < b.position.distance_to(holder.position)
		)
		if held:
			_search.taken.append(held[0].position)


func _measure() -> void:
	var here: Vector3 = _brain.get_parent().position
	_threat.rotation.y = TAU * _frame / FRAMES
	_threat.position = _threat.basis.z * THREAT_DISTANCE
	var rays: Array[int] = [Wits.get_stats().rays, _search.rays]
	var chosen := _time("wits_us", _brain.find_position.bind(_query))
	_result.agreement += float(chosen == _time("careful_us", _search.careful.bind(here, _threat))) / FRAMES
	_result.wits_rays += float(Wits.get_stats().rays - rays[0]) / QUERIES_EACH_FRAME / FRAMES
	_result.careful_rays += float(_search.rays - rays[1]) / QUERIES_EACH_FRAME / FRAMES
	_time("plain_us", _search.plain.bind(here, _threat))
	_result.hidden += float(_search.hides(_search.positions.find(chosen), _threat.position)) / FRAMES


func _time(figure: String, search: Callable) -> Vector3:
	var chosen: Vector3
	var start := Time.get_ticks_usec()
	for _round in QUERIES_EACH_FRAME:
		chosen = search.call()
	_times[figure].append(float(Time.get_ticks_usec() - start) / QUERIES_EACH_FRAME)
	return chosen


func _finish() -> void:
	for figure in _times:
		_times[figure].sort()
		_result[figure] = _times[figure][FRAMES >> 1]
	print("RESULT ", JSON.stringify(_result))
	get_tree().quit()
