#include <atomic>
#include <memory>
#include <vector>

struct Node {
    std::atomic<int> refs;
    int value;
};

static int read_copy(std::shared_ptr<int> copy) { return *copy; }
static int read_reference(const std::shared_ptr<int> &same) { return *same; }

long sum(const std::shared_ptr<int> &common, const std::vector<std::shared_ptr<int>> &each,
         Node *node, long n)
{
    long total = 0;
#pragma omp parallel for reduction(+ : total)
    for (long i = 0; i < n; i++)
        total += read_copy(common); // expect: share-atomic "reference"
#pragma omp parallel for reduction(+ : total)
    for (long i = 0; i < n; i++)
        total += read_reference(common); // forbid: share-
#pragma omp parallel for reduction(+ : total)
    for (long i = 0; i < n; i++)
        total += read_copy(each[i]); // forbid: share-
#pragma omp parallel for reduction(+ : total)
    for (long i = 0; i < n; i++) {
        node->refs.fetch_add(1); // expect: share-atomic "reference" "refs"
        total += node->value;
        if (node->refs.fetch_sub(1) == 1)
            __builtin_trap();
    }
    return total;
}
