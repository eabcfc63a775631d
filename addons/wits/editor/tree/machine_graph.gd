@tool
extends Control
## A machine's states and transitions. It edits nothing itself: it says what the user asked for.
##
## The machine stands for "any state" in its signals.

signal chosen(state: WitsTask)
signal wired(from: WitsTask, to: WitsTask)
signal unwired(from: WitsTask, to: WitsTask)
signal state_wanted(machine: WitsTask)
## A right click on a state, at this place on the screen.
signal menu_wanted(at: Vector2)

const _Look := preload("../look.gd")
const _Picture := preload("machine_picture.gd")

## As many are shown as fit.
const HINTS: PackedStringArray = [
	"Drag between states to wire them.", "Double-click to add a state.", "Right-click an arrow to remove it."
]

var picture := _Picture.new()

var _machine: WitsTask
var _marked: WitsTask
var _dragged: WitsTask
var _pointer := Vector2.ZERO
var _arrow_menu := PopupMenu.new()


func _init() -> void:
	size_flags_horizontal = SIZE_EXPAND_FILL
	size_flags_vertical = SIZE_EXPAND_FILL
	clip_contents = true
	auto_translate_mode = AUTO_TRANSLATE_MODE_DISABLED
	resized.connect(_arrange)
	_arrow_menu.index_pressed.connect(func(index: int) -> void: _arrow_menu.get_item_metadata(index).call())
	add_child(_arrow_menu)


## [param marked] is the state that stands out, with its ways out.
func show_machine(machine: WitsTask, marked: WitsTask) -> void:
	_machine = machine
	_marked = marked
	_arrange()


func _arrange() -> void:
	if is_inside_tree():
		picture.font = get_theme_font(&"font", &"Label")
		picture.font_size = get_theme_font_size(&"font_size", &"Label")
		picture.arrange(_machine, _marked, size - Vector2(0, picture.font_size * 1.5))
		custom_minimum_size = picture.get_least_size()
		queue_redraw()


func _draw() -> void:
	draw_style_box(get_theme_stylebox(&"panel", &"TreeSecondary"), Rect2(Vector2.ZERO, size))
	if not _machine:
		return
	picture.draw(self)
	if _dragged and picture.boxes.has(_dragged) and not picture.boxes[_dragged].has_point(_pointer):
		var start := _Picture.leave(picture.boxes[_dragged], picture.boxes[_dragged].get_center(), _pointer)
		_Picture.draw_arrow(self, [start, _pointer], _Look.color(&"accent_color"))
	var at := Vector2(0, size.y - _Look.px(7))
	draw_string(
		picture.font, at, _get_hint(), HORIZONTAL_ALIGNMENT_CENTER, size.x, picture.small_size(), _Look.text_color(0.55)
	)


func _get_hint() -> String:
	for count in range(HINTS.size(), 0, -1):
		var hint := " ".join(HINTS.slice(0, count))
		if picture.font.get_string_size(hint, HORIZONTAL_ALIGNMENT_LEFT, -1, picture.small_size()).x < size.x:
			return hint
	return ""


func _get_tooltip(at: Vector2) -> String:
	var state := picture.state_at(at)
	var arrow := picture.arrow_at(at)
	if state:
		return _Look.wrapped(state.comment)
	return "%s\n%s" % [_describe(arrow), "\n".join(arrow.triggers)] if arrow else ""


func _gui_input(event: InputEvent) -> void:
	var click := event as InputEventMouseButton
	if event is InputEventMouse:
		_pointer = event.position
		if _dragged:
			queue_redraw()
	if not click or not _machine:
		return
	var state := picture.state_at(_pointer)
	var arrow := null if state else picture.arrow_at(_pointer)
	if click.button_index == MOUSE_BUTTON_LEFT and not click.pressed:
		_release_on(state)
	elif click.button_index == MOUSE_BUTTON_LEFT:
		_dragged = state
		if arrow:
			chosen.emit(arrow.from)
		elif click.double_click and not state:
			state_wanted.emit(_machine)
	elif click.button_index == MOUSE_BUTTON_RIGHT and click.pressed:
		if state:
			chosen.emit(state)
			menu_wanted.emit(get_screen_position() + _pointer)
		elif arrow:
			_offer_to_remove(arrow)


func _release_on(state: WitsTask) -> void:
	var from := _dragged
	_dragged = null
	if from and state == from:
		chosen.emit(state)
	elif from and state and state != _machine:
		wired.emit(from, state)


func _offer_to_remove(arrow: _Picture._Arrow) -> void:
	_arrow_menu.clear()
	_arrow_menu.add_icon_item(_Look.icon(&"Remove"), "Remove " + _describe(arrow))
	_arrow_menu.set_item_metadata(0, func() -> void: unwired.emit(arrow.from, arrow.to))
	_arrow_menu.reset_size()
	_arrow_menu.position = Vector2i(get_screen_position() + _pointer)
	_arrow_menu.popup()


func _describe(arrow: _Picture._Arrow) -> String:
	return "%s → %s" % [picture.title_of(arrow.from), picture.title_of(arrow.to)]
