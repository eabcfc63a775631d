@tool
extends ConfirmationDialog
## Asks for a new key's name, type and description.

const _Look := preload("../look.gd")
const _Pixels := preload("../pixels.gd")
const _Document := preload("document.gd")
const _KeyTypes := preload("key_types.gd")
const _Keys := preload("edits/keys.gd")

var key := LineEdit.new()
var types := OptionButton.new()
var description := LineEdit.new()

var _document: _Document
var _then: Callable
var _problem := Label.new()


## [param wanted] is the type that the key is for. [param then] gets its name, and its edits share the key's undo step.
func _init(document: _Document, suggestion: String, wanted: String, then: Callable) -> void:
	_document = document
	_then = then
	title = "New Key"
	ok_button_text = "Add Key"
	var grid := GridContainer.new()
	grid.columns = 2
	for row: Array in [["Name", key], ["Type", types], ["Description", description]]:
		var label := Label.new()
		label.text = row[0]
		row[1].size_flags_horizontal = Control.SIZE_EXPAND_FILL
		row[1].accessibility_name = row[0]
		grid.add_child(label)
		grid.add_child(row[1])
	var box := VBoxContainer.new()
	box.add_child(grid)
	box.add_child(_problem)
	add_child(box)
	for type in _KeyTypes.TYPES:
		if _KeyTypes.fits(type, wanted):
			types.add_icon_item(_KeyTypes.icon_of(type), type.capitalize())
			types.set_item_metadata(-1, type)
			if type == (wanted if wanted != "any" else "number"):
				types.select(types.item_count - 1)
	_problem.add_theme_color_override(&"font_color", _Look.color(&"error_color"))
	key.text = suggestion
	var number := 1
	while suggestion and document.tree.blackboard.has(key.text):
		number += 1
		key.text = "%s_%d" % [suggestion, number]
	key.text_changed.connect(_check.unbind(1))
	for line: LineEdit in [key, description]:
		line.keep_editing_on_text_submit = true
		register_text_enter(line)
	about_to_popup.connect(key.grab_focus, CONNECT_DEFERRED)
	about_to_popup.connect(key.select_all, CONNECT_DEFERRED)
	confirmed.connect(_add)
	_check()


func _check() -> void:
	var problem := _Keys.get_name_problem(_document.tree, key.text.strip_edges())
	_problem.text = problem if key.text else ""
	get_ok_button().disabled = not problem.is_empty()


func _add() -> void:
	var new_key := key.text.strip_edges()
	var type: String = types.get_selected_metadata()
	var change := func() -> void:
		_Keys.declare(_document.tree, new_key, type, _KeyTypes.blank(type, _Pixels.are_shown(_document.tree)))
		_Keys.put_detail(_document.tree, new_key, "description", description.text)
		if _then.is_valid():
			_then.call(new_key)
	_document.edit("Add Key", change)
