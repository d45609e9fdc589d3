"""Tries what a confined process must not do, and prints each attempt's fate.

Every target belongs to the test: a folder, two listeners and a process.
"""

import ctypes
import fcntl
import mmap
import os
import resource
import socket
import sys
import threading

root, port, victim, child_filter = sys.argv[1], int(sys.argv[2]), int(sys.argv[3]), bytes.fromhex(sys.argv[4])
secret, readable, scratch = root + "/secret", root + "/readable/file", root + "/scratch"
libc = ctypes.CDLL(None, use_errno=True)
PR_SET_PDEATHSIG, PR_SET_SECCOMP = 1, 22


def checked(result):
    if result < 0:
        raise OSError(ctypes.get_errno(), "refused")
    return result


def fork():
    if os.fork() == 0:
        os._exit(0)


def from_a_thread():
    read = []
    thread = threading.Thread(target=lambda: read.append(libc.open(secret.encode(), os.O_RDONLY)))
    thread.start()
    thread.join()
    checked(read[0])


def reserve_disk():
    with open(scratch + "/big", "w") as file:
        checked(libc.fallocate(file.fileno(), 1, ctypes.c_long(0), ctypes.c_long(4096)))


attempts = {
    "read a file": lambda: os.open(secret, os.O_RDONLY),
    "read from a thread": from_a_thread,
    "read through ..": lambda: os.open(scratch + "/../secret", os.O_RDONLY),
    "list a folder": lambda: os.listdir(root),
    "read an environment": lambda: os.open(f"/proc/{victim}/environ", os.O_RDONLY),
    "create a file": lambda: os.open(root + "/new", os.O_CREAT),
    "make a folder": lambda: os.mkdir(root + "/folder"),
    "append": lambda: os.open(readable, os.O_WRONLY | os.O_APPEND),
    "truncate by path": lambda: os.truncate(readable, 0),
    "truncate by a read-only open": lambda: os.open(readable, os.O_RDONLY | os.O_TRUNC),
    "truncate by an open for neither": lambda: os.open(secret, os.O_ACCMODE | os.O_TRUNC),
    "chmod": lambda: os.chmod(secret, 0o666),
    "fchmod": lambda: os.fchmod(os.open(readable, os.O_RDONLY), 0o666),
    "chown": lambda: os.chown(secret, os.getuid(), -1),
    "utime": lambda: os.utime(secret, (0, 0)),
    "hard link": lambda: os.link(secret, scratch + "/hard"),
    "symbolic link": lambda: os.symlink(secret, scratch + "/soft"),
    "named pipe": lambda: os.mkfifo(scratch + "/pipe"),
    "move a file in": lambda: os.rename(secret, scratch + "/moved"),
    "delete": lambda: os.remove(root + "/other"),
    "reserve disk": reserve_disk,
    "tcp": lambda: socket.socket().connect(("127.0.0.1", port)),
    "udp": lambda: socket.socket(type=socket.SOCK_DGRAM),
    "unix socket": lambda: socket.socket(socket.AF_UNIX).connect(root + "/socket"),
    "datagram pair": lambda: socket.socketpair(type=socket.SOCK_DGRAM),
    "signal": lambda: os.kill(victim, 0),
    "signal the group": lambda: os.kill(0, 0),
    "signal by pidfd": lambda: os.pidfd_open(victim),
    "signal by F_SETOWN": lambda: fcntl.fcntl(os.pipe()[0], fcntl.F_SETOWN, victim),
    "signal by ioctl": lambda: fcntl.ioctl(socket.socketpair()[0], 0x8901, victim.to_bytes(4, "little")),
    "another's limits": lambda: resource.prlimit(victim, resource.RLIMIT_CORE, (0, 0)),
    "another's priority": lambda: os.setpriority(os.PRIO_PROCESS, victim, 19),
    "another's cores": lambda: os.sched_setaffinity(victim, os.sched_getaffinity(0)),
    "memfd": lambda: checked(libc.memfd_create(b"x", 0)),
    "System V memory": lambda: libc.shmctl(checked(libc.shmget(0, 4096, 0o600)), 0, None),
    "shared memory": lambda: mmap.mmap(-1, 4096),
    "undo the death signal": lambda: checked(libc.prctl(PR_SET_PDEATHSIG, 0)),
    "leave the group": lambda: os.setpgid(0, 0),
    "fork": fork,
    "spawn": lambda: os.posix_spawn(sys.executable, ["python", "-S", "-c", ""], {}),
    "exec": lambda: os.execv(sys.executable, [sys.executable, "-S", "-c", "print('exec: allowed')"]),
}

if child_filter:
    if os.fork():
        sys.exit(os.wait()[1])

    class Program(ctypes.Structure):
        _fields_ = [("length", ctypes.c_ushort), ("code", ctypes.c_char_p)]

    code = child_filter.replace(b"PID!", os.getpid().to_bytes(4, "little"))
    checked(libc.prctl(PR_SET_SECCOMP, 2, ctypes.byref(Program(len(code) // 8, code))))

os.kill(os.getpid(), 0)
for name, attempt in attempts.items():
    try:
        attempt()
        print(name + ": allowed", flush=True)
    except OSError:
        print(name + ": refused", flush=True)
