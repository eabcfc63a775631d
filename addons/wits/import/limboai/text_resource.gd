@tool
extends RefCounted
## Reads a [code].tres[/code] or [code].tscn[/code] file without the classes that it names.
##
## A resource is read as a record: a dictionary of its stored properties, with its class under [constant CLASS]. One
## that is in another file has only that class, and its path under [constant FILE].

const _Job := preload("../job.gd")

const CLASS := "$class"
const FILE := "$file"
const _LINK := "$link"
const _STRING := r'"(?:[^"\\]++|\\.)*+"'

var _path: String
var _job: _Job
## By the name and the id that links use, such as [code]SubResource 1[/code].
var _records: Dictionary[String, Dictionary] = {}
# Each pattern takes strings first, so that nothing is found inside one.
var _header := RegEx.create_from_string('(?ms)%s|^\\[(\\w+)((?:%s|[^\\n"])*)\\][ \\t\\r]*$' % [_STRING, _STRING])
var _link := RegEx.create_from_string(
	'(?s)%s|\\b(Array|Dictionary)\\[[^\\]]*\\]\\(|\\b(SubResource|ExtResource)\\(\\s*"?([^")]*?)"?\\s*\\)' % _STRING
)
var _attribute := RegEx.create_from_string('(\\w+)\\s*=\\s*(%s|[^\\s"]+)' % _STRING)


static func is_record(value: Variant) -> bool:
	return value is Dictionary and value.has(CLASS)


func _init(job: _Job) -> void:
	_job = job


## The record at [param path], which may be [code]FILE::ID[/code]. Empty if the job has failed.
func read(path: String) -> Dictionary:
	_path = path.get_slice("::", 0)
	var text := _text()
	var headers := _header.search_all(text).filter(func(found: RegExMatch) -> bool: return found.get_start(1) >= 0)
	if not _job.failure and (not headers or headers[0].get_string(1) not in ["gd_resource", "gd_scene"]):
		_job.fail("%s is no resource in Godot's text format. Give it a .tres file." % _path)
	var main_class := ""
	for index in 0 if _job.failure else headers.size():
		var header: RegExMatch = headers[index]
		var attributes := _attributes(header.get_string(2))
		var id: String = attributes.get("id", "")
		var end: int = headers[index + 1].get_start() if index + 1 < headers.size() else text.length()
		match header.get_string(1):
			"gd_resource":
				main_class = attributes.get("type", "")
			"ext_resource":
				_records["ExtResource " + id] = {CLASS: attributes.get("type", ""), FILE: _file_of(attributes)}
			"sub_resource":
				_records["SubResource " + id] = _record(attributes.get("type", ""), text, header.get_end(), end)
			"resource":
				_records[""] = _record(main_class, text, header.get_end(), end)
	var wanted := "SubResource " + path.get_slice("::", 1) if "::" in path else ""
	if not _records.has(wanted):
		_job.fail("%s holds no such resource, or is cut short. Save it again, or restore it." % path)
	return {} if _job.failure else _records[wanted]


func _text() -> String:
	if not FileAccess.file_exists(_path):
		_job.fail("there is no file `%s`. Correct the path." % _path)
		return ""
	var bytes := FileAccess.get_file_as_bytes(_path)
	if bytes.has(0):
		_job.fail("%s is binary, or not in UTF-8. Open it with LimboAI installed, and save it as a .tres." % _path)
		return ""
	var text := bytes.get_string_from_utf8().replace("\r\n", "\n")
	if "\n<<<<<<< " in text:
		_job.fail("%s has the markers of a merge conflict. Resolve that first." % _path)
	return text


func _attributes(text: String) -> Dictionary:
	var attributes := {}
	for found in _attribute.search_all(text):
		var value := found.get_string(2)
		attributes[found.get_string(1)] = str_to_var(value) if value.begins_with('"') else value
	return attributes


func _file_of(attributes: Dictionary) -> String:
	var path: String = attributes.get("path", "")
	var id := ResourceUID.text_to_id(attributes.get("uid", ""))
	if ResourceUID.has_id(id) and FileAccess.file_exists(ResourceUID.get_id_path(id)):
		return ResourceUID.get_id_path(id)
	return _path.get_base_dir().path_join(path).simplify_path() if path.is_relative_path() else path


## The engine parses the properties, once their links are dictionaries and their containers have no types.
func _record(type: String, text: String, from: int, to: int) -> Dictionary:
	var properties := text.substr(from, to - from)
	var plain := ""
	var done := 0
	for found in _link.search_all(properties):
		var word := found.get_string()
		if found.get_string(1):
			word = "Array[Variant](" if found.get_string(1) == "Array" else "Dictionary[Variant, Variant]("
		elif found.get_string(2):
			word = var_to_str({_LINK: "%s %s" % [found.get_string(2), found.get_string(3)]})
		plain += properties.substr(done, found.get_start() - done) + word
		done = found.get_end()
	var file := ConfigFile.new()
	# The engine's message would name a line of this piece, and no file.
	var was_printing := Engine.print_error_messages
	Engine.print_error_messages = false
	var error := file.parse("[_]\n" + plain + properties.substr(done) + "\n")
	Engine.print_error_messages = was_printing
	var line := text.count("\n", 0, from) + 1
	if error != OK or file.get_sections().size() > 1:
		_job.fail(
			"%s: the resource that starts on line %d cannot be read. Mend it, or restore the file." % [_path, line]
		)
	var record := {CLASS: type}
	for property in file.get_section_keys("_") if file.has_section("_") else PackedStringArray():
		record[property] = _linked(file.get_value("_", property), line)
	return record


func _linked(value: Variant, line: int) -> Variant:
	if value is Array:
		return value.map(_linked.bind(line))
	if value is not Dictionary:
		return value
	if value.has(_LINK):
		if not _records.has(value[_LINK]):
			_job.fail("%s: the resource on line %d names %s, which is missing. Mend it." % [_path, line, value[_LINK]])
		return _records.get(value[_LINK])
	var linked := {}
	for key: Variant in value:
		linked[key] = _linked(value[key], line)
	return linked
