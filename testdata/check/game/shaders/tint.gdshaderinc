const vec4 TINT = vec4(1.0);
