@tool
extends Node
## One tool of the plugin. It adds itself to the editor in [method _enter_tree], and leaves in [method _exit_tree].
## Parts find each other by name: [code]plugin.get_node("Trees")[/code].

var plugin: EditorPlugin
