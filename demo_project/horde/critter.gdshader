// Draws each quad of the crowd as a hopping blob with two eyes.
shader_type canvas_item;

void vertex() {
	VERTEX.y -= 1.5 * abs(sin(TIME * 9.0 + COLOR.g * 400.0));
}

void fragment() {
	vec2 at = UV * 2.0 - 1.0;
	float eye = 1.0 - smoothstep(0.14, 0.28, distance(vec2(abs(at.x), at.y), vec2(0.33, 0.15)));
	vec3 body = COLOR.rgb * (1.0 - 0.7 * smoothstep(0.55, 0.95, length(at)));
	COLOR = vec4(mix(body, vec3(1.0, 0.95, 0.7), eye), 1.0 - smoothstep(0.85, 1.0, length(at)));
}
