@tool
extends RefCounted
## A key as an object, so that the Inspector edits its default with the engine's own editor for that type.

signal changed
signal rename_wanted(new_name: String)

const _Pixels := preload("../pixels.gd")
const _Document := preload("document.gd")
const _KeyTypes := preload("key_types.gd")
const _Keys := preload("edits/keys.gd")

const HELP: Dictionary[String, String] = {
	"name": "What expressions, tasks and scripts call it. A new name takes its uses along.",
	"type": "What it can hold. A variant holds anything.",
	"default": "What each agent starts with, unless its brain overrides that.",
	"group": "Keys with the same group are listed together.",
	"description": "Shown in the key's tooltip, in completion and on each brain.",
	"shared": "All brains with the same Group hold it in common.",
}

var _document: _Document
var _key: String
var _is_in_pixels := false
## The type of the key and of its default, which choose the editor.
var _shown := []


func show_key(document: _Document, key: String, is_in_pixels: bool) -> void:
	_document = document
	_key = key
	_is_in_pixels = is_in_pixels
	var shown := [key, _get(&"type"), typeof(_get(&"default")), is_in_pixels]
	if shown != _shown:
		_shown = shown
		notify_property_list_changed()
	changed.emit()


func _get_property_list() -> Array[Dictionary]:
	var groups := _Keys.get_groups(_document.tree) if _document else PackedStringArray()
	return [
		_property("name", TYPE_STRING),
		_property("type", TYPE_STRING, PROPERTY_HINT_ENUM, ",".join(_KeyTypes.TYPES.keys())),
		_default_property(),
		_property("group", TYPE_STRING, PROPERTY_HINT_ENUM_SUGGESTION, ",".join(groups)),
		_property("description", TYPE_STRING),
		_property("shared", TYPE_BOOL),
	]


func _get(property: StringName) -> Variant:
	if not _document or not HELP.has(property):
		return null
	var tree := _document.tree
	match property:
		&"name":
			return _key
		&"type":
			return _KeyTypes.type_of(tree, _key)
		&"default":
			var value: Variant = tree.blackboard.get(_key)
			return value * _Pixels.in_a_metre().x if _is_in_pixels and (value is float or value is int) else value
		&"shared":
			return _key in tree.shared_keys
	return _KeyTypes.detail_of(tree, _key, property)


func _set(property: StringName, value: Variant) -> bool:
	if not _document or not _document.tree.blackboard.has(_key):
		return HELP.has(property)
	match property:
		&"name":
			rename_wanted.emit(value)
		&"type":
			_Keys.set_type(_document, _key, value)
		&"default":
			_Keys.set_default(_document, _key, value / _Pixels.in_a_metre().x if _is_in_pixels else value, true)
		&"shared":
			_Keys.set_shared(_document, _key, value)
		&"group", &"description":
			_Keys.set_detail(_document, [_key], property, value)
	return HELP.has(property)


func _default_property() -> Dictionary:
	var type := str(_get(&"type"))
	var property := _property("default", typeof(_get(&"default")))
	match type:
		"number":
			var suffix := ",suffix:px" if _is_in_pixels else ""
			var limits := "-100,100,0.001,or_less,or_greater,hide_slider" + suffix
			property = _property("default", TYPE_FLOAT, PROPERTY_HINT_RANGE, limits)
		"int":
			property.type = TYPE_INT
		"resource":
			property = _property("default", TYPE_OBJECT, PROPERTY_HINT_RESOURCE_TYPE, "Resource")
		"variant":
			property.type = TYPE_NIL
			property.usage |= PROPERTY_USAGE_NIL_IS_VARIANT
		"node":
			property.usage = PROPERTY_USAGE_NONE
	return property


func _property(title: String, type: Variant.Type, hint := PROPERTY_HINT_NONE, text := "") -> Dictionary:
	return {"name": title, "type": type, "hint": hint, "hint_string": text, "usage": PROPERTY_USAGE_EDITOR}


## The Inspector asks this and the three below. The document makes the undo steps.
func _dont_undo_redo() -> bool:
	return true


func _hide_script_from_inspector() -> bool:
	return true


func _hide_metadata_from_inspector() -> bool:
	return true


func _get_editor_name() -> String:
	return "Blackboard key"
