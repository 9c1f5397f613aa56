#include <algorithm>
#include <vector>

using row = std::vector<double>;
struct table {
    double cells[100];
};
double by_value(row), by_reference(const row &), lookup(table);
static double pick(row r, int i) { return r[i]; }

double copies(const std::vector<row> &rows, const table *tables, std::vector<row> &kept, int n)
{
    double sum = 0;
    for (auto r : rows) // expect: mem-temporary "'r' copies a whole 'std::vector'"
        sum += r[0];
    for (const auto &r : rows) // forbid: mem-temporary
        sum += r[0];
    for (auto r : rows) { // forbid: mem-temporary
        r[0] = 1;
        sum += r[n];
    }
    for (int i = 0; i < n; i++) {
        sum += by_value(rows[i]);     // expect: mem-temporary "if the callee only reads it"
        sum += pick(rows[i], i);      // expect: mem-temporary "by value"
        sum += by_reference(rows[i]); // forbid: mem-temporary
        sum += lookup(tables[i]);     // expect: mem-temporary "800 bytes"
        kept.push_back(rows[i]);      // forbid: mem-temporary
    }
    return sum;
}
