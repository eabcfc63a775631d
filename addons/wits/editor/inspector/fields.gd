@tool
extends RefCounted
## Chooses the field for a parameter, as [code]Rules.get_kinds[/code] describes it.

const Kinds := preload("../kinds.gd")
const Look := preload("../look.gd")
const Context := preload("context.gd")
const Field := preload("fields/field.gd")
const ChoiceField := preload("fields/choice_field.gd")
const ExpressionField := preload("fields/expression_field.gd")
const FlagField := preload("fields/flag_field.gd")
const ListField := preload("fields/list_field.gd")
const LiteralField := preload("fields/literal_field.gd")
const MapField := preload("fields/map_field.gd")
const NumberField := preload("fields/number_field.gd")
const ParagraphField := preload("fields/paragraph_field.gd")
const RecordField := preload("fields/record_field.gd")
const ResourceField := preload("fields/resource_field.gd")
const TextField := preload("fields/text_field.gd")

const WIDE: Array[String] = [
	"expression", "paragraph", "texts", "numbers", "records", "actions", "effects", "key_map", "map"
]
const ANY_NUMBER := {"default": 1.0, "min": -INF, "max": INF, "unit": ""}
const CONDITION := {"name": "condition", "shape": "expression", "default": "", "help": "Runs only if this is true."}


## Whether its field goes below its label, not beside it.
static func is_wide(param: Dictionary) -> bool:
	return param.shape in WIDE


static func make(param: Dictionary, context: Context) -> Field:
	var field := _collection(param, context)
	if not field:
		field = _single(param, context)
		for control: Control in field.find_children("*", "Control", true, false):
			if control.tooltip_text.is_empty():
				control.tooltip_text = Look.wrapped(param.get("help", ""))
	else:
		field.tooltip_text = Look.wrapped(param.help)
	return field


static func _single(param: Dictionary, context: Context) -> Field:
	var field: Field
	match param.shape:
		"flag":
			field = FlagField.new()
		"number":
			field = NumberField.new(param, context)
		"expression":
			field = ExpressionField.new(param.default, context)
		"choice":
			field = ChoiceField.new(func() -> Array: return param.choices)
		"key" when context.is_known():
			field = ChoiceField.new(
				func() -> Array: return ([] if param.required else [""]) + context.get_keys(param.type)
			)
		"state" when context.is_known():
			field = ChoiceField.new(func() -> Array: return context.get_states())
		"text", "key", "state":
			field = TextField.new(param.default)
		"paragraph":
			field = ParagraphField.new()
		"resource":
			field = ResourceField.new(param["class"])
		_:
			field = LiteralField.new(param.default)
	return field


## Null for a parameter that holds one thing.
static func _collection(param: Dictionary, context: Context) -> Field:
	var field: Field
	var make_field := func(inner: Dictionary) -> Field: return make(inner, context)
	var noun: String = param.get("name", "").trim_suffix("s").capitalize()
	match param.shape:
		"texts":
			field = ListField.new("", "", func() -> Field: return TextField.new(""))
		"numbers":
			field = ListField.new("", 1.0, func() -> Field: return NumberField.new(ANY_NUMBER, context))
		"records":
			var fields_of := func(_record: Dictionary) -> Array: return param.fields
			field = ListField.new(noun, {}, func() -> Field: return RecordField.new(fields_of, make_field, WIDE))
		"actions":
			var make_item := func() -> Field: return RecordField.new(_action_fields, make_field, WIDE)
			field = ListField.new("Action", {"kind": "set"}, make_item)
		"effects" when context.is_known():
			var keys := func() -> Array: return context.get_keys()
			field = MapField.new(keys, func() -> Field: return LiteralField.new(null))
		"key_map" when context.is_known():
			var keys := func() -> Array: return context.get_keys()
			var inner_keys := func() -> Array: return context.get_subtree_keys()
			field = MapField.new(inner_keys, func() -> Field: return ChoiceField.new(keys))
	return field


static func _action_fields(action: Dictionary) -> Array:
	var instant := Kinds.all().filter(func(kind: Dictionary) -> bool: return kind.instant)
	var names := instant.map(func(kind: Dictionary) -> String: return kind.name)
	var kind := {"name": "kind", "shape": "choice", "choices": names, "default": "", "required": true}
	return [kind] + Kinds.named(str(action.get("kind"))).params.slice(0, -1) + [CONDITION]
