module steps;

public interface IStep { int apply(int x); }
