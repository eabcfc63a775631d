@tool
extends EditorInspectorPlugin
## Makes a task's fields from its kind's table.

const _Kinds := preload("../kinds.gd")
const _Look := preload("../look.gd")
const _Pixels := preload("../pixels.gd")
const _Spec := preload("../agents/spec.gd")
const _Tabs := preload("../tree/tabs.gd")
const _States := preload("../tree/edits/states.gd")
const _Context := preload("context.gd")
const _Field := preload("fields/field.gd")
const _Fields := preload("fields.gd")

const PARAM_PREFIX := "params/"
const CONDITION := {
	"name": "condition",
	"shape": "expression",
	"default": "",
	"help": "Tested on entry, and on every think while the task runs. When it is false the task fails.",
}
const COMMENT := {"name": "comment", "shape": "paragraph", "help": "A note for people. It does nothing."}
const NAME := {"name": "name", "shape": "text", "default": "", "help": "A name makes the task a state."}
## The Inspector's own editors suit these.
const LEFT_ALONE: Array[String] = ["flag", "list", "resource"]

var tabs: _Tabs


class _Property:
	extends EditorProperty

	var field: _Field

	func _init(editor: _Field, is_below: bool) -> void:
		field = editor
		add_child(field)
		if is_below:
			set_bottom_editor(field)

	func _ready() -> void:
		get_edited_object().changed.connect(update_property)
		# Parameters are what a task is opened for, so their section starts open.
		var section := get_parent().get_parent()
		if section.is_class("EditorInspectorSection"):
			section.call_deferred(&"unfold")

	func _update_property() -> void:
		field.show_value(get_edited_object().get(get_edited_property()))


func _can_handle(object: Object) -> bool:
	return object is WitsTask or object is BehaviorTreeResource or object is AIBrain


func _parse_begin(object: Object) -> void:
	if object is WitsTask:
		var help: String = _Kinds.named(_Kinds.kind_of(object)).help
		if help:
			add_custom_control(_Look.note(help.replace("`", "")))
	elif object is BehaviorTreeResource:
		if not (tabs.is_visible_in_tree() and tabs.current and tabs.current.tree == object):
			add_custom_control(_button("Edit Tree", EditorInterface.edit_resource.bind(object)))
	elif object.behavior:
		var bar := HBoxContainer.new()
		bar.add_child(_button("Edit Tree", EditorInterface.edit_resource.bind(object.behavior)))
		bar.add_child(_button("Export Spec...", _Spec.ask_to_export.bind(object)))
		add_custom_control(bar)


func _parse_property(
	object: Object, _type: Variant.Type, path: String, _hint: PropertyHint, _text: String, _usage: int, _wide: bool
) -> bool:
	var document := tabs.document_of(object as Resource)
	if object is not WitsTask:
		# The tree editor has a panel for each of these.
		return document != null and tabs.is_visible_in_tree() and path in ["root", "blackboard", "shared_keys"]
	var context := _Context.new(document, object)
	if path in ["condition", "comment"]:
		_add(path, CONDITION if path == "condition" else COMMENT, context)
		return true
	if path == "name" and document:
		var property := _Property.new(_Fields.make(NAME, context), false)
		property.field.edited.connect(_rename.bind(object, property))
		add_property_editor(path, property)
		return true
	for param: Dictionary in _Kinds.named(object.kind).params:
		if path == PARAM_PREFIX + param.name and param.shape not in LEFT_ALONE:
			_add(path, param, context)
			return true
	return (path == "children" and document != null) or (path == "kind" and _Kinds.has_script(object))


func _add(path: String, param: Dictionary, context: _Context) -> void:
	var value: Variant = context.task.get(path)
	var is_expression: bool = param.shape == "number" and value is String and is_nan(_Pixels.parse(value))
	var property := _Property.new(_Fields.make(param, context), _Fields.is_wide(param) or is_expression)
	property.field.edited.connect(_commit.bind(context.task, path, property))
	add_property_editor(path, property)


## The Inspector's own history would merge quick edits of two tasks into one step, and lose the first on redo.
func _commit(value: Variant, task: WitsTask, path: String, property: _Property) -> void:
	var document := tabs.document_of(task)
	if document:
		document.edit("Set " + path.get_file().capitalize(), task.set.bind(path, value), [task, path])
	else:
		property.emit_changed(path, value)


func _rename(new_name: String, task: WitsTask, property: _Property) -> void:
	var document := tabs.document_of(task)
	if document:
		_States.rename(document, document.slot_of(task), new_name)
	property.update_property()


func _button(text: String, action: Callable) -> Button:
	var button := Button.new()
	button.text = text
	button.theme_type_variation = &"InspectorActionButton"
	button.size_flags_horizontal = Control.SIZE_EXPAND_FILL
	# The action may rebuild the Inspector, and so free this button.
	button.pressed.connect(action, CONNECT_DEFERRED)
	return button
