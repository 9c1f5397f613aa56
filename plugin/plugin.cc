/* The back end's start: its options, and the moments at which it looks at the compile.

   Source facts are taken from each function just after gimplification, and verdicts around the
   vectorizer. Both only read. The rules run once, when the unit is done; under -flto they run
   before the unit is streamed, and the link adds the verdicts. */
#include "plugin/plugin.h"

#include "plugin-version.h"

plugin_options options;
facts::unit unit_facts;

namespace
{

const char option_help[] =
    "the options are all, quiet, rules=LIST, embed=no, inst-functions, inst-loops, noinst, "
    "inst-include=LIST, inst-exclude=LIST, inst-include-files=LIST, inst-exclude-files=LIST, "
    "gpu[=omp|acc], and gpu-gops, gpu-host-gops, gpu-link-gbs and gpu-launch-us with a positive "
    "number";
const char *plugin_name;
std::string pending_record;

class hook : public gimple_opt_pass
{
  public:
    explicit hook(void (*work)(function *)) : gimple_opt_pass(description, g), work(work) {}

    unsigned execute(function *subject) override
    {
        work(subject);
        return 0;
    }

  private:
    /* A name with a star has no dump file, so the user's dumps keep their numbers. */
    static constexpr pass_data description = {
        GIMPLE_PASS, "*paradvise", OPTGROUP_NONE, TV_NONE, 0, 0, 0, 0, 0};
    void (*work)(function *);
};

bool is_link_step()
{
    return strcmp(lang_hooks.name, "GNU GIMPLE") == 0;
}

/* Reads yes or no; an option without a value means yes. */
bool read_switch(const char *value, bool &result)
{
    bool no = value && strcmp(value, "no") == 0;
    if (value && !no && strcmp(value, "yes") != 0)
        return false;
    result = !no;
    return true;
}

bool read_gpu_option(const char *key, const char *value)
{
    facts::gpu_options &gpu = unit_facts.gpu;
    const struct {
        const char *key;
        double &setting;
    } figures[] = {{"gpu-gops", gpu.gops},
                   {"gpu-host-gops", gpu.host_gops},
                   {"gpu-link-gbs", gpu.link_gbs},
                   {"gpu-launch-us", gpu.launch_us}};
    char *end = nullptr;
    double number = value ? strtod(value, &end) : 0;
    for (const auto &entry : figures)
        if (strcmp(key, entry.key) == 0 && number >= 1e-3 && number <= 1e9 && !*end) {
            entry.setting = number;
            return gpu.present = true;
        }
    bool openacc = value && strcmp(value, "acc") == 0;
    if (strcmp(key, "gpu") != 0 || (value && !openacc && strcmp(value, "omp") != 0))
        return false;
    gpu.openacc = openacc;
    return gpu.present = true;
}

/* The driver keeps -foffload and -foffload-options to itself, but they show in the environment. */
bool driver_offloads()
{
    const char *given = getenv("COLLECT_GCC_OPTIONS");
    return getenv("OFFLOAD_TARGET_NAMES") &&
           (!getenv("OFFLOAD_TARGET_DEFAULT") || (given && strstr(given, "'-foffload")));
}

bool read_option(const char *key, const char *value)
{
    const struct {
        const char *key;
        bool &setting;
    } switches[] = {{"all", options.all},
                    {"quiet", options.quiet},
                    {"embed", options.embed},
                    {"inst-functions", options.inst_functions},
                    {"inst-loops", options.inst_loops},
                    {"noinst", options.noinst},
                    {"details", unit_facts.details}};
    for (const auto &entry : switches)
        if (strcmp(key, entry.key) == 0)
            return read_switch(value, entry.setting);
    if (strcmp(key, "rules") == 0 && value) {
        options.rules = value;
        return true;
    }
    return read_probe_option(key, value) || read_gpu_option(key, value);
}

void read_options(const plugin_name_args *plugin)
{
    for (int i = 0; i < plugin->argc; i++) {
        const plugin_argument &argument = plugin->argv[i];
        if (!read_option(argument.key, argument.value))
            fprintf(stderr,
                    "paradvise: ignoring unknown option '-fplugin-arg-paradvise-%s%s%s'; %s\n",
                    argument.key, argument.value ? "=" : "", argument.value ? argument.value : "",
                    option_help);
    }
}

void start_unit()
{
    unit_facts.source = recorded_path(main_input_filename);
    unit_facts.directory = recorded_directory();
    unit_facts.compiler = gcc_version.basever;
    unit_facts.language = lang_GNU_Fortran() ? facts::LANGUAGE_FORTRAN
                          : lang_GNU_CXX()   ? facts::LANGUAGE_CXX
                                             : facts::LANGUAGE_C;
    unit_facts.dialect = front_end_dialect();
    unit_facts.openmp = flag_openmp;
    unit_facts.openmp_simd = flag_openmp || flag_openmp_simd;
    unit_facts.openacc = flag_openacc;
    unit_facts.gpu.present |= flag_openacc || driver_offloads();
    unit_facts.strict_aliasing = flag_strict_aliasing || !global_options_set.x_flag_strict_aliasing;
    unit_facts.cache_line = std::max(param_l1_cache_line_size, 64);
}

void write_record(const std::string &record)
{
    if (options.embed && !record.empty() && asm_out_file)
        fputs(assembly_for_record(record).c_str(), asm_out_file);
}

/* Only top-level assembly reaches the link through the streamed form of a unit. */
void analyse_before_streaming()
{
    gather_statics();
    if (seen_error() || !flag_generate_lto)
        return;
    unit_facts.pending = true;
    pending_record = analyse_unit(false, "");
    if (options.embed && !pending_record.empty()) {
        std::string text = assembly_for_record(pending_record);
        symtab->finalize_toplevel_asm(build_string(text.size() + 1, text.c_str()));
    }
}

void finish_unit()
{
    if (seen_error())
        return;
    if (is_link_step())
        write_record(analyse_unit(true, records_in_assembly_output()));
    else if (!unit_facts.pending)
        write_record(analyse_unit(false, ""));
    else if (!flag_fat_lto_objects)
        write_record(pending_record);
    else if (!pending_record.empty())
        write_record(analyse_unit(true, pending_record + '\0'));
}

std::string words_without_paths(const char *text)
{
    std::string kept;
    while (*(text += strspn(text, " "))) {
        std::string word(text, strcspn(text, " "));
        text += word.size();
        if (word.find('/') == std::string::npos)
            kept += word + ' ';
    }
    return kept;
}

/* A relocated GCC, such as conda's, has other paths in its headers than in its programs. */
bool was_built_for(plugin_gcc_version *running)
{
    plugin_gcc_version relocated = gcc_version;
    relocated.configuration_arguments = running->configuration_arguments;
    return words_without_paths(running->configuration_arguments) ==
               words_without_paths(gcc_version.configuration_arguments) &&
           plugin_default_version_check(running, &relocated);
}

} // namespace

