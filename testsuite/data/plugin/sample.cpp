// Valid from C++98 on. It includes nothing, to compile quickly.
namespace numbers
{
template <typename T> struct array {
    T *data;
    int count;
    explicit array(int n) : data(new T[n]()), count(n) {}
    ~array() { delete[] data; }
    T &operator[](int i) { return data[i]; }
};

struct shape {
    virtual ~shape();
    virtual float area(int) const = 0;
};

inline int next()
{
    static int counter;
    return counter++;
}
}

float total(const numbers::shape &shape, int n)
{
    numbers::array<float> a(n);
    float sum = 0;
    try {
        for (int i = 1; i < n; i++)
            a[i] = a[i - 1] + shape.area(numbers::next());
    } catch (int) {
        return 0;
    }
#if __cplusplus >= 201103
    auto add = [&](int i) { sum += a[i]; };
    for (int i = 0; i < n; i++)
        add(i);
#endif
    return sum;
}
