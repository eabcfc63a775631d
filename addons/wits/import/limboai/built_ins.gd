@tool
extends RefCounted
## Converts one of LimboAI's own tasks: to a kind of Wits' where that does the same, and else to a script in
## [code]runtime[/code].

const _Job := preload("../job.gd")
const _Scope := preload("scope.gd")
const _Param := preload("runtime/param.gd")
const _Operate := preload("runtime/operate.gd")
const _CallMethod := preload("runtime/call_method.gd")
const _ConsolePrint := preload("runtime/console_print.gd")
const _Cooldown := preload("runtime/cooldown.gd")
const _EvaluateExpression := preload("runtime/evaluate_expression.gd")
const _ForEach := preload("runtime/for_each.gd")

## The metadata in which a task keeps its weight for its parent.
const WEIGHT := &"_weight"
## For each class that needs no more: the kind, its fixed parameters, and those that are a property with its default.
const PLAIN: Dictionary[String, Array] = {
	"BTSequence": ["sequence", {}, {}],
	"BTSelector": ["selector", {}, {}],
	"BTDynamicSequence": ["sequence", {"rerun": true}, {}],
	"BTDynamicSelector": ["selector", {"rerun": true}, {}],
	"BTRandomSequence": ["random_sequence", {}, {}],
	"BTRandomSelector": ["random_selector", {}, {}],
	"BTProbabilitySelector": ["random_selector", {}, {"one_try": ["abort_on_failure", false]}],
	"BTParallel":
	[
		"parallel",
		{},
		{
			"successes": ["num_successes_required", 1],
			"failures": ["num_failures_required", 1],
			"repeat": ["repeat", false]
		}
	],
	"BTAlwaysFail": ["always_fail", {}, {}],
	"BTAlwaysSucceed": ["always_succeed", {}, {}],
	"BTFail": ["always_fail", {}, {}],
	"BTInvert": ["invert", {}, {}],
	"BTDelay": ["delay", {}, {"seconds": ["seconds", 1.0]}],
	"BTProbability": ["chance", {}, {"probability": ["run_chance", 0.5]}],
	"BTRepeatUntilFailure": ["until", {"result": "failure"}, {}],
	"BTRepeatUntilSuccess": ["until", {"result": "success"}, {}],
	"BTTimeLimit": ["timeout", {}, {"seconds": ["time_limit", 5.0]}],
	"BTWait": ["wait", {}, {"seconds": ["duration", 1.0]}],
}
## The method that converts each other class, and the properties without which LimboAI fails it.
const SPECIAL: Dictionary[String, Array] = {
	"BTCooldown": [&"_cooldown"],
	"BTForEach": [&"_for_each", "array_var", "save_var"],
	"BTRepeat": [&"_repeat"],
	"BTRunLimit": [&"_run_limit"],
	"BTRandomWait": [&"_random_wait"],
	"BTWaitTicks": [&"_wait_ticks"],
	"BTCheckTrigger": [&"_check_trigger", "variable"],
	"BTCheckVar": [&"_compare", "variable", "value"],
	"BTCheckAgentProperty": [&"_compare", "property", "value"],
	"BTSetVar": [&"_assign", "variable", "value"],
	"BTSetAgentProperty": [&"_assign", "property", "value"],
	"BTCallMethod": [&"_call_method", "node", "method"],
	"BTEvaluateExpression": [&"_evaluate_expression", "node", "expression_string"],
	"BTConsolePrint": [&"_console_print"],
	"BTPlayAnimation": [&"_play_animation", "animation_player"],
	"BTAwaitAnimation": [&"_await_animation", "animation_player", "animation_name"],
	"BTPauseAnimation": [&"_pause_animation", "animation_player"],
	"BTStopAnimation": [&"_stop_animation", "animation_player"],
}
const DECORATORS: Array[String] = [
	"BTAlwaysFail",
	"BTAlwaysSucceed",
	"BTCooldown",
	"BTDelay",
	"BTForEach",
	"BTInvert",
	"BTProbability",
	"BTRepeat",
	"BTRepeatUntilFailure",
	"BTRepeatUntilSuccess",
	"BTRunLimit",
	"BTTimeLimit"
]
const SUCCEED_WHEN_EMPTY: Array[String] = [
	"BTSequence", "BTDynamicSequence", "BTRandomSequence", "BTDynamicSelector", "BTAlwaysSucceed"
]
const RUN_LIMIT_COUNTS: Array[String] = ["successes", "failures", "ends"]

var _job: _Job
var _scope: _Scope
var _where: String
## Paths from the brain's parent.
var _scene_root: NodePath
var _agent: NodePath
var _stored: Dictionary
var _children: Array[WitsTask]


