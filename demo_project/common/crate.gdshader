// Planks in a frame with a brace, on each face of a BoxMesh.
shader_type spatial;
render_mode specular_disabled;

uniform vec3 colour : source_color;

void fragment() {
	// A BoxMesh lays its six faces out in three columns and two rows.
	vec2 at = fract(UV * vec2(3.0, 2.0));
	vec2 from_middle = abs(at - 0.5);
	float inset = min(0.38 - max(from_middle.x, from_middle.y), abs(at.x - at.y) * 0.7 - 0.05);
	float plank = 0.62 + 0.2 * smoothstep(0.0, 0.12, abs(fract(at.y * 5.0) - 0.5));
	float inside = plank * (0.7 + 0.3 * smoothstep(0.0, 0.05, inset));
	ALBEDO = colour * mix(1.0, inside, smoothstep(-0.01, 0.01, inset));
}
