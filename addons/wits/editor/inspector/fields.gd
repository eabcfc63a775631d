@tool
extends RefCounted
## Chooses the field for a parameter, as [code]Rules.get_kinds[/code] describes it.

const _Kinds := preload("../kinds.gd")
const _Look := preload("../look.gd")
const _Context := preload("context.gd")
const _Field := preload("fields/field.gd")
const _ChoiceField := preload("fields/choice_field.gd")
const _ExpressionField := preload("fields/expression_field.gd")
const _FlagField := preload("fields/flag_field.gd")
const _ListField := preload("fields/list_field.gd")
const _LiteralField := preload("fields/literal_field.gd")
const _MapField := preload("fields/map_field.gd")
const _NumberField := preload("fields/number_field.gd")
const _ParagraphField := preload("fields/paragraph_field.gd")
const _PathField := preload("fields/path_field.gd")
const _RecordField := preload("fields/record_field.gd")
const _ResourceField := preload("fields/resource_field.gd")
const _TextField := preload("fields/text_field.gd")

const WIDE: Array[String] = [
	"expression", "paragraph", "texts", "numbers", "records", "actions", "effects", "key_map", "map"
]
const ANY_NUMBER := {"default": 1.0, "min": -INF, "max": INF, "unit": ""}
const CONDITION := {"name": "condition", "shape": "expression", "default": "", "help": "Runs only if this is true."}


## Whether its field goes below its label, not beside it.
static func is_wide(param: Dictionary) -> bool:
	return param.shape in WIDE


static func make(param: Dictionary, context: _Context) -> _Field:
	var field := _collection(param, context)
	var tooltip := _Look.wrapped(_Kinds.tooltip_of(param) if param.has("takes") else param.get("help", ""))
	if not field:
		field = _single(param, context)
		for control: Control in field.find_children("*", "Control", true, false):
			if control.tooltip_text.is_empty():
				control.tooltip_text = tooltip
	else:
		field.tooltip_text = tooltip
	return field


static func _single(param: Dictionary, context: _Context) -> _Field:
	var field: _Field
	match param.shape:
		"flag":
			field = _FlagField.new()
		"number":
			field = _NumberField.new(param, context)
		"expression":
			field = _ExpressionField.new(param.default, context)
		"choice":
			field = _ChoiceField.new(func() -> Array: return param.choices)
		"key" when context.is_known():
			var keys := func() -> Array: return ([] if param.required else [""]) + context.get_keys(param.type)
			field = _ChoiceField.new(keys, context.ask_for_key.bind(param.type))
		"state" when context.is_known():
			field = _ChoiceField.new(func() -> Array: return context.get_states())
		"text", "key", "state":
			field = _TextField.new(param.default)
		"path":
			field = _PathField.new(param.default, context, param.get("classes", []))
		"paragraph":
			field = _ParagraphField.new()
		"resource":
			field = _ResourceField.new(param["class"])
		_:
			field = _LiteralField.new(param.default)
	return field


## Null for a parameter that holds one thing.
static func _collection(param: Dictionary, context: _Context) -> _Field:
	var field: _Field
	var make_field := func(inner: Dictionary) -> _Field: return make(inner, context)
	var noun: String = param.get("name", "").trim_suffix("s").capitalize()
	match param.shape:
		"texts":
			field = _ListField.new("", "", func() -> _Field: return _TextField.new(""))
		"numbers":
			field = _ListField.new("", 1.0, func() -> _Field: return _NumberField.new(ANY_NUMBER, context))
		"records":
			var fields_of := func(_record: Dictionary) -> Array: return param.fields
			field = _ListField.new(noun, {}, func() -> _Field: return _RecordField.new(fields_of, make_field, WIDE))
		"actions":
			var make_item := func() -> _Field: return _RecordField.new(_action_fields, make_field, WIDE)
			field = _ListField.new("Action", {"kind": "set"}, make_item)
		"effects" when context.is_known():
			var keys := func() -> Array: return context.get_keys()
			field = _MapField.new(
				keys, func(_key: String) -> _Field: return _LiteralField.new(null), context.ask_for_key
			)
		"key_map" when context.is_known():
			var keys := func() -> Array: return context.get_keys()
			var inner_keys := func() -> Array: return context.get_subtree_keys()
			var make_choice := func(key: String) -> _Field:
				return _ChoiceField.new(keys, context.ask_for_key.bind(context.get_subtree_key_type(key), key))
			field = _MapField.new(inner_keys, make_choice)
	return field


static func _action_fields(action: Dictionary) -> Array:
	var instant := _Kinds.all().filter(func(kind: Dictionary) -> bool: return kind.instant)
	var names := instant.map(func(kind: Dictionary) -> String: return kind.name)
	var kind := {"name": "kind", "shape": "choice", "choices": names, "default": "", "required": true}
	return [kind] + _Kinds.named(str(action.get("kind"))).params.slice(0, -1) + [CONDITION]
