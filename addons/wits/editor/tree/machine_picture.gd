@tool
extends RefCounted
## The boxes, arrows and labels of a machine's graph. Lengths are before the zoom and the editor's scale.

const _Kinds := preload("../kinds.gd")
const _Rules := preload("../rules.gd")
const _Slot := preload("slot.gd")

const POSITION := "graph_position"
const BOX_HEIGHT := 30
const BOX_WIDTHS := Vector2(70, 170)
## For the sign of a nested machine.
const SIGN_WIDTH := 20
## The width and the most lines of a label's whole form, its short one, and the mark for where there is no room.
const LABEL_FORMS: Array[Vector2i] = [Vector2i(136, 4), Vector2i(84, 1), Vector2i(0, 1)]
const LABEL_MARGIN := Vector2(4, 1)
const LABEL_SCALE := 0.86
## Of a stored position. Further out, a float is too coarse to draw with.
const FURTHEST := 100_000.0
const MORE := "…"

var font: Font
var font_size := 14.0
var machine: WitsTask
## The machine's own box is "any state".
var boxes: Dictionary[WitsTask, Rect2] = {}
## The state that it starts in.
var first: WitsTask
var arrows: Array[_Arrow] = []
## The states that hold another machine, each with the place of that in the state, subtrees included.
var nested: Dictionary[WitsTask, _Slot] = {}

## The arguments and the result of the last layout, since each selection shows the same machine again.
var _question := []
var _answer := {}


## All the transitions from one state to another.
class _Arrow:
	var from: WitsTask
	var to: WitsTask
	var triggers := PackedStringArray()
	var points := PackedVector2Array()
	## The lines of each form of its label, and of the form that it has.
	var forms: Array[PackedStringArray] = []
	var lines := PackedStringArray()
	var label_box := Rect2()


## Where the user has put a state, or [constant Vector2.INF].
static func position_of(state: WitsTask) -> Vector2:
	var place: Variant = state.params.get(POSITION)
	var is_number := func(part: Variant) -> bool: return (part is int or part is float) and absf(part) <= FURTHEST
	return Vector2(place[0], place[1]) if place is Array and place.size() == 2 and place.all(is_number) else Vector2.INF


func show_machine(shown: WitsTask) -> void:
	machine = shown
	boxes.clear()
	arrows.clear()
	nested.clear()
	first = null
	if not machine:
		return
	var by_name: Dictionary[String, WitsTask] = {}
	for state: WitsTask in _Slot.children_of(machine).filter(is_instance_valid):
		by_name.get_or_add(state.name, state)
		first = state if not first and state.task_enabled else first
		_find_nested(state)
		_add_box(state)
	_add_box(machine)
	for state in boxes:
		_add_arrows(state, by_name)
	lay_out({})


## [param centres] overrides the stored positions.
func lay_out(centres: Dictionary) -> void:
	var states := boxes.keys()
	var given: Array[Rect2] = []
	for state in boxes:
		given.append(Rect2(centres.get(state, position_of(state)) - boxes[state].size / 2, boxes[state].size))
	var ends := PackedInt32Array()
	var sizes := PackedVector2Array()
	for arrow in arrows:
		ends.append_array([states.find(arrow.from), states.find(arrow.to)])
		sizes.append_array(arrow.forms.map(_measure))
	if [given, ends, sizes] != _question:
		_question = [given, ends, sizes]
		_answer = _Rules.lay_out(given, ends, sizes)
	for index in states.size():
		boxes[states[index]] = _answer.boxes[index]
	for index in arrows.size():
		var route: Dictionary = _answer.arrows[index]
		arrows[index].points = route.points
		arrows[index].label_box = route.label
		arrows[index].lines = arrows[index].forms[route.form]


func get_centres() -> Dictionary:
	var centres := {}
	for state in boxes:
		centres[state] = boxes[state].get_center()
	return centres


func get_bounds() -> Rect2:
	var bounds: Rect2 = boxes.values()[0] if boxes else Rect2()
	for state in boxes:
		bounds = bounds.merge(boxes[state].grow_side(SIDE_LEFT, 26 if state == first else 0))
	for arrow in arrows:
		bounds = bounds.merge(arrow.label_box)
		for point in arrow.points:
			bounds = bounds.expand(point)
	return bounds


