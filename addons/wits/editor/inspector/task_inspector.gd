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
const _FieldRow := preload("field_row.gd")
const _Fields := preload("fields.gd")
const _Tooltips := preload("tooltips.gd")

const PARAM_PREFIX := "params/"
const CONDITION := {
	"name": "condition",
	"shape": "expression",
	"default": "",
	"help": "Tested on entry, and on every think while the task runs. When it is false the task fails.",
}
const COMMENT := {"name": "comment", "shape": "paragraph", "help": "A note for people. It does nothing."}
const NAME := {"name": "name", "shape": "text", "default": "", "help": "A name makes the task a state."}
## The tree editor has a panel for each of these.
const PANELLED: Array[String] = ["root", "blackboard", "key_details", "shared_keys"]
## The Inspector's own editors suit these.
const LEFT_ALONE: Array[String] = ["flag", "list", "resource"]
## The parameters that are paths from the body, unless the task's [code]of[/code] names another node.
const PATHS: Array[String] = ["node", "player"]

var tabs: _Tabs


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
	object: Object, type: Variant.Type, path: String, _hint: PropertyHint, text: String, _usage: int, _wide: bool
) -> bool:
	var document := tabs.document_of(object as Resource)
	if object is not WitsTask:
		# A tree comes here just before it opens, and the engine's field for a large root takes 0.1 ms a task.
		if path == "root" and object == EditorInterface.get_inspector().get_edited_object():
			return object is BehaviorTreeResource
		return document != null and tabs.is_visible_in_tree() and path in PANELLED
	var context := _Context.new(document, object)
	if path == "name" and document:
		var property := _FieldRow.new(_Fields.make(NAME, context), false)
		property.field.edited.connect(_rename.bind(object, property))
		add_property_editor(path, property)
		return true
	var param := _find_param(object, path)
	if type == TYPE_NODE_PATH:
		param = {"shape": "path", "default": NodePath(), "classes": text.split(",", false)}
	if param:
		_add(path, param, context)
		return true
	return (path == "children" and document != null) or (path == "kind" and _Kinds.has_script(object))


func _parse_end(object: Object) -> void:
	if object is WitsTask:
		var texts: Dictionary[String, String] = {}
		for param: Dictionary in _Kinds.named(_Kinds.kind_of(object)).params:
			texts[PARAM_PREFIX + param.name] = _Kinds.tooltip_of(param)
		add_custom_control(_Tooltips.new(object, texts))


## Empty unless the property is a parameter that gets one of Wits' fields.
func _find_param(task: WitsTask, path: String) -> Dictionary:
	if path in ["condition", "comment"]:
		return CONDITION if path == "condition" else COMMENT
	for param: Dictionary in _Kinds.named(task.kind).params:
		if path == PARAM_PREFIX + param.name and param.shape not in LEFT_ALONE:
			var is_path: bool = param.shape == "text" and param.name in PATHS and not task.params.has("of")
			return param.merged({"shape": "path"}, true) if is_path else param
	return {}


func _add(path: String, param: Dictionary, context: _Context) -> void:
	var value: Variant = context.task.get(path)
	var is_expression: bool = param.shape == "number" and value is String and is_nan(_Pixels.parse(value))
	var property := _FieldRow.new(_Fields.make(param, context), _Fields.is_wide(param) or is_expression)
	property.field.edited.connect(_commit.bind(context.task, path, property))
	# A script's exports change with no signal.
	if param.shape == "path":
		context.changed.connect(property.update_property)
	add_property_editor(path, property)


## The Inspector's own history would merge quick edits of two tasks into one step, and lose the first on redo.
func _commit(value: Variant, task: WitsTask, path: String, property: _FieldRow) -> void:
	var document := tabs.document_of(task)
	if document:
		document.edit("Set " + path.get_file().capitalize(), task.set.bind(path, value), [task, path])
	else:
		property.emit_changed(path, value)


func _rename(new_name: String, task: WitsTask, property: _FieldRow) -> void:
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
