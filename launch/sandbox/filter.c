#include "launch/sandbox/filter.h"

#include <errno.h>
#include <linux/audit.h>
#include <linux/filter.h>
#include <linux/seccomp.h>
#include <stddef.h>
#include <sys/prctl.h>
#include <sys/socket.h>
#include <sys/syscall.h>

#if defined(__x86_64__)
#define OWN_ARCHITECTURE AUDIT_ARCH_X86_64
#elif defined(__aarch64__)
#define OWN_ARCHITECTURE AUDIT_ARCH_AARCH64
#endif

#define LOAD(field) BPF_STMT(BPF_LD | BPF_W | BPF_ABS, offsetof(struct seccomp_data, field))
#define RETURN(action) BPF_STMT(BPF_RET | BPF_K, action)
#define IF(test, value, action) BPF_JUMP(BPF_JMP | (test) | BPF_K, value, 0, 1), RETURN(action)
#define UNLESS(value, action) BPF_JUMP(BPF_JMP | BPF_JEQ | BPF_K, value, 1, 0), RETURN(action)
#define DENY(call) IF(BPF_JEQ, SYS_##call, SECCOMP_RET_ERRNO | ENOSYS)

bool filter_install(void)
{
#ifdef OWN_ARCHITECTURE
    enum { X32_CALLS = 0x40000000 };
    struct sock_filter rules[] = {
        LOAD(arch),
        UNLESS(OWN_ARCHITECTURE, SECCOMP_RET_KILL_PROCESS),
        LOAD(nr),
        IF(BPF_JGE, X32_CALLS, SECCOMP_RET_ERRNO | ENOSYS),

        /* The user's key rings are inherited, and these others show or watch the machine. */
        DENY(add_key),
        DENY(keyctl),
        DENY(request_key),
        DENY(syslog),
        DENY(bpf),
        DENY(perf_event_open),
        DENY(userfaultfd),
        DENY(io_uring_setup),

        /* Memory that belongs to no process. */
        DENY(memfd_create),
        DENY(memfd_secret),
        DENY(shmget),
        DENY(msgget),
        DENY(semget),
        DENY(mq_open),

        /* A network namespace does not hold every family: AF_VSOCK reaches the host of a virtual machine. */
        UNLESS(SYS_socket, SECCOMP_RET_ALLOW),
        LOAD(args[0]),
        IF(BPF_JEQ, AF_UNIX, SECCOMP_RET_ALLOW),
        IF(BPF_JEQ, AF_INET, SECCOMP_RET_ALLOW),
        IF(BPF_JEQ, AF_INET6, SECCOMP_RET_ALLOW),
        IF(BPF_JEQ, AF_NETLINK, SECCOMP_RET_ALLOW),
        RETURN(SECCOMP_RET_ERRNO | EAFNOSUPPORT),
    };
    struct sock_fprog program = {sizeof rules / sizeof *rules, rules};
    return prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0) == 0 && prctl(PR_SET_SECCOMP, SECCOMP_MODE_FILTER, &program) == 0;
#else
    errno = ENOTSUP;
    return false;
#endif
}