void hook_event(plugin_event event, void (*work)())
{
    auto call = [](void *, void *hooked) {
        if (!survives(reinterpret_cast<void (*)()>(hooked)))
            fprintf(stderr, "paradvise: analysis failed for %s; the object is not affected\n",
                    main_input_filename);
    };
    register_callback(plugin_name, event, call, reinterpret_cast<void *>(work));
}

void hook_pass(const char *pass, pass_positioning_ops position, void (*work)(function *))
{
    register_pass_info where = {new hook(work), pass, 1, position};
    register_callback(plugin_name, PLUGIN_PASS_MANAGER_SETUP, nullptr, &where);
}

extern "C" __attribute__((visibility("default"))) void
paradvise_start(plugin_name_args *plugin, plugin_gcc_version *version, const char *folder)
{
    if (!was_built_for(version)) {
        /* The compiler for an offload device is given the host's plugins, and has no use for us. */
        if (!strstr(version->configuration_arguments, "--enable-as-accelerator-for"))
            fprintf(stderr,
                    "paradvise: no advice: the back end in %s was built for another build of GCC "
                    "%s; rebuild it with 'make GCC=<this compiler>' and install it\n",
                    folder, version->basever);
        return;
    }
    static plugin_info about = {PARADVISE_VERSION, option_help};
    plugin_name = plugin->base_name;
    register_callback(plugin_name, PLUGIN_INFO, nullptr, &about);
    unit_facts.arena = facts::arena_create();
    options.folder = folder;
    read_options(plugin);

    hook_event(PLUGIN_START_UNIT, start_unit);
    hook_event(PLUGIN_FINISH_UNIT, finish_unit);
    if (!is_link_step()) {
        hook_event(PLUGIN_ALL_IPA_PASSES_START, analyse_before_streaming);
        hook_pass("omplower", PASS_POS_INSERT_BEFORE,
                  [](function *subject) { run_guarded([=] { gather_source_facts(subject); }); });
        watch_front_end(plugin_name);
        watch_pragmas();
        watch_probes();
    }
    watch_optimizer();
}
