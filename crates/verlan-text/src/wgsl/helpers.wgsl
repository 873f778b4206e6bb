//# float_from_bits
// A constant expression may not be an infinity or a NaN.
fn float_from_bits(bits: u32) -> f32 { return bitcast<f32>(bits); }

//# count_lanes
fn count_lanes(ballot: vec4u) -> u32 { return dot(countOneBits(ballot), vec4u(1u)); }

//# lanes_below
fn lanes_below(lane: u32) -> vec4u
{
    let word = vec4u(0u, 1u, 2u, 3u);
    let partial = select(vec4u(), vec4u((1u << (lane % 32u)) - 1u), word == vec4u(lane / 32u));
    return select(partial, ~vec4u(), word < vec4u(lane / 32u));
}

