@tool
extends "text_field.gd"
## Any value, written as in GDScript. What is no such literal is a string.

const LITERAL := r'^(true|false|null|-?[\d.]+(e-?\d+)?|".*"|\[.*\]|\{.*\}|(Vector[234]i?|Color)\([-\d., e]*\))$'

var _literal := RegEx.create_from_string(LITERAL)


func _format(value: Variant) -> String:
	# A string that would read as something else shows its quotes.
	return var_to_str(value) if value is String and _literal.search(value) else super(value)


func _parse(text: String) -> Variant:
	var value: Variant = str_to_var(text) if _literal.search(text.strip_edges()) else null
	return value if value != null or text == "null" else text
