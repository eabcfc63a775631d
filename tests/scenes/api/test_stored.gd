extends "res://runner/case.gd"
## What holds for all of tests/samples. Each format's own tests check that its sample also behaves as it did.

const Listing := preload("res://scenes/api/listing.gd")
const FOLDER := "res://samples/"
const BATTLE := FOLDER + "battle_1.json"
const CAST := [
	"soldier", "soldier", "soldier", "grunt", "sniper", "stealth_guard", "boss", "villager", "worker", "htn_patrol"
]


func resource_files() -> Array:
	return Array(DirAccess.get_files_at(FOLDER)).filter(func(file): return file.get_extension() in ["tres", "tscn"])


## The lines of a resource's text that hold values, without the ids that each save makes up.
func values_in(path: String) -> Array:
	var text := RegEx.create_from_string('Resource\\("[^"]*"\\)').sub(FileAccess.get_file_as_string(path), "", true)
	var lines := Array(text.replace("\r", "").split("\n", false))
	return lines.filter(func(line): return not (line.begins_with("[") or line.begins_with("_format_version")))


## Godot drops a property that a class no longer takes, without a word.
func test_no_value_of_a_resource_or_scene_is_lost_by_loading_and_saving_it():
	for file in resource_files():
		var loaded := load(FOLDER + file)
		if loaded is PackedScene:
			var nodes: Node = loaded.instantiate()
			loaded = PackedScene.new()
			loaded.pack(nodes)
			nodes.free()
		var copy: String = "user://%d_%s" % [OS.get_process_id(), file]
		assert_eq(ResourceSaver.save(loaded, copy), OK)
		var kept := values_in(copy)
		for line in values_in(FOLDER + file):
			assert_true(line in kept, "%s lost `%s`" % [file, line])
			kept.erase(line)
		DirAccess.remove_absolute(copy)


func test_every_class_that_can_be_stored_is_in_a_sample():
	var texts := "".join(resource_files().map(func(file): return FileAccess.get_file_as_string(FOLDER + file)))
	for type in Listing.native_classes():
		if ClassDB.is_parent_class(type, "Node") or ClassDB.is_parent_class(type, "Resource"):
			assert_true('type="%s"' % type in texts, type)
	for entry in Listing.script_classes():
		var base: StringName = load(entry.path).get_instance_base_type()
		if ClassDB.is_parent_class(base, "Node") or ClassDB.is_parent_class(base, "Resource"):
			assert_true(entry.path in texts, entry.class)


## A squad, other fighters and planners in one yard with a player.
func battle(trees: Array) -> Array:
	var level := WitsScenario.new(40.0)
	level.name = "Battle"
	add_child(level)
	for x in [-6, 0, 6]:
		level.add_wall(Vector3(x, 0.55, -4), Vector3(3, 1.1, 1))
	level.add_target(Vector3(0, 0, -12)).get_node("WitsTarget").id = &"player"
	var layer := WitsInfluenceLayer.new()
	layer.layer = &"danger"
	var squad := WitsSquad.new()
	for part in [squad, layer, WitsDirector.new()]:
		level.add_child(part, true)
	var brains := []
	for text in trees:
		brains.append(level.add_agent(BehaviorTreeResource.from_json(text), Vector3(brains.size() * 1.5 - 5, 0, 1)))
	for brain in brains.slice(0, 3):
		squad.add_member(brain)
	return brains


func states_of(brains: Array) -> Array:
	return brains.map(func(brain): return String(brain.get_state()))


## The sample holds its own trees, so that it does not depend on today's presets.
func write_battle() -> void:
	var trees := CAST.map(func(title): return load("res://addons/wits/presets/%s.tres" % title).to_json())
	var brains := battle(trees)
	await seconds(4.0)
	var places := brains.map(func(brain): return var_to_str(brain.get_parent().transform))
	var sample := {trees = trees, places = places, states = states_of(brains), save = Wits.save_state()}
	FileAccess.open(BATTLE, FileAccess.WRITE).store_string(JSON.stringify(sample) + "\n")


func test_a_saved_battle_and_its_trees_load_and_go_on():
	if not FileAccess.file_exists(BATTLE):
		await write_battle()
		fail("%s was missing, and has been written from this build" % BATTLE)
		return
	var sample: Dictionary = JSON.parse_string(FileAccess.get_file_as_string(BATTLE))
	var brains := battle(sample.trees)
	await frames(5)
	for index in brains.size():
		assert_eq(JSON.parse_string(brains[index].behavior.to_json()), JSON.parse_string(sample.trees[index]))
		brains[index].get_parent().transform = str_to_var(sample.places[index])
	assert_eq(Wits.load_state(sample.save), OK)
	assert_eq(states_of(brains), sample.states)
	var attacks := []
	for brain in brains:
		brain.attacked.connect(func(_target, attack, _aim): attacks.append(attack))
	assert_true(await until(func(): return attacks.size() > 3, 10.0))
