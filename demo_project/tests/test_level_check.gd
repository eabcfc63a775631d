extends "res://runner/case.gd"

const LevelMenu := preload("res://common/level_menu.gd")


func test_check_level_finds_no_fault_in_any_level():
	var engine := ["--headless", "--fixed-fps", "60", "--path", ProjectSettings.globalize_path("res://")]
	# The horde has no brains, and the squad war is the arena again.
	for title in LevelMenu.LEVELS.keys().filter(func(it): return it not in ["Horde", "Squad war"]):
		var check := ["--script", "res://addons/wits/check/check_level.gd", "--", LevelMenu.LEVELS[title], "--patrol=2"]
		var output := []
		assert_eq(OS.execute(OS.get_executable_path(), engine + check, output, true), 0, output[0].left(3000))
		assert_false("ERROR" in output[0] or "WARNING: Wits" in output[0], output[0].left(3000))
		assert_true(int(output[0].get_slice("0 faults in ", 1).get_slice(" ", 0)) >= 30, output[0])
