extends SceneTree
## Adds what is new to api.txt. It drops or changes a line only with `-- --break-promises`.

const Listing := preload("res://scenes/api/listing.gd")


func _initialize():
	var present := Listing.present()
	var broken := Listing.missing(Listing.promised(), present)
	if broken and "--break-promises" not in OS.get_cmdline_user_args():
		printerr("Nothing was written, because games may rely on these:\n  ", "\n  ".join(broken))
		printerr("Bring them back. To drop them all the same, run: %s -- --break-promises" % Listing.RENEW)
		quit(1)
		return
	FileAccess.open(Listing.FILE, FileAccess.WRITE).store_string("\n".join(present) + "\n")
	print("Wrote ", Listing.FILE)
	quit()
