@tool
extends "field.gd"
## A number, with a button that switches it to an expression and back.

const _Context := preload("../context.gd")
const _ExpressionField := preload("expression_field.gd")

const STEP := 0.001
## A range wider than this gets no slider, and no limits of the field's own.
const WIDEST_RANGE := 1000.0

var spin := EditorSpinSlider.new()
var expression: _ExpressionField
var switch := Button.new()

var _param: Dictionary


func _init(param: Dictionary, context: _Context) -> void:
	super()
	_param = param
	spin.step = STEP
	spin.min_value = maxf(param.min, -WIDEST_RANGE)
	spin.max_value = minf(param.max, WIDEST_RANGE)
	spin.allow_lesser = param.min < spin.min_value
	spin.allow_greater = param.max > spin.max_value
	spin.hide_slider = spin.allow_lesser or spin.allow_greater
	spin.suffix = param.unit
	spin.value_changed.connect(_on_spun)
	_add_filling(spin)
	expression = _ExpressionField.new(param.default, context)
	expression.edited.connect(_on_typed)
	if param.default == null:
		expression.line.placeholder_text = "none"
	add_child(expression)
	switch.toggle_mode = true
	switch.toggled.connect(_on_switched)
	add_child(_Look.dress(switch, &"MemberMethod", "Switch between a number and an expression."))


func show_value(value: Variant) -> void:
	var is_number := value is float or value is int
	spin.visible = is_number
	expression.visible = not is_number
	switch.set_pressed_no_signal(not is_number)
	if is_number:
		spin.set_value_no_signal(value)
	else:
		expression.show_value(value)


func _on_spun(value: float) -> void:
	# The slider's own rounding leaves digits such as 0.30000000000004.
	edited.emit(String.num(value, 3).to_float())


func _on_typed(value: Variant) -> void:
	edited.emit(value.to_float() if value is String and value.is_valid_float() else value)


func _on_switched(to_expression: bool) -> void:
	if to_expression:
		expression.show_value(spin.value)
		expression.show()
		spin.hide()
		expression.line.grab_focus()
		expression.line.select_all()
	else:
		var number: float = spin.value if _param.default == null else _param.default
		number = expression.line.text.to_float() if expression.line.text.is_valid_float() else number
		show_value(number)
		edited.emit(number)
