extends "res://runner/case.gd"
## A plain `duplicate()` is the Inspector's Make Unique.

const EXPORTS := "extends WitsTask\n@export var stops := [1]\n@export var falloff: Curve\nfunc _tick(_d):\n\treturn 1\n"


func task(kind: String, params := {}, children: Array[WitsTask] = []) -> WitsTask:
	var made := WitsTask.new()
	made.kind = kind
	made.params = params
	made.children = children
	return made


func tree_of(root: WitsTask) -> BehaviorTreeResource:
	var tree := BehaviorTreeResource.new()
	tree.root = root
	return tree


func query() -> WitsQuery:
	var made := WitsQuery.new()
	made.tests = [WitsQueryTest.new()]
	made.tests[0].curve = Curve.new()
	return made


func test_a_copy_of_a_tree_owns_all_that_has_no_file():
	var custom := WitsTask.new()
	var script := GDScript.new()
	script.source_code = EXPORTS
	script.reload()
	custom.set_script(script)
	custom.falloff = Curve.new()
	var tasks: Array[WitsTask] = [
		task("find_position", {"query": query()}),
		task("option", {"considerations": [{"input": "1", "curve": Curve.new()}]}),
		task("subtree", {"tree": tree_of(task("wait"))}),
		custom,
	]
	var tree := tree_of(task("sequence", {}, tasks))
	tree.root.task_uid = "top"
	tree.blackboard = {"list": [1]}
	var before := tree.to_json()
	for is_deep in [false, true]:
		var copy: BehaviorTreeResource = tree.duplicate(is_deep)
		assert_eq(copy.to_json(), before)
		var copies := copy.root.children
		copy.blackboard.list.append(2)
		copies[0].params.query.tests[0].curve.add_point(Vector2.ONE)
		copies[1].params.considerations[0].curve.add_point(Vector2.ONE)
		copies[1].params.considerations[0].input = "2"
		copies[2].params.tree.root.name = "inner"
		copies[3].stops.append(2)
		copies[3].falloff.add_point(Vector2.ONE)
		copies.pop_back()
		assert_eq(tree.to_json(), before)


func test_files_stay_shared():
	var files := [load("res://addons/wits/presets/guard.tres"), load("res://addons/wits/presets/cover_search.tres")]
	var tree := tree_of(
		task("sequence", {}, [task("subtree", {"tree": files[0]}), task("take_cover", {"query": files[1]})])
	)
	for is_deep in [false, true]:
		var copies: Array = tree.duplicate(is_deep).root.children
		assert_eq([copies[0].params.tree, copies[1].params.query], files)


func test_a_copy_of_a_task_a_query_a_profile_or_a_grid_owns_its_parts():
	var branch := task("sequence", {"ignore_warnings": []}, [task("wait")])
	var branch_copy: WitsTask = branch.duplicate()
	branch_copy.children[0].name = "changed"
	branch_copy.params.ignore_warnings.append("changed")
	assert_eq([branch.children[0].name, branch.params.ignore_warnings], ["", []])

	var search := query()
	search.duplicate().tests[0].curve.add_point(Vector2.ONE)
	assert_eq(search.tests[0].curve.point_count, 0)

	var profile := WitsProfile.new()
	profile.duplicate().voice["hello"] = AudioStreamWAV.new()
	assert_eq(profile.voice, {})

	var grid := WitsGrid.new()
	grid.size = Vector2i(2, 2)
	grid.duplicate().set_solid(Vector2i.ZERO)
	assert_false(grid.is_solid(Vector2i.ZERO))


func test_assigning_a_task_or_parameters_shares_them():
	var first := tree_of(task("find_position", {"query": query()}))
	var second := tree_of(first.root)
	assert_eq(second.root, first.root)
	assert_eq(task("take_cover", first.root.params).params.query, first.root.params.query)


func test_a_tree_that_contains_itself_is_copied():
	var tree := tree_of(task("sequence"))
	tree.root.children = [tree.root]
	var copy: BehaviorTreeResource = tree.duplicate()
	assert_eq([copy.root.children[0] == copy.root, copy.root == tree.root], [true, false])
	for cyclic in [tree, copy]:
		cyclic.root.children = []
