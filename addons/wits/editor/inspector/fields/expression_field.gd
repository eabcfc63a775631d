@tool
extends "text_field.gd"
## An expression, with completion of keys, facts and functions. The completion shortcut lists them all.

const _Rules := preload("../../rules.gd")
const _Context := preload("../context.gd")

const MOST_ROWS := 8
const ICONS := {
	"Key": &"MemberProperty", "Fact": &"MemberConstant", "Function": &"MemberMethod", "Word": &"CodeHighlighter"
}

## It floats over the Inspector. A popup window would take the keyboard from the line.
var suggestions := ItemList.new()

var _context: _Context


func _init(default: Variant, context: _Context) -> void:
	super(default)
	_context = context
	suggestions.top_level = true
	suggestions.focus_mode = FOCUS_NONE
	suggestions.hide()
	suggestions.item_clicked.connect(_accept.unbind(2))
	add_child(suggestions)
	line.text_changed.connect(func(_text: String) -> void: _suggest(false))
	line.focus_exited.connect(suggestions.hide)
	line.gui_input.connect(_on_line_input)


func _suggest(is_asked: bool) -> void:
	var found := _Rules.complete(line.text.left(line.caret_column), _context.get_blackboard())
	suggestions.clear()
	suggestions.visible = not found.is_empty() and (is_asked or found[0].word not in ["", found[0].text])
	if not suggestions.visible:
		return
	for suggestion: Dictionary in found:
		var index := suggestions.add_item(suggestion.text, _Look.icon(ICONS[suggestion.source]))
		suggestions.set_item_metadata(index, suggestion)
		suggestions.set_item_tooltip(index, _Look.wrapped(suggestion.help))
	suggestions.select(0)
	var style := StyleBoxFlat.new()
	style.bg_color = _Look.color(&"base_color")
	style.border_color = _Look.text_color(0.4)
	style.set_border_width_all(int(_Look.px(1)))
	style.set_content_margin_all(_Look.px(3))
	suggestions.add_theme_stylebox_override(&"panel", style)
	suggestions.force_update_list_size()
	var height := suggestions.get_item_rect(0).size.y * mini(found.size(), MOST_ROWS) + _Look.px(8)
	var box := line.get_global_rect()
	suggestions.size = Vector2(maxf(box.size.x, _Look.px(200)), height)
	var fits_below := box.end.y + height < get_viewport_rect().size.y
	suggestions.position = Vector2(box.end.x - suggestions.size.x, box.end.y if fits_below else box.position.y - height)


func _accept(index: int) -> void:
	var suggestion: Dictionary = suggestions.get_item_metadata(index)
	var start: int = line.caret_column - suggestion.word.length()
	line.text = line.text.left(maxi(start, 0)) + suggestion.text + line.text.substr(line.caret_column)
	line.caret_column = start + suggestion.text.length()
	suggestions.hide()


func _on_line_input(event: InputEvent) -> void:
	var step := int(event.is_action_pressed(&"ui_down", true)) - int(event.is_action_pressed(&"ui_up", true))
	if event.is_action_pressed(&"ui_text_completion_query", false, true):
		_suggest(true)
	elif not suggestions.visible:
		return
	elif step != 0:
		suggestions.select(posmod(suggestions.get_selected_items()[0] + step, suggestions.item_count))
		suggestions.ensure_current_is_visible()
	elif event.is_action_pressed(&"ui_text_submit") or event.is_action_pressed(&"ui_focus_next"):
		_accept(suggestions.get_selected_items()[0])
	elif event.is_action_pressed(&"ui_cancel"):
		suggestions.hide()
	else:
		# The caret may move away from the word that the list is for.
		if event.is_pressed():
			suggestions.hide()
		return
	line.accept_event()
