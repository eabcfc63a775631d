@tool
extends EditorPlugin
## Where a run of editor tests starts. Only the project that xtask makes for them enables it.

const Suite := preload("res://runner/suite.gd")

## The editor restores its layout some frames after the first scan.
const SETTLING_FRAMES := 10


func _ready() -> void:
	if OS.get_cmdline_user_args().is_empty():
		return
	var file_system := EditorInterface.get_resource_filesystem()
	var quiet_frames := 0
	while quiet_frames < SETTLING_FRAMES:
		await get_tree().process_frame
		quiet_frames = 0 if file_system.is_scanning() else quiet_frames + 1
	var suite := Suite.new()
	add_child(suite)
	await suite.run()
	get_tree().quit()
