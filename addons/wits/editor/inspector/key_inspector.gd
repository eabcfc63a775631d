@tool
extends EditorInspectorPlugin
## The fields and tooltips of a blackboard key, both where it is declared and on a brain.

const _InspectedKey := preload("../tree/inspected_key.gd")
const _KeyTypes := preload("../tree/key_types.gd")
const _FieldRow := preload("field_row.gd")
const _Tooltips := preload("tooltips.gd")
const _ParagraphField := preload("fields/paragraph_field.gd")
const _TextField := preload("fields/text_field.gd")

const BRAIN_PREFIX := "blackboard/"


func _can_handle(object: Object) -> bool:
	return object is _InspectedKey or (object is AIBrain and object.behavior)


func _parse_property(
	object: Object, _type: Variant.Type, path: String, _hint: PropertyHint, _text: String, _usage: int, _wide: bool
) -> bool:
	if object is AIBrain or path not in ["name", "description"]:
		return false
	# The engine's own line would rename the key at each letter.
	var row := (
		_FieldRow.new(_TextField.new(""), false) if path == "name" else _FieldRow.new(_ParagraphField.new(), true)
	)
	row.field.edited.connect(func(value: String) -> void: object.set(path, value))
	add_property_editor(path, row)
	return true


func _parse_end(object: Object) -> void:
	var texts: Dictionary[String, String] = {}
	if object is AIBrain:
		for key: Variant in object.behavior.blackboard:
			texts[BRAIN_PREFIX + str(key)] = _KeyTypes.describe(object.behavior, str(key))
	else:
		texts = _InspectedKey.HELP
	var tooltips := _Tooltips.new(object, texts)
	add_custom_control(tooltips)
	if object is _InspectedKey:
		tooltips.ready.connect(func() -> void: _hide_headings(tooltips.get_parent()))


## They would name the script and the class that stand for the key.
func _hide_headings(rows: Node) -> void:
	for heading: Control in rows.find_children("*", "EditorInspectorCategory", true, false):
		heading.hide()
