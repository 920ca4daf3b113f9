"""A command that refuses two values for one option, where Typer would keep the last."""

from copy import copy
from typing import Any

from typer.core import TyperCommand, TyperOption


class StrictCommand(TyperCommand):
    def parse_args(self, ctx: Any, args: list[str]) -> list[str]:
        rest = super().parse_args(ctx, list(args))
        options = (each for each in self.params if isinstance(each, TyperOption))
        single = [copy(each) for each in options if not (each.multiple or each.is_flag)]
        parser = self.make_parser(ctx)
        for option in single:
            option.multiple = True
            option.add_to_parser(parser, ctx)
        values = parser.parse_args(list(args))[0]
        for option in single:
            if len(set(values.get(option.name or "", ()))) > 1:
                # The values are not repeated, since a spec can hold a password.
                ctx.fail(
                    f"{option.opts[0]} is given with different values, and only one can be used. Give it once"
                )
        return rest
