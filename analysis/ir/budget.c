#include "analysis/ir/budget.h"

#include "analysis/ir/passes.h"
#include "base/map.h"

/* A copied value takes some 300 bytes, and a coefficient some 20 ns. At -O2, GCC spends about 2 KB
   and 100 us on each value of a unit's text. */
static const struct {
    int64_t allowance_per_value, reserve_per_value, least_reserve;
} rates[EXPENSE_COUNT] = {
    [EXPENSE_INLINING] = {2, 2, 60000}, [EXPENSE_SOLVING] = {500, 2000, 12000000}};

struct account {
    int64_t allowance, drawn;
    bool ran_out;
};

struct budget {
    struct map accounts; /* of each function, an array by expense */
    int64_t reserves[EXPENSE_COUNT];
};

static struct account *accounts_of(struct unit *unit, const struct function *function)
{
    void **slot = map_at(unit->arena, &unit->budget->accounts, (uintptr_t)function);
    return *slot = *slot ? *slot : arena_array(unit->arena, struct account, EXPENSE_COUNT);
}

void budget_open(struct unit *unit)
{
    if (unit->budget)
        return;
    struct budget *budget = unit->budget = arena_new(unit->arena, struct budget);
    for (int expense = 0; expense < EXPENSE_COUNT; expense++)
        budget->reserves[expense] = rates[expense].least_reserve;
    list_each (function, unit->functions) {
        struct account *accounts = accounts_of(unit, *function);
        int size = body_size(*function);
        for (int expense = 0; expense < EXPENSE_COUNT; expense++) {
            accounts[expense].allowance = rates[expense].allowance_per_value * size;
            budget->reserves[expense] += rates[expense].reserve_per_value * size;
        }
    }
}

int64_t budget_left(struct unit *unit, const struct function *function, enum expense expense)
{
    budget_open(unit);
    const struct account *account = &accounts_of(unit, function)[expense];
    int64_t share = (unit->budget->reserves[expense] - account->drawn) / 2;
    return account->allowance + (share > 0 ? share : 0);
}

bool budget_spend(struct unit *unit, const struct function *function, enum expense expense,
                  int64_t amount)
{
    int64_t left = budget_left(unit, function, expense);
    struct account *account = &accounts_of(unit, function)[expense];
    int64_t own = amount < account->allowance ? amount : account->allowance, needed = amount - own;
    account->ran_out |= amount > left;
    if (account->ran_out)
        return false;
    account->allowance -= own;
    account->drawn += needed;
    unit->budget->reserves[expense] -= needed;
    return true;
}

bool budget_ran_out(struct unit *unit, const struct function *function, enum expense expense)
{
    return unit->budget && accounts_of(unit, function)[expense].ran_out;
}
