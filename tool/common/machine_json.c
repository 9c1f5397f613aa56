#include "tool/common/machine_json.h"

static const double SMALLEST = 1e-15, LARGEST = 1e18;

json_t *json_of_machine(const struct machine *machine)
{
    json_t *object = json_pack("{sb sb}", "core_measured", machine->core_measured, "team_measured",
                               machine->team_measured);
    for (const struct machine_figure *figure = machine_figures; figure->name; figure++)
        json_object_set_new(object, figure->name, json_real(*machine_figure(machine, figure)));
    return object;
}

const char *machine_from_json(const json_t *object, struct machine *machine)
{
    *machine = default_machine;
    if (!json_is_object(object))
        return "machine";
    machine->core_measured = json_is_true(json_object_get(object, "core_measured"));
    machine->team_measured = json_is_true(json_object_get(object, "team_measured"));
    for (const struct machine_figure *figure = machine_figures; figure->name; figure++) {
        const json_t *value = json_object_get(object, figure->name);
        double number = json_number_value(value);
        if (value && (number < SMALLEST || number > LARGEST))
            return figure->name;
        if (value)
            *machine_figure(machine, figure) = number;
    }
    return NULL;
}
