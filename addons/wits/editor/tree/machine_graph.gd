@tool
extends Control
## A machine's states and transitions. It edits nothing itself: it says what the user asked for.
##
## The machine stands for "any state" in its signals. [code]centers[/code] maps every state to its place in the graph.

signal chosen(state: WitsTask)
signal wired(from: WitsTask, to: WitsTask)
signal unwired(from: WitsTask, to: WitsTask)
signal moved(centres: Dictionary)
signal state_wanted(at: Vector2, centres: Dictionary)
## A double click on a state that holds another machine.
signal opened(state: WitsTask)
## A right click on a state, at this place on the screen.
signal menu_wanted(at: Vector2)
signal view_changed

const _Look := preload("../look.gd")
const _Painter := preload("machine_painter.gd")
const _Picture := preload("machine_picture.gd")

const LEAST_SIZE := Vector2(200, 90)
const MARGIN := 8
const ZOOMS := Vector2(0.1, 2.0)
const ZOOM_STEP := 1.15
const GRID := 5.0
## In pixels: how far the mouse moves before a click is a drag, and how near to an arrow it must be.
const DRAG_DISTANCE := 4
const REACH := 7

var picture := _Picture.new()
var painter := _Painter.new(self, picture)
## Whether the view keeps the whole graph in sight. It does until the user pans, zooms or places a state.
var is_fitted := true

var _held: WitsTask
## Where the mouse went down, in the graph, and where the states were then.
var _grabbed_at := Vector2.INF
var _centres := {}
var _is_dragging := false
## The state that the held one is over, and would be wired to. No transition leads to "any state".
var _target: WitsTask
var _arrow_menu := PopupMenu.new()


func _init() -> void:
	size_flags_horizontal = SIZE_EXPAND_FILL
	size_flags_vertical = SIZE_EXPAND_FILL
	custom_minimum_size = LEAST_SIZE * EditorInterface.get_editor_scale()
	clip_contents = true
	accessibility_name = "State machine"
	auto_translate_mode = AUTO_TRANSLATE_MODE_DISABLED
	resized.connect(_keep_fitted)
	_arrow_menu.index_pressed.connect(func(index: int) -> void: _arrow_menu.get_item_metadata(index).call())
	add_child(_arrow_menu)


func show_machine(machine: WitsTask) -> void:
	is_fitted = is_fitted or machine != picture.machine
	_let_go()
	picture.font = get_theme_font(&"font", &"Label")
	picture.font_size = get_theme_font_size(&"font_size", &"Label") / EditorInterface.get_editor_scale()
	picture.show_machine(machine)
	_keep_fitted()


## Makes a state stand out, with its ways out.
func mark(state: WitsTask) -> void:
	painter.marked = state
	queue_redraw()


func fit() -> void:
	is_fitted = true
	_keep_fitted()


## Where a state's middle is in this control.
func to_pixels(state: WitsTask) -> Vector2:
	return painter.view * picture.boxes[state].get_center()


func _draw() -> void:
	draw_style_box(get_theme_stylebox(&"panel", &"TreeSecondary"), Rect2(Vector2.ZERO, size))
	painter.draw()
	if _target and _target != picture.machine:
		var accent := _Look.color(&"accent_color")
		draw_rect((painter.view * picture.boxes[_target]).grow(_Look.px(4)), accent, false, _Look.px(2))
		painter.draw_arrow([_centres[_held], _centres[_target]], accent, 2.0)


func _get_tooltip(at: Vector2) -> String:
	var state := picture.state_at(_in_graph(at))
	var arrow := _arrow_at(at)
	if state:
		var hint := "Double-click to open its machine." if picture.nested.has(state) else ""
		return "\n".join(
			[picture.title_of(state), _Look.wrapped(state.comment), hint].filter(
				func(line: String) -> bool: return line != ""
			)
		)
	return "%s\n%s" % [_describe(arrow), "\n".join(Array(arrow.triggers).map(_Look.wrapped))] if arrow else ""


func _input(event: InputEvent) -> void:
	if _is_dragging and event.is_action_pressed(&"ui_cancel"):
		_let_go()
		picture.lay_out({})
		accept_event()


func _gui_input(event: InputEvent) -> void:
	var click := event as InputEventMouseButton
	if not picture.machine:
		return
	if event is InputEventMouseMotion and _grabbed_at.is_finite():
		_drag_to(event.position)
	elif event is InputEventMagnifyGesture:
		_zoom(event.factor, event.position)
	elif event is InputEventPanGesture:
		_set_view(painter.view.translated(-event.delta * _Look.px(16)))
	elif click and click.pressed:
		_press(click)
	elif click and click.button_index in [MOUSE_BUTTON_LEFT, MOUSE_BUTTON_MIDDLE]:
		_release()
	else:
		return
	accept_event()


