@tool
extends RefCounted
## The editor scripts' static variables, in a script that needs no other.
##
## A script with a static variable is freed late when Godot quits. If that frees another script, Godot loses its place
## in the list of scripts, and reports the rest as leaks.

static var kinds: Dictionary[String, Dictionary] = {}
static var glyphs: Dictionary[String, Texture2D] = {}
static var copied_tasks := []
static var copied_keys := {}
static var copied_key_details := {}
