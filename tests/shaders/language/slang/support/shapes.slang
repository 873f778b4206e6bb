module shapes;

public struct Circle {
    public int radius;
    int cached = 0;
}
public int diameter(Circle circle) { return helper(circle.radius); }
int helper(int x) { return x * 2; }
