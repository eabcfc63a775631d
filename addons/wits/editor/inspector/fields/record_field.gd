@tool
extends "field.gd"
## A dictionary with named fields, such as a transition. Optional fields that it leaves out can be folded away.

const _Field := preload("field.gd")

var fields: Dictionary[String, _Field] = {}

var _record := {}
var _params := []
var _params_of: Callable
var _make_field: Callable
var _wide_shapes: Array[String]
var _rows := VBoxContainer.new()
var _more := LinkButton.new()


## [param params_of] gives the descriptions of a record's fields, and [param make_field] the field for one.
func _init(params_of: Callable, make_field: Callable, wide_shapes: Array[String]) -> void:
	super()
	vertical = true
	_params_of = params_of
	_make_field = make_field
	_wide_shapes = wide_shapes
	add_child(_rows)
	_more.toggle_mode = true
	_more.underline = LinkButton.UNDERLINE_MODE_ON_HOVER
	_more.size_flags_horizontal = SIZE_SHRINK_END
	_more.modulate.a = 0.7
	_more.toggled.connect(_fold.unbind(1))
	add_child(_more)


func show_value(value: Variant) -> void:
	_record = value if value is Dictionary else {}
	var params: Array = _params_of.call(_record)
	if params != _params:
		_params = params
		_drop_children(_rows)
		fields.clear()
		_params.map(_add_row)
		# One that has only what it must is new, and about to be filled in.
		_more.set_pressed_no_signal(not _params.any(func(it: Dictionary) -> bool: return _is_extra(it, true)))
	for param: Dictionary in _params:
		fields[param.name].show_value(_record.get(param.name, param.default))
	_fold()


func _is_extra(param: Dictionary, given: bool) -> bool:
	return not param.get("required", false) and _record.has(param.name) == given


func _fold() -> void:
	var hidden := _params.filter(_is_extra.bind(false))
	for param: Dictionary in _params:
		fields[param.name].get_parent().visible = _more.button_pressed or param not in hidden
	_more.visible = not hidden.is_empty()
	_more.text = "fewer" if _more.button_pressed else "%d more" % hidden.size()


func _add_row(param: Dictionary) -> void:
	var row := BoxContainer.new()
	row.vertical = param.shape in _wide_shapes
	row.add_theme_constant_override(&"separation", 0)
	var label := Label.new()
	label.text = param.name.capitalize()
	label.clip_text = true
	label.size_flags_horizontal = SIZE_EXPAND_FILL
	label.size_flags_stretch_ratio = 0.6
	label.mouse_filter = MOUSE_FILTER_PASS
	label.tooltip_text = _Look.wrapped(param.get("help", "").replace("`", ""))
	row.add_child(label)
	fields[param.name] = _make_field.call(param)
	fields[param.name].edited.connect(_on_field_edited.bind(param))
	row.add_child(fields[param.name])
	_rows.add_child(row)


func _on_field_edited(value: Variant, param: Dictionary) -> void:
	var record := _record.merged({param.name: value}, true)
	if value == null or [value] == [param.default]:
		record.erase(param.name)
	# An action of another kind has other fields.
	var params: Array = _params_of.call(record)
	for old: Dictionary in _params:
		if not params.any(func(new: Dictionary) -> bool: return new.name == old.name):
			record.erase(old.name)
	edited.emit(record)
