extends "res://runner/case.gd"
## Saves made with the presets of `samples/presets_1`, which have since been split into subtrees, load into today's.

const Skirmish := preload("samples/skirmish.gd")

const DETERMINISTIC := true  # So that the skirmish passes through the same states on any machine.
const TIMEOUT_SECONDS := 400
const OLD := "res://samples/presets_1"
const NEW := "res://addons/wits/presets"
## What Wits 1.0 saved in the skirmish: `[id, save]` for each set of running tasks that came up, as JSON in gzip.
const SAVES_OF_1_0 := OLD + "/saves.json.gz"
## The fields that hold the index of a task.
const CHILD_FIELDS := ["state", "last"]
## Any later time is that of an endless wait.
const NEVER := 1e9
const STATES := {
	soldier = "dodge flee heal melee retreat grenade rush flank advance suppress sweep march cover patrol search",
	boss = "intro swipe slam shift combo shockwave flurry finisher winded defeated",
	stealth_guard = "idle patrol alert chase attack search flee",
	rifleman = "patrol chase attack reload search",
	sniper = "patrol alert attack reload retreat",
	grunt = "patrol chase attack search",
}


func skirmish(folder: String) -> Skirmish:
	var scene := Skirmish.new()
	scene.name = "Sample"
	scene.folder = folder
	get_tree().root.add_child(scene)
	await scene.lay_out()
	scene.populate()
	return scene


## `[id, save]` for each set of running tasks that a preset is seen with.
func saves_of_a_skirmish() -> Array:
	var scene := await skirmish(OLD)
	var saves := {}
	for second in 2 * scene.ROUND_SECONDS:
		scene.stir(second)
		for quarter in 4:
			await frames(15)
			var state: Dictionary = JSON.parse_string(Wits.save_state().state)
			for agent: Dictionary in state.agents:
				var id: String = agent.brain.get_slice("brain:", 1)
				var running: Array = agent.mind.get("tasks", []).filter(func(it): return it.get("status") == "running")
				var key := [agent.get("tree"), running.map(func(it): return it.get("task", 0))]
				if key not in saves:
					saves[key] = [id, scene.brains[id].save_state()]
	scene.free()
	return saves.values()


## What each agent is doing just after it has loaded its save into the presets of `folder`.
func loaded_into(folder: String, saves: Array) -> Array:
	var scene := await skirmish(folder)
	var found := []
	for entry in saves:
		var brain: AIBrain = scene.brains[entry[0]]
		assert_eq(brain.load_state(entry[1]), OK)
		found.append(progress_of(brain))
	scene.free()
	return found


## Its states, keys, innermost running tasks, and all tasks' timers and choices, with nothing of the tree's layout.
func progress_of(brain: AIBrain) -> Dictionary:
	var state: Dictionary = JSON.parse_string(brain.save_state().state)
	var tasks: Array = state.trees[0].tasks
	var records: Array = state.agents[0].mind.get("tasks", [])
	var running := records.filter(func(it): return it.get("status") == "running")
	running = running.map(func(it): return it.get("task", 0.0))
	var parents := running.map(func(index): return tasks[index].get("parent"))
	var leaves := running.filter(func(index): return index not in parents)
	var fields := []
	for record: Dictionary in records:
		for field: String in record.get("fields", {}):
			var value = record.fields[field]
			var kind: String = tasks[record.get("task", 0)].kind
			if field in CHILD_FIELDS:
				value = tasks[value].get("name")
			fields.append([kind, field, minf(value, NEVER) if value is float else value])
	return {
		preset = brain.behavior.resource_path.get_file().get_basename(),
		state = brain.get_state(),
		states = running.map(func(index): return tasks[index].get("name")).filter(func(it): return it != null),
		leaves = leaves.map(func(index): return [tasks[index].kind, tasks[index].get("numbers")]),
		fields = fields,
		keys = state.agents[0].mind.get("keys"),
		holds =
		[brain.is_travelling(), brain.get_cover_stance(), brain.has_token(&"melee"), brain.has_token(&"ranged")],
	}


func assert_all_resume(saves: Array) -> void:
	var before := await loaded_into(OLD, saves)
	var after := await loaded_into(NEW, saves)
	for index in saves.size():
		for part in before[index]:
			assert_eq(after[index][part], before[index][part], "%s in %s" % [saves[index][0], before[index].states])
	for preset in STATES:
		var seen := before.filter(func(it): return it.preset == preset)
		for state in STATES[preset].split(" "):
			assert_true(seen.any(func(it): return state in it.states), "no save of a %s in `%s`" % [preset, state])


func test_agents_resume_in_every_state():
	await assert_all_resume(await saves_of_a_skirmish())


func test_agents_that_wits_1_0_saved_resume_too():
	var text := FileAccess.get_file_as_bytes(SAVES_OF_1_0).decompress_dynamic(-1, FileAccess.COMPRESSION_GZIP)
	await assert_all_resume(JSON.parse_string(text.get_string_from_utf8()))
