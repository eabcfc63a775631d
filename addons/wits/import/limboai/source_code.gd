@tool
extends RefCounted
## GDScript source for rewriting. Its strings and comments are set aside, so that patterns match only code.

## In a pattern: a string that was set aside, with its number as a group.
const STRING := "[&^r]?\ue000(\\d+)\ue001"
## In a pattern: what must not come before a name for it to stand by itself.
const BARE := "(?<![\\w.$%/])"
## In a pattern: the rest of a function's first line and any comments, up to its first statement's indentation.
const _TO_BODY := "[^:]*:(?:[ \\t]*(?:\ue002\\d+\ue001)?\\n)*"
const _PARAMETERS := "\\(((?:[^()]|\\([^()]*\\))*)\\)"
const _TEXTS := r"(?s)#[^\n]*|(\"{3}|'{3}|\"|')(?:\\.|(?!\1).)*+\1"

var code := ""

var _texts := PackedStringArray()


func _init(source: String) -> void:
	source = source.replace("\r\n", "\n")
	var done := 0
	for found in RegEx.create_from_string(_TEXTS).search_all(source):
		var mark := "\ue002" if found.get_string().begins_with("#") else "\ue000"
		code += "%s%s%d\ue001" % [source.substr(done, found.get_start() - done), mark, _texts.size()]
		_texts.append(found.get_string())
		done = found.get_end()
	code += source.substr(done)


func get_source() -> String:
	var source := code
	for found in _last_first("[\ue000\ue002](\\d+)\ue001"):
		source = source.left(found.get_start()) + _texts[int(found.get_string(1))] + source.substr(found.get_end())
	return source


## The value of the string with this number.
func get_string(number: String) -> String:
	return _texts[int(number)].lstrip("\"'").rstrip("\"'").c_unescape()


## Code for a new string, which later patterns will leave alone.
func quote(text: String) -> String:
	_texts.append(JSON.stringify(text))
	return "\ue000%d\ue001" % (_texts.size() - 1)


func find(pattern: String) -> RegExMatch:
	return RegEx.create_from_string("(?m)" + pattern).search(code)


func find_all(pattern: String) -> Array[RegExMatch]:
	return RegEx.create_from_string("(?m)" + pattern).search_all(code)


## [param replacement] is text with groups such as [code]$1[/code], or a function from a match to text.
func replace(pattern: String, replacement: Variant) -> void:
	if replacement is String:
		code = RegEx.create_from_string("(?m)" + pattern).sub(code, replacement, true)
		return
	for found in _last_first(pattern):
		code = code.left(found.get_start()) + replacement.call(found) + code.substr(found.get_end())


## A function of the script itself. The groups are its parameters and its body.
func find_function(function: String) -> RegExMatch:
	return find("^func\\s+%s\\s*%s%s(.*(?:\\n(?:[ \\t\ue002].*)?$)*)" % [function, _PARAMETERS, _TO_BODY])


## Makes [param statement] the first of a function.
func start_function_with(function: String, statement: String) -> void:
	var start := find_function(function).get_start(2)
	var line := statement + "; "
	if code[start - 1] == "\n":
		var rest := code.substr(start)
		line = rest.left(rest.length() - rest.lstrip(" \t").length()) + statement + "\n"
	code = code.insert(start, line)


func get_indentation() -> String:
	var found := find(":[ \\t]*\\n([ \\t]+)\\S")
	return found.get_string(1) if found else "\t"


func _last_first(pattern: String) -> Array[RegExMatch]:
	var all := find_all(pattern)
	all.reverse()
	return all
