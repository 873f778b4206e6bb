// A location on a field counts from the start of its parameter, which is the first run that is free.
//@ slangc -entry main -stage vertex
//@ has: OpDecorate %placed Location 0
//@ has: OpDecorate %input_position Location 3
struct Input { [[vk::location(2)]] float4 position; }

float4 main(Input input, [[vk::location(0)]] float4 placed) : SV_Position { return input.position + placed; }
