@tool
extends RefCounted
## The types of blackboard keys, and their values as text.

const _Look := preload("../look.gd")
const _Rules := preload("../rules.gd")

## For each type: the editor's icon, a new key's default, and how a value is typed.
const TYPES: Dictionary[String, Array] = {
	"bool": [&"bool", false, ""],
	"number": [&"float", 0.0, "1.5"],
	"int": [&"int", 0, "3"],
	"string": [&"String", "", ""],
	"string_name": [&"StringName", &"", ""],
	"vector": [&"Vector3", Vector3.ZERO, "1, 0, 2, or in pixels like 64, 32"],
	"cell": [&"Vector2i", Vector2i.ZERO, "3, 4"],
	"color": [&"Color", Color.WHITE, "#ff8800, or orange"],
	"array": [&"Array", [], '[1, "two"]'],
	"dictionary": [&"Dictionary", {}, '{"wood": 2}'],
	"node": [&"Node", null, ""],
	"resource": [&"Object", null, ""],
	"variant": [&"Variant", null, '3, "text" or [1, 2]'],
}
## The types that are written into [member BehaviorTreeResource.key_details], since a default may not tell them.
const DECLARED: Array[String] = ["int", "string_name", "resource", "variant"]
## The type that each of these can stand in for.
const NARROWER: Dictionary[String, String] = {"int": "number", "string_name": "string"}


## [param detail] is [code]type[/code], [code]description[/code] or [code]group[/code]. Empty if the key has none.
static func detail_of(tree: BehaviorTreeResource, key: String, detail: String) -> String:
	var details: Variant = tree.key_details.get(key)
	return str(details.get(detail, "")) if details is Dictionary else ""


static func type_of(tree: BehaviorTreeResource, key: String) -> String:
	var declared := detail_of(tree, key, "type")
	return declared if declared else type_of_value(tree.blackboard.get(key))


static func type_of_value(value: Variant) -> String:
	return "string_name" if value is StringName else _Rules.get_key_type(value)


## Whether a key of [param type] suits a parameter that takes a [param wanted] key.
static func fits(type: String, wanted: String) -> bool:
	return wanted in ["any", type, NARROWER.get(type)] or type == "variant"


static func icon_of(type: String) -> Texture2D:
	return _Look.icon(TYPES[type][0] if TYPES.has(type) else &"StatusError")


## The key's name and type, and its description below them.
static func describe(tree: BehaviorTreeResource, key: String) -> String:
	return ("%s: %s\n%s" % [key, type_of(tree, key), detail_of(tree, key, "description")]).strip_edges()


static func blank(type: String, in_pixels: bool) -> Variant:
	var default: Variant = [TYPES[type][1]].duplicate(true)[0]
	return Vector2.ZERO if default is Vector3 and in_pixels else default


## [param value] as a default of another type, or that type's blank.
static func converted(value: Variant, type: String, in_pixels: bool) -> Variant:
	var default: Variant = blank(type, in_pixels)
	var own := type_of_value(value)
	if NARROWER.get(type, type) != NARROWER.get(own, own):
		return value if type == "variant" else default
	return type_convert(value, typeof(default)) if NARROWER.get(type, type) in NARROWER.values() else value


static func format(value: Variant, type: String) -> String:
	if value is Resource:
		return value.get_class() if value.is_built_in() else value.resource_path.get_file()
	if type != "variant":
		match typeof(value):
			TYPE_STRING, TYPE_STRING_NAME:
				return value
			TYPE_COLOR:
				return "#" + value.to_html(value.a < 1.0)
			TYPE_VECTOR2, TYPE_VECTOR2I, TYPE_VECTOR3:
				return var_to_str(value).get_slice("(", 1).trim_suffix(")")
			TYPE_FLOAT when type == "int":
				return str(int(value))
	return var_to_str(value).replace("\n", " ")


## An array that holds the value, or an empty one if the text is not of that type.
static func parse(text: String, type: String) -> Array:
	var bare := text.strip_edges()
	var value: Variant
	match type:
		"string", "string_name":
			value = text if type == "string" else StringName(text) as Variant
		"number" when bare.is_valid_float():
			value = bare.to_float()
		"int" when bare.is_valid_int():
			value = bare.to_int()
		"color" when Color.from_string(bare, Color.BLACK) == Color.from_string(bare, Color.WHITE):
			value = Color.from_string(bare, Color.BLACK)
		"vector", "cell":
			var parts := bare.lstrip("( ").rstrip(") ")
			value = str_to_var("Vector%d%s(%s)" % [parts.count(",") + 1, "i" if type == "cell" else "", parts])
		"array", "dictionary", "variant":
			value = str_to_var(bare)
	if type == "variant":
		return [value] if value != null or bare == "null" else []
	return [value] if value != null and type_of_value(value) in [type, NARROWER.get(type)] else []
