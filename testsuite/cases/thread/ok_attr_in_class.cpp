// Negative: a class sets its attribute object up in one member and uses it in another.
#include <pthread.h>
#include <sched.h>

void *work(void *job);

class Launcher
{
  public:
    Launcher(int priority)
    {
        sched_param param{priority};
        pthread_attr_init(&attr);
        pthread_attr_setscope(&attr, PTHREAD_SCOPE_SYSTEM); // forbid: thread-
        pthread_attr_setstacksize(&attr, 1 << 20);          // forbid: thread-
        pthread_attr_setschedpolicy(&attr, SCHED_FIFO);     // forbid: thread-
        pthread_attr_setschedparam(&attr, &param);          // forbid: thread-
    }
    ~Launcher() { pthread_attr_destroy(&attr); }
    void start()
    {
        pthread_attr_setinheritsched(&attr, PTHREAD_EXPLICIT_SCHED); // forbid: thread-
        pthread_create(&id, &attr, work, nullptr);                   // forbid: thread-
    }
    void wait() { pthread_join(id, nullptr); } // forbid: thread-

  private:
    pthread_attr_t attr;
    pthread_t id;
};

void run()
{
    Launcher launcher(10);
    launcher.start();
    launcher.wait();
}