## A task that fails, in place of one that could not be converted. It keeps the children, disabled.
static func stand_in(job: _Job, where: String, cause: String, children: Array[WitsTask]) -> WitsTask:
	job.problem(where, "%s, so a task that fails stands in for it. Replace that." % cause)
	var kept := _Job.make_task("sequence", {}, children)
	kept.task_enabled = false
	var task := _Job.make_task("always_fail")
	task.children = [kept] if children else []
	task.comment = "Not imported: %s." % cause
	return task


func _init(job: _Job, scope: _Scope, where: String, scene_root: NodePath, agent: NodePath) -> void:
	_job = job
	_scope = scope
	_where = where
	_scene_root = scene_root
	_agent = agent


func convert_task(type: String, stored: Dictionary, children: Array[WitsTask]) -> WitsTask:
	if not PLAIN.has(type) and not SPECIAL.has(type):
		return stand_in(_job, _where, "the importer does not know `%s`" % type, children)
	for property: String in SPECIAL.get(type, []).slice(1):
		if not stored.get(property):
			return stand_in(_job, _where, "its `%s` is not set" % property, children)
	var enabled := children.filter(func(child: WitsTask) -> bool: return child.task_enabled)
	var is_composite := type.ends_with("Sequence") or type.ends_with("Selector") or type == "BTParallel"
	if not enabled and type == "BTParallel" and stored.get("repeat"):
		return _Job.make_task("wait", {"seconds": INF})
	if not enabled and (is_composite or type in DECORATORS):
		var kept: Array[WitsTask] = []
		kept.assign([_Job.make_task("sequence", {}, children)] if children else [])
		return _Job.make_task("always_succeed" if type in SUCCEED_WHEN_EMPTY else "always_fail", {}, kept)
	_stored = stored
	_children.assign(children if is_composite else enabled.slice(0, 1) if type in DECORATORS else [])
	if _children.size() < children.size():
		_job.difference(_where, "children that it never ran were left out.")
	return call(SPECIAL[type][0]) if SPECIAL.has(type) else _plain(type)


func _plain(type: String) -> WitsTask:
	var params: Dictionary = PLAIN[type][1].duplicate()
	for param: String in PLAIN[type][2]:
		params[param] = _stored.get(PLAIN[type][2][param][0], PLAIN[type][2][param][1])
	var weights := []
	for child in _children:
		weights.append(child.get_meta(WEIGHT, 1.0))
		child.remove_meta(WEIGHT)
	if type == "BTProbabilitySelector":
		params["weights"] = weights
	return _task(PLAIN[type][0], params)


func _task(kind: String, params: Dictionary) -> WitsTask:
	return _Job.make_task(kind, params, _children)


## The script's exports have the names of LimboAI's properties.
func _script(script: Script, more := {}) -> WitsTask:
	var exports := more.duplicate()
	for property in script.get_script_property_list():
		if _stored.has(property.name):
			exports[property.name] = _stored[property.name]
	return _Job.make_custom_task(script, exports, _children)


func _cooldown() -> WitsTask:
	if _stored.get("cooldown_state_var") or _stored.get("process_pause"):
		# Its timer writes the key from outside any subtree.
		_scope.use(_stored.get("cooldown_state_var", ""), true, true)
		return _script(_Cooldown)
	_job.difference("BTCooldown", "its time now stands still while the brain is inactive.")
	var params := {"seconds": _stored.get("duration", 10.0), "after_abort": false}
	params["after_failure"] = _stored.get("trigger_on_failure", false)
	params["at_start"] = _stored.get("start_cooled", false)
	return _task("cooldown", params)


func _for_each() -> WitsTask:
	_scope.use(_stored.array_var)
	_scope.use(_stored.save_var, true)
	return _script(_ForEach)


func _repeat() -> WitsTask:
	if _stored.get("forever"):
		return _task("repeat", {"ignore_failures": true})
	var times := maxi(_stored.get("times", 1), 1)
	return _task("repeat", {"times": times, "ignore_failures": not _stored.get("abort_on_failure")})


func _run_limit() -> WitsTask:
	var count := RUN_LIMIT_COUNTS[_stored.get("count_policy", 0)]
	return _task("run_limit", {"times": _stored.get("run_limit", 1), "count": count})


func _random_wait() -> WitsTask:
	return _task(
		"wait", {"seconds": "random(%s, %s)" % [_stored.get("min_duration", 1), _stored.get("max_duration", 2)]}
	)


func _wait_ticks() -> WitsTask:
	return _Job.make_task("repeat", {"times": maxi(_stored.get("num_ticks", 1), 0) + 1}, [_Job.make_task("check")])


