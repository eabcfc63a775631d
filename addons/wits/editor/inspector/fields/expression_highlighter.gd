@tool
extends SyntaxHighlighter
## Colors an expression as the script editor would color GDScript.

const _Look := preload("../../look.gd")
const _Rules := preload("../../rules.gd")
const _Context := preload("../context.gd")

## The script editor's color for each class of span. Any other is a mistake.
const COLORS: Dictionary[String, String] = {
	"Key": "member_variable_color",
	"Fact": "engine_type_color",
	"Function": "function_color",
	"Word": "keyword_color",
	"Number": "number_color",
	"Text": "string_color",
}

var _context: _Context


func _init(context: _Context) -> void:
	_context = context


func is_mistake(span: Dictionary) -> bool:
	return _look_up(span).is_empty()


func _get_line_syntax_highlighting(line: int) -> Dictionary:
	var colors := {}
	for span: Dictionary in _Rules.highlight(get_text_edit().get_line(line), _context.get_blackboard()):
		var color := _look_up(span)
		colors[span.start] = {"color": _setting(color) if color else _Look.color(&"error_color")}
		colors[span.end] = {"color": _Look.text_color()}
	return colors


func _look_up(span: Dictionary) -> String:
	# The keys of a tree that is not open are all unknown.
	return COLORS.get("Key" if span["class"] == "UnknownKey" and not _context.is_known() else span["class"], "")


func _setting(color: String) -> Color:
	return EditorInterface.get_editor_settings().get_setting("text_editor/theme/highlighting/" + color)
