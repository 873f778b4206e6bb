// Vector and matrix algebra.

#define NUMBER T : __BuiltinArithmeticType

__intrinsic_op(dot) __ElementOf<T> dot<T : __Arithmetic>(T a, T b);
__intrinsic_op(length) __ElementOf<T> length<T : __Floating>(T x);
__intrinsic_op(distance) __ElementOf<T> distance<T : __Floating>(T a, T b);
__intrinsic_op(normalize) T normalize<T : __Floating>(T x);
__intrinsic_op(reflect) T reflect<T : __Floating>(T incident, T normal);
__intrinsic_op(refract) T refract<T : __Floating>(T incident, T normal, __ElementOf<T> eta);

__intrinsic_op(cross) T __cross<T>(T a, T b);

vector<__ElementOf<T>, 3> cross<T : __Arithmetic>(T a, T b) {
    static_assert(HAS_ELEMENTS(T, 1) || sizeof(T) >= 3 * ELEMENT_BYTES(T), "cross needs vectors of three elements");
    let u = __convert<vector<__ElementOf<T>, 3>>(a);
    let v = __convert<vector<__ElementOf<T>, 3>>(b);
    if (IS_FLOAT(T)) return __cross(u, v);
    else return u.yzx * v.zxy - u.zxy * v.yzx;
}

T faceforward<T : __Floating>(T normal, T incident, T reference) {
    return dot(incident, reference) < __convert<__ElementOf<T>>(0) ? normal : -normal;
}

vector<T, 4> dst<NUMBER>(vector<T, 4> a, vector<T, 4> b) { return vector<T, 4>(T(1), a.y * b.y, a.z, b.w); }

float4 lit(float nDotL, float nDotH, float shininess) {
    return float4(1, max(nDotL, 0.0), min(nDotL, nDotH) < 0 ? 0.0 : pow(nDotH, shininess), 1);
}

__intrinsic_op(mul) vector<T, R> mul<NUMBER, let R : int, let C : int>(matrix<T, R, C> m, vector<T, C> v);
__intrinsic_op(mul) vector<T, C> mul<NUMBER, let R : int, let C : int>(vector<T, R> v, matrix<T, R, C> m);
__intrinsic_op(mul) matrix<T, R, C> mul<NUMBER, let R : int, let N : int, let C : int>(matrix<T, R, N> a, matrix<T,
    N, C> b);
__intrinsic_op(dot) T mul<NUMBER, let N : int>(vector<T, N> a, vector<T, N> b);
T mul<NUMBER>(T a, T b) { return a * b; }
vector<T, N> mul<NUMBER, let N : int>(vector<T, N> a, T b) { return a * b; }
vector<T, N> mul<NUMBER, let N : int>(T a, vector<T, N> b) { return a * b; }
matrix<T, R, C> mul<NUMBER, let R : int, let C : int>(matrix<T, R, C> a, T b) { return a * b; }
matrix<T, R, C> mul<NUMBER, let R : int, let C : int>(T a, matrix<T, R, C> b) { return a * b; }

__intrinsic_op(transpose) matrix<T, C, R> transpose<T : __BuiltinType, let R : int, let C : int>(matrix<T, R, C> m);

__intrinsic_op(determinant) __ElementOf<T> __determinant<T>(T m);

T determinant<NUMBER, let N : int>(matrix<T, N, N> m) {
    if (N == 1) return m[0][0];
    else if (T is __BuiltinFloatingPointType) return __determinant(m);
    else return __convert<T>(round(__determinant(__convert<matrix<float, N, N>>(m))));
}
