@tool
extends RefCounted
## The names that a task's fields can offer. A task whose tree is not open has none.

## The tree has been edited.
signal changed
## The tree's keys are not as they were.
signal keys_changed

const _Dialogs := preload("../dialogs.gd")
const _Kinds := preload("../kinds.gd")
const _Pixels := preload("../pixels.gd")
const _Rules := preload("../rules.gd")
const _Scenes := preload("../scenes.gd")
const _Document := preload("../tree/document.gd")
const _KeyDialog := preload("../tree/key_dialog.gd")
const _KeyTypes := preload("../tree/key_types.gd")

const BODY_PREFIX := "body."

var task: WitsTask

var _document: _Document
var _keys := []


func _init(document: _Document, edited: WitsTask) -> void:
	_document = document
	task = edited
	if document:
		_keys = get_keys()
		document.changed.connect(_on_document_changed)


func is_known() -> bool:
	return _document != null


func shows_pixels() -> bool:
	return _Pixels.are_shown(_document.tree if _document else null)


func get_blackboard() -> Dictionary:
	return _document.tree.blackboard if _document else {}


func get_keys(type := "any") -> Array:
	var keys := get_blackboard().keys().map(func(key: Variant) -> String: return str(key))
	keys.sort_custom(func(a: String, b: String) -> bool: return a.naturalnocasecmp_to(b) < 0)
	if type == "any":
		return keys
	return keys.filter(func(key: String) -> bool: return _KeyTypes.fits(_KeyTypes.type_of(_document.tree, key), type))


func describe_key(key: String) -> String:
	return _KeyTypes.describe(_document.tree, key)


## Asks for a new key of a type that suits [param type], adds it, and calls [param then] with its name.
func ask_for_key(then: Callable, type := "any", suggestion := "") -> void:
	_Dialogs.pop_up(_KeyDialog.new(_document, suggestion, type, then))


## As [code]Rules.complete[/code], with the keys' descriptions and the variables of the body's script.
func complete(typed: String) -> Array:
	var found := _Rules.complete(typed, get_blackboard())
	for suggestion: Dictionary in found:
		if suggestion.source == "Key":
			suggestion.help = describe_key(suggestion.text)
	var member := RegEx.create_from_string(r"(?<![\w.])body\.\w*$").search(typed)
	var body := find_body() if member else null
	for property: Dictionary in body.get_script().get_script_property_list() if body and body.get_script() else []:
		var text: String = BODY_PREFIX + property.name
		if property.usage & PROPERTY_USAGE_SCRIPT_VARIABLE and text.begins_with(member.get_string()):
			var help := "A variable of %s." % body.name
			found.append({"text": text, "word": member.get_string(), "source": "Fact", "help": help})
	return found


## The body of an agent that runs the tree, in an open scene. Null if there is none.
func find_body() -> Node:
	var brain := _Scenes.find_brain(_document.tree) if _document else null
	return brain.get_parent() if brain else null


func get_subtree_keys() -> Array:
	var subtree := _Kinds.subtree_of(task)
	return subtree.blackboard.keys() if subtree else []


func get_subtree_key_type(key: String) -> String:
	var subtree := _Kinds.subtree_of(task)
	return _KeyTypes.type_of(subtree, key) if subtree and subtree.blackboard.has(key) else "any"


## The states of the machine that the task is, or is in.
func get_states() -> Array:
	var slot := _document.slot_of(task) if _document else null
	var machine := slot.holder as WitsTask if slot and task.kind != "machine" else task
	return ([] + machine.children).filter(is_instance_valid).map(_Kinds.title_of) if machine else []


func _on_document_changed() -> void:
	changed.emit()
	if _keys != get_keys():
		_keys = get_keys()
		keys_changed.emit()
