extends RefCounted
## Reads the README and the pages in docs.


static func root() -> String:
	return ProjectSettings.globalize_path("res://").path_join("..").simplify_path()


## Paths from the repository's root.
static func all() -> Array:
	var files := Array(DirAccess.get_files_at(root().path_join("docs"))).filter(
		func(file): return file.ends_with(".md")
	)
	return ["README.md"] + files.map(func(file): return "docs/" + file)


static func read(page: String) -> String:
	return FileAccess.get_file_as_string(root().path_join(page)).replace("\r", "")


## A page's code blocks in one language. One in a list loses the list's indent.
static func blocks(page: String, language: String) -> Array:
	var found := RegEx.create_from_string("(?sm)^( *)```%s\\n(.*?)^ *```" % language).search_all(read(page))
	return found.map(
		func(block): return ("\n" + block.get_string(2)).replace("\n" + block.get_string(1), "\n").substr(1)
	)


static func prose(page: String) -> String:
	return RegEx.create_from_string("(?s)```.*?```").sub(read(page), "", true)


## The anchors that GitHub gives a page's headings.
static func anchors(page: String) -> Array:
	var signs := RegEx.create_from_string("[^\\w\\- ]")
	var headings := RegEx.create_from_string("(?m)^#+ (.*)$").search_all(prose(page))
	return headings.map(func(heading): return signs.sub(heading.get_string(1).to_lower(), "", true).replace(" ", "-"))
