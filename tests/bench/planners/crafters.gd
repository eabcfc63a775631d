extends Node
## Crafters that all start to plan in one frame, on the default budget, beside a guard whose alarm keeps changing.
## Arguments: CRAFTERS SEED KINDS, where KINDS is how many different starts they have.

const Workshop := preload("res://bench/planners/workshop.gd")

const PATIENCE_SECONDS := 120.0
const GUARD := {
	wits = 1,
	blackboard = {alarm = false},
	root =
	{
		kind = "selector",
		reactive = true,
		children = [{kind = "wait", name = "alarmed", condition = "alarm"}, {kind = "wait", name = "calm"}]
	}
}

var waiting: Array[AIBrain] = []
var unfinished: Array[AIBrain] = []
var guard: AIBrain
var seconds := 0.0
var start_seconds := 0.0
var alarm_seconds := 0.0
var reaction_seconds := 0.0


func _ready() -> void:
	var args := OS.get_cmdline_user_args()
	Wits.budget_usec = ProjectSettings.get_setting("wits/budget_usec")
	var behavior := Workshop.behavior(int(args[2]))
	for index in int(args[1]):
		waiting.append(_add_brain(behavior))
		Workshop.equip(waiting[-1], index % int(args[3]))
	unfinished = waiting.duplicate()
	guard = _add_brain(BehaviorTreeResource.from_json(JSON.stringify(GUARD)))


func _physics_process(delta: float) -> void:
	waiting = waiting.filter(func(brain: AIBrain) -> bool: return not Workshop.is_at_work(brain))
	unfinished = unfinished.filter(func(brain: AIBrain) -> bool: return brain.get_value(Workshop.PRODUCT) < 1)
	seconds += delta
	if waiting:
		start_seconds = seconds
	_watch_guard(delta)
	if unfinished.is_empty() or seconds > PATIENCE_SECONDS:
		var result := {
			start_seconds = start_seconds, reaction_seconds = reaction_seconds, unfinished = unfinished.size()
		}
		print("RESULT ", JSON.stringify(result))
		get_tree().quit()


func _watch_guard(delta: float) -> void:
	var alarm: bool = guard.get_value(&"alarm")
	if guard.get_state() == (&"alarmed" if alarm else &"calm"):
		guard.set_value(&"alarm", not alarm)
		alarm_seconds = 0.0
	alarm_seconds += delta
	reaction_seconds = maxf(reaction_seconds, alarm_seconds)


func _add_brain(behavior: BehaviorTreeResource) -> AIBrain:
	var body := Node.new()
	var brain := AIBrain.new()
	brain.behavior = behavior
	body.add_child(brain)
	add_child(body)
	return brain