func _check_trigger() -> WitsTask:
	var key := _scope.use(_stored.variable, true)
	_scope.use(_stored.variable)
	if not key.is_valid_unicode_identifier():
		return stand_in(_job, _where, "an expression cannot name `%s`" % key, [])
	var task := _task("set", {"key": key, "value": false})
	task.condition = key + " == true"
	return task


func _compare() -> WitsTask:
	var operator := _Operate.COMPARISONS[_stored.get("check_type", 0)]
	var left := _scope.use(_stored.get("variable", ""))
	var right := _expression(_stored.value)
	if not right or not (left if left else String(_stored.property)).is_valid_unicode_identifier() or _is_elsewhere():
		return _script(_Operate, {"operator": operator})
	var task := _task("check", {})
	task.condition = "%s %s %s" % [left if left else "body." + _stored.property, operator, right]
	return task


## Arithmetic is left to a script, since Wits' own makes a float of every integer.
func _assign() -> WitsTask:
	var operator := _Operate.ASSIGNMENTS[_stored.get("operation", 0)]
	var key := _scope.use(_stored.get("variable", ""), true)
	if operator != "=":
		_scope.use(_stored.get("variable", ""))
	if operator != "=" or not _is_plain(_stored.value) or _is_elsewhere():
		return _script(_Operate, {"operator": operator})
	if key:
		return _task("set", {"key": key, "value": _stored.value.saved_value})
	return _task("set_property", {"property": String(_stored.property), "value": _stored.value.saved_value})


func _call_method() -> WitsTask:
	var args: Array = _stored.get("args", [])
	var has_path: bool = _stored.node.value_source == _Param.SAVED_VALUE and _stored.node.saved_value
	if _scope.use(_stored.get("result_var", ""), true) or _stored.get("args_include_delta"):
		return _script(_CallMethod)
	if not has_path or not args.all(_is_plain):
		return _script(_CallMethod)
	var params := {"method": String(_stored.method), "node": _path(_stored.node)}
	if args:
		params["args"] = args.map(func(arg: _Param) -> Variant: return arg.saved_value)
	# A `call` fails when its method returns false.
	return _Job.make_task("always_succeed", {}, [_task("call", params)])


func _evaluate_expression() -> WitsTask:
	_scope.use(_stored.get("result_var", ""), true)
	return _script(_EvaluateExpression)


func _console_print() -> WitsTask:
	for variable: String in _stored.get("bb_format_parameters", []):
		_scope.use(variable)
	return _script(_ConsolePrint)


func _play_animation() -> WitsTask:
	var params := {"action": "resume", "speed": _stored.get("speed", 1.0)}
	if _stored.get("from_end") and params.speed > 0.0:
		_job.difference(_where, "it now plays from its start, since it plays forwards.")
	if _stored.get("blend", -1.0) >= 0.0:
		params["blend"] = _stored.blend
	var limit: float = _stored.get("await_completion", 0.0) if _stored.get("animation_name") else 0.0
	return _animation(params.merged({"max_wait": limit} if limit > 0.0 else {"wait": false}))


func _await_animation() -> WitsTask:
	return _animation({"action": "await", "max_wait": _stored.get("max_time", 1.0)})


func _pause_animation() -> WitsTask:
	return _animation({"action": "pause"})


func _stop_animation() -> WitsTask:
	return _animation({"action": "stop_in_pose" if _stored.get("keep_state") else "stop"})


func _animation(params: Dictionary) -> WitsTask:
	var player: _Param = _stored.animation_player
	if player.value_source == _Param.SAVED_VALUE:
		params["player"] = _path(player)
	else:
		params["of"] = _scope.use(player.variable)
	if _stored.get("animation_name"):
		params["animation"] = String(_stored.animation_name)
	return _task("play_animation", params)


## Whether it works on a property of an agent that is not the body.
func _is_elsewhere() -> bool:
	return _stored.has("property") and _agent != ^"."


func _path(node: _Param) -> String:
	var path := str(node.saved_value) if node.saved_value else "."
	return path if _scene_root == ^"." or path.begins_with("/") else "%s/%s" % [_scene_root, path]


## Empty for a value that an expression cannot say.
func _expression(param: _Param) -> String:
	if param.value_source == _Param.SAVED_VALUE:
		return JSON.stringify(param.saved_value, "", false, true) if _is_plain(param) else ""
	var key := _scope.use(param.variable)
	return key if key.is_valid_unicode_identifier() else ""


static func _is_plain(param: _Param) -> bool:
	if not param or param.value_source != _Param.SAVED_VALUE:
		return false
	var value: Variant = param.saved_value
	return value is bool or value is int or value is String or (value is float and is_finite(value))
