//@ dxc -T lib_6_3
RWStructuredBuffer<float> results;
float3x3 turn;

export float size() { return length(turn); } //~ error V0408 `length` takes vectors
export float apart() { return distance(turn, turn); } //~ error V0408 `distance` takes vectors
export float along() { return dot(turn, turn); } //~ error V0408 `dot` takes vectors
export float unit() { return normalize(turn)[0][0]; } //~ error V0408 `normalize` takes vectors
export float mirrored() { return reflect(turn, turn)[0][0]; } //~ error V0408 `reflect` takes vectors
