extends GutTest
## How a game's own GUT tests step a brain, with no frames.

const TREE := """{
	"wits": 1,
	"blackboard": {"health": 100.0},
	"root": {"kind": "selector", "reactive": true, "children": [
		{"kind": "wait", "name": "flee", "condition": "health < 20", "seconds": 5},
		{"kind": "wait", "name": "idle", "seconds": 5}]}
}"""

var brain: AIBrain


func before_each():
	brain = AIBrain.new()
	brain.active = false
	brain.behavior = BehaviorTreeResource.from_json(TREE)
	add_child_autofree(Node.new()).add_child(brain)


func test_a_healthy_agent_idles():
	brain.think(0.1)
	assert_eq(brain.get_state(), &"idle")


func test_a_wounded_agent_flees_and_says_so():
	brain.think(0.1)
	watch_signals(brain)
	brain.set_value("health", 10.0)
	brain.think(0.1)
	assert_signal_emitted_with_parameters(brain, "state_changed", [&"idle", &"flee"])
