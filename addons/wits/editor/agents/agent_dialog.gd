@tool
extends ConfirmationDialog
## Asks which preset a new agent starts from, and where its copy goes.

const _Files := preload("../files.gd")
const _Look := preload("../look.gd")
const _Parts := preload("../parts.gd")
const _Setup := preload("setup.gd")

const FIRST_CHOICE := "guard"
const FOLDER := "res://ai"

var presets := OptionButton.new()
var path := LineEdit.new()

var _body: Node
var _outcome := Label.new()


func _init(body: Node) -> void:
	_body = body
	title = "Make %s an Agent" % body.name
	ok_button_text = "Make Agent"
	var grid := GridContainer.new()
	grid.columns = 2
	for row: Array in [["Preset", presets], ["Copy to", path]]:
		var label := Label.new()
		label.text = row[0]
		grid.add_child(label)
		grid.add_child(row[1])
	path.size_flags_horizontal = Control.SIZE_EXPAND_FILL
	var box := VBoxContainer.new()
	box.add_child(grid)
	box.add_child(_outcome)
	add_child(box)
	for file in DirAccess.get_files_at(_Look.addon_path("presets")):
		if file.get_extension() == "tres" and load(_Look.addon_path("presets/" + file)) is BehaviorTreeResource:
			presets.add_item(file.get_basename().capitalize())
			presets.set_item_metadata(-1, file)
			if file.get_basename() == FIRST_CHOICE:
				presets.select(presets.item_count - 1)
	presets.item_selected.connect(_suggest_path.unbind(1))
	path.text_changed.connect(_check_path.unbind(1))
	register_text_enter(path)
	confirmed.connect(_make)
	_suggest_path()


func _suggest_path() -> void:
	path.text = FOLDER.path_join(presets.get_selected_metadata()) if presets.item_count > 0 else ""
	_check_path()


func _check_path() -> void:
	var target := path.text.simplify_path()
	var problem := ""
	if not target.begins_with("res://") or target.get_extension() != "tres":
		problem = "Give a path like res://ai/guard.tres."
	elif target.begins_with(_Look.addon_path("")):
		problem = "An upgrade would overwrite it there. Choose another folder."
	elif FileAccess.file_exists(target) and load(target) is not BehaviorTreeResource:
		problem = "That file is no tree. Choose another name."
	var plan := (
		"That tree exists, and is used as it is." if FileAccess.file_exists(target) else "The copy is yours to edit."
	)
	_outcome.text = problem if problem else plan
	_outcome.add_theme_color_override(&"font_color", _Look.color(&"error_color") if problem else _Look.text_color(0.75))
	get_ok_button().disabled = not problem.is_empty()


func _make() -> void:
	var target := path.text.simplify_path()
	if not FileAccess.file_exists(target):
		var preset: Resource = load(_Look.addon_path("presets").path_join(presets.get_selected_metadata()))
		# With its subtrees, so that nothing of the copy stays in the addon.
		var copy: BehaviorTreeResource = preset.duplicate_deep(Resource.DEEP_DUPLICATE_ALL)
		for part in _Parts.list(copy):
			if part is BehaviorTreeResource:
				part.is_2d = _body is Node2D
		if not _Files.save(copy, target):
			return
	_Setup.make_agent(_body, load(target), presets.get_selected_metadata().get_basename())
