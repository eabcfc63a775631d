@tool
extends "text_field.gd"
## A path from the agent's body, to type or to pick from an open scene that has such an agent.

const _Dialogs := preload("../../dialogs.gd")
const _Picker := preload("../../picker.gd")
const _Context := preload("../context.gd")

const NO_BODY := "Open a scene with a brain that runs this tree, or type the path from the agent's body."

var pick_button := Button.new()

var _context: _Context
var _classes: PackedStringArray


## [param default] is a string or a [NodePath], as the values are. With no [param classes], any node will do.
func _init(default: Variant, context: _Context, classes: PackedStringArray) -> void:
	super(default)
	_context = context
	_classes = classes
	add_child(_Look.dress(pick_button, &"Node", "Pick a node. Its path starts from the agent's body."))
	pick_button.pressed.connect(_ask)


func _format(value: Variant) -> String:
	return str(value) if value is NodePath else super(value)


func _parse(text: String) -> Variant:
	return type_convert(text, typeof(_default))


func _ask() -> void:
	var body := _context.find_body()
	if not body:
		_Dialogs.tell(NO_BODY)
		return
	var top := body.owner if body.owner else body
	var inside: Array[Dictionary] = []
	var outside: Array[Dictionary] = []
	for node: Node in [top] + top.find_children("*", "", true, false):
		# One with no owner was made by a tool script or by the engine, and the game may not have it.
		if (node.owner or node == top) and _fits(node):
			var is_inside := node == body or body.is_ancestor_of(node)
			var path := str(body.get_path_to(node))
			var entry := {"text": path, "value": path, "icon": _Look.class_icon(node.get_class())}
			entry.group = "In %s" % body.name if is_inside else "Elsewhere in %s" % top.name
			(inside if is_inside else outside).append(entry)
	_Dialogs.pop_up(_Picker.new("Pick a Node", inside + outside, _take), _Picker.SIZE)


func _fits(node: Node) -> bool:
	var script: Script = node.get_script()
	while script and script.get_global_name() not in _classes:
		script = script.get_base_script()
	return _classes.is_empty() or script != null or Array(_classes).any(node.is_class)


func _take(path: String) -> void:
	line.text = path
	submit()
