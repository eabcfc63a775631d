@tool
extends RefCounted
## Links to files that are missing. The extension gives each a stand-in as it loads, which is saved as the link was.

const _Files := preload("../files.gd")
const _Parts := preload("../parts.gd")

## Where the editor's loader notes the path that it could not load.
const PATH_METADATA := &"__load_path__"

## The checksums of the files that did not load, so that each is tried once.
var _failed: Dictionary[String, String] = {}


## Whether it is only a name. A resource whose file was deleted while it was loaded still has its contents.
static func is_stand_in(link: Resource) -> bool:
	return link.has_meta(PATH_METADATA)


static func is_missing(link: Resource) -> bool:
	return is_stand_in(link) or not (link.is_built_in() or FileAccess.file_exists(link.resource_path))


static func path_of(link: Resource) -> String:
	return link.get_meta(PATH_METADATA, link.resource_path)


## A script's exports take their values without the extension seeing them, so their stand-ins get their paths here.
## Returns [code]Parts.walk[/code] of the result.
static func keep(whole: Resource) -> Dictionary:
	var walk := _Parts.walk(whole)
	var has_changed := false
	for part: Resource in walk.parts:
		if part.has_meta(PATH_METADATA):
			part.set_path_cache(path_of(part))
			has_changed = true
	return _Parts.walk(whole) if has_changed else walk


## The missing files that the file of [param whole] names, and that it could not keep a link to as it loaded.
static func find_dropped(whole: Resource) -> PackedStringArray:
	var dropped := _Files.get_missing_dependencies(whole.resource_path)
	if dropped:
		for link in _Parts.links_of(whole):
			dropped.erase(link.resource_path)
	return dropped


## Those links of [param whole] whose files have come back, each with what is loaded from there.
func find_returned(whole: Resource) -> Dictionary[Resource, Resource]:
	var returned: Dictionary[Resource, Resource] = {}
	for link in _Parts.links_of(whole):
		var found := _load_in_place_of(link)
		if found:
			returned[link] = found
	return returned


static func mend(whole: Resource, returned: Dictionary[Resource, Resource]) -> void:
	for link in returned:
		for part in _Parts.list(whole):
			var changes := _Parts.replacing(part, link, returned[link])
			if changes:
				var state := _Parts.state_of(part).merged(changes, true)
				if not state.get("script"):
					state.erase("script")
				# A new script starts with its defaults, so the exports are set again.
				_Parts.assign(part, state)


func _load_in_place_of(link: Resource) -> Resource:
	var path := link.resource_path
	if ResourceLoader.get_cached_ref(path) == link or not FileAccess.file_exists(path):
		return null
	var sum := FileAccess.get_md5(path)
	if _failed.get(path) == sum or _Files.has_conflict_markers(path):
		return null
	var found := load(path)
	if not found:
		_failed[path] = sum
	return found
