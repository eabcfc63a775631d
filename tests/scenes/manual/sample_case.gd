extends "res://runner/case.gd"
## Compiles a sample of the manual, and builds the scene that its page describes.

const Pages := preload("res://scenes/manual/pages.gd")
## A sample's `print` calls go here.
const PRINTER := """
var printed := []
func _print(...words: Array) -> void:
	printed.append("".join(words.map(func(word): return str(word))))
"""

var _level: WitsScenario


## The one GDScript block of a page that contains `phrase`. A block with no `extends` gets `base`, and `context` is
## what the page takes as given. Bare statements become the method `run`, and `context` then follows them in it.
func sample(page: String, phrase: String, base := "CharacterBody3D", context := "") -> GDScript:
	var path := "README.md" if page == "README" else "docs/%s.md" % page
	var found := Pages.blocks(path, "gdscript").filter(func(block): return phrase in block)
	assert_eq(found.size(), 1, "blocks in %s that contain `%s`" % [path, phrase])
	var source: String = RegEx.create_from_string("\\bprint\\(").sub(found[0], "_print(", true)
	if not RegEx.create_from_string("(?m)^func ").search(source):
		source = "func run():\n" + source.indent("\t")
	if not source.begins_with("extends"):
		source = "extends %s\n%s" % [base, source]
	var script := GDScript.new()
	script.source_code = source.replace("extends GutTest", "extends " + base) + context + PRINTER
	assert_eq(script.reload(), OK, path)
	return script


func level() -> WitsScenario:
	if not _level:
		_level = WitsScenario.new(40.0)
		add_child(_level)
	return _level


func preset(title: String) -> BehaviorTreeResource:
	return load("res://addons/wits/presets/%s.tres" % title)


func tree(root := {kind = "wait", seconds = 100}, keys := {}) -> BehaviorTreeResource:
	return BehaviorTreeResource.from_json(JSON.stringify({wits = 1, blackboard = keys, root = root}))


## A body in the level with that script, a sensor, a brain, and `parts` by their names.
func agent(script: GDScript, behavior := tree(), parts := {}, at := Vector3.ZERO):
	var body := level().add_agent(behavior, at).get_parent()
	level().remove_child(body)
	body.request_ready()
	return place(body, script, parts, level())


## Puts a node into the scene, with that script and with `parts` as children, by their names.
func place(node: Node, script: GDScript = null, parts := {}, parent: Node = self):
	if script:
		node.set_script(script)
	for title in parts:
		parts[title].name = title
		node.add_child(parts[title])
	parent.add_child(node)
	return node


func brain_of(body: Node) -> AIBrain:
	return body.get_node("AIBrain")


func animations(titles: Array) -> AnimationLibrary:
	var library := AnimationLibrary.new()
	for title in titles:
		library.add_animation(title, Animation.new())
	return library


## An AnimationTree with the states `move`, which is a blend space, and `attack`.
func animation_tree() -> AnimationTree:
	var clip := AnimationNodeAnimation.new()
	clip.animation = &"clip"
	var move := AnimationNodeBlendSpace1D.new()
	move.add_blend_point(clip.duplicate(), 0.0)
	var machine := AnimationNodeStateMachine.new()
	machine.add_node(&"move", move)
	machine.add_node(&"attack", clip)
	var made := AnimationTree.new()
	made.add_animation_library(&"", animations([&"clip"]))
	made.tree_root = machine
	return made


## An open grid of 64 × 64 cells, each 16 pixels wide.
func open_grid() -> WitsGrid:
	var grid := WitsGrid.new()
	grid.size = Vector2i(64, 64)
	grid.cell_size = Vector2(16, 16)
	return grid
