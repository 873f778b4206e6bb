//@ dxc -T vs_6_0 -E main
[[vk::ext_builtin_input(5)]] static const int vertexId; //~ error V0704 OpenGL's
struct Data { [[vk::ext_decorate(3)]] float x; }; //~ error V0704 a field cannot
ConstantBuffer<Data> data;
[[vk::ext_instruction(4, "GLSL.std.45")]] float magnitude(float x);

float4 main() : SV_Position { return magnitude(data.x) + vertexId; } //~ error V0700 no set of instructions
