@tool
extends "table.gd"
## The selected agent's keys, or the facts that its tree reads. In a running game, editing a key's value sets it.

const _Dialogs := preload("../../dialogs.gd")
const _Pixels := preload("../../pixels.gd")

const VALUE := 1

var _field: String
var _values: Array = []


## [param field] is the agent's "values" or "facts".
func _init(watch: _Watch, field: String) -> void:
	super(watch, field.capitalize(), {"Fact" if field == "facts" else "Key": 2, "Value": 1})
	_field = field
	select_mode = SELECT_SINGLE
	item_edited.connect(_on_item_edited)


func _refresh() -> void:
	_values = _watch.agent.get(_field, [])
	var rows: Array[PackedStringArray] = []
	for entry: Dictionary in _values:
		rows.append(PackedStringArray([entry.key, _text_of(entry.value)]))
	var items := _show_rows(rows)
	for index in items.size():
		var item := items[index]
		var value: Variant = _values[index].value
		var mode := TreeItem.CELL_MODE_CHECK if value is bool else TreeItem.CELL_MODE_STRING
		if item.get_cell_mode(VALUE) != mode:
			item.set_cell_mode(VALUE, mode)
		item.set_text(VALUE, rows[index][VALUE])
		item.set_tooltip_text(0, _Look.wrapped("%s\n%s" % [_values[index].key, _values[index].get("help", "")]))
		item.set_checked(VALUE, value is bool and value)
		item.set_editable(VALUE, _values[index].is_editable and _watch.is_live())
		item.set_custom_color(VALUE, _Look.text_color(1.0 if item.is_editable(VALUE) else 0.75))


func _is_in_pixels(value: Variant) -> bool:
	return value is Vector3 and value.y == 0 and _Pixels.are_shown()


func _text_of(value: Variant) -> String:
	if _is_in_pixels(value):
		return (
			"%s, %s"
			% [_Pixels.format(value.x), _Pixels.format(value.z * _Pixels.in_a_metre().y / _Pixels.in_a_metre().x)]
		)
	if value is Vector3:
		return "%s, %s, %s" % [_text_of(value.x), _text_of(value.y), _text_of(value.z)]
	if value is float:
		return String.num(value, 4).trim_suffix(".0")
	return "null" if value == null else str(value)


## Null unless [param text] gives a value of the same type as [param old].
func _parse(text: String, old: Variant) -> Variant:
	if old is String:
		return text
	var numbers: Array[float] = []
	for part in text.remove_chars("()px" if _is_in_pixels(old) else "()").split(","):
		if not part.strip_edges().is_valid_float():
			return null
		numbers.append(part.to_float())
	if _is_in_pixels(old) and numbers.size() == 2:
		return Vector2(numbers[0], numbers[1])
	if old is Vector3:
		return Vector3(numbers[0], numbers[1], numbers[2]) if numbers.size() == 3 else null
	return numbers[0] if numbers.size() == 1 else null


func _on_item_edited() -> void:
	var item := get_edited()
	var entry: Dictionary = _values[item.get_index()]
	var value: Variant = item.is_checked(VALUE) if entry.value is bool else _parse(item.get_text(VALUE), entry.value)
	if value == null:
		var wanted := "a vector, such as " + _text_of(entry.value) if entry.value is Vector3 else "a number"
		_Dialogs.tell("%s cannot be %s. Give it %s." % [entry.key, item.get_text(VALUE), wanted])
		_watch.mark_stale()
	elif _watch.is_live():
		_watch.get_game().send("set_value", [_watch.selected, entry.key, value])
