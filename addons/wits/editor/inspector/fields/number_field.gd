@tool
extends "field.gd"
## A number, with a button that switches it to an expression and back. In 2D, a length is shown and stored in pixels.

const _Pixels := preload("../../pixels.gd")
const _Context := preload("../context.gd")
const _ExpressionField := preload("expression_field.gd")

const STEP := 0.001
## A range wider than this gets no slider, and no limits of the field's own.
const WIDEST_RANGE := 1000.0

var spin := EditorSpinSlider.new()
var expression: _ExpressionField
var switch := Button.new()

var _param: Dictionary
var _is_in_pixels: bool
## What the slider shows for a value of 1.
var _factor := 1.0


func _init(param: Dictionary, context: _Context) -> void:
	super()
	_param = param
	_is_in_pixels = param.unit in _Pixels.UNITS and context.shows_pixels()
	_factor = _Pixels.in_a_metre().x if _is_in_pixels else 1.0
	spin.step = STEP
	spin.min_value = maxf(param.min, -WIDEST_RANGE) * _factor
	spin.max_value = minf(param.max, WIDEST_RANGE) * _factor
	spin.allow_lesser = param.min < -WIDEST_RANGE
	spin.allow_greater = param.max > WIDEST_RANGE
	spin.hide_slider = spin.allow_lesser or spin.allow_greater
	spin.suffix = _Pixels.UNITS[param.unit] if _is_in_pixels else param.unit
	spin.value_changed.connect(_on_spun)
	_add_filling(spin)
	expression = _ExpressionField.new(param.default, context)
	expression.edited.connect(_on_typed)
	if param.default == null:
		expression.code.placeholder_text = "none"
	add_child(expression)
	switch.size_flags_vertical = SIZE_SHRINK_BEGIN
	switch.toggle_mode = true
	switch.toggled.connect(_on_switched)
	add_child(_Look.dress(switch, &"MemberMethod", "Switch between a number and an expression."))


func show_value(value: Variant) -> void:
	var number := _number_in(value)
	spin.visible = not is_nan(number)
	expression.visible = is_nan(number)
	switch.set_pressed_no_signal(is_nan(number))
	if is_nan(number):
		expression.show_value(value)
	else:
		spin.set_value_no_signal(number * _factor)


## NAN for an expression.
func _number_in(value: Variant) -> float:
	if value is String:
		return _Pixels.parse(value) if _is_in_pixels else NAN
	return value if value is float or value is int else NAN


func _stored(number: float) -> Variant:
	if _is_in_pixels:
		return _Pixels.format(number)
	# The slider's own rounding leaves digits such as 0.30000000000004.
	return String.num(number, 3).to_float()


func _on_spun(value: float) -> void:
	edited.emit(_stored(value / _factor))


func _on_typed(value: Variant) -> void:
	var is_number: bool = value is String and value.is_valid_float()
	edited.emit(value if not is_number else value + "px" if _is_in_pixels else value.to_float())


func _on_switched(to_expression: bool) -> void:
	if to_expression:
		expression.show_value(_stored(spin.value / _factor))
		expression.show()
		spin.hide()
		expression.code.grab_focus()
		expression.code.select_all()
	else:
		var text := expression.code.text
		var number := text.to_float() / _factor if text.is_valid_float() else _number_in(text)
		if is_nan(number):
			number = spin.value / _factor if _param.default == null else _param.default
		show_value(number)
		edited.emit(_stored(number))
