@tool
extends EditorInspectorPlugin
## Shows the lengths and speeds of Wits' nodes and resources in pixels, while the scene is 2D.

const _Pixels := preload("../pixels.gd")


class _Property:
	extends EditorProperty

	const STEP := 0.01

	var spin := EditorSpinSlider.new()

	## [param hint] is that of a range, split at its commas.
	func _init(hint: PackedStringArray, unit: String) -> void:
		spin.step = STEP
		spin.min_value = hint[0].to_float() * _Pixels.in_a_metre().x
		spin.max_value = hint[1].to_float() * _Pixels.in_a_metre().x
		spin.allow_lesser = "or_less" in hint
		spin.allow_greater = "or_greater" in hint
		spin.hide_slider = "hide_slider" in hint
		spin.suffix = _Pixels.UNITS[unit]
		spin.flat = true
		spin.value_changed.connect(_on_spun)
		add_child(spin)
		add_focusable(spin)

	func _update_property() -> void:
		var metres: float = get_edited_object().get(get_edited_property())
		spin.set_value_no_signal(metres * _Pixels.in_a_metre().x)

	func _set_read_only(is_read_only: bool) -> void:
		spin.read_only = is_read_only

	func _on_spun(pixels: float) -> void:
		# The slider's own rounding leaves digits such as 0.30000000000004.
		emit_changed(get_edited_property(), String.num(pixels, 2).to_float() / _Pixels.in_a_metre().x)


func _can_handle(object: Object) -> bool:
	var is_ours := object is AIBrain or (object != null and object.get_class().begins_with("Wits"))
	return is_ours and object is not WitsTask and _Pixels.are_shown()


func _parse_property(
	_object: Object, type: Variant.Type, path: String, hint: PropertyHint, text: String, _usage: int, _wide: bool
) -> bool:
	var unit := text.get_slice("suffix:", 1).get_slice(",", 0)
	if type != TYPE_FLOAT or hint != PROPERTY_HINT_RANGE or unit not in _Pixels.UNITS:
		return false
	add_property_editor(path, _Property.new(text.split(","), unit))
	return true