func _press(click: InputEventMouseButton) -> void:
	var at := _in_graph(click.position)
	var state := picture.state_at(at)
	var arrow := null if state else _arrow_at(click.position)
	match click.button_index:
		MOUSE_BUTTON_WHEEL_UP, MOUSE_BUTTON_WHEEL_DOWN:
			_zoom(ZOOM_STEP if click.button_index == MOUSE_BUTTON_WHEEL_UP else 1.0 / ZOOM_STEP, click.position)
		MOUSE_BUTTON_RIGHT when state:
			chosen.emit(state)
			menu_wanted.emit(get_screen_position() + click.position)
		MOUSE_BUTTON_RIGHT when arrow:
			_offer_to_remove(arrow, click.position)
		MOUSE_BUTTON_LEFT when arrow:
			chosen.emit(arrow.from)
		MOUSE_BUTTON_LEFT when click.double_click and picture.nested.has(state):
			opened.emit(state)
		MOUSE_BUTTON_LEFT when click.double_click and not state:
			_set_view(painter.view)
			state_wanted.emit(at.snappedf(GRID), picture.get_centres())
		MOUSE_BUTTON_LEFT, MOUSE_BUTTON_MIDDLE:
			_held = state if click.button_index == MOUSE_BUTTON_LEFT else null
			_grabbed_at = at
			_centres = picture.get_centres()


## Pans, or moves the held state. Over another state it goes back to its place, and offers a transition.
func _drag_to(pointer: Vector2) -> void:
	var offset := pointer - painter.view * _grabbed_at
	_is_dragging = _is_dragging or offset.length() > _Look.px(DRAG_DISTANCE)
	if not _is_dragging:
		return
	if not _held:
		_set_view(painter.view.translated(offset))
		return
	var at := _in_graph(pointer.clamp(Vector2.ZERO, size))
	_target = null
	for state in picture.boxes:
		var box := Rect2(_centres[state] - picture.boxes[state].size / 2, picture.boxes[state].size)
		if state != _held and box.has_point(at):
			_target = state
	mouse_default_cursor_shape = CURSOR_FORBIDDEN if _target == picture.machine else CURSOR_ARROW
	var place: Vector2 = (_centres[_held] + at - _grabbed_at).snappedf(GRID)
	picture.lay_out(_centres if _target else _centres.merged({_held: place}, true))
	queue_redraw()


func _release() -> void:
	var state := _held
	var target := _target
	var was_dragged := _is_dragging
	_let_go()
	if target == picture.machine:
		return
	if target:
		wired.emit(state, target)
	elif state and was_dragged:
		# A view that fitted itself anew would take the state from under the mouse.
		_set_view(painter.view)
		moved.emit(picture.get_centres())
	elif state:
		chosen.emit(state)


func _let_go() -> void:
	_held = null
	_target = null
	mouse_default_cursor_shape = CURSOR_ARROW
	_is_dragging = false
	_grabbed_at = Vector2.INF
	queue_redraw()


func _keep_fitted() -> void:
	if is_fitted and picture.machine:
		var bounds := picture.get_bounds()
		var room := (size - Vector2.ONE * 2 * _Look.px(MARGIN)) / bounds.size
		var zoom := clampf(minf(room.x, room.y), ZOOMS.x / 4, EditorInterface.get_editor_scale())
		painter.view = Transform2D(0, Vector2.ONE * zoom, 0, (size / 2 - bounds.get_center() * zoom).round())
	queue_redraw()
	view_changed.emit()


func _zoom(factor: float, about: Vector2) -> void:
	var zoom := painter.view.x.x / EditorInterface.get_editor_scale()
	factor = clampf(zoom * factor, minf(ZOOMS.x, zoom), ZOOMS.y) / zoom
	_set_view(painter.view.translated(-about).scaled(Vector2.ONE * factor).translated(about))


func _set_view(view: Transform2D) -> void:
	is_fitted = false
	painter.view = view
	_keep_fitted()


func _in_graph(pixel: Vector2) -> Vector2:
	return painter.view.affine_inverse() * pixel


func _arrow_at(pixel: Vector2) -> _Picture._Arrow:
	return picture.arrow_at(_in_graph(pixel), _Look.px(REACH) / painter.view.x.x)


func _offer_to_remove(arrow: _Picture._Arrow, at: Vector2) -> void:
	_arrow_menu.clear()
	_arrow_menu.add_icon_item(_Look.icon(&"Remove"), "Remove " + _describe(arrow))
	_arrow_menu.set_item_metadata(0, func() -> void: unwired.emit(arrow.from, arrow.to))
	_arrow_menu.reset_size()
	_arrow_menu.position = Vector2i(get_screen_position() + at)
	_arrow_menu.popup()


func _describe(arrow: _Picture._Arrow) -> String:
	return "%s → %s" % [picture.title_of(arrow.from), picture.title_of(arrow.to)]
