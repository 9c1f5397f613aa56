typedef struct task task;
typedef struct guard guard;

task *task_start(int (*routine)(void *), const char *name, void *data);
task *task_start_named(void *unused, int (*routine)(void *), void *data);
void task_finish(task *started);
void run_on_all(void (*routine)(void *), void *data);
int run_now(int (*routine)(void *), void *data);
void guard_enter(guard *held);
void guard_leave(guard *held);
void world_lock(void);
void world_unlock(void);
void guard_trace(guard *held);
void guard_untrace(guard *held);
