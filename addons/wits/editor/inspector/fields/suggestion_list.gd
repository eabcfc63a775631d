@tool
extends PanelContainer
## What may complete a word, with the help of the selected entry. It floats over the Inspector: a popup window would
## take the keyboard from the field, and [CodeEdit]'s own list is clipped to a field that is one line high.

signal accepted(suggestion: Dictionary)

const _Look := preload("../../look.gd")

const MOST_ROWS := 8
const LEAST_WIDTH := 240
const HELP_LINES := 3
const ICONS := {
	"Key": &"MemberProperty", "Fact": &"MemberConstant", "Function": &"MemberMethod", "Word": &"CodeHighlighter"
}

var list := ItemList.new()
var help := _Look.note("")


func _init() -> void:
	top_level = true
	hide()
	list.focus_mode = FOCUS_NONE
	list.add_theme_stylebox_override(&"panel", StyleBoxEmpty.new())
	list.item_clicked.connect(_accept.unbind(2))
	help.max_lines_visible = HELP_LINES
	help.text_overrun_behavior = TextServer.OVERRUN_TRIM_ELLIPSIS
	var box := VBoxContainer.new()
	box.add_child(list)
	box.add_child(help)
	add_child(box)


## [param suggestions] are as [code]Rules.complete[/code] gives them. It goes below [param field], or else above it.
func offer(suggestions: Array, field: Rect2) -> void:
	list.clear()
	for suggestion: Dictionary in suggestions:
		list.set_item_metadata(list.add_item(suggestion.text, _Look.icon(ICONS[suggestion.source])), suggestion)
	var style := StyleBoxFlat.new()
	style.bg_color = _Look.color(&"base_color")
	style.border_color = _Look.text_color(0.4)
	style.set_border_width_all(int(_Look.px(1)))
	style.set_content_margin_all(_Look.px(3))
	add_theme_stylebox_override(&"panel", style)
	show()
	list.force_update_list_size()
	list.custom_minimum_size.y = list.get_item_rect(0).size.y * mini(suggestions.size(), MOST_ROWS)
	help.custom_minimum_size.y = (help.get_line_height() + help.get_theme_constant(&"line_spacing") + 1) * HELP_LINES
	help.custom_minimum_size.y += help.get_theme_stylebox(&"normal").get_minimum_size().y
	_select(0)
	size = Vector2(maxf(field.size.x, _Look.px(LEAST_WIDTH)), 0)
	var fits_below := field.end.y + size.y < get_viewport_rect().size.y
	position = Vector2(maxf(field.end.x - size.x, 0), field.end.y if fits_below else field.position.y - size.y)


## Whether the key was for the list. Any other hides it, since the caret may leave the word that the list is for.
func take_key(key: InputEventKey) -> bool:
	if not visible:
		return false
	match key.keycode:
		KEY_UP, KEY_DOWN:
			_select(posmod(list.get_selected_items()[0] + (1 if key.keycode == KEY_DOWN else -1), list.item_count))
		KEY_ENTER, KEY_KP_ENTER, KEY_TAB when not key.shift_pressed:
			_accept(list.get_selected_items()[0])
		_:
			hide()
			return key.keycode == KEY_ESCAPE
	return true


func _select(index: int) -> void:
	list.select(index)
	list.ensure_current_is_visible()
	help.text = list.get_item_metadata(index).help.replace("`", "")


func _accept(index: int) -> void:
	hide()
	accepted.emit(list.get_item_metadata(index))
