"""The `kingpost` command."""

import errno
import gc
import os
from collections.abc import Sequence


def main(args: Sequence[str] | None = None) -> int:
    """Run a command and give its exit status: 2 for a mistake in the call or the input, 1 for
    work that was halted or did not succeed, and 130 after Ctrl-C."""
    # A command's first objects are modules, which live on. Python's default walks them every 700.
    # Full passes must not grow rarer with that, or a server keeps garbage for 17,000 runs.
    gc.set_threshold(50_000, 10, 1)
    # Otherwise each of NumPy's idle threads spins for a tenth of a second, even on import.
    os.environ.setdefault("OPENBLAS_THREAD_TIMEOUT", "20")

    import typer

    from kingpost.cli.app import app
    from kingpost.cli.terminal import complain, tolerate_any_text
    from kingpost.core.errors import Halted, KingpostError

    tolerate_any_text()
    try:
        status = app(args, prog_name="kingpost", standalone_mode=False)
    except Halted as error:
        complain(f"{error} The same command again resumes.")
        return 1
    except (KingpostError, OSError) as error:
        cause = error if isinstance(error, OSError) else error.__cause__
        if isinstance(cause, OSError) and cause.errno in (errno.ENOSPC, errno.EDQUOT):
            complain("The disk is full. Free some space; the same command again resumes.")
            return 1
        complain(str(error))
        return 2
    except typer.TyperException as error:
        context = getattr(error, "ctx", None)
        if type(error).__name__ == "NoArgsIsHelpError":
            typer.echo(error.format_message(), err=True)
        else:
            command = context.command_path if context else "kingpost"
            problem = error.format_message().replace("Value error, ", "")
            if context and problem.startswith("Missing argument"):
                # One left out at the front is reported as the last, so name them all.
                usage = " ".join(context.command.collect_usage_pieces(context)[1:])
                usage = usage.replace("{", "").replace("}", "")
                problem = f"An argument is missing from `{command} {usage}`."
            complain(f"{problem} See `{command} --help`.")
        return 2
    except typer.Abort:
        return 130
    return status if isinstance(status, int) else 0
