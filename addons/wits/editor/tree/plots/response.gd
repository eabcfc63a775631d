@tool
extends "plot.gd"
## The response of one consideration. X is its input, or the scaled input if an end of that is an expression.

const _Rules := preload("../../rules.gd")

const PARAM := "considerations"
const SIZE := Vector2(200, 150)
const SAMPLES := 101
const DEFAULTS := {"from": 0.0, "to": 1.0, "exponent": 2.0, "midpoint": 0.5, "steepness": 10.0}
## The values that a drag can give the fields that bend the curve.
const LIMITS: Dictionary[String, Vector2] = {"exponent": Vector2(0.1, 10.0), "steepness": Vector2(1.0, 100.0)}
const TRIALS := 100
## How far from the midpoint the handle for the steepness is.
const SHOULDER := 0.1

var _index: int
var _scores := PackedFloat32Array()
## The copy of its [Curve] that a drag changes.
var _curve: Curve


func _init(option: WitsTask, index: int) -> void:
	super(option, PARAM)
	_index = index
	_title = _Kinds.title_of(option)
	_subtitle = str(_records[index].get("input", ""))
	_range = _get_ends()
	custom_minimum_size = SIZE * EditorInterface.get_editor_scale()


func _update() -> void:
	var record: Dictionary = _records[_index]
	_scores = _Rules.plot(record.merged({"curve": _curve}, true) if _curve else record, SAMPLES)
	handles.clear()
	var response := str(record.get("response")) if record.get("response") else "curve" if record.get("curve") else ""
	var midpoint: float = _field("midpoint") if is_number(_field("midpoint")) else DEFAULTS.midpoint
	match response:
		"power":
			_add_handle("exponent", 0.5, _bend.bind("exponent", 0.5))
		"logistic":
			var shoulder := midpoint + (SHOULDER if midpoint <= 0.5 else -SHOULDER)
			_add_handle("midpoint", midpoint, _move_midpoint)
			_add_handle("steepness", shoulder, _bend.bind("steepness", shoulder))
		"step":
			_add_handle("midpoint", midpoint, _move_midpoint, 0.5)
		"curve" when record.get("curve") is Curve:
			_add_points(_curve if _curve else record.curve)
	if is_number(_field("from")) and is_number(_field("to")):
		# A curve's own end points would be in the way, so its range is dragged half-way up.
		var height := 0.5 if response == "curve" else NAN
		_add_handle("from", 0.0, _move_end.bind("from", "to"), height)
		_add_handle("to", 1.0, _move_end.bind("to", "from"), height)


func _draw_curves() -> void:
	var points := PackedVector2Array()
	for index in _scores.size():
		points.append(Vector2(_to_input(index / (SAMPLES - 1.0)), _scores[index]))
	if points:
		var beyond := (_range.y - _range.x) * BEYOND
		_draw_curve([Vector2(_range.x - beyond, _scores[0]), points[0]], Color(_get_ink(), 0.4))
		_draw_curve([points[-1], Vector2(_range.y + beyond, _scores[-1])], Color(_get_ink(), 0.4))
		_draw_curve(points, _get_ink())
	_label(_get_ends().x, text_of(_field("from")))
	_label(_get_ends().y, text_of(_field("to")))


func _commit() -> void:
	if _curve:
		var curve: Curve = _records[_index].curve
		document.edit("Drag Plot", _Parts.assign.bind(curve, _Parts.state_of(_curve)), [], [curve])
	else:
		super()


func _revert() -> void:
	super()
	_curve = null


func _field(field: String) -> Variant:
	var value: Variant = _records[_index].get(field)
	return DEFAULTS[field] if value == null else value


func _get_ends() -> Vector2:
	var has_ends: bool = is_number(_field("from")) and is_number(_field("to"))
	var ends := Vector2(_field("from"), _field("to")) if has_ends else Vector2.ZERO
	return ends if ends.is_finite() and ends.x != ends.y else Vector2(0, 1)


func _to_input(scaled: float) -> float:
	return lerpf(_get_ends().x, _get_ends().y, scaled)


func _to_scaled(input: float) -> float:
	return clampf(inverse_lerp(_get_ends().x, _get_ends().y, input), 0.0, 1.0)


func _score_at(scaled: float, scores: PackedFloat32Array) -> float:
	return scores[roundi(clampf(scaled, 0.0, 1.0) * (SAMPLES - 1))] if scores else 0.0


## A field that is an expression gets none. With no [param height] it is on the curve.
func _add_handle(field: String, scaled: float, move: Callable, height := NAN) -> void:
	if is_number(_field(field)):
		var at := Vector2(_to_input(scaled), _score_at(scaled, _scores) if is_nan(height) else height)
		handles.append(_Handle.new(at, "%s: %s" % [field, text_of(_field(field))], move))


func _add_points(curve: Curve) -> void:
	for index in curve.point_count:
		var point := curve.get_point_position(index)
		var at := Vector2(_to_input(inverse_lerp(curve.min_domain, curve.max_domain, point.x)), clampf(point.y, 0, 1))
		handles.append(_Handle.new(at, "point: %.2f, %.2f" % [at.x, point.y], _move_point.bind(index)))


## An end stops short of the other, so that the curve is not turned round by accident.
func _move_end(to: Vector2, end: String, other: String) -> void:
	var value := rounded(to.x, _get_step())
	if signf(value - _field(other)) == signf(_range.y - _range.x) * (1 if end == "to" else -1):
		_records[_index][end] = value


func _move_midpoint(to: Vector2) -> void:
	_records[_index].midpoint = rounded(_to_scaled(to.x), 0.01)


## Gives [param field] the value with which the curve passes nearest to the mouse's height at [param scaled].
func _bend(to: Vector2, field: String, scaled: float) -> void:
	var least := INF
	for trial in TRIALS + 1:
		var value := LIMITS[field].x * pow(LIMITS[field].y / LIMITS[field].x, float(trial) / TRIALS)
		value = rounded(value, value / 10.0)
		var miss := absf(_score_at(scaled, _Rules.plot(_records[_index].merged({field: value}, true), SAMPLES)) - to.y)
		if miss < least:
			least = miss
			_records[_index][field] = value


## A point stays between its neighbors.
func _move_point(to: Vector2, index: int) -> void:
	if not _curve:
		_curve = _records[_index].curve.duplicate()
	var gap := _curve.get_domain_range() / 100.0
	var low := _curve.get_point_position(index - 1).x + gap if index > 0 else _curve.min_domain
	var high := _curve.get_point_position(index + 1).x - gap if index + 1 < _curve.point_count else _curve.max_domain
	if low <= high:
		var x := lerpf(_curve.min_domain, _curve.max_domain, rounded(_to_scaled(to.x), 0.01))
		_curve.set_point_offset(index, clampf(x, low, high))
	_curve.set_point_value(index, clampf(rounded(to.y, 0.01), _curve.min_value, _curve.max_value))
