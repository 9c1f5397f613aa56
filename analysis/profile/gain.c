/* With wanted CPUs, the run is first taken to those: what a team did is spread over all of them,
   and the rest takes as long as it did. A gain is then relative to that. */
#include "analysis/profile/gain.h"

#include "analysis/cost/roofline.h"
#include "analysis/cost/speedup.h"

#include <math.h>

double sample_cpus(const struct run *run, const struct run_sample *sample)
{
    return run->wanted_cpus > 0 ? fmax(1, run->wanted_cpus / run->launchers)
                                : sample->thread->process->fair_cpus;
}

/* How much longer the sample takes on the wanted CPUs. */
static double stretch_of(const struct run *run, const struct run_sample *sample)
{
    bool in_team = sample_in_team(sample) || sample->parallelism >= 1.5;
    return run->wanted_cpus > 0 && in_team
               ? sample->thread->process->fair_cpus / sample_cpus(run, sample)
               : 1;
}

double effect_remainder(const struct effect *effect)
{
    /* Near the floor, threads already slow each other down. */
    double computing = effect->alone * effect->shared, floor = fmin(effect->floor, effect->alone);
    if (effect->shared < 1)
        computing = fmin(effect->alone, pow(pow(computing, 8) + pow(floor, 8), 1 / 8.0));
    return computing + effect->overhead;
}

void gain_relieve(struct gain *gain, const struct run_thread *thread, double seconds)
{
    double **saved = (double **)map_at(gain->arena, &gain->thread_saved, (uintptr_t)thread);
    *saved = *saved ? *saved : arena_new(gain->arena, double);
    **saved += seconds;
}

void gain_apply(struct gain *gain, struct effect effect)
{
    const struct run_sample *sample = effect.sample;
    double saved = effect.part * (1 - effect_remainder(&effect)) * stretch_of(gain->run, sample);
    gain->path_s += saved * sample_cost(sample);
    gain->effects_s += saved * sample_cost(sample);
    gain->work_s += effect.part * (1 - effect.alone) * sample->seconds;
    gain_relieve(gain, sample->thread, saved * sample->seconds);
    list_push(gain->arena, gain->effects, effect);
}

void gain_faster(struct gain *gain, const struct run_sample *sample, double part, double speedup)
{
    gain_apply(gain, (struct effect){sample, part, 1 / fmax(1, speedup), .shared = 1});
}

/* Only the part that had company competes for the CPUs. */
double sample_shared_out(const struct run *run, const struct run_sample *sample, double part,
                         double threads, double trips)
{
    double alone = fmin(part, sample->serial_s / sample->seconds);
    double shared_part = 1 - sample->serial_s / sample->seconds;
    double company = shared_part > 0 ? 1 + (sample->parallelism - 1) / shared_part : 1;
    double cpus = sample_cpus(run, sample), left = 0;
    company /= stretch_of(run, sample);
    const struct machine machine = machine_with_cpus(&run->machine, cpus, false);
    const double parts[] = {alone, part - alone}, free[] = {cpus, cpus / company};
    for (int i = 0; i < COUNT_OF(parts); i++)
        left += parts[i] / team_speedup(&machine, fmin(threads, free[i]), trips);
    return part > 0 ? left / part : 1;
}

void gain_spread(struct gain *gain, const struct run_sample *sample, double part, double threads)
{
    gain_apply(gain,
               (struct effect){sample, part, 1,
                               .shared = sample_shared_out(gain->run, sample, part, threads, 0)});
}

static double result_on_wanted_cpus(const struct gain *gain)
{
    const struct run *run = gain->run;
    double before = run->model_s;
    list_each (sample, run->samples)
        before += (stretch_of(run, sample) - 1) * sample_cost(sample);
    before = fmax(before, run->work_s / run->wanted_cpus);
    double after = fmax(before - gain->path_s, (run->work_s - gain->work_s) / run->wanted_cpus);
    return fmax(1, before / fmax(after, before / 1000));
}

double gain_result(const struct gain *gain)
{
    const struct run *run = gain->run;
    if (gain->path_s <= 0)
        return 1;
    if (run->wanted_cpus > 0)
        return result_on_wanted_cpus(gain);
    double after =
        fmax(run->model_s - gain->path_s, run_work_floor(run, run->work_s - gain->work_s, 0));
    list_each (thread, run->threads) {
        const double *saved = map_get(&gain->thread_saved, (uintptr_t)*thread);
        after = fmax(after,
                     ((*thread)->seconds[STATE_RUNNING] - (saved ? *saved : 0)) / (*thread)->count);
    }
    return fmax(1, run->model_s / fmax(after, run->model_s / 1000));
}

void finding_keep_saving(struct arena *arena, struct finding *finding, const struct gain *gain)
{
    struct saving *saving = arena_new(arena, struct saving);
    list_append(arena, saving->effects, gain->effects);
    saving->other_s = fmax(0, gain->path_s - gain->effects_s);
    finding->saving = saving;
}
