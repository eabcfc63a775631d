@tool
extends Node
## Runs the tests that follow `--`, each script and then its methods, and reports them in marked lines.

const Case := preload("res://runner/case.gd")
const Verdict := preload("res://runner/verdict.gd")
const Defaults := preload("res://runner/defaults.gd")

const MARK := "@@wits "
const TIMEOUT_SECONDS := 120.0


func run() -> void:
	var defaults := Defaults.new(get_tree())
	var path := ""
	for argument in OS.get_cmdline_user_args():
		if argument.begins_with("res://"):
			path = argument
			continue
		await get_tree().physics_frame
		print(MARK, "start")
		var verdict := Verdict.new()
		var orphans := get_orphan_node_ids()
		OS.add_logger(verdict)
		await _run_test(path, argument, verdict, defaults)
		defaults.restore()
		# Queued frees and deferred calls still belong to this test.
		for i in 2:
			await get_tree().physics_frame
		_free_leaks(orphans, verdict)
		OS.remove_logger(verdict)
		for failure in verdict.conclude():
			print(MARK, "failure ", failure.replace("\n", " "))
		print(MARK, "end")


func _run_test(path: String, method: String, verdict: Verdict, defaults: Defaults) -> void:
	var script: GDScript = load(path)
	var case = script.new() if script and script.can_instantiate() else null
	if case is not Case:
		verdict.add_failure("%s does not parse, extend res://runner/case.gd or, for the editor, have @tool" % path)
		return
	if not Engine.is_editor_hint():
		var asked = case.get("DETERMINISTIC")
		await defaults.set_deterministic(method in asked if asked is Array else asked == true)
	case.case_verdict = verdict
	case.name = "Test"
	add_child(case)
	var limit: float = case.get("TIMEOUT_SECONDS") if "TIMEOUT_SECONDS" in case else TIMEOUT_SECONDS
	var elapsed := 0.0
	var progress := {done = false}
	_play(case, method, progress)
	while not progress.done and elapsed < limit:
		await get_tree().physics_frame
		elapsed += 1.0 / Engine.physics_ticks_per_second
	if not progress.done:
		verdict.add_failure("not done after %d s of game time (const TIMEOUT_SECONDS sets the limit)" % limit)
	if is_instance_valid(case):
		case.queue_free()


func _play(case: Case, method: String, progress: Dictionary) -> void:
	await case.before_each()
	await case.call(method)
	await case.after_each()
	progress.done = true


func _free_leaks(known: Array[int], verdict: Verdict) -> void:
	# The editor keeps nodes of its own outside the tree.
	if Engine.is_editor_hint():
		return
	for id in get_orphan_node_ids():
		var node := instance_from_id(id) as Node
		if node and id not in known and node.get_parent() == null:
			verdict.add_failure("leaked %s: free it, or add it under the test" % node)
			node.free()
