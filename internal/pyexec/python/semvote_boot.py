"""Loads the worker's modules from the request file, since they are on no disk."""

import builtins
import marshal
import posix
import sys


def boot() -> None:
    path, modules, settings = marshal.loads(posix.pread(5, posix.fstat(5).st_size, 0))
    sys.path[:] = path
    own_builtins = dict(vars(builtins))  # a candidate may replace the shared ones
    for name, source in modules:
        module = sys.modules[name] = type(sys)(name)
        vars(module)["__builtins__"] = own_builtins
        exec(compile(source, name, "exec", optimize=2), vars(module))
    del modules, source
    module.serve(*settings)


boot()