func has_stored_positions() -> bool:
	return boxes.keys().any(func(state: WitsTask) -> bool: return state.params.has(POSITION))


func title_of(state: WitsTask) -> String:
	return "any state" if state == machine else _Kinds.title_of(state)


func state_at(point: Vector2) -> WitsTask:
	for state in boxes:
		if boxes[state].has_point(point):
			return state
	return null


func arrow_at(point: Vector2, reach: float) -> _Arrow:
	var nearest: _Arrow
	for arrow in arrows:
		if arrow.label_box.has_point(point):
			return arrow
		for index in arrow.points.size() - 1:
			var on_it := Geometry2D.get_closest_point_to_segment(point, arrow.points[index], arrow.points[index + 1])
			if point.distance_to(on_it) < reach:
				reach = point.distance_to(on_it)
				nearest = arrow
	return nearest


func arrow_between(from: WitsTask, to: WitsTask) -> _Arrow:
	var index := arrows.find_custom(func(arrow: _Arrow) -> bool: return arrow.from == from and arrow.to == to)
	return arrows[index] if index >= 0 else null


func _find_nested(state: WitsTask) -> void:
	var holder := BehaviorTreeResource.new()
	holder.root = state
	for slot in _Slot.list(holder, true):
		if _Kinds.kind_of(slot.task) == "machine":
			nested[state] = slot
			return


func _add_box(state: WitsTask) -> void:
	var width := clampf(_width_of(title_of(state), 1.0) + 22, BOX_WIDTHS.x, BOX_WIDTHS.y)
	boxes[state] = Rect2(0, 0, snappedf(width, 2) + (SIGN_WIDTH if nested.has(state) else 0), BOX_HEIGHT)


func _add_arrows(from: WitsTask, by_name: Dictionary[String, WitsTask]) -> void:
	var by_end: Dictionary[WitsTask, _Arrow] = {}
	for transition: Dictionary in _Kinds.records_of(from, "transitions"):
		var to: WitsTask = by_name.get(str(transition.get("to")))
		if to:
			var arrow: _Arrow = by_end.get_or_add(to, _Arrow.new())
			arrow.from = from
			arrow.to = to
			arrow.triggers.append(_Rules.get_trigger(transition))
	for arrow: _Arrow in by_end.values():
		var words := " | ".join(arrow.triggers).replace_chars("\n\t", ord(" ")).split(" ", false)
		arrow.forms.assign(LABEL_FORMS.map(_wrap.bind(words)))
		arrows.append(arrow)


## Lines are broken here and not as they are drawn, so that they are the same at every zoom.
func _wrap(form: Vector2i, words: PackedStringArray) -> PackedStringArray:
	var lines := PackedStringArray([""])
	for word in words:
		var longer := (lines[-1] + " " + word).strip_edges()
		if not lines[-1] or lines.size() == form.y or _width_of(longer, LABEL_SCALE) <= form.x:
			lines[-1] = longer
		else:
			lines.append(word)
	for index in lines.size():
		lines[index] = _shortened(lines[index], form.x)
	return lines


func _shortened(line: String, width: float) -> String:
	var whole := _width_of(line, LABEL_SCALE)
	if whole <= width:
		return line
	return line.left(maxi(floori(line.length() * width / whole) - 2, 0)).strip_edges() + MORE


func _measure(lines: PackedStringArray) -> Vector2:
	var width: float = Array(lines).map(_width_of.bind(LABEL_SCALE)).max()
	return (Vector2(width, lines.size() * font_size * LABEL_SCALE * 1.25) + 2 * LABEL_MARGIN).ceil()


func _width_of(text: String, scale: float) -> float:
	var size := roundi(font_size * scale * EditorInterface.get_editor_scale())
	return font.get_string_size(text, HORIZONTAL_ALIGNMENT_LEFT, -1, size).x / EditorInterface.get_editor_scale()
